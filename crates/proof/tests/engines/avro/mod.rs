//! Avro files, read back through the scripts that are made for them.

mod converted;
mod evolution;
#[path = "../../../../engine/tests/avro/files.rs"]
mod files;
mod shapes;
mod verdicts;

use anyhow::{Context, Result, ensure};
use files::File;
use hivesmith_engine::{Design, Settings, design};
use proof::{Database, Json};

/// Makes the script for the files, and puts them, converted if it says so, at the table's location.
/// Each path starts with the table's name.
fn prepare(database: &Database, files: &[File], settings: Settings) -> Result<Design> {
    let table = files[0].0.split('/').next().context("a path has a first step")?;
    let settings =
        Settings { engine: database.server().engine(), location: Some(database.location(table)), ..settings };
    let design = design(&files::survey(files)?, &settings)?;
    match design.convert {
        Some(to) => {
            drop(database.write(format!("{table}/converted.avro"), files::convert(files, to, &settings)?)?)
        }
        None => files.iter().try_for_each(|(path, content)| database.write(path, content).map(drop))?,
    }
    Ok(design)
}

fn read_back(
    database: &Database,
    files: &[File],
    settings: Settings,
    rows: serde_json::Value,
) -> Result<Design> {
    let design = prepare(database, files, settings)?;
    database.run_script(&design.script)?;
    expect_rows(database, &format!("SELECT * FROM {}", design.table), rows).context(design.script.clone())?;
    Ok(design)
}

/// In any order. The engines differ in the case of names, in trailing zeros and in whether they print a NULL member.
fn expect_rows(database: &Database, query: &str, rows: serde_json::Value) -> Result<()> {
    let sorted = |rows: Vec<Json>| {
        let mut texts: Vec<String> = rows.into_iter().map(|row| plain(row).to_string()).collect();
        texts.sort();
        texts.join("\n")
    };
    let Json::Array(wanted) = Json::parse(&rows.to_string())? else { anyhow::bail!("the rows are an array") };
    let (got, wanted) = (sorted(database.query_json(query)?), sorted(wanted));
    ensure!(got == wanted, "{query} gave\n{got}\nand not\n{wanted}");
    Ok(())
}

/// Numbers become text, so that a long decimal can be written in a test.
fn plain(value: Json) -> Json {
    match value {
        Json::Number(text) | Json::String(text) if text.contains('.') && text.ends_with('0') => {
            Json::String(text.trim_end_matches('0').trim_end_matches('.').to_owned())
        }
        Json::Number(text) => Json::String(text),
        Json::Array(items) => Json::Array(items.into_iter().map(plain).collect()),
        Json::Object(members) => {
            let held = members.into_iter().filter(|(_, member)| *member != Json::Null);
            Json::Object(held.map(|(name, member)| (name.to_lowercase(), plain(member))).collect())
        }
        other => other,
    }
}
