//! Reads one page of a table, scrolling it both ways if it makes its rows and columns only as they come into view.

use std::time::Instant;

use super::collected::{CollectedRows, Stop};
use crate::{
    Call, Result,
    element::Element,
    parts::Parts,
    protocol::{Direction, Key, Stretch, Turned, request},
    text,
};

/// How many rows one script reads. IE asks the person about a long one.
const AT_ONCE: [usize; 2] = [2000, 100];

/// How often in a row the table is scrolled back for rows that a step has skipped.
const STEPS_BACK: usize = 4;

/// How far the reading of a page has come.
#[derive(Default)]
pub(super) struct Cursor {
    pub after: Option<i64>,
    /// The places across at which all columns are seen between them. With one or none, there is no need to scroll across.
    places: Option<Vec<u64>>,
    /// When it was scrolled, if what that brings has not been read yet.
    scrolled: Option<Instant>,
    /// The columns at the place across that it has just been scrolled from.
    left_columns: Vec<Key>,
    /// What the latest scrolling had started, and not finished, when no new row had come.
    pub pending: Option<String>,
    /// Whether the last row was in view at the latest reading.
    pub end_seen: bool,
}

impl Stretch {
    fn keys(&self) -> Vec<Key> {
        self.rows.iter().take(1).flat_map(|row| &row.cells).map(|cell| cell.key.clone()).collect()
    }

    /// Whether it is what a step of scrolling was to bring.
    fn is_new(&self, cursor: &Cursor) -> bool {
        !self.gap
            && !self.rows.is_empty()
            && self.rows.iter().all(|row| row.whole)
            && self.keys() != cursor.left_columns
    }

    /// Adds the cells that another place across has shown. Only rows that both have are kept.
    fn widen(&mut self, other: Self) {
        let mut others = other.rows.into_iter();
        let same = self.rows.iter_mut().map_while(|row| {
            let other = others.next().filter(|other| other.order == row.order)?;
            let new: Vec<_> =
                other.cells.into_iter().filter(|cell| row.cells.iter().all(|known| known.key != cell.key)).collect();
            row.cells.extend(new);
            Some(())
        });
        let same = same.count();
        self.more |= same < self.rows.len() && same > 0;
        self.gap |= other.gap || (same == 0 && !self.rows.is_empty());
        self.rows.truncate(same);
        let new: Vec<_> = other
            .columns
            .into_iter()
            .filter(|column| self.columns.iter().all(|known| known.key != column.key))
            .collect();
        self.columns.extend(new);
    }
}

pub(super) async fn stretch(
    parts: &Parts,
    table: &Element,
    after: Option<i64>,
    most: Option<usize>,
) -> Result<Stretch> {
    let most = most.unwrap_or(AT_ONCE[usize::from(parts.tabs.document_mode().is_some())]);
    parts.client.ask_about(table, request::Rows { after, most }).await
}

/// The same, once the page has drawn what it was scrolled to. Waiting out a grid's timers at every step would take ten
/// times as long, so rows that are whole and have stood for a frame are taken at once, unless the page has asked its
/// server for something. Placeholders that stay are rows that have nothing in them.
async fn drawn_stretch(parts: &Parts, table: &Element, cursor: &mut Cursor, call: &Call) -> Result<Stretch> {
    if let Some(since) = cursor.scrolled.take() {
        let mut readings = Vec::new();
        for _ in 0..2 {
            parts.client.await_drawn(&table.node.frame().id).await?;
            readings.push(stretch(parts, table, cursor.after, None).await?);
        }
        let quiet =
            parts.tabs.read(|tab| tab.requests.iter().all(|(_, request)| request.started < since)) == Some(true);
        if let (Some(second), Some(first)) = (readings.pop(), readings.pop())
            && quiet
            && first.rows == second.rows
            && second.is_new(cursor)
        {
            return Ok(second);
        }
        let unsettled = parts.settler.settle(since, call).await?;
        cursor.pending = unsettled.busy.into_iter().chain(unsettled.later).next();
    }
    let mut patience = call.patience();
    loop {
        let mut stretch = stretch(parts, table, cursor.after, None).await?;
        let whole = stretch.rows.iter().take_while(|row| row.whole).count();
        if whole > 0 && whole < stretch.rows.len() {
            stretch.rows.truncate(whole);
            stretch.more = true;
        }
        cursor.pending.take_if(|_| !stretch.rows.is_empty());
        // A list that loads as its end comes into view may take its time.
        if whole > 0 || (stretch.rows.is_empty() && cursor.pending.is_none()) || !patience.again().await {
            return Ok(stretch);
        }
    }
}

async fn turn(
    parts: &Parts,
    table: &Element,
    way: Direction,
    x: u64,
    cursor: &mut Cursor,
    call: &Call,
) -> Result<Turned> {
    parts.safeguards.authorize_moving(table.node.frame())?;
    let since = parts.settler.arm(table.node.frame(), call).await?;
    let turned = parts.client.ask_about(table, request::Turn { way, x, after: cursor.after }).await?;
    if turned.moved {
        cursor.scrolled.get_or_insert(since);
    }
    if way != Direction::Across || !turned.moved {
        cursor.left_columns.clear();
    }
    Ok(turned)
}

/// The next rows, with the cells of every place across. The first time, it finds those places.
async fn wide_stretch(parts: &Parts, table: &Element, cursor: &mut Cursor, call: &Call) -> Result<Stretch> {
    if cursor.places.as_ref().is_some_and(|places| places.len() <= 1) {
        return drawn_stretch(parts, table, cursor, call).await;
    }
    // It goes to and fro, which saves a step each time.
    let mut planned = cursor.places.take().map(|places| places.into_iter().rev());
    let (mut x, mut visited) = (planned.as_mut().and_then(Iterator::next).unwrap_or(0), Vec::new());
    let mut whole: Option<(Stretch, usize)> = None;
    loop {
        let turned = turn(parts, table, Direction::Across, x, cursor, call).await?;
        let stretch = drawn_stretch(parts, table, cursor, call).await?;
        visited.push(x);
        cursor.left_columns = stretch.keys();
        let width = |stretch: &Stretch| stretch.rows.first().map_or(0, |row| row.cells.len());
        let (so_far, narrowest) = match whole.take() {
            Some((mut so_far, narrowest)) => {
                let narrowest = narrowest.min(width(&stretch));
                so_far.widen(stretch);
                (so_far, narrowest)
            }
            None => {
                let narrowest = width(&stretch);
                (stretch, narrowest)
            }
        };
        match planned.as_mut().map_or(turned.next, Iterator::next) {
            Some(next) => (x, whole) = (next, Some((so_far, narrowest))),
            None => {
                let needless = planned.is_none() && narrowest == width(&so_far);
                cursor.places = Some(if needless { Vec::new() } else { visited });
                return Ok(so_far);
            }
        }
    }
}

/// Reads from the cursor to the end of the table's present page. Without `all`, only what is in the page is read.
pub(super) async fn read_page(
    parts: &Parts,
    table: &Element,
    all: bool,
    cursor: &mut Cursor,
    collected: &mut CollectedRows<'_>,
    call: &Call,
) -> Result<(), Stop> {
    if all && cursor.after.is_none() {
        turn(parts, table, Direction::Start, 0, cursor, call).await?;
    }
    let (mut steps_back, mut at_end, mut lazy) = (0, false, false);
    loop {
        let mut stretch = if all {
            wide_stretch(parts, table, cursor, call).await?
        } else {
            stretch(parts, table, cursor.after, None).await?
        };
        if stretch.gap && all {
            steps_back += 1;
            if steps_back > STEPS_BACK {
                return Err(Stop::Because(format!(
                    "the rows after number {} did not appear",
                    text::thousands(collected.count)
                )));
            }
            turn(parts, table, Direction::Back, 0, cursor, call).await?;
            at_end = false;
            continue;
        }
        let fresh = !stretch.rows.is_empty();
        cursor.end_seen = stretch.end_seen;
        (steps_back, lazy) = (if fresh { 0 } else { steps_back }, lazy || stretch.r#virtual);
        cursor.after = stretch.rows.last().map(|row| row.order).or(cursor.after);
        (collected.stated, collected.stated_width) =
            (stretch.stated.max(collected.stated), stretch.width.max(collected.stated_width));
        let notes: Vec<_> = stretch.notes.into_iter().filter(|note| !collected.notes.contains(note)).collect();
        collected.notes.extend(notes.into_iter().take(10usize.saturating_sub(collected.notes.len())));
        if parts.policy.conceals() {
            let cells = stretch.rows.iter_mut().flat_map(|row| &mut row.cells).map(|cell| &mut cell.text);
            cells
                .chain(stretch.columns.iter_mut().map(|column| &mut column.name))
                .for_each(|text| *text = parts.passwords.scrub(text));
        }
        let beyond = collected.count + stretch.rows.len() > collected.most.saturating_add(collected.skip);
        collected.add(&stretch.columns, stretch.rows)?;
        let of = collected.stated.map(|stated| format!(" of {}", text::thousands(stated))).unwrap_or_default();
        call.waiting_for(format!("the table: {}{of} rows are read", text::thousands(collected.count)));
        if beyond {
            return Err(Stop::Full);
        } else if stretch.more {
            continue;
        } else if !all {
            return if lazy { Err(Stop::Unscrolled) } else { Ok(()) };
        } else if at_end && !fresh {
            return Ok(());
        }
        at_end = !turn(parts, table, Direction::On, 0, cursor, call).await?.moved;
        if at_end && collected.stated == Some(collected.count) {
            return Ok(());
        }
    }
}
