//! One table over files of several versions.

use hivesmith_engine::avro::AvroSettings;
use hivesmith_engine::{Code, Fix, Settings};
use proof::on_every_server;
use serde_json::json;

use super::files::{avro, decimal, logical, record};
use super::{expect_rows, prepare, read_back};

#[test]
fn full_and_incremental_folders_read_with_a_field_added_dropped_and_widened() {
    let state = |symbols: &[&str]| json!({"type": "enum", "name": "State", "symbols": symbols});
    let first = json!({"id": "int", "fax": "string", "state": state(&["NEW"]), "total": decimal(4, 1), "to": record("To", json!({"town": "string"}))});
    let second = json!({"id": "int", "state": state(&["SENT", "NEW"]), "total": decimal(9, 2),
        "to": record("Address", json!({"town": "string", "zip": "string"})), "channel": {"type": "string", "default": "shop"}});
    let mut third = second.clone();
    third["id"] = "long".into();
    let newer = |id: i64| json!([{"id": id, "state": "SENT", "total": "0x65", "to": {"town": "Oslo", "zip": "0150"}, "channel": "web"}]);
    let files = [
        (
            "orders/full/a.avro",
            avro(
                &record("Order", first),
                json!([{"id": 1, "fax": "55", "state": "NEW", "total": "0x0f", "to": {"town": "Bergen"}}]),
            ),
        ),
        ("orders/incremental/20-01-2020/a.avro", avro(&record("shop.OrderV2", second), newer(2))),
        ("orders/incremental/21-01-2020/a.avro", avro(&record("shop.OrderV2", third), newer(5_000_000_000))),
    ];
    let read = |id: i64| json!({"id": id, "state": "SENT", "total": 1.01, "to": {"town": "Oslo", "zip": "0150"}, "channel": "web"});
    on_every_server(|database| {
        let design = prepare(database, &files, Settings::default())?;
        assert_eq!((design.convert, design.folders.partitions.len()), (None, 3));
        database.run_script_in_beeline(&design.script)?;
        let oldest = json!({"id": 1, "fax": "55", "state": "NEW", "total": 1.5, "to": {"town": "Bergen"}, "channel": "shop"});
        let query = "SELECT id, fax, state, total, `to`, channel FROM orders";
        expect_rows(database, query, json!([oldest, read(2), read(5_000_000_000)]))?;
        expect_rows(
            database,
            &format!("{query} WHERE id > 1 DISTRIBUTE BY id"),
            json!([read(2), read(5_000_000_000)]),
        )
    });
}

#[test]
fn renamed_fields_fill_one_column_and_left_out_ones_none() {
    let old = record("Old", json!({"mail": "string", "tel": "string", "secret": "string"}));
    let new = record("New", json!({"email": "string", "phone": {"type": "string", "aliases": ["tel"]}}));
    let files = [
        ("people/a.avro", avro(&old, json!([{"mail": "a", "tel": "1", "secret": "s"}]))),
        ("people/b.avro", avro(&new, json!([{"email": "b", "phone": "2"}]))),
    ];
    let avro = AvroSettings {
        renames: vec!["mail=email".parse().unwrap()],
        leave_out: vec!["secret".parse().unwrap()],
        ..Default::default()
    };
    on_every_server(|database| {
        let settings = Settings { avro: avro.clone(), ..Settings::default() };
        let design = read_back(
            database,
            &files,
            settings,
            json!([{"email": "a", "phone": 1}, {"email": "b", "phone": 2}]),
        )?;
        assert_eq!(design.convert, None);
        Ok(())
    });
}

#[test]
fn files_in_conflict_are_converted_or_get_a_table_each() {
    let old =
        record("Event", json!({"code": "int", "at": logical("long", "timestamp-millis"), "tags": "string"}));
    let tags = json!({"type": "array", "items": "string"});
    let new = record(
        "Event",
        json!({"code": "string", "at": logical("long", "timestamp-micros"), "tags": tags, "more": record("More", json!({"n": "int"}))}),
    );
    let files = |[first, second]: [&'static str; 2]| {
        [
            (first, avro(&old, json!([{"code": 7, "at": 1500, "tags": "a"}]))),
            (second, avro(&new, json!([{"code": "x", "at": 1500, "tags": ["b"], "more": {"n": 1}}]))),
        ]
    };
    let (early, late) = ("1970-01-01 00:00:01.5", "1970-01-01 00:00:00.0015");
    on_every_server(|database| {
        let wanted = json!([{"code": 7, "at": early, "tags": "a"}, {"code": "x", "at": late, "tags": "[\"b\"]", "more": {"n": 1}}]);
        let design =
            read_back(database, &files(["flat/a.avro", "flat/b.avro"]), Settings::default(), wanted)?;
        let conflict = design.findings.iter().find(|finding| finding.code == Code::Conflict).unwrap();
        assert!(
            design.convert.is_some()
                && conflict.message.contains("int in flat/a.avro; string in flat/b.avro"),
            "{conflict}"
        );

        let mut settings = Settings::default();
        settings.apply(conflict.fix.as_ref().filter(|fix| **fix == Fix::TablePerGroup).unwrap());
        let wanted = json!([
            {"code": 7, "at": early, "tags_2": "a", "day": 1},
            {"code": "x", "at": late, "tags": ["b"], "more": {"n": 1}, "day": 2},
        ]);
        let design =
            read_back(database, &files(["split/day=1/a.avro", "split/day=2/a.avro"]), settings, wanted)?;
        assert_eq!(design.convert, None);
        Ok(())
    });
}
