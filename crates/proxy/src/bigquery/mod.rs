//! BigQuery's REST API, for the page and the command. Tables and rows pass through as BigQuery's own JSON.

pub mod api;
#[cfg(feature = "server")]
mod client;
#[cfg(feature = "server")]
mod jobs;
#[cfg(feature = "server")]
mod routes;
#[cfg(feature = "server")]
mod tables;

#[cfg(feature = "server")]
pub use client::{BigQuery, Endpoint};
#[cfg(feature = "server")]
pub(crate) use routes::routes;
