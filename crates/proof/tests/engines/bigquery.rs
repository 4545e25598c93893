//! The BigQuery scripts on real Hive 2 and 3. No handler can run without BigQuery, so a table of files stands in for
//! each. For the legacy handler that table has the handler's own SerDe, over rows in the shape that BigQuery sends.

use anyhow::{Context, Result};
use apache_avro::types::Value as Avro;
use hivesmith_engine::bigquery::Handler;
use hivesmith_engine::convert::{Converter, Recipe};
use hivesmith_engine::{Design, Input, Part, Settings, Survey, Surveyor, design};
use proof::{Database, Server, on_servers};
use serde_json::{Value, json};

const SERVERS: [Server; 2] = [Server::Hive2, Server::Hive3];

/// 2023-11-14 22:13:20.123456 UTC.
const MICROS: i64 = 1_700_000_000_123_456;
const YEAR_ONE: i64 = -62_135_596_800_000_000;

fn input(name: &str) -> Input {
    Input { index: 0, label: name.to_owned(), path: Some(name.to_owned()) }
}

fn survey(name: &str, text: &str) -> Result<Survey> {
    let mut surveyor = Surveyor::new(Default::default());
    surveyor.read(&Part::whole(input(name)), &text.as_bytes(), &mut |_| {})?;
    Ok(surveyor.survey())
}

fn settings(database: &Database, handler: Handler) -> Settings {
    Settings { engine: database.server().engine(), format: Some(handler.format()), ..Settings::default() }
}

/// Runs the script with the handler's table over the folder `bigquery`, and all else as it is.
fn run(database: &Database, design: &Design) -> Result<()> {
    let handler = design.bigquery.as_ref().context("a BigQuery design")?.handler;
    let format = if handler == Handler::Legacy { "AVRO" } else { "TEXTFILE" };
    let files = format!("STORED AS {format} LOCATION '{}'", database.location("bigquery"));
    let script = design.script.replace(&format!("STORED BY '{}'", handler.class()), &files);
    database
        .run_script(&Vec::from_iter(script.lines().filter(|line| !line.starts_with("ADD JAR"))).join("\n"))
}

fn write_rows(database: &Database, file: &str, fields: &[Value], rows: Vec<Avro>) -> Result<()> {
    let schema = json!({"type": "record", "name": "__root__", "fields": fields});
    let schema = apache_avro::Schema::parse_str(&schema.to_string())?;
    let mut writer = apache_avro::Writer::new(&schema, Vec::new())?;
    for row in rows {
        writer.append_value(row.resolve(&schema)?)?;
    }
    database.write(format!("bigquery/{file}"), writer.into_inner()?).map(drop)
}

fn record<const N: usize>(fields: [(&str, Avro); N]) -> Avro {
    Avro::Record(fields.map(|(name, value)| (name.to_owned(), value)).into())
}

fn nullable(name: &str, avro_type: Value) -> Value {
    json!({"name": name, "type": ["null", avro_type]})
}

fn logical(base: &str, name: &str) -> Value {
    json!({"type": base, "logicalType": name})
}

fn rows(database: &Database, query: &str) -> Result<Vec<String>> {
    let mut rows = Vec::from_iter(database.query_text(query)?.iter().map(|row| row.join("|")));
    rows.sort();
    Ok(rows)
}

#[test]
fn the_literal_reads_nested_repeated_null_and_pruned_rows() {
    let field = |name: &str, kind: &str| json!({"name": name, "type": kind});
    let schema = json!([
        {"name": "userId", "type": "INTEGER", "mode": "REQUIRED", "description": "it's; -- ${x}"},
        field("at", "TIMESTAMP"),
        {"name": "buyer", "type": "RECORD", "fields": [field("fullName", "STRING"), field("since", "TIMESTAMP")]},
        {"name": "items", "type": "RECORD", "mode": "REPEATED", "fields": [
            field("price", "NUMERIC"),
            {"name": "tags", "type": "STRING", "mode": "REPEATED"},
        ]},
    ]);
    let time = || logical("long", "timestamp-micros");
    let buyer = json!({"type": "record", "name": "__s_0", "fields": [nullable("fullName", json!("string")), nullable("since", time())]});
    let items = |name: &str| {
        let price = nullable(
            "price",
            json!({"type": "bytes", "logicalType": "decimal", "precision": 38, "scale": 9}),
        );
        let tags = json!({"name": "tags", "type": {"type": "array", "items": "string"}});
        json!({"name": "items", "type": {"type": "array", "items": {"type": "record", "name": name, "fields": [price, tags]}}})
    };
    let item = |price: Avro, tags: &[&str]| {
        record([("price", price), ("tags", Avro::Array(tags.iter().map(|tag| (*tag).into()).collect()))])
    };
    let price = || Avro::Bytes((-1_500_000_001_i128).to_be_bytes().into());
    let id = json!({"name": "userId", "type": "long"});

    on_servers(&SERVERS, |database| {
        let ann = record([("fullName", "Ann".into()), ("since", Avro::Long(-1))]);
        let both = Avro::Array(vec![item(price(), &["a", "b"]), item(Avro::Null, &[])]);
        let whole = vec![
            record([("userId", Avro::Long(1)), ("at", Avro::Long(MICROS)), ("buyer", ann), ("items", both)]),
            record([
                ("userId", Avro::Long(2)),
                ("at", Avro::Null),
                ("buyer", Avro::Null),
                ("items", Avro::Array(Vec::new())),
            ]),
        ];
        write_rows(
            database,
            "whole",
            &[id.clone(), nullable("at", time()), nullable("buyer", buyer.clone()), items("__s_1")],
            whole,
        )?;
        // With columns pruned, the records that remain are numbered anew.
        let pruned = record([("userId", Avro::Long(3)), ("items", Avro::Array(vec![item(price(), &["c"])]))]);
        write_rows(database, "pruned", &[id.clone(), items("__s_0")], vec![pruned])?;

        let design =
            design(&survey("orders.json", &schema.to_string())?, &settings(database, Handler::Legacy))?;
        run(database, &design)?;
        let wanted = [
            r#"1|2023-11-14 22:13:20.123456|{"fullname":"Ann","since":"1969-12-31 23:59:59.999999"}|[{"price":-1.500000001,"tags":["a","b"]},{"price":null,"tags":[]}]|1700000000123456"#,
            "2|NULL|NULL|[]|NULL",
            r#"3|NULL|NULL|[{"price":-1.500000001,"tags":["c"]}]|NULL"#,
        ];
        assert_eq!(rows(database, "SELECT * FROM orders")?, wanted);
        assert_eq!(rows(database, &format!("SELECT userid FROM orders WHERE at_micros >= {MICROS}"))?, ["1"]);
        assert_eq!(
            rows(database, design.sample_query().context("a sample query")?.trim_end_matches([';', '\n']))?
                .len(),
            3
        );
        Ok(())
    });
}

#[test]
fn the_column_list_alone_reads_every_scalar() {
    let columns = [
        ("FLOAT", json!("double"), Avro::Double(0.25), "0.25"),
        ("BOOLEAN", json!("boolean"), Avro::Boolean(true), "true"),
        ("DATE", logical("int", "date"), Avro::Int(19_675), "2023-11-14"),
        ("TIME", logical("long", "time-micros"), Avro::Long(1_000_001), "1000001"),
        (
            "DATETIME",
            logical("string", "datetime"),
            "2024-01-02T03:04:05.123456".into(),
            "2024-01-02T03:04:05.123456",
        ),
        ("JSON", json!({"type": "string", "sqlType": "JSON"}), r#"{"a":1}"#.into(), r#"{"a":1}"#),
        (
            "BIGNUMERIC",
            json!({"type": "bytes", "logicalType": "decimal", "precision": 77, "scale": 38}),
            Avro::Bytes([[0; 16], (123_456_789 * 10_i128.pow(29)).to_be_bytes()].concat()),
            "0.123456789",
        ),
        (
            "TIMESTAMP",
            logical("long", "timestamp-micros"),
            Avro::Long(YEAR_ONE + 1),
            "0001-01-01 00:00:00.000001",
        ),
    ];
    let name = |kind: &str| kind.to_lowercase();
    let schema = Value::from_iter(columns.iter().map(|(kind, ..)| json!({"name": name(kind), "type": kind})));
    let fields =
        Vec::from_iter(columns.iter().map(|(kind, avro_type, ..)| nullable(&name(kind), avro_type.clone())));
    on_servers(&SERVERS, |database| {
        let filled =
            Avro::Record(columns.iter().map(|(kind, _, value, _)| (name(kind), value.clone())).collect());
        let nulls = Avro::Record(columns.iter().map(|(kind, ..)| (name(kind), Avro::Null)).collect());
        write_rows(database, "rows", &fields, vec![filled, nulls])?;
        let design =
            design(&survey("kinds.json", &schema.to_string())?, &settings(database, Handler::Legacy))?;
        assert!(!design.script.contains("avro.schema"));
        run(database, &design)?;
        let texts = Vec::from_iter(columns.iter().map(|column| column.3)).join("|");
        assert_eq!(
            rows(database, "SELECT * FROM kinds")?,
            [format!("{texts}|{}", YEAR_ONE + 1), ["NULL"; 9].join("|")]
        );
        Ok(())
    });
}

/// Gives the rows that the load leaves in the handler's table, and whether it needed converted files.
fn load(database: &Database, handler: Handler, records: &str) -> Result<(Vec<String>, bool)> {
    let mut settings = Settings { location: Some(database.location("files")), ..settings(database, handler) };
    settings.bigquery.load = true;
    let survey = survey("mail.json", records)?;
    let (design, mut file) = (design(&survey, &settings)?, Vec::new());
    match design.convert {
        Some(to) => {
            let recipe = Recipe::new(to, &survey, &settings)?;
            let mut converter = Converter::new(&recipe, &mut file)?;
            converter.add(&input("mail.json"), &mut records.as_bytes())?;
            converter.finish()?;
        }
        None => file.extend(records.as_bytes()),
    }
    database.write("files/mail", file)?;
    run(database, &design)?;
    Ok((rows(database, "SELECT * FROM mail")?, design.convert.is_some()))
}

#[test]
fn a_load_through_the_connector_reads_the_files_as_they_lie() {
    on_servers(&[Server::Hive3], |database| {
        let record = r#"{"id": 1, "at": "2024-01-02T03:04:05.123Z", "who": {"Name": "Ann"}, "tags": ["a"]}"#;
        let wanted = r#"1|2024-01-02 03:04:05.123 UTC|{"name":"Ann"}|["a"]"#;
        assert_eq!(load(database, Handler::Connector, record)?, (vec![wanted.to_owned()], false));
        Ok(())
    });
}

#[test]
fn a_load_of_reshaped_records_reads_converted_files() {
    let record = r#"{"at": "2023-11-14 22:13:20.123456", "grid": [[1], [2, 3]], "none": {}}"#;
    let row = r#"2023-11-14 22:13:20.123456|[{"value":[1]},{"value":[2,3]}]|[]"#;
    on_servers(&SERVERS, |database| {
        let (handler, wanted) = match database.server() {
            Server::Hive2 => (Handler::Legacy, format!("{row}|{MICROS}")),
            _ => (Handler::Connector, row.to_owned()),
        };
        assert_eq!(load(database, handler, record)?, (vec![wanted], true));
        Ok(())
    });
}
