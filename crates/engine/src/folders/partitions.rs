//! The pass that makes any plan read a layout: its tables and views get partition columns or read subfolders.

use super::keys::{column, keys, passed_on, with_keys};
use super::register::{can_repair, register};
use super::{Folders, Layout, LayoutKind, Partition, report};
use crate::finding::Finding;
use crate::plan::{Plan, Request, Step, Storage, Table};
use crate::schema::Schema;
use crate::survey::Survey;

pub const SPARK_RECURSION: &str = "recursiveFileLookup";

pub fn apply(
    plan: &mut Plan,
    layout: &Layout,
    schema: &Schema,
    survey: &Survey,
    request: &Request,
    findings: &mut Vec<Finding>,
) -> Folders {
    let keys = keys(layout, plan, schema, request.target, findings);
    let has_stray = !survey.strays.is_empty() || layout.tree.lists_stray;
    let mut steps = Vec::new();
    let (mut tables, mut is_repaired, mut later) = (Vec::new(), false, String::new());
    let mut needs_recursion = false;
    for step in std::mem::take(&mut plan.steps) {
        match step {
            Step::Table(mut table) => {
                if layout.kind == LayoutKind::Recursive || layout.has_subfolders {
                    match &mut table.storage {
                        Storage::Using { options, .. } => {
                            options.push((SPARK_RECURSION.to_owned(), "true".to_owned()));
                        }
                        _ => needs_recursion = !request.target.tables.reads_subfolders,
                    }
                }
                table.partition_columns = keys.iter().map(|key| column(&key.stored)).collect();
                let statements = register(&table, layout, has_stray, request.target);
                is_repaired = can_repair(&table, layout, request.target);
                later = tomorrow(&table, layout, is_repaired);
                tables.push(table.name.clone());
                steps.push(Step::Table(table));
                steps.extend((!statements.is_empty()).then(|| Step::Comment(later.clone())));
                steps.extend(statements);
            }
            Step::View(view) if tables.contains(&view.from) => steps.push(Step::View(with_keys(view, &keys))),
            Step::View(view) => steps.push(Step::View(with_keys(view, &passed_on(&keys)))),
            Step::UnionView(parts) => {
                steps.push(Step::UnionView(parts.into_iter().map(|view| with_keys(view, &keys)).collect()));
            }
            other => steps.push(other),
        }
    }
    if needs_recursion {
        steps.insert(0, recursion());
    }
    plan.partition_columns += keys.len();
    plan.columns.extend(keys.iter().map(|key| column(&key.queried)));

    plan.steps = steps;
    report::report(layout, is_repaired, needs_recursion, survey, request, findings);
    Folders {
        columns: keys.into_iter().map(|key| key.queried).collect(),
        tomorrow: later,
        are_converted_apart: super::needs_folders(&survey.data_files()),
        ..layout.shown()
    }
}

pub fn recursion() -> Step {
    let key = "mapreduce.input.fileinputformat.input.dir.recursive".to_owned();
    Step::Set { key, value: "true".to_owned(), every_session: true }
}

fn tomorrow(table: &Table, layout: &Layout, is_repaired: bool) -> String {
    let name = &table.name.name;
    let next_day = layout.partitions.iter().filter_map(|partition| {
        super::dates::find(&partition.folder)?.day(layout.calendar.order?)?.next_day()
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
                "A new folder appears once you add it with ALTER TABLE {name} ADD PARTITION, like \
                 these.{example}"
            )
        }
    }
}
