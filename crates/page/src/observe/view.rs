//! The viewport and where its refs are, for a person who watches.

use std::time::Duration;

use serde::Serialize;
use webhelm_engine::{Point, monitor::Dialog};

use super::screenshot::area;
use crate::{
    Call, Result,
    frames::Passage,
    parts::Parts,
    protocol::{Marked, request},
    text,
};

/// The agent's next call waits for a view that is being taken.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Default, Serialize)]
pub struct View {
    #[serde(skip)]
    pub png: Vec<u8>,
    url: String,
    width: f64,
    height: f64,
    marks: Vec<Mark>,
    /// The kind, message and default text of one that is open. No picture can be taken then.
    dialog: Option<[String; 3]>,
}

/// In the viewport's pixels.
#[derive(Serialize)]
struct Mark {
    reference: String,
    label: String,
    from: Point,
    to: Point,
    options: Option<(Vec<String>, i64)>,
}

/// This is no operation: it draws nothing in the page, and leaves every event and change for the agent to be told.
pub(crate) async fn view(parts: &Parts) -> Result<View> {
    let call = Call::new(None, PATIENCE);
    call.bound(parts.frames.grace(), async {
        parts.policy.authorize_tab(&parts.tabs.raw_url())?;
        if let Some(Dialog { kind, message, default_text }) = parts.tabs.read(|tab| tab.dialog.clone()).flatten() {
            return Ok(View { url: parts.tabs.url(), dialog: Some([kind, message, default_text]), ..View::default() });
        }
        let (area, _) = area(parts, None, false).await?;
        let mut marks = Vec::new();
        for place in parts.frames.places(parts.tabs.top(), None, &call).await?.iter().filter(|place| place.shown) {
            let asked = parts.client.ask(&place.frame, "the page", request::Marks {});
            let Some((document, marked)) = parts.frames.if_it_answers(&place.frame.id, &call, asked).await? else {
                continue;
            };
            let mut offset = None;
            for Marked { element, from, to, options } in marked {
                let element = parts.client.issue(&document, element);
                let origin = match offset {
                    Some(known) => known,
                    None => *offset
                        .insert(parts.frames.to_viewport(&element, Point { x: 0.0, y: 0.0 }, Passage::Measure).await?),
                };
                let [from, to] = [from, to].map(|point| Point { x: point.x + origin.x, y: point.y + origin.y });
                let label = parts.passwords.scrub(&text::cut(&element.facts.label(None), 200));
                marks.push(Mark { reference: element.reference.to_string(), label, from, to, options });
            }
        }
        let png = parts.engine.screenshot(&parts.tabs.current(), area).await?;
        Ok(View { png, url: parts.tabs.url(), width: area.width, height: area.height, marks, dialog: None })
    })
    .await
}
