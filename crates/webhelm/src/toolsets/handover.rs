//! `browser_handover`: asks the person to take the page, and waits until they hand it back.

use std::time::Duration;

use webhelm_page::{Call, Operation, operation::Snapshot, text};

use super::{Context, Outcome};
use crate::sessions::Ending;

pub(super) const HELD: &str = "Nothing was done or seen, because the user has this session's page. browser_handover waits until they hand it back.";

pub(super) async fn call(reason: &str, call: Call, context: Context<'_>) -> Outcome {
    let (call, sessions, session) = (context.follow(call), context.sessions, context.session());
    let ending = match sessions.take_untold_ending(session) {
        Some(ending) => ending,
        None => {
            let is_new = sessions.handover(session).is_none();
            let handover = match sessions.hand_over(session, Some(text::brief(reason.trim(), 300)), &call).await {
                Ok(handover) => handover,
                Err(error) => return Ok(call.finish(Some(&error))),
            };
            if is_new && !context.can_ask && !handover.seat.has_window() {
                return Err("The page is now kept for the user, who does not know that yet. Tell them to run `webhelm console`, \
                     open its link, and choose Hand back when they are done. Then call browser_handover again, to wait."
                    .into());
            }
            call.waiting_for("the user to hand the page back, in its window or in webhelm console".to_owned());
            let Ok(ending) = tokio::time::timeout_at(call.deadline().into(), handover.ended()).await else {
                let standing =
                    if handover.seat.touched().is_some() { "is still at work" } else { "has not touched the page yet" };
                return Err(format!(
                    "The user {standing}. They can use `webhelm console`. Call browser_handover again to wait on."
                ));
            };
            sessions.take_untold_ending(session);
            ending
        }
    };
    let said = match ending {
        Ending::HandedBack => "The user has handed the page back.",
        Ending::Declined => return Err("The user declined. The page is yours again.".into()),
        Ending::Untaken => return Err("Nobody has taken the page, so it is yours again.".into()),
        Ending::BrowserGone => {
            return Err("The browser was closed while the user had it. The next call starts another.".into());
        }
    };
    let page = context.run(&Operation::Snapshot(Snapshot::default()), Call::new(None, Duration::from_secs(30))).await;
    Ok(page.opening_with(said))
}
