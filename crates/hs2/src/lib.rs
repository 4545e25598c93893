//! A blocking client for HiveServer2, as served by Hive 2.3 to 4 and by Spark's Thrift Server.
//!
//! ```no_run
//! use hs2::{Config, Session};
//!
//! let session = Session::open(&Config::new("localhost", 10000))?;
//! session.execute("CREATE TABLE IF NOT EXISTS visits (town string, nights int)")?;
//! for row in session.query("SELECT town, sum(nights) FROM visits GROUP BY town")? {
//!     let row = row?;
//!     println!("{}: {}", row[0], row[1]);
//! }
//! # Ok::<(), hs2::Error>(())
//! ```

mod config;
mod connection;
mod error;
mod operation;
mod rows;
mod script;
mod session;
mod transport;
mod value;
mod wire;

pub use config::{Config, Password};
pub use error::{Error, Result, ServerError};
pub use operation::{Operation, Progress};
pub use rows::{Row, Rows};
pub use script::split_script;
pub use session::Session;
pub use value::{Column, ColumnType, Value};
