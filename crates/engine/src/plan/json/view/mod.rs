//! A table of raw lines, and a view that takes each key out by its exact text and gives it a type.

mod extract;
mod objects;

use super::files::Files;
use crate::path::Path;
use crate::plan::{Column, Plan, Request, SqlType, Step, Storage, Table, View};
use crate::render::{self, sql};
use crate::schema::{Field, Schema};
use crate::sorting::Sorting;
use crate::target::{METASTORE_TEXT_LENGTH, Names, Position};
use extract::Extractor;

pub const MISFIT: &str = "reads as NULL, though on Hive a fraction in a bigint only loses its decimals";

const LINE: &str = "line";

/// No view that fits the metastore opens more nested values than this.
const MOST_OPENED: usize = 500;

/// Always succeeds: what the view has no room for stays JSON text.
pub fn plan(schema: &Schema, files: &Files, request: &Request) -> Plan {
    let line = Column::new(LINE, Path::default(), SqlType::STRING);
    let raw = Table::new(
        request.table.with_suffix("raw"),
        vec![line],
        Storage::StoredAs("TEXTFILE"),
        request.location.clone(),
    );
    let mut fields: Vec<&Field> = schema.fields.iter().collect();
    let mut opened = MOST_OPENED;
    let view = loop {
        let view = view(&fields, opened, fields.len() < schema.fields.len(), &raw, files, request);
        if fields.is_empty() || fits_metastore(&view, 0) {
            break view;
        } else if opened > 0 && fields.len() < METASTORE_TEXT_LENGTH / SHORTEST_COLUMN {
            opened = opened * 2 / 3;
        } else {
            opened = 0;
            drop_rarest(&mut fields);
        }
    };
    let columns = view.select.iter().map(|(column, _)| column.clone()).collect();
    Plan {
        steps: vec![Step::Table(raw), Step::View(view)],
        columns,
        respells_fractions: true,
        ..Plan::default()
    }
}

/// The fewest characters that one column adds to a view.
const SHORTEST_COLUMN: usize = 30;

fn drop_rarest(fields: &mut Vec<&Field>) {
    let keep = (fields.len() * 9 / 10).min(METASTORE_TEXT_LENGTH / SHORTEST_COLUMN);
    let mut ranked: Vec<(usize, &Field)> = fields.drain(..).enumerate().collect();
    ranked.order_by_key(|(_, field)| std::cmp::Reverse(field.node.evidence.tally.non_null()));
    ranked.truncate(keep);
    ranked.order_by_key(|(index, _)| *index);
    fields.extend(ranked.into_iter().map(|(_, field)| field));
}

/// Hive stores a view with every name quoted and qualified, which adds up to a third to its text.
pub fn fits_metastore(view: &View, more_qualifiers: usize) -> bool {
    render::create_view(view).len() * 4 / 3 + more_qualifiers <= METASTORE_TEXT_LENGTH
}

fn view(
    fields: &[&Field],
    opened: usize,
    keeps_line: bool,
    raw: &Table,
    files: &Files,
    request: &Request,
) -> View {
    let keys: Vec<String> = fields.iter().map(|field| field.source_name()).collect();
    let mut names = Names::new(request.target.names, Position::Column);
    let column_names = names.for_keys(&keys.iter().map(String::as_str).collect::<Vec<_>>());
    let mut extractor = Extractor::new(request.target, opened);
    let mut select = extractor.columns(LINE, fields, column_names);
    if keeps_line {
        let record = Column::new(names.claim("record"), Path::default(), SqlType::JsonText);
        select.push((
            Column { remark: Some("the whole record as JSON text".to_owned()), ..record },
            LINE.to_owned(),
        ));
    }
    let mut filter = format!("WHERE {LINE} RLIKE {}", sql::literal(r"^\s*[\[{]"));
    if files.has_bad_lines {
        filter += &format!(" AND get_json_object({LINE}, '$') IS NOT NULL");
    }
    let mut clauses = extractor.lateral_views;
    clauses.push(filter);
    View { name: request.table.clone(), select, from: raw.name.clone(), clauses }
}
