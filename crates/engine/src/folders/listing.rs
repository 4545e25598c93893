//! Folders from pasted object URIs, or from the output of `hdfs dfs -ls -R`, `aws s3 ls`, `gsutil ls` or `find`.

use std::collections::BTreeSet;

use hashbrown::HashSet;

use super::tree::{is_partition_folder, is_stray_folder};
use crate::error::Error;
use crate::input::is_hidden;

pub struct Listed {
    pub location: Option<String>,
    /// Below the location.
    pub folders: BTreeSet<String>,
    pub has_stray: bool,
}

struct Entry<'a> {
    line: usize,
    /// `scheme://authority`, the empty text before an absolute path, or nothing before a relative one.
    origin: Option<&'a str>,
    steps: Vec<&'a str>,
    is_folder: bool,
}

/// `tops` are the folders known to lie directly in the location, which help to find it.
pub fn read(text: &str, location: Option<&str>, tops: &[&str]) -> Result<Listed, Error> {
    let entries: Vec<Entry> = (1..).zip(text.lines()).filter_map(|(line, text)| entry(line, text)).collect();
    let parents: HashSet<&[&str]> = entries
        .iter()
        .flat_map(|entry| (0..entry.steps.len()).map(|length| &entry.steps[..length]))
        .collect();
    let leaves: Vec<&Entry> = entries.iter().filter(|entry| !parents.contains(&entry.steps[..])).collect();
    let Some(first) = leaves.first() else {
        return Err(Error::Usage("the listing holds no path. Give a file or folder on each line".to_owned()));
    };
    let guessed = guess_root(&leaves, tops);
    let given = location.map(|location| split(location).1);
    let mut listed = Listed {
        location: (location.map(str::to_owned))
            .or_else(|| first.origin.map(|origin| format!("{origin}/{}", guessed.join("/")))),
        folders: BTreeSet::new(),
        has_stray: false,
    };
    for entry in leaves {
        let below = match given.as_ref().and_then(|root| entry.steps.strip_prefix(&root[..])) {
            Some(below) => below,
            None if given.is_none() || entry.origin.is_none() => &entry.steps[guessed.len()..],
            None => {
                let (line, path) = (entry.line, entry.steps.join("/"));
                return Err(Error::Usage(format!(
                    "line {line} of the listing, {path}, is not below LOCATION"
                )));
            }
        };
        if below.iter().any(|step| is_stray_folder(step)) {
            listed.has_stray = true;
        } else if !below.iter().any(|step| is_hidden(step) || step.ends_with("_$folder$")) {
            listed
                .folders
                .insert(below[..below.len().saturating_sub(usize::from(!entry.is_folder))].join("/"));
        }
    }
    Ok(listed)
}

fn entry(line: usize, text: &str) -> Option<Entry<'_>> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    // Sizes, owners and times come first, and the path may hold spaces.
    let path = match text.find('/') {
        Some(slash) => &text[text[..slash].rfind([' ', '\t']).map_or(0, |space| space + 1)..],
        None if is_partition_folder(text) || text.chars().all(char::is_alphabetic) => text,
        None => return None,
    };
    let path = path.trim_matches(['"', '\'']).trim_end_matches(':');
    let (origin, steps) = split(path);
    let is_folder = path.ends_with('/')
        || !path.contains('/')
        || text.starts_with("drw")
        || is_partition_folder(steps.last()?);
    (!steps.is_empty()).then_some(Entry { line, origin, steps, is_folder })
}

fn split(uri: &str) -> (Option<&str>, Vec<&str>) {
    let path_start = match uri.split_once("://") {
        Some((scheme, rest)) => Some(scheme.len() + "://".len() + rest.find('/').unwrap_or(rest.len())),
        None => uri.find('/').filter(|slash| *slash == 0 || uri[..*slash].ends_with(':')),
    };
    let steps = uri[path_start.unwrap_or(0)..].split('/').filter(|step| !matches!(*step, "" | "."));
    (path_start.map(|start| &uri[..start]), steps.collect())
}

/// The folder that all entries share, up to the first step that belongs to the layout.
fn guess_root<'a>(leaves: &[&Entry<'a>], tops: &[&str]) -> Vec<&'a str> {
    let mut folders =
        leaves.iter().map(|entry| &entry.steps[..entry.steps.len() - usize::from(!entry.is_folder)]);
    let first = folders.next().unwrap_or_default();
    let shared = folders.fold(first.len(), |length, other| {
        first[..length].iter().zip(other).take_while(|(one, other)| one == other).count()
    });
    let is_above = |step: &&str| !is_partition_folder(step) && !tops.contains(step);
    first[..shared].iter().copied().take_while(is_above).collect()
}
