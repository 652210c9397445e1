//! Takes a table back to its first page, and through all the others.

use std::{
    collections::HashSet,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    time::{Duration, Instant},
};

use webhelm_engine::monitor::{Request, RequestKind};

use super::{
    collected::{CollectedRows, Stop},
    grid::likeliest_table,
    scrolling::{Cursor, read_page, stretch},
};
use crate::{
    Call, Error, Result, Target,
    call::Patience,
    element::Element,
    operation::Table,
    parts::Parts,
    pipeline::click_step,
    protocol::{Pager, request},
    resolve::Need,
    text,
};

/// How many of its rows tell a page from the one before.
const TELLING_ROWS: usize = 200;

const PAGER_PATIENCE: Duration = Duration::from_secs(6);

/// One page of a table, as it was first seen.
struct Page {
    table: Element,
    pager: Pager,
    names: Vec<String>,
    /// A hash of each of its first rows.
    rows: Vec<u64>,
    length: usize,
    is_empty: bool,
}

impl Page {
    fn id(&self) -> (Vec<u64>, String) {
        (self.rows.clone(), self.pager.says.clone())
    }

    /// Whether it is that page, with more rows at its end.
    fn extends(&self, earlier: &Self) -> bool {
        self.length > earlier.length && !earlier.rows.is_empty() && self.rows.starts_with(&earlier.rows)
    }

    /// Why its cells cannot be put under the columns of the page before, if they cannot.
    fn misfit(&self, earlier: &Self) -> Option<&'static str> {
        let named = |page: &Self| page.names.iter().any(|name| !name.is_empty());
        let shares = self.names.iter().any(|name| !name.is_empty() && earlier.names.contains(name));
        match (named(self), named(earlier)) {
            _ if self.is_empty || self.names == earlier.names || shares => None,
            (true, _) => Some("another table"),
            _ => (self.names.len() != earlier.names.len()).then_some("other columns, with no header to tell them by"),
        }
    }
}

async fn page_of(parts: &Parts, table: Element) -> Result<Page> {
    let stretch = stretch(parts, &table, None, Some(TELLING_ROWS)).await?;
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    Ok(Page {
        pager: parts.client.ask_about(&table, request::Pager {}).await?,
        table,
        names: stretch.columns.into_iter().map(|column| column.name).collect(),
        rows: stretch.rows.iter().map(|row| hasher.hash_one(&row.cells)).collect(),
        length: stretch.count,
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

/// Clicks a pager's control, and waits for other rows. `None` if neither they nor the pager change. With the page comes
/// whether it only has more rows than before.
async fn turn_page(
    parts: &Parts,
    page: &Page,
    control: &Element,
    asked: &Table,
    call: &Call,
) -> Result<Option<(Page, bool)>> {
    let before = page_of(parts, page.table.clone()).await?;
    click_step(parts, control, call).await?;
    call.mark_unrepeatable();
    let mut patience = call.patience();
    loop {
        let looked = async { page_of(parts, successor_of(parts, &page.table, asked, call).await?).await };
        match looked.await {
            Ok(now) if now.extends(&before) => return Ok(Some((now, true))),
            Ok(now) if now.rows != before.rows && !now.is_empty => return Ok(Some((now, false))),
            _ if patience.again().await => {}
            Err(Error::NoTable(_)) => {
                let name = text::excerpt(&control.facts.name);
                return Err(Error::Usage(format!("{name} led to {}, which has no table.", parts.tabs.url())));
            }
            // Two pages can be alike.
            now => return now.map(|now| (now.pager.says != page.pager.says).then_some((now, false))),
        }
    }
}

/// A pager may be gone or disabled while its click is at work. This waits until it leads on, or that work is over. Returns
/// what makes its silence no proof of the end.
async fn await_pager(parts: &Parts, table: &Element, since: Instant, call: &Call) -> Result<Option<String>> {
    let mut patience = Patience::until(call.limit(Instant::now(), PAGER_PATIENCE));
    while parts.client.ask_about(table, request::Pager {}).await?.next.is_none() {
        let unsettled = parts.settler.settle(since, call).await?;
        let Some(pending) = unsettled.busy.into_iter().chain(unsettled.later).next() else {
            let has_failed = |request: &Request| {
                request.started >= since
                    && request.kind == RequestKind::Data
                    && (request.status >= Some(400) || request.failure.is_some())
            };
            let failed = parts.tabs.read(|tab| tab.requests.iter().any(|(_, request)| has_failed(request)));
            return Ok((failed == Some(true)).then(|| "a request failed as the last rows were asked for".into()));
        };
        if !patience.again().await {
            return Ok(Some(format!("the last click on its pager started {pending}, which may bring more")));
        }
    }
    Ok(None)
}

/// The control that the agent has named, unless it is gone or disabled. A ref is followed to later pages by its name.
async fn named_next(
    parts: &Parts,
    next: &mut Target,
    asked: &Table,
    first: bool,
    call: &Call,
) -> Result<Option<Element>> {
    let frame = asked.frame.as_deref();
    let found = match first {
        true => parts.resolver.resolve(next, frame, Need::Presence, call).await,
        false => parts.resolver.try_resolve(next, frame, Need::Presence, call).await,
    };
    let control = match found {
        Err(Error::NoMatch { .. }) if !first => return Ok(None),
        found => found?.element,
    };
    if let (Target::Ref(_), Ok(by_name)) = (&next, Target::by("text", &control.facts.name)) {
        *next = by_name;
    }
    let visible = parts.client.ask_about(&control, request::Describe {}).await?.visible;
    Ok(Some(control).filter(|control| visible && !control.facts.is("disabled")))
}

/// What suggests that a table goes on, though nothing is known to lead there.
fn doubt(parts: &Parts, page: &mut Page, cursor: &Cursor, asked: &Table, count: usize) -> Option<String> {
    let stray = page.pager.stray.take().filter(|_| asked.next.is_none());
    if let Some(control) = stray.map(|facts| parts.client.issue(&page.table.node.document, facts)) {
        Some(format!("{control} may lead to more. If it does, give it as next"))
    } else if page.pager.pages_left {
        Some("the page says that it is not the last. Give the control that leads on as next".into())
    } else if let Some(hint) = page.pager.hints.iter().find(|hint| hint.count.is_none_or(|hinted| hinted > count)) {
        Some(format!("{} may mean that there are more", text::excerpt(&hint.words)))
    } else if let Some(pending) = &cursor.pending {
        Some(format!("scrolling to its end started {pending}, which may bring more"))
    } else {
        (!asked.all && !cursor.end_seen)
            .then(|| "its end is out of view, where a page may add rows. all: true scrolls there".into())
    }
}

pub(super) async fn read_pages(
    parts: &Parts,
    table: Element,
    asked: &Table,
    collected: &mut CollectedRows<'_>,
    call: &Call,
) -> Result<(), Stop> {
    let mut page = page_of(parts, table).await?;
    let control = |page: &Page, facts| parts.client.issue(&page.table.node.document, facts);
    let mut seen = HashSet::new();
    while let Some(back) = page.pager.back.take().filter(|_| asked.all && seen.insert(page.id())) {
        call.waiting_for("the table's first page".to_owned());
        page = turn_page(parts, &page, &control(&page, back), asked, call).await?.map_or(page, |(turned, _)| turned);
    }
    seen.clear();
    let (mut cursor, mut named, mut page_start) = (Cursor::default(), asked.next.clone(), 0);
    let mut unfinished = None;
    collected.pages = 1;
    loop {
        seen.insert(page.id());
        let (before, stated) = (collected.count, page.pager.stated);
        collected.stated = collected.stated.max(stated);
        read_page(parts, &page.table, asked.all, &mut cursor, collected, call).await?;
        // Scrolling may have drawn the pager anew.
        page.pager = parts.client.ask_about(&page.table, request::Pager {}).await?;
        let next = match &mut named {
            Some(named) => named_next(parts, named, asked, before == 0, call).await?,
            None => page.pager.next.take().map(|facts| control(&page, facts)),
        };
        // On the first page, a count that agrees may be of that page alone.
        let finished = stated.is_some() && collected.stated == Some(collected.count) && collected.pages > 1;
        let Some(next) = next.filter(|_| !finished) else {
            return match page.pager.back.is_some() && !asked.all {
                true => Err(Stop::Unpaged),
                false => unfinished
                    .or_else(|| doubt(parts, &mut page, &cursor, asked, collected.count))
                    .map_or(Ok(()), |why| Err(Stop::Doubt(why))),
            };
        };
        let (name, number) = (text::excerpt(&next.facts.name), text::thousands(collected.pages));
        let (is_all, since) = (collected.stated == Some(collected.count), Instant::now());
        if !asked.all {
            collected.stated.take_if(|_| is_all);
            return Err(Stop::Unpaged);
        } else if collected.is_full() {
            return Err(Stop::Full);
        } else if page.pager.appends && named.is_none() {
            if collected.count == before {
                return if is_all { Ok(()) } else { Err(Stop::Because(format!("{name} brought no more rows"))) };
            }
            click_step(parts, &next, call).await?;
            unfinished = await_pager(parts, &page.table, since, call).await?;
            continue;
        }
        let Some((turned, extended)) = turn_page(parts, &page, &next, asked, call).await? else {
            return if is_all { Ok(()) } else { Err(Stop::Because(format!("{name} did nothing on page {number}"))) };
        };
        if let Some(misfit) = turned.misfit(&page) {
            return Err(Stop::Because(format!("after page {number} came {misfit}")));
        } else if extended {
            collected.skip = collected.count - page_start;
        } else if seen.contains(&turned.id()) {
            // The pager has come round to the start.
            return Ok(());
        } else {
            collected.stated.take_if(|_| is_all);
            (page_start, collected.pages) = (collected.count, collected.pages + 1);
        }
        unfinished = await_pager(parts, &turned.table, since, call).await?;
        if turned.is_empty {
            unfinished = Some(format!("{name} led to a page without rows"));
        }
        (page, cursor.after) = (turned, None);
    }
}
