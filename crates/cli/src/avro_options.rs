//! The options for Avro input, and the schema file that a script may need.

use std::fs;
use std::path::{self, PathBuf};

use anyhow::Result;
use clap::Args;
use hivesmith_engine::avro::Rename;
use hivesmith_engine::plan::SideFile;
use hivesmith_engine::{Path, Settings};

use crate::output;

#[derive(Args)]
#[command(next_help_heading = "Avro")]
pub struct AvroOptions {
    /// Where the engine will find the reader schema, outside the table's location. The .avsc is written beside
    /// --output, or into the current folder [default: the schema is in the script, if it fits]
    #[arg(long, value_name = "URI")]
    schema_url: Option<String>,

    /// Leave this field out of the table, such as user.password. May be repeated
    #[arg(long, value_name = "PATH")]
    leave_out: Vec<Path>,

    /// Say that an Avro field was renamed, so that both names fill one column. May be repeated
    #[arg(long, value_name = "OLD_PATH=NEW_NAME")]
    renamed: Vec<Rename>,

    /// Where no one schema reads all files, make a table for each group under one view, and do not convert
    #[arg(long)]
    table_per_group: bool,

    /// Do not convert only to give times and decimals inside arrays and maps their values
    #[arg(long)]
    keep_files: bool,
}

impl AvroOptions {
    /// Overrules only what was given.
    pub fn apply(&self, settings: &mut Settings) {
        let avro = &mut settings.avro;
        avro.schema_url = self.schema_url.clone().or(avro.schema_url.take());
        avro.leave_out.extend_from_slice(&self.leave_out);
        avro.renames.extend_from_slice(&self.renamed);
        avro.table_per_group |= self.table_per_group;
        avro.keep_files |= self.keep_files;
    }

    /// Those that change what `convert` writes.
    pub fn words_for_convert(&self) -> impl Iterator<Item = String> {
        let left_out = self.leave_out.iter().map(|path| format!("--leave-out={path}"));
        left_out.chain(self.renamed.iter().map(|rename| format!("--renamed={rename}")))
    }
}

/// Writes each beside the script, or into the current folder. No other file is ever replaced.
pub fn write_side_files(files: &[SideFile], script: Option<&path::Path>, inputs: &[PathBuf]) -> Result<()> {
    let folder = script.filter(|script| script.is_file()).and_then(path::Path::parent).unwrap_or("".as_ref());
    let is_among_data = folder.join(".").canonicalize().is_ok_and(|folder| {
        inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| folder.starts_with(input)))
    });
    for SideFile { name, content } in files {
        // Engines skip a name that starts with an underscore.
        let prefix = if is_among_data { "_" } else { "" };
        let mut path = folder.join(format!("{prefix}{name}"));
        let mut number = 1;
        while path.exists() && !fs::read(&path).is_ok_and(|held| held == content.as_bytes()) {
            number += 1;
            path = folder.join(format!("{prefix}{number}-{name}"));
        }
        output::write(Some(&path), |out| Ok(out.write_all(content.as_bytes())?))?;
        output::say(format_args!("Wrote {}, which the script knows as {name}.", path.display()));
    }
    Ok(())
}
