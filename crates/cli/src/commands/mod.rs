//! A module for each subcommand.

pub mod convert;
pub mod ddl;
pub mod serve;
