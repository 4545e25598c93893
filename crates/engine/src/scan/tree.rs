//! The profile while it is being filled: all paths in one array, walked in step with the text.
//!
//! Each member remembers which member followed it last time and how that one was written, so the usual step from
//! one value to the next is a single comparison. Only a miss reads the key and hashes it.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashMap, HashTable};

use super::number_run::{Arrays, Extremes, Run};
use super::number_token::Number;
use super::numbers;
use super::parser::{Container, Cursor, Stop, Visitor};
use super::records::RecordSink;
use super::strings;
use super::tokens::Lead;
use crate::limits::{MAX_KEYS, MAX_PATH_BYTES, MAX_PATHS, MAX_POSITIONS};
use crate::path::{Path, Segment};
use crate::profile::{Kind, PathProfile, Place, SAMPLES_PER_KIND, Sighting, StringForms, Tally, key_weight};

/// The root is nobody's child or successor, so its index also stands for "none".
const ROOT: u32 = 0;
/// Arrays of fewer elements are common, and gain nothing from being read as a run.
const SHORT_ARRAY: u32 = 5;
const SAMPLE_BYTES: usize = 200;

/// Copying a byte of the tree costs about this many times less than checking a byte of text.
const COPY_ADVANTAGE: usize = 16;

pub struct Tree {
    slots: Vec<Slot>,
    /// Each slot's parent, and its name there.
    names: Vec<(u32, Segment)>,
    /// The size of each slot's path, and the sum of those so far.
    path_sizes: Vec<(usize, usize)>,
    /// Slots by the hash of their parent and name.
    index: HashTable<u32>,
    hasher: DefaultHashBuilder,
    sightings: Vec<(u32, Sighting)>,
    /// Of the slots that hold long runs of numbers.
    extremes: HashMap<u32, Extremes>,
    saved_slots: Vec<Slot>,
    saved_sightings: usize,
    /// The slot of the value that comes next, or of the one just read.
    current: u32,
    /// Each open container with its elements so far, by depth.
    open: [(u32, u32); 256],
    depth: u8,
    pub unfolded: Vec<Path>,
    /// The start of the window, which cursors count from.
    pub origin: Place,
}

#[derive(Clone, Copy)]
struct Slot {
    lead: Lead,
    next_member: u32,
    first_member: u32,
    element: u32,
    /// Set once the keys here are too many to tell apart. Earlier ones are folded in on export.
    any_key: u32,
    key_weight: u32,
    tally: Tally,
}

impl Slot {
    fn new() -> Slot {
        let tally = Tally::default();
        Slot {
            lead: Lead::NONE,
            next_member: ROOT,
            first_member: ROOT,
            element: ROOT,
            any_key: ROOT,
            key_weight: 0,
            tally,
        }
    }
}

impl Tree {
    pub fn new(unfolded: &[Path]) -> Tree {
        Tree {
            unfolded: unfolded.to_vec(),
            slots: vec![Slot::new()],
            names: vec![(ROOT, Segment::AnyKey)],
            path_sizes: vec![(0, 0)],
            index: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            sightings: Vec::new(),
            extremes: HashMap::new(),
            saved_slots: Vec::new(),
            saved_sightings: 0,
            current: ROOT,
            open: [(ROOT, 0); 256],
            depth: 0,
            origin: Place::default(),
        }
    }

    pub fn export(&self) -> PathProfile {
        let mut profiles: Vec<PathProfile> = vec![PathProfile::default(); self.slots.len()];
        for (slot, sighting) in &self.sightings {
            profiles[*slot as usize].evidence.sightings.push(sighting.clone());
        }
        // A child is always made after its parent, so going backwards finds each one complete.
        while let Some(mut profile) = profiles.pop() {
            let slot = profiles.len();
            profile.evidence.tally = self.slots[slot].tally;
            profile.evidence.keep_earliest();
            profile.is_unfolded = self.is_unfolded(slot as u32);
            let (parent, name) = &self.names[slot];
            match profiles.get_mut(*parent as usize) {
                Some(parent) => drop(parent.children.insert(name.clone(), profile)),
                None => {
                    profile.fold_below_root();
                    return profile;
                }
            }
        }
        PathProfile::default()
    }

    /// Whether one of the unfolded paths names this slot, or arrays around it.
    fn is_unfolded(&self, slot: u32) -> bool {
        self.unfolded.iter().any(|path| {
            let steps = std::iter::successors(Some(slot), |slot| Some(self.names[*slot as usize].0));
            let names = steps.take_while(|slot| *slot != ROOT).map(|slot| &self.names[slot as usize].1);
            let mut names = names.skip_while(|name| **name == Segment::Element);
            let is_next = |wanted: &Segment| {
                names.next().is_some_and(|name| name == wanted || *wanted == Segment::AnyKey)
            };
            path.segments().iter().rev().all(is_next) && names.next().is_none()
        })
    }

    /// Counts the current value. Inputs arrive in order, so the first of a kind are the earliest.
    #[inline(always)]
    fn count(&mut self, kind: Kind, token: &[u8], cursor: Cursor) -> &mut Tally {
        let tally = &mut self.slots[self.current as usize].tally;
        tally.counts[kind as usize] += 1;
        if tally.counts[kind as usize] <= SAMPLES_PER_KIND as u64 {
            self.sightings.push((self.current, sighting(kind, token, cursor, self.origin)));
        }
        tally
    }

    fn add_slot(&mut self, parent: u32, name: Segment) -> Result<u32, Stop> {
        if self.slots.len() > MAX_PATHS {
            return Err(Stop::TooManyPaths);
        }
        let size = self.path_sizes[parent as usize].0 + name.size();
        let sum = self.path_sizes[self.slots.len() - 1].1 + size;
        if sum > MAX_PATH_BYTES {
            return Err(Stop::PathsTooLong);
        }
        self.path_sizes.push((size, sum));
        self.slots.push(Slot::new());
        self.names.push((parent, name));
        Ok(self.slots.len() as u32 - 1)
    }

    fn add_indexed_slot(&mut self, parent: u32, name: Segment) -> Result<u32, Stop> {
        let slot = self.add_slot(parent, name)?;
        let hash = |slot: &u32| match &self.names[*slot as usize] {
            (parent, Segment::Key(key)) => self.hasher.hash_one((*parent, key.as_bytes())),
            other => self.hasher.hash_one(other),
        };
        self.index.insert_unique(hash(&slot), slot, hash);
        Ok(slot)
    }

    fn find_key(&self, parent: u32, key: &[u8]) -> Option<u32> {
        let is_wanted = |slot: &u32| matches!(&self.names[*slot as usize], (owner, Segment::Key(name)) if *owner == parent && name.as_bytes() == key);
        self.index.find(self.hasher.hash_one((parent, key)), is_wanted).copied()
    }

    /// The slot for a key that is new or written with escapes.
    #[cold]
    fn rare_key(&mut self, parent: u32, token: &[u8]) -> Result<u32, Stop> {
        let key = strings::key_text(token);
        if let Some(slot) = self.find_key(parent, key.as_bytes()) {
            return Ok(slot);
        }
        self.slots[parent as usize].key_weight += key_weight(&key);
        if parent == ROOT || self.slots[parent as usize].key_weight <= MAX_KEYS || self.is_unfolded(parent) {
            return self.add_indexed_slot(parent, Segment::Key(key.into_owned()));
        }
        let any_key = self.add_slot(parent, Segment::AnyKey)?;
        self.slots[parent as usize].any_key = any_key;
        Ok(any_key)
    }

    /// The slot for one element of a record that is an array.
    #[inline(never)]
    fn position(&mut self, position: u32) -> Result<u32, Stop> {
        if position >= MAX_POSITIONS || self.slots[ROOT as usize].element != ROOT {
            return self.element_of(ROOT);
        }
        let name = (ROOT, Segment::Position(position));
        match self.index.find(self.hasher.hash_one(&name), |slot| self.names[*slot as usize] == name) {
            Some(slot) => Ok(*slot),
            None => self.add_indexed_slot(ROOT, name.1),
        }
    }

    #[inline(always)]
    fn element_of(&mut self, array: u32) -> Result<u32, Stop> {
        if self.slots[array as usize].element == ROOT {
            self.slots[array as usize].element = self.add_slot(array, Segment::Element)?;
        }
        Ok(self.slots[array as usize].element)
    }

    #[inline(never)]
    fn read_run(&mut self, text: &[u8], end: usize, cursor: Cursor, may_go_on: bool) -> Cursor {
        let depth = usize::from(self.depth);
        let (array, length) = self.open[depth];
        let Tally { counts, array_lengths: closed_lengths, .. } = self.slots[array as usize].tally;
        let may_go_on = may_go_on && counts[Kind::Array as usize] >= SAMPLES_PER_KIND as u64;
        let arrays = Arrays { may_go_on, length, closed: 0, closed_lengths };
        let mut run = Run { text, end, cursor, tally: &mut self.slots[self.current as usize].tally, arrays };
        run.read(self.extremes.entry(self.current).or_default());
        let Run { cursor, arrays, .. } = run;
        let tally = &mut self.slots[array as usize].tally;
        tally.counts[Kind::Array as usize] += u64::from(arrays.closed);
        tally.array_lengths = arrays.closed_lengths;
        self.open[depth].1 = arrays.length;
        self.open[depth - 1].1 = self.open[depth - 1].1.saturating_add(arrays.closed);
        cursor
    }

    /// Where the current slot keeps its guess at the member that comes next.
    #[inline(always)]
    fn guess(&mut self, is_first: bool) -> &mut u32 {
        let slot = &mut self.slots[self.current as usize];
        if is_first { &mut slot.first_member } else { &mut slot.next_member }
    }
}

#[cold]
fn sighting(kind: Kind, token: &[u8], cursor: Cursor, origin: Place) -> Sighting {
    let place = Place { offset: origin.offset + cursor.at as u64, line_in_part: cursor.line, ..origin };
    let head = token[..token.len().min(SAMPLE_BYTES)].utf8_chunks().next();
    let sample =
        head.map(|head| format!("{}{}", head.valid(), if token.len() > SAMPLE_BYTES { "…" } else { "" }));
    Sighting { kind, place, sample }
}

impl RecordSink for Tree {
    fn save(&mut self, text_bytes: usize) -> bool {
        let is_worthwhile = size_of_val(self.slots.as_slice()) <= text_bytes * COPY_ADVANTAGE;
        if is_worthwhile {
            self.saved_slots.clone_from(&self.slots);
            self.saved_sightings = self.sightings.len();
        }
        is_worthwhile
    }

    fn roll_back(&mut self) {
        std::mem::swap(&mut self.slots, &mut self.saved_slots);
        let count = self.slots.len();
        self.names.truncate(count);
        self.path_sizes.truncate(count);
        self.index.retain(|slot| (*slot as usize) < count);
        self.sightings.truncate(self.saved_sightings);
        self.extremes.clear();
        (self.current, self.depth) = (ROOT, 0);
    }
}

impl Visitor for Tree {
    #[inline(always)]
    fn expected_member(&mut self, text: &[u8], at: usize, is_first: bool) -> Option<(usize, u64)> {
        let guess = *self.guess(is_first);
        let found = self.slots[guess as usize].lead.find_at(text, at)?;
        self.current = guess;
        Some(found)
    }

    #[inline(always)]
    fn member(&mut self, token: &[u8], lead: &Lead, is_first: bool) -> Result<(), Stop> {
        let (parent, _) = self.open[usize::from(self.depth)];
        let key = &token[1..token.len() - 1];
        let member = match self.slots[parent as usize].any_key {
            ROOT => match self.find_key(parent, key).filter(|_| !key.contains(&b'\\')) {
                Some(member) => member,
                None => self.rare_key(parent, token)?,
            },
            any_key => any_key,
        };
        *self.guess(is_first) = member;
        self.slots[member as usize].lead = *lead;
        self.current = member;
        Ok(())
    }

    #[inline(always)]
    fn element(&mut self, is_first: bool) -> Result<(), Stop> {
        let (array, length) = self.open[usize::from(self.depth)];
        self.open[usize::from(self.depth)].1 = length.saturating_add(1);
        if array == ROOT {
            self.current = self.position(length)?;
        } else if is_first {
            self.current = self.element_of(array)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn open(&mut self, container: Container, cursor: Cursor) {
        self.count(if container == Container::Object { Kind::Object } else { Kind::Array }, &[], cursor);
        self.depth += 1;
        self.open[usize::from(self.depth)] = (self.current, 0);
    }

    #[inline(always)]
    fn close(&mut self, container: Container) {
        let (slot, length) = self.open[usize::from(self.depth)];
        self.depth -= 1;
        self.current = slot;
        if container == Container::Array {
            self.slots[slot as usize].tally.array_lengths.include(length);
        }
    }

    #[inline(always)]
    fn string(&mut self, token: &[u8], cursor: Cursor) {
        let tally = self.count(Kind::String, token, cursor);
        tally.string_lengths.include(token.len() as u32 - 2);
        if !tally.string_forms.is_text() {
            tally.string_forms = tally.string_forms.union(StringForms::of(&token[1..token.len() - 1]));
        }
    }

    #[inline(always)]
    fn number(&mut self, number: Number, token: &[u8], cursor: Cursor) {
        if number.is_integer() {
            numbers::add_integer(self.count(Kind::Integer, token, cursor), number);
        } else {
            numbers::add_fraction(self.count(Kind::Fraction, token, cursor), number, token);
        }
    }

    #[inline(always)]
    fn more_numbers(&mut self, text: &[u8], end: usize, cursor: Cursor) -> Cursor {
        let (array, length) = self.open[usize::from(self.depth)];
        // The count of an object stays 0.
        let (outer, siblings) = self.open[usize::from(self.depth - 1)];
        // In a record that is an array, each element has a slot of its own.
        let is_in_long_array = outer != ROOT && siblings >= SHORT_ARRAY;
        if array != ROOT && (length >= SHORT_ARRAY || is_in_long_array) {
            self.read_run(text, end, cursor, is_in_long_array && length < SHORT_ARRAY)
        } else {
            cursor
        }
    }

    #[inline(always)]
    fn word(&mut self, kind: Kind, token: &[u8], cursor: Cursor) {
        self.count(kind, token, cursor);
    }
}
