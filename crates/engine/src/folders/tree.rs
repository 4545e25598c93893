//! The folders below `LOCATION` that hold files.

use std::collections::BTreeMap;
use std::ops::Bound;

use hashbrown::HashSet;

use super::{FolderSettings, dates, keyed, listing};
use crate::choice::Choice;
use crate::error::Error;
use crate::input::Input;
use crate::render::LOCATION_PLACEHOLDER;
use crate::settings::Conversion;

/// Where Kafka Connect keeps files that it is still writing.
const STRAY_FOLDER: &str = "+tmp";

#[derive(Debug, Default)]
pub struct Tree {
    /// As given, or as a listing shows it.
    pub location: Option<String>,
    /// Each folder that holds files, with the chosen ones. `LOCATION` itself is the empty path.
    pub folders: BTreeMap<String, Vec<u32>>,
    pub mapping: Vec<(String, String)>,
    pub lists_stray: bool,
}

impl Tree {
    pub fn new(inputs: &[&Input], settings: &FolderSettings, location: Option<&str>) -> Result<Tree, Error> {
        let under = settings.under.as_deref().unwrap_or_default().trim().trim_matches('/');
        if under.split('/').any(|step| step == "..") {
            return Err(Error::Usage(format!("{under:?} does not lie below LOCATION")));
        }
        let is_one_folder = is_one_folder(inputs);
        let mut tree = Tree { location: location.map(str::to_owned), ..Tree::default() };
        for input in inputs {
            let folder = place(input, is_one_folder).rsplit_once('/').map_or("", |(folder, _)| folder);
            tree.folders.entry(join(under, folder)).or_default().push(input.index);
        }
        if let Some(text) = settings.listing.as_deref().filter(|text| !text.trim().is_empty()) {
            let tops: Vec<&str> = tree.folders.keys().filter_map(|path| path.split('/').next()).collect();
            let listed = listing::read(text, location, &tops)?;
            // Files chosen without their folders are a sample, and the listing tells where such files lie.
            tree.folders.retain(|folder, _| !folder.is_empty());
            for folder in listed.folders {
                tree.folders.entry(folder).or_default();
            }
            (tree.location, tree.lists_stray) = (listed.location, listed.has_stray);
        }
        let base = join(tree.location.as_deref().unwrap_or(LOCATION_PLACEHOLDER), under);
        let mut chosen: Vec<&str> = inputs
            .iter()
            .filter(|input| input.is_in_folder())
            .filter_map(|input| input.chosen_name())
            .collect();
        chosen.dedup();
        tree.mapping = (chosen.into_iter())
            .map(|name| (format!("{name}/"), join(&base, if is_one_folder { "" } else { name })))
            .collect();
        Ok(tree)
    }

    /// A folder that holds both files and folders with files.
    pub fn mixed_folder(&self) -> Option<&str> {
        let has_subfolders = |folder: &&String| {
            let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
            let mut after = self.folders.range::<str, _>((Bound::Excluded(&*prefix), Bound::Unbounded));
            after.next().is_some_and(|(next, _)| next.starts_with(&prefix))
        };
        self.folders.keys().find(has_subfolders).map(String::as_str)
    }
}

/// One chosen folder stands for `LOCATION`. Several folders or files lie side by side in it.
fn is_one_folder(inputs: &[&Input]) -> bool {
    let first = inputs.first().and_then(|input| input.chosen_name());
    inputs.iter().all(|input| input.is_in_folder() && input.chosen_name() == first)
}

fn place(input: &Input, is_one_folder: bool) -> &str {
    let path = input.path.as_deref().unwrap_or_default();
    path.split_once('/').filter(|_| is_one_folder).map_or(path, |(_, below)| below)
}

/// What the table is named after: what was chosen, or the location if that was several of its partitions.
pub fn name<'a>(inputs: &[&'a Input], location: Option<&'a str>) -> &'a str {
    match inputs.first().and_then(|input| input.chosen_name()) {
        Some(name) if is_partition_folder(name) && needs_folders(inputs) && !is_one_folder(inputs) => {
            location
                .and_then(|location| location.rsplit('/').find(|step| !step.is_empty()))
                .unwrap_or_default()
        }
        name => name.unwrap_or_default(),
    }
}

/// The one chosen folder, if it is named like a partition and is not the location itself.
pub fn chosen_partition(inputs: &[&Input], location: Option<&str>) -> Option<String> {
    let name =
        inputs.first()?.chosen_name().filter(|name| is_one_folder(inputs) && is_partition_folder(name))?;
    (location.and_then(|location| super::steps_of(location).pop()) != Some(name)).then(|| name.to_owned())
}

pub fn join(folder: &str, below: &str) -> String {
    match (folder, below) {
        ("", path) | (path, "") => path.to_owned(),
        _ => format!("{}/{below}", folder.strip_suffix('/').unwrap_or(folder)),
    }
}

/// Whether the name is `key=value`, a date, or a part of a date.
pub fn is_partition_folder(name: &str) -> bool {
    let is_date_part = matches!(name.len(), 1 | 2 | 4) && name.bytes().all(|byte| byte.is_ascii_digit());
    is_date_part || keyed::pair(name).is_some() || dates::find(name).is_some()
}

/// Whether the file lies in a folder of unfinished files, which are no part of the data.
pub fn is_stray(input: &Input) -> bool {
    input.path.as_deref().is_some_and(|path| path.split('/').skip(1).any(is_stray_folder))
}

pub(super) fn is_stray_folder(name: &str) -> bool {
    name == STRAY_FOLDER
}

/// Whether converted files must keep their folders, because the script reads those.
pub fn needs_folders(inputs: &[&Input]) -> bool {
    let is_one_folder = is_one_folder(inputs);
    inputs.iter().any(|input| !is_stray(input) && place(input, is_one_folder).contains('/'))
}

/// Where each input's converted file lies in the folder that stands for the chosen one.
pub fn converted_paths(inputs: &[&Input], to: Conversion) -> Vec<String> {
    let is_one_folder = is_one_folder(inputs);
    let mut taken = HashSet::new();
    let mut path_of = |input: &Input| {
        let place = place(input, is_one_folder);
        let (folder, name) = place.rsplit_once('/').unwrap_or(("", place));
        let name = name.strip_suffix(".gz").unwrap_or(name).trim_start_matches(['_', '.']);
        let stem = match name.rsplit_once('.') {
            Some((stem, "json" | "jsonl" | "ndjson" | "avro")) => stem,
            _ if name.is_empty() => "data",
            _ => name,
        };
        let mut stem = join(folder, stem);
        // Some file systems take names that differ in case for the same.
        while !taken.insert(stem.to_lowercase()) {
            stem = format!("{stem}-{}", input.index);
        }
        format!("{stem}.{}", to.name())
    };
    inputs.iter().map(|input| path_of(input)).collect()
}
