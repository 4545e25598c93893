//! `hivesmith convert`.

use std::io::Write;
use std::path::{self, Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Args;
use hivesmith_engine::convert::{Recipe, Report};
use hivesmith_engine::wording::counted;
use hivesmith_engine::{Conversion, Finding, Input, folders};

use crate::converting::Converting;
use crate::inputs::Origin;
use crate::options::{TableOptions, choice};
use crate::{inputs, output, output_folder, progress, reading};

/// Rewrite JSON or Avro files as JSON Lines or Avro, in the form that the script for them reads
///
/// Give it the options that ddl got. Avro output, and JSON Lines from Avro, hold the project's edits.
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

    /// Write each record with a value that does not fit its column to this file, as JSON Lines, and go on
    /// [default: such a value ends the run]
    #[arg(long, value_name = "FILE")]
    rejects: Option<PathBuf>,
}

impl Convert {
    pub fn run(self) -> Result<ExitCode> {
        let settings = self.table.settings()?;
        let mut inputs = inputs::find(&self.table.inputs)?;
        for file in [&self.output].into_iter().chain(&self.rejects) {
            output::refuse_to_overwrite_input(file, &inputs)?;
        }
        if let Some(rejects) = &self.rejects {
            let is_apart = !path::absolute(rejects)?.starts_with(path::absolute(&self.output)?);
            ensure!(is_apart, "{}: the rejects need a place outside --output", rejects.display());
        }
        let left_out = folders::left_out(&mut inputs);
        // The files are then read twice, which a pipe does not allow.
        let _copies =
            Recipe::needs_survey(self.to, &settings).then(|| inputs::copy_pipes(&mut inputs)).transpose()?;
        let survey = Recipe::needs_survey(self.to, &settings)
            .then(|| reading::survey(&inputs, &settings.read))
            .transpose()?;
        let recipe = Recipe::new(self.to, &survey.unwrap_or_default(), &settings)?;

        let bar = progress::bar(&inputs);
        let converting = Converting { recipe: &recipe, bar: &bar };
        let (records, findings) = match &self.rejects {
            Some(file) => {
                output::write(Some(file), |rejects| self.write(&converting, &inputs, Some(rejects)))?
            }
            None => self.write(&converting, &inputs, None)?,
        };
        bar.finish_and_clear();
        output::say_findings(&Vec::from_iter(left_out.into_iter().chain(findings)));
        output::say(format_args!("Wrote {}.", counted(records, "record")));
        Ok(ExitCode::SUCCESS)
    }

    /// Gives the number of records and the findings. After an error there is no output.
    fn write(
        &self,
        converting: &Converting,
        inputs: &[(Input, Origin)],
        rejects: Option<&mut dyn Write>,
    ) -> Result<(u64, Vec<Finding>)> {
        let conclude = |report: Report| Ok((report.records, report.findings(converting.recipe)?));
        let files: Vec<&Input> = inputs.iter().map(|(input, _)| input).collect();
        if !folders::needs_folders(&files) || self.output == Path::new("-") {
            return output::write(Some(&self.output), |out| match rejects {
                Some(rejects) => conclude(converting.with_rejects(inputs, out, rejects)?),
                None => conclude(converting.to_one_output(inputs, out)?),
            });
        }
        output_folder::write(&self.output, &self.table.inputs, |folder| {
            let paths = folders::converted_paths(&files, self.to).into_iter().map(|path| folder.join(path));
            let Some(rejects) = rejects else {
                return conclude(converting.to_files(&Vec::from_iter(inputs.iter().zip(paths)))?);
            };
            let mut report = Report::default();
            for (input, path) in inputs.chunks(1).zip(paths) {
                report.merge(output::write(Some(&path), |out| converting.with_rejects(input, out, rejects))?);
            }
            conclude(report)
        })
    }
}
