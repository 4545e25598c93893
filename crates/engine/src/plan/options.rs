//! The user's own clauses for the table over the files: SerDe, formats, properties and jars.

use serde::{Deserialize, Serialize};

use super::{Plan, Request, Step, Storage, Table};
use crate::choice::Choice;
use crate::error::Error;
use crate::finding::{Code, Finding, Fix, Severity};
use crate::settings::given;
use crate::target::{JsonStorage, Serde, Support};

const TEXT_INPUT: &str = "org.apache.hadoop.mapred.TextInputFormat";
const TEXT_OUTPUT: &str = "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TableOptions {
    /// For JSON: one of [`crate::target::SERDE_NAMES`], or a class. Without it, the engine's usual reader.
    pub serde: Option<String>,
    pub serde_properties: Vec<(String, String)>,
    pub input_format: Option<String>,
    pub output_format: Option<String>,
    pub table_properties: Vec<(String, String)>,
    /// For `ADD JAR`.
    pub jars: Vec<String>,
    /// Unless the table's name has its own.
    pub database: Option<String>,
    pub if_not_exists: bool,
    /// Dropping a managed table deletes its files.
    pub managed: bool,
    pub quote_only_where_needed: bool,
    /// Further words that are always quoted.
    pub reserved_words: Vec<String>,
}

/// Runs while the only tables in the plan are those over the user's files.
pub(crate) fn apply(plan: &mut Plan, request: &Request, findings: &mut Vec<Finding>) -> Result<(), Error> {
    let options = &request.settings.options;
    let serde = given(&options.serde).map(|name| request.target.engine.serde(name));
    let mut uses_serde = false;
    for step in &mut plan.steps {
        if let Step::Table(table) = step {
            if let (Storage::Serde { class, .. }, Some(serde)) = (&mut table.storage, &serde) {
                (*class, uses_serde) = (serde.class.to_owned(), true);
            }
            add_clauses(table, options)?;
        }
    }
    let mut first = Vec::new();
    for jar in options.jars.iter().map(|jar| jar.trim()).filter(|jar| !jar.is_empty()) {
        first.push(Step::Statement(format!("ADD JAR {}", resource(jar)?)));
    }
    match serde {
        Some(serde) if uses_serde => findings.extend(about_serde(&serde, request, &mut first)),
        Some(Serde { class, .. }) => {
            let message =
                format!("The script does not use {class}, which cannot read these files as they are.");
            findings.push(Finding::warning(Code::Serde, message).fix(Fix::Serde(None)));
        }
        None => {}
    }
    plan.steps.splice(0..0, first);
    if options.managed {
        let message = "The table is managed, as asked. Dropping it deletes the files at its LOCATION.";
        findings.push(Finding::warning(Code::Managed, message));
    }
    Ok(())
}

/// The place of a jar or a file. `ADD` is a command and not SQL, so it has no way to quote.
pub(crate) fn resource(uri: &str) -> Result<&str, Error> {
    let is_safe = |character: char| character.is_alphanumeric() || "/:._-+@%=?&~".contains(character);
    match uri.chars().all(is_safe) && !uri.contains("--") {
        true => Ok(uri),
        false => {
            Err(Error::Usage(format!("ADD cannot take {uri:?}: use a path or URI without spaces or quotes")))
        }
    }
}

fn add_clauses(table: &mut Table, options: &TableOptions) -> Result<(), Error> {
    let (input, output) = (given(&options.input_format), given(&options.output_format));
    if input.or(output).is_some() {
        if !matches!(table.storage, Storage::Serde { .. } | Storage::StoredAs("TEXTFILE")) {
            return Err(Error::Usage(
                "INPUTFORMAT and OUTPUTFORMAT need a JSON table with a SerDe. Name one".to_owned(),
            ));
        }
        table.formats =
            Some((input.unwrap_or(TEXT_INPUT).to_owned(), output.unwrap_or(TEXT_OUTPUT).to_owned()));
    }
    let serde_properties = match &mut table.storage {
        Storage::Serde { properties, .. } | Storage::Using { options: properties, .. } => properties,
        // A SerDe sees the table's properties too.
        Storage::StoredAs(_) | Storage::Handler(_) => &mut table.properties,
    };
    overrule(serde_properties, &options.serde_properties);
    overrule(&mut table.properties, &options.table_properties);
    Ok(())
}

fn overrule(properties: &mut Vec<(String, String)>, own: &[(String, String)]) {
    for (key, value) in own.iter().filter(|(key, _)| !key.trim().is_empty()) {
        properties.retain(|(known, _)| known != key.trim());
        properties.push((key.trim().to_owned(), value.clone()));
    }
}

fn about_serde(serde: &Serde, request: &Request, first: &mut Vec<Step>) -> Vec<Finding> {
    let (class, engine) = (serde.class, request.target.engine);
    let mut findings = Vec::new();
    let jar = match serde.support {
        Support::BuiltIn => return findings,
        Support::Broken(why) => {
            let replacement = match engine.target().json.storage {
                JsonStorage::Serde(class) => class,
                JsonStorage::UsingJson => "its own JSON reader",
            };
            let message =
                format!("{class} cannot load on {}, since {why}. Use {replacement}.", engine.title());
            return vec![Finding::new(Severity::Error, Code::Serde, message).fix(Fix::Serde(None))];
        }
        Support::InJar(artifact) => format!("the jar of {artifact}"),
        Support::Unknown => {
            let message = format!("{class} is not known, so nothing proves that it reads these columns.");
            findings.push(Finding::warning(Code::Serde, message));
            "its jar".to_owned()
        }
    };
    if first.is_empty() {
        first.push(Step::Comment(format!(
            "ADD JAR with the path of {jar}, unless the server already has it."
        )));
        let message =
            format!("{class} is not part of {}. Every session needs ADD JAR with {jar}.", engine.title());
        findings.push(Finding::warning(Code::Serde, message));
    }
    findings
}
