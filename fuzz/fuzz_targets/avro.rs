//! Avro files and schemas, on through design, evolution and conversion.
//!
//! An input that starts as a container does is one file. Any other is `SCHEMA [1E SCHEMA] [1F RECORD]`, and is framed
//! here, so that a change to a schema or a value does not have to come with a matching length.
#![no_main]

use hivesmith_engine::avro::{History, Mode};
use hivesmith_engine::{Choice, Engine, ReadOptions, Settings};
use hivesmith_fuzz::Files;

const MAGIC: &[u8] = b"Obj\x01";
const SYNC: &[u8] = &[7; 16];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let contents = if bytes.starts_with(MAGIC) { vec![bytes.to_vec()] } else { framed(bytes) };
    let contents = Vec::from_iter(contents.iter().map(Vec::as_slice));
    let Ok(files) = Files::read(&contents, &ReadOptions::default()) else { return };
    files.design_for_each_engine();
    files.convert(&Settings::default());
    if let Ok(history) = History::of(&files.survey) {
        history.judge(Mode::ALL[bytes.len() % Mode::ALL.len()], Engine::ALL[bytes.len() % Engine::ALL.len()]);
    }
});

fn framed(bytes: &[u8]) -> Vec<Vec<u8>> {
    let mut halves = bytes.splitn(2, |byte| *byte == 0x1f);
    let (schemas, record) = (halves.next().unwrap_or_default(), halves.next());
    let file = |schema: &[u8]| match record {
        None => schema.to_vec(),
        Some(record) => {
            let header = [MAGIC, &long(1), &sized(b"avro.schema"), &sized(schema), &long(0), SYNC].concat();
            [&header[..], &long(1), &sized(record), SYNC].concat()
        }
    };
    schemas.splitn(2, |byte| *byte == 0x1e).map(file).collect()
}

fn sized(bytes: &[u8]) -> Vec<u8> {
    [&long(bytes.len()), bytes].concat()
}

fn long(number: usize) -> Vec<u8> {
    let (mut left, mut bytes) = (number << 1, Vec::new());
    while left >= 0x80 {
        bytes.push(left as u8 | 0x80);
        left >>= 7;
    }
    bytes.push(left as u8);
    bytes
}
