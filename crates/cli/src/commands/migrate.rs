//! `hivesmith migrate`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Args;
use hivesmith_engine::migrate::Method;
use hivesmith_engine::{InputKind, ReadOptions};

use super::ddl::Ddl;
use crate::folder_options::text_of_file;
use crate::{EXIT_REFUSED, inputs, reading};

/// Print the script that brings an existing table up to date with new data
///
/// No column is dropped or narrowed, and no file is deleted. The script starts with the differences. The exit
/// codes are those of ddl, and 2 also means that no safe script can be written without more input.
#[derive(Args)]
pub struct Migrate {
    /// The table's CREATE TABLE, a whole script, or the output of SHOW CREATE TABLE. A view needs its table too
    #[arg(long, required = true, value_name = "FILE")]
    from: Vec<PathBuf>,

    /// The output of SHOW PARTITIONS, for a table that has to be made again. A line may end in a location
    #[arg(long, value_name = "FILE", value_parser = text_of_file)]
    partitions: Option<String>,

    #[command(flatten)]
    ddl: Ddl,
}

impl Migrate {
    pub fn run(self) -> Result<ExitCode> {
        let statements = inputs::find(&self.from)?;
        self.ddl.refuse_to_overwrite(&statements)?;
        let as_sql = ReadOptions { kind: Some(InputKind::Ddl), ..ReadOptions::default() };
        let old = reading::survey(&statements, &as_sql)?;
        let mut settings = self.ddl.settings()?;
        settings.old_partitions = self.partitions.or(settings.old_partitions);
        let design = self.ddl.design(settings, old)?;
        let method = design.migration.as_ref().map(|migration| migration.method);
        ensure!(method.is_some(), "the input holds no data to compare the table with");
        let code = self.ddl.print(&design)?;
        Ok(if method == Some(Method::Blocked) { ExitCode::from(EXIT_REFUSED) } else { code })
    }
}
