//! How each session starts its browser, from the user's settings and the browser that the agent names.

use std::path::PathBuf;

use webhelm_engine::{Launch, Route, process::Brand};

use super::{DEFAULT_SESSION, Sessions, client};

impl Sessions {
    /// Only the default session attaches: two that did would work in the same tab.
    pub fn usual_launch(&self, name: &str) -> Launch {
        if name == DEFAULT_SESSION { self.launch.clone() } else { self.own_launch(name) }
    }

    fn own_launch(&self, name: &str) -> Launch {
        let apart = self.shared && name != DEFAULT_SESSION;
        let profile = |usual: &PathBuf| if apart { client::profile_of(name, usual) } else { usual.clone() };
        let route = Some(self.launch.route.clone()).filter(|route| !route.attaches()).unwrap_or_default();
        Launch { route, user_data_dir: self.launch.user_data_dir.as_ref().map(profile), ..self.launch.clone() }
    }

    /// How to start a browser that the agent has named. The user's flags and profile fit only browsers of the same
    /// family, and the user's executable only the browser that it stands for.
    pub(super) fn launch_of(&self, name: &str, brand: Option<Brand>) -> Launch {
        let mut launch = Launch { brand, ..self.own_launch(name) };
        let family = |brand: Option<Brand>| brand.unwrap_or(Brand::Chromium).family();
        if family(self.launch.named_brand()) != family(brand) {
            (launch.executable, launch.driver, launch.user_data_dir, launch.arguments) = Default::default();
        } else if self.launch.brand.is_some() && self.launch.brand != brand {
            launch.executable = None;
        }
        launch
    }

    /// The same, but the user's own choice of a browser counts where it is of that family.
    pub(super) fn launch_in_family(&self, name: &str, brand: Brand) -> Launch {
        let usual = self.usual_launch(name);
        let chosen = match usual.route {
            Route::Cdp(_) => Some(Brand::Chromium),
            Route::Rdp(_) => Some(Brand::Firefox),
            _ => usual.named_brand().map(Brand::family),
        };
        if chosen == Some(brand.family()) { usual } else { self.launch_of(name, Some(brand)) }
    }
}
