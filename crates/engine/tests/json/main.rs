//! JSON, from the bytes to the script, with no server.

mod edits;
mod files;
mod limits;
mod numbers;
mod profiles;
mod project;
mod scanner;
mod scripts;

use hivesmith_engine::edits::Slot;
use hivesmith_engine::{
    Code, Design, Error, Finding, Input, Part, ReadOptions, Settings, Survey, Surveyor, design,
};

fn input() -> Input {
    Input { index: 0, label: "t.json".into(), path: Some("t.json".into()) }
}

fn scan_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Survey, Error> {
    let mut surveyor = Surveyor::new(options.clone());
    surveyor.read(&Part::whole(input()), &bytes.as_ref(), &mut |_| {})?;
    Ok(surveyor.survey())
}

fn scan(bytes: impl AsRef<[u8]>) -> Result<Survey, Error> {
    scan_with(bytes, &ReadOptions::default())
}

fn settings() -> Settings {
    Settings { location: Some("/data/t".into()), ..Settings::default() }
}

fn design_of(bytes: impl AsRef<[u8]>, settings: &Settings) -> Result<Design, Error> {
    design(&scan_with(bytes, &settings.read)?, settings)
}

/// Each column as `name type`.
fn columns(design: &Design) -> Vec<String> {
    design.columns.iter().map(|column| format!("{} {}", column.name, column.sql_type.stored_text())).collect()
}

#[track_caller]
fn finding(design: &Design, code: Code) -> &Finding {
    let found = design.findings.iter().find(|finding| finding.code == code);
    found.unwrap_or_else(|| panic!("no {code:?} in {:#?}", design.findings))
}

fn slot(path: &str) -> Slot {
    Slot::original(&path.parse().unwrap())
}
