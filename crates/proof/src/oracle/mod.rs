//! Decides whether a table holds the JSON records that it was made for.
//!
//! From the code under test it takes only the columns: which key each one claims to hold, and as
//! what type. The input is parsed and compared here, by other code.

mod compare;
mod filter;
mod preview;
mod records;
mod scalars;

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use hivesmith_engine::plan::Column;

pub use compare::Keys;
pub use preview::check_preview;
pub use records::read_records;

use crate::{Database, Json, Server};

/// A table or view, and the records that it must hold, in the order in which it reads them.
pub struct Expected<'a> {
    pub table: &'a str,
    pub columns: &'a [Column],
    pub records: &'a [Json],
    pub keys: Keys,
}

impl Expected<'_> {
    /// Reads the table directly, through filters and through a shuffle. The engines take different
    /// paths for each, and have faults in some that `SELECT *` alone does not show.
    pub fn check(&self, database: &Database) -> Result<()> {
        let rows = self.check_directly(database)?;
        for filter in filter::selective_filters(self.columns, self.records, database.server()) {
            let kept = rows.iter().zip(&filter.keeps).filter_map(|(row, keeps)| keeps.then_some(row));
            self.check_same_rows(database, &format!("WHERE {}", filter.condition), kept)?;
        }
        self.check_same_rows(database, "DISTRIBUTE BY rand()", rows.iter())
    }

    /// Compares `SELECT *` with the records, and returns its rows.
    fn check_directly(&self, database: &Database) -> Result<Vec<Json>> {
        let rows = database.query_json(&format!("SELECT * FROM {}", self.table))?;
        ensure!(rows.len() == self.records.len(), "{} rows for {} records", rows.len(), self.records.len());
        for (number, (record, row)) in (1..).zip(self.records.iter().zip(&rows)) {
            compare::fields(record, row, self.columns, self.keys)
                .with_context(|| format!("record {number}"))?;
        }
        Ok(rows)
    }

    /// The rows of `SELECT *` are known to be right by now, so other queries are compared with them.
    fn check_same_rows<'a>(
        &self,
        database: &Database,
        clause: &str,
        expected: impl Iterator<Item = &'a Json>,
    ) -> Result<()> {
        let query = format!("SELECT * FROM {} {clause}", self.table);
        let comparable = |row: &Json| match database.server() {
            Server::Spark => row.clone(),
            _ => with_members(row, as_hive_job_returns),
        };
        let mut expected: Vec<Json> = expected.map(comparable).collect();
        let mut rows: Vec<Json> = database.query_json(&query)?.iter().map(comparable).collect();
        ensure!(rows.len() == expected.len(), "{query}: {} rows, not {}", rows.len(), expected.len());
        expected.sort();
        rows.sort();
        ensure!(rows == expected, "{query}: {}", difference(self.columns, &rows, &expected));
        Ok(())
    }
}

/// Hive hands over a job's result as delimited text, where a container of one member is written as
/// that member alone: `array(NULL)` comes back as NULL, and `array('')` as `[]`. That happens after the
/// table is read, to literals too, and no DDL changes it.
fn as_hive_job_returns(value: &Json) -> Json {
    match with_members(value, as_hive_job_returns) {
        Json::Array(elements) if elements == [Json::Null] => Json::Null,
        Json::Object(members) if members.values().eq([&Json::Null]) => Json::Null,
        Json::Array(elements) if elements.len() == 1 && is_written_as_nothing(&elements[0]) => {
            Json::Array(Vec::new())
        }
        other => other,
    }
}

fn is_written_as_nothing(value: &Json) -> bool {
    match value {
        Json::String(text) => text.is_empty(),
        Json::Array(elements) => elements.is_empty(),
        Json::Object(members) => members.len() <= 1 && members.values().all(is_written_as_nothing),
        _ => false,
    }
}

fn with_members(value: &Json, change: fn(&Json) -> Json) -> Json {
    match value {
        Json::Array(elements) => Json::Array(elements.iter().map(change).collect()),
        Json::Object(members) => {
            Json::Object(members.iter().map(|(key, value)| (key.clone(), change(value))).collect())
        }
        scalar => scalar.clone(),
    }
}

/// Whole rows are too long to read, so this names one cell that went missing.
fn difference(columns: &[Column], rows: &[Json], expected: &[Json]) -> String {
    let missing = columns.iter().find_map(|Column { name, .. }| {
        let cells = |rows: &[Json]| rows.iter().map(|row| row.get(name).clone()).collect::<BTreeSet<_>>();
        let (cells, expected) = (cells(rows), cells(expected));
        let new = cells.difference(&expected).next().map_or("no new value".to_owned(), Json::to_string);
        Some(format!("`{name}` lacks {} and has {new}", expected.difference(&cells).next()?))
    });
    missing.unwrap_or_else(|| "the values of SELECT * are in other rows".to_owned())
}
