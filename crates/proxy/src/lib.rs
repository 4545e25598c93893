//! The bridge between the page and HiveServer2: it serves the site, holds the user's credentials and
//! sessions, and passes SQL along. It knows nothing of inference or DDL.

pub mod api;
pub mod bigquery;
#[cfg(feature = "server")]
mod server;

#[cfg(feature = "server")]
pub use server::{Limits, Proxy, Site};
