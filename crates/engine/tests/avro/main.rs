//! Avro through the engine's public API. What needs a server is in `crates/proof`.

mod cases;
mod damaged;
mod evolution;
mod files;
mod from_json;
mod property;
mod reading;

use hivesmith_engine::avro::{History, Mode, Verdict};
use hivesmith_engine::{Code, Design, Engine, Finding, Settings, design};

fn history(files: &[files::File]) -> History {
    History::of(&files::survey(files).unwrap()).unwrap()
}

fn judge(files: &[files::File], mode: Mode) -> Verdict {
    history(files).judge(mode, Engine::Hive4)
}

fn designed(files: &[files::File], settings: &Settings) -> Design {
    design(&files::survey(files).unwrap(), settings).unwrap()
}

fn finding(design: &Design, code: Code) -> &Finding {
    design
        .findings
        .iter()
        .find(|finding| finding.code == code)
        .unwrap_or_else(|| panic!("no {code:?} in {:#?}", design.findings))
}

fn schema_file<'a>(path: &'a str, schema: &serde_json::Value) -> files::File<'a> {
    (path, schema.to_string().into_bytes())
}

fn columns(design: &Design) -> Vec<String> {
    design.columns.iter().map(|column| format!("{} {}", column.name, column.sql_type.stored_text())).collect()
}
