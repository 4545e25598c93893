//! What travels between the page and the proxy, as JSON.

use serde::{Deserialize, Serialize};

/// The page finds its token in the fragment of its address, which no request or log carries.
pub const TOKEN_FRAGMENT: &str = "#token=";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Health {
    pub status: String,
    pub version: String,
}
