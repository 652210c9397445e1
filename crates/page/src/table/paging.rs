//! Takes a table back to its first page, and through all the others.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{
    collected::{CollectedRows, Stop},
    grid::likeliest_table,
    scrolling::{Cursor, read_page, stretch},
};
use crate::{
    Call, Error, Result, Target,
    element::{Element, Facts},
    operation::Table,
    parts::Parts,
    pipeline::click_step,
    protocol::{Pager, request},
    resolve::Need,
    text,
};

/// How many of its rows tell a page from the one before.
const TELLING_ROWS: usize = 200;

/// One page of a table, as it was first seen.
struct Page {
    table: Element,
    pager: Pager,
    names: Vec<String>,
    rows: u64,
    is_empty: bool,
}

async fn page_of(parts: &Parts, table: Element) -> Result<Page> {
    let stretch = stretch(parts, &table, None, Some(TELLING_ROWS)).await?;
    let mut rows = DefaultHasher::new();
    stretch.rows.iter().for_each(|row| row.cells.hash(&mut rows));
    let pager = parts.client.ask_about(&table, request::Pager {}).await?;
    let names = stretch.columns.into_iter().map(|column| column.name).collect();
    Ok(Page {
        table,
        pager: pager.unwrap_or_default(),
        names,
        rows: rows.finish(),
        is_empty: stretch.rows.iter().all(|row| !row.whole),
    })
}

/// The table, or what has taken its place in its frame.
async fn successor_of(parts: &Parts, table: &Element, asked: &Table, call: &Call) -> Result<Element> {
    if stretch(parts, table, None, Some(1)).await.is_ok() {
        return Ok(table.clone());
    }
    let scope = match &asked.target {
        Some(target @ Target::Locator(_)) => {
            Some(parts.resolver.resolve(target, asked.frame.as_deref(), Need::Presence, call).await?.element)
        }
        _ => None,
    };
    parts.tabs.await_answer(call).await?;
    let frame = parts.frames.frame_at(asked.frame.as_deref(), call).await?;
    Ok(likeliest_table(parts, frame, scope, asked.frame.as_deref(), request::Survey {}, call).await?.0)
}

/// Clicks a pager's control, and waits for other rows. `None` if neither they nor the pager change.
async fn turn_page(parts: &Parts, page: &Page, control: Facts, asked: &Table, call: &Call) -> Result<Option<Page>> {
    let (before, name) = (page_of(parts, page.table.clone()).await?.rows, text::excerpt(&control.name));
    click_step(parts, &parts.client.issue(&page.table.node.document, control), call).await?;
    call.mark_unrepeatable();
    let mut patience = call.patience();
    loop {
        let looked = async {
            let table = successor_of(parts, &page.table, asked, call).await?;
            page_of(parts, table).await
        };
        match looked.await {
            Ok(now) if now.rows != before && !now.is_empty => return Ok(Some(now)),
            _ if patience.again().await => {}
            Err(Error::NoTable(_)) => {
                return Err(Error::Usage(format!("{name} led to {}, which has no table.", parts.tabs.url())));
            }
            // Two pages can be alike.
            now => return now.map(|now| Some(now).filter(|now| now.pager.says != page.pager.says)),
        }
    }
}

pub(super) async fn read_pages(
    parts: &Parts,
    table: Element,
    asked: &Table,
    collected: &mut CollectedRows,
    call: &Call,
) -> Result<(), Stop> {
    let mut page = page_of(parts, table).await?;
    let mut seen = std::collections::HashSet::new();
    while let Some(back) =
        page.pager.back.take().filter(|_| asked.all && seen.insert((page.rows, page.pager.says.clone())))
    {
        call.waiting_for("the table's first page".to_owned());
        page = turn_page(parts, &page, back, asked, call).await?.unwrap_or(page);
    }
    seen.clear();
    let mut cursor = Cursor::default();
    loop {
        seen.insert((page.rows, page.pager.says.clone()));
        let (before, stated) = (collected.count, page.pager.stated);
        collected.stated = collected.stated.max(stated);
        collected.pages += usize::from(cursor.after.is_none());
        read_page(parts, &page.table, asked.all, &mut cursor, collected, call).await?;
        // Scrolling may have drawn the pager anew.
        page.pager = parts.client.ask_about(&page.table, request::Pager {}).await?.unwrap_or_default();
        let finished = collected.stated.is_some_and(|stated| collected.count >= stated) && stated.is_some();
        let Some(next) = page.pager.next.take().filter(|_| !finished) else {
            return if page.pager.back.is_some() && !asked.all { Err(Stop::Unpaged) } else { Ok(()) };
        };
        let (name, number) = (text::excerpt(&next.name), text::thousands(collected.pages));
        if !asked.all {
            return Err(Stop::Unpaged);
        } else if collected.is_full() {
            return Err(Stop::Full);
        } else if page.pager.appends {
            if collected.count == before {
                return Err(Stop::Because(format!("{name} brought no more rows")));
            }
            click_step(parts, &parts.client.issue(&page.table.node.document, next), call).await?;
            continue;
        }
        let turned = turn_page(parts, &page, next, asked, call).await?;
        let turned = turned.ok_or_else(|| Stop::Because(format!("{name} did nothing on page {number}")))?;
        if turned.names != page.names && !turned.is_empty && turned.table.reference != page.table.reference {
            return Err(Stop::Because(format!("after page {number} came another table, or none")));
        } else if seen.contains(&(turned.rows, turned.pager.says.clone())) {
            // The pager has come round to the start.
            return Ok(());
        }
        (page, cursor.after) = (turned, None);
    }
}
