//! The statements that tell the metastore of partitions.

use super::keyed::{self, DEFAULT_PARTITION};
use super::tree::join;
use super::{Layout, LayoutKind, Partition};
use crate::plan::{Step, Table, TableName};
use crate::render::{self, LOCATION_PLACEHOLDER, sql};
use crate::target::Target;

/// A partition's values, and its location unless it lies in `key=value` folders.
pub type Listed = (Vec<String>, Option<String>);

/// Hive refuses [`DEFAULT_PARTITION`] in `ADD PARTITION`, and every engine an empty value.
const NO_VALUE: &str = "__none__";

/// Keeps each call to the metastore short.
const PARTITIONS_PER_STATEMENT: usize = 100;

pub(super) fn can_repair(table: &Table, layout: &Layout, target: &Target) -> bool {
    table.inputs.is_empty()
        && layout.is_repairable(
            &Vec::from_iter(table.partition_columns.iter().map(|key| key.name.clone())),
            target,
        )
}

pub(super) fn register(table: &Table, layout: &Layout, has_stray: bool, target: &Target) -> Vec<Step> {
    let keys: Vec<String> = table.partition_columns.iter().map(|column| column.name.clone()).collect();
    let location = layout.tree.location.as_deref().unwrap_or(LOCATION_PLACEHOLDER);
    if can_repair(table, layout, target) {
        return repair(&table.name, &keys, layout, location, has_stray, target);
    }
    if table.inputs.is_empty() {
        return add_partitions(&table.name, &keys, &located(layout.partitions.iter(), location));
    }
    // The table of a group has only the folders of its own files, which may have been moved.
    let inputs: hashbrown::HashSet<&u32> = table.inputs.iter().collect();
    let own = layout
        .partitions
        .iter()
        .filter(|partition| partition.inputs.iter().any(|input| inputs.contains(input)));
    let (root, moved) = (join(location, &layout.root), table.location.as_deref().unwrap_or(location));
    let mut partitions = located(own, location);
    for place in partitions.iter_mut().filter_map(|(_, place)| place.as_mut()) {
        *place = join(moved, place.strip_prefix(&root).unwrap_or(place).trim_start_matches('/'));
    }
    add_partitions(&table.name, &keys, &partitions)
}

impl Layout {
    /// Whether `MSCK REPAIR` finds the folders, for a table with these partition columns.
    pub fn is_repairable(&self, columns: &[String], target: &Target) -> bool {
        let is_found = |(key, column): (&String, &String)| {
            key.eq_ignore_ascii_case(column) && (target.tables.repairs_any_case || *key == key.to_lowercase())
        };
        self.kind == LayoutKind::Keyed
            && self.keys.len() == columns.len()
            && self.keys.iter().zip(columns).all(is_found)
    }

    /// The partitions that `MSCK REPAIR` does not take.
    pub(super) fn unrepaired(&self, target: &Target) -> impl Iterator<Item = &Partition> {
        let is_lenient = target.tables.repair_is_lenient;
        self.partitions.iter().filter(move |partition| {
            // Hive makes the location of a partition that it finds from its values.
            let is_found =
                is_lenient || partition.folder.ends_with(&keyed::folder(&self.keys, &partition.values));
            !is_found || partition.values.iter().any(String::is_empty)
        })
    }
}

/// `MSCK REPAIR`, and `ADD PARTITION` for the folders seen that it does not take.
pub fn repair(
    table: &TableName,
    keys: &[String],
    layout: &Layout,
    location: &str,
    has_stray: bool,
    target: &Target,
) -> Vec<Step> {
    let unrepaired = located(layout.unrepaired(target), location);
    let mut steps = add_partitions(table, keys, &unrepaired);
    let has_odd_value = || layout.partitions.iter().any(|partition| !keyed::is_plain(&partition.folder));
    if !target.tables.repair_is_lenient && (has_stray || has_odd_value()) {
        let key = "hive.msck.path.validation".to_owned();
        steps.push(Step::Set { key, value: "ignore".to_owned(), every_session: false });
    }
    steps.push(Step::Statement(format!("MSCK REPAIR TABLE {table}")));
    steps
}

pub fn located<'a>(partitions: impl Iterator<Item = &'a Partition>, location: &str) -> Vec<Listed> {
    partitions.map(|partition| (partition.values.clone(), Some(join(location, &partition.folder)))).collect()
}

pub fn add_partitions(table: &TableName, keys: &[String], partitions: &[Listed]) -> Vec<Step> {
    let clause = |(values, location): &Listed| {
        let pair = |(key, value): (&String, &String)| {
            let value = if value.is_empty() {
                NO_VALUE.to_owned()
            } else {
                value.replace(DEFAULT_PARTITION, NO_VALUE)
            };
            format!("{}={}", sql::quoted(key), sql::literal(&value))
        };
        let location = location.as_ref().map(|location| format!(" LOCATION {}", sql::literal(location)));
        let pairs: Vec<String> = keys.iter().zip(values).map(pair).collect();
        format!("PARTITION ({}){}", pairs.join(", "), location.unwrap_or_default())
    };
    let statement = |chunk: &[Listed]| {
        let clauses = render::indented(&Vec::from_iter(chunk.iter().map(clause)).join("\n"));
        Step::Statement(format!("ALTER TABLE {table} ADD IF NOT EXISTS\n{clauses}"))
    };
    partitions.chunks(PARTITIONS_PER_STATEMENT).map(statement).collect()
}
