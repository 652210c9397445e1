//! The rows of one sheet with their fates, kept in step with the flow's journal.

use std::{
    collections::{HashMap, HashSet},
    fs,
    path::{Path, PathBuf},
};

use parking_lot::Mutex;
use webhelm_page::{Policy, policy::numbered_names, save_rows, text};

use super::{
    file::Flow,
    journal::{self, Digest, Fate, Journal, Key, Status},
    sheet::Sheet,
};

/// What to do about rows that the flow has run from another sheet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repeats {
    Ask,
    Skip,
    Again,
}

pub struct Ledger {
    pub flow: Flow,
    pub sheet: Sheet,
    path: PathBuf,
    keys: Vec<Key>,
    pub fates: Mutex<Vec<Fate>>,
    /// Until it is released.
    journal: Mutex<Option<Journal>>,
    /// The digests of the results that earlier runs have written.
    results: HashMap<PathBuf, Digest>,
}

impl Ledger {
    /// Both paths are real ones. `choices` spells the two ways out for rows from another sheet. A dry run leaves the
    /// journal's rows alone.
    pub fn open(
        flow_path: &Path,
        path: &Path,
        repeats: Repeats,
        dry: bool,
        choices: [&str; 2],
    ) -> Result<Self, String> {
        let flow = Flow::load(flow_path)?;
        let sheet = Sheet::load(path, &flow.inputs)?;
        let mut inputs: Vec<_> = flow.inputs.iter().map(|(name, _)| name.clone()).collect();
        inputs.sort();
        let (mut journal, mut history) = Journal::open(flow_path, &inputs)?;
        let [skip, again] = choices;
        let counts = |fate: &Fate| matches!(fate.status, Status::Done | Status::Unknown);
        if let Some(earlier) = history.inputs.filter(|earlier| *earlier != inputs) {
            if repeats != Repeats::Again && history.fates.values().flat_map(HashMap::values).any(counts) {
                return Err(format!(
                    "No row was run. This flow has done rows when its inputs were {}, and cannot know those again. Take \
                     them out of the sheet, and give {again}.",
                    earlier.join(", ")
                ));
            }
            history.fates.clear();
            (!dry).then(|| journal.begin(&inputs)).transpose()?;
        }
        let keys = journal::keys((0..sheet.len()).map(|at| sheet.values(at)));
        let mut own = history.fates.remove(path).unwrap_or_default();
        let mut fates: Vec<_> = keys.iter().map(|key| own.remove(key).unwrap_or_default()).collect();

        let (mut elsewhere, recorded) = (Vec::new(), Fate::new(Status::Done, "it was done as the flow was recorded"));
        for (at, key) in keys.iter().enumerate().filter(|(at, _)| !counts(&fates[*at]) && repeats != Repeats::Again) {
            let others = history.fates.iter().filter_map(|(sheet, all)| Some((at, Some(sheet), all.get(key)?)));
            let last =
                others.filter(|(.., fate)| counts(fate) && fate.at >= fates[at].at).max_by_key(|(.., fate)| fate.at);
            let is_recorded = flow.recorded == Some(key.like) && key.twin == 0 && fates[at].at == 0;
            elsewhere.extend(last.or(is_recorded.then_some((at, None, &recorded))));
        }
        if let (Some((at, other, _)), Repeats::Ask) = (elsewhere.first(), repeats) {
            return Err(format!(
                "No row was run. This flow has already run {} of this sheet, such as row {} from {}. Give {skip} to leave \
                 those out, or {again} to do them once more.",
                text::counted(elsewhere.len(), "row"),
                sheet.number(*at),
                other.map_or("its recording".into(), |other| other.to_string_lossy())
            ));
        }
        for (at, _, fate) in elsewhere {
            (!dry).then(|| journal.note(path, &keys[at], fate)).transpose()?;
            fates[at] = fate.clone();
        }

        let others = history.fates.values().flatten().filter(|_| repeats != Repeats::Again);
        let present: HashSet<_> = keys.iter().map(|key| &key.row).collect();
        let lost = own.iter().chain(others).filter(|(key, fate)| counts(fate) && !present.contains(&key.row));
        let lost: HashSet<_> = lost.map(|(key, _)| &key.like).collect();
        for (fate, _) in
            fates.iter_mut().zip(&keys).filter(|(fate, key)| fate.status == Status::NotRun && lost.contains(&key.like))
        {
            *fate = Fate::new(
                Status::Unknown,
                "a row was run that differs from this only in case, or in how a number is spelt",
            );
        }
        let (journal, results) = (Some(journal).into(), history.results);
        Ok(Self { flow, sheet, path: path.to_owned(), keys, fates: fates.into(), journal, results })
    }

    /// The fate holds for this run even if the journal cannot take it, unless the row was only about to be sent.
    pub fn note(&self, at: usize, fate: &Fate) -> Result<(), String> {
        let noted = self
            .journal
            .lock()
            .as_mut()
            .map_or(Err("the run has ended".into()), |journal| journal.note(&self.path, &self.keys[at], fate));
        if noted.is_ok() || fate.status != Status::Unknown {
            self.fates.lock()[at] = fate.clone();
        }
        noted
    }

    /// Whether no other row is equal to it, so that a lookup can only find this one.
    pub fn is_unique(&self, at: usize) -> bool {
        self.keys.iter().filter(|key| key.like == self.keys[at].like).count() == 1
    }

    /// Settles a row by a person's word, and says so.
    pub fn mark(&self, number: usize, status: Status) -> Result<String, String> {
        let at = (0..self.sheet.len()).find(|at| self.sheet.number(*at) == number);
        let at = at
            .ok_or_else(|| format!("The sheet has no row {number}. Rows have the numbers that a spreadsheet shows."))?;
        let Fate { status: before, read, .. } = self.fates.lock()[at].clone();
        if before != Status::Unknown && (before, status) != (Status::Failed, Status::Done) {
            return Err(format!(
                "Row {number} is {}. Only an unknown row can be marked, or a failed one as done.",
                before.word()
            ));
        }
        self.note(at, &Fate { read, ..Fate::new(status, "marked by hand") })?;
        let next = if status == Status::Failed { " The next run tries it again." } else { "" };
        Ok(format!("Row {number} is now {}.{next}", status.word()))
    }

    /// Returns the path. It is another than `out` if a file is there that no run of this flow has left as it is.
    pub fn write_results(&self, policy: &Policy, out: &Path) -> Result<String, String> {
        let is_ours =
            |path: &Path| fs::read(path).is_ok_and(|bytes| self.results.get(path) == Some(&Digest::of(&bytes)));
        let out = &numbered_names(out).find(|path| !path.exists() || is_ours(path)).unwrap_or_default();
        if is_ours(out) {
            policy.adopt(out);
        }
        let columns = self.flow.columns();
        let names: Vec<_> = self
            .sheet
            .header
            .iter()
            .map(String::as_str)
            .chain(["status", "detail"])
            .chain(columns.iter().map(String::as_str))
            .collect();
        let fates = self.fates.lock();
        let rows = fates.iter().enumerate().map(|(at, fate)| {
            let read = columns.iter().map(|column| fate.read.get(column).cloned().unwrap_or_default());
            self.sheet.cells(at).chain([fate.status.word(), &fate.detail]).map(str::to_owned).chain(read).collect()
        });
        let path = save_rows(policy, out, &text::distinct(&names, names.len()), rows)?;
        let _ = self.journal.lock().as_mut().map(|journal| journal.note_results(path.as_ref()));
        Ok(path)
    }

    /// Lets another run begin.
    pub fn release(&self) {
        self.journal.lock().take();
    }
}
