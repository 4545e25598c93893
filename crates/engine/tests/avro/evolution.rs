//! Verdicts on histories, and the view of their versions.

use hivesmith_engine::avro::Mode;
use hivesmith_engine::{Choice, Code};
use serde_json::json;

use crate::files::{decimal, logical, record};
use crate::{history, judge, schema_file};

#[test]
fn each_mode_compares_its_own_pairs() {
    // The second gave `b` a default that the third took away again, and the third dropped `a`.
    let fields = [
        json!({"a": "int"}),
        json!({"a": {"type": "int", "default": 0}, "b": {"type": "int", "default": 0}}),
        json!({"b": "int"}),
    ];
    let files = Vec::from_iter(fields.map(|fields| schema_file("r.avsc", &record("R", fields))));
    let passing: Vec<&str> =
        Mode::ALL.iter().filter(|mode| judge(&files, **mode).avro).map(|mode| mode.name()).collect();
    assert_eq!(passing, ["backward", "forward", "full"]);
}

#[test]
fn the_two_verdicts_differ_where_avro_and_hive_do() {
    let inner = |name: &str| record(name, json!({"n": "int"}));
    let cases = [
        (
            logical("long", "timestamp-micros"),
            logical("long", "timestamp-millis"),
            (true, false),
            "the year 55840",
        ),
        (
            logical("long", "timestamp-millis"),
            logical("long", "timestamp-micros"),
            (true, false),
            "the year 1970",
        ),
        (decimal(12, 4), decimal(10, 2), (true, false), "rounded"),
        (json!("int"), json!(["null", "int", "string"]), (true, false), "plain value as a union"),
        (inner("Old"), inner("New"), (false, true), "named Old"),
    ];
    for (old, new, wanted, words) in cases {
        let files = [
            schema_file("1.avsc", &record("R", json!({"f": old}))),
            schema_file("2.avsc", &record("R", json!({"f": new}))),
        ];
        let verdict = judge(&files, Mode::Backward);
        assert_eq!((verdict.avro, verdict.engine), wanted, "{verdict:?}");
        assert!(verdict.faults[0].finding.message.contains(words), "{verdict:?}");
    }
}

#[test]
fn a_change_in_a_shared_type_is_seen_through_the_schema_that_uses_it() {
    let user = record("User", json!({"home": "Address"}));
    let files = [
        schema_file("1/Address.avsc", &record("Address", json!({"zip": "long"}))),
        schema_file("1/User.avsc", &user),
        schema_file("2/Address.avsc", &record("Address", json!({"zip": "int"}))),
        schema_file("2/User.avsc", &user),
    ];
    let faults = judge(&files, Mode::Backward).faults;
    let found: Vec<_> = faults.iter().map(|fault| (fault.finding.code, fault.finding.path.clone())).collect();
    assert_eq!(found, [(Code::TypeChanged, "home.zip".parse().ok())]);
}

#[test]
fn the_grid_marks_what_changed() {
    let version = |fields| {
        record("R", json!({"id": "int", "parts": {"type": "array", "items": record("Part", fields)}}))
    };
    let files = [
        schema_file("1.avsc", &version(json!({"a": "int"}))),
        schema_file("2.avsc", &version(json!({"b": {"type": "long", "default": 1}}))),
    ];
    let rows = history(&files).grid(&[]).unwrap();
    let changed = rows
        .iter()
        .filter(|row| row.cells[1].differs)
        .map(|row| (row.path.to_string(), row.cells[1].text.as_deref()));
    assert_eq!(
        Vec::from_iter(changed),
        [("parts[].a".to_owned(), None), ("parts[].b".to_owned(), Some("long = 1"))]
    );
    assert_eq!(rows.len(), 4);
}
