use hivesmith_engine::edits::{Edit, Slot};
use hivesmith_engine::migrate::Method;
use hivesmith_engine::{Choice, Design, Engine, Format, Settings, Survey};

use super::{at, columns, design_of, statements};

fn import(text: &str) -> Design {
    design_of(&[("old.sql", text)], &Settings::default()).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

#[test]
fn a_statement_is_read_however_it_was_pasted() {
    let plain = "CREATE EXTERNAL TABLE t (\n  `id` int,\n  s struct<`end`:date,x y:array<decimal(5)>>\n)\nSTORED AS ORC\nLOCATION '/t'";
    let framed: String = plain.lines().map(|line| format!("| {line:60} |\n")).collect();
    for text in [
        plain.to_owned(),
        format!("\u{feff}{};\r\n", plain.replace('\n', "\r\n")),
        plain.replace('\n', "\r").replace("`id` int,", "`id` int, -- the key"),
        plain.to_lowercase(),
        format!("-- old\r\u{1b}[32m{plain}\u{1b}[m"),
        format!("-- it's; a licence\n/* and ' more */ USE x;\nDROP TABLE IF EXISTS t;\n{plain};\nSELECT 1;"),
        format!(
            "0: jdbc:hive2://> show create table t;\n+---+\n| createtab_stmt |\n+---+\n{framed}+---+\n6 rows selected (0.1 seconds)\n"
        ),
        format!("hive> show create table t;\nOK\n{plain}\nTime taken: 0.1 seconds, Fetched: 6 row(s)"),
        plain
            .replace("int,", "int NOT NULL DEFAULT 7, PRIMARY KEY (id) DISABLE,")
            .replace(">>\n", ">>, -- more\n"),
    ] {
        assert_eq!(
            columns(&import(&text)),
            ["id int", "s struct<end:date,x y:array<decimal(5,0)>>"],
            "{text}"
        );
    }
}

#[test]
fn a_faulty_statement_is_refused_with_its_line() {
    let deep = format!("CREATE TABLE t (a {}", "array<".repeat(5000));
    for (text, message) in [
        ("CREATE TABLE t (\na int,\nb strin)", "old.sql, line 3: expected a type, but found \"strin\""),
        ("CREATE TABLE t (a int)\nLOCATION '/x", "old.sql, line 2: a text in quotes is not closed"),
        ("CREATE TABLE t (a int", "line 1: expected a comma or ), but the statement ends"),
        ("CREATE TABLE t (a int, A int)", "line 1: there are two columns named A"),
        ("CREATE TABLE t AS SELECT 1", "there is no CREATE TABLE with columns"),
        (&deep, "at most 200 levels"),
    ] {
        let error = design_of(&[("old.sql", text)], &Settings::default()).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn no_cut_of_a_statement_panics() {
    let script = design_of(&[("t/dt=é/a.json", RECORDS[3])], &at("/t")).unwrap().script;
    let cuts = script.char_indices().map(|(at, _)| &script[..at]);
    let imported =
        cuts.filter(|cut| design_of(&[("old.sql", cut), ("new.json", RECORDS[0])], &at("/t")).is_ok());
    assert!(imported.count() > 0);
}

#[test]
fn the_columns_go_to_any_format() {
    let text = "CREATE TABLE t (userId bigint COMMENT 'who', `a-b` map<string,timestamp>) STORED AS PARQUET";
    for format in [Format::Json, Format::Avro, Format::Orc] {
        let design = design_of(&[("old.sql", text)], &Settings { format: Some(format), ..at("/t") }).unwrap();
        assert!(design.script.to_lowercase().contains(format.name()) && design.columns.len() == 2);
    }
    let avsc = import(text).to_avsc(&Survey::default(), &Settings::default()).unwrap();
    let fields = &serde_json::from_str::<serde_json::Value>(&avsc).unwrap()["fields"];
    assert_eq!(
        fields[0],
        serde_json::json!({"name": "userId", "type": ["null", "long"], "default": null, "doc": "who"})
    );
    let again = design_of(&[("t.avsc", &avsc)], &at("/t")).unwrap();
    assert_eq!(columns(&again)[1], "a_b map<string,timestamp>");
}

#[test]
fn edits_apply_to_an_imported_table_and_to_its_export() {
    let mut settings = at("/t");
    settings.edit(Edit::Name(Slot::original(&"a".parse().unwrap()), Some("renamed".into())));
    let design =
        design_of(&[("old.sql", "CREATE TABLE t (a int) PARTITIONED BY (dt int) STORED AS ORC")], &settings)
            .unwrap();
    assert!(
        design.script.contains("`t_base` (\n  `a` int\n)\nPARTITIONED BY (`dt` int)"),
        "{}",
        design.script
    );
    assert_eq!(columns(&design), ["renamed int", "dt string"]);
    assert!(design.to_avsc(&Survey::default(), &settings).unwrap().contains("\"name\": \"renamed\""));
}

#[test]
fn what_the_metastore_adds_is_left_out_and_the_rest_kept() {
    let design = import(
        "CREATE TABLE `db.t`(a int COMMENT 'from deserializer') COMMENT 'it\\'s' CLUSTERED BY (a) INTO 4 BUCKETS
         ROW FORMAT SERDE 'org.openx.data.jsonserde.JsonSerDe' WITH SERDEPROPERTIES ('mapping.a'='a.b')
         LOCATION 'hdfs://nn/t' TBLPROPERTIES ('numRows'='1', 'external.table.purge'='TRUE', 'team'='x\\;y')",
    );
    insta::assert_snapshot!(statements(&design), @r"
    CREATE EXTERNAL TABLE `db`.`t` (
      `a` int
    )
    COMMENT 'it\047s'
    CLUSTERED BY (a) INTO 4 BUCKETS
    ROW FORMAT SERDE 'org.openx.data.jsonserde.JsonSerDe'
    WITH SERDEPROPERTIES (
      'mapping.a' = 'a.b'
    )
    LOCATION 'hdfs://nn/t'
    TBLPROPERTIES (
      'team' = 'x\073y'
    );
    ");
}

const RECORDS: [&str; 8] = [
    r#"{"id":1,"userId":"u","at":"2020-01-31T10:00:00Z","geo":{"lat":1.5,"tags":[{"k":null}]},"m":{}}"#,
    "{\"id\":1}\n\n{\"id\":2}\n",
    "{\"id\":1,\"at\":\"2020-01-31T10:00:00+00:00\"}\n{\"cut\n",
    r#"{"Unit":"a","unit":true,"a.b":{"c-d":1,"e":[{"f g":2}],"t":"2020-01-31T10:00:00Z"},"it's;":[1,2]}"#,
    r#"{"long":0.12345678901234567890123,"in":{"long":[1.12345678901234567890123]},"wide":12345678901234567890123}"#,
    "[1,\"a\",{\"b\":2}]\n[2,\"b\",{\"b\":3}]\n",
    "{\"mixed\":1,\"keys\":{\"a-b\":1,\"c\":2}}\n{\"mixed\":[1]}\n",
    "{\n  \"indented\": 1\n}\n",
];

#[test]
fn every_script_imports_and_needs_no_migration_for_its_own_data() {
    for engine in [Engine::Hive4, Engine::Hive3, Engine::Hive2, Engine::Spark] {
        for (record, folder) in
            RECORDS.iter().flat_map(|record| ["", "id=1/", "full/"].map(|folder| (record, folder)))
        {
            for format in [None, Some(Format::Parquet)] {
                let file = (&*format!("t/{folder}a.json"), *record);
                let Ok(first) = design_of(&[file], &Settings { engine, format, ..at("/t") }) else {
                    continue;
                };
                let settings = Settings { engine, ..Settings::default() };
                let alone = design_of(&[("old.sql", &first.script)], &settings);
                assert_eq!(alone.map(|design| columns(&design)), Ok(columns(&first)), "{}", first.script);
                let again = design_of(&[("old.sql", &first.script), file], &settings).unwrap();
                let method = again.migration.as_ref().map(|migration| migration.method);
                assert_eq!(method, Some(Method::Unchanged), "{}\n{}", first.script, again.script);
            }
        }
    }
}
