//! Reads records as values. It is far slower than a scan, so only the passes that need whole records use it.

use std::io::Read;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::{Size, Value, json_records};
use crate::avro::container::{Feed, Records, Supply};
use crate::avro::datum::read_row;
use crate::error::Error;
use crate::input::{self, Input, Part};
use crate::limits::MAX_PREVIEW_BYTES;
use crate::settings::{InputKind, ReadOptions};
use crate::survey::kind_of;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The [`Input::index`] of its file.
    pub input: u32,
    /// Where it starts. In an Avro file, its number.
    pub line: u64,
    pub value: Value,
    pub size: Size,
}

/// Told of each record in turn.
pub type OnRecord<'a> = &'a mut dyn FnMut(Record) -> Result<ControlFlow<()>, Error>;

/// Adds the file's first records to `records`, until that holds `wanted`, or fewer if they are very large.
pub fn first_records(
    input: &Input,
    file: &mut dyn Read,
    options: &ReadOptions,
    wanted: usize,
    records: &mut Vec<Record>,
) -> Result<(), Error> {
    let is_full = |records: &[Record]| {
        records.len() >= wanted
            || records.iter().map(|record| record.size.memory()).sum::<usize>() > MAX_PREVIEW_BYTES
    };
    if is_full(records) {
        return Ok(());
    }
    for_each_record(input, file, options, &mut |record| {
        records.push(record);
        Ok(if is_full(records) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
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
        InputKind::Avro => {
            Records::open(&Part::whole(input.clone()), feed)?.for_each(&mut |schema, line, record| {
                let (value, size) = read_row(record, schema)?;
                Ok(hand_over(Record { input: input.index, line, value, size })?)
            })
        }
        _ => Ok(()),
    };
    if has_stopped { Ok(()) } else { read }
}
