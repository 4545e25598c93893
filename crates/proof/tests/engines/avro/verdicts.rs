//! The verdict "this engine reads it", against the engine.

use hivesmith_engine::avro::{History, Mode};
use hivesmith_engine::render::sql;
use proof::on_every_server;
use serde_json::{Value, json};

use super::files::{avro, decimal, record, survey};

/// The old fields, a row of them, and the new fields.
fn changes() -> Vec<(Value, Value, Value)> {
    let suit = |name: &str, symbols: &[&str]| json!({"type": "enum", "name": name, "symbols": symbols, "default": symbols[0]});
    let inner = |name: &str| record(name, json!({"n": "int"}));
    let retyped =
        |old: Value, value: Value, new: Value| (json!({"f": old}), json!({"f": value}), json!({"f": new}));
    let added = |field: Value| (json!({"f": "int"}), json!({"f": 1}), json!({"f": "int", "g": field}));
    let renamed = |of: Value, value: Value| {
        (json!({"f": of}), json!({"f": value}), json!({"g": {"type": of, "aliases": ["f"]}}))
    };
    vec![
        retyped(json!("int"), json!(1), json!(["null", "double"])),
        retyped(json!("long"), json!(1), json!("int")),
        retyped(json!(["null", "int"]), json!(1), json!(["null", "float"])),
        retyped(suit("Suit", &["A", "B"]), json!("B"), suit("Suit", &["A"])),
        retyped(suit("a.Suit", &["A"]), json!("A"), suit("b.Suit", &["A"])),
        retyped(suit("Suit", &["A"]), json!("A"), json!("string")),
        retyped(json!(["null", inner("Old")]), json!({"n": 1}), json!(["null", inner("New")])),
        retyped(
            json!([{"type": "array", "items": "int"}]),
            json!([1]),
            json!(["null", {"type": "array", "items": "int"}]),
        ),
        retyped(
            suit("Suit", &["A"]),
            json!("A"),
            json!(["null", {"type": "enum", "name": "b.Suit", "aliases": [".Suit"], "symbols": ["A"]}]),
        ),
        added(json!(["null", "int"])),
        added(json!({"type": ["string", "null"], "default": null})),
        added(json!({"type": inner("Added"), "default": {"n": 1}})),
        renamed(json!("string"), json!("a")),
        renamed(inner("Inner"), json!({"n": 1})),
        renamed(decimal(4, 1), json!("0x01")),
    ]
}

#[test]
fn the_engine_reads_exactly_the_changes_that_the_verdict_passes() {
    on_every_server(|database| {
        for (number, (old, row, new)) in changes().into_iter().enumerate() {
            let (file, new) = (avro(&record("R", old.clone()), json!([row])), record("R", new).to_string());
            database.write(format!("t{number}/a.avro"), &file)?;
            let history = History::of(&survey(&[("1.avro", file), ("2.avsc", new.clone().into_bytes())])?)?;
            let verdict = history.judge(Mode::Backward, database.server().engine());

            let (location, literal) = (database.location(format!("t{number}")), sql::literal(&new));
            database.execute(&format!(
                "CREATE EXTERNAL TABLE t{number} STORED AS AVRO LOCATION '{location}' TBLPROPERTIES ('avro.schema.literal' = {literal})"
            ))?;
            let read = database.query(&format!("SELECT * FROM t{number}"));
            assert_eq!(verdict.engine, read.is_ok(), "from {old} to {new}: {:?}, {read:?}", verdict.faults);
        }
        Ok(())
    });
}
