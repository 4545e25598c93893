//! Turns the INPUT arguments into the engine's inputs, and opens them.

use std::cell::Cell;
use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result, anyhow};
use hivesmith_engine::input::is_hidden;
use hivesmith_engine::{Input, Source};
use walkdir::WalkDir;

use crate::reading::cores;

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
            let steps: Vec<_> = entry.path().iter().rev().take(entry.depth()).collect();
            let below = || steps.iter().rev().copied();
            // A file that two arguments reach would count, and convert, twice.
            let mut is_new = || arguments.len() == 1 || seen.insert(absolute.iter().chain(below()).collect());
            if entry.file_type().is_file() && is_new() {
                let path: Vec<_> = name.iter().chain(below()).map(|step| step.to_string_lossy()).collect();
                let (label, path) = (entry.path().to_string_lossy().into_owned(), path.join("/"));
                found.push((label, Some(path), Origin::File { path: entry.into_path(), size: 0 }));
            }
        }
    }
    measure(&mut found)?;
    anyhow::ensure!(
        !found.is_empty(),
        "{}: there is no file to read. Names that start with _ or . are skipped, as Hive does",
        arguments.iter().map(|argument| argument.display().to_string()).collect::<Vec<_>>().join(", "),
    );
    Ok(Input::arrange(found))
}

/// Gives each file its size. For a folder of small Avro files this is a third of all the work, so it is shared out.
fn measure(found: &mut [(String, Option<String>, Origin)]) -> Result<()> {
    const LEAST_SHARE: usize = 500;
    let measure_share = |share: &mut [(String, Option<String>, Origin)]| {
        for (label, _, origin) in share {
            if let Origin::File { path, size } = origin {
                *size = path.metadata().with_context(|| label.clone())?.len();
            }
        }
        Ok(())
    };
    let mut shares = found.chunks_mut(found.len().div_ceil(cores()).max(LEAST_SHARE));
    let own = shares.next().unwrap_or_default();
    thread::scope(|scope| {
        let helpers: Vec<_> = shares.map(|share| scope.spawn(|| measure_share(share))).collect();
        measure_share(own)?;
        helpers
            .into_iter()
            .try_for_each(|helper| helper.join().unwrap_or_else(|_| Err(anyhow!("a thread failed"))))
    })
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
    /// Most reads follow the last one, and need no seek.
    position: Cell<Option<u64>>,
}

impl FileSource {
    pub fn open(path: &Path, size: u64, input: &Input) -> Result<FileSource> {
        Ok(FileSource { file: open(path, input)?, size, position: Cell::new(Some(0)) })
    }
}

impl Source for FileSource {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = &self.file;
        if self.position.take() != Some(offset) {
            file.seek(SeekFrom::Start(offset))?;
        }
        file.read(buffer).inspect(|read| self.position.set(Some(offset + *read as u64)))
    }
}
