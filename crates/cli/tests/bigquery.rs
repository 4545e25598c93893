//! The BigQuery options and commands, as a user types them.

mod common;

use common::{folder, run};

#[test]
fn a_load_of_reshaped_data_names_the_command_that_converts_it() {
    let folder = folder(&[("grids.json", r#"{"grid": [[1]]}"#)]);
    let design = "ddl grids.json --format bigquery-legacy --bq-table my-shop.sales.g --bq-temp-path gs://shop-tmp/hive";
    let (code, script, _) = run(folder.path(), design);
    assert!(code == 0 && script.starts_with("-- For Hive 3.") && !script.contains("INSERT"));

    let (code, script, said) = run(folder.path(), &format!("{design} --load"));
    assert!(
        code == 3
            && script.contains("SET hive.execution.engine=mr;")
            && script.contains("INSERT INTO TABLE `grids`")
    );
    let command = said.lines().last().unwrap().trim().trim_start_matches("hivesmith ").replace('\'', "");
    assert_eq!(run(folder.path(), &command).0, 0);
    let (_, lines, _) = run(folder.path(), "convert converted/grids.avro --to jsonl --output -");
    assert_eq!(lines, "{\"grid\":[{\"value\":[1]}]}\n");
}

#[test]
fn a_diff_exits_1_while_the_table_differs() {
    let folder = folder(&[("old.json", r#"{"id": 1}"#), ("new.json", r#"{"id": 1, "town": "Oslo"}"#)]);
    assert_eq!(run(folder.path(), "bigquery schema old.json --output table.json").0, 0);
    assert_eq!(run(folder.path(), "bigquery diff old.json --against table.json").0, 0);
    let (code, changes, _) = run(folder.path(), "bigquery diff new.json --against table.json");
    assert_eq!((code, changes.as_str()), (1, "A patch:\n  town: Add it as STRING, at the end.\n"));
}

#[test]
fn a_bad_name_is_bad_usage() {
    let folder = folder(&[("a.json", r#"{"id": 1}"#)]);
    for option in ["--bq-table=only_a_table", "--bq-table=Shop.d.t", "--bq-temp-path=s3://bucket"] {
        let (code, script, said) = run(folder.path(), &format!("ddl a.json --format bigquery {option}"));
        assert!(code == 2 && script.is_empty() && said.contains(" is not a "), "{said}");
    }
}
