//! The viewport and where its refs are, for a person who watches.

use std::time::Duration;

use serde::Serialize;
use webhelm_engine::Point;

use crate::{
    Browser, Call, Result,
    element::Frame,
    frames::Passage,
    protocol::{Marked, request},
    text,
};

/// The agent's next call waits for a view that is being taken.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Serialize)]
pub struct View {
    #[serde(skip)]
    pub png: Vec<u8>,
    url: String,
    width: f64,
    height: f64,
    marks: Vec<Mark>,
}

/// In the viewport's pixels.
#[derive(Serialize)]
struct Mark {
    reference: String,
    label: String,
    from: Point,
    to: Point,
}

impl Browser {
    /// This is no operation: it draws nothing in the page, and leaves every event and change for the agent to be told.
    pub async fn view(&self) -> Result<View> {
        let call = Call::new(None, PATIENCE);
        call.bound(self.grace(), async {
            self.policy.authorize_tab(&self.raw_url())?;
            self.require_no_dialog(&self.current)?;
            let (area, _) = self.area(None, false).await?;
            let mut marks = Vec::new();
            for place in self.places(Frame::top(&self.current), None, &call).await?.iter().filter(|place| place.shown) {
                let asked = self.page().ask(&place.frame, "the page", request::Marks {});
                let Some((document, marked)) = self.if_it_answers(&place.frame.id, &call, asked).await? else {
                    continue;
                };
                let mut offset = None;
                for Marked { element, from, to } in marked {
                    let element = self.issue(&document, element);
                    let origin = match offset {
                        Some(known) => known,
                        None => *offset
                            .insert(self.to_viewport(&element, Point { x: 0.0, y: 0.0 }, Passage::Measure).await?),
                    };
                    let [from, to] = [from, to].map(|point| Point { x: point.x + origin.x, y: point.y + origin.y });
                    let label = self.passwords.scrub(&text::cut(&element.facts.label(None), 200));
                    marks.push(Mark { reference: element.reference.to_string(), label, from, to });
                }
            }
            let png = self.engine.screenshot(&self.current, area).await?;
            Ok(View { png, url: self.url(), width: area.width, height: area.height, marks })
        })
        .await
    }
}
