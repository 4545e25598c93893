//! Evidence and no opinion: what a scan saw at each path, and how each file is laid out.
//!
//! Merging is associative and commutative, so parts of a file, files and workers are one mechanism,
//! and nothing that is inferred depends on how the input was cut.

mod evidence;
mod forms;
mod keys;
mod layout;
pub(crate) mod stored;
mod tally;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use evidence::{Evidence, Kinds, Place, SAMPLES_PER_KIND, Sighting};
pub use forms::{StringForms, Zone};
pub(crate) use keys::{key_weight, looks_like_identifier};
pub use layout::{FileProfile, Layout, Occurrences, Oddity};
pub use tally::{Bounds, Kind, Tally};

use crate::finding::Location;
use crate::limits::{MAX_KEYS, MAX_POSITIONS};
use crate::path::Segment;
use crate::sorting::Sorting;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// The records themselves.
    pub root: PathProfile,
    /// By the input's index.
    pub files: BTreeMap<u32, FileProfile>,
}

/// What was seen at one path and below it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PathProfile {
    pub evidence: Evidence,
    pub children: BTreeMap<Segment, PathProfile>,
    /// The user asked to keep its keys apart, however many there are.
    pub is_unfolded: bool,
}

impl Profile {
    pub fn merge(&mut self, other: Profile) {
        self.root.absorb(other.root);
        self.root.fold_below_root();
        for (index, file) in other.files {
            self.add_file(index, file);
        }
    }

    pub(crate) fn add_file(&mut self, index: u32, file: FileProfile) {
        match self.files.get_mut(&index) {
            Some(known) => known.merge(file),
            None => drop(self.files.insert(index, file)),
        }
    }

    pub fn records(&self) -> u64 {
        self.root.evidence.tally.total()
    }

    pub fn locate(&self, place: Place) -> Option<Location> {
        self.files.get(&place.input).map(|file| file.locate(place))
    }
}

impl PathProfile {
    /// The members of an object, in the order of their first appearance.
    pub fn members(&self) -> Vec<(&str, &PathProfile)> {
        let mut members: Vec<_> = (self.children.iter())
            .filter_map(|(segment, child)| match segment {
                Segment::Key(key) => Some((key.as_str(), child)),
                _ => None,
            })
            .collect();
        members.order_by_key(|(_, child)| child.evidence.first_place());
        members
    }

    /// One profile for the values of all of an object's members.
    pub fn members_pooled(&self) -> PathProfile {
        let mut pool = PathProfile::default();
        for (_, child) in self.children.iter().filter(|(segment, _)| **segment != Segment::Element) {
            pool.absorb(child.clone());
        }
        pool.fold();
        pool
    }

    fn absorb(&mut self, other: PathProfile) {
        self.evidence.merge(other.evidence);
        self.is_unfolded |= other.is_unfolded;
        for (segment, child) in other.children {
            match self.children.get_mut(&segment) {
                Some(known) => known.absorb(child),
                None => drop(self.children.insert(segment, child)),
            }
        }
    }

    /// The root's keys never fold: they are the table's columns.
    pub(crate) fn fold_below_root(&mut self) {
        let is_position = |segment: &Segment| matches!(segment, Segment::Position(_));
        let positions = self.children.keys().filter(|segment| is_position(segment)).count();
        if positions > MAX_POSITIONS as usize || self.children.contains_key(&Segment::Element) {
            self.fold_children(Segment::Element, is_position);
        }
        self.children.values_mut().for_each(PathProfile::fold);
    }

    /// Whether an object folds depends only on the set of its keys, which only grows, so order plays no part.
    fn fold(&mut self) {
        let weight = self.children.keys().map(|segment| match segment {
            Segment::Key(key) => u64::from(key_weight(key)),
            _ => 0,
        });
        let has_too_many = !self.is_unfolded && weight.sum::<u64>() > u64::from(MAX_KEYS);
        if self.children.contains_key(&Segment::AnyKey) || has_too_many {
            self.fold_children(Segment::AnyKey, |segment| matches!(segment, Segment::Key(_)));
        }
        self.children.values_mut().for_each(PathProfile::fold);
    }

    fn fold_children(&mut self, into: Segment, is_folded: impl Fn(&Segment) -> bool) {
        let folded: Vec<_> = self.children.extract_if(.., |segment, _| is_folded(segment)).collect();
        let pool = self.children.entry(into).or_default();
        folded.into_iter().for_each(|(_, child)| pool.absorb(child));
    }
}
