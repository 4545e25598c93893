//! Avro files that are written from rows: of JSON records, and of Avro records with edits.

use hivesmith_engine::edits::{Edit, Slot};
use hivesmith_engine::schema::Scalar;
use hivesmith_engine::{Conversion, Format, Settings};
use proof::on_every_server;
use serde_json::json;

use super::files::{avro, logical, record};
use super::read_back;

#[test]
fn json_reads_back_from_its_conversion_to_avro() {
    let lines = r#"
        {"Unit": "U", "unit": "u", "log.level": 1, "at": "2020-01-02T03:04:05.123456Z", "day": "0001-01-01", "big": 123456789012345678901234, "mixed": [1], "stops": [{"at": "2020-01-02 03:04:05.000001", "km": 1.5}]}
        {"mixed": "x", "stops": [], "ok": true, "at": "1969-12-31T23:59:59Z"}
    "#;
    let wanted = json!([
        {"unit": "U", "unit_2": "u", "log_level": 1, "at": "2020-01-02 03:04:05.123456", "day": "0001-01-01",
         "big": "123456789012345678901234", "mixed": "[1]", "stops": [{"at": "2020-01-02 03:04:05.000001", "km": 1.5}]},
        {"mixed": "x", "stops": [], "ok": true, "at": "1969-12-31 23:59:59"},
    ]);
    on_every_server(|database| {
        let settings = Settings { format: Some(Format::Avro), ..Settings::default() };
        let design = read_back(database, &[("events/a.json", lines.into())], settings, wanted.clone())?;
        assert_eq!(design.convert, Some(Conversion::Avro));
        Ok(())
    });
}

#[test]
fn converted_avro_holds_the_edits() {
    let part = record("Part", json!({"count": "string"}));
    let schema = record(
        "R",
        json!({"at": logical("long", "timestamp-micros"), "parts": {"type": "array", "items": part}, "any": ["int", "string"]}),
    );
    let files = [("kits/a.avro", avro(&schema, json!([{"at": 1, "parts": [{"count": "007"}], "any": "x"}])))];
    let mut settings = Settings { convert: Some(Conversion::Avro), ..Settings::default() };
    settings.edit(Edit::Type(Slot::original(&"parts[].count".parse().unwrap()), Some(Scalar::Int)));
    on_every_server(|database| {
        let wanted =
            json!([{"at": "1970-01-01 00:00:00.000001", "parts": [{"count": 7}], "any": {"tag_1": "x"}}]);
        read_back(database, &files, settings.clone(), wanted).map(drop)
    });
}
