//! The options for the table's clauses, and the edits that hold for a whole table.

use anyhow::{Context, Result};
use clap::Args;
use hivesmith_engine::Settings;
use hivesmith_engine::edits::{Edit, MixedKinds, Sort};
use hivesmith_engine::schema::Scalar;
use hivesmith_engine::{Choice, Path};

use crate::folder_options::text_of_file;
use crate::options::choice;

#[derive(Args)]
#[command(next_help_heading = "Clauses and columns")]
pub struct DdlOptions {
    /// The JSON SerDe: hcatalog, hive, openx or a class [default: hcatalog on Hive, openx on Athena, none on Spark]
    #[arg(short, long)]
    serde: Option<String>,

    /// An entry of SERDEPROPERTIES. May be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    serde_property: Vec<(String, String)>,

    /// An entry of TBLPROPERTIES. May be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    table_property: Vec<(String, String)>,

    /// The INPUTFORMAT of a JSON table [default: text]
    #[arg(long, value_name = "CLASS")]
    inputformat: Option<String>,

    /// Its OUTPUTFORMAT [default: text]
    #[arg(long, value_name = "CLASS")]
    outputformat: Option<String>,

    /// Start the script with ADD JAR. May be repeated
    #[arg(long, value_name = "URI")]
    jar: Vec<String>,

    /// The table's database, unless --table names one
    #[arg(long, value_name = "NAME")]
    database: Option<String>,

    /// Write IF NOT EXISTS
    #[arg(long)]
    if_not_exists: bool,

    /// Make a managed table. Dropping it deletes the files
    #[arg(long, conflicts_with = "external")]
    managed: bool,

    /// Make an external table, which is the default
    #[arg(long, visible_alias = "isExternalTable")]
    external: bool,

    /// Put only reserved words and odd names in backticks [default: every name]
    #[arg(long, visible_alias = "escapeReservedKeywords")]
    quote_where_needed: bool,

    /// Further words to put in backticks, one on each line
    #[arg(long, visible_alias = "reservedKeywordsFile", value_name = "FILE", value_parser = text_of_file)]
    reserved_words: Option<String>,

    /// The order of columns and fields [default: source]
    #[arg(long, value_parser = choice::<Sort>())]
    sort: Option<Sort>,

    /// What becomes of mixed kinds, in the table or at one path: lossless, text, columns, union or fail. May be repeated
    #[arg(long, value_name = "[PATH=]HANDLER", value_parser = mixed_kinds)]
    mixed_kinds: Vec<Edit>,

    /// Give every field of one type another, such as 'double=decimal(18,4)'. May be repeated
    #[arg(long, value_name = "TYPE=TYPE", value_parser = type_rule)]
    type_rule: Vec<Edit>,
}

impl DdlOptions {
    /// Overrules only what was given.
    pub fn apply(&self, settings: &mut Settings) {
        let options = &mut settings.options;
        options.serde = self.serde.clone().or(options.serde.take());
        options.input_format = self.inputformat.clone().or(options.input_format.take());
        options.output_format = self.outputformat.clone().or(options.output_format.take());
        options.database = self.database.clone().or(options.database.take());
        add_new(&mut options.serde_properties, self.serde_property.iter().cloned());
        add_new(&mut options.table_properties, self.table_property.iter().cloned());
        add_new(&mut options.jars, self.jar.iter().cloned());
        let words = self
            .reserved_words
            .iter()
            .flat_map(|text| text.split(|it: char| it.is_whitespace() || it == '\u{feff}'));
        add_new(&mut options.reserved_words, words.filter(|word| !word.is_empty()).map(str::to_owned));
        options.if_not_exists |= self.if_not_exists;
        options.managed = (options.managed || self.managed) && !self.external;
        options.quote_only_where_needed |= self.quote_where_needed;
        let edits = self.mixed_kinds.iter().chain(&self.type_rule).cloned();
        self.sort.map(Edit::Sort).into_iter().chain(edits).for_each(|edit| settings.edit(edit));
    }

    /// Those that change what `convert` writes.
    pub fn words_for_convert(&self) -> impl Iterator<Item = String> {
        let word = |edit: &Edit| match edit {
            Edit::AllMixedKinds(how) => Some(format!("--mixed-kinds={}", how.name())),
            Edit::MixedKinds(path, Some(how)) => Some(format!("--mixed-kinds={path}={}", how.name())),
            Edit::TypeRule(every, Some(becomes)) => Some(format!("--type-rule={every}={becomes}")),
            _ => None,
        };
        let sort = self.sort.map(|sort| format!("--sort={}", sort.name()));
        sort.into_iter().chain(self.mixed_kinds.iter().chain(&self.type_rule).filter_map(word))
    }
}

fn add_new<T: PartialEq>(known: &mut Vec<T>, items: impl Iterator<Item = T>) {
    for item in items {
        if !known.contains(&item) {
            known.push(item);
        }
    }
}

fn pair(text: &str) -> Result<(String, String)> {
    let (key, value) = text.split_once('=').context("write it as KEY=VALUE")?;
    Ok((key.to_owned(), value.to_owned()))
}

fn mixed_kinds(text: &str) -> Result<Edit> {
    let (path, name) = text.rsplit_once('=').map_or((None, text), |(path, name)| (Some(path), name));
    let how =
        MixedKinds::from_name(name).context("the handlers are lossless, text, columns, union and fail")?;
    Ok(match path {
        Some(path) => Edit::MixedKinds(path.parse::<Path>()?.owner(), Some(how)),
        None => Edit::AllMixedKinds(how),
    })
}

fn type_rule(text: &str) -> Result<Edit> {
    let (every, becomes) = text.split_once('=').context("write it as TYPE=TYPE")?;
    Ok(Edit::TypeRule(every.parse::<Scalar>()?, Some(becomes.parse()?)))
}
