//! The commands and options about folders and existing tables.

mod common;

use std::fs;

use common::{folder, run};

#[test]
fn conversion_keeps_the_layout_and_replaces_nothing() {
    let files =
        [("t/dt=1/a.json", "[{\"a\":1},{\"a\":2}]"), ("t/dt=2/a.json", "[{\"a\":3}]"), ("t/+tmp/x", "{")];
    let folder = folder(&files);
    let (code, _, advice) = run(folder.path(), "ddl t");
    let command = advice.lines().last().unwrap().trim().strip_prefix("hivesmith ").unwrap();
    assert_eq!((code, run(folder.path(), command).0), (3, 0));
    let converted = |path: &str| fs::read_to_string(folder.path().join("converted/t").join(path)).unwrap();
    assert_eq!(
        [converted("dt=1/a.jsonl"), converted("dt=2/a.jsonl")],
        ["{\"a\":1}\n{\"a\":2}\n", "{\"a\":3}\n"]
    );
    assert!(!folder.path().join("converted/t/+tmp").exists());

    assert!(run(folder.path(), command).2.contains("new or empty"));
    assert!(run(folder.path(), "convert t --to jsonl --output t/out").2.contains("inside the input"));
}

#[test]
fn the_folder_options_reach_the_script() {
    let folder =
        folder(&[("t/02-01-2020/a.json", "{\"a\":1,\"b\":2}"), ("list.txt", "s3://b/t/25-01-2020/x")]);
    for (options, expected) in [
        ("--location /t --days 2020-01-01..2020-01-09 --day-order day-first", "'/t/09-01-2020'"),
        ("--listing list.txt", "(`dt`='2020-01-25') LOCATION 's3://b/t/25-01-2020'"),
        ("--object s3://b/t/26-01-2020/x", "(`dt`='2020-01-26')"),
        ("--location /t --under incremental", "'/t/incremental/02-01-2020'"),
        ("--recursive", "dir.recursive=true;"),
        ("--format orc --partition-by b --copy-location /copy", "STORED AS ORC\nLOCATION '/copy'"),
    ] {
        let (code, script, _) = run(folder.path(), &format!("ddl t {options}"));
        assert!(code == 0 && script.contains(expected), "{options}\n{script}");
    }
}

#[test]
fn migrate_asks_for_partitions_and_then_writes_the_script() {
    let table = "CREATE TABLE t (a int) PARTITIONED BY (dt string)
        ROW FORMAT SERDE 'org.apache.hive.hcatalog.data.JsonSerDe' LOCATION '/t'";
    let folder = folder(&[("t.sql", table), ("new.json", "{\"b\":1}"), ("list.txt", "dt=1\r\n")]);
    let (code, script, findings) = run(folder.path(), "migrate --from t.sql new.json");
    assert!(code == 2 && !script.contains("DROP") && findings.contains("needs-partitions"));

    let (code, report, _) = run(folder.path(), "migrate --from t.sql new.json --partitions list.txt --json");
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    assert_eq!((code, &report["migration"]["method"]), (0, &"recreate".into()));
    assert_eq!(report["migration"]["changes"][1]["column"], "b");

    assert!(run(folder.path(), "migrate --from t.sql new.json --output t.sql").2.contains("overwrite"));
    assert!(run(folder.path(), "ddl t.sql new.json").2.contains("hivesmith migrate"));
    assert!(run(folder.path(), "export t.sql").1.contains("\"name\": \"a\""));
}
