//! `browser_table`: all the rows of a table, a grid or a list of cards, and whether that is all of them.

mod collected;
mod columns;
mod export;
mod grid;
mod paging;
mod scrolling;
mod sink;

use serde_json::json;

pub use self::export::save_rows;
pub(crate) use self::grid::grid;
use self::{
    collected::{CollectedRows, Stop},
    export::{Export, Saved},
    grid::likeliest_table,
    paging::read_pages,
    sink::{Kind, XLSX_CELL},
};
use crate::{Call, Error, Result, operation::Table, parts::Parts, protocol::request, text};

/// How many characters of rows a reply has when they go to a file.
const PREVIEW_CHARS: usize = 1200;
const PREVIEW_ROWS: usize = 5;

pub(crate) async fn table(parts: &Parts, asked: &Table, call: &Call) -> Result<()> {
    let asked = &Table { all: asked.all || asked.next.is_some(), ..asked.clone() };
    let wrong = || Error::Usage("Give save_as a name that ends in .csv, .json or .xlsx.".into());
    let kind = asked.save_as.as_deref().map(|path| Kind::of(path).ok_or_else(wrong)).transpose()?;
    let destination = parts.policy.authorize_save(asked.save_as.as_deref())?;
    let (frame, scope) = parts.resolver.resolve_scope(asked.target.as_ref(), asked.frame.as_deref(), call).await?;
    let (table, _) = likeliest_table(parts, frame, scope, asked.frame.as_deref(), request::Survey {}, call).await?;
    let export = kind.zip(destination).map(|(kind, destination)| Export::begin(kind, destination)).transpose()?;
    let room = if kind.is_some() { PREVIEW_CHARS } else { call.data_room() - (call.data_room() / 4).min(3000) };
    let most = asked.max_rows.filter(|most| *most > 0).unwrap_or(usize::MAX);
    let mut collected = CollectedRows::new(&parts.events, &asked.columns, export, room, most);

    // Whatever happens, the rows so far are kept.
    let reading =
        tokio::time::timeout_at(call.deadline().into(), read_pages(parts, table.clone(), asked, &mut collected, call));
    let stop =
        reading.await.unwrap_or_else(|_| Err(Stop::Because("the time was up: give a longer timeout_ms".into()))).err();
    call.waiting_for(None);
    let lack = judge(stop, &mut collected, asked.all, call)?;
    let saved = collected.save(true)?;
    parts.events.tell(call);
    tell(&table.to_string(), &mut collected, lack.as_ref(), saved, call);
    lack.filter(|lack| lack.failed).map_or(Ok(()), |_| Err(Error::Incomplete))
}

/// Why the rows are not known to be all.
struct Lack {
    why: String,
    /// There are more, beyond doubt.
    certain: bool,
    /// All were asked for.
    failed: bool,
}

/// `None` if a stated total agrees, or the end was seen with no sign of more.
fn judge(stop: Option<Stop>, collected: &mut CollectedRows, all: bool, call: &Call) -> Result<Option<Lack>> {
    let lack = |why: &str, certain, failed| Ok(Some(Lack { why: why.to_owned(), certain, failed }));
    let (count, stated) = (collected.count, collected.stated);
    match stop {
        Some(Stop::Failed(error)) if count == 0 || matches!(error, Error::Unwritten(_)) => {
            collected.discard();
            Err(error)
        }
        Some(Stop::Failed(error)) => lack(error.words(call.options.wording).trim_end_matches('.'), true, true),
        Some(Stop::Because(why)) => lack(&why, true, true),
        Some(Stop::Full) => lack("max_rows was reached", true, false),
        Some(Stop::Unpaged) => lack("it has other pages, which all: true reads", true, false),
        Some(Stop::Unscrolled) => lack("it makes more rows as it scrolls, which all: true reads", true, false),
        Some(Stop::Doubt(why)) if stated != Some(count) => {
            lack(&why, stated > Some(count), all && stated > Some(count))
        }
        _ if stated > Some(count) && all => lack(
            "the page says that there are more, and nothing here leads to them. If a control does, give it as next",
            true,
            true,
        ),
        _ if stated > Some(count) => lack("the page says that there are more, which all: true looks for", true, false),
        _ if stated.is_some_and(|stated| stated < count) => {
            let stated = text::thousands(stated.unwrap_or_default());
            lack(&format!("the page itself says {stated}, so its rows may have changed meanwhile"), false, false)
        }
        _ if collected.columns_met() < collected.stated_width => {
            let advice = if all { "the others are hidden" } else { "all: true scrolls across" };
            lack(
                &format!("it says that it has {}, and {advice}", text::counted(collected.stated_width, "column")),
                true,
                false,
            )
        }
        _ => Ok(None),
    }
}

fn tell(table: &str, collected: &mut CollectedRows, lack: Option<&Lack>, saved: Option<Saved>, call: &Call) {
    let (count, names, width) = (text::thousands(collected.count), collected.names(), collected.width());
    let total =
        collected.stated.filter(|stated| *stated >= collected.count).or(lack.is_none().then_some(collected.count));
    let of = total.map(|total| format!(" of {}", text::thousands(total))).unwrap_or_default();
    let pages = if collected.pages > 1 {
        format!(" over {}, and it now shows the last of those", text::counted(collected.pages, "page"))
    } else {
        String::new()
    };
    let rows = if collected.count == 1 && of.is_empty() { "row" } else { "rows" };
    call.say(format!("Read {count}{of} {rows}, in {}, from {table}{pages}.", text::counted(width, "column")));
    if let Some(Lack { why, certain, .. }) = lack {
        call.say(format!("It {} incomplete: {why}.", if *certain { "is" } else { "may be" }));
    }
    if let Some(Saved { path, cut_cells }) = &saved {
        call.say(format!("Saved {} to {path}", if lack.is_some() { "those rows" } else { "them" }));
        collected.shown.truncate(PREVIEW_ROWS);
        if *cut_cells > 0 {
            let (cells, most) = (text::counted(*cut_cells, "cell"), text::thousands(XLSX_CELL));
            call.say(format!(
                "Cut at {most} characters, which is all that XLSX holds: {cells}. CSV and JSON keep them whole."
            ));
        }
    }
    let (path, lack) = (saved.map(|saved| saved.path), lack.map(|lack| &lack.why));
    collected.shown.iter_mut().for_each(|cells| cells.resize(width, String::new()));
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
