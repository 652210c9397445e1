//! Runs several operations as one: each is resolved and judged as its turn comes, and their effect is reported once.

use std::time::Instant;

use crate::{Browser, Call, Error, Operation, REPLY_CHARS, Result, actions::Ending, operation::Batch, text};

impl Browser {
    pub(crate) async fn batch(&mut self, batch: &Batch, call: &Call) -> Result<()> {
        let total = batch.steps.len();
        let gives_data = |operation: &Operation| {
            matches!(
                operation,
                Operation::Read(_)
                    | Operation::Evaluate(_)
                    | Operation::Table(_)
                    | Operation::Snapshot(_)
                    | Operation::Logs(_)
            )
        };
        // Half of the reply is for what steps give, a quarter for their own lines, and the rest for the page.
        let data_chars = REPLY_CHARS / 2 / batch.steps.iter().filter(|step| gives_data(&step.operation)).count().max(1);
        let (mut failure, mut unreported) = (None, false);
        for (index, step) in batch.steps.iter().enumerate() {
            let (operation, number) = (&step.operation, index + 1);
            call.waiting_for(format!("step {number} of {total}"));
            let left = call.deadline().saturating_duration_since(Instant::now());
            let part = call.for_step(step, left, data_chars);
            let outcome = if left.is_zero() {
                Err(call.timed_out("its turn".into()))
            } else {
                part.bound(self.grace(), self.dispatch(operation, &part)).await
            };
            outcome.as_ref().err().inspect(|error| self.audit_refusal(error, &part));
            *call.consent.question.lock() = part.consent.question.lock().take();
            let draft = std::mem::take(&mut *part.draft.lock());
            let said = draft.lead.into_iter().chain(outcome.as_ref().err().map(|error| format!("Failed: {error}")));
            let room = if outcome.is_err() || gives_data(operation) { 1500 } else { REPLY_CHARS / 4 / total };
            let said = text::cut(&said.collect::<Vec<_>>().join("\n"), room.min(data_chars).max(80));
            // Data is set in, so that none of its lines can pass for a step's.
            let data = draft.data.map(|data| data.lines().map(text::quote).collect::<Vec<_>>().join("\n"));
            let given = data
                .into_iter()
                .chain([draft.page])
                .filter(|text| !text.is_empty())
                .map(|text| text::cut(&text, data_chars));
            let lines: Vec<_> = [said].into_iter().filter(|said| !said.is_empty()).chain(given).collect();
            call.say(format!(
                "{number}. {}",
                if lines.is_empty() { "Done.".into() } else { lines.join("\n").replace('\n', "\n   ") }
            ));
            let acted = !gives_data(operation) && !matches!(operation, Operation::Screenshot(_));
            unreported = (unreported || acted) && !matches!(operation, Operation::Snapshot(_));
            let whole = &mut *call.draft.lock();
            let fresh: Vec<_> = draft.notices.into_iter().filter(|notice| !whole.notices.contains(notice)).collect();
            whole.notices.extend(fresh);
            whole.pngs.extend(draft.pngs.into_iter().take(3usize.saturating_sub(whole.pngs.len())));
            whole.slipped |= draft.slipped;
            whole.unrepeatable |= draft.unrepeatable || (acted && outcome.is_ok());
            if outcome.is_err() {
                let before =
                    if index == 0 { "No later one ran." } else { "Those before it stay done, and no later one ran." };
                failure = Some(Error::StepFailed { step: number, total, before });
                break;
            }
        }
        call.waiting_for(None);
        if unreported && self.require_no_dialog(&self.current).is_ok() && call.deadline() > Instant::now() {
            let reported = self.report(&Ending { reserve: 200, ..Ending::default() }, call).await;
            failure = failure.or(reported.err());
        }
        failure.map_or(Ok(()), Err)
    }
}
