//! JSON to Avro as it is scanned, with no value built. It serves columns that edits only pick, name or order.
//!
//! It writes the same records as shaping each row does. Only the commonest scalars have a short cut here.

use std::io::Read;

use super::draft::{Draft, NOT_NULL, NULL};
use super::sink::Sink;
use super::slots::{Slot, Slots};
use crate::avro::datum::{RowWriter, write_bytes, write_long};
use crate::error::Error;
use crate::input::Part;
use crate::limits::MAX_RECORD_BYTES;
use crate::profile::{Kind, Layout};
use crate::rows::{Size, Value, cast};
use crate::scan::{self, Container, Cursor, Lead, Number, RecordSink, Stop, Visitor};
use crate::schema::Scalar;
use crate::settings::ReadOptions;

/// Returns how the records lay in the part.
pub fn convert(
    slots: &Slots,
    part: &Part,
    text: &mut dyn Read,
    options: &ReadOptions,
    buffer: &mut Vec<u8>,
    sink: &mut Sink,
) -> Result<Layout, Error> {
    let mut hand_over = |encoder: &mut Encoder, _: u64, _: &Layout| {
        encoder.check_size();
        if let Some((line, cause)) = &encoder.draft.misfit {
            return Err(Error::at_line(&part.input.label, *line, cause));
        }
        sink.add_encoded(&encoder.draft.done, std::mem::take(&mut encoder.draft.records))?;
        encoder.draft.done.clear();
        Ok(())
    };
    let mut encoder = Encoder { slots, next: &slots.row, frames: Vec::new(), draft: Draft::default() };
    scan::read_records(part, text, options.records.as_ref(), buffer, &mut encoder, &mut hand_over)
}

struct Encoder<'a> {
    slots: &'a Slots,
    /// What the next value is to be written as.
    next: &'a Slot,
    /// The objects and arrays around it.
    frames: Vec<Frame<'a>>,
    draft: Draft,
}

struct Frame<'a> {
    slot: &'a Slot,
    /// In `out`.
    start: usize,
    /// In `fields`.
    first_field: usize,
    items: i64,
}

impl Encoder<'_> {
    fn scalar(&mut self, value: Value) {
        let (slot, out) = (self.next, &mut self.draft.out);
        let writer = RowWriter { schema: &self.slots.schema, bytes_are_base64: false };
        let is_written = match slot {
            Slot::Skipped => true,
            Slot::Scalar { scalar, id, .. } => {
                cast::cast(&value, *scalar, 9).is_some_and(|cast| writer.write(&cast.value, *id, out).is_ok())
            }
            _ => false,
        };
        if !is_written {
            self.misfit(&value.excerpt());
        }
    }

    fn misfit(&mut self, what: &str) {
        self.draft.misfit.get_or_insert_with(|| (self.draft.line, format!("{what} does not fit its column")));
    }

    /// Past the limit, the rest of the record is skipped until the error can be given.
    fn check_size(&mut self) {
        let Draft { out, fields, misfit, line, .. } = &mut self.draft;
        let held = out.len() + size_of_val(fields.as_slice());
        if held > MAX_RECORD_BYTES {
            *misfit = misfit.take().or(Size::default().add(0, held).err().map(|cause| (*line, cause)));
            (*out, *fields, self.next) = (Vec::new(), Vec::new(), &Slot::Skipped);
            self.frames.iter_mut().for_each(|frame| frame.slot = &Slot::Skipped);
        }
    }
}

impl RecordSink for Encoder<'_> {
    fn save(&mut self, _: usize) -> bool {
        true
    }

    fn roll_back(&mut self) {
        (self.next, self.draft) = (&self.slots.row, Draft::default());
        self.frames.clear();
    }
}

impl Visitor for Encoder<'_> {
    fn member(&mut self, key: &[u8], _: &Lead, is_first: bool) -> Result<(), Stop> {
        let Some(frame) = self.frames.last_mut() else { return Ok(()) };
        let Draft { out, fields, .. } = &mut self.draft;
        self.next = match frame.slot {
            Slot::Record(record) => {
                let expected = fields[frame.first_field..].last().map_or(0, |(last, _)| last + 1);
                let found = record.find(key, expected);
                fields.extend(found.map(|(field, _)| (field, out.len()..out.len())));
                found.map_or(&Slot::Skipped, |(_, slot)| slot)
            }
            Slot::Map(values) => {
                frame.items += 1;
                write_bytes(out, &content(key));
                values
            }
            Slot::Skipped => &Slot::Skipped,
            _ => {
                out.extend((!is_first).then_some(b','));
                respell(key, out);
                out.push(b':');
                &Slot::InText
            }
        };
        Ok(())
    }

    fn element(&mut self, is_first: bool) -> Result<(), Stop> {
        let Some(frame) = self.frames.last_mut() else { return Ok(()) };
        frame.items += 1;
        self.next = match frame.slot {
            Slot::Array(items) => items,
            Slot::Skipped => &Slot::Skipped,
            _ => {
                self.draft.out.extend((!is_first).then_some(b','));
                &Slot::InText
            }
        };
        Ok(())
    }

    fn open(&mut self, container: Container, cursor: Cursor) {
        let is_row = self.frames.is_empty();
        if is_row {
            (self.next, self.draft.line) = (&self.slots.row, cursor.line + 1);
        }
        let (mut slot, out) = (self.next, &mut self.draft.out);
        out.extend((!is_row && !matches!(slot, Slot::Skipped | Slot::InText)).then_some(NOT_NULL));
        let (start, bracket) = (out.len(), if container == Container::Object { b'{' } else { b'[' });
        match (slot, container) {
            (Slot::Record(_), Container::Object) | (Slot::Skipped, _) => {}
            (Slot::Map(_), Container::Object) | (Slot::Array(_), Container::Array) => out.push(0),
            (Slot::Scalar { scalar: Scalar::String, .. }, _) => out.extend([0, bracket]),
            (Slot::InText, _) => out.push(bracket),
            _ => {
                self.misfit(if container == Container::Object { "an object" } else { "an array" });
                slot = &Slot::Skipped;
            }
        }
        self.frames.push(Frame { slot, start, first_field: self.draft.fields.len(), items: 0 });
    }

    fn close(&mut self, container: Container) {
        self.check_size();
        let Some(frame) = self.frames.pop() else { return };
        let bracket = if container == Container::Object { b'}' } else { b']' };
        match frame.slot {
            Slot::Record(record) => self.draft.end_record(frame.start, frame.first_field, record.len()),
            Slot::Map(_) | Slot::Array(_) if frame.items > 0 => {
                self.draft.fill_in(frame.start, frame.items);
                self.draft.out.push(0);
            }
            Slot::Scalar { .. } => {
                self.draft.out.push(bracket);
                self.draft.fill_in(frame.start, (self.draft.out.len() - frame.start - 1) as i64);
            }
            Slot::InText => self.draft.out.push(bracket),
            Slot::Map(_) | Slot::Array(_) | Slot::Skipped => {}
        }
        if self.frames.is_empty() {
            self.draft.done.append(&mut self.draft.out);
            self.draft.records += 1;
        }
    }

    fn string(&mut self, token: &[u8], _: Cursor) {
        match self.next {
            Slot::Scalar { scalar: Scalar::String, .. } => self.draft.put_bytes(&content(token)),
            Slot::Scalar { time: Some(logical), .. }
                if let Some(ticks) = RowWriter::ticks(&scan::key_text(token), *logical) =>
            {
                self.draft.out.push(NOT_NULL);
                write_long(&mut self.draft.out, ticks);
            }
            Slot::InText => respell(token, &mut self.draft.out),
            Slot::Skipped => {}
            _ => self.scalar(Value::String(scan::key_text(token).into_owned())),
        }
    }

    fn number(&mut self, _: Number, token: &[u8], _: Cursor) {
        let (text, out) = (str::from_utf8(token).unwrap_or_default(), &mut self.draft.out);
        match self.next {
            Slot::Scalar { scalar: Scalar::BigInt, .. } if let Ok(integer) = text.parse() => {
                out.push(NOT_NULL);
                write_long(out, integer);
            }
            Slot::Scalar { scalar: Scalar::Double, .. } if let Ok(real) = text.parse::<f64>() => {
                out.push(NOT_NULL);
                out.extend(real.to_le_bytes());
            }
            Slot::Scalar { scalar: Scalar::String, .. } => self.draft.put_bytes(token),
            Slot::InText => out.extend(token),
            _ => self.scalar(Value::Number(text.to_owned())),
        }
    }

    fn word(&mut self, kind: Kind, token: &[u8], _: Cursor) {
        match (self.next, kind) {
            (Slot::Skipped, _) => {}
            (Slot::InText, _) => self.draft.out.extend(token),
            (_, Kind::Null) => self.draft.out.push(NULL),
            (Slot::Scalar { scalar: Scalar::Boolean, .. }, Kind::Boolean) => {
                self.draft.out.extend([NOT_NULL, (token == b"true").into()])
            }
            (_, Kind::Boolean) => self.scalar(Value::Boolean(token == b"true")),
            _ => self.scalar(Value::Number(String::from_utf8_lossy(token).into_owned())),
        }
    }
}

/// A string's own bytes.
fn content(token: &[u8]) -> std::borrow::Cow<'_, [u8]> {
    let inside = &token[1..token.len() - 1];
    if is_as_written(inside) { inside.into() } else { scan::key_text(token).into_owned().into_bytes().into() }
}

/// Writes a string inside JSON text, with only the escapes that it needs.
fn respell(token: &[u8], out: &mut Vec<u8>) {
    match is_as_written(token) {
        true => out.extend_from_slice(token),
        false => out.extend(Value::String(scan::key_text(token).into_owned()).to_string().bytes()),
    }
}

fn is_as_written(text: &[u8]) -> bool {
    memchr::memchr(b'\\', text).is_none() && (text.is_ascii() || simdutf8::basic::from_utf8(text).is_ok())
}
