//! What the user asks for.

use serde::{Deserialize, Serialize};

use crate::avro::AvroSettings;
use crate::bigquery::{BigQuerySettings, Handler};
use crate::choice::choice;
use crate::edits::Edits;
use crate::finding::Fix;
use crate::folders::FolderSettings;
use crate::own_serde::OwnSerdeSettings;
use crate::path::Path;
use crate::plan::TableOptions;
use crate::project::Accepted;
use crate::survey::Survey;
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
    pub options: TableOptions,
    pub edits: Edits,
    pub accepted: Accepted,
    pub avro: AvroSettings,
    pub bigquery: BigQuerySettings,
    pub folders: FolderSettings,
    pub own_serde: OwnSerdeSettings,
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
    /// Objects whose keys are all kept apart, however many there are.
    pub unfolded: Vec<Path>,
}

choice! {
    Format {
        Json = ("json", "JSON"),
        Avro = ("avro", "Avro"),
        Parquet = ("parquet", "Parquet"),
        Orc = ("orc", "ORC"),
        BigQuery = ("bigquery", "BigQuery"),
        BigQueryLegacy = ("bigquery-legacy", "BigQuery legacy"),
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
        BigQuerySchema = ("bigquery", "BigQuery schema"),
        Ddl = ("ddl", "CREATE TABLE"),
        Profile = ("profile", "Profile"),
    }
}

impl Settings {
    pub fn choose_engine(&mut self, engine: Engine) {
        (self.engine, self.bigquery.on_hive4) = (engine, engine == Engine::Hive4);
    }

    /// The engine that the script is for. No BigQuery handler is made for Hive 4, so there the default is Hive 3.
    pub fn engine_for(&self, survey: &Survey) -> Engine {
        let is_default = self.engine == Engine::Hive4 && !self.bigquery.on_hive4;
        if is_default && Handler::chosen(survey, self).is_some() { Engine::Hive3 } else { self.engine }
    }

    pub fn apply(&mut self, fix: &Fix) {
        match fix {
            Fix::Records(path) => self.edit(crate::edits::Edit::Records(Some(path.clone()))),
            Fix::Recursive => self.folders.recursive = true,
            Fix::Days(first, last) => self.folders.days = Some((first.clone(), last.clone())),
            Fix::DayOrder(order) => self.folders.day_order = Some(*order),
            Fix::Under(folder) => self.folders.under = Some(folder.clone()),
            Fix::TablePerGroup => self.avro.table_per_group = true,
            Fix::KeepFiles => self.avro.keep_files = true,
            Fix::Rename(rename) => self.avro.renames.push(rename.clone()),
            Fix::Edit(edit) => self.edit(edit.clone()),
            Fix::Serde(serde) => self.options.serde.clone_from(serde),
            Fix::Convert(to) => self.convert = Some(*to),
        }
    }
}

/// The text of a setting, unless it is blank.
pub(crate) fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}
