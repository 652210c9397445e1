//! Opens and closes sessions at the agent's word, as `browser_session` does.

use serde::Deserialize;
use webhelm_engine::{Launch, Size, process::Brand};
use webhelm_page::{Call, Error, Event, Operation, Reply, Result, text};

use super::{Client, Sessions};

/// What `browser_session` asks for.
#[derive(Debug, Deserialize)]
pub struct Manage {
    #[serde(default)]
    action: Action,
    browser: Option<Brand>,
    width: Option<u32>,
    height: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Open,
    #[default]
    Status,
    List,
    Resize,
    Close,
}

impl Sessions {
    pub async fn manage(&self, name: &str, client: &Client, manage: &Manage, call: &Call) -> Reply {
        let size = match (manage.width, manage.height, manage.action) {
            (Some(width), Some(height), Action::Open | Action::Resize) => Some(Size { width, height }),
            (None, None, action) if action != Action::Resize => None,
            _ => return Reply::failure("Give both width and height, with action=resize or action=open."),
        };
        if manage.browser.is_some() && manage.action != Action::Open {
            return Reply::failure("browser goes with action=open.");
        }
        let outcome = match manage.action {
            Action::Open => self.open(name, manage.browser, call).await,
            Action::Close => self.close(name, call).await,
            Action::Status | Action::List => {
                self.describe(name, (manage.action == Action::List).then_some(client), call);
                Ok(())
            }
            Action::Resize => Ok(()),
        };
        match (outcome, size) {
            (Ok(()), Some(size)) => self.run(name, &Operation::Resize(size), call).await,
            (outcome, _) => call.finish(outcome.err().as_ref()),
        }
    }

    async fn open(&self, name: &str, brand: Option<Brand>, call: &Call) -> Result<()> {
        let mut session = self.turn(name, call).await?;
        if brand.is_some() && brand != session.launch.brand {
            if session.browser.as_ref().is_some_and(|browser| !browser.has_exited()) {
                let advice = "Close it first, or give another session name.";
                return Err(Error::Usage(format!("Session {} already has a browser. {advice}", text::quote(name))));
            }
            session.set_launch(self.launch_of(name, brand));
        }
        session.start(None, call).await?;
        drop(session);
        self.describe(name, None, call);
        Ok(())
    }

    /// Gives a session a new browser of this kind, in place of any that it has.
    pub async fn reopen(&self, name: &str, brand: Brand, adjust: impl FnOnce(&mut Launch), call: &Call) -> Result<()> {
        let mut session = self.turn(name, call).await?;
        if let Some(earlier) = session.browser.take() {
            earlier.close(call).await;
            call.event(Event::Remark("The earlier browser session was closed.".into()));
        }
        let mut launch = self.launch_in_family(name, brand);
        adjust(&mut launch);
        session.set_launch(launch);
        session.start(None, call).await?;
        drop(session);
        self.describe(name, None, call);
        Ok(())
    }

    pub async fn close(&self, name: &str, call: &Call) -> Result<()> {
        let mut session = self.turn(name, call).await?;
        session.set_launch(self.usual_launch(name));
        self.identities.lock().remove(name);
        self.labels.lock().remove(name);
        match session.browser.take() {
            Some(browser) => {
                let fate =
                    if browser.description().attached { "; the user's browser stays open" } else { " and its browser" };
                browser.close(call).await;
                call.say(format!("Closed session {}{fate}.", text::quote(name)));
            }
            None => call.say(format!("Session {} has no browser to close.", text::quote(name))),
        }
        Ok(())
    }
}
