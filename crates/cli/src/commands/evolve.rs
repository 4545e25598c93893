//! `hivesmith evolve`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::Args;
use hivesmith_engine::avro::{Fault, History, Mode, Verdict};
use hivesmith_engine::{Choice, Engine, Finding, Input, ReadOptions};
use serde::Serialize;

use crate::options::choice;
use crate::{inputs, output, reading};

/// Check whether the versions of an Avro schema read each other's data
///
/// There are two verdicts: that of Apache Avro's own checker, and whether the engine reads the data rightly. The
/// exit code is 1 if either fails.
#[derive(Args)]
pub struct Evolve {
    /// Schemas, data files or folders, oldest first. Add any .avsc file whose types they use
    #[arg(required = true, value_name = "VERSION")]
    versions: Vec<PathBuf>,

    /// Which version has to read which [default: backward-transitive]
    #[arg(long, value_parser = choice::<Mode>())]
    mode: Option<Mode>,

    /// The engine of the second verdict [default: hive4]
    #[arg(long, value_parser = choice::<Engine>())]
    engine: Option<Engine>,

    /// Print {"avro", "engine", "mode", "versions", "findings"} instead
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    avro: bool,
    engine: bool,
    mode: Mode,
    /// The files of each, oldest first.
    versions: Vec<Vec<&'a str>>,
    findings: Vec<FaultReport<'a>>,
}

#[derive(Serialize)]
struct FaultReport<'a> {
    #[serde(flatten)]
    finding: Finding,
    breaks_avro: bool,
    breaks_engine: bool,
    cures: Vec<&'a str>,
}

impl Evolve {
    pub fn run(self) -> Result<ExitCode> {
        let history = self.history()?;
        let (mode, engine) = (self.mode.unwrap_or_default(), self.engine.unwrap_or_default());
        let verdict = history.judge(mode, engine);
        output::write(None, |out| match self.json {
            true => write_json(out, &history, &verdict, mode),
            false => {
                Ok(out.write_all(output::printable(&text(&history, &verdict, mode, engine)).as_bytes())?)
            }
        })?;
        Ok(if verdict.avro && verdict.engine { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    /// The order of the arguments is that of the versions, so each is listed alone.
    fn history(&self) -> Result<History> {
        let (mut found, mut argument_of) = (Vec::new(), Vec::new());
        for (number, argument) in self.versions.chunks(1).enumerate() {
            found.extend(inputs::find(argument)?);
            argument_of.resize(found.len(), number);
        }
        let inputs: Vec<_> =
            (0..).zip(found).map(|(index, (input, origin))| (Input { index, ..input }, origin)).collect();
        let survey = reading::survey(&inputs, &ReadOptions::default())?;
        let other =
            survey.json.files.values().find(|file| !file.input.is_in_folder() || survey.avro.is_empty());
        if let Some(file) = other {
            bail!("{}: this is neither an Avro schema nor an Avro file", file.input.label);
        }
        let mut history = History::of(&survey)?;
        history
            .editions
            .sort_by_key(|edition| edition.files.iter().map(|file| argument_of[file.index as usize]).max());
        Ok(history)
    }
}

fn write_json(out: &mut dyn Write, history: &History, verdict: &Verdict, mode: Mode) -> Result<()> {
    let versions =
        history.editions.iter().map(|edition| edition.files.iter().map(|file| &*file.label).collect());
    let findings = verdict.faults.iter().map(|fault| FaultReport {
        finding: with_cure(fault),
        breaks_avro: fault.breaks_avro,
        breaks_engine: fault.breaks_engine,
        cures: fault.cures.iter().map(|cure| cure.label.as_str()).collect(),
    });
    let (avro, engine) = (verdict.avro, verdict.engine);
    serde_json::to_writer(
        &mut *out,
        &Report { avro, engine, mode, versions: versions.collect(), findings: findings.collect() },
    )?;
    Ok(writeln!(out)?)
}

fn text(history: &History, verdict: &Verdict, mode: Mode, engine: Engine) -> String {
    let mut lines = vec!["Versions, oldest first:".to_owned()];
    let editions = (1..).zip(&history.editions);
    lines.extend(
        editions.map(|(number, edition)| format!("{number:>4}. {} ({})", edition.title, edition.extent())),
    );
    lines.push(format!("{}.\n", mode.title()));
    for fault in &verdict.faults {
        let scope = match (fault.breaks_avro, fault.breaks_engine) {
            (true, false) => format!("\n  {} reads it all the same.", engine.title()),
            (false, true) => "\n  Avro's own checker passes it.".to_owned(),
            _ => String::new(),
        };
        lines.push(format!("{}{scope}\n", Finding { first: None, ..with_cure(fault) }));
    }
    let answer = |passes| if passes { "yes" } else { "NO" };
    lines.push(format!("Avro-compatible: {}", answer(verdict.avro)));
    lines.push(format!("{} reads it: {}\n", engine.title(), answer(verdict.engine)));
    lines.join("\n")
}

fn with_cure(fault: &Fault) -> Finding {
    let mut finding = fault.finding.clone();
    for (index, cure) in fault.cures.iter().enumerate() {
        finding.message += &format!(" {}: {}.", if index == 0 { "Cure" } else { "Or" }, cure.label);
    }
    finding
}
