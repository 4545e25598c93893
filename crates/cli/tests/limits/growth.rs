//! Within the limits, work grows in step with the input. At these sizes, a search for each path would pass the cap.

use hivesmith_engine::limits::MAX_DEPTH;

use crate::{avro_record, joined, run_capped};

#[track_caller]
fn assert_ends_well(files: &[(impl AsRef<str>, impl AsRef<[u8]>)], command: &str) {
    let (code, errors) = run_capped(files, command);
    assert!(matches!(code, Some(0 | 3)), "{command} ended with {code:?}: {errors:.1000}");
}

fn record(keys: usize, value: &str) -> String {
    format!("{{{}}}\n", joined(keys, |key| format!(r#""Key-{key}":{value}"#)))
}

#[test]
fn many_paths_that_are_each_renamed_retyped_and_counted() {
    let records = record(50_000, "1") + &record(50_000, r#""x""#);
    assert_ends_well(&[("in", records)], "ddl in --type-rule string=int --save-project project.json");
}

#[test]
fn many_paths_in_converted_records() {
    assert_ends_well(
        &[("in", record(30_000, "1").repeat(8))],
        "convert in --to avro --output out --type-rule bigint=int",
    );
}

#[test]
fn many_fields_that_only_one_avro_version_has() {
    let version = |start: &str| {
        avro_record("R", (0..10_000).map(|key| (format!("{start}{key}"), r#""int""#.to_owned())))
    };
    assert_ends_well(&[("v1.avsc", version("old")), ("v2.avsc", version("new"))], "ddl v1.avsc v2.avsc");
}

#[test]
fn the_deepest_nesting_with_a_view_over_it() {
    let record = format!("{}1{}", r#"{"a-b":1,"in":"#.repeat(MAX_DEPTH), "}".repeat(MAX_DEPTH));
    for command in ["ddl in", "ddl in --engine spark --format orc", "ddl in --type-rule bigint=boolean"] {
        assert_ends_well(&[("in", &record)], command);
    }
}

#[test]
fn many_files_each_with_its_own_partition_and_key() {
    let files = (0..10_000).map(|file| (format!("in/part={file}/a.json"), format!(r#"{{"key{file}":1}}"#)));
    assert_ends_well(&Vec::from_iter(files), "ddl in");
}
