//! Lines that were streamed from a cluster, scanned on a worker.

use hivesmith_engine::cluster;

use super::Pool;
use super::pool::out_of_turn;
use crate::browser::blob_of;
use crate::protocol::{Outcome, Task};

/// Gives the text of their profile.
pub async fn profile_rows(pool: &Pool, task: &cluster::Task, rows: &str) -> Result<String, String> {
    let mut worker = pool.take()?;
    let (outcome, _) =
        worker.run(&Task::ProfileRows(task.clone()), &[blob_of(rows.as_bytes())], &|_| {}).await?;
    pool.give_back(worker);
    if let Outcome::Profile(text) = outcome { Ok(text) } else { Err(out_of_turn()) }
}
