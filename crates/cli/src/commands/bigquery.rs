//! `hivesmith bigquery`.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, Subcommand};
use hivesmith_engine::bigquery::{self, Definition, Handler, TableReference};
use hivesmith_engine::{Design, Format, Survey};
use hivesmith_proxy::bigquery::api::Table;

use crate::bigquery_options::ServiceOptions;
use crate::designing::design_files;
use crate::options::TableOptions;
use crate::{inputs, output};

/// Print the BigQuery side of a design: its schema, its CREATE TABLE, its types, or how a table differs
#[derive(Args)]
pub struct BigQuery {
    #[command(subcommand)]
    part: Part,
}

#[derive(Subcommand)]
enum Part {
    /// The schema file that bq mk and bq load take
    Schema(Printing),
    /// BigQuery's CREATE TABLE
    Create(Printing),
    /// Each field's type in BigQuery, Hive and Avro, whether its filters are pushed down, and a sample query
    Types(Printing),
    /// What a patch can do to a table, what needs ALTER TABLE, and what needs a new table. Exits 1 if it differs
    Diff(Comparing),
}

#[derive(Args)]
struct Printing {
    /// Write to this file and not to stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    table: TableOptions,
}

#[derive(Args)]
struct Comparing {
    /// A schema file, or the JSON of bq show [default: the live table that --bq-table names]
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,

    /// Print the changes as an array of {"field", "what", "remedy", "statement"}
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    printing: Printing,

    #[command(flatten)]
    service: ServiceOptions,
}

impl BigQuery {
    pub fn run(self) -> Result<ExitCode> {
        match &self.part {
            Part::Schema(printing) => printing.print(&printing.design()?.1.definition.schema_json()),
            Part::Create(printing) => printing.print(&printing.design()?.1.create_table()),
            Part::Types(printing) => printing.print(&type_map(&printing.design()?.0)),
            Part::Diff(comparing) => comparing.run(),
        }
    }
}

impl Printing {
    fn design(&self) -> Result<(Design, bigquery::BigQuery)> {
        let mut settings = self.table.settings()?;
        settings.format =
            Some(Handler::chosen(&Survey::default(), &settings).map_or(Format::BigQuery, Handler::format));
        let mut inputs = inputs::find(&self.table.inputs)?;
        self.output.iter().try_for_each(|output| output::refuse_to_overwrite_input(output, &inputs))?;
        let (design, _) = design_files(&mut inputs, &settings, Survey::default())?;
        output::say_findings(&design.findings);
        let bigquery = design.bigquery.clone().context("the design is not for BigQuery")?;
        Ok((design, bigquery))
    }

    fn print(&self, text: &str) -> Result<ExitCode> {
        output::write(self.output.as_deref(), |out| Ok(out.write_all(text.as_bytes())?))?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Comparing {
    fn run(&self) -> Result<ExitCode> {
        let (_, bigquery) = self.printing.design()?;
        let diff = bigquery.diff(&self.existing(&bigquery.reference)?);
        self.printing.print(&if self.json {
            serde_json::to_string(&diff.changes)? + "\n"
        } else {
            diff.to_string()
        })?;
        Ok(if diff.changes.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn existing(&self, reference: &TableReference) -> Result<Definition> {
        if let Some(file) = &self.against {
            let label = file.display().to_string();
            return Ok(Definition::parse(&label, &fs::read_to_string(file).context(label.clone())?)?);
        }
        let client = self
            .service
            .client()?
            .context("give --against FILE, or --bigquery-project for the live table")?;
        ensure!(reference.is_complete(), "name the live table with --bq-table PROJECT.DATASET.TABLE");
        let TableReference { project, dataset, table } = reference.clone();
        let resource =
            client.table(&Table { project, dataset, table }).map_err(|failure| anyhow!(failure.message))?;
        Ok(Definition::parse(&reference.to_string(), &resource)?)
    }
}

fn type_map(design: &Design) -> String {
    let heading = ["Field", "BigQuery", "Hive", "Avro", "Filter pushed down"].map(str::to_owned);
    let rows = design.type_map().into_iter();
    let rows = rows.map(|row| {
        ["  ".repeat(row.depth) + &row.name, row.bigquery, row.hive, row.avro, row.pushdown.to_owned()]
    });
    let mut table = comfy_table::Table::new();
    table.load_style(comfy_table::presets::NOTHING).set_header(heading).add_rows(rows);
    format!(
        "{}\n{}",
        table.trim_fmt(),
        design.sample_query().map(|query| format!("\n{query}")).unwrap_or_default()
    )
}
