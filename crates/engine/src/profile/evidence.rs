//! What was seen at one path: counts and ranges, and where the first values of each kind lie.

use serde::{Deserialize, Serialize};

use super::{Kind, Tally};

pub const SAMPLES_PER_KIND: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub tally: Tally,
    /// The earliest values of each kind, ordered by kind and then by place.
    pub sightings: Vec<Sighting>,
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

    pub fn first_place(&self) -> Option<Place> {
        self.sightings.iter().map(|sighting| sighting.place).min()
    }

    pub fn first_of(&self, kind: Kind) -> Option<&Sighting> {
        self.sightings.iter().find(|sighting| sighting.kind == kind)
    }
}
