//! `hivesmith serde`. `crates/proof` builds and runs what it writes.

mod common;

use std::fs;

use common::{folder, run};

#[test]
fn the_fields_of_the_input_become_legal_java() {
    let folder =
        folder(&[("9.json", r#"{"userId":1,"user_id":2,"class":3,"1st":4,"\"\n\\u0022é":5,"name":6}"#)]);
    assert_eq!(run(folder.path(), "serde 9.json -o out").0, 0);
    let read = |path: &str| fs::read_to_string(folder.path().join("out").join(path)).unwrap();
    let fields = r#"
  USER_ID("userId"),
  USER_ID_2("user_id"),
  CLASS("class"),
  FIELD_1ST("1st"),
  U0022("\"\012\\u0022\u00e9"),
  NAME("name");"#;
    assert!(read("src/main/java/com/example/serde_9/Field.java").contains(fields));
    let script = read("table.sql");
    assert!(
        script.contains("SERDE 'com.example.serde_9.Table9SerDe'")
            && script.contains("'column.name' = 'name'")
    );
    assert!(script.find("ADD JAR fill-in") < script.find("CREATE"));
}

#[test]
fn what_cannot_be_built_is_refused() {
    let folder = folder(&[("a.json", r#"{"a":1}"#), ("used/pom.xml", "mine")]);
    for (arguments, cause) in [
        ("a.json -o used", "new or empty"),
        ("a.json -o out --class EventsSerDe", "with its package"),
        ("a.json -o out --class com.new.EventsSerDe", "with its package"),
        ("a.json -o out --class com.example.Row", "like EventsSerDe"),
        ("a.json -o out --record-class a.B>{}", "not a Java class"),
        ("a.json -o out --engine athena", "loads no SerDe"),
        ("--fields id -o out", "--fields, line 1: expected a type"),
    ] {
        let (code, _, message) = run(folder.path(), &format!("serde {arguments}"));
        assert!(code == 2 && message.contains(cause), "{arguments}: {message}");
    }
    assert!(!folder.path().join("out").exists());
}
