//! The schema that the user has accepted: a type for each path, before any edit.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::design::Design;
use crate::edits::Shape;
use crate::error::Error;
use crate::finding::{Code, Severity};
use crate::path::Path;
use crate::profile::{StringForms, Zone};
use crate::schema::{Node, Scalar, Type};
use crate::settings::Settings;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Accepted {
    /// Parents before their children, in the order of the columns.
    #[serde(serialize_with = "as_object", deserialize_with = "from_object")]
    pub(super) paths: Vec<(Path, Entry)>,
    /// The paths at which an edit was known to lose values.
    pub(super) losses: Vec<Path>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(super) enum Entry {
    /// It has held no value yet.
    Unknown,
    Scalar(Scalar),
    /// A `timestamp` that the table reads in these forms only.
    Time(StringForms),
    Json,
    Array,
    Map,
    Struct,
    Union,
}

const WORDS: [(&str, Entry); 6] = [
    ("unknown", Entry::Unknown),
    ("json", Entry::Json),
    ("array", Entry::Array),
    ("map", Entry::Map),
    ("struct", Entry::Struct),
    ("union", Entry::Union),
];

impl Settings {
    /// Takes the design's schema as the accepted one. Paths that its data lacks stay.
    pub fn accept(&mut self, design: &Design) {
        let mut schema = design.schema.clone();
        super::widen(&mut schema, &self.accepted);
        let mut paths = Vec::new();
        for field in &schema.fields {
            flatten(&field.node, Path::default().child(field.key.clone()), &mut paths);
        }
        let losses =
            design.findings.iter().filter(|it| it.code == Code::DataLoss && it.severity != Severity::Note);
        let mut known: std::collections::HashSet<Path> = self.accepted.losses.iter().cloned().collect();
        for path in losses.filter_map(|finding| finding.path.as_ref()) {
            if known.insert(path.clone()) {
                self.accepted.losses.push(path.clone());
            }
        }
        self.accepted.paths = paths;
    }
}

fn flatten(node: &Node, path: Path, paths: &mut Vec<(Path, Entry)>) {
    paths.push((path.clone(), Entry::of(node)));
    node.children().into_iter().for_each(|(segment, child)| flatten(child, path.child(segment), paths));
}

impl Accepted {
    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    pub(super) fn by_path(&self) -> HashMap<&Path, Entry> {
        self.paths.iter().map(|(path, entry)| (path, *entry)).collect()
    }

    /// Few keys today do not turn a map into a struct, nor many a struct into a map.
    pub(crate) fn shapes(&self) -> impl Fn(&Path) -> Option<Shape> {
        let entries = self.by_path();
        move |path| match entries.get(path)? {
            Entry::Struct => Some(Shape::Struct),
            Entry::Map => Some(Shape::Map),
            _ => None,
        }
    }
}

impl Entry {
    pub fn of(node: &Node) -> Entry {
        let forms = node.evidence.tally.string_forms;
        match node.data_type {
            _ if node.reason.is_guess() => Entry::Unknown,
            Type::Scalar(Scalar::Timestamp) if forms.has_times() => Entry::Time(forms),
            Type::Scalar(scalar) => Entry::Scalar(scalar),
            Type::Json => Entry::Json,
            Type::Array(_) => Entry::Array,
            Type::Map(_) => Entry::Map,
            Type::Struct(_) => Entry::Struct,
            Type::Union(_) => Entry::Union,
        }
    }
}

/// A time's forms are written as made-up examples: `timestamp like 2000-01-01T00:00:00.000Z`.
impl fmt::Display for Entry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Entry::Scalar(scalar) => write!(out, "{scalar}"),
            Entry::Time(forms) => {
                let fraction = format!(".{}", "0".repeat(forms.fraction_digits() as usize));
                let example = |separator: char, zone: Zone| {
                    let (fraction, zone) =
                        (fraction.trim_end_matches('.'), zone.utc_suffix().unwrap_or_default());
                    format!("2000-01-01{separator}00:00:00{fraction}{zone}")
                };
                let examples = forms.separators().flat_map(|it| forms.zones().map(move |zone| (it, zone)));
                write!(
                    out,
                    "timestamp like {}",
                    Vec::from_iter(examples.map(|(it, zone)| example(it, zone))).join(", ")
                )
            }
            _ => out.write_str(WORDS.iter().find(|(_, entry)| entry == self).map_or("", |(word, _)| word)),
        }
    }
}

impl From<Entry> for String {
    fn from(entry: Entry) -> String {
        entry.to_string()
    }
}

impl TryFrom<String> for Entry {
    type Error = Error;

    fn try_from(text: String) -> Result<Entry, Error> {
        let examples = text.strip_prefix("timestamp like ").into_iter().flat_map(|it| it.split(", "));
        let forms = examples.map(|example| StringForms::of(example.as_bytes())).reduce(StringForms::union);
        let word = WORDS.iter().find(|(word, _)| *word == text).map(|(_, entry)| *entry);
        let known = word.or(forms.filter(|forms| forms.has_times()).map(Entry::Time));
        known.map_or_else(|| Scalar::from_str(&text).map(Entry::Scalar), Ok)
    }
}

fn as_object<S: Serializer>(paths: &[(Path, Entry)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(paths.iter().map(|(path, entry)| (path, entry)))
}

fn from_object<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(Path, Entry)>, D::Error> {
    struct InOrder;
    impl<'de> Visitor<'de> for InOrder {
        type Value = Vec<(Path, Entry)>;

        fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
            out.write_str("an object with a type for each path")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| entries.next_entry().transpose()).collect()
        }
    }
    deserializer.deserialize_map(InOrder)
}
