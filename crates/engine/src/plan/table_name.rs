//! Names of tables and views.

use std::fmt;

use crate::error::Error;
use crate::render::sql;

/// The metastore holds 256 characters, and suffixes such as `_raw` need room.
const MAX_LENGTH: usize = 240;

/// A legal name, which displays in backticks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableName {
    pub database: Option<String>,
    pub name: String,
}

impl TableName {
    /// The name that the user gave. It is refused and never altered, since it is what they will query.
    pub fn parse(text: &str) -> Result<TableName, Error> {
        let checked = |part: &str| {
            let part = part.trim().trim_matches('`');
            if (1..=MAX_LENGTH).contains(&part.len()) && part.chars().all(sql::is_word_character) {
                return Ok(part.to_owned());
            }
            Err(Error::Usage(format!(
                "{text:?} is not a table name: use up to {MAX_LENGTH} ASCII letters, digits and underscores, \
                 as name or database.name"
            )))
        };
        match text.split_once('.') {
            Some((database, name)) => {
                Ok(TableName { database: Some(checked(database)?), name: checked(name)? })
            }
            None => Ok(TableName { database: None, name: checked(text)? }),
        }
    }

    /// The name of a database that the user gave.
    pub fn database(text: &str) -> Result<String, Error> {
        match TableName::parse(text) {
            Ok(TableName { database: None, name }) => Ok(name),
            _ => Err(Error::Usage(format!(
                "{text:?} is not a database name: use ASCII letters, digits and underscores"
            ))),
        }
    }

    /// A name after a file or folder: `Web Events.json.gz` gives `web_events`.
    pub fn after(file_name: &str) -> TableName {
        let stem = file_name.split('.').find(|part| !part.is_empty()).unwrap_or_default();
        let words: Vec<&str> =
            stem.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty()).collect();
        let mut name =
            if words.is_empty() { "data".to_owned() } else { words.join("_").to_ascii_lowercase() };
        name.truncate(MAX_LENGTH);
        TableName { database: None, name }
    }

    /// The name of a helper table beside this one, such as `events_raw`.
    pub fn with_suffix(&self, suffix: &str) -> TableName {
        TableName { database: self.database.clone(), name: format!("{}_{suffix}", self.name) }
    }
}

impl fmt::Display for TableName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.database.iter().try_for_each(|database| write!(out, "{}.", sql::quoted(database)))?;
        out.write_str(&sql::quoted(&self.name))
    }
}
