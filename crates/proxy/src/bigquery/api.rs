//! What the page sends to `/api/bigquery`, and what it gets.

use serde::{Deserialize, Serialize};

/// BigQuery bills at least this for a query, so a lower cap would fail every one.
pub const LEAST_BYTES_BILLED: u64 = 10 << 20;

/// A load is held in memory, and sent in one request.
pub const MOST_LOAD_BYTES: usize = 256 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct About {
    /// The one that pays for jobs. Without it, each table's own does.
    pub project: Option<String>,
    pub is_emulator: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub project: String,
    pub dataset: String,
    pub table: String,
}

/// The body of `POST /api/bigquery`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Call {
    /// The project's datasets, or a dataset's tables. Gives [`Names`].
    List { project: String, dataset: Option<String>, page: Option<String> },
    /// Gives the table resource, as a string of JSON.
    Get(Table),
    /// Takes a table resource, and gives the table as it then is.
    Create { table: Table, resource: String },
    /// The same, and it fails if the table has changed since it had this etag.
    Patch { table: Table, etag: String, resource: String },
    /// The first rows, free of charge, as a string with BigQuery's array of them.
    Rows { table: Table, columns: Vec<String>, rows: u32 },
    /// A dry run. Gives the bytes that the query would process.
    Estimate(Query),
    /// Gives rows, as [`Call::Rows`] does.
    Run { query: Query, most_bytes_billed: u64, rows: u32 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Query {
    /// That of the table which it reads.
    pub project: String,
    pub sql: String,
    /// The name, type and value of each.
    pub parameters: Vec<(String, String, String)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Names {
    pub names: Vec<String>,
    pub next_page: Option<String>,
}

/// The answer to `POST /api/bigquery/load/PROJECT/DATASET/TABLE`, whose body is JSON Lines.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loaded {
    pub job: String,
    pub rows: u64,
    /// An earlier job loaded the same data into the same table, so nothing was added now.
    pub is_repeat: bool,
}
