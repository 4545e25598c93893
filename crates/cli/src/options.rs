//! The options that every command which designs a table shares.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use hivesmith_engine::{Choice, Engine, Format, InputKind, Path, ReadOptions, Settings};

#[derive(Args)]
pub struct TableOptions {
    /// Files or folders, or - for standard input. Content tells their kind, not the extension
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,

    /// What you will query, as NAME or DATABASE.NAME [default: named after the input]
    #[arg(long, value_name = "NAME")]
    table: Option<String>,

    /// The folder of the files as the engine sees it [default: a placeholder that the engine refuses]
    #[arg(long, value_name = "URI")]
    location: Option<String>,

    /// The engine that will run the script [default: hive4]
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
}

impl TableOptions {
    pub fn settings(&self) -> Settings {
        Settings {
            engine: self.engine.unwrap_or_default(),
            table: self.table.clone(),
            location: self.location.clone(),
            format: self.format,
            read: ReadOptions { records: self.records.clone(), kind: self.input_kind },
            ..Settings::default()
        }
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
            self.records.as_ref().map(|path| format!("--records={path}")),
            self.input_kind.map(|kind| format!("--input-kind={}", kind.name())),
        ];
        inputs.chain(options.into_iter().flatten()).collect()
    }
}

pub fn choice<C: Choice>() -> impl TypedValueParser<Value = C> {
    let names = C::ALL.iter().map(|choice| PossibleValue::new(choice.name()).help(choice.title()));
    PossibleValuesParser::new(names)
        .try_map(|name| C::from_name(&name).ok_or("not one of the possible values"))
}
