//! A blocking client for HiveServer2, as served by Hive 2.3 to 4 and by Spark's Thrift Server.
//!
//! It speaks SASL PLAIN, NOSASL and Kerberos, over a socket or HTTP, with or without TLS. A call that
//! may have reached the server is never sent again, and a result that is cut off ends in an error.
//!
//! The crate logs nothing. Its HTTP client, `ureq`, logs raw requests at the `trace` level, so keep a logger of
//! your own above that level for the target `ureq`.
//!
//! # Querying
//!
//! ```no_run
//! let session = hs2::Session::connect("jdbc:hive2://localhost:10000/default")?;
//! session.execute("CREATE TABLE IF NOT EXISTS visits (town string, nights int)")?;
//! for row in session.query("SELECT town, sum(nights) FROM visits GROUP BY town")? {
//!     let row = row?;
//!     println!("{}: {}", row[0], row[1]);
//! }
//! # Ok::<(), hs2::Error>(())
//! ```
//!
//! # Columns and tables
//!
//! The server sends a result by column, so [`Rows::chunks`] is the fastest way to read one.
//!
//! ```no_run
//! # let session = hs2::Session::connect("jdbc:hive2://localhost")?;
//! let mut total = 0;
//! for chunk in session.query("SELECT nights FROM visits")?.chunks() {
//!     total += chunk?.values()[0].iter().filter_map(hs2::Value::as_i64).sum::<i64>();
//! }
//! println!("{}", session.query("SELECT * FROM visits")?.into_chunk()?.table());
//! # Ok::<(), hs2::Error>(())
//! ```
//!
//! # A long statement
//!
//! ```no_run
//! use hs2::{Canceller, Progress, Statement};
//!
//! # let session = hs2::Session::connect("jdbc:hive2://localhost")?;
//! let canceller = Canceller::default(); // A clone of it stops the statement from any thread.
//! let statement = Statement::new("INSERT INTO totals SELECT town, sum(nights) FROM visits GROUP BY town")
//!     .setting("mapreduce.job.reduces", "4")
//!     .cancelled_by(&canceller);
//! let mut operation = session.submit(statement)?;
//! while operation.poll()? == Progress::Running {
//!     operation.logs()?.iter().for_each(|line| eprintln!("{line}"));
//!     std::thread::sleep(std::time::Duration::from_millis(500));
//! }
//! # Ok::<(), hs2::Error>(())
//! ```
//!
//! # The catalog
//!
//! ```no_run
//! # let session = hs2::Session::connect("jdbc:hive2://localhost")?;
//! for table in session.tables(&hs2::Filter::default().schema("sales").name("order%"))? {
//!     println!("{}.{}", table.schema, table.name);
//! }
//! # Ok::<(), hs2::Error>(())
//! ```

mod cancel;
mod catalog;
mod chunk;
mod column;
mod config;
mod connection;
mod error;
mod operation;
mod rows;
mod script;
mod session;
mod statement;
mod table;
#[cfg(test)]
mod tests;
mod transport;
mod url;
mod value;
mod wire;

pub use cancel::Canceller;
pub use catalog::{ColumnInfo, Filter, FunctionInfo, TableInfo, escape_pattern};
pub use chunk::{Chunk, Row};
pub use column::{Column, ColumnType};
pub use config::{Authentication, Config, Http, Password, Protection, Protocol, Tls};
pub use error::{Error, Result, ServerError};
pub use operation::{Operation, Outcome, Progress};
pub use rows::Rows;
pub use script::split_script;
pub use session::{Info, Session};
pub use statement::Statement;
pub use table::{Form, Table};
pub use transport::crypto_provider;
pub use value::Value;
