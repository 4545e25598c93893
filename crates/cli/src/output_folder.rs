//! A folder of output files, which appears only once it is whole.

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// `fill` gets an empty folder to write into. Nothing that exists is ever replaced.
pub fn write<T>(path: &Path, inputs: &[PathBuf], fill: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    let shown = path.display();
    let is_free = !path.exists() || path.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    ensure!(is_free, "{shown}: the output is a folder of files. Give a new or empty one as --output");
    let context = || format!("cannot write {shown}");
    let path = resolved(path).with_context(context)?;
    for input in inputs {
        let is_inside = input.canonicalize().is_ok_and(|input| path.starts_with(input));
        ensure!(
            !is_inside,
            "{shown} lies inside the input, whose table would read it too. Choose another --output"
        );
    }
    let parent = path.parent().with_context(context)?;
    fs::create_dir_all(parent).with_context(context)?;
    // The leading dot hides it from an engine that already reads the parent.
    let staging = tempfile::Builder::new().prefix(".hivesmith-").tempdir_in(parent).with_context(context)?;
    let partial = staging.path().join("files");
    fs::create_dir(&partial).with_context(context)?;
    let outcome = fill(&partial)?;
    fs::rename(&partial, &path).with_context(context)?;
    Ok(outcome)
}

/// The path with the links resolved in as much of it as exists.
fn resolved(path: &Path) -> Result<PathBuf> {
    let path = path::absolute(path)?;
    let existing = path.ancestors().find(|ancestor| ancestor.exists()).context("no such drive")?;
    Ok(existing.canonicalize()?.components().chain(path.strip_prefix(existing)?.components()).collect())
}
