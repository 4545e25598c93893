use hivesmith_engine::{Engine, Format, Settings};

use super::{at, columns, design_of};

const FILE: [(&str, &str); 1] = [("t.json", r#"{"id":1,"day":"mon","tags":["a"]}"#)];

fn parquet() -> Settings {
    Settings { format: Some(Format::Parquet), ..at("s3a://bucket/t/") }
}

#[test]
fn like_is_used_only_where_it_is_right() {
    let has_like =
        |file, settings: &Settings| design_of(&[file], settings).unwrap().script.contains(" LIKE ");
    assert!(has_like(FILE[0], &parquet()));
    assert!(!has_like(FILE[0], &Settings { engine: Engine::Spark, ..parquet() }));
    assert!(!has_like(("view.json", r#"{"a":1,"A":2}"#), &parquet()));
}

#[test]
fn the_copy_never_lies_inside_the_source() {
    assert!(design_of(&FILE, &parquet()).unwrap().script.contains("LOCATION 's3a://bucket/t_parquet'"));
    for inside in ["s3://bucket/t/parquet", "s3a://bucket/t", "s3a://bucket/other/../t/p", "s3a://bucket"] {
        let error =
            design_of(&FILE, &Settings { copy_location: Some(inside.into()), ..parquet() }).unwrap_err();
        assert!(error.to_string().contains("one inside the other"), "{error}");
    }
    let whole_bucket =
        design_of(&FILE, &Settings { location: Some("s3a://bucket/".into()), ..parquet() }).unwrap();
    assert!(whole_bucket.script.contains("LOCATION 'fill-in:"));
}

#[test]
fn a_partition_key_is_a_plain_column_that_becomes_a_string() {
    let by = |column: &str| design_of(&FILE, &Settings { partition_by: vec![column.into()], ..at("/t") });
    assert_eq!(columns(&by("ID").unwrap()), ["day string", "tags array<string>", "id string"]);
    assert!(by("tags").unwrap_err().to_string().contains("cannot be named after"));
    assert!(by("nope").unwrap_err().to_string().contains("id, day and tags"));
}
