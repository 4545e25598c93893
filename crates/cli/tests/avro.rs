//! `evolve`, and `ddl` and `convert` where Avro is read or written.

mod common;

use std::fs;

use common::{folder, run};
use serde_json::{Value, json};

const OLD: &str = r#"{"type": "record", "name": "R", "fields": [{"name": "id", "type": "int"}]}"#;
const NEW: &str = r#"{"type": "record", "name": "R", "fields": [{"name": "id", "type": "long"}]}"#;

/// A project in which `n` is an int.
const PROJECT: &str = r#"{"hivesmith_project": 1, "edits": {"fields": [{"path": "n", "type": "int"}]}}"#;

#[test]
fn evolve_takes_the_versions_in_the_order_given() {
    let folder = folder(&[("z.avsc", OLD), ("a.avsc", NEW), ("data.json", "{}")]);
    assert_eq!(run(folder.path(), "evolve z.avsc a.avsc").0, 0);
    assert_eq!(run(folder.path(), "evolve z.avsc z.avsc --mode full").0, 0);

    let (code, out, _) = run(folder.path(), "evolve a.avsc z.avsc --json");
    let report: Value = serde_json::from_str(&out).unwrap();
    assert_eq!((code, &report["avro"], &report["engine"]), (1, &json!(false), &json!(false)));
    assert_eq!(
        (&report["findings"][0]["path"], &report["findings"][0]["cures"]),
        (&json!("id"), &json!(["Widen it to long"]))
    );

    let (code, _, error) = run(folder.path(), "evolve z.avsc data.json");
    assert!(code == 2 && error.contains("data.json: this is neither"), "{error}");
}

#[test]
fn a_schema_url_writes_the_schema_and_replaces_no_other_file() {
    let folder = folder(&[("r.avsc", OLD)]);
    let (code, script, notes) = run(folder.path(), "ddl r.avsc --schema-url /schemas/r.avsc");
    assert!(code == 0 && script.contains("'/schemas/r.avsc'") && notes.contains("Wrote 2-r.avsc"), "{notes}");
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(read("r.avsc"), OLD);
    assert_eq!(
        serde_json::from_str::<Value>(&read("2-r.avsc")).unwrap(),
        serde_json::from_str::<Value>(OLD).unwrap()
    );
}

#[test]
fn records_keep_their_order_through_parts_and_both_formats() {
    // Large enough to be cut into parts.
    let line = |number: usize| format!("{{\"n\":{number},\"text\":\"{}\"}}\n", "x".repeat(2000));
    let lines: String = (0..4500).map(line).collect();
    let folder = folder(&[("a.json", &lines), ("b.json", &line(4500))]);
    assert_eq!(run(folder.path(), "ddl a.json --format avro").0, 3);
    assert_eq!(run(folder.path(), "convert a.json b.json --to avro --output t.avro").0, 0);
    let whole = lines + &line(4500);
    for inputs in ["t.avro", "a.json b.json"] {
        let (code, out, _) = run(folder.path(), &format!("convert {inputs} --to jsonl --output -"));
        assert!(code == 0 && out == whole, "{inputs} gave {} lines", out.lines().count());
    }
}

#[test]
fn a_value_that_does_not_fit_ends_the_run_or_is_set_aside() {
    let folder =
        folder(&[("a.json", "{\"n\":\"1\"}\n\n{\"n\":\"two\"}\n{\"n\":\"3\"}\n"), ("p.json", PROJECT)]);
    let command = "convert a.json --project p.json --to avro --output t.avro";
    let (code, _, error) = run(folder.path(), command);
    assert!(code == 2 && error.contains("a.json, line 3: \"two\" in n does not fit int"), "{error}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);

    assert_eq!(run(folder.path(), &format!("{command} --rejects rejects.jsonl")).0, 0);
    let reject: Value =
        serde_json::from_slice(&fs::read(folder.path().join("rejects.jsonl")).unwrap()).unwrap();
    assert_eq!((&reject["line"], &reject["record"]), (&json!(3), &json!({"n": "two"})));
    assert_eq!(run(folder.path(), "convert t.avro --to jsonl --output -").1, "{\"n\":1}\n{\"n\":3}\n");
}

#[test]
fn avro_to_json_lines_holds_the_edits() {
    let folder = folder(&[("a.json", r#"{"n":"007","secret":1}"#), ("p.json", PROJECT)]);
    assert_eq!(run(folder.path(), "convert a.json --to avro --output t.avro").0, 0);
    let (_, out, error) =
        run(folder.path(), "convert t.avro --project p.json --leave-out secret --to jsonl --output -");
    assert_eq!(out, "{\"n\":7}\n", "{error}");
}

#[test]
fn no_record_is_an_error_and_leaves_no_output() {
    let folder = folder(&[("empty.json", "\n"), ("r.avsc", OLD)]);
    for (input, to) in
        [("empty.json", "jsonl"), ("empty.json", "avro"), ("r.avsc", "jsonl"), ("r.avsc", "avro")]
    {
        let (code, _, error) = run(folder.path(), &format!("convert {input} --to {to} --output out"));
        assert!(code == 2 && error.contains(&format!("{input}: it holds no record")), "{error}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}
