//! What Avro files and schema files say, gathered with as little reading as the answer allows.

mod reader;
mod sniff;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use reader::AvroSurveyor;
pub use sniff::{holds_several_values, is_container, kind_of};

use super::container::BlockCodec;
use super::datum::Sightings;
use crate::input::{Codec, Input};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AvroSurvey {
    /// By the schema's text, as the files have it.
    pub(crate) schemas: BTreeMap<String, Usage>,
}

/// The files that have one schema text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    /// In the order of the inputs.
    pub files: Vec<AvroFile>,
    pub seen: Sightings,
    /// Some dates or times were not looked at, so they may be old ones.
    pub has_unseen_times: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AvroFile {
    pub input: Input,
    /// A schema file has none.
    pub data: Option<DataFile>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DataFile {
    pub codec: BlockCodec,
    /// How the file as a whole is packed.
    pub wrapping: Codec,
    pub records: u64,
    /// The records that follow a block of none, which no engine reaches.
    pub unreached: u64,
}

impl AvroSurvey {
    pub fn merge(&mut self, other: AvroSurvey) {
        for (text, more) in other.schemas {
            let usage = self.schemas.entry(text).or_default();
            usage.files.extend(more.files);
            usage.files.sort_by_key(|file| file.input.index);
            usage.seen.merge(more.seen);
            usage.has_unseen_times |= more.has_unseen_times;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.schemas.is_empty()
    }

    pub fn files(&self) -> impl Iterator<Item = &AvroFile> {
        self.schemas.values().flat_map(|usage| &usage.files)
    }

    pub fn records(&self) -> u64 {
        self.files().filter_map(|file| file.data).fold(0, |sum, data| sum.saturating_add(data.records))
    }
}
