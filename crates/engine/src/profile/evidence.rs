//! What was seen at one path: counts and ranges, and where the first values of each kind lie.

use serde::{Deserialize, Serialize};

use super::{Kind, Tally};

pub const SAMPLES_PER_KIND: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub tally: Tally,
    /// The earliest values of each kind, ordered by kind and then by place.
    pub sightings: Vec<Sighting>,
    /// The kinds of a mixed path in the data that a project has accepted. No scan fills this or the next.
    #[serde(skip)]
    pub(crate) earlier_kinds: Kinds,
    /// An edit made some of that data's values NULL.
    #[serde(skip)]
    pub(crate) had_misfits: bool,
}

/// A set of kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Kinds(u8);

impl Kinds {
    pub fn contains(self, kind: Kind) -> bool {
        self.0 >> kind as u8 & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = Kind> {
        Kind::ALL.into_iter().filter(move |kind| self.contains(*kind))
    }

    pub fn has_containers(self) -> bool {
        self.contains(Kind::Array) || self.contains(Kind::Object)
    }
}

impl FromIterator<Kind> for Kinds {
    fn from_iter<I: IntoIterator<Item = Kind>>(kinds: I) -> Kinds {
        Kinds(kinds.into_iter().fold(0, |bits, kind| bits | 1 << kind as u8))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Sighting {
    pub kind: Kind,
    pub place: Place,
    /// A scalar as it is written in the file, cut short if it is very long.
    pub sample: Option<String>,
}

/// Places order by input and then by offset, which decides the order of keys and samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub input: u32,
    /// In the text after decompression.
    pub offset: u64,
    /// Line ends since the start of the part that was being read. [`super::Profile::locate`] adds the rest.
    pub line_in_part: u64,
}

impl Evidence {
    pub fn merge(&mut self, other: Evidence) {
        self.tally.merge(&other.tally);
        self.sightings.extend(other.sightings);
        self.keep_earliest();
    }

    pub(crate) fn keep_earliest(&mut self) {
        self.sightings.sort();
        let mut kept = [0; Kind::ALL.len()];
        self.sightings.retain(|sighting| {
            kept[sighting.kind as usize] += 1;
            kept[sighting.kind as usize] <= SAMPLES_PER_KIND
        });
    }

    /// Those of today's values and of earlier ones, apart from null.
    pub(crate) fn kinds(&self) -> Kinds {
        let seen = Kind::ALL.into_iter().filter(|kind| *kind != Kind::Null && self.tally.count(*kind) > 0);
        seen.chain(self.earlier_kinds.iter()).collect()
    }

    pub fn first_place(&self) -> Option<Place> {
        self.sightings.iter().map(|sighting| sighting.place).min()
    }

    pub fn first_of(&self, kind: Kind) -> Option<&Sighting> {
        self.sightings.iter().find(|sighting| sighting.kind == kind)
    }
}
