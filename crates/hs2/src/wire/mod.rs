//! The Thrift messages. They stay private: their derived `Debug` shows the secrets of handles.

// The generator cannot be taught the workspace's lints.
#[allow(clippy::all)]
mod cli_service;

pub use cli_service::*;

use crate::{Error, Result, ServerError};

impl Status {
    pub fn check(self) -> Result<()> {
        const SUCCESS: i32 = 0;
        const STILL_EXECUTING: i32 = 2;
        if (SUCCESS..=STILL_EXECUTING).contains(&self.code) {
            return Ok(());
        }
        let lines = self.message.into_iter().chain(self.trace.into_iter().flatten());
        let trace = lines.map(text).collect::<Vec<_>>().join("\n");
        Err(ServerError::new(trace, self.sql_state.map(text), self.error_code).into())
    }
}

pub fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// A field that Thrift lets the server omit, but that a successful reply must have.
pub fn required<T>(field: Option<T>, name: &str) -> Result<T> {
    field.ok_or_else(|| Error::Protocol(format!("it has no {name}")))
}
