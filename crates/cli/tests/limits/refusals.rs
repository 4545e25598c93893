//! Past a limit, the command names the file and the limit. Most of these files are tiny, and unpack to gigabytes.

use std::io::{Read, Write};

use hivesmith_engine::limits::{MAX_PATHS, MAX_RECORD_VALUES};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use crate::{avro_record, joined, run_capped};

const DDL: &str = "ddl in";
const TO_LINES: &str = "convert in --to jsonl --output out";
const TO_AVRO: &str = "convert in --to avro --output out";
/// With an edit, each record is held whole. Without, it is encoded as it is read.
const EDITED_TO_AVRO: &str = "convert in --to avro --output out --type-rule bigint=int";
/// What this rule loses can only be counted, in a pass that holds each record whole.
const COUNT: &str = "ddl in --type-rule string=int";

const ENDLESS_MEGABYTES: usize = 4000;

#[track_caller]
fn assert_refused(content: impl AsRef<[u8]>, commands: &[&str], cause: &str) {
    for command in commands {
        let (code, errors) = run_capped(&[("in", &content)], command);
        let is_clear = errors.starts_with("error: in") && errors.contains(cause) && errors.len() < 400;
        assert!(code == Some(2) && is_clear, "{command} ended with {code:?}: {errors:.1000}");
    }
}

fn gzip(text: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

fn zstd(text: &[u8]) -> Vec<u8> {
    compress_to_vec(text, CompressionLevel::Fastest)
}

fn bzip2(text: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    bzip2::read::BzEncoder::new(text, bzip2::Compression::fast()).read_to_end(&mut packed).unwrap();
    packed
}

/// Each codec lets packed streams be joined, so a megabyte is packed once.
fn repeated(pack: fn(&[u8]) -> Vec<u8>, start: &str, unit: &str, megabytes: usize) -> Vec<u8> {
    let megabyte = pack(unit.repeat((1 << 20) / unit.len()).as_bytes());
    [pack(start.as_bytes()), megabyte.repeat(megabytes)].concat()
}

fn endless(start: &str, unit: &str) -> Vec<u8> {
    repeated(gzip, start, unit, ENDLESS_MEGABYTES)
}

#[test]
fn an_endless_string() {
    assert_refused(endless(r#"{"a":""#, "x"), &[DDL, TO_LINES], "limit of 64 MiB");
}

#[test]
fn endless_spaces_in_each_codec() {
    for pack in [gzip, zstd, bzip2] {
        assert_refused(repeated(pack, r#"{"a":"#, " ", ENDLESS_MEGABYTES), &[DDL], "limit of 64 MiB");
    }
}

#[test]
fn endless_nesting() {
    for (pack, unit) in [(gzip as fn(&[u8]) -> _, r#"{"a":"#), (zstd, "["), (bzip2, "[")] {
        let content = repeated(pack, "[", unit, ENDLESS_MEGABYTES);
        assert_refused(content, &[DDL, TO_LINES, TO_AVRO], "limit of 200 levels");
    }
}

#[test]
fn too_many_keys() {
    let record = format!("{{{}}}", joined(MAX_PATHS + 1, |key| format!(r#""{key}":1"#)));
    assert_refused(record, &[DDL], "more distinct paths than the limit");
}

#[test]
fn a_long_key_above_many_others() {
    let (long, cause) = ("k".repeat(1 << 20), "longer than the limit of 32 MiB");
    let keys = joined(900, |key| format!(r#""{}":1"#, "k".repeat(key)));
    assert_refused(format!(r#"{{"{long}":{{{keys}}}}}"#), &[DDL, TO_AVRO], cause);

    let inner = avro_record("Inner", (0..9000).map(|key| (format!("k{key}"), r#""int""#.to_owned())));
    assert_refused(avro_record("Outer", [(long.clone(), inner.clone())]), &[DDL], "limit of 1000 bytes");
    let around = |inner, level| avro_record(&format!("L{level}"), [("k".repeat(1000), inner)]);
    assert_refused((0..30).fold(inner, around), &[DDL], cause);

    let fields = joined(9000, |key| format!("k{key}:int"));
    assert_refused(format!("CREATE TABLE t ({long} struct<{fields}>)"), &[DDL], cause);
}

#[test]
fn a_record_with_too_many_values_to_hold() {
    let record = format!(r#"{{"text":"x","numbers":[{}1]}}"#, "1,".repeat(MAX_RECORD_VALUES));
    assert_refused(record, &[COUNT], "line 1: the record holds more than the limit of 2,000,000 values");
}

#[test]
fn a_small_record_that_becomes_a_vast_row() {
    let fields = joined(200, |key| format!(r#""{}":{}"#, "k".repeat(key + 1), ["1", "[1]", "true"][key % 3]));
    let record = format!(r#"{{"items":[{{{fields}}}{}]}}"#, ",{}".repeat(400_000));
    assert_refused(record, &[TO_AVRO, EDITED_TO_AVRO], "the record holds more than the limit");
}

#[test]
fn an_endless_script() {
    assert_refused(endless("CREATE TABLE t (", "a int,"), &[DDL], "limit of 16 MiB");
    assert_refused(
        repeated(gzip, "CREATE TABLE t ", "(", 15),
        &[DDL],
        "limit of 2,000,000 words and symbols",
    );
}

#[test]
fn an_endless_profile() {
    let start = r#"{"hivesmith_profile":1,"files":[],"paths":["#;
    assert_refused(repeated(zstd, start, " ", ENDLESS_MEGABYTES), &[DDL], "limit of 128 MiB");
    assert_refused(repeated(gzip, start, "{},", 30), &[DDL], "more paths than the limit");
}

fn long(number: usize) -> Vec<u8> {
    let groups = (usize::BITS - (number << 1).leading_zeros()).div_ceil(7).max(1);
    let group = |index| (number << 1 >> (7 * index)) as u8 & 0x7f | if index + 1 < groups { 0x80 } else { 0 };
    (0..groups).map(group).collect()
}

/// A file of one record, whose field is of this type.
fn avro_file(of: &str, codec: &str, block: &[u8]) -> Vec<u8> {
    let sized = |bytes: &[u8]| [&long(bytes.len()), bytes].concat();
    let schema =
        avro_record("R", [("text".to_owned(), r#""string""#.to_owned()), ("a".to_owned(), of.to_owned())]);
    let entries = ["avro.schema", &schema, "avro.codec", codec].map(|text| sized(text.as_bytes())).concat();
    [&b"Obj\x01"[..], &long(2), &entries, &long(0), &[7; 16], &long(1), &sized(block), &[7; 16]].concat()
}

#[test]
fn an_avro_block_that_unpacks_without_end() {
    let file = avro_file(r#""int""#, "zstandard", &repeated(zstd, "\0", "\0", ENDLESS_MEGABYTES));
    assert_refused(file, &[TO_LINES, COUNT], "limit of 128 M");
}

#[test]
fn an_avro_record_that_repeats_a_long_symbol() {
    let symbols = format!(r#"{{"type":"enum","name":"E","symbols":["{}"]}}"#, "S".repeat(1 << 20));
    let block = [long(0), long(9000), vec![0; 9001]].concat();
    let file = avro_file(&format!(r#"{{"type":"array","items":{symbols}}}"#), "null", &block);
    assert_refused(file, &[COUNT], "limit of 64 MiB");
}

#[test]
fn an_avro_schema_that_nests_too_deeply() {
    let schema = format!(r#"{}"int"{}"#, r#"{"type":"array","items":"#.repeat(200), "}".repeat(200));
    assert_refused(avro_file(&schema, "null", &[]), &[DDL], "limit of 127 levels");
    assert_refused(schema, &["ddl in --input-kind avsc"], "limit of 127 levels");
}

#[test]
fn an_endless_avro_schema_or_header() {
    assert_refused(endless("{", " "), &["ddl in --input-kind avsc"], "limit of 4 M");
    let header = [gzip(&[&b"Obj\x01"[..], &long(1), &long(1 << 31)].concat()), endless("", "k")].concat();
    assert_refused(header, &[DDL, TO_LINES], "limit of 16 M");
}
