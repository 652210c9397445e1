//! The one way to act on a page: resolve, authorise, act, settle, observe.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use webhelm_engine::{Button, Input};

use crate::{
    Call, Error, Event, Result,
    conditions::{Condition, await_conditions},
    devtools,
    element::{Element, Frame},
    input::Presses,
    operation::Expect,
    parts::Parts,
    protocol::{Start, request},
    resolve::{Aimed, Need},
    safeguards::Act,
    settle::Watch,
    snapshot::Report,
};

/// How many windows in a row one action is followed through.
const HOPS: usize = 3;

const MENU_LEVELS: usize = 4;

static ACTIONS: AtomicU64 = AtomicU64::new(0);

/// The stages in which one action differs from another. [`run`] takes it through them, and does the rest.
pub(crate) trait Action {
    /// What `resolve` has found, for the later stages.
    type Plan;
    /// The policy's proof that it may be done.
    type Permit;

    /// Each step finds its own element, is judged and begins to watch as its turn comes, since the step before may be
    /// what brings that element.
    const STEPWISE: bool = false;

    /// The page may be stuck, or wait for a dialog, so it is asked nothing beforehand.
    const MAY_FIND_PAGE_STUCK: bool = false;

    /// Checks the arguments, and finds what they name. It sends no input.
    async fn resolve(&self, parts: &Parts, call: &Call) -> Result<Resolved<Self::Plan>>;

    async fn authorize(&self, plan: &Self::Plan, parts: &Parts, call: &Call) -> Result<Self::Permit>;

    /// Takes back what `resolve` has left in the page, after a refusal.
    async fn abandon(&self, _plan: &Self::Plan, _parts: &Parts) {}

    async fn act(
        &self,
        plan: Self::Plan,
        permit: Self::Permit,
        watch: &mut Watch,
        parts: &Parts,
        call: &Call,
    ) -> Result<Ending>;
}

pub(crate) struct Resolved<Plan> {
    /// Where the action takes place.
    pub frame: Arc<Frame>,
    /// What `expect_value` is about.
    pub subject: Option<Element>,
    /// A watch that has begun already.
    pub watch: Option<Watch>,
    pub plan: Plan,
}

impl<Plan> Resolved<Plan> {
    pub fn on(element: &Element, plan: Plan) -> Self {
        Self { subject: Some(element.clone()), ..Self::in_frame(element.node.frame(), plan) }
    }

    pub fn in_frame(frame: &Arc<Frame>, plan: Plan) -> Self {
        Self { frame: frame.clone(), subject: None, watch: None, plan }
    }
}

/// What the stages after `act` need to know.
#[derive(Default)]
pub(crate) struct Ending {
    pub report: Report,
    /// What `expect_value` is about, where only a step has found it.
    pub subject: Option<Element>,
    /// A part of it failed. What the rest did is reported first.
    pub failure: Option<Error>,
    /// Its data is the reply, so the page is neither waited for nor reported.
    pub gave_data: bool,
}

impl From<Report> for Ending {
    fn from(report: Report) -> Self {
        Self { report, ..Self::default() }
    }
}

pub(crate) async fn run<A: Action>(action: &A, expect: &Expect, parts: &Parts, call: &Call) -> Result<()> {
    let Resolved { frame, subject, watch, plan } = action.resolve(parts, call).await?;
    let authorized = async {
        if !A::STEPWISE {
            require_subject(expect, subject.as_ref())?;
        }
        action.authorize(&plan, parts, call).await
    };
    let permit = match authorized.await {
        Ok(permit) => permit,
        Err(refusal) => {
            action.abandon(&plan, parts).await;
            return Err(refusal);
        }
    };
    let mut watch = match watch {
        Some(begun) => begun,
        None if A::STEPWISE => Watch::begin(),
        None => parts.settler.watch(&frame, call).await?,
    };
    let mut start = Start { serial: ACTIONS.fetch_add(1, Ordering::Relaxed) + 1, in_menu: false };
    if let Some(text) = expect.expect_text.as_ref().filter(|_| !A::MAY_FIND_PAGE_STUCK) {
        note_standing_text(text, &mut start, parts, call).await?;
    }
    (*parts.events.downloaded_pdf.lock(), *parts.last_pdfs.lock()) = (None, None);
    let mut ending = action.act(plan, permit, &mut watch, parts, call).await?;
    if ending.gave_data {
        return Ok(());
    }
    ending.report.since = Some(watch.since);
    ending.report.find = expect.find.clone().filter(|find| !find.trim().is_empty());
    ending.report.later = settle(watch, parts, call).await?;
    if ending.failure.is_none() {
        let unmet = check(expect, start, ending.subject.or(subject).as_ref(), parts, call).await?;
        ending.report.reserve += unmet.as_ref().map_or(0, |unmet| unmet.len() + 100);
        ending.failure = unmet.map(Error::Unexpected);
    }
    ending.report.since.inspect(|since| parts.events.tell_sent(*since, false, call));
    if parts.tabs.read(|tab| tab.committed).flatten() > ending.report.since {
        devtools::tell_overflow(parts, false, call).await;
    }
    if !call.options.reports {
        parts.settler.gather_news(call).await;
    }
    parts.snapshots.report(&ending.report, call).await?;
    ending.failure.map_or(Ok(()), Err)
}

/// Clicks a part of a widget on the way to something else, and waits for the effect. The policy judges it as any click.
pub(crate) async fn click_step(parts: &Parts, control: &Element, call: &Call) -> Result<()> {
    press_step(parts, control, &Presses::UNTOLD, call).await
}

pub(crate) async fn press_step(parts: &Parts, control: &Element, presses: &Presses, call: &Call) -> Result<()> {
    let aimed = match reach(parts, control, call).await {
        Some(aimed) => aimed,
        None => parts.resolver.await_ready(control, Need::Click, call).await?,
    };
    let frame = aimed.element.node.frame();
    let permit = parts.safeguards.authorize(frame, Act::Click(&aimed.element, Button::Left), call).await?;
    let since = parts.settler.arm(frame, call).await?;
    parts.input.press_on(&permit, &aimed, presses, call).await?;
    parts.settler.settle(since, call).await.map(drop)
}

/// Aims at an element without waiting for it. If it is out of reach, the pointer goes over what holds it, level by level.
pub(crate) async fn reach(parts: &Parts, element: &Element, call: &Call) -> Option<Aimed> {
    let frame = element.node.frame();
    for _ in 0..MENU_LEVELS {
        match parts.resolver.aim(element, Need::Click).await {
            Ok(point) => return Some(Aimed { element: element.clone(), point }),
            Err(Error::Hidden(_) | Error::Unreachable(_) | Error::Covered { .. }) => {}
            Err(_) => break,
        }
        let holder = parts.client.ask_about(element, request::Revealer {}).await.ok()??;
        let point = parts.resolver.aim(&parts.client.issue(&element.node.document, holder), Need::Hover).await.ok()?;
        let (permit, since) =
            (parts.safeguards.authorize_moving(frame).ok()?, parts.settler.arm(frame, call).await.ok()?);
        // A move is nothing that a second call would do twice.
        let before = call.outcome().input;
        parts.input.send(&permit, &[Input::Move(point)], call).await.ok()?;
        call.outcome().input = before;
        parts.settler.settle(since, call).await.ok()?;
    }
    None
}

/// Refuses an expectation that there would be no element to check.
pub(crate) fn require_subject(expect: &Expect, subject: Option<&Element>) -> Result<()> {
    match (&expect.expect_value, subject) {
        (Some(_), None) => Err(Error::Usage("expect_value needs a target whose value it can check.".into())),
        (Some(_), Some(element)) if element.is_password() => Err(Error::Secret(element.to_string())),
        _ => Ok(()),
    }
}

/// Has each frame note where a text stands now, since only what the action brings can meet an expectation.
async fn note_standing_text(text: &str, start: &mut Start, parts: &Parts, call: &Call) -> Result<()> {
    for place in parts.frames.places(parts.tabs.top(), None, call).await? {
        let noting =
            parts.client.ask(&place.frame, "the page", request::Expect { text: text.to_owned(), serial: start.serial });
        start.in_menu |=
            parts.frames.if_it_answers(&place.frame.id, call, noting).await?.is_some_and(|(_, in_menu)| in_menu);
    }
    Ok(())
}

/// Follows the action into a window that it opens, and back out of one that it closes. Returns the long timers that are
/// left.
async fn settle(watch: Watch, parts: &Parts, call: &Call) -> Result<Vec<String>> {
    let mut unsettled = match watch.settled {
        Some(unsettled) => unsettled,
        None => parts.settler.settle(watch.since, call).await?,
    };
    for _ in 0..HOPS {
        if !parts.tabs.sync(true, call).await? {
            break;
        }
        unsettled = parts.settler.settle(watch.since, call).await?;
    }
    if !unsettled.busy.is_empty() && parts.tabs.fetching().is_none() {
        call.event(Event::StillBusy(unsettled.busy));
    }
    Ok(unsettled.later)
}

/// Waits for what the agent expects, and returns what is amiss if time runs out.
async fn check(
    expect: &Expect,
    start: Start,
    subject: Option<&Element>,
    parts: &Parts,
    call: &Call,
) -> Result<Option<String>> {
    let conditions = [
        expect.expect_url.as_deref().map(Condition::Url),
        expect.expect_text.as_deref().map(|text| Condition::NewText(text, start)),
        subject.zip(expect.expect_value.as_deref()).map(|(element, wanted)| Condition::Value(element, wanted)),
    ];
    let conditions: Vec<_> = conditions.into_iter().flatten().collect();
    if conditions.is_empty() {
        return Ok(None);
    }
    let unmet = match await_conditions(parts, &conditions, false, None, call.patience_for_expected(), call).await {
        Err(error) if error.is_dialog() => {
            call.say("What you expect cannot be checked until the dialog is answered.");
            None
        }
        unmet => unmet?,
    };
    parts.tabs.sync(false, call).await.map(|_| unmet)
}
