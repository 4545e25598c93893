//! `hivesmith check`.

use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Args;
use hivesmith_engine::project::{self, Drift};
use hivesmith_engine::wording::counted;
use hivesmith_engine::{Settings, Survey};

use crate::designing::design_files;
use crate::options::TableOptions;
use crate::{inputs, output, projects};

/// Compare new data with a project's accepted schema
///
/// The exit code is 1 if the data has new paths, or values that no longer fit their type. Absent fields, the order
/// of keys and new partitions do not count.
#[derive(Args)]
#[command(mut_arg("project", |project| project.required(true)))]
pub struct Check {
    /// Widen the accepted schema to fit the data, and exit with 0. It makes the project if there is none
    #[arg(long)]
    accept: bool,

    /// Print {"drift", "records", "findings"} on stdout
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    table: TableOptions,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        let path = self.table.project.as_deref().context("--project is needed")?;
        let is_new = self.accept && !path.exists();
        let mut stored = if is_new { self.table.over(Settings::default()) } else { projects::open(path)? };
        let settings = self.table.over(stored.clone());
        let (design, survey) = design_files(
            &mut inputs::find(&self.table.inputs)?,
            &Settings { edits: settings.edits.without_failing(), ..settings.clone() },
            Survey::default(),
        )?;
        let report = match self.accept && settings.accepted.is_empty() {
            true => Drift { drift: false, records: design.records, findings: Vec::new() },
            false => project::check(&design, &survey, &settings)?,
        };
        if self.accept {
            stored.accept(&design);
            projects::save(path, &stored)?;
        }
        if self.json {
            output::write(None, |out| Ok(writeln!(out, "{}", serde_json::to_string(&report)?)?))?;
        } else {
            output::say_findings(&report.findings);
            let outcome = match (self.accept, report.drift) {
                (true, _) => "Accepted the schema of",
                (false, true) => "The accepted schema no longer fits. Checked",
                (false, false) => "No drift in",
            };
            output::say(format_args!("{outcome} {}.", counted(report.records, "record")));
        }
        Ok(if report.drift && !self.accept { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}
