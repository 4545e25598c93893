//! `hivesmith ddl`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use hivesmith_engine::{Choice, Conversion, Design, Finding, design};
use serde::Serialize;

use crate::options::{TableOptions, choice};
use crate::{inputs, output, reading};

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
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,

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
}

impl Ddl {
    pub fn run(self) -> Result<ExitCode> {
        let mut settings = self.table.settings();
        settings.convert = self.converted;
        let inputs = inputs::find(&self.table.inputs)?;
        self.output.iter().try_for_each(|output| output::refuse_to_overwrite_input(output, &inputs))?;
        let design = design(&reading::survey(&inputs, &settings.read)?, &settings)?;

        let Design { script, findings, records, convert, .. } = &design;
        output::write(self.output.as_deref(), |out| {
            if self.json {
                serde_json::to_writer(
                    &mut *out,
                    &Report { script, findings, records: *records, convert: *convert },
                )?;
                Ok(writeln!(out)?)
            } else {
                Ok(out.write_all(script.as_bytes())?)
            }
        })?;
        if !self.json {
            output::say_findings(findings);
        }
        let Some(to) = convert else { return Ok(ExitCode::SUCCESS) };
        output::say(format_args!(
            "\nThe script reads converted files. To make them:\n  {}",
            self.convert_command(*to, &design)?
        ));
        Ok(ExitCode::from(EXIT_NEEDS_CONVERSION))
    }

    fn convert_command(&self, to: Conversion, design: &Design) -> Result<String> {
        let file = Path::new("converted").join(format!("{}.{}", design.table.name, to.name()));
        let mut words = vec!["hivesmith".to_owned(), "convert".to_owned()];
        words.extend(self.table.words_for_convert());
        words.extend(["--to", to.name(), "--output", &file.to_string_lossy()].map(str::to_owned));
        Ok(shlex::try_join(words.iter().map(String::as_str))?)
    }
}
