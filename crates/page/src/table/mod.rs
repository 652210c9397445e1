//! `browser_table`: all the rows of a table, a grid or a list of cards, and whether that is all of them.

mod collected;
mod grid;
mod paging;
mod scrolling;
mod sink;

use serde_json::json;

pub(crate) use self::grid::grid;
use self::{
    collected::{CollectedRows, Stop},
    grid::likeliest_table,
    paging::read_pages,
    sink::Kind,
};
use crate::{Call, Error, Result, operation::Table, parts::Parts, protocol::request, text};

/// How many characters of rows a reply has when they go to a file.
const PREVIEW_CHARS: usize = 1200;
const PREVIEW_ROWS: usize = 5;

pub(crate) async fn table(parts: &Parts, asked: &Table, call: &Call) -> Result<()> {
    let wrong = || Error::Usage("Give save_as a name that ends in .csv, .json or .xlsx.".into());
    let kind = asked.save_as.as_deref().map(|path| Kind::of(path).ok_or_else(wrong)).transpose()?;
    let destination = parts.policy.authorize_save(asked.save_as.as_deref())?;
    let (frame, scope) = parts.resolver.resolve_scope(asked.target.as_ref(), asked.frame.as_deref(), call).await?;
    let (table, _) = likeliest_table(parts, frame, scope, asked.frame.as_deref(), request::Survey {}, call).await?;
    let draft = destination.as_ref().map(|destination| destination.draft()).transpose()?;
    let unwritten =
        |error| destination.as_ref().map_or(Error::Unresponsive, |destination| destination.failed(error).into());
    let mut collected = CollectedRows {
        most: asked.max_rows.filter(|most| *most > 0).unwrap_or(usize::MAX),
        room: if kind.is_some() { PREVIEW_CHARS } else { call.data_room().saturating_sub(3000) },
        file: kind.zip(draft.as_ref().map(|draft| draft.reopen()).transpose().map_err(unwritten)?),
        ..CollectedRows::default()
    };

    // Whatever happens, the rows so far are kept.
    let reading =
        tokio::time::timeout_at(call.deadline().into(), read_pages(parts, table.clone(), asked, &mut collected, call));
    let stop =
        reading.await.unwrap_or_else(|_| Err(Stop::Because("the time was up: give a longer timeout_ms".into()))).err();
    call.waiting_for(None);
    let short = collected.stated.is_some_and(|stated| collected.count < stated);
    let (lack, failed) = match stop {
        Some(Stop::Unwritten(error)) => return Err(unwritten(error)),
        Some(Stop::Failed(error)) if collected.count == 0 => return Err(error),
        Some(Stop::Failed(error)) => (Some(error.words(call.options.wording).trim_end_matches('.').to_owned()), true),
        Some(Stop::Because(why)) => (Some(why), true),
        Some(Stop::Full) => (Some("max_rows was reached".into()), false),
        Some(Stop::Unpaged) => (Some("it has other pages, which all: true reads".into()), false),
        None if !short && collected.columns.len() < collected.width => {
            let advice = if asked.all { "the others are hidden" } else { "all: true scrolls across" };
            (Some(format!("it says that it has {}, and {advice}", text::counted(collected.width, "column"))), false)
        }
        None if !short => (None, false),
        None if asked.all => (Some("the page says that there are more, and nothing here leads to them".into()), true),
        None | Some(Stop::Unscrolled) => {
            (Some("it makes more rows as it scrolls, which all: true reads".into()), false)
        }
    };
    collected.sink.take().map(sink::Sink::end).transpose().map_err(unwritten)?;
    let path = destination.zip(draft).map(|(destination, draft)| destination.keep(draft)).transpose()?;
    parts.events.tell(call);
    tell(&table.to_string(), collected, lack.as_deref(), path, call);
    lack.filter(|_| failed).map_or(Ok(()), |_| Err(Error::Incomplete))
}

fn tell(table: &str, mut collected: CollectedRows, lack: Option<&str>, path: Option<String>, call: &Call) {
    let (count, names) = (text::thousands(collected.count), collected.names());
    let total =
        collected.stated.filter(|stated| *stated >= collected.count).or(lack.is_none().then_some(collected.count));
    let of = total.map(|total| format!(" of {}", text::thousands(total))).unwrap_or_default();
    let pages = if collected.pages > 1 {
        format!(" over {}, and it now shows the last of those", text::counted(collected.pages, "page"))
    } else {
        String::new()
    };
    call.say(format!(
        "Read {count}{of} rows, in {}, from {table}{pages}.",
        text::counted(collected.columns.len(), "column")
    ));
    if let Some(why) = lack {
        call.say(format!("It is incomplete: {why}."));
    }
    if let Some(stated) = collected.stated.filter(|stated| *stated < collected.count) {
        call.say(format!("The page itself says {}. Its rows may have changed meanwhile.", text::thousands(stated)));
    }
    if let Some(path) = &path {
        call.say(format!("Saved {} to {path}", if lack.is_some() { "those rows" } else { "them" }));
        collected.shown.truncate(PREVIEW_ROWS);
        if collected.late_columns > 0 {
            call.say(format!(
                "The file's header lacks the last {}, which only later rows have.",
                text::counted(collected.late_columns, "column")
            ));
        }
    }
    let notes: Vec<_> = collected.notes.iter().map(|note| text::excerpt(note)).collect();
    if !notes.is_empty() {
        call.say(format!("Left out, as titles or totals: {}", text::list(&notes, 5, ", ")));
    }
    let line = |cells: &Vec<String>| {
        let cell = |cell: &String| if cell.is_empty() { String::new() } else { text::bare_or_quoted(cell, &['|']) };
        cells.iter().map(cell).collect::<Vec<_>>().join(" | ")
    };
    let header = Some(&names).filter(|names| !names.is_empty()).map(|names| text::cut(&line(names), 2000));
    let mut lines: Vec<_> =
        header.into_iter().chain(collected.shown.iter().map(line)).map(|line| format!("  {line}")).collect();
    call.outcome().restated.clone_from(&lines);
    if collected.shown.len() < collected.count {
        let advice = if path.is_some() { " in the file" } else { ": use save_as" };
        lines.push(format!("… {}{advice}", text::counted(collected.count - collected.shown.len(), "more row")));
    }
    call.show(lines.join("\n"), None);
    let headers: Vec<_> = names.iter().take(200).map(|name| text::cut(name, 60)).collect();
    call.structure(json!({
        "row_count": collected.count, "total_rows": total, "complete": lack.is_none(), "incomplete_because": lack, "path": path,
        "headers": headers, "rows": collected.shown,
    }));
}
