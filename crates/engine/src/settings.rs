//! What the user asks for.

use serde::{Deserialize, Serialize};

use crate::choice::choice;
use crate::finding::Fix;
use crate::folders::FolderSettings;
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
    pub folders: FolderSettings,
    /// Columns by which a copy of the files is partitioned.
    pub partition_by: Vec<String>,
    /// The folder of a Parquet or ORC copy. Without it, one beside `location`.
    pub copy_location: Option<String>,
    /// For a migration: the old table's partitions, as `SHOW PARTITIONS` prints them, each with its location if it has one.
    pub old_partitions: Option<String>,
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
        Parquet = ("parquet", "Parquet"),
        Orc = ("orc", "ORC"),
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
            Fix::Recursive => self.folders.recursive = true,
            Fix::Days(first, last) => self.folders.days = Some((first.clone(), last.clone())),
            Fix::DayOrder(order) => self.folders.day_order = Some(*order),
            Fix::Under(folder) => self.folders.under = Some(folder.clone()),
            Fix::Convert(to) => self.convert = Some(*to),
        }
    }
}
