//! Stored profiles.

use hivesmith_engine::cluster::Task;
use hivesmith_engine::{Choice, Engine, ReadOptions, Settings, design};

use crate::{columns, design_of, scan, settings};

const RECORDS: &str = r#"{"id":7,"at":"2024-03-05T08:00:00Z","secret":"hunter2","l":[0.5,1e999],"in":{"wide":1e30,"v":1}}

{"in":{"v":"x"},"long":0.1234567890123456789}
{"cut"#;

fn stored(text: &str) -> String {
    scan(text).unwrap().json.to_text(false)
}

/// Stored files must open in every later release, so this text never changes.
#[test]
fn format_1_gives_the_script_that_its_records_give() {
    let text = include_str!("profile-1.json");
    assert_eq!(stored(RECORDS), text);
    for &engine in Engine::ALL {
        let [from_profile, from_records] =
            [text, RECORDS].map(|text| design_of(text, &Settings { engine, ..settings() }).unwrap());
        assert_eq!(
            (from_profile.script, from_profile.findings),
            (from_records.script, from_records.findings)
        );
    }
}

#[test]
fn samples_are_kept_only_on_request() {
    assert!(!stored(RECORDS).contains("hunter2"));
    assert!(scan(RECORDS).unwrap().json.to_text(true).contains("hunter2"));
}

#[test]
fn joined_profiles_merge() {
    let design =
        design_of(stored("{\"a\":1}") + "\r\n" + &stored("{\"a\":0.5,\"b\":true}"), &settings()).unwrap();
    assert_eq!((design.records, columns(&design)), (2, vec!["a double".to_owned(), "b boolean".to_owned()]));
}

#[test]
fn a_cut_off_or_newer_profile_is_refused() {
    let text = stored(RECORDS);
    let refusal = |text: &str| scan(text).unwrap_err().to_string();
    assert!(refusal(&(text.clone() + &text[..60])).starts_with("t.json, line 2: this is no whole profile"));
    assert!(refusal(&text.replacen(":1,", ":2,", 1)).contains("Upgrade"));
    assert!(refusal(&text.replace("\"depth\":2", "\"depth\":9")).contains("damaged"));
}

#[test]
fn a_task_tells_its_files_apart_and_claims_no_line_numbers() {
    let task = Task {
        location: "s3://b/t".into(),
        escapes_names: true,
        read: ReadOptions::default(),
        with_samples: false,
    };
    let rows = "s3://b/t/a%20b.json.gz\t{\"a\":\t1}\ns3://b/t/a%20b.json.gz\t{\"a\":2}\ns3://b/t/c.json\t{\"a\":\"x\"}\n";
    let survey =
        scan(Task::from_argument(&task.to_argument()).unwrap().run(&mut rows.as_bytes()).unwrap()).unwrap();
    assert_eq!(Vec::from_iter(survey.inputs().iter().map(|input| &*input.label)), ["t/a b.json", "t/c.json"]);
    let design = design(&survey, &settings()).unwrap();
    assert_eq!(
        (design.records, design.findings[0].first.as_ref().unwrap().to_string()),
        (3, "t/c.json".to_owned())
    );
}
