//! Folders, copies, imported statements and migrations, as far as they can be judged without a server.

mod bigquery;
mod bigquery_shapes;
mod copies;
mod folders;
mod import;
mod migrate;

use hivesmith_engine::{Code, Design, Error, Input, Part, Settings, Surveyor, design};

/// Each file is its path and its text.
fn design_of(files: &[(&str, &str)], settings: &Settings) -> Result<Design, Error> {
    let files = files.iter().map(|(path, text)| (path.to_string(), Some(path.to_string()), text.as_bytes()));
    let mut surveyor = Surveyor::new(settings.read.clone());
    for (input, content) in Input::arrange(files) {
        surveyor.read(&Part::whole(input), &content, &mut |_| {})?;
    }
    design(&surveyor.survey(), settings)
}

fn at(location: &str) -> Settings {
    Settings { location: Some(location.to_owned()), ..Settings::default() }
}

fn has(design: &Design, code: Code) -> bool {
    design.findings.iter().any(|finding| finding.code == code)
}

/// The script without its comments and blank lines.
fn statements(design: &Design) -> String {
    let lines = design.script.lines().filter(|line| !line.is_empty() && !line.starts_with("--"));
    Vec::from_iter(lines).join("\n")
}

fn columns(design: &Design) -> Vec<String> {
    design.columns.iter().map(|column| format!("{} {}", column.name, column.sql_type.stored_text())).collect()
}
