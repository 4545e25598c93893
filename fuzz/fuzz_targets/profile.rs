//! Stored profiles, whose counts need not agree with each other as those of a scan do.
#![no_main]

use hivesmith_engine::{InputKind, ReadOptions};
use hivesmith_fuzz::Files;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = ReadOptions { kind: Some(InputKind::Profile), ..ReadOptions::default() };
    if let Ok(files) = Files::read(&[bytes], &options) {
        files.design_for_each_engine();
        files.survey.json.to_text(true);
    }
});
