//! Turns the INPUT arguments into the engine's inputs, and opens them.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hivesmith_engine::input::is_hidden;
use hivesmith_engine::{Input, Source};
use walkdir::WalkDir;

pub enum Origin {
    File {
        path: PathBuf,
        size: u64,
    },
    /// Standard input if there is no path. It can be read only once, from start to end.
    Pipe(Option<PathBuf>),
}

pub fn find(arguments: &[PathBuf]) -> Result<Vec<(Input, Origin)>> {
    let mut found = Vec::new();
    let mut seen = HashSet::new();
    for argument in arguments {
        let label = argument.display().to_string();
        if label == "-" {
            found.extend(
                seen.insert(argument.clone())
                    .then(|| ("standard input".to_owned(), None, Origin::Pipe(None))),
            );
            continue;
        }
        let metadata = argument.metadata().with_context(|| label.clone())?;
        if !metadata.is_file() && !metadata.is_dir() {
            found.push((label, None, Origin::Pipe(Some(argument.clone()))));
            continue;
        }
        let absolute = argument.canonicalize().with_context(|| label.clone())?;
        let name = Path::new(argument.file_name().or(absolute.file_name()).unwrap_or("root".as_ref()));
        let walk = WalkDir::new(argument).follow_links(true).into_iter();
        for entry in
            walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(&entry.file_name().to_string_lossy()))
        {
            let entry = entry?;
            let below = entry.path().strip_prefix(argument)?;
            // A file that two arguments reach would count, and convert, twice.
            if entry.file_type().is_file() && seen.insert(absolute.join(below)) {
                let steps: Vec<_> = name.iter().chain(below).map(|step| step.to_string_lossy()).collect();
                let origin = Origin::File { path: entry.path().to_owned(), size: entry.metadata()?.len() };
                found.push((entry.path().display().to_string(), Some(steps.join("/")), origin));
            }
        }
    }
    anyhow::ensure!(
        !found.is_empty(),
        "{}: there is no file to read. Names that start with _ or . are skipped, as Hive does",
        arguments.iter().map(|argument| argument.display().to_string()).collect::<Vec<_>>().join(", "),
    );
    Ok(Input::arrange(found))
}

/// Puts a temporary file in the place of each pipe. The files go when the result is dropped.
pub fn copy_pipes(inputs: &mut [(Input, Origin)]) -> Result<Vec<tempfile::NamedTempFile>> {
    let mut copies = Vec::new();
    for (input, origin) in inputs.iter_mut().filter(|(_, origin)| origin.size().is_none()) {
        let mut copy = tempfile::NamedTempFile::new().context("cannot make a temporary file")?;
        let size = io::copy(&mut origin.open(input)?, &mut copy).with_context(|| input.label.clone())?;
        *origin = Origin::File { path: copy.path().to_owned(), size };
        copies.push(copy);
    }
    Ok(copies)
}

impl Origin {
    pub fn size(&self) -> Option<u64> {
        match self {
            Origin::File { size, .. } => Some(*size),
            Origin::Pipe(_) => None,
        }
    }

    pub fn open(&self, input: &Input) -> Result<Box<dyn Read + Send>> {
        Ok(match self {
            Origin::File { path, .. } | Origin::Pipe(Some(path)) => Box::new(open(path, input)?),
            Origin::Pipe(None) => Box::new(io::stdin()),
        })
    }
}

fn open(path: &Path, input: &Input) -> Result<File> {
    File::open(path).with_context(|| input.label.clone())
}

/// A file as the engine reads it. Each thread opens its own, so seeking is safe.
pub struct FileSource {
    file: File,
    size: u64,
}

impl FileSource {
    pub fn open(path: &Path, size: u64, input: &Input) -> Result<FileSource> {
        Ok(FileSource { file: open(path, input)?, size })
    }
}

impl Source for FileSource {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = &self.file;
        file.seek(SeekFrom::Start(offset))?;
        file.read(buffer)
    }
}
