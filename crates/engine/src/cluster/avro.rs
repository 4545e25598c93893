//! Avro files carry their own types, so what can go wrong is that one does not read.

use super::verify::{Slice, limit_clause};
use super::{Cluster, DEFAULT_SAMPLE, Fault, ProblemKind, Report, Verification, all_rows, cell, refusal};
use crate::target::Engine;

pub async fn check(
    work: &Verification,
    slice: &Slice,
    cluster: &impl Cluster,
    report: &mut Report,
) -> Result<(), Fault> {
    // A job that fails tells only its return code, so a plain read, which tells the cause, goes first.
    cluster.announce("Reading the first rows");
    let mut outcome = refusal(read_first_rows(work, slice, cluster).await)?;
    cluster.announce("Reading every file");
    for table in &work.tables {
        if outcome.is_err() {
            break;
        }
        // Hive's sample is so many rows of each file. Spark has no such thing, and reads them all.
        let limit = work.scope.limit.filter(|_| work.scratch.server != Engine::Spark);
        let sample = limit
            .map(|limit| format!(" TABLESAMPLE ({} ROWS)", limit.min(i32::MAX as u64)))
            .unwrap_or_default();
        let (file, filter) = (work.scratch.file_name(), slice.filter(&work.stored_keys()));
        let query = format!(
            "SELECT f, count(*) FROM (SELECT {file} AS f FROM {}{sample} t{filter}) files GROUP BY f",
            table.name
        );
        outcome = refusal(all_rows(cluster, &query).await)?.map(|files| {
            for count in files.iter().filter_map(|row| cell(row, 1).parse::<u64>().ok()) {
                report.files += 1;
                report.records += count;
                report.is_sample |= limit.is_some_and(|limit| count >= limit);
            }
        });
    }
    report.rows = report.records;
    if let Err(cause) = outcome {
        report.add(ProblemKind::Unreadable, String::new(), None, cause);
    }
    Ok(())
}

async fn read_first_rows(work: &Verification, slice: &Slice, cluster: &impl Cluster) -> Result<(), Fault> {
    let filter = slice.filter(&work.design.folders.columns);
    let limit = limit_clause(work.scope.limit.or(Some(DEFAULT_SAMPLE)));
    let mut rows = cluster.query(&format!("SELECT * FROM {}{filter}{limit}", work.design.table)).await?;
    while !cluster.fetch(&mut rows).await?.is_empty() {}
    Ok(())
}
