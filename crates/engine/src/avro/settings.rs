//! The user's choices about Avro tables.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::path::Path;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AvroSettings {
    /// Where the engine will find the reader schema. Without it, the schema is in the script if it fits.
    pub schema_url: Option<String>,
    /// Fields that the table does not have.
    pub leave_out: Vec<Path>,
    pub renames: Vec<Rename>,
    /// Where no one schema reads all files, make a table for each group of them, and do not convert.
    pub table_per_group: bool,
    /// Where conversion would only give times and decimals their types, keep the plain numbers and bytes.
    pub keep_files: bool,
}

/// Says that a field is now called something else, so that both names fill one column. Its text is `OLD=NEW`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rename {
    pub from: Path,
    pub to: String,
}

impl FromStr for Rename {
    type Err = String;

    fn from_str(text: &str) -> Result<Rename, String> {
        let (from, to) = text
            .rsplit_once('=')
            .filter(|(from, to)| !from.is_empty() && super::is_name(to))
            .ok_or("write it as OLD_PATH=NEW_NAME, such as user.mail=email")?;
        Ok(Rename { from: from.parse::<Path>().map_err(|error| error.to_string())?, to: to.to_owned() })
    }
}

impl fmt::Display for Rename {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}={}", self.from, self.to)
    }
}
