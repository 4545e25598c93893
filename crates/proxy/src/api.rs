//! What travels between the page and the proxy, as JSON.

use serde::{Deserialize, Serialize};

/// The page finds its token in the fragment of its address, which no request or log carries.
pub const TOKEN_FRAGMENT: &str = "#token=";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Health {
    pub status: String,
    pub version: String,
}

/// A server that was named on the command line. The page knows it only by its place in the list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Server {
    /// Host, port and database, and nothing else from its URL.
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OpenSession {
    pub server: usize,
    /// Statements to run when the session closes, even if the page or the connection is gone by then.
    #[serde(default)]
    pub on_close: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SessionInfo {
    /// The proxy's own name for it, which means nothing to the server.
    pub id: String,
    pub product: String,
    pub version: String,
}

/// With no database, the databases; with no table, its tables; otherwise the table's columns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub database: Option<String>,
    pub table: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    /// The type of a column, or the kind of a table.
    pub kind: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sql {
    pub sql: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub is_finished: bool,
    /// From 0 to 100, where the server tells.
    pub percent: Option<u8>,
    /// The lines since the last status.
    pub log: Vec<String>,
    /// Set once it has finished with rows to fetch.
    pub columns: Option<Vec<Entry>>,
    pub modified_rows: Option<u64>,
    pub failure: Option<Failure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fetch {
    pub rows: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Page {
    /// Every value is text, since a JavaScript number would round a `bigint`.
    pub rows: Vec<Vec<Option<String>>>,
    pub is_last: bool,
}

/// The body of a response that is not a success, once a call is past the guards.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
    /// All that the server said.
    pub trace: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FailureKind {
    /// The server refused the statement, and the session goes on.
    Refused,
    Cancelled,
    /// Only a new session can go on.
    SessionLost,
    /// The call names something that is not there.
    NotFound,
    /// A limit was reached.
    Busy,
}

impl Failure {
    pub fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), trace: None }
    }
}
