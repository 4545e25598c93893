//! The comparison, against a cluster that gives set answers. `crates/proof` runs it on real ones.

use std::cell::RefCell;
use std::task::{Context, Poll, Waker};

use crate::cluster::{Cells, Cluster, Fault, Report, Scope, Scratch, Verification};
use crate::{Choice, Engine, Format, Input, Part, Settings, Surveyor};

#[derive(Default)]
struct Answers {
    lines: Vec<Cells>,
    rows: Vec<Cells>,
    failure: Option<Fault>,
    statements: RefCell<Vec<String>>,
}

impl Cluster for Answers {
    type Rows = (std::vec::IntoIter<Cells>, Option<Fault>);

    async fn execute(&self, statement: &str) -> Result<(), Fault> {
        self.statements.borrow_mut().push(statement.to_owned());
        Ok(())
    }

    async fn query(&self, query: &str) -> Result<Self::Rows, Fault> {
        let limit = query.split_once(" LIMIT ").map_or(usize::MAX, |(_, limit)| limit.parse().unwrap());
        let (rows, failure) =
            if query.contains("_lines") { (&self.lines, None) } else { (&self.rows, self.failure.clone()) };
        Ok((Vec::from_iter(rows.iter().take(limit).cloned()).into_iter(), failure))
    }

    async fn fetch(&self, (rows, failure): &mut Self::Rows) -> Result<Vec<Cells>, Fault> {
        let batch: Vec<Cells> = rows.take(7).collect();
        failure.clone().filter(|_| batch.is_empty()).map_or(Ok(batch), Err)
    }

    fn announce(&self, _: &str) {}
}

/// Each row has `|` between its cells.
fn answers(lines: &str, rows: &str) -> Answers {
    let cells = |row: &str| row.split('|').map(|cell| (cell != "NULL").then(|| cell.to_owned())).collect();
    let lines = lines.lines().map(|line| vec![Some("f".to_owned()), Some(line.to_owned())]).collect();
    Answers { lines, rows: rows.lines().map(cells).collect(), ..Answers::default() }
}

fn prepare(sample: &str, settings: Settings, limit: Option<u64>) -> Verification {
    let mut surveyor = Surveyor::new(settings.read.clone());
    let input = Input { index: 0, label: "t.json".into(), path: Some("t.json".into()) };
    surveyor.read(&Part::whole(input), &sample.as_bytes(), &mut |_| {}).unwrap();
    let (settings, scratch) = (
        Settings { location: Some("/data".into()), ..settings },
        Scratch::new(Engine::Hive4, 1, None).unwrap(),
    );
    Verification::new(&surveyor.survey(), &settings, scratch, Scope { limit, partition: None }).unwrap()
}

fn run(work: &Verification, answers: &Answers) -> Result<Report, Fault> {
    match std::pin::pin!(work.run(answers)).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(outcome) => outcome,
        Poll::Pending => unreachable!("these answers never wait"),
    }
}

/// Each problem as `kind path count@line`, for a table that was made from the first line.
fn problems(lines: &str, rows: &str) -> Vec<String> {
    let work = prepare(lines.lines().next().unwrap(), Settings::default(), None);
    brief(&run(&work, &answers(lines, rows)).unwrap())
}

fn brief(report: &Report) -> Vec<String> {
    let line = |problem: &crate::cluster::Problem| problem.first.as_ref().map_or(0, |place| place.line);
    report
        .problems
        .iter()
        .map(|it| format!("{} {} {}@{}", it.kind.name(), it.path, it.count, line(it)))
        .collect()
}

fn numbered(numbers: impl Iterator<Item = u32>, form: &str) -> String {
    numbers.map(|number| form.replace('#', &number.to_string()) + "\n").collect()
}

#[test]
fn a_new_spelling_is_no_loss() {
    let lines = r#"{"n":1,"x":1.5,"t":"2024-01-31T10:00:00Z","S":{"A":["é"]},"j":"a"}
{"N":"12","x":2e23,"t":"2024-01-31 10:00:00.50","S":{"A":[null]},"j":{"b":1.10,"a":[]},"new":{"a":[],"b":null}}"#;
    let rows = r#"1|1.5|2024-01-31 10:00:00.0|{"a":["\u00e9"]}|a
12|1.9999999999999998E23|2024-01-31 10:00:00.5|{"a":[null]}|{"a":[],"b":1.1}"#;
    assert_eq!(problems(lines, rows), [""; 0]);
}

#[test]
fn each_kind_of_loss_has_its_path_count_and_place() {
    let lines = r#"{"id":1,"n":1,"s":{"a":[1]}}
{"id":2,"n":"n/a","s":{"a":[1.5],"b":1}}
{"id":3,"n":"007","s":{"a":[1,2]}}
{"id":4,"n":9007199254740993,"s":7}"#;
    let rows = "1|1|{\"a\":[1]}\n2|0|{\"a\":[1]}\n3|7|{\"a\":[1]}\n4|9007199254740992|NULL";
    assert_eq!(
        problems(lines, rows),
        ["changed n 3@2", "changed s.a 2@2", "turned-null s 1@4", "unknown-key s.b 1@2"]
    );
}

#[test]
fn a_lost_or_extra_row_does_not_spoil_those_after_it() {
    let lines = numbered(1..=60, r#"{"n":#}"#);
    assert_eq!(
        problems(&lines, &numbered((1..=60).filter(|n| !(20..23).contains(n)), "#")),
        ["row-lost  3@20"]
    );
    assert_eq!(problems(&lines, &numbered((1..=30).chain(30..=60), "#")), ["extra-row  1@31"]);
    assert_eq!(problems(&lines, &numbered(1..=59, "#")), ["row-lost  1@60"]);
}

#[test]
fn long_runs_are_found_where_the_lines_explain_them() {
    let joined = numbered(2..=50, r#"{"n":#}"#).replace('\n', "");
    let lines = format!("{{\"n\":1}}\n{joined}\n{}{}", "\n".repeat(40), numbered(51..=90, r#"{"n":#}"#));
    let rows = format!("1\n2\n{}{}", "NULL\n".repeat(40), numbered(51..=90, "#"));
    let found = problems(
        &lines.replacen("\n\n", "\n{\"n\":0}\n{\"n\":0}\n\n", 1),
        &rows.replacen("NULL", "0\n0\nNULL", 1),
    );
    assert_eq!(found, ["row-lost  48@2", "extra-row  40@5"]);
}

#[test]
fn an_indented_record_is_lost_and_a_comment_is_not() {
    assert_eq!(problems("{\"n\":1}\n# note\n\n{\"n\":2}", "1\n2"), [""; 0]);
    assert_eq!(problems("{\"n\":1}\n{\n\"n\":2\n}", "1"), ["row-lost  1@2"]);
}

#[test]
fn a_sample_stops_at_its_limit_and_says_so() {
    let all = answers(&numbered(1..=100, r#"{"n":#}"#), &numbered(1..=100, "#"));
    for (limit, is_sample) in [(10, true), (100, false)] {
        let report = run(&prepare(r#"{"n":1}"#, Settings::default(), Some(limit)), &all).unwrap();
        assert_eq!(
            (report.records, report.rows, report.is_sample, report.problems.len()),
            (limit, limit, is_sample, 0)
        );
    }
}

#[test]
fn no_data_a_failing_query_and_a_lost_connection_never_pass() {
    let work = prepare(r#"{"n":1}"#, Settings::default(), None);
    assert_eq!(brief(&run(&work, &answers("", "")).unwrap()), ["no-data  1@0"]);
    let failing = |fault| Answers { failure: Some(fault), ..answers("{\"n\":1}\n{\"n\":\"x\"}", "1") };
    assert_eq!(
        brief(&run(&work, &failing(Fault::Refused("bad".into()))).unwrap()),
        ["unreadable  1@0", "misfit n 1@2"]
    );
    assert!(run(&work, &failing(Fault::Stopped("gone".into()))).is_err());
}

#[test]
fn no_setting_makes_it_write_or_delete_data() {
    let mut settings =
        Settings { table: Some("sales.orders".into()), format: Some(Format::Parquet), ..Settings::default() };
    settings.options.managed = true;
    settings.options.table_properties = vec![("external.table.purge".into(), "true".into())];
    let (work, cluster) = (prepare(r#"{"n":1}"#, settings, None), answers("", ""));
    run(&work, &cluster).unwrap();
    let all = [cluster.statements.take(), work.clean_up()].concat();
    let own = all.iter().filter(|statement| !statement.starts_with("SET "));
    assert!(
        own.clone()
            .all(|it| it.contains("hivesmith_scratch_") && !it.contains("INSERT") && !it.contains("CASCADE")),
        "{all:#?}"
    );
    let tables = Vec::from_iter(own.filter(|it| it.contains("LOCATION")));
    assert_eq!(tables.len(), 2);
    assert!(tables.iter().all(|it| it.starts_with("CREATE EXTERNAL")
        && it.contains("purge' = 'false'")
        && !it.contains("purge' = 'true'")));
}
