//! Project files, with their settings and edits applied to real records.
#![no_main]

use hivesmith_engine::project;
use hivesmith_fuzz::{Files, ORDERS};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(mut settings) = project::from_text("project.json", text) else { return };
    if let Ok(files) = Files::read(&[ORDERS], &settings.read) {
        files.convert(&settings);
        if let Ok(design) = files.design(&settings) {
            settings.accept(&design);
        }
    }
    project::from_text("saved.json", &project::to_text(&settings).text).expect("what is saved opens again");
});
