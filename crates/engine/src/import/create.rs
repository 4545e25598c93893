//! Writes a declared table again.

use super::table::{DeclaredTable, Properties};
use super::types::Member;
use crate::plan::TableName;
use crate::render::{self, LOCATION_PLACEHOLDER, sql};

/// What the metastore keeps for itself, and what would make a later `DROP` delete the files.
const UNKEPT: [&str; 16] = [
    "transient_lastDdlTime",
    "last_modified_by",
    "last_modified_time",
    "numFiles",
    "numFilesErasureCoded",
    "numPartitions",
    "numRows",
    "rawDataSize",
    "totalSize",
    "COLUMN_STATS_ACCURATE",
    "EXTERNAL",
    "TRANSLATED_TO_EXTERNAL",
    "external.table.purge",
    "auto.purge",
    "columns",
    "columns.types",
];

impl DeclaredTable {
    /// The statement for an external table like this one.
    pub fn create(&self, name: &TableName) -> String {
        let storage = &self.storage;
        let is_spark = storage.provider.is_some();
        let columns = self.columns.iter().chain(self.partition_columns.iter().filter(|_| is_spark));
        let columns: Vec<String> = columns.map(Member::definition).collect();
        let mut clauses = vec![format!("CREATE EXTERNAL TABLE {name}")];
        if !columns.is_empty() {
            clauses[0] += &format!(" (\n{}\n)", render::indented(&columns.join(",\n")));
        }
        let mut options = storage.options.clone();
        options.retain(|(key, _)| !key.eq_ignore_ascii_case("path"));
        clauses.extend(storage.provider.as_ref().map(|provider| format!("USING {provider}")));
        clauses.extend(render::property_list("OPTIONS", &options).filter(|_| is_spark));
        clauses.extend(self.comment.as_ref().map(|comment| format!("COMMENT {}", sql::literal(comment))));
        let key = |key: &Member| if is_spark { sql::quoted(&key.name) } else { key.definition() };
        let keys: Vec<String> = self.partition_columns.iter().map(key).collect();
        clauses.extend((!keys.is_empty()).then(|| format!("PARTITIONED BY ({})", keys.join(", "))));
        clauses.extend(self.buckets.iter().cloned());
        clauses
            .extend(storage.serde.as_ref().map(|class| format!("ROW FORMAT SERDE {}", sql::literal(class))));
        clauses.extend(storage.delimited.as_ref().map(|text| format!("ROW FORMAT DELIMITED {text}")));
        clauses.extend(storage.handler.as_ref().map(|handler| format!("STORED BY {handler}")));
        clauses.extend(render::property_list("WITH SERDEPROPERTIES", &options).filter(|_| !is_spark));
        clauses.extend(storage.stored_as.as_ref().map(|format| format!("STORED AS {format}")));
        let location = self.known_location().or(storage.handler.is_none().then_some(LOCATION_PLACEHOLDER));
        clauses.extend(location.map(|location| format!("LOCATION {}", sql::literal(location))));
        clauses.extend(render::property_list("TBLPROPERTIES", &self.own_properties()));
        clauses.join("\n")
    }

    /// The table properties that people gave it.
    pub fn own_properties(&self) -> Properties {
        let mut kept = self.properties.clone();
        // Spark's copy of the schema would hide the new columns from it.
        kept.retain(|(key, _)| {
            !UNKEPT.iter().any(|unkept| key.eq_ignore_ascii_case(unkept)) && !key.starts_with("spark.sql.")
        });
        kept
    }
}
