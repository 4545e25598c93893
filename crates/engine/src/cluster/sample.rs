//! The first lines of the JSON files at a location, to stand in for files that the user would download.

use percent_encoding::percent_decode_str;

use super::scratch::LINE;
use super::verify::limit_clause;
use super::{Cluster, Fault, Scratch, cell};
use crate::error::Error;
use crate::folders::{self, SPARK_RECURSION};
use crate::plan::{Storage, Table, TableName};
use crate::target::Engine;

/// The page holds the sample in memory, and a line can be a whole document.
const MOST_BYTES: usize = 64 << 20;

pub struct Sampling {
    scratch: Scratch,
    lines: TableName,
    location: String,
    limit: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SampleFile {
    /// As if the folder at the location had been dropped, so that its subfolders show the partitions.
    pub path: String,
    pub text: String,
}

impl Sampling {
    pub fn new(location: &str, limit: u64, mut scratch: Scratch) -> Result<Sampling, Error> {
        let (lines, location) = add_all_lines(&mut scratch, location)?;
        Ok(Sampling { lines, scratch, location, limit })
    }

    /// What the caller must run afterwards, however [`Sampling::run`] ended.
    pub fn clean_up(&self) -> Vec<String> {
        self.scratch.clean_up()
    }

    pub async fn run(&self, cluster: &impl Cluster) -> Result<Vec<SampleFile>, Fault> {
        cluster.announce("Reading the first lines");
        self.scratch.create(cluster).await?;
        let (file, limit) = (self.scratch.file_name(), limit_clause(Some(self.limit)));
        let mut result = cluster.query(&format!("SELECT {file}, {LINE} FROM {}{limit}", self.lines)).await?;
        let (mut files, mut bytes) = (Vec::<SampleFile>::new(), 0);
        while bytes < MOST_BYTES {
            let rows = cluster.fetch(&mut result).await?;
            if rows.is_empty() {
                break;
            }
            for row in &rows {
                let below =
                    below_location(cell(row, 0), &self.location, self.scratch.server == Engine::Spark);
                let folder = self.location.rsplit('/').next().unwrap_or_default();
                let (path, line) = (format!("{folder}/{below}"), cell(row, 1));
                bytes += line.len();
                match files.last_mut().filter(|file| file.path == path) {
                    Some(file) => file.text.extend([line, "\n"]),
                    None if ["Obj\u{1}", "PAR1", "ORC"].iter().any(|magic| line.starts_with(magic)) => {
                        return Err(Fault::Refused(format!("{path} is not text. Only JSON can be sampled")));
                    }
                    None => files.push(SampleFile { path, text: format!("{line}\n") }),
                }
            }
        }
        if files.is_empty() {
            Err(Fault::Refused(format!("there are no lines at {}", self.location)))
        } else {
            Ok(files)
        }
    }
}

/// Adds a table of every line below the location. Returns its name, and the location without a last slash.
pub(super) fn add_all_lines(scratch: &mut Scratch, location: &str) -> Result<(TableName, String), Error> {
    let location = location.trim().trim_end_matches('/').to_owned();
    if path_of(&location).is_empty() {
        return Err(Error::Usage("this needs the location of a folder on the cluster".into()));
    }
    let storage = if scratch.server == Engine::Spark {
        Storage::Using { provider: "text", options: vec![(SPARK_RECURSION.to_owned(), "true".to_owned())] }
    } else {
        scratch.add(folders::recursion())?;
        Storage::StoredAs("TEXTFILE")
    };
    let files = Table::new(scratch.table.clone(), Vec::new(), storage, Some(location.clone()));
    Ok((scratch.add_lines_of(&files)?, location))
}

pub(super) fn below_location(uri: &str, location: &str, is_escaped: bool) -> String {
    let uri = if is_escaped { percent_decode_str(uri).decode_utf8_lossy() } else { uri.into() };
    let below = uri.split_once(&format!("{}/", path_of(location))).or(uri.rsplit_once('/'));
    let path = below.map_or(&*uri, |(_, below)| below);
    // The server has unpacked it, and the old ending would say otherwise.
    [".gz", ".bz2", ".zst", ".deflate", ".snappy"]
        .iter()
        .find_map(|ending| path.strip_suffix(ending))
        .unwrap_or(path)
        .to_owned()
}

/// The server may add a scheme and a host, or write `file:///` as `file:/`.
fn path_of(location: &str) -> &str {
    location.split_once(":/").map_or(location, |(_, rest)| rest).trim_start_matches('/')
}
