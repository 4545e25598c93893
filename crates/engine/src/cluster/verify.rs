//! Makes the designed table under scratch names, and reads the cluster's own data through it.

use super::{Cluster, Fault, Report, Scratch, all_rows, avro, cell, json, refusal};
use crate::design::{Design, design};
use crate::edits::Edits;
use crate::error::Error;
use crate::folders::{DEFAULT_PARTITION, values_of};
use crate::plan::{Step, Table, TableName};
use crate::render::sql;
use crate::settings::{Format, Settings, given};
use crate::survey::Survey;
use crate::wording::listed;

pub const DEFAULT_SAMPLE: u64 = 10_000;
/// The newest partitions are often still empty.
const PARTITIONS_TRIED: usize = 10;

/// How much to read.
#[derive(Clone, Debug, PartialEq)]
pub struct Scope {
    /// The most lines of JSON, or records of each Avro file. `None` is all of them.
    pub limit: Option<u64>,
    /// As `SHOW PARTITIONS` prints it. Without one, a limit takes the last partition with data, and no limit takes all.
    pub partition: Option<String>,
}

pub struct Verification {
    pub(super) scratch: Scratch,
    pub(super) design: Design,
    pub(super) edits: Edits,
    pub(super) scope: Scope,
    /// The tables over the user's files. Only Avro can have several.
    pub(super) tables: Vec<Table>,
    /// For JSON, the table of the raw lines.
    lines: Option<TableName>,
    notes: Vec<String>,
}

/// One partition, or all of a table.
#[derive(Default)]
pub(super) struct Slice(Vec<String>);

impl Verification {
    pub fn new(
        survey: &Survey,
        settings: &Settings,
        mut scratch: Scratch,
        scope: Scope,
    ) -> Result<Verification, Error> {
        if !survey.ddl.is_empty() {
            return Err(Error::Usage(
                "only a new table can be verified, and a CREATE TABLE is among the inputs".into(),
            ));
        } else if !survey.bigquery.is_empty() {
            return Err(Error::Usage(
                "only a table over files can be verified, and this one is in BigQuery".into(),
            ));
        } else if given(&settings.location).is_none() {
            return Err(Error::Usage("verifying needs the location of the files on the cluster".into()));
        }
        let mut notes = Vec::new();
        let mut trial =
            Settings { table: Some(scratch.table.to_string()), partition_by: Vec::new(), ..settings.clone() };
        if !matches!(settings.format, None | Some(Format::Json | Format::Avro))
            || !settings.partition_by.is_empty()
        {
            trial.format = None;
            notes.push(
                "Only the table over the files was tried. Nothing was copied or loaded from it.".to_owned(),
            );
        }
        if scope.limit.is_some() && scope.partition.is_none() {
            // Adding a partition makes its folder, and a range of days may name many that do not exist.
            trial.folders.days = None;
        }
        let mut design = design(survey, &trial)?;
        if design.convert.is_some() {
            notes.push(
                "The script is for converted files, so those must be what lies at the location.".to_owned(),
            );
        }

        let mut tables = Vec::new();
        for step in std::mem::take(&mut design.steps) {
            if let Step::Table(table) = &step {
                tables.push(table.clone());
            }
            scratch.add(step)?;
        }
        let first =
            tables.first().ok_or_else(|| Error::Usage("the script makes no table to verify".into()))?;
        if scope.partition.is_some() && first.partition_columns.is_empty() {
            return Err(Error::Usage("a partition was named, but the table has no partitions".into()));
        }
        let lines = design.avro_schema.is_none().then(|| scratch.add_lines_of(first)).transpose()?;
        Ok(Verification { scratch, design, edits: trial.edits, scope, tables, lines, notes })
    }

    /// What the caller must run afterwards, however [`Verification::run`] ended.
    pub fn clean_up(&self) -> Vec<String> {
        self.scratch.clean_up()
    }

    pub async fn run(&self, cluster: &impl Cluster) -> Result<Report, Fault> {
        cluster.announce("Making the table in a scratch database");
        self.scratch.create(cluster).await?;
        let mut report =
            Report { notes: self.notes.clone(), compares_values: self.lines.is_some(), ..Report::default() };
        let slice = self.choose_slice(cluster, &mut report).await?;
        match &self.lines {
            Some(lines) => json::check(self, lines, &slice, cluster, &mut report).await?,
            None => avro::check(self, &slice, cluster, &mut report).await?,
        }
        Ok(report.finished())
    }

    /// The partition columns of the tables, which a view may show under other names.
    pub(super) fn stored_keys(&self) -> Vec<String> {
        self.tables[0].partition_columns.iter().map(|column| column.name.clone()).collect()
    }

    async fn choose_slice(&self, cluster: &impl Cluster, report: &mut Report) -> Result<Slice, Fault> {
        let keys = self.stored_keys();
        if keys.is_empty() || (self.scope.limit.is_none() && self.scope.partition.is_none()) {
            return Ok(Slice::default());
        }
        let mut known = std::collections::BTreeSet::new();
        for table in &self.tables {
            let rows = all_rows(cluster, &format!("SHOW PARTITIONS {}", table.name)).await?;
            known.extend(rows.iter().map(|row| cell(row, 0).to_owned()));
        }
        let newest_first = known.iter().rev().filter_map(|name| Some((name, Slice(values_of(name, &keys)?))));
        if let Some(wanted) = &self.scope.partition {
            let values = values_of(wanted.trim().trim_matches('/'), &keys);
            let Some((name, slice)) =
                newest_first.into_iter().find(|(_, slice)| Some(&slice.0) == values.as_ref())
            else {
                let known = listed(&Vec::from_iter(known.iter().rev().cloned()));
                return Err(Fault::Refused(format!("the table has no partition {wanted}. It has: {known}")));
            };
            report.partition = Some(name.clone());
            return Ok(slice);
        }
        // The folder for NULL sorts after every date, and is seldom typical.
        let (usual, odd): (Vec<_>, Vec<_>) = newest_first.partition(|(name, _)| !name.contains("=__"));
        for (name, slice) in usual.into_iter().chain(odd).take(PARTITIONS_TRIED) {
            let probe = match &self.lines {
                Some(lines) => format!("SELECT 1 FROM {lines}{} LIMIT 1", slice.filter(&keys)),
                None => format!(
                    "SELECT 1 FROM {}{} LIMIT 1",
                    self.design.table,
                    slice.filter(&self.design.folders.columns)
                ),
            };
            if refusal(all_rows(cluster, &probe).await)?.is_ok_and(|rows| rows.is_empty()) {
                continue;
            }
            report.partition = Some(name.clone());
            return Ok(slice);
        }
        Ok(Slice::default())
    }
}

impl Slice {
    /// A `WHERE` clause with a space before it, or nothing.
    pub fn filter(&self, keys: &[String]) -> String {
        let test = |(key, value): (&String, &String)| {
            let (key, literal) = (sql::quoted(key), sql::literal(value));
            if value == DEFAULT_PARTITION {
                format!("({key} = {literal} OR {key} IS NULL)")
            } else {
                format!("{key} = {literal}")
            }
        };
        let tests: Vec<String> = keys.iter().zip(&self.0).map(test).collect();
        if tests.is_empty() { String::new() } else { format!(" WHERE {}", tests.join(" AND ")) }
    }
}

/// A `LIMIT` clause with a space before it, or nothing. The engines count it in 32 bits.
pub(super) fn limit_clause(limit: Option<u64>) -> String {
    limit
        .and_then(|limit| i32::try_from(limit).ok())
        .map(|limit| format!(" LIMIT {limit}"))
        .unwrap_or_default()
}
