use hivesmith_engine::edits::FieldEdits;
use hivesmith_engine::migrate::{Change, Method};
use hivesmith_engine::{Code, Conversion, Design, Engine, Settings};

use super::{at, columns, design_of, has, statements};

const JSON: &str = "ROW FORMAT SERDE 'org.apache.hive.hcatalog.data.JsonSerDe'";

fn migrate(table: &str, data: &str, settings: &Settings) -> Design {
    design_of(&[("old.sql", table), ("new.json", data)], settings).unwrap()
}

fn json_table(columns: &str) -> String {
    format!("CREATE EXTERNAL TABLE t ({columns}) {JSON} LOCATION '/t'")
}

fn method(design: &Design) -> Method {
    design.migration.as_ref().unwrap().method
}

#[test]
fn a_type_holds_its_old_values_and_the_new() {
    for (old, value, expected) in [
        ("tinyint", "127", "tinyint"),
        ("tinyint", "128", "bigint"),
        ("int", "0.5", "double"),
        ("bigint", "0.5", "decimal(38,10)"),
        ("bigint", "123456789012345678901", "decimal(38,0)"),
        ("bigint", "1e300", "string"),
        ("bigint", "\"7\"", "string"),
        ("float", "1.25", "float"),
        ("float", "16777217", "double"),
        ("double", "1", "double"),
        ("double", "9007199254740993", "string"),
        ("decimal(5,2)", "999.99", "decimal(5,2)"),
        ("decimal(5,2)", "\"12.50\"", "decimal(5,2)"),
        ("decimal(5,2)", "1000", "decimal(38,2)"),
        ("varchar(2)", "\"ab\"", "varchar(2)"),
        ("varchar(2)", "\"abc\"", "string"),
        ("string", "1", "string"),
        ("string", "\"2020-01-31\"", "string"),
        ("boolean", "1", "string"),
        ("date", "\"2020-01-31 10:00:00\"", "string"),
        ("timestamp", "\"2020-01-31T10:00:00Z\"", "timestamp"),
        ("timestamp", "\"2020-01-31T10:00:00+01:00\"", "string"),
        ("int", "null", "int"),
        ("array<int>", "[]", "array<int>"),
        ("array<int>", "7", "string"),
        ("struct<a:int>", "{}", "struct<a:int>"),
        ("array<struct<a:int,b:int>>", r#"[{"c":true,"A":0.5}]"#, "array<struct<a:double,b:int,c:boolean>>"),
        ("map<string,int>", r#"{"a":1,"b":5000000000}"#, "map<string,bigint>"),
    ] {
        let design =
            migrate(&json_table(&format!("v {old}")), &format!("{{\"v\":{value}}}"), &Settings::default());
        assert_eq!(columns(&design), [format!("v {expected}")], "{old} with {value}");
    }
}

#[test]
fn a_json_table_is_made_external_before_it_is_dropped() {
    let table = format!(
        "CREATE TABLE db.t (gone char(2) COMMENT 'kept', id int) {JSON} LOCATION '/t'
         TBLPROPERTIES ('team'='x', 'external.table.purge'='TRUE')"
    );
    let design = migrate(&table, r#"{"at":"2020-01-31 10:00:00","id":5000000000}"#, &Settings::default());
    let changes = Vec::from_iter(design.migration.iter().flat_map(|it| &it.changes).map(Change::to_string));
    assert_eq!(
        changes,
        ["Kept gone: char(2), which the new data lacks", "Widened id: int to bigint", "Added at: timestamp"]
    );
    insta::assert_snapshot!(statements(&design), @r"
    ALTER TABLE `db`.`t` SET TBLPROPERTIES (
      'EXTERNAL' = 'TRUE',
      'external.table.purge' = 'false'
    );
    DROP TABLE `db`.`t`;
    CREATE EXTERNAL TABLE `db`.`t` (
      `gone` char(2) COMMENT 'kept',
      `id` bigint,
      `at` timestamp
    )
    ROW FORMAT SERDE 'org.apache.hive.hcatalog.data.JsonSerDe'
    LOCATION '/t'
    TBLPROPERTIES (
      'team' = 'x'
    );
    ");
}

#[test]
fn nothing_is_dropped_that_could_not_be_brought_back() {
    for (table, code) in [
        (format!("CREATE TABLE t (a int) {JSON}"), Code::NoLocation),
        (format!("CREATE EXTERNAL TABLE t (a int) {JSON} LOCATION '${{DIR}}'"), Code::NoLocation),
        (
            format!("CREATE TABLE t (a int) PARTITIONED BY (dt string) {JSON} LOCATION '/t'"),
            Code::NeedsPartitions,
        ),
        (
            format!("CREATE TABLE t (a int) {JSON} LOCATION '/t' TBLPROPERTIES ('transactional'='true')"),
            Code::Migration,
        ),
        ("CREATE TABLE t (a int) STORED BY 'some.Handler'".to_owned(), Code::Migration),
    ] {
        let design = migrate(&table, r#"{"b":1}"#, &Settings::default());
        assert!(method(&design) == Method::Blocked && has(&design, code), "{}", design.script);
        assert_eq!(statements(&design), "");
        assert!(design.script.contains("Added b: bigint"));
    }
}

#[test]
fn a_list_of_partitions_is_read_as_clients_print_it() {
    let table =
        format!("CREATE TABLE t (a int) PARTITIONED BY (dt string, town string) {JSON} LOCATION '/t'");
    let with = |list: &str| {
        let settings = Settings { old_partitions: Some(list.to_owned()), ..Settings::default() };
        design_of(&[("old.sql", &table), ("new.json", r#"{"b":1}"#)], &settings)
    };
    let script =
        with("+---+\n| partition |\n+---+\n| dt=1/town=San José |\n| dt=08%3A30/town=x s3://b/a b |\n+---+")
            .unwrap()
            .script;
    assert!(script.contains("PARTITION (`dt`='1', `town`='San José')\n"), "{script}");
    assert!(script.contains("PARTITION (`dt`='08:30', `town`='x') LOCATION 's3://b/a b';"), "{script}");
    assert_eq!(
        with("dt=1/town=x\ndt=2").unwrap_err().to_string(),
        "the list of partitions, line 2: expected dt=VALUE/town=VALUE"
    );
}

#[test]
fn one_new_partition_folder_shows_the_layout() {
    let table = format!("CREATE TABLE t (a int) PARTITIONED BY (dt string) {JSON} LOCATION '/t'");
    let design =
        design_of(&[("old.sql", &table), ("dt=7/a.json", r#"{"b":1,"DT":7}"#)], &Settings::default())
            .unwrap();
    assert!(design.script.ends_with("MSCK REPAIR TABLE `t`;\n") && has(&design, Code::PartitionClash));
}

#[test]
fn new_files_that_the_table_cannot_read_are_converted() {
    let design = migrate(&json_table("a int"), "[\n{\"a\":1},\n{\"a\":2}\n]", &Settings::default());
    assert_eq!((method(&design), design.convert), (Method::Unchanged, Some(Conversion::JsonLines)));
}

#[test]
fn a_foreign_serde_and_its_mappings_stay() {
    let table = "CREATE EXTERNAL TABLE t (ab int) ROW FORMAT SERDE 'org.openx.data.jsonserde.JsonSerDe'
        WITH SERDEPROPERTIES ('mapping.ab'='a.b') LOCATION '/t'";
    let design = migrate(
        table,
        r#"{"a.b":0.5,"at":"2020-01-31T10:00:00Z"}"#,
        &Settings { engine: Engine::Hive3, ..at("/t") },
    );
    assert_eq!(columns(&design), ["ab double", "at string"]);
    assert!(design.script.contains("openx") && design.script.contains("'mapping.ab' = 'a.b'"));
}

#[test]
fn a_parquet_column_stays_where_its_files_could_not_be_read() {
    let table = "CREATE EXTERNAL TABLE t (a int) PARTITIONED BY (dt string) STORED AS PARQUET LOCATION '/t'";
    let on =
        |engine| statements(&migrate(table, r#"{"a":"text"}"#, &Settings { engine, ..Settings::default() }));
    assert_eq!(on(Engine::Hive4), "ALTER TABLE `t` CHANGE COLUMN `a` `a` string CASCADE;");
    assert_eq!(on(Engine::Hive2), "");
}

#[test]
fn a_decimal_that_the_view_works_out_must_keep_its_scale() {
    let schema = |scale: u8, more: &str| {
        let price = format!(
            r#"{{"type":"fixed","name":"Price","size":8,"logicalType":"decimal","precision":12,"scale":{scale}}}"#
        );
        format!(r#"{{"type":"record","name":"Sale","fields":[{{"name":"price","type":{price}}}{more}]}}"#)
    };
    let script = design_of(&[("v1.avsc", &schema(2, ""))], &at("/t")).unwrap().script;
    let after =
        |new: String| method(&design_of(&[("old.sql", &script), ("v2.avsc", &new)], &at("/t")).unwrap());
    assert_eq!(after(schema(2, "")), Method::Unchanged);
    assert_eq!(after(schema(2, r#",{"name":"n","type":"int"}"#)), Method::Properties);
    assert_eq!(after(schema(4, "")), Method::Blocked);

    let copy = Settings { format: Some(hivesmith_engine::Format::Orc), ..at("/t") };
    let script = design_of(&[("v1.avsc", &schema(2, ""))], &copy).unwrap().script;
    let design = design_of(&[("old.sql", &script), ("v2.avsc", &schema(2, ""))], &at("/t")).unwrap();
    assert_eq!(
        (method(&design), columns(&design)),
        (Method::Unchanged, vec!["price decimal(12,2)".to_owned()])
    );
}

#[test]
fn an_avro_table_keeps_its_aliases_and_its_units_of_time() {
    let schema = |fields: &str| format!(r#"{{"type":"record","name":"R","fields":[{fields}]}}"#);
    let time =
        |unit: &str| format!(r#"{{"name":"at","type":{{"type":"long","logicalType":"timestamp-{unit}"}}}}"#);
    let migrate = |old: &str, new: &str| {
        let script = design_of(&[("v1.avsc", &schema(old))], &at("/t")).unwrap().script;
        design_of(&[("old.sql", &script), ("v2.avsc", &schema(new))], &at("/t")).unwrap()
    };
    assert_eq!(method(&migrate(&time("micros"), &time("millis"))), Method::Blocked);
    assert_eq!(method(&migrate(&time("micros"), &time("nanos"))), Method::Blocked);

    let table = format!(
        "CREATE EXTERNAL TABLE t STORED AS AVRO LOCATION '/t' TBLPROPERTIES ('avro.schema.literal'='{}')",
        schema(
            r#"{"name":"email","type":"string","aliases":["mail"]},{"name":"n","type":"int","default":7}"#
        )
    );
    for new in
        [r#"{"name":"b","type":"int"}"#, r#"{"name":"b","type":"int"},{"name":"mail","type":"string"}"#]
    {
        let design = design_of(&[("old.sql", &table), ("v2.avsc", &schema(new))], &at("/t")).unwrap();
        assert_eq!(columns(&design), ["email string", "n int", "b int"]);
        assert!(design.script.contains(r#""aliases":["mail"]"#), "{}", design.script);
        assert!(design.script.contains(r#""default":7"#), "{}", design.script);
    }
}

#[test]
fn a_listed_number_that_may_be_padded_in_its_folder_is_asked_about() {
    let table = format!("CREATE TABLE t (a int) PARTITIONED BY (month int) {JSON} LOCATION '/t'");
    let settings = Settings { old_partitions: Some("month=7\nmonth=12".to_owned()), ..Settings::default() };
    let design = migrate(&table, r#"{"b":1}"#, &settings);
    assert!(has(&design, Code::NeedsPartitions) && statements(&design).is_empty(), "{}", design.script);
}

fn migrate_avro(columns: &str, fields: &str) -> Design {
    let table = format!("CREATE EXTERNAL TABLE t ({columns}) STORED AS AVRO LOCATION '/t'");
    let schema = format!(r#"{{"type":"record","name":"R","fields":[{fields}]}}"#);
    design_of(&[("old.sql", &table), ("new.avsc", &schema)], &Settings::default()).unwrap()
}

#[test]
fn an_avro_column_reads_both_its_spellings() {
    let inner = r#"{"type":"record","name":"Geo","fields":[{"name":"latDeg","type":"int"}]}"#;
    let fields = format!(r#"{{"name":"userId","type":"long"}},{{"name":"geo","type":{inner}}}"#);
    let design = migrate_avro("userid bigint, geo struct<latdeg:int>", &fields);
    let schema: serde_json::Value = serde_json::from_str(design.avro_schema.as_ref().unwrap()).unwrap();
    let fields = schema["fields"].as_array().unwrap();
    let spellings = |field: &serde_json::Value| format!("{} {}", field["name"], field["aliases"]);
    assert_eq!(Vec::from_iter(fields.iter().map(spellings)), [r#""userId" ["userid"]"#, r#""geo" null"#]);
    assert_eq!(spellings(&fields[1]["type"][1]["fields"][0]), r#""latDeg" ["latdeg"]"#);
}

#[test]
fn a_long_that_becomes_a_double_is_warned_of() {
    let design = migrate_avro("id bigint", r#"{"name":"id","type":"double"}"#);
    assert!(
        design.findings.iter().any(|finding| finding.message.contains("rounds a long")),
        "{}",
        design.script
    );
}

#[test]
fn a_table_keeps_the_aliases_that_name_no_other_field() {
    let schema = r#"{"type":"record","name":"R","fields":[
        {"name":"a","type":"int","aliases":["former","b"]},{"name":"b","type":"int"}]}"#;
    let script = design_of(&[("r.avsc", schema)], &Settings::default()).unwrap().script;
    assert!(script.replace([' ', '\n'], "").contains(r#""aliases":["former"]"#), "{script}");
}

#[test]
fn an_edit_that_a_migration_does_not_make_is_told() {
    let mut settings = Settings::default();
    let path = "b".parse().unwrap();
    settings.edits.fields.push(FieldEdits { path, name: Some("c".to_owned()), ..FieldEdits::default() });
    let design = migrate(&json_table("a int"), r#"{"b":1}"#, &settings);
    assert!(
        design.findings.iter().any(|finding| finding.message.contains("does not rename")),
        "{}",
        design.script
    );
}
