//! The accepted type of one path, and its text in a project file.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::profile::{Kind, Kinds, StringForms, Zone};
use crate::schema::{Node, Reason, Scalar, Type};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(super) enum Entry {
    /// It has held no value yet.
    Unknown,
    Scalar(Scalar),
    /// A `timestamp` that the table reads in these forms only.
    Time(StringForms),
    /// A `string` for values of these kinds.
    Mixed(Kinds),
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

impl Entry {
    pub fn of(node: &Node) -> Entry {
        let forms = node.evidence.tally.string_forms;
        match node.data_type {
            _ if node.reason.is_guess() => Entry::Unknown,
            _ if node.reason == Reason::MixedKinds => Entry::Mixed(node.evidence.kinds()),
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
            Entry::Mixed(kinds) => {
                write!(out, "mixed {}", Vec::from_iter(kinds.iter().map(Kind::title)).join(", "))
            }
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
        let kind = |title: &str| Kind::ALL.into_iter().find(|kind| kind.title() == title);
        let mixed = text.strip_prefix("mixed ").and_then(|titles| titles.split(", ").map(kind).collect());
        let known =
            word.or(mixed.map(Entry::Mixed)).or(forms.filter(|forms| forms.has_times()).map(Entry::Time));
        known.map_or_else(|| Scalar::from_str(&text).map(Entry::Scalar), Ok)
    }
}
