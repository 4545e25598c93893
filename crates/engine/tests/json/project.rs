//! The project file, and checking new data against it.

use hivesmith_engine::edits::{Edit, EpochUnit, MixedKinds, Transform};
use hivesmith_engine::project::{check, from_text, to_text};
use hivesmith_engine::{Code, Engine, Settings, Severity, design};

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
    let errors = report.findings.iter().filter(|finding| finding.severity == Severity::Error);
    let errors: Vec<_> =
        errors.map(|it| (it.code, it.path.clone().unwrap_or_default().to_string())).collect();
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
        (
            r#"{"hivesmith_project": 1, "edits": {"fields": [{"path": "a"}, {"path": "a[]"}]}}"#,
            "two entries for a",
        ),
        (r#"{"hivesmith_project": 1, "edits": {"fields": [{"name": "a"}]}}"#, "no path"),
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
    settings.options.table_properties = vec![
        ("fs.s3a.secret.key".into(), "cret".into()),
        ("mapping.token".into(), "team".into()),
        ("private_key".into(), "cret".into()),
    ];
    let saved = to_text(&settings);
    assert!(!saved.text.contains("cret") && saved.withheld.len() == 4, "{}", saved.text);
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

/// Through the file, so that all that is accepted is also stored.
fn accepted(text: &str, mut settings: Settings) -> Settings {
    settings.accept(&design_of(text, &settings).unwrap());
    from_text("p.json", &to_text(&settings).text).unwrap()
}

#[test]
fn files_that_the_table_was_not_made_for_are_drift() {
    let first = "{\"a\":1.5,\"s\":\"x\"}\n";
    for later in [
        "{\"a\":2}\n\n{\"a\":3}\n",
        "{\"a\":2}{\"a\":3}",
        "{\"a\":NaN}",
        "{\n\"a\":2\n}",
        "{\"a\":2}\noops\n",
        "{\"s\":0.12345678901234567890123}",
    ] {
        let settings = accepted(first, settings());
        assert_eq!(drift(later, &settings), [(Code::NoLongerFits, String::new())], "{later}");
        let settings = accepted(later, settings);
        assert_eq!([drift(later, &settings), drift(first, &settings)], [[], []], "{later}");
    }
    let documents = accepted("[\n{\"a\":1}\n]", Settings { engine: Engine::Spark, ..settings() });
    assert_eq!(drift("{\"a\":1}\n{\"a\":2}\n", &documents).len(), 1);
}

#[test]
fn the_script_for_a_thin_day_still_reads_the_earlier_files() {
    let int = Edit::Type(slot("v"), "int".parse().ok());
    for (earlier, edit) in [
        ("{\"v\":3000000000}", Some(&int)),
        ("{\"v\":\"12\"}\n{\"v\":\"n/a\"}", Some(&int)),
        ("{\"v\":1}\n\noops", None),
        ("{\"v\":1e400}", None),
        ("{\"v\":1}\n{\"v\":\"x\"}\n{\"v\":true}", Some(&Edit::AllMixedKinds(MixedKinds::Columns))),
    ] {
        let mut settings = settings();
        edit.into_iter().for_each(|edit| settings.edit(edit.clone()));
        let statements = |text: &str, settings: &Settings| {
            let script = design_of(text, settings).unwrap().script;
            Vec::from_iter(
                script
                    .lines()
                    .map(|line| line.split("--").next().unwrap().trim().to_owned())
                    .filter(|it| !it.is_empty()),
            )
        };
        let expected = statements(earlier, &settings);
        for later in ["{\"v\":5}", "{}"] {
            assert_eq!(
                statements(later, &accepted(earlier, settings.clone())),
                expected,
                "{earlier} and {later}"
            );
        }
    }
}

#[test]
fn a_large_integer_keeps_its_digits_when_fractions_come() {
    let (large, fraction) = (r#"{"v":9007199254740993}"#, r#"{"v":1.5}"#);
    let settings = accepted(fraction, accepted(large, settings()));
    assert_eq!(columns(&design_of(fraction, &settings).unwrap()), ["v decimal(38,18)"]);
    assert_eq!([drift(large, &settings), drift(fraction, &settings)], [[], []]);
}

#[test]
fn a_key_that_is_left_out_is_drift_if_the_reader_would_take_it_for_another() {
    let mut settings = accepted(r#"{"a":1}"#, settings());
    settings.edit(Edit::LeaveOut(slot("A"), true));
    assert_eq!(drift(r#"{"A":2}"#, &settings), [(Code::NewPath, "A".to_owned())]);
}
