//! `hivesmith serde`.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use hivesmith_engine::own_serde::{declaration, project};
use hivesmith_engine::{Input, Part, Surveyor, design};

use crate::options::TableOptions;
use crate::{inputs, output, output_folder, reading};

/// Write a Maven project for a SerDe of your own, with its DDL
///
/// Only the method that takes the fields out of a record is left to write. The fields are those of the input, or
/// those that you declare. The edits of a project file become the mappings and transforms.
#[derive(Args)]
#[command(mut_arg("inputs", |inputs| inputs.required(false).required_unless_present("fields")))]
pub struct Serde {
    #[command(flatten)]
    table: TableOptions,

    /// Declare the fields in place of an input, such as 'id bigint, tags array<string>'
    #[arg(long, value_name = "LIST", conflicts_with = "inputs")]
    fields: Option<String>,

    /// The SerDe's class with its package [default: named after the table]
    #[arg(long, value_name = "CLASS")]
    class: Option<String>,

    /// The Writable in which a record comes. Any but Text is read from SequenceFiles, or by --input-format
    #[arg(long, value_name = "CLASS")]
    record_class: Option<String>,

    /// The project's folder, which must be new or empty
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

impl Serde {
    pub fn run(self) -> Result<ExitCode> {
        let mut settings = self.table.settings()?;
        settings.own_serde.class = self.class.or(settings.own_serde.class);
        settings.own_serde.record_class = self.record_class.or(settings.own_serde.record_class);
        let survey = match &self.fields {
            Some(fields) => {
                let input = Input { index: 0, label: "--fields".to_owned(), path: None };
                let mut surveyor = Surveyor::new(Default::default());
                surveyor.read(&Part::whole(input), &declaration(fields).as_bytes(), &mut |_| {})?;
                surveyor.survey()
            }
            None => reading::survey(&inputs::find(&self.table.inputs)?, &settings.read)?,
        };
        let project = project(&design(&survey, &settings)?, &survey, &settings)?;
        output_folder::write(&self.output, &self.table.inputs, |folder| {
            for file in &project.files {
                let path = folder.join(&file.name);
                path.parent().map(fs::create_dir_all).transpose()?;
                fs::write(path, &file.content)?;
            }
            Ok(())
        })?;
        output::say_findings(&project.findings);
        output::say(format_args!("Wrote {}. Its README.md has the next steps.", self.output.display()));
        Ok(ExitCode::SUCCESS)
    }
}
