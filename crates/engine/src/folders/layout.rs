//! Which kind of layout a tree of folders has, and its partitions.

use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};
use time::Date;

use super::dates::{self, Calendar};
use super::keyed::{self, KeyedPath};
use super::tree::{Tree, join};
use super::{FolderSettings, Folders, LayoutKind, Listed, Partition, steps_of};
use crate::error::Error;
use crate::import::Imported;
use crate::input::Input;
use crate::limits::MAX_PARTITIONS;
use crate::plan::Request;
use crate::wording::grouped;

/// The value of a key that a folder lacks, such as the hour of `full/`.
const WHOLE: &str = "all";

#[derive(Debug, Default)]
pub struct Layout {
    pub kind: LayoutKind,
    pub(super) tree: Tree,
    /// The table's own folder, below `LOCATION`.
    pub root: String,
    pub keys: Vec<String>,
    pub partitions: Vec<Partition>,
    /// Files lie in folders below the partitions.
    pub has_subfolders: bool,
    pub(super) calendar: Calendar,
    /// Why partitions cannot read these folders.
    pub(super) obstacle: Option<String>,
}

impl Layout {
    pub fn find(inputs: &[&Input], request: &Request) -> Result<Layout, Error> {
        let settings = &request.settings.folders;
        let tree = Tree::new(inputs, settings, request.location.as_deref())?;
        let mut layout = if settings.recursive {
            Layout::recursive(None)
        } else if tree.folders.keys().all(String::is_empty) {
            request.existing.and_then(Layout::declared).unwrap_or_default()
        } else if let Some(keyed) = Layout::keyed(&tree) {
            keyed
        } else if let Some(folder) = tree.mixed_folder() {
            let folder = if folder.is_empty() { "LOCATION" } else { folder };
            Layout::recursive(Some(format!("{folder} holds both files and folders")))
        } else {
            Layout::dated(&tree, settings)?.unwrap_or_else(|| Layout::named(&tree))
        };
        let is_pattern = |partition: &&Partition| partition.folder.contains(['*', '?', '[', '{', '\\']);
        let patterned = layout.partitions.iter().find(is_pattern);
        if let Some(partition) = patterned.filter(|_| request.target.tables.locations_are_patterns) {
            layout = Layout::recursive(Some(format!("the engine takes {} for a pattern", partition.folder)));
        }
        if settings.days.is_some() && layout.kind != LayoutKind::Dated && !settings.recursive {
            let cause = "a range of days needs dated folders, such as 2020-01-31, and none were found";
            return Err(Error::Usage(format!("{cause}. key=value folders need no range")));
        }
        Ok(Layout { tree, ..layout })
    }

    /// The keys that the folders themselves name, in lower case.
    pub fn folder_keys(&self) -> Vec<String> {
        self.keys.iter().filter(|_| self.kind == LayoutKind::Keyed).map(|key| key.to_lowercase()).collect()
    }

    /// What people are shown of it, before any table has named its keys.
    pub fn shown(&self) -> Folders {
        let (mapping, partitions) = (self.tree.mapping.clone(), self.partitions.clone());
        Folders { kind: self.kind, mapping, columns: self.keys.clone(), partitions, ..Folders::default() }
    }

    /// Where a folder below `LOCATION` lies, if that is known.
    pub fn locate(&self, folder: &str) -> Option<String> {
        self.tree.location.as_deref().map(|location| join(location, folder))
    }

    /// Gives the folder that a partition of some values would have, for a table that someone else made.
    pub fn folder_finder(&self) -> impl Fn(&[String]) -> Option<String> {
        let mut seen: HashMap<&[String], &String> = HashMap::new();
        for Partition { folder, values, .. } in &self.partitions {
            seen.extend([(&values[..], folder), (std::slice::from_ref(folder), folder)]);
        }
        move |values| seen.get(values).map(|folder| (*folder).clone()).or_else(|| self.unseen_folder(values))
    }

    fn unseen_folder(&self, values: &[String]) -> Option<String> {
        match (&self.calendar.series[..], values) {
            _ if self.kind == LayoutKind::Keyed && values.len() == self.keys.len() => {
                Some(join(&self.root, &keyed::folder(&self.keys, values)))
            }
            ([series], [day, hour @ ..]) if hour.len() == usize::from(series.is_hourly) => {
                let (date, hour) = (dates::find(day)?, hour.first().map_or("", String::as_str));
                if (date.series.separator, date.series.year_is_last)
                    == (series.separator, series.year_is_last)
                {
                    return Some(join(&join(&join(&series.above, day), hour), &series.below));
                }
                let order = self.calendar.order.filter(|_| !date.series.year_is_last)?;
                Some(series.folder(date.day(order)?, hour, order, self.calendar.lacks_zeros))
            }
            _ => None,
        }
    }

    /// The partitions that a script adds by name, or else `key=value` folders.
    fn declared(existing: &Imported) -> Option<Layout> {
        let keys: Vec<String> = existing.keys().into_iter().map(|key| key.stored).collect();
        let root = steps_of(existing.table.location.as_deref().unwrap_or_default());
        let partition = |(values, location): &Listed| {
            let below = location
                .as_deref()
                .and_then(|location| Some(steps_of(location).strip_prefix(&root[..])?.join("/")));
            let folder = below.unwrap_or_else(|| keyed::folder(&keys, values));
            Partition { folder, values: values.clone(), inputs: Vec::new() }
        };
        let partitions: Vec<Partition> = existing.table.partitions.iter().map(partition).collect();
        let kind = if partitions.is_empty() || existing.table.is_repaired {
            LayoutKind::Keyed
        } else {
            LayoutKind::Named
        };
        (!keys.is_empty()).then_some(Layout { kind, keys, partitions, ..Layout::default() })
    }

    fn recursive(obstacle: Option<String>) -> Layout {
        Layout { kind: LayoutKind::Recursive, obstacle, ..Layout::default() }
    }

    fn keyed(tree: &Tree) -> Option<Layout> {
        let paths: Vec<KeyedPath> =
            tree.folders.keys().map(|path| keyed::parse(path)).collect::<Option<_>>()?;
        let first = paths.first()?;
        if paths.iter().any(|path| path.above != first.above || path.keys != first.keys) {
            return None;
        }
        let mut layout = Layout {
            kind: LayoutKind::Keyed,
            root: first.above.clone(),
            keys: first.keys.iter().map(|key| (*key).to_owned()).collect(),
            ..Layout::default()
        };
        let mut partitions = BTreeMap::new();
        for (KeyedPath { folder, values, .. }, (path, inputs)) in paths.into_iter().zip(&tree.folders) {
            layout.has_subfolders |= folder != *path;
            let partition = Partition { folder: folder.clone(), values, inputs: Vec::new() };
            partitions.entry(folder).or_insert(partition).inputs.extend(inputs);
        }
        Layout { partitions: partitions.into_values().collect(), ..layout }.if_distinct()
    }

    fn dated(tree: &Tree, settings: &FolderSettings) -> Result<Option<Layout>, Error> {
        let seen: Vec<_> = tree.folders.keys().filter_map(|path| dates::find(path)).collect();
        if seen.is_empty() {
            return Ok(None);
        }
        let calendar = Calendar::new(&Vec::from_iter(&seen), settings.day_order);
        let mut folders = tree.folders.clone();
        if let Some(range) = &settings.days {
            for path in range_folders(range, &calendar)? {
                folders.entry(path).or_default();
            }
        }
        let mut keys = vec![if seen.len() == tree.folders.len() { "dt" } else { "batch" }.to_owned()];
        keys.extend(calendar.series.iter().any(|series| series.is_hourly).then(|| "hour".to_owned()));
        keys.extend((calendar.series.len() > 1).then(|| "folder".to_owned()));
        let mut layout = Layout { kind: LayoutKind::Dated, keys, calendar, ..Layout::default() };
        layout.partitions =
            folders.into_iter().map(|(folder, inputs)| layout.dated_partition(folder, inputs)).collect();
        layout.partitions.sort_by(|one, other| one.values.cmp(&other.values));
        Ok(layout.if_distinct())
    }

    pub(super) fn dated_partition(&self, folder: String, inputs: Vec<u32>) -> Partition {
        let dated = dates::find(&folder);
        let value = |key: &String| match (key.as_str(), &dated) {
            ("hour", dated) => dated.as_ref().and_then(|dated| dated.hour.clone()).unwrap_or_default(),
            ("folder", Some(dated)) => dated.series.name(),
            (_, Some(dated)) => self.calendar.value(dated),
            (_, None) => folder.clone(),
        };
        let values =
            self.keys.iter().map(value).map(|text| if text.is_empty() { WHOLE.into() } else { text });
        Partition { values: values.collect(), folder, inputs }
    }

    fn named(tree: &Tree) -> Layout {
        let partition = |(folder, inputs): (&String, &Vec<u32>)| Partition {
            folder: folder.clone(),
            values: vec![folder.clone()],
            inputs: inputs.clone(),
        };
        Layout {
            kind: LayoutKind::Named,
            keys: vec!["folder".to_owned()],
            partitions: tree.folders.iter().map(partition).collect(),
            ..Layout::default()
        }
    }

    /// Of two folders with the same values, only one could be a partition.
    fn if_distinct(self) -> Option<Layout> {
        let distinct =
            HashSet::<_>::from_iter(self.partitions.iter().map(|partition| &partition.values)).len();
        (distinct == self.partitions.len()).then_some(self)
    }
}

fn range_folders((first, last): &(String, String), calendar: &Calendar) -> Result<Vec<String>, Error> {
    let day = |text: &str| {
        let day = dates::find(text.trim()).filter(|date| !date.series.year_is_last);
        day.and_then(|date| date.day(super::DayOrder::MonthFirst))
            .ok_or_else(|| Error::Usage(format!("{text:?} is not a day: write it like 2020-01-31")))
    };
    let (first, last): (Date, Date) = (day(first)?, day(last)?);
    if first > last {
        return Err(Error::Usage(format!("the range of days ends on {last}, before it starts on {first}")));
    } else if calendar.order.is_none() {
        let cause = "the folders do not tell whether the day or the month comes first";
        return Err(Error::Usage(format!("{cause}. Give the day order with the range of days")));
    }
    let days = std::iter::successors(Some(first), |day| day.next_day()).take_while(|day| *day <= last);
    let folders: Vec<String> = days.flat_map(|day| calendar.folders(day)).take(MAX_PARTITIONS + 1).collect();
    if folders.len() > MAX_PARTITIONS {
        return Err(Error::Usage(format!(
            "the range of days makes more than {} partitions. Shorten it, or read the folders recursively",
            grouped(MAX_PARTITIONS as u64)
        )));
    }
    Ok(folders)
}
