//! Brings back the partitions of a table that is made again, and adds those of the new data.

use hashbrown::HashSet;

use super::{Migrator, Stop};
use crate::error::Error;
use crate::finding::{Code, Finding};
use crate::folders::{self, LayoutKind, Listed};
use crate::import::{Imported, Shape, without_frame};
use crate::plan::{Step, TableName};

/// What the user gives as the list of a table that has no partitions yet.
const NONE: &str = "none";

impl Migrator<'_> {
    pub(super) fn restore_partitions(
        &mut self,
        old: &Imported,
        name: &TableName,
        location: &str,
    ) -> Result<Vec<Step>, Stop> {
        let keys = stored_keys(old);
        if keys.is_empty() {
            let has_subfolders = old.reads_input() && self.layout.kind != LayoutKind::Flat;
            let needs_setting = has_subfolders || old.table.has_flag(folders::SPARK_RECURSION);
            return Ok(Vec::from_iter(self.recursion(needs_setting)));
        }
        self.restores_partitions = true;
        let given = self.request.settings.old_partitions.as_deref().filter(|text| !text.trim().is_empty());
        let mut is_repaired =
            old.table.is_repaired || old.source.is_some() || (old.reads_input() && self.can_repair(&keys));
        let mut listed = match given {
            Some(text) => {
                let mut listed = read_list(text, &keys)?;
                if self.locate_padded(&mut listed, old, location)? {
                    // MSCK REPAIR would take each padded folder for a second partition of the same value.
                    is_repaired = false;
                } else if self.layout.partitions.is_empty() || self.can_repair(&keys) {
                    // Only MSCK REPAIR can register the partition for NULL.
                    is_repaired |=
                        listed.extract_if(.., |it| it.1.is_none() && holds_null(&it.0)).count() > 0;
                }
                self.locate(listed, &keys, location)?
            }
            None if is_repaired || !old.table.partitions.is_empty() => {
                self.findings.push(match is_repaired {
                    true => Finding::note(
                        Code::Migration,
                        "MSCK REPAIR brings back the partitions in \
                         key=value folders. If the table has any elsewhere, give their list.",
                    ),
                    false => Finding::warning(
                        Code::Migration,
                        "The partitions that come back are those in \
                         the old script and in the input. If others were added since, give the output of \
                         SHOW PARTITIONS.",
                    ),
                });
                old.table.partitions.clone()
            }
            None => {
                return Err(needs_list(&format!(
                    "The table has to be made again, and the input does not show that MSCK REPAIR would \
                     find its partitions. Give the output of SHOW PARTITIONS {}. If they lie in key=value \
                     folders, the URI of one file will do.",
                    old.table_name.name
                )));
            }
        };
        let mut steps = Vec::from_iter(self.recursion(self.layout.has_subfolders));
        if !is_repaired {
            listed.extend(self.new_partitions(&keys, &listed, location));
        }
        steps.extend(folders::add_partitions(name, &keys, &listed));
        steps.extend(if is_repaired { self.repair(name, &keys, location) } else { Vec::new() });
        Ok(steps)
    }

    /// For a table that stays, and so keeps its partitions.
    pub(super) fn add_new_partitions(&mut self, old: &Imported) {
        let keys = stored_keys(old);
        let is_over_input = !keys.is_empty() && old.reads_input();
        let Some(location) = self.location_of(old).filter(|_| is_over_input) else { return };
        let steps = if self.can_repair(&keys) {
            self.repair(&old.table_name, &keys, &location)
        } else if old.table.partitions.is_empty() {
            Vec::new()
        } else {
            folders::add_partitions(
                &old.table_name,
                &keys,
                &self.new_partitions(&keys, &old.table.partitions, &location),
            )
        };
        self.plan.steps.extend(steps);
    }

    fn recursion(&self, has_subfolders: bool) -> Option<Step> {
        (has_subfolders && !self.request.target.tables.reads_subfolders).then(folders::recursion)
    }

    fn can_repair(&self, keys: &[String]) -> bool {
        self.layout.is_repairable(keys, self.request.target)
    }

    fn repair(&self, name: &TableName, keys: &[String], location: &str) -> Vec<Step> {
        let has_stray = !self.survey.strays.is_empty();
        folders::repair(name, keys, &self.layout, self.above_root(location), has_stray, self.request.target)
    }

    /// The folders of the input that are not among the known partitions, if the table names its keys as we would.
    fn new_partitions(&self, keys: &[String], known: &[Listed], location: &str) -> Vec<Listed> {
        let is_ours = keys.len() == self.layout.keys.len()
            && keys
                .iter()
                .zip(&self.layout.keys)
                .all(|(key, ours)| key.to_lowercase().starts_with(&ours.to_lowercase()));
        let values: HashSet<&Vec<String>> = known.iter().map(|(values, _)| values).collect();
        let places: HashSet<_> =
            known.iter().filter_map(|(_, place)| place.as_deref()).map(folders::steps_of).collect();
        let mut new =
            folders::located(self.layout.partitions.iter().filter(|_| is_ours), self.above_root(location));
        new.retain(|(own, place)| {
            !values.contains(own)
                && !place.as_deref().is_some_and(|place| places.contains(&folders::steps_of(place)))
        });
        new
    }

    /// A column of whole numbers lists the folder `month=07` as `month=7`. Tells whether the layout has such folders.
    fn locate_padded(&self, listed: &mut [Listed], old: &Imported, location: &str) -> Result<bool, Stop> {
        let keys = &old.table.partition_columns;
        let is_keyed = self.layout.kind == LayoutKind::Keyed && self.layout.keys.len() == keys.len();
        if !is_keyed && !self.layout.partitions.is_empty() {
            return Ok(false);
        }
        let is_digits = |value: &&String| value.bytes().all(|byte| byte.is_ascii_digit());
        let mut widths = vec![0; keys.len()];
        for (index, key) in keys.iter().enumerate() {
            if !matches!(key.declared.shape, Shape::Primitive(_, scalar) if scalar.integer_range().is_some())
            {
                continue;
            }
            let seen =
                || self.layout.partitions.iter().filter_map(|it| it.values.get(index)).filter(is_digits);
            let padded = seen().find(|value| value.len() > 1 && value.starts_with('0'));
            widths[index] = padded.map_or(0, String::len);
            let is_told = padded.is_some() || seen().any(|value| value.len() == 1);
            let doubtful = listed.iter().find(|(values, place)| place.is_none() && values[index].len() == 1);
            if let Some((values, _)) = doubtful.filter(|_| !is_told) {
                let (name, value) = (&key.name, &values[index]);
                return Err(needs_list(&format!(
                    "The partition {name}={value} may lie in the folder {name}=0{value}. Give the URI of one \
                     of its files, or put its location after it in the list."
                )));
            }
        }
        if widths.iter().all(|width| *width == 0) {
            return Ok(false);
        }
        let folder_of = self.layout.folder_finder();
        for (values, place) in listed.iter_mut().filter(|(_, place)| place.is_none()) {
            let padded =
                Vec::from_iter(values.iter().zip(&widths).map(|(value, width)| format!("{value:0>width$}")));
            *place = folder_of(&padded).map(|folder| folders::join(self.above_root(location), &folder));
        }
        Ok(true)
    }

    /// `SHOW PARTITIONS` prints no locations, so they are taken from the layout.
    fn locate(
        &mut self,
        mut listed: Vec<Listed>,
        keys: &[String],
        location: &str,
    ) -> Result<Vec<Listed>, Stop> {
        if self.layout.partitions.is_empty() && listed.iter().any(|(_, place)| place.is_none()) {
            let message =
                "A partition that was listed without a location is taken to lie in key=value folders.";
            self.findings.push(Finding::warning(Code::Migration, message));
        }
        if self.layout.partitions.is_empty() || self.can_repair(keys) {
            return Ok(listed);
        }
        let folder_of = self.layout.folder_finder();
        for (values, place) in listed.iter_mut().filter(|(_, place)| place.is_none()) {
            let folder = folder_of(values).ok_or_else(|| {
                needs_list(&format!(
                    "The folder of the partition {} is not known. Put its location after it in the list.",
                    values.join("/")
                ))
            })?;
            *place = Some(folders::join(self.above_root(location), &folder));
        }
        Ok(listed)
    }

    /// The chosen folder may be one above the table's own.
    fn above_root<'a>(&self, location: &'a str) -> &'a str {
        location.trim_end_matches('/').strip_suffix(&format!("/{}", self.layout.root)).unwrap_or(location)
    }
}

fn stored_keys(old: &Imported) -> Vec<String> {
    old.table.partition_columns.iter().map(|key| key.name.clone()).collect()
}

fn holds_null(values: &[String]) -> bool {
    values.iter().any(|value| value == folders::DEFAULT_PARTITION)
}

fn needs_list(message: &str) -> Stop {
    Stop::blocked(Code::NeedsPartitions, message)
}

/// A line for each partition, such as `dt=2020-01-31/hour=07`, perhaps with its location after it.
fn read_list(text: &str, keys: &[String]) -> Result<Vec<Listed>, Error> {
    let text = without_frame(text);
    let lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && *line != NONE);
    let partition = |(number, line): (u64, &str)| {
        let is_location = |word: &str| {
            word.starts_with('/') || word.split_once(":/").is_some_and(|(scheme, _)| !scheme.contains('='))
        };
        let starts = line.match_indices([' ', '\t']).map(|(at, _)| at + 1);
        let start = starts.into_iter().find(|at| line[*at..].split(' ').next().is_some_and(is_location));
        let (spec, place) = line.split_at(start.unwrap_or(line.len()));
        let values = folders::values_of(spec.trim_end(), keys).ok_or_else(|| {
            let form: Vec<String> = keys.iter().map(|key| format!("{key}=VALUE")).collect();
            Error::at_line("the list of partitions", number, format!("expected {}", form.join("/")))
        })?;
        Ok((values, start.map(|_| place.to_owned())))
    };
    lines.map(partition).collect()
}
