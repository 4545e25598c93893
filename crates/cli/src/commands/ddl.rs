//! `hivesmith ddl`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Args;
use hivesmith_engine::migrate::Migration;
use hivesmith_engine::{Choice, Conversion, Design, Finding, Input, Settings, Survey};
use serde::Serialize;

use crate::designing::design_files;
use crate::inputs::{self, Origin};
use crate::options::{TableOptions, choice};
use crate::{output, projects};

const EXIT_NEEDS_CONVERSION: u8 = 3;

/// Print the script that makes a table of the files
///
/// The script goes to stdout and the findings to stderr. The exit code is 0 if the script reads the input as it
/// lies, 3 if it reads converted files, and 2 if the input or the usage is at fault.
#[derive(Args)]
pub struct Ddl {
    #[command(flatten)]
    table: TableOptions,

    /// Write the script for converted files, even if the input could be read as it lies
    #[arg(long, value_name = "FORMAT", value_parser = choice::<Conversion>())]
    converted: Option<Conversion>,

    /// Write to this file and not to stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Also write a project file, with these settings and this schema as the accepted one
    #[arg(long, value_name = "FILE")]
    save_project: Option<PathBuf>,

    /// Print {"script", "findings", "records", "convert"} instead
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    script: &'a str,
    findings: &'a [Finding],
    records: u64,
    convert: Option<Conversion>,
    #[serde(skip_serializing_if = "Option::is_none")]
    migration: Option<&'a Migration>,
}

impl Ddl {
    pub fn run(self) -> Result<ExitCode> {
        let design = self.design(self.settings()?, Survey::default())?;
        ensure!(
            design.migration.is_none(),
            "the input holds both a CREATE TABLE and data. To compare them, use hivesmith migrate --from"
        );
        self.print(&design)
    }

    pub fn settings(&self) -> Result<Settings> {
        let settings = self.table.settings()?;
        Ok(Settings { convert: self.converted.or(settings.convert), ..settings })
    }

    /// `known` is what was learnt from other inputs than these.
    pub fn design(&self, mut settings: Settings, known: Survey) -> Result<Design> {
        let mut inputs = inputs::find(&self.table.inputs)?;
        self.refuse_to_overwrite(&inputs)?;
        let (design, survey) = design_files(&mut inputs, &settings, known)?;
        // The process is about to end, and freeing these for thousands of files is a twentieth of its time.
        std::mem::forget((inputs, survey));
        if let Some(path) = &self.save_project {
            settings.accept(&design);
            projects::save(path, &settings)?;
        }
        Ok(design)
    }

    pub fn refuse_to_overwrite(&self, inputs: &[(Input, Origin)]) -> Result<()> {
        self.output
            .iter()
            .chain(&self.save_project)
            .try_for_each(|output| output::refuse_to_overwrite_input(output, inputs))
    }

    pub fn print(&self, design: &Design) -> Result<ExitCode> {
        let Design { script, findings, records, convert, migration, .. } = design;
        output::write(self.output.as_deref(), |out| {
            if self.json {
                serde_json::to_writer(
                    &mut *out,
                    &Report {
                        script,
                        findings,
                        records: *records,
                        convert: *convert,
                        migration: migration.as_ref(),
                    },
                )?;
                Ok(writeln!(out)?)
            } else {
                Ok(out.write_all(script.as_bytes())?)
            }
        })?;
        if !self.json {
            output::say_findings(findings);
        }
        crate::avro_options::write_side_files(
            &design.side_files,
            self.output.as_deref(),
            &self.table.inputs,
        )?;
        let Some(to) = convert else { return Ok(ExitCode::SUCCESS) };
        output::say(format_args!(
            "\nThe script reads converted files. To make them:\n  {}",
            self.convert_command(*to, design)?
        ));
        Ok(ExitCode::from(EXIT_NEEDS_CONVERSION))
    }

    fn convert_command(&self, to: Conversion, design: &Design) -> Result<String> {
        let ending =
            if design.folders.are_converted_apart { String::new() } else { format!(".{}", to.name()) };
        let file = Path::new("converted").join(format!("{}{ending}", design.table.name));
        let mut words = vec!["hivesmith".to_owned(), "convert".to_owned()];
        words.extend(self.table.words_for_convert());
        words.extend(["--to", to.name(), "--output", &file.to_string_lossy()].map(str::to_owned));
        Ok(shlex::try_join(words.iter().map(String::as_str))?)
    }
}
