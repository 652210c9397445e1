//! Starts a navigation, and looks until it shows itself. A driver does not say whether one has begun.

use std::time::{Duration, Instant};

use serde_json::json;

use super::Classic;
use crate::{Engine, Error, FrameId, Navigation, Result, TabId, monitor::Stage};

/// How long a navigation gets to show itself.
const START_PATIENCE: Duration = Duration::from_millis(1500);

impl Classic {
    pub(super) async fn start_navigation(&self, tab: &TabId, navigation: &Navigation) -> Result<()> {
        let (top, asked) = (FrameId::top(tab), Instant::now());
        // Without a proxy, nothing would say that the request is out, and some drivers answer nothing until it is back.
        let (stage, goal) = match navigation {
            Navigation::To(url) if self.driver.traffic.is_none() && url.starts_with("http") && !url.contains('#') => {
                (Stage::Fetching, &**url)
            }
            _ => (Stage::Asked, ""),
        };
        let (command, parameters, direction) = match navigation {
            Navigation::To(url) => ("/url", json!({ "url": url }), None),
            Navigation::Reload => ("/refresh", json!({}), None),
            Navigation::Back => ("/back", json!({}), Some("back")),
            Navigation::Forward => ("/forward", json!({}), Some("forward")),
        };
        let before = self.monitor().read(|state| state.tab(tab).map(|tab| (tab.url.clone(), tab.committed)));
        let send = || {
            self.monitor().update_tab(tab, |tab| tab.enter(top.clone(), stage, goal));
            self.driver.be_wary();
            self.driver.session.commands.post(command, parameters)
        };
        let overdue = async {
            self.monitor().until(|state| (state.tab(tab)?.stage(&top) == Some(Stage::Fetching)).then_some(())).await;
            tokio::time::sleep(START_PATIENCE).await;
        };
        let sent = tokio::select! {
            sent = self.driver.at(&top, send) => sent,
            () = overdue => return Ok(()),
        };
        match sent {
            Err(Error::Dialog) => return Ok(()),
            Err(Error::Protocol { message, .. }) if message.contains("net::ERR_") || message.contains("error page") => {
            }
            outcome => drop(outcome?),
        }
        while asked.elapsed() < START_PATIENCE {
            let moved = self.monitor().read(|state| {
                let tab = state.tab(tab)?;
                Some(
                    tab.stage(&top) != Some(Stage::Asked)
                        || tab.dialog.is_some()
                        || before != Some((tab.url.clone(), tab.committed)),
                )
            });
            if moved != Some(false) {
                return Ok(());
            }
            let _ = self.driver.look(&top).await;
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        // A driver does not say when there is nowhere to go.
        direction.map_or(Ok(()), |direction| Err(Error::NoHistory(direction)))
    }
}
