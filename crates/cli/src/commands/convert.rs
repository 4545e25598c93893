//! `hivesmith convert`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use hivesmith_engine::convert::{Recipe, Report};
use hivesmith_engine::wording::counted;
use hivesmith_engine::{Conversion, Input, folders};

use crate::converting::Converting;
use crate::options::{TableOptions, choice};
use crate::{inputs, output, output_folder, progress, reading};

/// Rewrite files that no DDL can read into the form that the script reads
#[derive(Args)]
pub struct Convert {
    #[command(flatten)]
    table: TableOptions,

    /// What to write
    #[arg(long, value_name = "FORMAT", value_parser = choice::<Conversion>())]
    to: Conversion,

    /// The file to write, or - for stdout. For input with subfolders it is a new folder, with the same layout.
    /// It appears only once it is whole
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
}

impl Convert {
    pub fn run(self) -> Result<ExitCode> {
        let settings = self.table.settings()?;
        let mut inputs = inputs::find(&self.table.inputs)?;
        output::refuse_to_overwrite_input(&self.output, &inputs)?;
        let left_out = folders::left_out(&mut inputs);
        // The files are then read twice, which a pipe does not allow.
        let _copies = Recipe::needs_survey(self.to).then(|| inputs::copy_pipes(&mut inputs)).transpose()?;
        let survey =
            Recipe::needs_survey(self.to).then(|| reading::survey(&inputs, &settings.read)).transpose()?;
        let recipe = Recipe::new(self.to, &survey.unwrap_or_default(), &settings)?;

        let bar = progress::bar(&inputs);
        let converting = Converting { recipe: &recipe, bar: &bar };
        let conclude = |report: Report| Ok((report.records, report.findings(&recipe)?));
        let files: Vec<&Input> = inputs.iter().map(|(input, _)| input).collect();
        let (records, findings) = if folders::needs_folders(&files) && self.output != Path::new("-") {
            output_folder::write(&self.output, &self.table.inputs, |folder| {
                let paths =
                    folders::converted_paths(&files, self.to).into_iter().map(|path| folder.join(path));
                conclude(converting.to_files(&Vec::from_iter(inputs.iter().zip(paths)))?)
            })?
        } else {
            let parts = reading::parts(&inputs, &settings.read)?;
            output::write(Some(&self.output), |out| conclude(converting.to_one_output(&parts, out)?))?
        };
        bar.finish_and_clear();
        output::say_findings(&Vec::from_iter(left_out.into_iter().chain(findings)));
        output::say(format_args!("Wrote {}.", counted(records, "record")));
        Ok(ExitCode::SUCCESS)
    }
}
