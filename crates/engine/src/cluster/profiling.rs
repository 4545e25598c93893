//! Profiles JSON where it lies. The engine's own tasks run Hivesmith through `TRANSFORM`, and each returns a profile.

use super::sample::add_all_lines;
use super::scratch::LINE;
use super::{Cluster, Fault, Scratch, Task, cell, refusal};
use crate::error::Error;
use crate::input::Input;
use crate::plan::{Step, TableName, resource};
use crate::profile::stored::Merger;
use crate::render::{self, sql};
use crate::scan::next_value_start;
use crate::settings::ReadOptions;
use crate::target::Engine;

/// Streamed lines are scanned in batches of about this size.
const BATCH_BYTES: usize = 8 << 20;

/// A batch ends only between records, so one document must fit in memory.
const MOST_BATCH_BYTES: usize = 256 << 20;

pub struct Profiling {
    scratch: Scratch,
    lines: TableName,
    task: Task,
    /// Where the server finds Hivesmith's binary.
    program: Option<String>,
}

pub struct Profiled {
    /// The merged profile.
    pub text: String,
    /// How many of the engine's tasks gave one.
    pub tasks: u64,
    /// Why the lines had to be streamed through the client after all.
    pub refusal: Option<String>,
}

impl Profiling {
    /// Without a `program`, the lines are streamed.
    pub fn new(
        location: &str,
        program: Option<&str>,
        read: &ReadOptions,
        with_samples: bool,
        mut scratch: Scratch,
    ) -> Result<Profiling, Error> {
        let (lines, location) = add_all_lines(&mut scratch, location)?;
        let task = Task {
            location,
            escapes_names: scratch.server == Engine::Spark,
            read: read.clone(),
            with_samples,
        };
        let program = program.map(str::trim).filter(|uri| !uri.is_empty()).map(resource).transpose()?;
        Ok(Profiling { scratch, lines, task, program: program.map(str::to_owned) })
    }

    /// What the caller must run afterwards, however [`Profiling::run`] ended.
    pub fn clean_up(&self) -> Vec<String> {
        self.scratch.clean_up()
    }

    /// The same work, for the user to run.
    pub fn script(&self) -> Result<String, Error> {
        let transform = self
            .transform()
            .ok_or_else(|| Error::Usage("the script needs the program's place".to_owned()))?;
        let header = "Each row of the result is a profile. Save the rows as lines, for example with beeline \
                      --silent=true --showHeader=false --outputformat=tsv2, and give that file to hivesmith ddl.";
        let statements = self.scratch.statements().into_iter().chain(transform).chain(self.clean_up());
        Ok(render::script(&[header.to_owned()], &Vec::from_iter(statements.map(Step::Statement))))
    }

    /// `scan` carries out [`Task::run`] on a batch of rows, for a cluster that runs no program.
    pub async fn run(
        &self,
        cluster: &impl Cluster,
        scan: impl AsyncFn(&Task, String) -> Result<String, Fault>,
    ) -> Result<Profiled, Fault> {
        self.scratch.create(cluster).await?;
        let mut refused = None;
        if let Some(statements) = self.transform() {
            cluster.announce("Profiling beside the data");
            match refusal(self.run_tasks(cluster, statements).await)? {
                Ok(profiled) => return Ok(profiled),
                Err(why) => refused = Some(why),
            }
        }
        cluster.announce("Streaming the lines");
        Ok(Profiled { text: self.stream(cluster, scan).await?, tasks: 0, refusal: refused })
    }

    fn transform(&self) -> Option<[String; 2]> {
        let program = self.program.as_deref()?;
        let command = format!("{} profile --task {}", program.rsplit('/').next()?, self.task.to_argument());
        // Spark allows the file's name only in a plain projection.
        let rows = format!(
            "(SELECT {} AS hivesmith_file, {LINE} FROM {}) lines",
            self.scratch.file_name(),
            self.lines
        );
        let query = format!(
            "SELECT TRANSFORM(hivesmith_file, {LINE})\nUSING {} AS profile\nFROM {rows}",
            sql::literal(&command)
        );
        Some([format!("ADD FILE {program}"), query])
    }

    async fn run_tasks(
        &self,
        cluster: &impl Cluster,
        [add_file, query]: [String; 2],
    ) -> Result<Profiled, Fault> {
        cluster.execute(&add_file).await?;
        let (mut result, mut merger, mut tasks) = (cluster.query(&query).await?, self.merger(), 0);
        loop {
            let rows = cluster.fetch(&mut result).await?;
            if rows.is_empty() {
                return Ok(Profiled { text: self.finish(merger)?, tasks, refusal: None });
            }
            tasks += rows.len() as u64;
            rows.iter().try_for_each(|row| merger.add(cell(row, 0).as_bytes())).map_err(Fault::Refused)?;
        }
    }

    async fn stream(
        &self,
        cluster: &impl Cluster,
        scan: impl AsyncFn(&Task, String) -> Result<String, Fault>,
    ) -> Result<String, Fault> {
        let query = format!("SELECT {}, {LINE} FROM {}", self.scratch.file_name(), self.lines);
        let (mut result, mut merger, mut batch) =
            (cluster.query(&query).await?, self.merger(), String::new());
        loop {
            let rows = cluster.fetch(&mut result).await?;
            for row in &rows {
                if batch.len() > BATCH_BYTES && is_between_records(&batch, cell(row, 1)) {
                    let profile = scan(&self.task, std::mem::take(&mut batch)).await?;
                    merger.add(profile.as_bytes()).map_err(Fault::Refused)?;
                } else if batch.len() > MOST_BATCH_BYTES {
                    let cause = format!(
                        "{} holds a document of over {} MiB, which cannot be streamed",
                        cell(row, 0),
                        MOST_BATCH_BYTES >> 20
                    );
                    return Err(Fault::Refused(cause));
                }
                batch.extend([cell(row, 0), "\t", cell(row, 1), "\n"]);
            }
            if rows.is_empty() {
                merger.add(scan(&self.task, batch).await?.as_bytes()).map_err(Fault::Refused)?;
                return self.finish(merger);
            }
        }
    }

    fn merger(&self) -> Merger {
        Merger::new(&Input { index: 0, label: self.task.location.clone(), path: None })
    }

    fn finish(&self, merger: Merger) -> Result<String, Fault> {
        match merger.profile.records() {
            0 => Err(Fault::Refused(format!("there is no record at {}", self.task.location))),
            _ => Ok(merger.profile.to_text(self.task.with_samples)),
        }
    }
}

fn is_between_records(batch: &str, next_line: &str) -> bool {
    let ends = [batch.trim_end().bytes().last(), Some(b'\n'), next_line.bytes().next()];
    next_value_start(&Vec::from_iter(ends.into_iter().flatten())).is_some()
}
