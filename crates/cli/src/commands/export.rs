//! `hivesmith export`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use hivesmith_engine::design;

use crate::options::TableOptions;
use crate::{inputs, output, reading};

/// Print the schema of JSON files, Avro files or a CREATE TABLE as an .avsc
#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    table: TableOptions,

    /// Write to this file and not to stdout
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Export {
    pub fn run(self) -> Result<ExitCode> {
        let settings = self.table.settings()?;
        let inputs = inputs::find(&self.table.inputs)?;
        self.output.iter().try_for_each(|output| output::refuse_to_overwrite_input(output, &inputs))?;
        let survey = reading::survey(&inputs, &settings.read)?;
        let schema = design(&survey, &settings)?.to_avsc(&survey, &settings)?;
        output::write(self.output.as_deref(), |out| Ok(out.write_all(schema.as_bytes())?))?;
        Ok(ExitCode::SUCCESS)
    }
}
