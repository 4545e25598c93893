//! JSON in any layout to one record on each line.
//!
//! Keys, strings and digits are copied as they are written. The output does not depend on inferred types, so
//! tomorrow's files convert the same way and fit the same table.

use std::io::{Read, Write};

use crate::error::Error;
use crate::input::Part;
use crate::profile::{Kind, Layout};
use crate::scan::{self, Container, Cursor, Lead, Number, RecordSink, Stop, Visitor};
use crate::settings::ReadOptions;

/// Returns how the records lay in the part.
pub fn from_json(
    part: &Part,
    text: &mut dyn Read,
    options: &ReadOptions,
    buffer: &mut Vec<u8>,
    output: &mut dyn Write,
) -> Result<Layout, Error> {
    let mut write_out = |lines: &mut Lines, _: u64, _: &Layout| {
        output.write_all(&lines.text).map_err(Error::output)?;
        lines.text.clear();
        Ok(())
    };
    scan::read_records(part, text, options.records.as_ref(), buffer, &mut Lines::default(), &mut write_out)
}

#[derive(Default)]
struct Lines {
    /// What has not been written out yet.
    text: Vec<u8>,
    depth: usize,
}

impl RecordSink for Lines {
    fn save(&mut self, _: usize) -> bool {
        true
    }

    fn roll_back(&mut self) {
        self.text.clear();
        self.depth = 0;
    }
}

impl Visitor for Lines {
    fn member(&mut self, key: &[u8], _: &Lead, is_first: bool) -> Result<(), Stop> {
        self.element(is_first)?;
        match key.contains(&b'\\').then(|| scan::key_text(key)) {
            // Half a surrogate pair is written as the character that the script has for it.
            Some(text) if text.contains(char::REPLACEMENT_CHARACTER) => {
                self.text.extend_from_slice(serde_json::Value::from(text).to_string().as_bytes());
            }
            _ => self.text.extend_from_slice(key),
        }
        self.text.push(b':');
        Ok(())
    }

    fn element(&mut self, is_first: bool) -> Result<(), Stop> {
        if !is_first {
            self.text.push(b',');
        }
        Ok(())
    }

    fn open(&mut self, container: Container, _: Cursor) {
        self.depth += 1;
        self.text.push(if container == Container::Object { b'{' } else { b'[' });
    }

    fn close(&mut self, container: Container) {
        self.depth -= 1;
        self.text.push(if container == Container::Object { b'}' } else { b']' });
        if self.depth == 0 {
            self.text.push(b'\n');
        }
    }

    fn string(&mut self, token: &[u8], _: Cursor) {
        self.text.extend_from_slice(token);
    }

    fn number(&mut self, _: Number, token: &[u8], _: Cursor) {
        self.text.extend_from_slice(token);
    }

    /// JSON has no `NaN`, but engines read `"NaN"` into a double.
    fn word(&mut self, kind: Kind, token: &[u8], _: Cursor) {
        let quote: &[u8] = if kind == Kind::NonFinite { b"\"" } else { b"" };
        [quote, token, quote].into_iter().for_each(|piece| self.text.extend_from_slice(piece));
    }
}
