//! The options that every command which designs a table shares.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use hivesmith_engine::{Choice, Engine, Format, InputKind, Path, Settings};

use crate::avro_options::AvroOptions;
use crate::bigquery_options::BigQueryOptions;
use crate::ddl_options::DdlOptions;
use crate::folder_options::FolderOptions;

#[derive(Args)]
pub struct TableOptions {
    /// Files or folders, or - for standard input. Content tells their kind, not the extension
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,

    /// What you will query, as NAME or DATABASE.NAME [default: named after the input]
    #[arg(short, long, value_name = "NAME")]
    table: Option<String>,

    /// The folder of the files as the engine sees it [default: a placeholder that the engine refuses]
    #[arg(short, long, value_name = "URI")]
    location: Option<String>,

    /// The engine that will run the script [default: hive4, and for BigQuery hive3]
    #[arg(long, value_parser = choice::<Engine>())]
    engine: Option<Engine>,

    /// How the table is stored [default: as the input is]
    #[arg(long, value_parser = choice::<Format>())]
    format: Option<Format>,

    /// Take the records from this path in each JSON document, such as statuses or data.items
    #[arg(long, value_name = "PATH")]
    records: Option<Path>,

    /// Overrule what the content suggests
    #[arg(long, value_name = "KIND", value_parser = choice::<InputKind>())]
    input_kind: Option<InputKind>,

    /// Take the settings, edits and accepted schema from this project file. Other options overrule it
    #[arg(long, value_name = "FILE")]
    pub project: Option<PathBuf>,

    #[command(flatten)]
    ddl: DdlOptions,

    #[command(flatten)]
    folders: FolderOptions,

    #[command(flatten)]
    avro: AvroOptions,

    #[command(flatten)]
    bigquery: BigQueryOptions,
}

impl TableOptions {
    pub fn settings(&self) -> anyhow::Result<Settings> {
        let stored = self.project.as_deref().map(crate::projects::open).transpose()?;
        Ok(self.over(stored.unwrap_or_default()))
    }

    /// Overrules only what was given.
    pub fn over(&self, mut settings: Settings) -> Settings {
        self.engine.iter().for_each(|engine| settings.choose_engine(*engine));
        settings.table = self.table.clone().or(settings.table);
        settings.location = self.location.clone().or(settings.location);
        settings.format = self.format.or(settings.format);
        settings.read.records = self.records.clone().or(settings.read.records);
        settings.read.kind = self.input_kind.or(settings.read.kind);
        self.ddl.apply(&mut settings);
        self.folders.apply(&mut settings);
        self.avro.apply(&mut settings);
        self.bigquery.apply(&mut settings);
        settings
    }

    /// The inputs and the options that `convert` needs to write the files that this script reads.
    pub fn words_for_convert(&self) -> Vec<String> {
        // A relative name that starts with a dash would be taken for an option.
        let inputs = self.inputs.iter().map(|input| match input.to_string_lossy() {
            name if name.len() > 1 && name.starts_with('-') => format!("./{name}"),
            name => name.into_owned(),
        });
        let options = [
            self.engine.map(|engine| format!("--engine={}", engine.name())),
            self.format
                .filter(|format| matches!(format, Format::BigQuery | Format::BigQueryLegacy))
                .map(|format| format!("--format={}", format.name())),
            self.project.as_ref().map(|path| format!("--project={}", path.display())),
            self.records.as_ref().map(|path| format!("--records={path}")),
            self.input_kind.map(|kind| format!("--input-kind={}", kind.name())),
        ];
        inputs
            .chain(options.into_iter().flatten())
            .chain(self.avro.words_for_convert())
            .chain(self.ddl.words_for_convert())
            .collect()
    }
}

pub fn choice<C: Choice>() -> impl TypedValueParser<Value = C> {
    let names = C::ALL.iter().map(|choice| PossibleValue::new(choice.name()).help(choice.title()));
    PossibleValuesParser::new(names)
        .try_map(|name| C::from_name(&name).ok_or("not one of the possible values"))
}
