//! Where results and messages go.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use hivesmith_engine::wording::counted;
use hivesmith_engine::{Finding, Input, Severity};

use crate::inputs::Origin;

/// More notes of one code would scroll the warnings away. `--json` has them all.
const NOTES_PER_CODE: usize = 5;

/// Keys and file names come from outside, so they may not steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

/// A line on stderr.
pub fn say(message: impl Display) {
    // There is nowhere left to report a failure to write to stderr.
    let _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
}

pub fn say_findings(findings: &[Finding]) {
    let mut notes = std::collections::BTreeMap::new();
    for finding in findings {
        let shown = notes.entry(finding.code).or_insert(0);
        *shown += usize::from(finding.severity == Severity::Note);
        if finding.severity != Severity::Note || *shown <= NOTES_PER_CODE {
            say(finding);
        }
    }
    for (code, count) in notes.into_iter().filter(|(_, count)| *count > NOTES_PER_CODE) {
        let more = counted((count - NOTES_PER_CODE) as u64, "more note");
        say(format_args!("note[{}] And {more} like these, which --json lists.", code.name()));
    }
}

pub fn refuse_to_overwrite_input(output: &Path, inputs: &[(Input, Origin)]) -> Result<()> {
    let Ok(output) = output.canonicalize() else { return Ok(()) };
    for (input, origin) in inputs {
        let is_output = matches!(origin, Origin::File { path, .. } if path.canonicalize().is_ok_and(|path| path == output));
        ensure!(
            !is_output,
            "{}: the output would overwrite this input. Choose another --output",
            input.label
        );
    }
    Ok(())
}

/// Writes to stdout, or to a file that appears only once it is whole.
pub fn write<T>(path: Option<&Path>, produce: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let Some(path) = path.filter(|path| *path != Path::new("-")) else {
        return through(io::stdout().lock(), produce);
    };
    let context = || format!("cannot write {}", path.display());
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        // A device or a pipe must be written to, not replaced.
        return through(File::create(path).with_context(context)?, produce);
    }
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder).with_context(context)?;
    // The leading dot hides it from an engine that already reads the folder.
    let partial =
        tempfile::Builder::new().prefix(".hivesmith-").make_in(folder, |name| File::create_new(name));
    let partial = partial.with_context(context)?;
    let outcome = through(partial.as_file(), produce)?;
    partial.persist(&path).with_context(context)?;
    Ok(outcome)
}

fn through<T>(sink: impl Write, produce: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut sink = BufWriter::new(sink);
    let outcome = produce(&mut sink)?;
    sink.flush().context("cannot write the output")?;
    Ok(outcome)
}
