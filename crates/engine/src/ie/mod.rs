//! What Edge's IE mode needs besides a driver: its settings, the site list, and Edge's policy.

pub mod policy;
mod site_list;

use std::{fmt, path::PathBuf, str::FromStr};

use serde::Serialize;

pub use self::site_list::{Listing, SiteList};

#[derive(Clone, Debug)]
pub struct IeMode {
    pub interaction: Interaction,
    pub attach_tries: u32,
    /// With one, Edge's policy is made to name it.
    pub site_list: Option<PathBuf>,
    /// What Edge opens as it starts. Reaching a site later can cross a Protected Mode boundary, and lose the browser.
    pub first_url: Option<String>,
    /// Where a driver of ours writes its log. That has every address and key, so it is only for the doctor's own pages.
    pub driver_log: Option<PathBuf>,
}

impl Default for IeMode {
    fn default() -> Self {
        Self {
            interaction: Interaction::default(),
            attach_tries: 3,
            site_list: None,
            first_url: None,
            driver_log: None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Interaction {
    /// Events by script, which leave the person's mouse and focus alone.
    Background,
    /// The system's own input, which takes both.
    #[default]
    Native,
}

impl FromStr for Interaction {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = [Self::Background, Self::Native]
            .into_iter()
            .find(|mode| mode.to_string().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| format!("{text:?} is not an interaction mode: use background or native"))
    }
}

impl fmt::Display for Interaction {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(if *self == Self::Native { "native" } else { "background" })
    }
}
