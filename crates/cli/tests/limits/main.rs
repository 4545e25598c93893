//! Input that is past a limit, or large and within them, given to the command under a cap of 1 GiB.
#![cfg(unix)]

mod growth;
mod refusals;

use std::fs;
use std::process::Command;

/// Processor time, which a busy machine does not use up. An unoptimised build needs a tenth of it.
const SECONDS: u32 = 60;
const KILOBYTES: u32 = 1 << 20;

/// Runs the command in a new folder with these files. Gives its exit code, unless a cap killed it, and its stderr.
fn run_capped(files: &[(impl AsRef<str>, impl AsRef<[u8]>)], arguments: &str) -> (Option<i32>, String) {
    let folder = tempfile::tempdir().unwrap();
    for (path, content) in files {
        let path = folder.path().join(path.as_ref());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    let capped = format!("ulimit -c 0 && ulimit -d {KILOBYTES} && ulimit -t {SECONDS} && exec \"$@\"");
    let mut shell = Command::new("sh");
    shell.args(["-c", &capped, "sh", env!("CARGO_BIN_EXE_hivesmith")]).args(arguments.split(' '));
    let output = shell.current_dir(&folder).output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

fn joined(count: usize, item: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(item)).join(",")
}

/// An Avro schema. Each field is its name and the JSON of its type.
fn avro_record(name: &str, fields: impl IntoIterator<Item = (String, String)>) -> String {
    let fields = fields.into_iter().map(|(name, of)| format!(r#"{{"name":"{name}","type":{of}}}"#));
    format!(r#"{{"type":"record","name":"{name}","fields":[{}]}}"#, Vec::from_iter(fields).join(","))
}
