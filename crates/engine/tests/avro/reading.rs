//! Reading and converting files, and the tables for them.

use std::cell::Cell;

use apache_avro::{Codec, Reader};
use hivesmith_engine::avro::{import_schema, widen_schema};
use hivesmith_engine::rows::first_records;
use hivesmith_engine::{Code, Conversion, Engine, Input, Part, Settings, Source, Surveyor, design};
use serde_json::{Value, json};

use crate::files::{avro, block, convert, decimal, header, logical, long, packed_block, record, survey};
use crate::{columns, designed, finding, schema_file};

#[test]
fn every_standard_codec_converts_to_json_lines() {
    let schema = record(
        "R",
        json!({"at": logical("long", "timestamp-micros"), "price": decimal(5, 2), "raw": "bytes", "any": ["null", "int", "string"]}),
    );
    let rows = json!([{"at": -1, "price": "0xff", "raw": "0x00ff", "any": "x"}]);
    let codecs = [
        Codec::Null,
        Codec::Deflate(Default::default()),
        Codec::Snappy,
        Codec::Bzip2(Default::default()),
        Codec::Xz(Default::default()),
        Codec::Zstandard(Default::default()),
    ];
    for codec in codecs {
        let files = [("a.avro", [header(&schema, codec), block(&schema, rows.clone(), codec)].concat())];
        let lines = convert(&files, Conversion::JsonLines, &Settings::default()).unwrap();
        let wanted = json!({"at": "1969-12-31 23:59:59.999999", "price": -0.01, "raw": "AP8=", "any": "x"});
        assert_eq!(String::from_utf8(lines).unwrap(), format!("{wanted}\n"), "{codec:?}");
    }
}

#[test]
fn apache_reads_the_converted_file() {
    let files = [
        (
            "a.avro",
            avro(
                &record("A", json!({"code": "int", "size": "int", "gone": "boolean"})),
                json!([{"code": 1, "size": 2, "gone": true}]),
            ),
        ),
        (
            "b.avro",
            avro(
                &record("B", json!({"size": "double", "code": "string"})),
                json!([{"size": 0.5, "code": "x"}]),
            ),
        ),
    ];
    let converted = convert(&files, Conversion::Avro, &Settings::default()).unwrap();
    let rows: Vec<Value> =
        Reader::new(&converted[..]).unwrap().map(|row| row.unwrap().try_into().unwrap()).collect();
    assert_eq!(
        rows,
        [json!({"code": "1", "size": 2.0, "gone": true}), json!({"code": "x", "size": 0.5, "gone": null})]
    );
}

#[test]
fn only_headers_are_read_for_a_script() {
    struct Metered<'a>(&'a [u8], Cell<usize>);
    impl Source for Metered<'_> {
        fn size(&self) -> u64 {
            self.0.size()
        }
        fn read_at(&self, offset: u64, buffer: &mut [u8]) -> std::io::Result<usize> {
            self.0.read_at(offset, buffer).inspect(|read| self.1.update(|sum| sum + read))
        }
    }
    let schema = record("R", json!({"text": "string"}));
    let blocks = block(&schema, json!([{"text": "a".repeat(100_000)}]), Codec::Null).repeat(50);
    let content = [header(&schema, Codec::Null), blocks].concat();
    let (source, mut surveyor) = (Metered(&content, Cell::new(0)), Surveyor::new(Default::default()));
    let part = Part::whole(Input { index: 0, label: "big".into(), path: None });
    surveyor.read(&part, &source, &mut |_| {}).unwrap();
    assert_eq!(surveyor.survey().records(), 50);
    assert!(source.1.get() < content.len() / 100, "{} bytes were read", source.1.get());
}

#[test]
fn a_schema_takes_types_from_other_files_however_they_were_saved() {
    let address = format!("\u{feff}// Shared.\r\n{}", record("geo.Address", json!({"town": "string"})));
    let registry_answer =
        json!({"id": 3, "schema": record("User", json!({"home": "geo.Address"})).to_string()});
    let files = [("Address.avsc", address.into_bytes()), schema_file("user", &registry_answer)];
    let whole = designed(&files, &Settings::default());
    assert_eq!(columns(&whole), ["home struct<town:string>"]);

    let error = design(&survey(&files[1..]).unwrap(), &Settings::default()).unwrap_err().to_string();
    assert!(error.starts_with("user: ") && error.contains("geo.Address is not defined"), "{error}");
}

#[test]
fn other_files_among_avro_files_are_reported() {
    let schema = record("R", json!({"n": "int"}));
    let data = || ("t/a.avro", avro(&schema, json!([{"n": 1}])));
    for stray in [schema_file("t/r.avsc", &schema), ("t/notes.txt", b"hello".to_vec())] {
        let design = designed(&[data(), ("t/empty", Vec::new()), stray.clone()], &Settings::default());
        let found = finding(&design, Code::Stray);
        assert!(found.count == Some(1) && found.message.contains(stray.0), "{found}");
    }
    let mixed = survey(&[data(), ("b.json", b"{\"n\": 2}".to_vec())]).unwrap();
    assert!(
        design(&mixed, &Settings::default()).unwrap_err().to_string().starts_with("b.json: this is not Avro")
    );
}

#[test]
fn a_dropped_field_beside_a_new_one_is_offered_as_a_rename() {
    let files = [
        schema_file("1.avsc", &record("R", json!({"id": "int", "mail": "string"}))),
        schema_file("2.avsc", &record("R", json!({"id": "long", "email": "string"}))),
    ];
    let mut settings = Settings::default();
    let apart = designed(&files, &settings);
    assert_eq!(columns(&apart), ["id bigint", "mail string", "email string"]);
    settings.apply(apart.findings.iter().find_map(|finding| finding.fix.as_ref()).unwrap());
    settings.avro.leave_out.push("typo".parse().unwrap());
    let joined = designed(&files, &settings);
    assert_eq!(columns(&joined), ["id bigint", "email string"]);
    assert_eq!(finding(&joined, Code::NoSuchField).path, "typo".parse().ok());
}

#[test]
fn a_recursion_too_deep_for_a_table_is_converted_with_its_rest_as_text() {
    let chain = (0..40).fold(Value::Null, |next, level| json!({"n": level, "next": next}));
    // Apache's library takes twice as long for each level, so the record is put together here.
    let levels = (0..40).rev().flat_map(|level| [long(level), long((level > 0).into())]).flatten().collect();
    let schema = record("R", json!({"n": "int", "next": ["null", "R"]}));
    let files = [("a.avro", [header(&schema, Codec::Null), packed_block(1, levels, Codec::Null)].concat())];
    assert_eq!(designed(&files, &Settings::default()).convert, Some(Conversion::Avro));
    let converted = convert(&files, Conversion::Avro, &Settings::default()).unwrap();
    let row: Value = Reader::new(&converted[..]).unwrap().next().unwrap().unwrap().try_into().unwrap();
    let fifth = "/next/next/next/next";
    let rest: Value = serde_json::from_str(row.pointer(fifth).unwrap().as_str().unwrap()).unwrap();
    assert_eq!(Some(&rest), chain.pointer(fifth));
}

#[test]
fn widening_a_table_for_its_own_files_changes_no_column() {
    let inner = record("Link", json!({"at": logical("long", "timestamp-micros"), "next": ["null", "Link"]}));
    let files =
        [schema_file("r.avsc", &record("R", json!({"Unit": "string", "unit": "int", "link": inner})))];
    let settings = Settings { engine: Engine::Hive3, ..Settings::default() };
    let old = designed(&files, &settings).avro_schema.unwrap();
    let widened = widen_schema(&old, &survey(&files).unwrap(), &settings).unwrap();
    assert_eq!((import_schema(&widened.text), widened.conflicts), (import_schema(&old), Vec::new()));
}

#[test]
fn a_file_is_known_by_its_content_whatever_its_name() {
    let schema = record("R", json!({"n": "int"}));
    let commented = format!("/* Licence. */\r\n{schema:#} // The end.").into_bytes();
    for content in [avro(&schema, json!([{"n": 1}])), commented] {
        for name in ["part-0", "a.json", "a.avsc", "a.avro", "a.txt", "données d'été.AVRO"] {
            assert_eq!(
                columns(&designed(&[(name, content.clone())], &Settings::default())),
                ["n int"],
                "{name}"
            );
        }
    }
    let records = designed(&[("a.avro", b"{\"n\": 1}\n".to_vec())], &Settings::default());
    assert_eq!(columns(&records), ["n bigint"]);
}

#[test]
fn the_preview_of_an_old_file_has_its_renamed_fields_and_defaults() {
    let parts = |fields| json!({"type": "array", "items": record("Part", fields)});
    let old = record("R", json!({"parts": parts(json!({"no": "int"})), "any": ["int", "string"]}));
    let new = record(
        "R",
        json!({
            "parts": parts(json!({"number": {"type": "int", "aliases": ["no"]}})),
            "any": ["int", "string"],
            "since": {"type": logical("int", "date"), "default": 1},
        }),
    );
    let file = avro(&old, json!([{"parts": [{"no": 7}], "any": "x"}]));
    let design = designed(&[("1.avro", file.clone()), schema_file("2.avsc", &new)], &Settings::default());
    let (input, mut records) = (Input { index: 0, label: "1.avro".into(), path: None }, Vec::new());
    first_records(&input, &mut &file[..], &Default::default(), 5, &mut records).unwrap();
    let cells = [r#"[{"number":7}]"#, r#"{"tag_0":null,"tag_1":"x"}"#, "1970-01-02"];
    assert_eq!(design.preview(&records).rows, [cells.map(|cell| Some(cell.to_owned()))]);
}
