//! What the user says about the BigQuery table.

use serde::{Deserialize, Serialize};

use super::reference::PLACEHOLDERS;
use super::{Part, TableReference, check_temp_path};
use crate::choice::{Choice, choice};
use crate::error::Error;
use crate::path::Path;
use crate::settings::given;

/// The column of time partitioning is the first of `Settings::partition_by`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BigQuerySettings {
    pub project: Option<String>,
    pub dataset: Option<String>,
    /// Without it, the Hive table's name.
    pub table: Option<String>,
    /// Who pays for the legacy handler's reads, if not the table's project.
    pub billing_project: Option<String>,
    /// A bucket, or a folder in one.
    pub temp_path: Option<String>,
    /// Add the table over the files, and the statement that copies it to BigQuery.
    pub load: bool,
    /// With no column to partition by, rows go by the time at which they are loaded.
    pub partition_unit: Option<PartitionUnit>,
    pub partition_expiration_ms: Option<u64>,
    pub require_partition_filter: bool,
    pub cluster_by: Vec<String>,
    pub write_method: Option<WriteMethod>,
    /// The BigQuery types that the user chose, by name.
    pub types: Vec<(Path, String)>,
    /// Hive 4 was asked for. As a mere default it gives way to Hive 3, which the handlers are made for.
    pub on_hive4: bool,
}

choice! {
    PartitionUnit {
        Hour = ("hour", "Hour"),
        Day = ("day", "Day"),
        Month = ("month", "Month"),
        Year = ("year", "Year"),
    }
}

choice! {
    WriteMethod {
        Direct = ("direct", "Storage Write API"),
        Indirect = ("indirect", "Load job from the bucket"),
    }
}

impl PartitionUnit {
    pub(super) fn word(self) -> String {
        self.name().to_ascii_uppercase()
    }
}

impl BigQuerySettings {
    pub fn set_reference(&mut self, reference: TableReference) {
        self.project = Some(reference.project).filter(|name| !name.is_empty()).or(self.project.take());
        (self.dataset, self.table) = (Some(reference.dataset), Some(reference.table));
    }

    /// Only what is about the user's Hive and account, and not about one table.
    pub fn for_another_table(&self) -> BigQuerySettings {
        let BigQuerySettings { billing_project, temp_path, write_method, on_hive4, .. } = self.clone();
        BigQuerySettings { billing_project, temp_path, write_method, on_hive4, ..BigQuerySettings::default() }
    }

    /// What the settings say, then what the schema file does, and then placeholders and the Hive table's name.
    pub(super) fn reference(
        &self,
        known: Option<&TableReference>,
        hive_name: &str,
    ) -> Result<TableReference, Error> {
        let part = |part: Part, own: &Option<String>, known: Option<&String>, otherwise: &str| {
            let name = given(own).or(known.map(String::as_str));
            name.map_or(Ok(()), |name| part.check(name)).map(|()| name.unwrap_or(otherwise).to_owned())
        };
        Ok(TableReference {
            project: part(Part::Project, &self.project, known.map(|it| &it.project), PLACEHOLDERS[0])?,
            dataset: part(Part::Dataset, &self.dataset, known.map(|it| &it.dataset), PLACEHOLDERS[1])?,
            table: part(Part::Table, &self.table, known.map(|it| &it.table), hive_name)?,
        })
    }

    pub(super) fn staging_folder(&self) -> Result<String, Error> {
        given(&self.temp_path).map_or_else(|| Ok(PLACEHOLDERS[2].to_owned()), check_temp_path)
    }
}
