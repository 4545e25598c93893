//! A module for each subcommand.

pub mod bigquery;
pub mod check;
pub mod completions;
pub mod convert;
pub mod ddl;
pub mod evolve;
pub mod export;
pub mod migrate;
pub mod profile;
pub mod serde;
pub mod serve;
pub mod sql;
pub mod verify;
