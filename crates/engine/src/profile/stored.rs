//! Profiles as text: one JSON object on each line, so that files of them can be joined end to end.
//!
//! These types are the stored format. They stand apart from those in memory, which may change freely.

use std::io::{BufRead, BufReader, Read};

use serde::{Deserialize, Deserializer, Serialize, de};

use super::{
    Bounds, FileProfile, Kind, Layout, Occurrences, Oddity, PathProfile, Place, Profile, Sighting,
    StringForms,
};
use crate::error::Error;
use crate::input::{self, Codec, Input};
use crate::limits::{MAX_DEPTH, MAX_PATH_BYTES, MAX_PATHS, MAX_PROFILE_BYTES, MAX_PROFILES};
use crate::path::Segment;

const START: &[u8] = b"{\"hivesmith_profile\":";
pub const HEAD_BYTES: usize = 32;
const VERSION: u64 = 1;

/// No count or offset is larger, so no sum of them overflows.
const MOST: u64 = 1 << 45;

/// The files of the profile with [`Input::index`] `n` are numbered from `n + 1` times this.
const FILES_PER_INPUT: u32 = u32::MAX / (MAX_PROFILES + 1);

#[derive(Serialize, Deserialize)]
struct Line {
    hivesmith_profile: u64,
    files: Vec<File>,
    /// Parents before their children, starting with the record itself.
    #[serde(deserialize_with = "nodes_up_to_limit")]
    paths: Vec<Node>,
}

/// A node can be written in two bytes and takes hundreds, so they are counted as they come.
fn nodes_up_to_limit<'de, D: Deserializer<'de>>(list: D) -> Result<Vec<Node>, D::Error> {
    struct Nodes;
    impl<'de> de::Visitor<'de> for Nodes {
        type Value = Vec<Node>;

        fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
            out.write_str("a list of paths")
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Vec<Node>, A::Error> {
            let mut nodes = Vec::new();
            while let Some(node) = list.next_element()? {
                if nodes.len() > MAX_PATHS {
                    return Err(de::Error::custom("it has more paths than the limit"));
                }
                nodes.push(node);
            }
            Ok(nodes)
        }
    }
    list.deserialize_seq(Nodes)
}

#[derive(Serialize, Deserialize)]
struct File {
    path: Option<String>,
    codec: Codec,
    /// Start, end, line ends, top-level values, records, and each oddity with its count, first place and cause.
    parts: Vec<(u64, u64, u64, u64, u64, Vec<StoredOddity>)>,
}

type StoredOddity = (Oddity, u64, StoredPlace, Option<String>);

/// The file's position in the line's list, the offset, and the line in the part.
type StoredPlace = (usize, u64, u64);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Node {
    depth: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<Segment>,
    counts: Vec<(Kind, u64)>,
    first: Vec<(Kind, StoredPlace, Option<String>)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    integers: Option<(i64, i64)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fractions: Option<(f64, f64)>,
    /// The most digits before and after the point, and the counts of wide integers and long fractions.
    #[serde(skip_serializing_if = "Option::is_none")]
    digits: Option<(u32, u32, u64, u64)>,
    /// Their lengths and forms.
    #[serde(skip_serializing_if = "Option::is_none")]
    strings: Option<((u32, u32), StringForms)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arrays: Option<(u32, u32)>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unfolded: bool,
}

pub fn is_profile(head: &[u8]) -> bool {
    head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head).starts_with(START)
}

impl Profile {
    /// Whether some of it came from stored profiles, whose records cannot be read again.
    pub(crate) fn has_stored_files(&self) -> bool {
        self.files.last_key_value().is_some_and(|(index, _)| *index >= FILES_PER_INPUT)
    }

    /// One line. It holds keys, counts and ranges, and the first values only on request.
    pub fn to_text(&self, with_samples: bool) -> String {
        let indexes: Vec<u32> = self.files.keys().copied().collect();
        let place = |it: Place| (indexes.binary_search(&it.input).unwrap_or(0), it.offset, it.line_in_part);
        let part = |it: &Layout| {
            let oddities =
                it.oddities.iter().map(|(kind, it)| (*kind, it.count, place(it.first), it.cause.clone()));
            (it.start, it.end, it.line_ends, it.values, it.records, oddities.collect())
        };
        let file = |it: &FileProfile| File {
            path: it.input.path.clone(),
            codec: it.codec,
            parts: it.parts.iter().map(part).collect(),
        };
        let (mut paths, mut pending) = (Vec::new(), vec![(0, None, &self.root)]);
        while let Some((depth, key, profile)) = pending.pop() {
            paths.push(Node { depth, key, ..Node::of(profile, with_samples, &place) });
            pending.extend(
                profile.children.iter().rev().map(|(key, child)| (depth + 1, Some(key.clone()), child)),
            );
        }
        let line = Line { hivesmith_profile: VERSION, files: self.files.values().map(file).collect(), paths };
        serde_json::to_string(&line).unwrap_or_default() + "\n"
    }
}

/// Merges any number of lines. Those that name the same file speak of the same file.
pub struct Merger {
    input: Input,
    indexes: hashbrown::HashMap<String, u32>,
    pub profile: Profile,
}

pub fn read(input: &Input, text: &mut dyn Read) -> Result<Profile, Error> {
    let (mut merger, mut text, mut line) = (Merger::new(input), BufReader::new(text), Vec::new());
    for number in 1.. {
        line.clear();
        let read = (&mut text).take(MAX_PROFILE_BYTES as u64 + 1).read_until(b'\n', &mut line);
        if read.map_err(|error| input::read_error(&input.label, &error))? == 0 {
            break;
        }
        merger.add(&line).map_err(|cause| Error::at_line(&input.label, number, cause))?;
    }
    Ok(merger.profile)
}

impl Merger {
    /// `input` is the file of profiles.
    pub fn new(input: &Input) -> Merger {
        Merger { input: input.clone(), indexes: Default::default(), profile: Profile::default() }
    }

    /// The error says what is wrong with the line.
    pub fn add(&mut self, text: &[u8]) -> Result<(), String> {
        if text.len() > MAX_PROFILE_BYTES {
            return Err(format!("the profile is longer than the limit of {} MiB", MAX_PROFILE_BYTES >> 20));
        }
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).trim_ascii();
        if text.is_empty() {
            return Ok(());
        } else if is_profile(text) && !text[START.len()..].starts_with(format!("{VERSION},").as_bytes()) {
            return Err(format!("this release reads profiles of format {VERSION} only. Upgrade Hivesmith"));
        }
        let line: Line =
            serde_json::from_slice(text).map_err(|error| format!("this is no whole profile: {error}"))?;
        let inputs = line.files.iter().map(|file| self.input_for(file)).collect::<Result<Vec<Input>, _>>()?;
        let profile = line.restore(&inputs).ok_or("the profile is damaged, or past a limit")?;
        self.profile.merge(profile);
        if within_limits(&self.profile.root) {
            Ok(())
        } else {
            Err(format!(
                "the profiles have more than the limit of {MAX_PATHS} paths, or paths or counts past any use"
            ))
        }
    }

    fn input_for(&mut self, file: &File) -> Result<Input, String> {
        let label = file.path.clone().unwrap_or_else(|| self.input.label.clone());
        let next = self.indexes.len() as u32;
        let position = *self.indexes.entry(label.clone()).or_insert(next);
        if self.input.index >= MAX_PROFILES || position >= FILES_PER_INPUT {
            return Err(format!(
                "there are more than {MAX_PROFILES} inputs. Join the profiles into one file with cat"
            ));
        }
        Ok(Input {
            index: (self.input.index + 1) * FILES_PER_INPUT + position,
            label,
            path: file.path.clone(),
        })
    }
}

fn within_limits(root: &PathProfile) -> bool {
    let (mut paths, mut path_bytes, mut pending) = (0, 0, vec![(root, 0)]);
    while let Some((profile, size)) = pending.pop() {
        let tally = &profile.evidence.tally;
        let mut counts = tally.counts.iter().chain([&tally.wide_integers, &tally.long_fractions]);
        (paths, path_bytes) = (paths + 1, path_bytes + size);
        if paths > MAX_PATHS + 1 || path_bytes > MAX_PATH_BYTES || counts.any(|count| *count > MOST) {
            return false;
        }
        pending.extend(profile.children.iter().map(|(key, child)| (child, size + key.size())));
    }
    true
}

impl Line {
    fn restore(self, inputs: &[Input]) -> Option<Profile> {
        let small = |number: u64| (number <= MOST).then_some(number);
        let place = |(file, offset, line): StoredPlace| {
            Some(Place { input: inputs.get(file)?.index, offset: small(offset)?, line_in_part: small(line)? })
        };
        let mut profile = Profile::default();
        for (file, input) in self.files.into_iter().zip(inputs) {
            let mut parts = Vec::new();
            for (start, end, line_ends, values, records, stored) in file.parts {
                let oddity = |(kind, count, first, cause)| {
                    Some((kind, Occurrences { count: small(count)?, first: place(first)?, cause }))
                };
                let oddities = stored.into_iter().map(oddity).collect::<Option<_>>()?;
                let (line_ends, values, records) = (small(line_ends)?, small(values)?, small(records)?);
                parts.push(Layout { start, end, line_ends, values, records, oddities });
            }
            profile.add_file(input.index, FileProfile { input: input.clone(), codec: file.codec, parts });
        }
        // The route from the root to the last path, each step with its key.
        let mut route: Vec<(Option<Segment>, PathProfile)> = Vec::new();
        let close = |route: &mut Vec<(Option<Segment>, PathProfile)>, depth: usize| {
            while route.len() > depth {
                let (key, child) = route.pop()?;
                route.last_mut()?.1.children.insert(key?, child);
            }
            (route.len() == depth && depth <= MAX_DEPTH).then_some(())
        };
        for mut node in self.paths {
            close(&mut route, node.depth)?;
            route.push((node.key.take(), node.restore(&place)?));
        }
        close(&mut route, 1)?;
        profile.root = route.pop()?.1;
        within_limits(&profile.root).then_some(profile)
    }
}

impl Node {
    fn of(profile: &PathProfile, with_samples: bool, place: &dyn Fn(Place) -> StoredPlace) -> Node {
        let (evidence, tally) = (&profile.evidence, &profile.evidence.tally);
        let is_kept = |seen: &&Sighting| with_samples || evidence.first_of(seen.kind) == Some(seen);
        let first = evidence.sightings.iter().filter(is_kept);
        let digits = (tally.whole_digits, tally.scale, tally.wide_integers, tally.long_fractions);
        Node {
            counts: Kind::ALL
                .into_iter()
                .map(|kind| (kind, tally.count(kind)))
                .filter(|(_, count)| *count > 0)
                .collect(),
            first: first
                .map(|it| (it.kind, place(it.place), it.sample.clone().filter(|_| with_samples)))
                .collect(),
            integers: tally.integers.get(),
            // JSON has no infinity.
            fractions: tally
                .fractions
                .get()
                .map(|(min, max)| (min.clamp(f64::MIN, f64::MAX), max.clamp(f64::MIN, f64::MAX))),
            digits: (digits != Default::default()).then_some(digits),
            strings: tally.string_lengths.get().map(|lengths| (lengths, tally.string_forms)),
            arrays: tally.array_lengths.get(),
            unfolded: profile.is_unfolded,
            ..Node::default()
        }
    }

    fn restore(self, place: &dyn Fn(StoredPlace) -> Option<Place>) -> Option<PathProfile> {
        fn set<T>(bounds: &mut Bounds<T>, stored: Option<(T, T)>) {
            if let Some((min, max)) = stored {
                *bounds = Bounds { min, max };
            }
        }
        let mut profile = PathProfile { is_unfolded: self.unfolded, ..PathProfile::default() };
        let tally = &mut profile.evidence.tally;
        self.counts.into_iter().for_each(|(kind, count)| tally.counts[kind as usize] = count);
        set(&mut tally.integers, self.integers);
        set(&mut tally.fractions, self.fractions);
        set(&mut tally.string_lengths, self.strings.map(|(lengths, _)| lengths));
        set(&mut tally.array_lengths, self.arrays);
        tally.string_forms = self.strings.map(|(_, forms)| forms).unwrap_or_default();
        (tally.whole_digits, tally.scale, tally.wide_integers, tally.long_fractions) =
            self.digits.unwrap_or_default();
        let sighting = |(kind, stored, sample)| Some(Sighting { kind, place: place(stored)?, sample });
        profile.evidence.sightings = self.first.into_iter().map(sighting).collect::<Option<_>>()?;
        Some(profile)
    }
}
