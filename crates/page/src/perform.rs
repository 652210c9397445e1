//! Carries out an operation: past the listeners and the checks that all share, to the code of its own kind.

use std::time::Instant;

use futures::{FutureExt, future::BoxFuture};

use crate::{
    Call, Delivery, Error, Event, Operation, REPLY_CHARS, Result, Target,
    actions::{self, SelectText},
    devtools, extras,
    listeners::Listener,
    observe,
    operation::{Batch, Expect, Snapshot, Step},
    parts::Parts,
    pipeline::run,
    recorder::Recorder,
    snapshot::Report,
    table,
};

pub(crate) struct Performer {
    pub parts: Parts,
    pub listeners: Vec<Box<dyn Listener>>,
    /// It listens too, and looks at the page as it does.
    pub recorder: Recorder,
    /// A picture for the console is taken between operations.
    pub turn: tokio::sync::Mutex<()>,
}

impl Performer {
    /// What came of it is in the call's outcome.
    pub fn perform<'a>(&'a self, operation: &'a Operation, call: &'a Call) -> BoxFuture<'a, ()> {
        async move {
            self.listeners.iter().for_each(|listener| listener.before(operation));
            Box::pin(self.recorder.before(&self.parts, operation, call)).await;
            let began = Instant::now();
            let mut error = call.bound(self.parts.frames.grace(), Box::pin(self.attempt(operation, call))).await.err();
            if matches!(error, Some(Error::Unresponsive)) && self.parts.frames.responds_at_once().await {
                error = Some(call.timed_out("the page, which is slow but answers".into()));
            }
            if self.parts.resolver.take_scrolled() && error.is_some() && call.outcome().input == Delivery::NotSent {
                call.event(Event::ScrolledInVain);
            }
            call.outcome().error = error;
            observe::effects(&self.parts, began, call);
            Box::pin(self.recorder.after(&self.parts, operation, call)).await;
            let outcome = &*call.outcome();
            self.listeners.iter().for_each(|listener| listener.after(operation, outcome, &call.consent));
        }
        .boxed()
    }

    async fn attempt(&self, operation: &Operation, call: &Call) -> Result<()> {
        let Parts { engine, tabs, frames, safeguards, input, .. } = &self.parts;
        // A ref is checked in its page before anything is done to it, but a pin is checked by the tab's address first.
        let checks_first = matches!(operation, Operation::Click(_) | Operation::Fill(_))
            && matches!(operation.target(), Some(Target::Ref(_)))
            && self.parts.policy.pin().is_none();
        match checks_first {
            true => engine.refresh_with_next_call(&tabs.current()).await?,
            false => engine.refresh(&tabs.current(), None).await?,
        }
        if tabs.sync(false, call).await? && operation.changes_current_tab() {
            return Err(Error::TabClosed);
        }
        safeguards.admit(operation, call)?;
        if operation.needs_page() {
            if frames.is_stuck(&tabs.top().id) && !frames.responds().await {
                return Err(Error::Unresponsive);
            }
            input.abandon_drag().await;
        }
        let tab = tabs.current();
        match operation {
            // `dispatch` needs much stack, which a batch's steps would take a second time.
            Operation::Batch(batch) => self.batch(batch, call).await?,
            _ => self.dispatch(operation, call).await?,
        }
        if operation.works_in_page() && tabs.current() == tab {
            tabs.take(&tab);
        }
        Ok(())
    }

    async fn dispatch(&self, operation: &Operation, call: &Call) -> Result<()> {
        let (parts, nothing) = (&self.parts, &Expect::default());
        match operation {
            Operation::Navigate(navigate) => run(navigate, &navigate.expect, parts, call).await,
            Operation::Click(click) if click.select.is_some() => {
                run(&SelectText(click), &click.expect, parts, call).await
            }
            Operation::Click(click) => run(click, &click.expect, parts, call).await,
            Operation::Fill(fill) => run(fill, &fill.expect, parts, call).await,
            Operation::Type(typing) => run(typing, &typing.expect, parts, call).await,
            Operation::Press(press) => run(press, &press.expect, parts, call).await,
            Operation::Hover(hover) => run(hover, &hover.expect, parts, call).await,
            Operation::Drag(drag) => run(drag, &drag.expect, parts, call).await,
            Operation::Scroll(scroll) => run(scroll, &scroll.expect, parts, call).await,
            Operation::Upload(upload) => run(upload, &upload.expect, parts, call).await,
            Operation::Dialog(dialog) => run(dialog, &dialog.expect, parts, call).await,
            Operation::Evaluate(evaluate) => run(evaluate, nothing, parts, call).await,
            Operation::Resize(size) => run(size, nothing, parts, call).await,
            Operation::Emulate(emulate) => run(emulate, nothing, parts, call).await,
            Operation::Tabs(tabs) => actions::tabs(parts, tabs, call).await,
            Operation::Batch(_) => Err(Error::Usage("A batch holds no other batch.".into())),

            Operation::Snapshot(snapshot) => observe::snapshot(parts, snapshot, call).await,
            Operation::Read(read) => observe::read(parts, read, call).await,
            Operation::Wait(wait) => observe::wait(parts, wait, call).await,
            Operation::Screenshot(screenshot) => observe::screenshot(parts, screenshot, call).await,
            Operation::Logs(logs) => observe::logs(parts, logs, call).await,
            Operation::Items(items) => observe::items(parts, items, call).await,
            Operation::Frames(frames) => observe::frames(parts, frames, call).await,
            Operation::Status => observe::status(parts, call).await,
            Operation::Record(asked) => Box::pin(self.recorder.answer(parts, asked, call)).await,
            Operation::Table(asked) => table::table(parts, asked, call).await,
            Operation::Grid(grid) => table::grid(parts, grid, call).await,
            Operation::Storage(storage) => Box::pin(extras::storage(parts, storage, call)).await,
            Operation::Pdf(pdf) => extras::pdf(parts, pdf, call).await,
            Operation::Mock(mock) => extras::mock(parts, mock, call).await,
            Operation::Capture(capture) => Box::pin(devtools::capture(parts, capture, call)).await,
            Operation::Audit(audit) => Box::pin(devtools::audit(parts, audit, call)).await,
            Operation::PageTool(tool) if tool.name.is_some() => Box::pin(run(tool, &tool.expect, parts, call)).await,
            Operation::PageTool(tool) => actions::list_page_tools(parts, tool, call).await,
        }
    }

    /// Each step is resolved and judged as its turn comes, and their effect is reported once.
    async fn batch(&self, batch: &Batch, call: &Call) -> Result<()> {
        let total = batch.steps.len();
        // Half of the reply is for what steps give, a quarter for their own lines, and the rest for the page.
        let gives = |step: &&Step| step.operation.gives_data() || matches!(step.operation, Operation::PageTool(_));
        let data_chars = REPLY_CHARS / 2 / batch.steps.iter().filter(gives).count().max(1);
        let (mut failure, mut unreported) = (None, false);
        for (number, step) in (1..).zip(&batch.steps) {
            call.waiting_for(format!("step {number} of {total}"));
            let (operation, part) = (&step.operation, call.for_step(step, data_chars));
            if call.deadline() > Instant::now() {
                self.perform(operation, &part).await;
                self.parts.events.tell(&part);
            } else {
                part.outcome().error = Some(call.timed_out("its turn".into()));
            }
            let failed = part.outcome().error.is_some();
            let acted = !operation.gives_data() && !matches!(operation, Operation::Screenshot(_));
            let shows_page = matches!(
                operation,
                Operation::Snapshot(Snapshot { target: None, frame: None, find: None, offset: None, .. })
            );
            unreported = (unreported || acted) && !shows_page;
            let line_chars = if failed || operation.gives_data() { 1500 } else { REPLY_CHARS / 4 / total };
            call.add_step(number, &part, line_chars.min(data_chars).max(80), data_chars);
            if failed {
                let before =
                    if number == 1 { "No later one ran." } else { "Those before it stay done, and no later one ran." };
                failure = Some(Error::StepFailed { step: number, total, before });
                break;
            } else if acted {
                call.mark_unrepeatable();
            }
        }
        call.waiting_for(None);
        if unreported && self.parts.tabs.require_no_dialog().is_ok() && call.deadline() > Instant::now() {
            let reported =
                self.parts.snapshots.report(&Report { reserve: 200, sought: true, ..Report::default() }, call).await;
            failure = failure.or(reported.err());
        }
        failure.map_or(Ok(()), Err)
    }
}
