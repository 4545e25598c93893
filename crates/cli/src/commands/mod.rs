//! A module for each subcommand.

pub mod check;
pub mod convert;
pub mod ddl;
pub mod evolve;
pub mod export;
pub mod migrate;
pub mod profile;
pub mod serve;
pub mod sql;
pub mod verify;
