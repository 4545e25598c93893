//! Why no script or converted file can be made.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::finding::Location;

/// A fault that stops the work. It names the file and the place when it has them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Error {
    #[error("{at}: {cause}")]
    Input { at: Location, cause: String },
    /// The settings ask for something that cannot be done.
    #[error("{0}")]
    Usage(String),
    #[error("cannot write the output: {0}")]
    Output(String),
}

impl Error {
    pub fn in_file(file: &str, cause: impl fmt::Display) -> Error {
        Error::Input { at: Location { file: file.to_owned(), line: None }, cause: cause.to_string() }
    }

    pub fn at_line(file: &str, line: u64, cause: impl fmt::Display) -> Error {
        Error::Input { at: Location { file: file.to_owned(), line: Some(line) }, cause: cause.to_string() }
    }

    pub fn output(cause: impl fmt::Display) -> Error {
        Error::Output(cause.to_string())
    }
}
