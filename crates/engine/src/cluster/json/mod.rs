//! Reads the same files as raw lines and as the table's rows, side by side, and compares the two.

mod compare;
mod keys;
mod pairing;
mod parse;
#[cfg(test)]
mod tests;

use super::scratch::LINE;
use super::verify::{Slice, limit_clause};
use super::{Cluster, Fault, ProblemKind, Report, Verification, cell, refusal};
use crate::plan::{Column, SqlType, TableName};
use crate::render::sql::quoted;
use crate::schema::Scalar;
use crate::target::Engine;
use pairing::{LOOK_AHEAD, Pairing};

/// Where a row of the raw table is a whole file, a sample takes no more than this.
const MOST_DOCUMENTS: u64 = 20;

pub async fn check(
    work: &Verification,
    lines: &TableName,
    slice: &Slice,
    cluster: &impl Cluster,
    report: &mut Report,
) -> Result<(), Fault> {
    let Verification { design, scratch, scope, .. } = work;
    let stored = &design.columns[..design.columns.len().saturating_sub(design.folders.columns.len())];
    let mut pairing = Pairing::new(stored, &work.edits);
    for column in stored.iter().filter(|column| !is_comparable(column)) {
        report.notes.push(format!(
            "{} was read but not compared, as the server does not print it exactly.",
            column.name
        ));
    }

    let are_documents = scratch.reads_documents(&work.tables[0]);
    let most_lines = scope.limit.map(|limit| if are_documents { limit.min(MOST_DOCUMENTS) } else { limit });
    let most_rows = scope.limit.map(|limit| limit.saturating_add(LOOK_AHEAD as u64));
    let (file, filter) = (scratch.file_name(), slice.filter(&work.stored_keys()));
    // One line more than is used tells a sample from the whole.
    let limit = limit_clause(most_lines.map(|most| most.saturating_add(1)));
    let mut raw = Some(cluster.query(&format!("SELECT {file}, {LINE} FROM {lines}{filter}{limit}")).await?);
    let items: Vec<String> = stored.iter().map(|column| select_item(column, scratch.server)).collect();
    let (filter, limit) = (slice.filter(&design.folders.columns), limit_clause(most_rows));
    let query = format!("SELECT {} FROM {}{filter}{limit}", items.join(", "), design.table);
    let mut typed = refusal(cluster.query(&query).await)?.map(Some);

    loop {
        if let Some(result) = raw.as_mut().filter(|_| pairing.needs_lines()) {
            cluster.announce(&format!(
                "Comparing: {} so far",
                crate::wording::counted(report.records, "record")
            ));
            let rows = cluster.fetch(result).await?;
            for row in &rows {
                report.is_sample |= most_lines == Some(pairing.lines_read())
                    || scope.limit.is_some_and(|most| report.records >= most);
                if !report.is_sample {
                    pairing.add_line(cell(row, 0), cell(row, 1), report);
                }
            }
            raw = raw.filter(|_| !rows.is_empty() && !report.is_sample);
        } else if let (true, Ok(Some(result))) = (pairing.needs_rows(), &mut typed) {
            match refusal(cluster.fetch(result).await)? {
                Ok(rows) if rows.is_empty() => typed = Ok(None),
                Ok(rows) => rows.into_iter().for_each(|row| pairing.add_row(row, report)),
                Err(cause) => typed = Err(cause),
            }
        } else {
            // Rows past a sample's last line, or records past the last row that was asked for, prove nothing.
            let rows_were_cut = typed.is_err() || most_rows == Some(report.rows);
            if !pairing.advance(report.is_sample, rows_were_cut, report) {
                break;
            }
        }
    }
    report.is_sample |= most_rows == Some(report.rows);
    report.rows = pairing.finish(report);
    if let Err(cause) = typed {
        report.add(ProblemKind::Unreadable, String::new(), None, cause);
    }
    Ok(())
}

/// Binary, and a union, come back as text that does not say what the value was.
fn is_comparable(column: &Column) -> bool {
    !column.sql_type.contains(&|inner| matches!(inner, SqlType::Union(_) | SqlType::Scalar(Scalar::Binary)))
}

fn is_nested(column: &Column) -> bool {
    !matches!(column.sql_type, SqlType::Scalar(_) | SqlType::JsonText)
}

/// Spark does not escape the strings inside a nested value, so it is asked for JSON.
fn select_item(column: &Column, server: Engine) -> String {
    match quoted(&column.name) {
        name if server == Engine::Spark && is_nested(column) => {
            format!("to_json({name}, map('timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS'))")
        }
        name => name,
    }
}
