//! The tables and views that one piece of work makes on a cluster, and the statements that remove them.

use super::{Cluster, Fault, refusal};
use crate::error::Error;
use crate::folders::SPARK_RECURSION;
use crate::path::Path;
use crate::plan::{Column, SqlType, Step, Storage, Table, TableName};
use crate::render::{self, sql};
use crate::target::Engine;

pub const LINE: &str = "hivesmith_line";

/// These would let a `DROP`, or the metastore's own tidying, delete the user's files.
const DELETING_PROPERTIES: [&str; 4] =
    ["external.table.purge", "external", "auto.purge", "partition.retention.period"];

/// Where the work is done. Its names are new, so removing them can remove nothing else.
#[derive(Clone, Debug)]
pub struct Scratch {
    /// The kind of server, which need not be the one that the script is for.
    pub(super) server: Engine,
    pub(super) table: TableName,
    makes_database: bool,
    steps: Vec<Step>,
}

impl Scratch {
    /// `random` sets its names apart from all others. Without a `database` to work in, it makes one.
    pub fn new(server: Engine, random: u64, database: Option<&str>) -> Result<Scratch, Error> {
        let name = format!("hivesmith_scratch_{random:016x}");
        let given =
            database.map(str::trim).filter(|name| !name.is_empty()).map(TableName::database).transpose()?;
        let makes_database = given.is_none();
        let table = TableName { database: given.or(Some(name.clone())), name };
        Ok(Scratch { server, table, makes_database, steps: Vec::new() })
    }

    /// What the caller must run afterwards, however the work ended. Each is harmless if there is nothing to remove.
    pub fn clean_up(&self) -> Vec<String> {
        let drop = |step: &Step| match step {
            Step::Table(table) => Some(format!("DROP TABLE IF EXISTS {}", table.name)),
            Step::View(view) => Some(format!("DROP VIEW IF EXISTS {}", view.name)),
            Step::UnionView(parts) => Some(format!("DROP VIEW IF EXISTS {}", parts.first()?.name)),
            _ => None,
        };
        let database = self.own_database().map(|name| format!("DROP DATABASE IF EXISTS {name}"));
        self.steps.iter().rev().filter_map(drop).chain(database).collect()
    }

    /// Takes only steps that stay within the scratch names and write no data.
    pub(super) fn add(&mut self, mut step: Step) -> Result<(), Error> {
        let own = self.table.to_string();
        let own = own.trim_end_matches('`');
        let is_own = |name: &TableName| name.to_string().starts_with(own);
        let is_safe = match &mut step {
            Step::Comment(_) => return Ok(()),
            Step::Set { .. } => true,
            Step::Table(table) => {
                table
                    .properties
                    .retain(|(key, _)| !DELETING_PROPERTIES.iter().any(|it| key.eq_ignore_ascii_case(it)));
                // A server can be set to make this true unless a table says otherwise.
                table.properties.push((DELETING_PROPERTIES[0].to_owned(), "false".to_owned()));
                is_own(&table.name)
            }
            Step::View(view) => is_own(&view.name),
            Step::UnionView(parts) => parts.iter().all(|view| is_own(&view.name)),
            Step::Statement(text) => {
                let target = text.strip_prefix("MSCK REPAIR TABLE ").or(text.strip_prefix("ALTER TABLE "));
                text.starts_with("ADD JAR ") || target.is_some_and(|rest| rest.starts_with(own))
            }
        };
        if !is_safe {
            return Err(Error::Usage(
                "this script does more than make a table over the files, so it cannot be tried".into(),
            ));
        }
        self.steps.push(step);
        Ok(())
    }

    /// Adds a table of the same files and partitions as `table`, with a row for each line.
    pub(super) fn add_lines_of(&mut self, table: &Table) -> Result<TableName, Error> {
        let name = self.table.with_suffix("lines");
        let columns = vec![Column::new(LINE, Path::default(), SqlType::STRING)];
        let mut lines =
            Table { name: name.clone(), columns, storage: Storage::StoredAs("TEXTFILE"), ..table.clone() };
        if let Storage::Using { options, .. } = &table.storage {
            let mut options: Vec<_> =
                options.iter().filter(|(key, _)| key == SPARK_RECURSION).cloned().collect();
            options.extend(self.reads_documents(table).then(|| ("wholetext".to_owned(), "true".to_owned())));
            lines.storage = Storage::Using { provider: "text", options };
        } else {
            // Otherwise a line would end at the byte 1, which parts fields.
            lines.properties.push(("serialization.last.column.takes.rest".to_owned(), "true".to_owned()));
        }
        let old_name = format!(" {}", table.name);
        let for_lines = |step: &Step| match step {
            Step::Statement(text) if text.contains(&old_name) => {
                Some(Step::Statement(text.replacen(&old_name, &format!(" {name}"), 1)))
            }
            _ => None,
        };
        let partitions: Vec<Step> = self.steps.iter().filter_map(for_lines).collect();
        [Step::Table(lines)].into_iter().chain(partitions).try_for_each(|step| self.add(step))?;
        Ok(name)
    }

    /// Whether the table takes each file as one JSON text.
    pub(super) fn reads_documents(&self, table: &Table) -> bool {
        let Storage::Using { options, .. } = &table.storage else { return false };
        options.iter().any(|(key, _)| Some(key.as_str()) == self.server.target().json.document_option)
    }

    /// What [`Scratch::create`] runs.
    pub(super) fn statements(&self) -> Vec<String> {
        let settings = self.session_settings().iter().map(|setting| format!("SET {setting}"));
        let database = self.own_database().map(|name| format!("CREATE DATABASE {name}"));
        settings.chain(database).chain(self.steps.iter().map(statement)).collect()
    }

    pub(super) async fn create(&self, cluster: &impl Cluster) -> Result<(), Fault> {
        for setting in self.session_settings() {
            // A server may not know a setting, or may forbid it. Most work without.
            let _ = refusal(cluster.execute(&format!("SET {setting}")).await)?;
        }
        if let Some(name) = self.own_database() {
            let made = refusal(cluster.execute(&format!("CREATE DATABASE {name}")).await)?;
            made.map_err(|cause| {
                Fault::Refused(format!("no scratch database could be made, so name one that exists: {cause}"))
            })?;
        }
        for step in &self.steps {
            let ran = refusal(cluster.execute(&statement(step)).await)?;
            ran.map_err(|cause| Fault::Refused(format!("the server refused the script: {cause}")))?;
        }
        Ok(())
    }

    /// The expression for the file that a row comes from.
    pub(super) fn file_name(&self) -> &'static str {
        if self.server == Engine::Spark { "input_file_name()" } else { "INPUT__FILE__NAME" }
    }

    /// With these, a plain `SELECT` goes through the files in order, with no job, and is never held whole.
    fn session_settings(&self) -> &'static [&'static str] {
        match self.server {
            Engine::Spark => {
                &["spark.sql.thriftServer.incrementalCollect=true", "spark.sql.session.timeZone=UTC"]
            }
            _ => &[
                "hive.fetch.task.conversion=more",
                "hive.fetch.task.conversion.threshold=-1",
                "hive.fetch.task.caching=false",
                "hive.input.format=org.apache.hadoop.hive.ql.io.HiveInputFormat",
            ],
        }
    }

    fn own_database(&self) -> Option<String> {
        self.table.database.as_deref().filter(|_| self.makes_database).map(sql::quoted)
    }
}

fn statement(step: &Step) -> String {
    match step {
        Step::Set { key, value, .. } => format!("SET {key}={value}"),
        Step::Statement(text) => text.clone(),
        _ => render::script(&[], std::slice::from_ref(step)).trim_end().trim_end_matches(';').to_owned(),
    }
}
