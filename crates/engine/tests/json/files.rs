//! Layouts, faults and limits.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use hivesmith_engine::limits::{MAX_DEPTH, MAX_HELD_BYTES, MAX_PATHS};
use hivesmith_engine::{Code, Conversion, Segment};

use crate::{columns, design_of, finding, scan, settings};

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    design_of(bytes, &settings()).unwrap_err().to_string()
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_script() {
    let clean = design_of("{\"a\":1}\n{\"a\":2}\n", &settings()).unwrap();
    assert_eq!(design_of("\u{feff}{\"a\":1}\r\n{\"a\": 2}", &settings()).unwrap().script, clean.script);
}

#[test]
fn lines_that_hold_no_record_are_counted_with_their_place() {
    let design = design_of("{\"a\":1}\n{\"a\":\"x\",\"b\n{\"a\":2}\n{\"c\":", &settings()).unwrap();
    let skipped = finding(&design, Code::SkippedLines);
    assert_eq!((design.records, columns(&design)), (2, vec!["a bigint".to_owned()]));
    assert_eq!((skipped.count, skipped.first.as_ref().unwrap().line), (Some(2), Some(2)));
}

#[test]
fn unreadable_input_is_refused_with_file_place_and_cause() {
    let packed = gzip(&"{\"a\":1}\n".repeat(100));
    assert_eq!(refusal(&packed[..packed.len() - 12]), "t.json: cannot be read: the gzip stream is cut off");
    assert!(refusal("{\n  \"a\": 1,\n  \"b\" 2\n}\n").starts_with("t.json, line 3: a colon is expected"));
    assert_eq!(refusal(""), "t.json: it holds no record");
    let others: [(&[u8], &str); 5] = [
        (b"PAR1....", "Parquet"),
        (b"PK\x03\x04", "zip"),
        (b"\xff\xfe{\0", "UTF-16"),
        (b"{\0\"\0a\0", "UTF-16"),
        (b"id;name\r\n1;a\r\n", "CSV"),
    ];
    for (bytes, name) in others {
        assert!(refusal(bytes).contains(name), "{name}");
    }
}

#[test]
fn joined_streams_of_each_codec_are_read_whole_or_refused() {
    let bzip2 = |text: &str| {
        let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    };
    let zstd = |text: &str| {
        let frame =
            ruzstd::encoding::compress_to_vec(text.as_bytes(), ruzstd::encoding::CompressionLevel::Fastest);
        [&b"\x50\x2a\x4d\x18\x02\0\0\0to"[..], &frame].concat()
    };
    for pack in [gzip as fn(&str) -> Vec<u8>, bzip2, zstd] {
        let last = pack(":2}\n");
        let packed = [pack("{\"a\":1}\n{\"a\""), last.clone()].concat();
        assert_eq!(scan(&packed).unwrap().records(), 2);
        for cut in [1, 5, last.len() - 6] {
            assert!(refusal(&packed[..packed.len() - cut]).contains("stream is cut off"), "{cut}");
        }
        let mut damaged = packed;
        let at = damaged.len() - 6;
        damaged[at] ^= 1;
        assert!(refusal(damaged).contains("stream is damaged"));
    }
}

#[test]
fn records_are_taken_from_a_path_only_on_request() {
    let text =
        r#"{"data":{"items":[{"id":1,"parts":[{"n":1},{"n":2}]},{"id":2,"parts":[{"n":3}]},{"id":3}]}}"#;
    let mut settings = settings();
    let whole = design_of(text, &settings).unwrap();
    assert_eq!(whole.records, 1);
    settings.apply(finding(&whole, Code::RecordsOffer).fix.as_ref().unwrap());
    let items = design_of(text, &settings).unwrap();
    assert_eq!((items.records, items.convert), (3, Some(Conversion::JsonLines)));

    let parts = items.outline().into_iter().find(|row| row.name == "parts").unwrap();
    settings.edit(items.offers(&parts, settings.read.records.as_ref()).records.unwrap());
    assert_eq!(columns(&design_of(text, &settings).unwrap()), ["n bigint"]);
    settings.read.records = "nothing".parse().ok();
    assert!(design_of(text, &settings).unwrap_err().to_string().contains("no record at the path nothing"));
}

#[test]
fn keys_that_are_data_do_not_grow_the_profile() {
    let text: String =
        (0..5000).map(|id| format!("{{\"by\":{{\"{:08}\":{{\"n\":{id}}}}}}}\n", id * 7919)).collect();
    let survey = scan(text).unwrap();
    let by = &survey.json.root.children[&Segment::Key("by".into())];
    assert_eq!(Vec::from_iter(by.children.keys()), [&Segment::AnyKey]);
    assert_eq!(by.children[&Segment::AnyKey].evidence.tally.total(), 5000);
}

#[test]
fn a_document_too_large_to_hold_is_streamed() {
    let element = format!("  {{\"text\": \"{}\"}},\n", "x".repeat(4000));
    let count = MAX_HELD_BYTES / element.len() + 100;
    let text = format!("[\n{}  {{\"last\": 1}}\n]\n", element.repeat(count));
    let design = design_of(&text, &settings()).unwrap();
    assert_eq!((design.records, design.columns.len()), (count as u64 + 1, 2));
    assert!(refusal(&text[..text.len() - 8]).contains("cut off"));
}

#[test]
fn nesting_works_up_to_the_limit_and_is_refused_past_it() {
    let nested = |depth: usize| format!("{}1{}", "{\"a\":".repeat(depth), "}".repeat(depth));
    assert_eq!(design_of(nested(MAX_DEPTH), &settings()).unwrap().outline().len(), MAX_DEPTH);
    assert!(refusal(nested(MAX_DEPTH + 1)).contains("limit of 200 levels"));
}

#[test]
fn too_many_paths_are_refused_with_a_way_out() {
    let text: String = (0..=MAX_PATHS).map(|key| format!("{{\"{key}\":1}}\n")).collect();
    assert!(refusal(text).contains("take the records from the path *"));
}
