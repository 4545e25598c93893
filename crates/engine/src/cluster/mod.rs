//! Work on the user's own cluster: proving a table against the data there, profiling it, and sampling it.
//!
//! The SQL and the comparison are here. The caller supplies the [`Cluster`] that carries them out.

mod avro;
mod describe;
mod json;
mod profiling;
mod report;
mod sample;
mod scratch;
mod task;
mod verify;

pub use describe::{Description, describe, select_some};
pub use profiling::{Profiled, Profiling};
pub use report::{Place, Problem, ProblemKind, Report};
pub use sample::{SampleFile, Sampling};
pub use scratch::Scratch;
pub use task::Task;
pub use verify::{DEFAULT_SAMPLE, Scope, Verification};

use crate::target::Engine;

/// Each cell as the server prints it. `None` is NULL.
pub type Cells = Vec<Option<String>>;

/// One session on a server, in which two results can be open at once.
#[allow(async_fn_in_trait)] // The page's futures cannot be `Send`.
pub trait Cluster {
    type Rows;

    async fn execute(&self, statement: &str) -> Result<(), Fault>;
    async fn query(&self, statement: &str) -> Result<Self::Rows, Fault>;
    /// The next rows. There are none only at the end.
    async fn fetch(&self, rows: &mut Self::Rows) -> Result<Vec<Cells>, Fault>;
    /// Tells the user what is going on.
    fn announce(&self, step: &str);
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// The server's own answer to a statement.
    #[error("{0}")]
    Refused(String),
    /// It was cancelled, or the connection failed, which says nothing about the table.
    #[error("{0}")]
    Stopped(String),
}

impl Engine {
    /// The target that suits a server, from what it says of itself.
    pub fn of_server(product: &str, version: &str) -> Option<Engine> {
        let major: u32 = version.split('.').next()?.parse().ok()?;
        match major {
            _ if product.contains("Spark") => Some(Engine::Spark),
            _ if !product.contains("Hive") => None,
            4.. => Some(Engine::Hive4),
            3 => Some(Engine::Hive3),
            2 => Some(Engine::Hive2),
            _ => None,
        }
    }
}

/// Every row of a result that is known to be short.
async fn all_rows(cluster: &impl Cluster, query: &str) -> Result<Vec<Cells>, Fault> {
    let (mut result, mut all) = (cluster.query(query).await?, Vec::new());
    loop {
        match cluster.fetch(&mut result).await? {
            rows if rows.is_empty() => return Ok(all),
            rows => all.extend(rows),
        }
    }
}

fn cell(row: &Cells, position: usize) -> &str {
    row.get(position).and_then(Option::as_deref).unwrap_or_default()
}

/// Parts the server's refusal, which is a finding about the table, from a fault that ends the work.
fn refusal<T>(outcome: Result<T, Fault>) -> Result<Result<T, String>, Fault> {
    match outcome {
        Ok(value) => Ok(Ok(value)),
        Err(Fault::Refused(message)) => Ok(Err(message)),
        Err(stopped) => Err(stopped),
    }
}
