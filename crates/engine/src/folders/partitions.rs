//! The pass that makes any plan read a layout: partition columns in its tables and views, and the statements
//! that tell the metastore of the partitions.

use super::keyed::{self, DEFAULT_PARTITION};
use super::tree::join;
use super::{Folders, Layout, LayoutKind, Partition, report};
use crate::finding::{Code, Finding};
use crate::path::Path;
use crate::plan::{Column, Plan, Request, SqlType, Step, Storage, Table, TableName, View};
use crate::render::{self, LOCATION_PLACEHOLDER, sql};
use crate::survey::Survey;
use crate::target::{Names, Position, Target};

const RECURSION: &str = "mapreduce.input.fileinputformat.input.dir.recursive";

/// Hive refuses [`DEFAULT_PARTITION`] in `ADD PARTITION`, and every engine an empty value.
const NO_VALUE: &str = "__none__";

/// Keeps each call to the metastore short.
const PARTITIONS_PER_STATEMENT: usize = 100;

pub fn apply(
    plan: &mut Plan,
    layout: &Layout,
    survey: &Survey,
    request: &Request,
    findings: &mut Vec<Finding>,
) -> Folders {
    let keys = keys(layout, plan, request.target, findings);
    let has_stray = !survey.strays.is_empty() || layout.tree.lists_stray;
    let mut steps = Vec::new();
    let mut first_table = None;
    let mut needs_recursion = false;
    for step in std::mem::take(&mut plan.steps) {
        match step {
            Step::Table(mut table) => {
                if layout.kind == LayoutKind::Recursive || layout.has_subfolders {
                    match &mut table.storage {
                        Storage::Using { options, .. } => {
                            options.push(("recursiveFileLookup".to_owned(), "true".to_owned()));
                        }
                        _ => needs_recursion = true,
                    }
                }
                table.partition_columns = keys.iter().map(|key| column(&key.stored)).collect();
                let statements = register(&table, layout, has_stray, request.target);
                first_table.get_or_insert_with(|| table.clone());
                steps.push(Step::Table(table));
                steps.extend(statements);
            }
            Step::View(view) => steps.push(Step::View(with_keys(view, &keys))),
            other => steps.push(other),
        }
    }
    if needs_recursion {
        steps.insert(
            0,
            Step::Set { key: RECURSION.to_owned(), value: "true".to_owned(), every_session: true },
        );
    }
    plan.partition_columns += keys.len();
    plan.columns.extend(keys.iter().map(|key| column(&key.queried)));

    let is_repaired = first_table.as_ref().is_some_and(|table| can_repair(table, layout, request.target));
    let tomorrow = first_table.map(|table| tomorrow(&table, layout, is_repaired)).unwrap_or_default();
    if layout.kind != LayoutKind::Flat {
        steps.push(Step::Comment(tomorrow.clone()));
    }
    plan.steps = steps;
    report::report(layout, is_repaired, needs_recursion, survey, request, findings);
    Folders {
        kind: layout.kind,
        mapping: layout.tree.mapping.clone(),
        columns: keys.into_iter().map(|key| key.queried).collect(),
        partitions: layout.partitions.clone(),
        tomorrow,
    }
}

/// A partition column's name in the table, and in any view over it.
struct Key {
    stored: String,
    queried: String,
}

fn keys(layout: &Layout, plan: &Plan, target: &Target, findings: &mut Vec<Finding>) -> Vec<Key> {
    let has_view = plan.steps.iter().any(|step| matches!(step, Step::View(_)));
    let mut in_table = Names::new(target.names, Position::Column);
    let mut in_view = Names::new(target.names, Position::Column);
    let tables =
        plan.steps.iter().filter_map(|step| if let Step::Table(table) = step { Some(table) } else { None });
    // A table whose schema is a property lists no columns, and has those that the user sees.
    let stored: Vec<&Column> = tables
        .flat_map(|table| if table.columns.is_empty() { &plan.columns } else { &table.columns })
        .collect();
    let claim = |names: &mut Names, columns: &[&Column], key: &str| {
        let word: String = key.chars().map(|c| if sql::is_word_character(c) { c } else { '_' }).collect();
        let is_taken = |name: &str| columns.iter().any(|column| column.name.eq_ignore_ascii_case(name));
        let wanted = if is_taken(&word) { format!("{word}_folder") } else { word }.to_ascii_lowercase();
        std::iter::repeat_with(|| names.claim(&wanted)).find(|name| !is_taken(name)).unwrap_or_default()
    };
    let mut keys = Vec::new();
    for key in &layout.keys {
        let stored = claim(&mut in_table, &stored, key);
        let queried =
            if has_view { claim(&mut in_view, &Vec::from_iter(&plan.columns), key) } else { stored.clone() };
        if !queried.eq_ignore_ascii_case(key) {
            let why = match plan.columns.iter().any(|column| column.name.eq_ignore_ascii_case(key)) {
                true => "the records have a column of that name",
                false => "it cannot have that name",
            };
            let message = format!("The partition key {key} is the column {queried}, since {why}.");
            findings.push(Finding::note(Code::PartitionClash, message));
        }
        keys.push(Key { stored, queried });
    }
    keys
}

fn column(name: &str) -> Column {
    Column::new(name, Path::default(), SqlType::STRING)
}

fn with_keys(mut view: View, keys: &[Key]) -> View {
    for key in keys {
        // A lateral view may have a column of the same name.
        let table = if view.clauses.is_empty() { String::new() } else { sql::quoted(&view.from.name) + "." };
        view.select.push((column(&key.queried), table + &sql::quoted(&key.stored)));
    }
    view
}

fn can_repair(table: &Table, layout: &Layout, target: &Target) -> bool {
    layout.is_repairable(&Vec::from_iter(table.partition_columns.iter().map(|key| key.name.clone())), target)
}

fn register(table: &Table, layout: &Layout, has_stray: bool, target: &Target) -> Vec<Step> {
    let keys: Vec<String> = table.partition_columns.iter().map(|column| column.name.clone()).collect();
    let location = layout.tree.location.as_deref().unwrap_or(LOCATION_PLACEHOLDER);
    if can_repair(table, layout, target) {
        return repair(&table.name, &keys, layout, location, has_stray, target);
    }
    add_partitions(&table.name, &keys, &located(layout.partitions.iter(), location))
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
            partition.values.iter().any(String::is_empty)
                || !(is_lenient || keyed::is_plain(&partition.folder))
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
    let mut steps = Vec::new();
    if !target.tables.repair_is_lenient && (has_stray || !unrepaired.is_empty()) {
        let key = "hive.msck.path.validation".to_owned();
        steps.push(Step::Set { key, value: "skip".to_owned(), every_session: false });
    }
    steps.push(Step::Statement(format!("MSCK REPAIR TABLE {table}")));
    steps.extend(add_partitions(table, keys, &unrepaired));
    steps
}

fn located<'a>(
    partitions: impl Iterator<Item = &'a Partition>,
    location: &str,
) -> Vec<(Vec<String>, Option<String>)> {
    partitions.map(|partition| (partition.values.clone(), Some(join(location, &partition.folder)))).collect()
}

/// Each partition is its values and its location. Without one, it lies in `key=value` folders.
pub fn add_partitions(
    table: &TableName,
    keys: &[String],
    partitions: &[(Vec<String>, Option<String>)],
) -> Vec<Step> {
    let clause = |(values, location): &(Vec<String>, Option<String>)| {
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
    let statement = |chunk: &[(Vec<String>, Option<String>)]| {
        let clauses = render::indented(&Vec::from_iter(chunk.iter().map(clause)).join("\n"));
        Step::Statement(format!("ALTER TABLE {table} ADD IF NOT EXISTS\n{clauses}"))
    };
    partitions.chunks(PARTITIONS_PER_STATEMENT).map(statement).collect()
}

fn tomorrow(table: &Table, layout: &Layout, is_repaired: bool) -> String {
    let name = &table.name.name;
    let next_day = layout.partitions.iter().filter_map(|partition| {
        super::dates::find(&partition.folder)?.day(layout.calendar.order?)?.tomorrow().ok()
    });
    let next = next_day.max().and_then(|day| layout.calendar.folders(day).into_iter().next());
    match (layout.kind, next) {
        (LayoutKind::Flat, _) => "A file that is put in the folder later is read at once.".to_owned(),
        (LayoutKind::Recursive, _) => "A folder that is added later is read at once.".to_owned(),
        _ if is_repaired => format!("A new folder appears once you run MSCK REPAIR TABLE {name} again."),
        (_, next) => {
            let example = next.map(|folder| {
                let Partition { folder, values, .. } = layout.dated_partition(folder, Vec::new());
                let pairs = table.partition_columns.iter().zip(values);
                let pairs: Vec<String> = pairs.map(|(key, value)| format!("{}={value}", key.name)).collect();
                format!(" The next is {}, in the folder {folder}.", pairs.join(", "))
            });
            let example = example.unwrap_or_default();
            format!(
                "A new folder appears once you add it with ALTER TABLE {name} ADD PARTITION, as above.{example}"
            )
        }
    }
}
