//! The order of the stages, what each failure says of the input, and the words that come of it.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use serde_json::{Value, json};
use webhelm_engine::{Error as EngineError, monitor::Dialog};

use super::fake::{Fake, click, run, run_call};
use crate::{
    Advice, Call, CallOptions, Delivery, EventKind, Operation, Policy, Wording,
    listeners::Listener,
    outcome::{Done, Outcome},
    parts::Parts,
    perform::Performer,
    policy::{Consent, Rules},
};

fn refusal(kind: &str) -> Value {
    json!({ "problem": { "kind": kind, "by": { "id": 2, "kind": "dialog", "name": "Cookies" }, "selector": "#cookies" } })
}

#[tokio::test]
async fn a_click_is_resolved_watched_sent_settled_and_reported_in_that_order() {
    let fake = Fake::new();
    let reply = run(&mut fake.browser(), click()).await;
    assert_eq!(fake.heard(), ["find", "arm", "prepare", "input", "verdict", "wait", "snapshot"]);
    assert_eq!((reply.input, reply.error_code), (Delivery::Sent, None));
    assert!(reply.text.starts_with("Clicked button \"Save\" [e"), "{}", reply.text);
}

#[tokio::test]
async fn a_click_that_the_policy_refuses_is_not_sent_and_leaves_no_guard() {
    let fake = Fake::new();
    let reply = run(&mut fake.browser_under(Rules::embedded("guarded").unwrap()), click()).await;
    assert_eq!((reply.input, reply.error_code), (Delivery::NotSent, Some("denied")));
    assert_eq!(fake.heard(), ["find", "arm", "prepare", "purpose", "release"]);
}

#[tokio::test]
async fn an_expected_value_without_an_element_is_refused_before_any_input() {
    let fake = Fake::new();
    fake.on("focused", |_| Ok(Value::Null));
    let reply = run(&mut fake.browser(), json!({ "do": "press", "key": "a", "expect_value": "a" })).await;
    assert_eq!((reply.error_code, fake.count("input")), (Some("usage"), 0));
}

#[tokio::test]
async fn each_failure_of_a_click_says_whether_the_page_had_it() {
    let cases: [(_, fn() -> _, _, _); 6] = [
        ("verdict", || Ok(refusal("covered")), "covered", Delivery::NotSent),
        ("verdict", || Ok(json!("missed")), "missed", Delivery::Unknown),
        ("verdict", || Err(EngineError::Crashed), "crashed", Delivery::Sent),
        ("input", || Err(EngineError::Modal), "modal", Delivery::NotSent),
        ("input", || Err(EngineError::BrowserGone), "browser_gone", Delivery::Unknown),
        ("find", || Ok(json!("nonsense")), "garbled", Delivery::NotSent),
    ];
    for (request, answer, code, input) in cases {
        let fake = Fake::new();
        fake.on(request, move |_| answer());
        let reply = run(&mut fake.browser(), click()).await;
        assert_eq!((reply.error_code, reply.input), (Some(code), input), "{}", reply.text);
        assert!(input != Delivery::NotSent || !reply.text.contains("Clicked"), "{}", reply.text);
        assert!(input == Delivery::NotSent || fake.count("input") == 1, "input that may have arrived was sent again");
    }
}

#[tokio::test]
async fn a_click_is_told_though_a_forbidden_page_answers_for_its_guard() {
    let fake = Fake::new();
    fake.on("verdict", |fake| {
        fake.change_tab(|tab| tab.url = "chrome://settings/".into());
        Ok(refusal("replaced"))
    });
    let reply = run(&mut fake.browser(), click()).await;
    assert_eq!((reply.error_code, reply.input), (Some("denied"), Delivery::Sent));
    assert!(reply.text.starts_with("Clicked button \"Save\""), "{}", reply.text);
}

#[tokio::test]
async fn input_at_which_the_browser_threw_is_not_told_as_done() {
    let fake = Fake::new();
    fake.on("input", |_| Err(EngineError::Script("synthesizeMouseEvent is not a function".into())));
    let reply = run(&mut fake.browser(), click()).await;
    assert_eq!(reply.input, Delivery::Unknown);
    assert!(reply.text.contains("is not a function") && !reply.text.contains("Clicked"), "{}", reply.text);
}

#[tokio::test(start_paused = true)]
async fn input_that_is_never_acknowledged_stays_unknown_and_the_page_counts_as_stuck() {
    let fake = Fake::new();
    let mut browser = fake.browser();
    fake.never_answer("input");
    fake.never_answer("probe");
    let reply = run(&mut browser, click()).await;
    assert_eq!((reply.error_code, reply.input), (Some("unresponsive"), Delivery::Unknown));
    let reply = run(&mut browser, click()).await;
    assert_eq!((reply.error_code, reply.input, fake.count("input")), (Some("unresponsive"), Delivery::NotSent, 1));
}

#[tokio::test]
async fn a_dialog_that_a_click_opens_is_an_event_and_holds_back_the_next() {
    let fake = Fake::new();
    let mut browser = fake.browser();
    fake.on("input", |fake| {
        let dialog = Dialog { kind: "confirm".into(), message: "Sure?".into(), default_text: String::new() };
        fake.change_tab(|tab| tab.dialog = Some(dialog));
        Err(EngineError::Dialog)
    });
    let reply = run(&mut browser, click()).await;
    assert_eq!((reply.error_code, reply.input), (None, Delivery::Sent));
    assert!(reply.has_notice(EventKind::DialogOpen));
    let reply = run(&mut browser, click()).await;
    assert_eq!((reply.error_code, reply.input, fake.count("input")), (Some("dialog"), Delivery::NotSent, 1));
}

#[tokio::test]
async fn an_unmet_expectation_fails_after_the_page_is_reported() {
    let fake = Fake::new();
    let operation = json!({ "do": "click", "target": "text=Save", "expect_url": "/done" });
    let reply = run(&mut fake.browser(), operation).await;
    assert_eq!((reply.error_code, reply.input), (Some("unexpected"), Delivery::Sent));
    assert!(reply.change.is_some_and(|page| page.contains("Draft")));
}

#[tokio::test]
async fn advice_is_in_the_toolsets_terms_and_the_pages_words_stay_as_they_are() {
    const WORDING: Wording = Wording {
        snapshot: "look",
        own: |advice| (*advice == Advice::LookAgain).then(|| "Peer again.".into()),
        ..Wording::USUAL
    };
    let named = json!({ "id": 1, "kind": "button", "name": "browser_snapshot" });
    for (verdict, advice) in [(json!("missed"), "Take a look before you try again."), (refusal("gone"), "Peer again.")]
    {
        let (fake, named) = (Fake::new(), named.clone());
        fake.on("find", move |_| {
            Ok(json!({ "visible": true, "rank": 1, "count": 1, "matches": [named], "frames": [] }))
        });
        fake.on("verdict", move |_| Ok(verdict.clone()));
        let call = Call::new(None, Duration::from_secs(60))
            .with_options(CallOptions { wording: &WORDING, ..CallOptions::USUAL });
        let reply = run_call(&mut fake.browser(), click(), &call).await;
        assert!(reply.text.contains("button \"browser_snapshot\"") && reply.text.ends_with(advice), "{}", reply.text);
    }
}

#[derive(Clone, Default)]
struct Notes(Arc<Mutex<Vec<String>>>);

impl Listener for Notes {
    fn before(&self, operation: &Operation) {
        self.0.lock().push(format!("{} begins", <&str>::from(operation)));
    }

    fn after(&self, operation: &Operation, outcome: &Outcome, _: &Consent) {
        self.0.lock().push(format!("{} {:?}", <&str>::from(operation), outcome.input));
    }
}

#[tokio::test]
async fn a_batch_keeps_each_steps_outcome_and_listeners_hear_of_each() {
    let (fake, notes) = (Fake::new(), Notes::default());
    let policy = Policy::new(None, Default::default(), Default::default()).unwrap();
    let parts = Parts::new(Arc::new(fake), policy.into()).unwrap();
    let performer = Performer {
        recorder: Default::default(),
        turn: Default::default(),
        parts,
        listeners: vec![Box::new(notes.clone())],
    };
    let steps = [click(), json!({ "do": "read" }), json!({ "do": "click" }), click()];
    let steps = steps.map(|operation| json!({ "operation": operation, "acknowledged": false }));
    let batch = serde_json::from_value(json!({ "do": "batch", "steps": steps })).unwrap();
    let call = Call::new(None, Duration::from_secs(60));
    performer.perform(&batch, &call).await;

    let heard =
        "batch begins, click begins, click Sent, read begins, read NotSent, click begins, click NotSent, batch Sent";
    assert_eq!(notes.0.lock().join(", "), heard);
    let outcome = call.outcome();
    let [_, Done::Step { outcome: read, .. }, Done::Step { outcome: failed, .. }] = &outcome.done[..] else {
        panic!("not three steps");
    };
    assert_eq!(read.structured.as_ref().unwrap()["text"], "Draft");
    assert_eq!([failed, &*outcome].map(|one| one.error.as_ref().unwrap().code()), ["usage", "step_failed"]);
}
