//! One file of each awkward kind.

use apache_avro::Codec;
use hivesmith_engine::{Code, Settings};
use proof::{Server, on_every_server};
use serde_json::{Value, json};

use super::files::{avro, block, decimal, header, logical, record};
use super::{expect_rows, prepare, read_back};

fn fixed_decimal(size: u32, precision: u32, scale: u32) -> Value {
    json!({"type": "fixed", "name": format!("F{size}"), "size": size, "logicalType": "decimal", "precision": precision, "scale": scale})
}

#[test]
fn times_and_decimals_come_with_their_values() {
    let fields = json!({
        "micros": ["null", logical("long", "timestamp-micros")],
        "millis": logical("long", "timestamp-millis"),
        "local": logical("long", "local-timestamp-micros"),
        "day": logical("int", "date"),
        "price": decimal(9, 2),
        "short": ["null", fixed_decimal(3, 6, 2)],
        "long": fixed_decimal(16, 38, 10),
        "wide": fixed_decimal(20, 45, 4),
        "unscaled": {"type": "bytes", "logicalType": "decimal", "precision": 20},
        "numeric": decimal(76, 38),
        "inner": ["null", record("Inner", json!({"Seen": logical("long", "timestamp-micros"), "n": "int"}))],
    });
    let rows = json!([
        {"micros": 1_700_000_000_123_456_i64, "millis": 1_700_000_000_123_i64, "local": 1, "day": 19_675, "price": "0x3039",
         "short": "0x003039", "long": "0x4b3b4ca85a86c47a098a223fffffffff", "wide": "0x0000000000000000000000000000000000003039",
         "unscaled": "0x056bc75e2d630fffff", "numeric": "0x70d8f2fc87ca26b70e4f336000000000", "inner": {"Seen": 0, "n": 1}},
        {"micros": -1, "millis": -62_135_596_800_000_i64, "local": -14_831_769_600_000_001_i64, "day": -719_162, "price": "0xff",
         "short": "0xffffff", "long": "0xb4c4b357a5793b85f675ddc000000001", "wide": "0xffffffffffffffffffffffffffffffffffffcfc7",
         "unscaled": "0x80", "numeric": "0x00", "inner": null},
    ]);
    let wanted = json!([
        {"micros": "2023-11-14 22:13:20.123456", "millis": "2023-11-14 22:13:20.123", "local": "1970-01-01 00:00:00.000001",
         "day": "2023-11-14", "price": 123.45, "short": 123.45, "long": "9999999999999999999999999999.9999999999", "wide": 1.2345,
         "unscaled": "99999999999999999999", "numeric": 1.5, "inner": {"seen": "1970-01-01 00:00:00", "n": 1}},
        {"micros": "1969-12-31 23:59:59.999999", "millis": "0001-01-01 00:00:00", "local": "1499-12-31 23:59:59.999999",
         "day": "0001-01-01", "price": -0.01, "short": -0.01, "long": "-9999999999999999999999999999.9999999999", "wide": -1.2345,
         "unscaled": -128, "numeric": 0},
    ]);
    let files = [("times/a.avro", avro(&record("Times", fields), rows))];
    on_every_server(|database| {
        let design = read_back(database, &files, Settings::default(), wanted.clone())?;
        assert_eq!(design.convert, None);
        expect_rows(database, "SELECT price FROM times WHERE `long` < 0", json!([{"price": -0.01}]))
    });
}

#[test]
fn times_inside_arrays_need_conversion_only_on_hive() {
    let stop =
        record("Stop", json!({"at": logical("long", "timestamp-micros"), "fare": fixed_decimal(2, 4, 1)}));
    let schema = record(
        "Trip",
        json!({"legs": {"type": "map", "values": {"type": "array", "items": ["null", stop]}}}),
    );
    let files =
        [("trips/a.avro", avro(&schema, json!([{"legs": {"out": [{"at": 1, "fare": "0xfffb"}, null]}}])))];
    on_every_server(|database| {
        let wanted = json!([{"legs": {"out": [{"at": "1970-01-01 00:00:00.000001", "fare": -0.5}, null]}}]);
        let design = read_back(database, &files, Settings::default(), wanted)?;
        assert_eq!(design.convert.is_none(), database.server() == Server::Spark);
        Ok(())
    });
}

#[test]
fn unions_become_structs() {
    let card = record("Card", json!({"number": "string", "at": logical("long", "timestamp-micros")}));
    let fields = json!({
        "method": ["null", card, record("Cash", json!({})), "string"],
        "mixed": {"type": "array", "items": ["int", "string"]},
        "number": ["int", "long", "null"],
    });
    let rows = json!([
        {"method": {"number": "4", "at": 2}, "mixed": [1, "b"], "number": 5_000_000_000_i64},
        {"method": "gift", "mixed": [], "number": 1},
        {"method": null, "mixed": ["c"], "number": null},
    ]);
    let wanted = json!([
        {"method": {"tag_0": {"number": "4", "at": "1970-01-01 00:00:00.000002"}}, "mixed": [{"tag_0": 1}, {"tag_1": "b"}], "number": 5_000_000_000_i64},
        {"method": {"tag_2": "gift"}, "mixed": [], "number": 1},
        {"mixed": [{"tag_1": "c"}]},
    ]);
    let files = [("payments/a.avro", avro(&record("Payment", fields), rows))];
    on_every_server(|database| {
        let design = read_back(database, &files, Settings::default(), wanted.clone())?;
        assert_eq!(design.convert.is_some(), database.server() == Server::Spark);
        Ok(())
    });
}

#[test]
fn a_quote_in_nested_binary_does_not_garble_the_struct() {
    let schema = record("R", json!({"file": record("File", json!({"key": "bytes", "name": "string"}))}));
    let files = [("blobs/a.avro", avro(&schema, json!([{"file": {"key": "0x22ff", "name": "a"}}])))];
    // The harness asks Spark for JSON, in which binary is base64 too.
    on_every_server(|database| {
        read_back(database, &files, Settings::default(), json!([{"file": {"key": "Iv8=", "name": "a"}}]))
            .map(drop)
    });
}

#[test]
fn odd_names_docs_and_recursion_pass_through_beeline() {
    let doc = format!("it's \"quoted; -- ${{x}} /* \\ é\n# {}", "long ".repeat(80));
    let fields = json!({
        "order": {"type": "string", "doc": doc},
        "Unit": "string",
        "unit": "string",
        "nothing": "null",
        "lone": ["int"],
        "suit": {"type": "enum", "name": "Suit", "symbols": ["CLUBS", "HEARTS"]},
        "next": ["null", "Node"],
    });
    let node = |next: Value| json!({"order": "o", "Unit": "U", "unit": "u", "nothing": null, "lone": 1, "suit": "HEARTS", "next": next});
    let read = |next: Value| json!({"order": "o", "unit_2": "U", "unit": "u", "lone": 1, "suit": "HEARTS", "next": next});
    let schema = record("Node", fields);
    let flat = record("Flat", json!({"order": {"type": "string", "doc": doc}, "next": ["null", "Flat"]}));
    let chain = |length: usize| {
        (0..length).fold(Value::Null, |next, level| json!({"order": level.to_string(), "next": next}))
    };
    on_every_server(|database| {
        let files = [("nodes/a.avro", avro(&schema, json!([node(node(Value::Null))])))];
        read_back(database, &files, Settings::default(), json!([read(read(Value::Null))]))?;

        // The script is made from two levels, and a later file has five.
        let design =
            prepare(database, &[("chain/a.avro", avro(&flat, json!([chain(2)])))], Settings::default())?;
        assert!(
            design.convert.is_none() && design.findings.iter().any(|finding| finding.code == Code::Recursion)
        );
        database.write("chain/b.avro", avro(&flat, json!([chain(5)])))?;
        database.run_script_in_beeline(&design.script)?;
        expect_rows(database, "SELECT * FROM chain", json!([chain(2), chain(5)]))
    });
}

#[test]
fn names_that_avro_forbids_read_back() {
    // Apache's library refuses these names, so the records are encoded under others.
    let schema = |[a, b, c]: [&str; 3]| {
        record("my_app.Log", json!({a: "int", b: "int", c: record("Inner", json!({a: "int"}))}))
    };
    let rows = block(&schema(["a", "b", "c"]), json!([{"a": 1, "b": 2, "c": {"a": 3}}]), Codec::Null);
    let files = [("logs/a.avro", [header(&schema(["log-level", "2nd", "ok"]), Codec::Null), rows].concat())];
    on_every_server(|database| {
        let wanted = json!([{"log_level": 1, "_2nd": 2, "ok": {"log_level": 3}}]);
        read_back(database, &files, Settings::default(), wanted).map(drop)
    });
}

#[test]
fn files_that_an_engine_cannot_read_are_converted() {
    let schema = record("Row", json!({"n": "int"}));
    let rows =
        |numbers: &[i32], codec| block(&schema, numbers.iter().map(|n| json!({"n": n})).collect(), codec);
    let packed = |codec| [header(&schema, codec), rows(&[1, 2], codec)].concat();
    let with_gap = [
        header(&schema, Codec::Null),
        rows(&[1], Codec::Null),
        rows(&[], Codec::Null),
        rows(&[2], Codec::Null),
    ];
    let cases = [
        ("zstd/a.avro", packed(Codec::Zstandard(Default::default())), &[Server::Hive2, Server::Hive3][..]),
        ("xz/a.avro", packed(Codec::Xz(Default::default())), &[Server::Hive4]),
        ("gap/a.avro", with_gap.concat(), &Server::ALL),
    ];
    on_every_server(|database| {
        for (path, content, converting) in &cases {
            let design = read_back(
                database,
                &[(path, content.clone())],
                Settings::default(),
                json!([{"n": 1}, {"n": 2}]),
            )?;
            assert_eq!(design.convert.is_some(), converting.contains(&database.server()), "{path}");
        }
        let files = [("bare/a.avro", avro(&json!("int"), json!([7])))];
        read_back(database, &files, Settings::default(), json!([{"value": 7}])).map(drop)
    });
}

#[test]
fn a_schema_past_the_length_limit_is_read_from_its_url() {
    let names =
        || (0..400).map(|number| format!("a_column_with_a_name_that_goes_on_for_quite_a_long_time_{number}"));
    let row: Value = names().map(|name| (name, json!(1))).collect();
    let schema = record("Wide", names().map(|name| (name, json!(["null", "int"]))).collect());
    on_every_server(|database| {
        let design = prepare(database, &[("wide/a.avro", avro(&schema, json!([row])))], Settings::default())?;
        assert!(design.script.contains(&database.location("wide_schemas/wide.avsc")), "{}", design.script);
        database.write("wide_schemas/wide.avsc", &design.side_files[0].content)?;
        database.run_script(&design.script)?;
        expect_rows(database, "SELECT * FROM wide", json!([row]))
    });
}
