//! Builds JSON records as values, one at a time.

use std::io::Read;

use super::{Record, Size, Value};
use crate::error::Error;
use crate::input::{Input, Part};
use crate::profile::{Kind, Layout};
use crate::scan::{self, Container, Cursor, Lead, Number, RecordSink, Stop, Visitor};
use crate::settings::ReadOptions;

/// Returns how the records lay in the part, from whose start their lines count.
pub(crate) fn json_records(
    part: &Part,
    text: &mut dyn Read,
    options: &ReadOptions,
    on_record: &mut dyn FnMut(Record) -> Result<(), Error>,
) -> Result<Layout, Error> {
    let mut builder = Builder {
        input: &part.input,
        on_record,
        open: Vec::new(),
        line: 0,
        size: Size::default(),
        outcome: Ok(()),
    };
    let mut check = |builder: &mut Builder, _: u64, _: &Layout| builder.outcome.clone();
    let layout =
        scan::read_records(part, text, options.records.as_ref(), &mut Vec::new(), &mut builder, &mut check);
    builder.outcome.and(layout)
}

struct Builder<'a> {
    input: &'a Input,
    on_record: &'a mut dyn FnMut(Record) -> Result<(), Error>,
    /// The containers that are being filled. An object's last member waits for its value.
    open: Vec<Value>,
    line: u64,
    size: Size,
    /// After an error nothing more is built, and the read ends with the text that is in memory.
    outcome: Result<(), Error>,
}

impl Builder<'_> {
    fn has_room_for(&mut self, values: usize, text: &[u8]) -> bool {
        if self.outcome.is_ok()
            && let Err(cause) = self.size.add(values, text.len())
        {
            self.outcome = Err(Error::at_line(&self.input.label, self.line, cause));
        }
        self.outcome.is_ok()
    }

    fn scalar(&mut self, token: &[u8], value: impl FnOnce() -> Value) {
        if self.has_room_for(1, token) {
            self.add(value());
        }
    }

    fn add(&mut self, value: Value) {
        match self.open.last_mut() {
            Some(Value::Array(elements)) => elements.push(value),
            Some(Value::Object(members)) => {
                if let Some((_, waiting)) = members.last_mut() {
                    *waiting = value;
                }
            }
            _ => {
                let size = std::mem::take(&mut self.size);
                self.outcome =
                    (self.on_record)(Record { input: self.input.index, line: self.line, value, size });
            }
        }
    }
}

/// A record that was handed over cannot be taken back, so the reader must check each one first.
impl RecordSink for Builder<'_> {
    fn save(&mut self, _: usize) -> bool {
        false
    }

    fn roll_back(&mut self) {}
}

impl Visitor for Builder<'_> {
    fn member(&mut self, key: &[u8], _: &Lead, _: bool) -> Result<(), Stop> {
        if self.has_room_for(0, key)
            && let Some(Value::Object(members)) = self.open.last_mut()
        {
            members.push((scan::key_text(key).into_owned(), Value::Null));
        }
        Ok(())
    }

    fn open(&mut self, container: Container, cursor: Cursor) {
        if self.open.is_empty() {
            self.line = cursor.line + 1;
        }
        if self.has_room_for(1, &[]) {
            self.open.push(match container {
                Container::Object => Value::Object(Vec::new()),
                Container::Array => Value::Array(Vec::new()),
            });
        }
    }

    fn close(&mut self, _: Container) {
        if let Some(value) = self.open.pop().filter(|_| self.outcome.is_ok()) {
            self.add(value);
        }
    }

    fn string(&mut self, token: &[u8], _: Cursor) {
        self.scalar(token, || Value::String(scan::key_text(token).into_owned()));
    }

    fn number(&mut self, _: Number, token: &[u8], _: Cursor) {
        self.scalar(token, || Value::Number(String::from_utf8_lossy(token).into_owned()));
    }

    fn word(&mut self, kind: Kind, token: &[u8], _: Cursor) {
        self.scalar(token, || match kind {
            Kind::Null => Value::Null,
            Kind::Boolean => Value::Boolean(token == b"true"),
            _ => Value::Number(String::from_utf8_lossy(token).into_owned()),
        });
    }
}
