//! The scanner against serde_json, and whatever it accepts on through design, preview and conversion.
#![no_main]

use hivesmith_engine::{InputKind, ReadOptions, Settings};
use hivesmith_fuzz::Files;
use serde::de::IgnoredAny;
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    judge_as_serde_json_does(bytes.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default());
    if let Ok(files) = Files::read(&[bytes], &ReadOptions::default()) {
        files.design_for_each_engine();
        files.convert(&Settings::default());
    }
});

/// The line goes between two good ones. It must count exactly if serde_json takes it, and give the same value.
fn judge_as_serde_json_does(line: &[u8]) {
    let text = String::from_utf8_lossy(line);
    // The scanner also takes Python's words, and several values on a line.
    let mut values = serde_json::Deserializer::from_slice(line).into_iter::<IgnoredAny>();
    let is_grammatical = values.next().is_some_and(|first| first.is_ok());
    let has_more = is_grammatical && values.byte_offset() < line.len();
    if !text.starts_with('{') || has_more || text.contains("NaN") || text.contains("Infinity") {
        return;
    }
    let lines = [b"{\"z\":1}\n", line, b"\n{\"z\":2}\n"].concat();
    let options = ReadOptions { kind: Some(InputKind::Json), ..ReadOptions::default() };
    let contents = [&lines[..]];
    let files = match Files::read(&contents, &options) {
        Ok(files) => files,
        Err(error) => return assert!(error.to_string().contains("limit"), "{error}"),
    };
    let is_valid = is_grammatical && str::from_utf8(line).is_ok();
    assert_eq!(files.survey.records(), 2 + u64::from(is_valid));
    if let Ok(expected) = serde_json::from_slice::<Value>(line) {
        let read = files.first_records(&options).unwrap()[1].value.to_string();
        assert_eq!(serde_json::from_str::<Value>(&read).unwrap(), expected);
    }
}
