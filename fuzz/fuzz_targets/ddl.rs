//! Imported statements, alone and as the start of a migration.
#![no_main]

use hivesmith_engine::ReadOptions;
use hivesmith_fuzz::{Files, ORDERS};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    hs2::split_script(&String::from_utf8_lossy(bytes));
    for contents in [&[bytes][..], &[bytes, ORDERS]] {
        if let Ok(files) = Files::read(contents, &ReadOptions::default())
            && !files.survey.ddl.is_empty()
        {
            files.design_for_each_engine();
        }
    }
});
