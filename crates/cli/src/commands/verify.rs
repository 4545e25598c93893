//! `hivesmith verify`.

use std::hash::{BuildHasher, RandomState};
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use hivesmith_engine::cluster::{DEFAULT_SAMPLE, Report, Scope, Scratch, Verification};
use hivesmith_engine::{Choice, Settings};

use crate::cluster::{EXIT_CANCELLED, LoginOptions};
use crate::live::Live;
use crate::options::TableOptions;
use crate::{inputs, output, reading};

const EXIT_LOSES_DATA: u8 = 1;

/// Try the table on your cluster, against the data that lies at --location
///
/// It makes the table in a scratch database, compares the raw lines with its rows, and removes what it made. The
/// exit code is 1 if the table loses anything, and 2 if it could not be tried. The engine is the server's own
/// unless --engine or --project names one.
#[derive(Args)]
pub struct Verify {
    /// The server to try it on
    #[arg(long, value_name = "JDBC_URL")]
    hive: String,

    #[command(flatten)]
    login: LoginOptions,

    /// The most lines of JSON to compare, or records to read from each Avro file
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SAMPLE, value_parser = clap::value_parser!(u64).range(1..))]
    sample: u64,

    /// Read every record, and every partition unless one is named
    #[arg(long, conflicts_with = "sample")]
    all: bool,

    /// The partition to read, such as day=2024-01-31/hour=07 [default: the last one with data]
    #[arg(long, value_name = "KEY=VALUE")]
    partition: Option<String>,

    /// Work in this database, which must exist [default: a new one]
    #[arg(long, value_name = "NAME")]
    scratch_database: Option<String>,

    /// Print the report as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    table: TableOptions,
}

impl Verify {
    pub fn run(self) -> Result<ExitCode> {
        let live = Live::open(self.login.config(&self.hive)?)?;
        let server = live.engine;
        let settings = match self.table.project {
            Some(_) => self.table.settings()?,
            None => self.table.over(Settings { engine: server, ..Settings::default() }),
        };
        output::say(format_args!("Trying the script for {} on {}.", settings.engine.title(), live.release));

        let survey = reading::survey(&inputs::find(&self.table.inputs)?, &settings.read)?;
        let scratch =
            Scratch::new(server, RandomState::new().hash_one(()), self.scratch_database.as_deref())?;
        let scope = Scope { limit: (!self.all).then_some(self.sample), partition: self.partition.clone() };
        let verification = Verification::new(&survey, &settings, scratch, scope)?;

        let Some(report) = live.carry_out(verification.run(&live), &verification.clean_up())? else {
            return Ok(ExitCode::from(EXIT_CANCELLED));
        };
        output::write(None, |out| Ok(writeln!(out, "{}", self.text_of(&report)?)?))?;
        Ok(if report.problems.is_empty() { ExitCode::SUCCESS } else { ExitCode::from(EXIT_LOSES_DATA) })
    }

    fn text_of(&self, report: &Report) -> Result<String> {
        if self.json {
            return Ok(serde_json::to_string(report)?);
        }
        let problems =
            report.problems.iter().map(|problem| format!("error[{}] {problem}", problem.kind.name()));
        let notes = report.notes.iter().map(|note| format!("note: {note}"));
        let lines = problems.chain(notes).chain([report.summary()]);
        // File names on the cluster may not steer the terminal.
        Ok(lines.map(|line| line.replace(char::is_control, "\u{fffd}")).collect::<Vec<_>>().join("\n"))
    }
}
