//! The project file, and checking new data against it.

use hivesmith_engine::edits::{Edit, EpochUnit, Transform};
use hivesmith_engine::project::{check, from_text, to_text};
use hivesmith_engine::{Code, Settings, design};

use crate::{columns, design_of, scan, settings, slot};

const FIRST: &str = r#"{"id":1,"price":1.5,"at":"2024-03-05T08:00:00Z","user":{"name":"Ada","tags":[]},"by":{"100001":1},"note":null,"secret":"x"}"#;

fn project() -> Settings {
    let mut settings = settings();
    settings.edit(Edit::Type(slot("id"), "int".parse().ok()));
    settings.edit(Edit::LeaveOut(slot("secret"), true));
    settings.accept(&design_of(FIRST, &settings).unwrap());
    settings
}

fn drift(text: &str, settings: &Settings) -> Vec<(Code, String)> {
    let survey = scan(text).unwrap();
    let report = check(&design(&survey, settings).unwrap(), &survey, settings).unwrap();
    let errors = report.findings.iter().filter(|finding| finding.code != Code::StaleEdit);
    let errors: Vec<_> = errors.map(|it| (it.code, it.path.as_ref().unwrap().to_string())).collect();
    assert_eq!(report.drift, !errors.is_empty());
    errors
}

/// Stored files must open in every later release, so this text may gain lines and never change one.
#[test]
fn format_1_is_written_and_opened() {
    let mut settings = project();
    settings.edit(Edit::AddColumn(slot("id").path));
    settings.edit(Edit::Transform(slot("price"), Some(Transform::Epoch(EpochUnit::Seconds))));
    let stored = include_str!("project-1.json");
    assert_eq!(to_text(&settings).text, stored);
    assert_eq!(from_text("p.json", &format!("\u{feff}{}", stored.replace('\n', "\r\n"))), Ok(settings));
}

#[test]
fn a_faulty_file_is_refused_with_its_cause() {
    for (text, cause) in [
        ("{\"hivesmith_project\": 2}", "Upgrade"),
        ("{\"id\": 1}", "no project file"),
        ("{\"hivesmith_project\": 1,\n\"engine\": \"hive9\"}", "p.json, line 2"),
        (
            "{\"hivesmith_project\": 1, \"edits\": {\"fields\": [{\"path\": \"a\", \"nmae\": \"b\"}]}}",
            "edits.fields.nmae",
        ),
    ] {
        let error = from_text("p.json", text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn secrets_stay_out() {
    let mut settings =
        Settings { location: Some("s3a://KEY:se/cret@bucket/t".into()), ..Settings::default() };
    settings.copy_location = Some("abfss://box@account/copy".into());
    settings.options.jars = vec!["https://host:8443/a@1.jar?X-Amz-Signature=cret".into()];
    settings.options.table_properties =
        vec![("fs.s3a.secret.key".into(), "cret".into()), ("team".into(), "a".into())];
    let saved = to_text(&settings);
    assert!(!saved.text.contains("cret") && saved.withheld.len() == 3, "{}", saved.text);
    for kept in ["s3a://bucket/t", "abfss://box@account/copy", "https://host:8443/a@1.jar", "team"] {
        assert!(saved.text.contains(kept), "{kept}");
    }
}

#[test]
fn absent_fields_key_order_and_narrower_values_are_no_drift() {
    for text in [FIRST, r#"{"price":2,"id":3}"#, r#"{"user":{},"by":{"x":2},"note":"a","secret":{"b":1}}"#] {
        assert_eq!(drift(text, &project()), [], "{text}");
    }
}

#[test]
fn new_paths_and_misfits_are_drift_until_they_are_accepted() {
    for (text, code, path) in [
        (r#"{"user":{"age":3}}"#, Code::NewPath, "user.age"),
        (r#"{"price":"n/a"}"#, Code::NoLongerFits, "price"),
        (r#"{"id":3000000000}"#, Code::NoLongerFits, "id"),
        (r#"{"at":"2024-03-05 08:00:00"}"#, Code::NoLongerFits, "at"),
        (r#"{"user":[1]}"#, Code::NoLongerFits, "user"),
        (r#"{"by":{"100002":0.5}}"#, Code::NoLongerFits, "by.*"),
        (r#"{"user":{"tags":[{"a":1}]}}"#, Code::NoLongerFits, "user.tags[]"),
    ] {
        let mut settings = project();
        assert_eq!(drift(text, &settings), [(code, path.to_owned())]);
        settings.accept(&design_of(text, &settings).unwrap());
        assert_eq!([drift(text, &settings), drift(FIRST, &settings)], [[], []], "{text}");
    }
}

#[test]
fn a_thin_day_keeps_the_accepted_columns_and_their_order() {
    let settings = project();
    let [first, thin] = [FIRST, r#"{"new":true,"price":2}"#].map(|text| design_of(text, &settings).unwrap());
    assert_eq!(columns(&thin), [columns(&first), vec!["new boolean".to_owned()]].concat());
    assert!(thin.script.contains("timestamp.formats"));
}
