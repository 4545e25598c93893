//! Reads records as values. It is far slower than a scan, so only the passes that need whole records use it.

use std::io::Read;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::Value;
use crate::avro::container::{Feed, Records, Supply};
use crate::avro::datum::read_row;
use crate::error::Error;
use crate::input::{self, Input, Part};
use crate::profile::{Kind, Layout};
use crate::scan::{self, Container, Cursor, Lead, Number, RecordSink, Stop, Visitor};
use crate::settings::{InputKind, ReadOptions};
use crate::survey::kind_of;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The [`Input::index`] of its file.
    pub input: u32,
    /// Where it starts. In an Avro file, its number.
    pub line: u64,
    pub value: Value,
}

/// Told of each record in turn.
pub type OnRecord<'a> = &'a mut dyn FnMut(Record) -> Result<ControlFlow<()>, Error>;

/// Adds the file's first records to `records`, until that holds `wanted`.
pub fn first_records(
    input: &Input,
    file: &mut dyn Read,
    options: &ReadOptions,
    wanted: usize,
    records: &mut Vec<Record>,
) -> Result<(), Error> {
    if records.len() >= wanted {
        return Ok(());
    }
    for_each_record(input, file, options, &mut |record| {
        records.push(record);
        Ok(if records.len() < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })
}

/// Lines that hold no record are passed over, as in a scan.
pub fn for_each_record(
    input: &Input,
    file: &mut dyn Read,
    options: &ReadOptions,
    on_record: OnRecord,
) -> Result<(), Error> {
    if crate::folders::is_stray(input) {
        return Ok(());
    }
    let mut has_stopped = false;
    let mut hand_over = |record| {
        has_stopped = on_record(record)?.is_break();
        if has_stopped { Err(Error::Usage(String::new())) } else { Ok(()) }
    };
    let (mut content, mut head) = (input::decode(input, file)?, Vec::new());
    let mut feed = Feed::new(Supply::Stream(&mut content), &mut head);
    let read = match kind_of(input, &mut feed, options.kind)? {
        InputKind::Json => {
            json_records(&Part::whole(input.clone()), &mut feed, options, &mut hand_over).map(drop)
        }
        InputKind::Avro => Records::open(input, feed)?.for_each(&mut |schema, line, record| {
            Ok(hand_over(Record { input: input.index, line, value: read_row(record, schema)? })?)
        }),
        _ => Ok(()),
    };
    if has_stopped { Ok(()) } else { read }
}

/// Returns how the records lay in the part, from whose start their lines count.
pub(crate) fn json_records(
    part: &Part,
    text: &mut dyn Read,
    options: &ReadOptions,
    on_record: &mut dyn FnMut(Record) -> Result<(), Error>,
) -> Result<Layout, Error> {
    let mut hand_over = |builder: &mut Builder, _: u64, _: &Layout| {
        builder
            .records
            .drain(..)
            .try_for_each(|(line, value)| on_record(Record { input: part.input.index, line, value }))
    };
    scan::read_records(
        part,
        text,
        options.records.as_ref(),
        &mut Vec::new(),
        &mut Builder::default(),
        &mut hand_over,
    )
}

#[derive(Default)]
struct Builder {
    /// Those that have not been handed over yet, each with its line.
    records: Vec<(u64, Value)>,
    /// The containers that are being filled. An object's last member waits for its value.
    open: Vec<Value>,
    line: u64,
}

impl Builder {
    fn add(&mut self, value: Value) {
        match self.open.last_mut() {
            Some(Value::Array(elements)) => elements.push(value),
            Some(Value::Object(members)) => {
                if let Some((_, waiting)) = members.last_mut() {
                    *waiting = value;
                }
            }
            _ => self.records.push((self.line, value)),
        }
    }
}

impl RecordSink for Builder {
    fn save(&mut self, _: usize) -> bool {
        true
    }

    fn roll_back(&mut self) {
        self.records.clear();
        self.open.clear();
    }
}

impl Visitor for Builder {
    fn member(&mut self, key: &[u8], _: &Lead, _: bool) -> Result<(), Stop> {
        if let Some(Value::Object(members)) = self.open.last_mut() {
            members.push((scan::key_text(key).into_owned(), Value::Null));
        }
        Ok(())
    }

    fn open(&mut self, container: Container, cursor: Cursor) {
        if self.open.is_empty() {
            self.line = cursor.line + 1;
        }
        self.open.push(match container {
            Container::Object => Value::Object(Vec::new()),
            Container::Array => Value::Array(Vec::new()),
        });
    }

    fn close(&mut self, _: Container) {
        if let Some(value) = self.open.pop() {
            self.add(value);
        }
    }

    fn string(&mut self, token: &[u8], _: Cursor) {
        self.add(Value::String(scan::key_text(token).into_owned()));
    }

    fn number(&mut self, _: Number, token: &[u8], _: Cursor) {
        self.add(Value::Number(String::from_utf8_lossy(token).into_owned()));
    }

    fn word(&mut self, kind: Kind, token: &[u8], _: Cursor) {
        self.add(match kind {
            Kind::Null => Value::Null,
            Kind::Boolean => Value::Boolean(token == b"true"),
            _ => Value::Number(String::from_utf8_lossy(token).into_owned()),
        });
    }
}
