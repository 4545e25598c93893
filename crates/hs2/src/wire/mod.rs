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
        if trace.lines().next().is_some_and(|line| line.contains("Invalid SessionHandle: ")) {
            return Err(Error::SessionExpired);
        }
        let trace = without_handles(&trace);
        Err(ServerError::new(trace, self.sql_state.map(text), self.error_code).into())
    }
}

/// Hive names a stale handle in its message, as `getHandleIdentifier()=` and a UUID.
fn without_handles(trace: &str) -> String {
    let mut parts = trace.split("getHandleIdentifier()=");
    let before = parts.next().unwrap_or_default().to_owned();
    parts.fold(before, |kept, part| {
        kept + part.trim_start_matches(|c: char| c.is_ascii_hexdigit() || c == '-')
    })
}

pub fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// A field that Thrift lets the server omit, but that a successful reply must have.
pub fn required<T>(field: Option<T>, name: &str) -> Result<T> {
    field.ok_or_else(|| Error::Protocol(format!("it has no {name}")))
}
