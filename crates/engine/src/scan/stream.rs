//! Walks one top-level value over as much text as it takes.

use super::parser::{Cursor, Parser, Stop, Visitor};
use super::tokens::{self, Fault};
use super::window::{WINDOW_BYTES, Window};
use crate::error::Error;
use crate::limits::{MAX_DEPTH, MAX_HELD_BYTES, MAX_PATHS, MAX_TOKEN_BYTES, paths_too_long};

pub struct Stream<'a> {
    pub window: Window<'a>,
    /// The file, for messages.
    pub label: &'a str,
    parser: Parser,
}

pub enum Walked {
    /// Valid, up to this cursor.
    Whole(Cursor),
    /// Invalid, and all of it is still in the window.
    Broken(Fault),
    /// Valid so far, but too large to hold. Only [`Stream::validate`] gives this.
    TooLarge,
}

/// Told the window's offset each time that the start of a value has been let go.
pub type OnRelease<'a, V> = &'a mut dyn FnMut(&mut V, u64) -> Result<(), Error>;

impl<'a> Stream<'a> {
    pub fn new(window: Window<'a>, label: &'a str) -> Stream<'a> {
        Stream { window, label, parser: Parser::new() }
    }

    pub fn extend(&mut self, count: usize) -> Result<(), Error> {
        self.window.extend(count).map_err(|error| crate::input::read_error(self.label, &error))
    }

    pub fn validate(&mut self, start: Cursor) -> Result<Walked, Error> {
        self.walk(start, &mut (), None)
    }

    /// Holds the value in the window while it is small. Past that it streams, and a fault is an error.
    pub fn walk<V: Visitor>(
        &mut self,
        start: Cursor,
        visitor: &mut V,
        mut on_release: Option<OnRelease<V>>,
    ) -> Result<Walked, Error> {
        let start_offset = self.window.offset + start.at as u64;
        let mut cursor = start;
        self.parser.restart();
        loop {
            let fault = match self.parser.walk(self.window.padded(), self.window.end, &mut cursor, visitor) {
                Ok(()) => return Ok(Walked::Whole(cursor)),
                Err(Stop::Invalid(fault)) => fault,
                Err(stop) => return Err(self.error(cursor, stop)),
            };
            let is_final = fault.at < self.window.end || self.window.is_last;
            let reached = self.window.offset + (if is_final { fault.at } else { cursor.at }) as u64;
            let is_held = reached - start_offset <= MAX_HELD_BYTES as u64;
            match &mut on_release {
                _ if is_held && is_final => return Ok(Walked::Broken(fault)),
                _ if is_held => {}
                None => return Ok(Walked::TooLarge),
                Some(_) if is_final => return Err(self.error(cursor, fault.into())),
                Some(on_release) => {
                    self.window.discard(std::mem::take(&mut cursor.at));
                    on_release(visitor, self.window.offset)?;
                }
            }
            let unfinished_token = self.window.end - cursor.at;
            if unfinished_token > MAX_TOKEN_BYTES {
                let cause = format!(
                    "a string, number or run of spaces is longer than the limit of {} MiB",
                    MAX_TOKEN_BYTES >> 20
                );
                return Err(Error::at_line(self.label, cursor.line + 1, cause));
            }
            // An unfinished token is read again from its start, so the window doubles to keep that linear.
            self.extend(unfinished_token.min(MAX_TOKEN_BYTES - unfinished_token).max(WINDOW_BYTES))?;
        }
    }

    /// The error for a stop at or after the cursor.
    pub fn error(&self, cursor: Cursor, stop: Stop) -> Error {
        let (line, cause) = match stop {
            Stop::Invalid(fault) if fault.at >= self.window.end => (
                self.line_of(cursor, self.window.text().trim_ascii_end().len()),
                "the document is cut off".to_owned(),
            ),
            Stop::Invalid(fault) => {
                let byte = self.window.offset + fault.at as u64 + 1;
                (self.line_of(cursor, fault.at), format!("{} (byte {byte} of the text)", fault.cause))
            }
            Stop::TooDeep => {
                (cursor.line, format!("objects and arrays nest deeper than the limit of {MAX_DEPTH} levels"))
            }
            Stop::PathsTooLong => (cursor.line, paths_too_long()),
            Stop::TooManyPaths => (
                cursor.line,
                format!(
                    "there are more distinct paths than the limit of {MAX_PATHS}. \
                     If the top-level keys are data, take the records from the path *"
                ),
            ),
        };
        Error::at_line(self.label, line + 1, cause)
    }

    fn line_of(&self, cursor: Cursor, at: usize) -> u64 {
        cursor.line + tokens::count_line_ends(self.window.text().get(cursor.at..at).unwrap_or_default())
    }
}
