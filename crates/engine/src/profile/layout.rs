//! How the records lie in a file, which decides whether an engine can read it as it is.

use serde::{Deserialize, Serialize};

use super::Place;
use crate::finding::Location;
use crate::input::{Codec, Input};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileProfile {
    pub input: Input,
    pub codec: Codec,
    /// One for each part that was read, in the order of the file.
    pub parts: Vec<Layout>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    /// The offsets that the part covers, in the text after decompression.
    pub start: u64,
    pub end: u64,
    pub line_ends: u64,
    /// Top-level objects and arrays.
    pub values: u64,
    pub records: u64,
    pub oddities: Vec<(Oddity, Occurrences)>,
}

/// A way in which a file departs from one record on each line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Oddity {
    EmptyLine,
    /// A line of spaces and tabs.
    BlankLine,
    /// A line that does not start as a record, such as a comment.
    TextLine,
    /// A line that starts as a record and is cut off or not valid.
    BrokenLine,
    /// Something that is no record, after a record on the same line. Every engine ignores it.
    TrailingText,
    SpansLines,
    SharesLine,
    /// The file is one array, and the records are its elements.
    OneArray,
    /// The records were taken from a path in each document.
    UnderPath,
    /// Records that were scalars, which only a converted file can hold.
    ScalarRecord,
    /// A byte order mark after the start, as joining files leaves.
    InnerByteOrderMark,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Occurrences {
    pub count: u64,
    pub first: Place,
    /// What is wrong with the first one, for a broken line.
    pub cause: Option<String>,
}

impl FileProfile {
    pub(super) fn merge(&mut self, other: FileProfile) {
        self.parts.extend(other.parts);
        self.parts.sort_by_key(|part| part.start);
    }

    /// The line is unknown if a part before the place was not read to its end.
    pub fn locate(&self, place: Place) -> Location {
        let (mut covered, mut line) = (0, Some(1 + place.line_in_part));
        for part in self.parts.iter().take_while(|part| part.start <= place.offset) {
            line = line.filter(|_| part.start == covered);
            covered = part.end;
            if part.end <= place.offset {
                line = line.map(|line| line + part.line_ends);
            }
        }
        Location { file: self.input.label.clone(), line }
    }

    pub fn values(&self) -> u64 {
        self.parts.iter().map(|part| part.values).sum()
    }

    pub fn records(&self) -> u64 {
        self.parts.iter().map(|part| part.records).sum()
    }

    pub fn occurrences(&self, oddity: Oddity) -> Option<Occurrences> {
        let found = self.parts.iter().flat_map(|part| &part.oddities).filter(|(kind, _)| *kind == oddity);
        Occurrences::total(found.map(|(_, occurrences)| occurrences.clone()))
    }
}

impl Layout {
    pub(crate) fn note(&mut self, oddity: Oddity, place: Place, cause: Option<&str>) {
        match self.oddities.iter_mut().find(|(kind, _)| *kind == oddity) {
            Some((_, known)) => known.count += 1,
            None => self
                .oddities
                .push((oddity, Occurrences { count: 1, first: place, cause: cause.map(str::to_owned) })),
        }
    }
}

impl Occurrences {
    pub fn total(all: impl Iterator<Item = Occurrences>) -> Option<Occurrences> {
        all.reduce(|a, b| Occurrences { count: a.count + b.count, ..if a.first <= b.first { a } else { b } })
    }
}

impl super::Profile {
    pub fn occurrences(&self, oddity: Oddity) -> Option<Occurrences> {
        Occurrences::total(self.files.values().filter_map(|file| file.occurrences(oddity)))
    }
}
