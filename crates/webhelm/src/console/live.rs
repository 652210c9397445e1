//! The console's live view: pictures of a session's page out, and the person's input in.

use std::{sync::Arc, time::Duration};

use axum::{
    Json,
    body::Bytes,
    extract::{Query, State},
    http::StatusCode,
};
use base64::{Engine as _, prelude::BASE64_STANDARD};
use serde::Deserialize;
use serde_json::{Value, json};
use webhelm_page::{Call, Error, PersonsInput, policy::Consent};

use crate::{mcp::Service, sessions::Ending};

#[derive(Deserialize)]
pub(super) struct Named {
    session: String,
}

pub(super) async fn view(State(service): State<Arc<Service>>, Query(Named { session }): Query<Named>) -> Json<Value> {
    let sessions = &service.offer.sessions;
    let mut answer = match sessions.view(&session).await {
        None => json!({ "state": if sessions.is_open(&session) { "busy" } else { "closed" } }),
        Some(Err(error)) => json!({ "state": "blocked", "reason": error.to_string() }),
        Some(Ok(view)) => json!({ "state": "live", "png": BASE64_STANDARD.encode(&view.png), "view": view }),
    };
    if let Some(run) = service.offer.runs.of(&session) {
        let ((finished, total), report) = (run.progress(), run.report(""));
        answer["flow"] =
            json!({ "finished": finished, "total": total, "over": run.is_over(), "standing": report.lines().next() });
    }
    Json(answer)
}

#[derive(Deserialize)]
struct Given {
    session: String,
    /// The person means to take the page, if they do not have it. Without this, input that comes late is dropped.
    takes: bool,
    events: Vec<PersonsInput>,
}

/// The body is read here, since the usual error would repeat some of it.
pub(super) async fn input(State(service): State<Arc<Service>>, body: Bytes) -> Result<Json<()>, (StatusCode, String)> {
    let refused = |why: String| (StatusCode::CONFLICT, why);
    let Given { session, takes, events } =
        serde_json::from_slice(&body).map_err(|_| refused("That is no input.".into()))?;
    let sessions = &service.offer.sessions;
    let (handover, is_new) = match sessions.handover(&session) {
        Some(handover) => (handover, false),
        None if !takes => return Ok(Json(())),
        None if service.offer.runs.holds(&session) => return Err(refused("A flow is running in this page.".into())),
        None => {
            let consent = Consent { tool: "console".into(), session: session.clone(), ..Consent::default() };
            let call = Call::new(None, Duration::from_millis(300)).with_consent(consent.into());
            // What the person has aimed at may be gone by the time that a call ends.
            let why = |error| match error {
                Error::Queued => refused("The agent is in a call, so your input was not sent. Try again.".into()),
                other => refused(other.to_string()),
            };
            (sessions.hand_over(&session, None, &call).await.map_err(why)?, true)
        }
    };
    let only_answers = matches!(events[..], [PersonsInput::Answer { .. }]);
    let sent = handover.seat.send(events).await;
    if is_new && only_answers {
        handover.end(Ending::HandedBack);
    }
    sent.map(Json).map_err(|error| refused(error.to_string()))
}

pub(super) async fn hand_back(State(service): State<Arc<Service>>, Json(Named { session }): Json<Named>) -> Json<()> {
    if let Some(handover) = service.offer.sessions.handover(&session) {
        handover.end(Ending::HandedBack);
        handover.ended().await;
    }
    Json(())
}
