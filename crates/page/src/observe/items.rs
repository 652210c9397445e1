//! The page as a flat list, for a toolset that gives it in slices.

use serde_json::{Value, json};

use crate::{
    Call, Result,
    element::{Document, Facts},
    operation::Items,
    parts::Parts,
    protocol::{Line, Part},
    snapshot::Plan,
    text,
};

/// About 100,000 lines. The walk of a larger page ends there.
const WALKED_CHARS: usize = 5_000_000;

enum Item<'a> {
    Text(String),
    Element(&'a Facts),
}

/// A line's text, if it has any of its own, and then its elements.
fn items_of(line: &Line) -> impl Iterator<Item = Item<'_>> {
    let words = line.parts.iter().map(|part| match part {
        Part::Border => "|",
        Part::Text(words) => words,
        Part::Element(facts) => &facts.name,
    });
    let has_text = line.parts.iter().any(|part| matches!(part, Part::Text(_)));
    let text = has_text.then(|| Item::Text(words.collect::<Vec<_>>().join(" ")));
    text.into_iter().chain(line.elements().map(Item::Element))
}

/// The facts are `title`, `url`, `items`, `total`, and `whole` if the walk reached the page's end.
pub(crate) async fn items(parts: &Parts, asked: &Items, call: &Call) -> Result<()> {
    let (frame, root) = parts.resolver.resolve_scope(asked.target.as_ref(), None, call).await?;
    let plan = Plan { skip: 0, ranked: false, fill: true, passing: false, find: None, test_ids: true };
    let outline = parts.walker.steady_outline(&frame, root.as_ref(), plan, WALKED_CHARS, call).await?;
    let filter = asked.filter.as_deref().unwrap_or_default().trim().to_lowercase();
    // What is masked must not be found either.
    let has = |text: &String| parts.passwords.scrub(text).to_lowercase().contains(&filter);
    let all = outline.lines.iter().flat_map(|(document, line)| items_of(line).map(move |item| (document, line, item)));
    let kept: Vec<_> = all
        .filter(|(.., item)| !asked.controls || matches!(item, Item::Element(facts) if facts.id.is_some()))
        .filter(|(.., item)| match item {
            _ if filter.is_empty() => true,
            Item::Text(text) => has(text),
            Item::Element(facts) => {
                [&facts.name].into_iter().chain(&facts.value).chain(&facts.test_id).chain(&facts.row).any(has)
            }
        })
        .collect();
    let slice = kept.iter().skip(asked.offset).take(asked.most);
    let listed: Vec<_> = slice.map(|(document, line, item)| listed(parts, document, line, item)).collect();
    let whole = outline.lines.iter().all(|(_, line)| line.gap.is_none());
    call.record(
        json!({ "title": outline.title, "url": parts.tabs.url(), "items": listed, "total": kept.len(), "whole": whole }),
    );
    Ok(())
}

fn listed(parts: &Parts, document: &Document, line: &Line, item: &Item) -> Value {
    let mut listed = match item {
        Item::Text(words) => json!({ "role": if line.row { "row" } else { "text" }, "name": text::inline(words) }),
        Item::Element(facts) => json!({
            "ref": facts.id.map(|_| parts.client.issue(document, (*facts).clone()).reference.to_string()),
            "role": facts.kind, "name": text::inline(&facts.name), "test_id": facts.test_id, "value": facts.value,
            "state": Some(facts.state.join(" ")).filter(|state| !state.is_empty()),
            "options": Some(&facts.options).filter(|options| !options.is_empty()),
            "count": Some(facts.count).filter(|count| *count > facts.options.len() && facts.kind != "frame"),
            "in": facts.row.as_ref().filter(|row| **row != facts.name),
        }),
    };
    listed["depth"] = line.depth.into();
    listed.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    listed
}
