//! Files that are cut off, damaged or made to exhaust a reader.

use apache_avro::Codec;
use hivesmith_engine::limits::MAX_AVRO_BLOCK_BYTES;
use hivesmith_engine::{Conversion, Settings, design};
use serde_json::{Value, json};

use crate::files::{avro, convert, decimal, header, logical, long, packed_block, record, survey};
use crate::schema_file;

fn conversion_error(content: Vec<u8>) -> String {
    convert(&[("bad.avro", content)], Conversion::JsonLines, &Settings::default()).unwrap_err().to_string()
}

fn with_block(schema: Value, records: i64, content: Vec<u8>) -> Vec<u8> {
    [header(&schema, Codec::Null), packed_block(records, content, Codec::Null)].concat()
}

fn sample() -> Vec<u8> {
    let fields = json!({"tags": {"type": "map", "values": ["int", "string"]}, "day": logical("int", "date"), "price": decimal(40, 2), "next": ["null", "R"]});
    let last = json!({"tags": {}, "day": 1, "price": "0x01", "next": null});
    avro(&record("R", fields), json!([{"tags": {"a": "b"}, "day": 2, "price": "0xff", "next": last}]))
}

#[test]
fn a_file_that_is_cut_off_says_so() {
    let whole = sample();
    let header_end = whole.windows(16).position(|bytes| bytes == crate::files::SYNC).unwrap() + 16;
    for length in (4..whole.len()).filter(|length| *length != header_end) {
        let error = survey(&[("cut.avro", whole[..length].to_vec())]).unwrap_err().to_string();
        assert!(error.starts_with("cut.avro: ") && error.contains("cut off"), "at {length}: {error}");
    }
}

#[test]
fn any_changed_byte_gives_a_result_or_an_error_that_names_the_file() {
    let whole = sample();
    for (place, byte) in (4..whole.len()).flat_map(|place| [0x01, 0x7f, 0xff].map(|byte| (place, byte))) {
        let mut content = whole.clone();
        content[place] = byte;
        let files = [("bad.avro", content)];
        let designed = survey(&files).and_then(|survey| design(&survey, &Settings::default())).err();
        let converted = convert(&files, Conversion::Avro, &Settings::default()).err();
        for error in designed.into_iter().chain(converted) {
            assert!(error.to_string().starts_with("bad.avro: "), "{byte} at {place}: {error}");
        }
    }
}

#[test]
fn huge_declared_sizes_are_refused_at_once() {
    let nulls = json!({"type": "array", "items": "null"});
    let cases = [
        ([b"Obj\x01".to_vec(), long(1), long(1 << 60)].concat(), "header cannot be read"),
        ([header(&json!("int"), Codec::Null), long(1), long(1 << 60)].concat(), "the block at byte"),
        (with_block(json!("string"), 1, long(1 << 60)), "past the end of its block"),
        (with_block(json!("null"), 1 << 60, Vec::new()), "values for each of its bytes"),
        (with_block(nulls, 1, long(1 << 60)), "values for each of its bytes"),
        (with_block(record("R", json!({"next": ["null", "R"]})), 1, vec![2; 100_000]), "nested more than"),
    ];
    for (content, cause) in cases {
        let error = conversion_error(content);
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_compression_bomb_stops_at_the_limit() {
    let zstandard = Codec::Zstandard(Default::default());
    let bomb = packed_block(1, vec![0; MAX_AVRO_BLOCK_BYTES + 1], zstandard);
    // A snappy block starts with its size once unpacked.
    let claim = packed_block(1, vec![0xff, 0xff, 0xff, 0xff, 0x0f, 0, 0, 0, 0], Codec::Null);
    for (codec, block) in [(zstandard, bomb), (Codec::Snappy, claim)] {
        let error = conversion_error([header(&json!("int"), codec), block].concat());
        assert!(error.contains("more than the limit of 128 MB"), "{error}");
    }
}

#[test]
fn a_schema_that_doubles_at_each_level_is_refused() {
    let doubled = |inner: Value, level: u32| {
        record(&format!("L{}", level + 1), json!({"a": inner, "b": format!("L{level}")}))
    };
    let schema = (0..28).fold(record("L0", json!({"n": "int"})), doubled);
    let error =
        design(&survey(&[schema_file("big.avsc", &schema)]).unwrap(), &Settings::default()).unwrap_err();
    assert!(error.to_string().contains("the schema is too large"), "{error}");
}
