//! `browser_audit`: runs axe-core in each frame, and names what it finds with refs.

use std::{collections::BTreeSet, sync::Arc};

use serde_json::json;
use webhelm_engine::{Error as EngineError, Script, World};

use crate::{
    Call, Error, Result,
    client::garbled,
    element::Frame,
    operation::Audit,
    parts::Parts,
    policy::Feature,
    protocol::{AuditOrder, Audited, Violation, request},
    scripts::AUDIT,
    text,
};

const IMPACTS: [&str; 4] = ["critical", "serious", "moderate", "minor"];

/// The violations' `reasons` then begin with their elements.
async fn audit_frame(parts: &Parts, frame: &Arc<Frame>, order: &AuditOrder) -> Result<Audited> {
    let script = Script { world: World::Isolated, function: AUDIT, argument: &json!(order) };
    let answer = parts.engine.call(&frame.id, script).await?.unwrap_or_default();
    let mut audited: Audited = serde_json::from_str(&answer).map_err(garbled)?;
    let (document, picked) = parts.client.ask(frame, "the page", request::Picked {}).await?;
    // A reason may quote an attribute.
    let quotes = parts.policy.require(Feature::Html).is_ok();
    for (reason, picked) in audited.violations.iter_mut().flat_map(|violation| &mut violation.reasons).zip(picked) {
        let why = if quotes && !reason.is_empty() { format!(": {}", text::brief(reason, 220)) } else { String::new() };
        *reason = parts.client.name(&document, picked) + &why;
    }
    Ok(audited)
}

pub(crate) async fn audit(parts: &Parts, asked: &Audit, call: &Call) -> Result<()> {
    if parts.tabs.document_mode().is_some() {
        Err(EngineError::Unsupported("run axe-core"))?;
    }
    let (top, scope) = parts.resolver.resolve_scope(asked.target.as_ref(), None, call).await?;
    let rule = asked.rule.as_ref().map(|rule| rule.trim().to_lowercase());
    let order = AuditOrder { most: if rule.is_some() { 200 } else { 5 }, rule, scoped: scope.is_some() };
    let frames = match &scope {
        Some(element) => parts.client.ask_about(element, request::Pick {}).await.map(|_| vec![top])?,
        None => Vec::from_iter(
            parts.frames.places(top, None, call).await?.into_iter().filter(|at| at.shown).map(|at| at.frame),
        ),
    };
    call.waiting_for("the audit".to_owned());
    let (mut violations, mut undecided, mut closed) = (Vec::<Violation>::new(), BTreeSet::new(), 0);
    for frame in frames {
        let reach = parts.client.ask(&frame, "the page", request::Metrics {});
        if parts.frames.if_it_answers(&frame.id, call, reach).await?.is_none() {
            closed += 1;
            continue;
        }
        let audited = audit_frame(parts, &frame, &order).await?;
        let rule = order.rule.as_deref().unwrap_or_default();
        if let Some(near) = text::nearest(rule, audited.rules.iter().map(String::as_str)) {
            return Err(Error::Usage(format!(
                "axe-core has no rule {}{}. Did you mean {}?",
                text::excerpt(rule),
                if order.scoped { " for a part of a page" } else { "" },
                text::inline(near)
            )));
        }
        if audited.frames > 0 {
            call.say(format!(
                "The target's {} left out: audit without a target.",
                if audited.frames > 1 { "frames are" } else { "frame is" }
            ));
        }
        undecided.extend(audited.undecided.iter().map(|rule| text::brief(rule, 40)));
        for found in audited.violations {
            match violations.iter_mut().find(|known| known.rule == found.rule) {
                Some(known) => {
                    known.count += found.count;
                    known.reasons.extend(found.reasons);
                }
                None => violations.push(found),
            }
        }
    }
    violations.sort_by_key(|violation| IMPACTS.iter().position(|impact| *impact == violation.impact));
    call.say(match violations.len() {
        0 => "axe-core finds no violation.".to_owned(),
        count => format!("axe-core finds {} broken.", text::counted(count, "rule")),
    });
    let room = call.data_room().saturating_sub(1000) / violations.len().max(1);
    violations.iter().for_each(|violation| tell(violation, order.most, room, call));
    if !undecided.is_empty() {
        call.say(format!("It could not decide: {}.", text::list(&Vec::from_iter(undecided), 15, ", ")));
    }
    if closed > 0 {
        call.say(format!(
            "Not audited, for giving no answer or being closed to you: {}.",
            text::counted(closed, "frame")
        ));
    }
    Ok(())
}

fn tell(Violation { rule, impact, help, count, reasons }: &Violation, most: usize, mut room: usize, call: &Call) {
    let heading = text::brief(&format!("{impact} {rule}: {help}"), 200);
    room = room.saturating_sub(heading.len() + 60);
    call.say(heading);
    let fits = |reason: &&String| room.checked_sub(reason.len() + 3).map(|left| room = left).is_some();
    let shown = reasons.iter().take(most).take_while(fits).count();
    reasons[..shown].iter().for_each(|reason| call.say(format!("  {reason}")));
    if shown < *count {
        call.say(format!("  … {} more: give rule, or a target.", count - shown));
    }
}
