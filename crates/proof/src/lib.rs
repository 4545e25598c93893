//! The harness for tests on real servers. `./dev test` starts them and names them in the environment.

mod beeline;
mod command;
mod database;
mod json;
mod json_table;
mod nasty;
pub mod oracle;
mod private_hive;
mod server;

pub use command::{Ran, hivesmith};
pub use database::{Database, quote};
pub use hs2::Value;
pub use json::Json;
pub use json_table::JsonTable;
pub use nasty::nasty_texts;
pub use private_hive::PrivateHive;
pub use server::{Server, on_every_server, on_servers};
