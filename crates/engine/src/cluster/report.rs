//! What a verification found.

use std::fmt;

use serde::Serialize;

use crate::choice::{Choice, choice};
use crate::wording::counted;

/// Keys that are data could otherwise give a problem for each record.
const MOST_PROBLEMS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Report {
    pub records: u64,
    pub rows: u64,
    pub files: u64,
    /// The one partition that was read, if only one was.
    pub partition: Option<String>,
    /// Reading stopped at the limit, and there may be more.
    pub is_sample: bool,
    /// Each value was compared with its record. Otherwise the files were only read.
    pub compares_values: bool,
    /// With none, every file read, and no value that was compared differs.
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Problem {
    pub kind: ProblemKind,
    /// Empty for a problem of whole rows.
    pub path: String,
    pub count: u64,
    pub first: Option<Place>,
    pub example: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Place {
    pub file: String,
    pub line: u64,
}

choice! {
    ProblemKind {
        NoData = ("no-data", "No data"),
        Unreadable = ("unreadable", "The query fails"),
        RowLost = ("row-lost", "Rows lost"),
        ExtraRow = ("extra-row", "Rows with no record"),
        Changed = ("changed", "Values changed"),
        TurnedNull = ("turned-null", "Values turned NULL"),
        Misfit = ("misfit", "Values that do not fit"),
        UnknownKey = ("unknown-key", "Key that the table lacks"),
    }
}

impl Report {
    /// What was read, and the verdict, in a sentence or two.
    pub fn summary(&self) -> String {
        let verdict = match (self.problems.is_empty(), self.compares_values) {
            (true, true) => "Verified: the table lost nothing.",
            (true, false) => "Verified: every file reads without an error. Values were not compared.",
            (false, _) => "Not verified.",
        };
        if self.records == 0 {
            return verdict.to_owned();
        }
        let sample = if self.is_sample { "a sample of " } else { "" };
        let partition =
            self.partition.as_ref().map(|name| format!(" of the partition {name}")).unwrap_or_default();
        let (records, files) = (counted(self.records, "record"), counted(self.files, "file"));
        format!("{verdict} It was tried on {sample}{records} in {files}{partition}.")
    }

    pub(super) fn add(&mut self, kind: ProblemKind, path: String, place: Option<&Place>, example: String) {
        let position = |path: &str| self.problems.iter().position(|it| it.kind == kind && it.path == path);
        let is_full = self.problems.len() >= MOST_PROBLEMS && !path.is_empty();
        let path = if is_full && position(&path).is_none() { "(other paths)".to_owned() } else { path };
        match position(&path) {
            Some(known) => self.problems[known].count += 1,
            None => self.problems.push(Problem { kind, path, count: 1, first: place.cloned(), example }),
        }
    }

    /// A table over no data proves nothing, so that is a problem too.
    pub(super) fn finished(mut self) -> Report {
        if self.records == 0 && self.problems.is_empty() {
            let cause =
                "no record was found. Check the location, and that the files lie where the script expects";
            self.add(ProblemKind::NoData, String::new(), None, cause.to_owned());
        }
        let of_kind =
            |kind: &ProblemKind| Vec::from_iter(self.problems.iter().filter(|it| it.kind == *kind).cloned());
        Report { problems: ProblemKind::ALL.iter().flat_map(of_kind).collect(), ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.kind.title())?;
        if !self.path.is_empty() {
            write!(out, ", {}", self.path)?;
        }
        if !matches!(self.kind, ProblemKind::NoData | ProblemKind::Unreadable) {
            write!(out, ", {}", counted(self.count, "time"))?;
        }
        write!(out, ": {}", self.example)?;
        self.first.iter().try_for_each(|place| write!(out, " (first at {place})"))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.file, self.line)
    }
}
