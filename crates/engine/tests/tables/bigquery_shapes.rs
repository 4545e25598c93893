//! Other sources as BigQuery tables: their shapes, their converted records, and how a live table differs.

use hivesmith_engine::bigquery::{Comparison, Definition, Filter, Remedy, TableReference};
use hivesmith_engine::convert::{Converter, Recipe};
use hivesmith_engine::edits::{Edit, Shape};
use hivesmith_engine::{Code, Conversion, Design, Format, Input, Part, Settings, Surveyor};
use serde_json::{Value, json};

use super::bigquery::{for_handler, of, refusal};
use super::{design_of, has};

fn types(design: &Design) -> Vec<String> {
    design
        .type_map()
        .iter()
        .map(|row| format!("{}{} {}", ".".repeat(row.depth), row.name, row.bigquery))
        .collect()
}

fn converted(content: &[u8], to: Conversion, settings: &Settings) -> Vec<u8> {
    let input = Input { index: 0, label: "mail".into(), path: None };
    let mut surveyor = Surveyor::new(settings.read.clone());
    surveyor.read(&Part::whole(input.clone()), &content, &mut |_| {}).unwrap();
    let (recipe, mut out) = (Recipe::new(to, &surveyor.survey(), settings).unwrap(), Vec::new());
    let mut converter = Converter::new(&recipe, &mut out).unwrap();
    converter.add(&input, &mut &*content).unwrap();
    converter.finish().unwrap();
    out
}

fn first_row(content: &[u8], settings: &Settings) -> Value {
    let lines = String::from_utf8(converted(content, Conversion::JsonLines, settings)).unwrap();
    lines.lines().next().unwrap().parse().unwrap()
}

#[test]
fn what_bigquery_cannot_hold_is_reshaped_and_converted_alike() {
    let record = r#"{"grid": [[1], []], "gaps": [1, null], "both": [[2], null], "none": {}, "Unit": 1, "unit": 2,
        "log.level": "x", "9th": true, "_TABLE_x": 1, "wide": 9007199254740993, "fine": "2024-01-02T03:04:05.123456789Z"}"#;
    let settings = for_handler(Format::BigQuery);
    let design = of(record, &settings);
    let wanted = "grid ARRAY<STRUCT>|.value ARRAY<INT64>|gaps ARRAY<STRUCT>|.value INT64|both ARRAY<STRUCT>|.value STRUCT|\
        ..value ARRAY<INT64>|none ARRAY<STRUCT>|.key STRING|.value STRING|unit_2 INT64|unit INT64|log_level STRING|\
        _9th BOOL|x_table_x INT64|wide INT64|fine STRING";
    assert_eq!(types(&design).join("|"), wanted);
    assert!(has(&design, Code::Reshaped) && has(&design, Code::Renamed) && design.convert.is_none());
    let row = json!({
        "grid": [{"value": [1]}, {"value": []}], "gaps": [{"value": 1}, {}], "both": [{"value": {"value": [2]}}, {}],
        "none": [], "unit_2": 1, "unit": 2, "log_level": "x", "_9th": true, "x_table_x": 1, "wide": "9007199254740993",
        "fine": "2024-01-02 03:04:05.123456789",
    });
    assert_eq!(first_row(record.as_bytes(), &settings), row);
}

#[test]
fn the_sixteenth_level_is_json_text() {
    let record = (0..17).fold(json!(7), |inner, _| json!({"a": inner})).to_string();
    let settings = for_handler(Format::BigQueryLegacy);
    let types = types(&of(&record, &settings));
    assert_eq!((types.len(), types[15].trim_matches('.')), (16, "a STRING"));
    assert_eq!(first_row(record.as_bytes(), &settings).pointer(&"/a".repeat(16)), Some(&json!(r#"{"a":7}"#)));
}

#[test]
fn avro_unions_maps_and_logical_types_keep_their_values() {
    use apache_avro::types::Value as Avro;
    let schema = json!({"type": "record", "name": "R", "fields": [
        {"name": "either", "type": ["null", "long", "string"]},
        {"name": "stock", "type": {"type": "map", "values": "bytes"}},
        {"name": "seen", "type": {"type": "array", "items": {"type": "long", "logicalType": "timestamp-micros"}}},
        {"name": "local", "type": {"type": "long", "logicalType": "local-timestamp-millis"}},
        {"name": "gaps", "type": {"type": "array", "items": ["null", "double"]}},
    ]});
    let parsed = apache_avro::Schema::parse_str(&schema.to_string()).unwrap();
    let mut writer = apache_avro::Writer::new(&parsed, Vec::new()).unwrap();
    let gaps = vec![Avro::Union(0, Box::new(Avro::Null)), Avro::Union(1, Box::new(Avro::Double(f64::NAN)))];
    let fields = [
        ("either", Avro::Union(2, Box::new("x".into()))),
        ("stock", Avro::Map([("k".to_owned(), Avro::Bytes(vec![255]))].into())),
        ("seen", Avro::Array(vec![Avro::TimestampMicros(-1)])),
        ("local", Avro::LocalTimestampMillis(1500)),
        ("gaps", Avro::Array(gaps)),
    ];
    writer.append_value(Avro::Record(fields.map(|(name, value)| (name.to_owned(), value)).into())).unwrap();
    let (file, settings) = (writer.into_inner().unwrap(), for_handler(Format::BigQuery));

    let wanted = "either STRUCT|.tag_0 INT64|.tag_1 STRING|stock ARRAY<STRUCT>|.key STRING|.value BYTES|\
        seen ARRAY<TIMESTAMP>|local DATETIME|gaps ARRAY<STRUCT>|.value FLOAT64";
    assert_eq!(types(&of(&schema.to_string(), &settings)).join("|"), wanted);
    let row = json!({
        "either": {"tag_1": "x"}, "stock": [{"key": "k", "value": "/w=="}], "seen": ["1969-12-31 23:59:59.999999"],
        "local": "1970-01-01 00:00:01.5", "gaps": [{}, {"value": "NaN"}],
    });
    assert_eq!(first_row(&file, &settings), row);
    assert_eq!(first_row(&converted(&file, Conversion::Avro, &settings), &settings), row);
}

#[test]
fn an_imported_table_loads_from_itself() {
    let mut settings = for_handler(Format::BigQuery);
    settings.bigquery.load = true;
    let statement =
        "CREATE TABLE old (n int, price decimal(30,12), tags map<string,string>) PARTITIONED BY (dt string)";
    let design = of(statement, &settings);
    assert_eq!(
        types(&design),
        [
            "n INT64",
            "price BIGNUMERIC(30, 12)",
            "tags ARRAY<STRUCT>",
            ".key STRING",
            ".value STRING",
            "dt STRING"
        ]
    );
    assert!(design.script.ends_with(
        "INSERT INTO TABLE `old_bq`\nSELECT\n  CAST(`n` AS bigint), `price`, `tags`, `dt`\nFROM `old`;\n"
    ));
    assert!(refusal(r#"[{"name": "a", "type": "STRING"}]"#, &settings).starts_with("a load needs data"));
}

#[test]
fn a_load_reads_converted_files_in_their_subfolders() {
    let mut settings = for_handler(Format::BigQuery);
    settings.bigquery.load = true;
    let design =
        design_of(&[("logs/dt=1/a.json", r#"{"g": [[1]]}"#), ("logs/dt=2/a.json", "{}")], &settings).unwrap();
    assert!(design.folders.are_converted_apart && design.script.contains("input.dir.recursive=true;"));
    assert!(design.findings.iter().any(|it| it.message.contains("not the values of dt")));
}

#[test]
fn a_chosen_type_holds_in_the_schema_the_script_and_the_records() {
    let (record, mut settings) = (
        r#"{"price": "1.50", "at": "2024-01-02 03:04:05", "extra": {"a": 1}}"#,
        for_handler(Format::BigQuery),
    );
    settings.edit(Edit::Shape("extra".parse().unwrap(), Some(Shape::Json)));
    let first = of(record, &settings);
    for (row, name) in first.type_map().iter().zip(["NUMERIC", "TIMESTAMP", "JSON"]) {
        settings.choose_bigquery_type(
            first.bigquery.as_ref().unwrap(),
            row.slot.as_ref().unwrap(),
            Some(name),
        );
    }
    let design = of(record, &settings);
    assert_eq!(types(&design), ["price NUMERIC", "at TIMESTAMP", "extra JSON"]);
    assert!(design.script.contains("`price` decimal(38,9),\n  `at` timestamp with local time zone"));
    assert_eq!(
        first_row(record.as_bytes(), &settings),
        json!({"price": "1.500000000", "at": "2024-01-02 03:04:05", "extra": {"a": 1}})
    );
}

#[test]
fn a_schema_comes_back_whole_and_its_text_stays_text() {
    let fields = json!([
        {"name": "a", "type": "NUMERIC", "mode": "REQUIRED", "description": "it's\n\\", "policyTags": {"names": ["x"]}, "precision": "9", "scale": "2"},
        {"name": "b", "type": "RANGE", "mode": "REPEATED", "defaultValueExpression": "1); DROP TABLE t", "rangeElementType": {"type": "DATE"}},
    ]);
    let bigquery = of(&fields.to_string(), &for_handler(Format::BigQuery)).bigquery.unwrap();
    assert_eq!(bigquery.definition.schema_json().parse::<Value>().unwrap(), fields);
    let statement = r"CREATE TABLE `my-shop.sales.Mail` (
  `a` NUMERIC(9, 2) NOT NULL OPTIONS (description = 'it\'s\u000a\\'),
  `b` ARRAY<RANGE<DATE>>
);
";
    assert_eq!(bigquery.create_table().split_once(".\n").unwrap().1, statement);
}

#[test]
fn a_diff_tells_a_patch_from_an_alter_and_a_new_table() {
    let field = |name: &str, kind: &str, mode: &str| json!({"name": name, "type": kind, "mode": mode});
    let record =
        |fields: Value| json!({"name": "who", "type": "RECORD", "mode": "NULLABLE", "fields": fields});
    let tagged =
        json!({"name": "gone", "type": "STRING", "mode": "NULLABLE", "policyTags": {"names": ["pii"]}});
    let live = json!([
        field("id", "INTEGER", "REQUIRED"),
        field("n", "INTEGER", "NULLABLE"),
        field("t", "STRING", "NULLABLE"),
        record(json!([field("age", "INTEGER", "NULLABLE")])),
        tagged
    ]);
    let who = record(json!([field("age", "FLOAT64", "NULLABLE"), field("town", "STRING", "NULLABLE")]));
    let wanted = json!([
        field("id", "INT64", "NULLABLE"),
        field("n", "NUMERIC", "NULLABLE"),
        field("t", "DATE", "NULLABLE"),
        who,
        field("must", "BOOL", "REQUIRED"),
        field("tags", "STRING", "REPEATED")
    ]);
    let bigquery = of(&wanted.to_string(), &for_handler(Format::BigQuery)).bigquery.unwrap();
    let diff = bigquery.diff(&Definition::parse("live", &live.to_string()).unwrap());
    let needing = |remedy| {
        Vec::from_iter(diff.changes.iter().filter(|it| it.remedy == remedy).map(|it| it.field.as_str()))
    };
    assert_eq!(needing(Remedy::Patch), ["id", "who.town", "tags"]);
    assert_eq!(needing(Remedy::Alter), ["n", "gone"]);
    assert_eq!(needing(Remedy::NewTable), ["t", "who.age", "must"]);
    assert!(
        diff.to_string().contains("ALTER TABLE `my-shop.sales.Mail` ALTER COLUMN `n` SET DATA TYPE NUMERIC;")
    );
    assert_eq!(diff.patched.schema_json().parse::<Value>().unwrap()[4], tagged);
    assert!(!bigquery.diff(&diff.patched).needs(Remedy::Patch));
    assert_eq!(bigquery.diff(&bigquery.definition).changes, []);
}

#[test]
fn a_preview_takes_its_value_as_a_parameter_and_its_names_from_the_schema() {
    let who = json!({"name": "who", "type": "RECORD", "fields": [{"name": "name", "type": "STRING"}]});
    let schema = json!([{"name": "at", "type": "TIMESTAMP", "mode": "REPEATED"}, {"name": "other", "type": "BOOL"}, who]);
    let (table, name) =
        (Definition::parse("live", &schema.to_string()).unwrap(), TableReference::parse("p.d.t").unwrap());
    let mut filter =
        Filter { field: "who.name".into(), comparison: Comparison::Unequal, value: "' OR 1".into() };
    let columns = ["who".to_owned(), "at".to_owned()];
    let query = table.query(&name, &columns, Some(&filter)).unwrap();
    assert_eq!(query.sql, "SELECT `at`, `who` FROM `p.d.t` WHERE `who`.`name` != @value LIMIT 50");
    assert_eq!((query.parameters[0].type_name, query.parameters[0].value.as_str()), ("STRING", "' OR 1"));
    let rows = json!([{"f": [{"v": [{"v": "-1"}]}, {"v": null}]}]).to_string();
    assert_eq!(query.preview(&rows).rows, [[Some(r#"["1969-12-31 23:59:59.999999 UTC"]"#.to_owned()), None]]);
    filter.field = "1 = 1 OR who".into();
    assert!(table.query(&name, &columns, Some(&filter)).is_err());
}
