//! What an action waits for, and what it says of that.

use std::time::{Duration, Instant};

use serde_json::json;
use webhelm_engine::{Error as EngineError, monitor::Stage};

use super::fake::{Fake, click, run, run_call};
use crate::{Browser, Call, EventKind, Reply};

/// A browser whose page the agent has seen.
async fn seen(fake: &Fake) -> Browser {
    let mut browser = fake.browser();
    run(&mut browser, json!({ "do": "snapshot" })).await;
    browser
}

/// For what never ends. The fake answers without yielding, so a slow machine cannot make this time out.
async fn click_briefly(browser: &mut Browser) -> Reply {
    run_call(browser, click(), &Call::new(None, Duration::from_millis(30))).await
}

#[tokio::test]
async fn the_page_is_reported_only_when_its_hooks_are_quiet() {
    let fake = Fake::new();
    let mut browser = seen(&fake).await;
    fake.on("wait", |fake| {
        *fake.text.lock() = if fake.count("wait") < 3 { "Saving" } else { "Saved" };
        Ok(json!({ "waiting": fake.count("wait") < 3 }))
    });
    let change = run(&mut browser, click()).await.change.unwrap();
    assert!(change.contains("Saved") && !change.contains("Saving"), "{change}");
}

#[tokio::test]
async fn what_never_ends_is_named_and_is_no_failure() {
    let fake = Fake::new();
    fake.on("wait", |_| Ok(json!({ "waiting": true, "pause": 5, "busy": ["POST /orders"] })));
    let reply = click_briefly(&mut seen(&fake).await).await;
    assert!(
        !reply.failed && reply.has_notice(EventKind::StillBusy) && reply.text.contains("POST /orders"),
        "{}",
        reply.text
    );
}

#[tokio::test]
async fn a_long_timer_is_told_and_not_waited_for() {
    let fake = Fake::new();
    fake.on("wait", |_| Ok(json!({ "later": ["a timer of 3 s"] })));
    let reply = run(&mut seen(&fake).await, click()).await;
    assert!(reply.text.contains("Nothing changed yet; it started a timer of 3 s"), "{}", reply.text);
    assert_eq!((reply.change, fake.count("wait")), (None, 1));
}

#[tokio::test]
async fn a_page_that_a_click_leads_to_is_waited_for() {
    let fake = Fake::new();
    let mut browser = seen(&fake).await;
    fake.on("input", |fake| {
        fake.begin_load(Stage::Fetching);
        let fake = fake.clone();
        // It runs when the click next waits.
        tokio::spawn(async move {
            *fake.text.lock() = "Arrived";
            fake.change_tab(|tab| (tab.loads, tab.committed) = (Default::default(), Some(Instant::now())));
        });
        Ok(json!(true))
    });
    assert!(run(&mut browser, click()).await.change.unwrap().contains("Arrived"));
}

#[tokio::test]
async fn a_server_that_does_not_answer_is_named_and_the_old_page_is_not_reported() {
    let fake = Fake::new();
    let mut browser = seen(&fake).await;
    fake.on("input", |fake| {
        fake.begin_load(Stage::Fetching);
        Ok(json!(true))
    });
    let reply = click_briefly(&mut browser).await;
    assert!(reply.has_notice(EventKind::StillFetching) && !reply.text.contains("Nothing"), "{}", reply.text);
    assert_eq!(fake.count("snapshot"), 1);
}

#[tokio::test]
async fn a_load_from_before_the_action_is_not_waited_for() {
    let fake = Fake::new();
    let mut browser = seen(&fake).await;
    fake.begin_load(Stage::Loading);
    let reply = run(&mut browser, click()).await;
    assert!(reply.notices.is_empty() && reply.text.ends_with("Nothing changed."), "{}", reply.text);
}

#[tokio::test]
async fn a_document_that_is_replaced_meanwhile_is_asked_again() {
    let fake = Fake::new();
    fake.on("wait", |fake| if fake.count("wait") == 1 { Err(EngineError::DocumentGone) } else { Ok(json!({})) });
    let reply = run(&mut fake.browser(), click()).await;
    assert_eq!((reply.error_code, fake.count("wait"), fake.count("input")), (None, 2, 1));
}
