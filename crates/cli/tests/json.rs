//! `ddl`, `convert` and `check` on JSON.

mod common;

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use common::{folder, run};
use serde_json::Value;

#[test]
fn the_script_goes_to_stdout_and_findings_to_stderr() {
    let folder = folder(&[("Web Events.json", "{\"a\":1}\n"), ("t.json", "{\"a\":1}\n{\"a\":\"x\"}\n")]);
    let (code, script, findings) = run(folder.path(), "ddl t.json");
    assert!(code == 0 && script.contains("CREATE EXTERNAL TABLE `t`") && script.contains("fill-in://"));
    assert!(findings.contains("warning[mixed-kinds] a:") && findings.contains("t.json, line"));

    let report: Value = serde_json::from_str(&run(folder.path(), "ddl t.json --json").1).unwrap();
    assert_eq!(
        (&report["script"], &report["records"], &report["convert"]),
        (&script.into(), &2.into(), &Value::Null)
    );
}

#[test]
fn exit_3_gives_the_command_that_converts() {
    let folder = folder(&[("t.json", "{\"rows\": [\n {\"a\": 1.10},\n {\"a\": 2}\n]}")]);
    let (code, _, advice) = run(folder.path(), "ddl t.json --records rows");
    let command = advice.lines().last().unwrap().trim().strip_prefix("hivesmith ").unwrap().replace('\'', "");
    assert_eq!((code, run(folder.path(), &command).0), (3, 0));
    assert_eq!(
        fs::read_to_string(folder.path().join("converted/t.jsonl")).unwrap(),
        "{\"a\":1.10}\n{\"a\":2}\n"
    );
}

#[test]
fn exit_2_names_the_file_and_leaves_no_output() {
    let folder =
        folder(&[("empty.json", ""), ("broken.json", "[\n {\"a\": 1},\n {\"a\" 2}\n]"), ("t.json", "{}")]);
    for file in ["empty.json", "broken.json", "missing.json"] {
        for command in ["ddl", "convert --to jsonl"] {
            let (code, _, message) = run(folder.path(), &format!("{command} {file} --output out"));
            assert!(code == 2 && message.contains(file) && !folder.path().join("out").exists(), "{message}");
        }
    }
    assert!(run(folder.path(), "ddl t.json --output t.json").2.contains("overwrite"));
}

#[test]
fn losses_are_counted_exactly_even_from_a_pipe() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hivesmith"));
    command.args(["ddl", "-", "--type-rule", "string=int"]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"{\"a\":\"1\"}\n{\"a\":\"x\"}\n").unwrap();
    let findings = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert!(
        findings.contains("1 of 2 values would be NULL as int. (first: standard input, line 2)"),
        "{findings}"
    );
}

#[test]
fn the_older_generators_flags_work() {
    let folder = folder(&[("t.json", r#"{"user":1,"mine":2,"id":3}"#), ("words.txt", "\u{feff}MINE\r\n")]);
    let flags = "-t tweets -l /t -s hcatalog -o t.ddl --isExternalTable --escapeReservedKeywords --reservedKeywordsFile words.txt";
    assert_eq!(run(folder.path(), &format!("ddl {flags} --sort name t.json")).0, 0);
    let script = fs::read_to_string(folder.path().join("t.ddl")).unwrap();
    assert!(
        script.contains("CREATE EXTERNAL TABLE tweets (\n  id bigint,\n  `mine` bigint,\n  `user` bigint\n)"),
        "{script}"
    );
}

#[test]
fn a_nightly_check_fails_on_drift_until_it_is_accepted() {
    let folder = folder(&[
        ("t/dt=1/a.json", r#"{"a":1,"b":"x"}"#),
        ("same/dt=2/a.json", r#"{"b":"y"}"#),
        ("new.json", r#"{"c":true,"a":1}"#),
    ]);
    let run = |arguments: &str| run(folder.path(), arguments);
    assert_eq!(run("ddl t --engine hive3 --location /t --table t --save-project p.json").0, 0);
    let stored = fs::read_to_string(folder.path().join("p.json")).unwrap();
    assert_eq!([run("check --project p.json same").0, run("check --project p.json same --accept").0], [0, 0]);
    assert_eq!(fs::read_to_string(folder.path().join("p.json")).unwrap(), stored);

    let (code, report, _) = run("check --project p.json new.json --json");
    let report: Value = serde_json::from_str(&report).unwrap();
    assert_eq!((code, &report["drift"], &report["findings"][0]["path"]), (1, &true.into(), &"c".into()));
    assert_eq!(
        [run("check --project p.json new.json --accept").0, run("check --project p.json new.json").0],
        [0, 0]
    );
    let script = run("ddl new.json --project p.json").1;
    assert!(script.contains("Hive 3") && script.contains("`b` string,\n  `c` boolean"), "{script}");
    assert!(script.contains("partitioned by dt, and this script is not"), "{script}");
    assert_eq!(run("check new.json").0, 2);
}

#[test]
fn leave_out_works_on_json() {
    let folder = folder(&[("t.json", r#"{"id":1,"card":"x"}"#)]);
    assert!(!run(folder.path(), "ddl t.json --leave-out card").1.contains("card"));
}
