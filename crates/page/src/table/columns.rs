//! The columns of all pages of a table. A column is known by its header, since a later page may have others between.

use std::collections::HashMap;

use crate::protocol::{Column, Key, Row};

#[derive(Default)]
pub(super) struct Columns {
    /// In the order in which they were met. Empty for one without a header.
    pub names: Vec<String>,
    /// Which of those the page at hand means by each key.
    places: HashMap<Key, usize>,
}

impl Columns {
    pub fn has_header(&self) -> bool {
        self.names.iter().any(|name| !name.is_empty())
    }

    /// Takes the header of the rows that follow. Without any name in it, the last one holds.
    pub fn follow(&mut self, header: &[Column], rows: &[Row]) {
        let mut header = header.to_vec();
        for cell in rows.iter().flat_map(|row| &row.cells) {
            if header.iter().all(|column| column.key != cell.key) && !self.places.contains_key(&cell.key) {
                let name = if let Key::Name(name) = &cell.key { name.clone() } else { String::new() };
                header.push(Column { key: cell.key.clone(), name });
            }
        }
        // A card's fields stay in the order in which they were met.
        header.sort_by_key(|column| if let Key::Place(place) = column.key { place } else { 0 });
        let named = header.iter().any(|column| !column.name.is_empty());
        let known = |column: &Column| self.places.get(&column.key).copied();
        // Where any has moved, columns of one name are matched in their order.
        let shifted =
            named && header.iter().any(|column| known(column).is_some_and(|place| self.names[place] != column.name));
        let stays = |column: &Column| known(column).filter(|_| !shifted);
        let (kept, moved): (Vec<_>, Vec<_>) =
            header.iter().map(|column| (column, stays(column))).partition(|(_, place)| place.is_some());
        let mut taken: Vec<_> = kept.iter().filter_map(|(_, place)| *place).collect();
        for (column, _) in moved {
            let free = |place: &usize| named && self.names[*place] == column.name && !taken.contains(place);
            let place = (0..self.names.len()).find(free).unwrap_or_else(|| {
                self.names.push(column.name.clone());
                self.names.len() - 1
            });
            taken.push(place);
            self.places.retain(|_, other| *other != place);
            self.places.insert(column.key.clone(), place);
        }
    }

    /// A row's cells, each at its column's place.
    pub fn arrange(&self, row: Row) -> Vec<String> {
        let mut cells = vec![String::new(); self.names.len()];
        for cell in row.cells {
            if let Some(&place) = self.places.get(&cell.key) {
                cells[place] = cell.text;
            }
        }
        cells
    }

    pub fn place_of(&self, name: &str) -> Option<usize> {
        let plain = |name: &str| name.split_whitespace().collect::<String>().to_lowercase();
        self.names.iter().position(|known| plain(known) == plain(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::Cell;

    #[test]
    fn each_cell_lands_under_its_own_pages_header() {
        let mut columns = Columns::default();
        let mut read = |header: &str, cells: &str| {
            let header: Vec<_> = (0..)
                .zip(header.split('|'))
                .map(|(at, name)| Column { key: Key::Place(at), name: name.into() })
                .collect();
            let cells =
                (0..).zip(cells.split('|')).map(|(at, text)| Cell { key: Key::Place(at), text: text.into() }).collect();
            let row = Row { order: 0, cells, whole: true };
            columns.follow(&header, std::slice::from_ref(&row));
            columns.arrange(row).join("|")
        };
        assert_eq!(read("|Id|Price|Price", "x|1|9|10"), "x|1|9|10");
        assert_eq!(read("|Id|Off|Price|Price", "y|2|5%|7|8"), "y|2|7|8|5%");
        assert_eq!(read("Price|Id", "6|3"), "|3|6||");
        assert_eq!(read("|", "4|5"), "|5|4||");
    }
}
