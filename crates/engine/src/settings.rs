//! What the user asks for.

use serde::{Deserialize, Serialize};

use crate::choice::choice;
use crate::finding::Fix;
use crate::path::Path;
use crate::target::Engine;

/// Everything that shapes a script besides the data. A change takes effect with no new scan, except in `read`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub engine: Engine,
    /// `name` or `database.name`. Without it, the table is named after the input.
    pub table: Option<String>,
    /// The folder of the files, as the engine sees it.
    pub location: Option<String>,
    /// How the table is stored. Without it, as the input is.
    pub format: Option<Format>,
    /// Write the script for converted files, even where the input could be read as it lies.
    pub convert: Option<Conversion>,
    pub read: ReadOptions,
}

/// The settings that change what a scan sees.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadOptions {
    /// Take the records from this path in each document.
    pub records: Option<Path>,
    /// Overrules what the content suggests.
    pub kind: Option<InputKind>,
}

choice! {
    Format {
        Json = ("json", "JSON"),
        Avro = ("avro", "Avro"),
    }
}

choice! {
    /// What `convert` writes.
    Conversion {
        JsonLines = ("jsonl", "JSON Lines"),
        Avro = ("avro", "Avro"),
    }
}

choice! {
    InputKind {
        Json = ("json", "JSON data"),
        Avro = ("avro", "Avro data"),
        AvroSchema = ("avsc", "Avro schema"),
    }
}

impl Settings {
    pub fn apply(&mut self, fix: &Fix) {
        match fix {
            Fix::Records(path) => self.read.records = Some(path.clone()),
            Fix::Convert(to) => self.convert = Some(*to),
        }
    }
}
