//! What a record takes when it is held as values, which is many times its size in a file.

use serde::{Deserialize, Serialize};

use crate::limits::{MAX_RECORD_BYTES, MAX_RECORD_VALUES};
use crate::wording::grouped;

/// Roughly what a value takes besides its text.
const BYTES_PER_VALUE: usize = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Size {
    values: usize,
    text_bytes: usize,
}

impl Size {
    /// The error names the limit that the record is now past.
    pub(crate) fn add(&mut self, values: usize, text_bytes: usize) -> Result<(), String> {
        self.values += values;
        self.text_bytes += text_bytes;
        let limit = if self.values > MAX_RECORD_VALUES {
            format!("{} values", grouped(MAX_RECORD_VALUES as u64))
        } else if self.text_bytes > MAX_RECORD_BYTES {
            format!("{} MiB", MAX_RECORD_BYTES >> 20)
        } else {
            return Ok(());
        };
        Err(format!("the record holds more than the limit of {limit} for one row"))
    }

    pub(super) fn memory(self) -> usize {
        self.values * BYTES_PER_VALUE + self.text_bytes
    }
}
