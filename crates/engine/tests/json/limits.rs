//! The preview reads no more than it can hold. The command's own tests put the other passes under a cap on memory.

use std::io::{self, Read};

use hivesmith_engine::rows::{PREVIEW_ROWS, Record, first_records};
use hivesmith_engine::{Error, ReadOptions};

use crate::input;

/// The same text again and again.
struct Endless {
    text: Vec<u8>,
    at: usize,
}

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (&self.text[self.at..]).read(buffer)?;
        self.at = (self.at + count) % self.text.len();
        Ok(count)
    }
}

fn preview(start: &str, unit: &str) -> Result<Vec<Record>, Error> {
    let endless = Endless { text: unit.repeat(1 + 4096 / unit.len()).into_bytes(), at: 0 };
    let mut records = Vec::new();
    first_records(
        &input(),
        &mut start.as_bytes().chain(endless),
        &ReadOptions::default(),
        PREVIEW_ROWS,
        &mut records,
    )?;
    Ok(records)
}

#[test]
fn an_endless_record_is_refused() {
    let long_member = format!(r#""key":"{}","#, "x".repeat(1000));
    for (start, unit, limit) in [
        ("{}\n{", r#""k":[],"#, "line 2: the record holds more than the limit of 2,000,000 values"),
        ("{", &long_member, "the record holds more than the limit of 64 MiB"),
        ("{\"a\":", " ", "limit of 64 MiB"),
        ("", "[", "limit of 200 levels"),
    ] {
        let error = preview(start, unit).unwrap_err().to_string();
        assert!(error.starts_with("t.json, line ") && error.contains(limit), "{error}");
    }
}

#[test]
fn a_preview_of_large_records_has_fewer_rows() {
    assert_eq!(preview("", "{\"a\":1}\n").unwrap().len(), PREVIEW_ROWS);
    assert_eq!(preview("", &format!("{{\"a\":[{}1]}}\n", "1,".repeat(100_000))).unwrap().len(), 4);
}
