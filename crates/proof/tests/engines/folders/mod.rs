//! Tables over folders, their columnar copies, and migrations of both.

mod avro;
mod copies;
mod layouts;
mod migrations;
mod stored;

use std::fs;

use anyhow::{Context, Result};
use hivesmith_engine::{Design, Input, Part, Settings, Survey, Surveyor, design};
use proof::Database;

/// A table, and the folder of the same name that holds its files.
struct Site<'a> {
    database: &'a Database,
    name: &'a str,
    settings: Settings,
    /// The files that the user has at hand, which need not be all.
    chosen: Vec<String>,
}

impl<'a> Site<'a> {
    fn new(database: &'a Database, name: &'a str) -> Site<'a> {
        let engine = database.server().engine();
        let (table, location) = (Some(name.to_owned()), Some(database.location(name)));
        Site {
            database,
            name,
            settings: Settings { engine, table, location, ..Settings::default() },
            chosen: Vec::new(),
        }
    }

    /// Puts a file in the folder, where Hivesmith does not see it.
    fn unseen(&self, path: &str, content: impl AsRef<[u8]>) -> Result<()> {
        self.database.write(format!("{}/{path}", self.name), content).map(drop)
    }

    fn seen(&mut self, path: &str, content: impl AsRef<[u8]>) -> Result<()> {
        self.chosen.push(format!("{}/{path}", self.name));
        self.unseen(path, content)
    }

    /// Makes the table from the chosen files, and forgets them.
    fn create(&mut self) -> Result<Design> {
        let design = design(&self.survey(None)?, &self.settings)?;
        self.chosen.clear();
        self.run(design)
    }

    /// As a user would, who gives only the engine, the statement and the new files.
    fn plan_migration(&self, statement: &str) -> Result<Design> {
        let Settings { engine, old_partitions, .. } = self.settings.clone();
        Ok(design(
            &self.survey(Some(statement))?,
            &Settings { engine, old_partitions, ..Settings::default() },
        )?)
    }

    fn migrate(&mut self, statement: &str) -> Result<Design> {
        let design = self.plan_migration(statement)?;
        self.chosen.clear();
        self.run(design)
    }

    fn run(&self, design: Design) -> Result<Design> {
        self.database.run_script(&design.script).with_context(|| design.script.clone())?;
        Ok(design)
    }

    fn survey(&self, statement: Option<&str>) -> Result<Survey> {
        let mut files =
            Vec::from_iter(statement.map(|text| ("old.sql".to_owned(), None, text.as_bytes().to_vec())));
        for path in &self.chosen {
            files.push((path.clone(), Some(path.clone()), fs::read(self.database.path(path))?));
        }
        let mut surveyor = Surveyor::new(self.settings.read.clone());
        for (input, content) in Input::arrange(files) {
            surveyor.read(&Part::whole(input), &&content[..], &mut |_| {})?;
        }
        Ok(surveyor.survey())
    }

    /// What the engine prints for the table, and for any others.
    fn shown(&self, suffixes: &[&str]) -> Result<String> {
        let names = [""].iter().chain(suffixes).map(|suffix| format!("{}{suffix}", self.name));
        let printed = names.map(|name| self.lines(&format!("SHOW CREATE TABLE {name}")));
        Ok(printed.collect::<Result<Vec<_>>>()?.concat().join("\n"))
    }

    /// Each row as its cells with a bar between them. They are sorted here, since `ORDER BY` would start a job.
    fn rows(&self, columns: &str) -> Result<Vec<String>> {
        self.rows_of("", columns)
    }

    fn rows_of(&self, suffix: &str, columns: &str) -> Result<Vec<String>> {
        let mut rows = self.lines(&format!("SELECT {columns} FROM {}{suffix}", self.name))?;
        rows.sort();
        Ok(rows)
    }

    fn lines(&self, query: &str) -> Result<Vec<String>> {
        Ok(self.database.query_text(query)?.iter().map(|row| row.join("|")).collect())
    }
}
