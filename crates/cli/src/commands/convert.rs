//! `hivesmith convert`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use hivesmith_engine::Conversion;
use hivesmith_engine::convert::Converter;
use hivesmith_engine::wording::counted;

use crate::options::{TableOptions, choice};
use crate::{inputs, output, progress};

/// Rewrite files that no DDL can read into the form that the script reads
#[derive(Args)]
pub struct Convert {
    #[command(flatten)]
    table: TableOptions,

    /// What to write
    #[arg(long, value_name = "FORMAT", value_parser = choice::<Conversion>())]
    to: Conversion,

    /// The file to write, or - for stdout. It appears only once it is whole
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
}

impl Convert {
    pub fn run(self) -> Result<ExitCode> {
        let settings = self.table.settings();
        let inputs = inputs::find(&self.table.inputs)?;
        output::refuse_to_overwrite_input(&self.output, &inputs)?;
        let report = output::write(Some(&self.output), |out| {
            let bar = progress::bar(&inputs);
            let mut converter = Converter::new(self.to, &settings, out);
            for (input, origin) in &inputs {
                converter.add(input, &mut bar.wrap_read(origin.open(input)?))?;
            }
            Ok(converter.finish()?)
        })?;
        output::say_findings(&report.findings);
        output::say(format_args!("Wrote {}.", counted(report.records, "record")));
        Ok(ExitCode::SUCCESS)
    }
}
