//! What edits report. `crates/proof` checks what they do on the engines.

use hivesmith_engine::convert::Recipe;
use hivesmith_engine::edits::{Edit, Edits, MixedKinds, Shape, Transform};
use hivesmith_engine::rows::Counter;
use hivesmith_engine::{Code, Conversion, Settings, design};

use crate::{columns, design_of, finding, input, scan, settings, slot};

fn edited(edits: impl IntoIterator<Item = Edit>) -> Settings {
    let mut settings = settings();
    edits.into_iter().for_each(|edit| settings.edit(edit));
    settings
}

fn typed(path: &str, data_type: &str) -> Edit {
    Edit::Type(slot(path), Some(data_type.parse().unwrap()))
}

#[test]
fn a_loss_that_the_profile_proves_needs_no_count() {
    let design = design_of("{\"a\":1}\n{\"a\":[2]}\n{\"a\":3}\n", &edited([typed("a", "int")])).unwrap();
    let loss = finding(&design, Code::DataLoss);
    assert_eq!(loss.message, "1 of 3 values would be NULL as int.");
    assert_eq!((loss.first.as_ref().unwrap().line, design.questions.len()), (Some(2), 0));
}

#[test]
fn any_other_loss_is_a_bound_until_it_is_counted() {
    let text =
        "{\"l\":{\"a\":\"1\"}}\n{\"l\":{\"a\":\"XL\"}}\n{\"l\":{\"a\":\"2.5\"}}\n{\"l\":{\"a\":null}}\n";
    let (mut survey, settings) = (scan(text).unwrap(), edited([typed("l.a", "int")]));
    let first = design(&survey, &settings).unwrap();
    assert!(finding(&first, Code::DataLoss).message.starts_with("Up to 3 of 3 values"));

    let mut counter = Counter::new(first.questions, settings.read.clone());
    counter.add(&input(), &mut text.as_bytes()).unwrap();
    survey.counts = counter.finish();
    let counted = design(&survey, &settings).unwrap();
    let loss = finding(&counted, Code::DataLoss);
    assert_eq!(loss.message, "1 of 3 values would be NULL and 1 be rounded or cut as int.");
    assert_eq!((loss.first.as_ref().unwrap().line, counted.questions.len()), (Some(2), 0));
}

#[test]
fn each_fix_settles_its_finding() {
    let text = r#"{"zip":"007","at":"2024-03-05T08:00:00+01:00","v":1,"by":{"100001":1}}
{"v":"x"}"#;
    for code in [Code::QuotedNumbers, Code::TimeAsString, Code::MixedKinds, Code::KeysAreData] {
        let mut settings = settings();
        settings.apply(finding(&design_of(text, &settings).unwrap(), code).fix.as_ref().unwrap());
        let findings = design_of(text, &settings).unwrap().findings;
        assert!(
            findings.iter().all(|it| it.code != code && it.code != Code::EditNotApplied),
            "{findings:#?}"
        );
    }
}

#[test]
fn an_edit_that_no_longer_fits_is_reported_and_the_rest_apply() {
    let mut settings = edited([typed("gone", "int"), typed("a", "int"), typed("b", "date")]);
    let design = design_of(r#"{"a":1,"b":2}"#, &settings).unwrap();
    assert_eq!(columns(&design), ["a int", "b bigint"]);
    assert!(finding(&design, Code::EditNotApplied).message.contains("epoch"));
    settings.apply(finding(&design, Code::StaleEdit).fix.as_ref().unwrap());
    assert_eq!(settings.edits.fields.len(), 2);
}

#[test]
fn a_field_that_stays_inside_json_text_is_not_said_to_be_left_out() {
    let edits =
        [Edit::LeaveOut(slot("user.secret"), true), Edit::Shape(slot("user").path, Some(Shape::Json))];
    let (survey, settings) = (scan(r#"{"user":{"secret":1,"name":"a"}}"#).unwrap(), edited(edits));
    assert!(
        Recipe::new(Conversion::Avro, &survey, &settings).unwrap_err().to_string().contains("not left out")
    );
    let design = design(&survey, &settings).unwrap();
    assert_eq!(finding(&design, Code::EditNotApplied).path, Some(slot("user.secret").path));
}

#[test]
fn leaving_out_every_field_takes_the_struct_and_every_column_is_refused() {
    let (text, leave_out) = (r#"{"a":1,"s":{"b":2}}"#, |path| Edit::LeaveOut(slot(path), true));
    assert_eq!(columns(&design_of(text, &edited([leave_out("s.b")])).unwrap()), ["a bigint"]);
    assert!(design_of(text, &edited([leave_out("s"), leave_out("a")])).is_err());
}

#[test]
fn only_a_folded_map_is_read_again_to_become_a_struct() {
    let members: Vec<String> = (100_000..100_100).map(|key| format!("\"{key}\":1")).collect();
    let text = format!("{{\"l\":[{{\"by\":{{{}}}}}]}}", members.join(","));
    let mut settings = edited([Edit::Shape(slot("l[].by").path, Some(Shape::Struct))]);
    assert_eq!(settings.read, Default::default());
    settings
        .apply(finding(&design_of(&text, &settings).unwrap(), Code::EditNotApplied).fix.as_ref().unwrap());
    assert_eq!(design_of(&text, &settings).unwrap().outline().len(), 102);
}

#[test]
fn rows_move_among_their_siblings() {
    let (text, mut settings) = (r#"{"a":1,"s":{"x":1,"y":2},"b":2}"#, settings());
    for (index, by) in [(3, -1), (4, -2)] {
        settings.edit(Edits::moved(&design_of(text, &settings).unwrap().outline(), index, by).unwrap());
    }
    let design = design_of(text, &settings).unwrap();
    assert_eq!(columns(&design), ["b bigint", "a bigint", "s struct<y:bigint,x:bigint>"]);
    assert!(!design.script.contains("VIEW") && Edits::moved(&design.outline(), 0, -1).is_none());
}

#[test]
fn mixed_kinds_can_fail_for_the_table_except_at_one_path() {
    let text = "{\"a\":1,\"b\":1}\n{\"a\":\"x\",\"b\":1}\n{\"a\":2,\"b\":true}\n";
    let edits =
        [Edit::AllMixedKinds(MixedKinds::Fail), Edit::MixedKinds(slot("a").path, Some(MixedKinds::Text))];
    let error = design_of(text, &edited(edits)).unwrap_err().to_string();
    assert!(error.starts_with("t.json, line 3: b holds mixed kinds: 2 numbers, 1 boolean"), "{error}");
}

#[test]
fn a_bad_name_or_pattern_is_explained() {
    for edit in [
        Edit::Name(slot("a"), Some("b".into())),
        Edit::Name(slot("a"), Some("x`; DROP TABLE t".into())),
        Edit::Transform(slot("a"), Some(Transform::DatePattern("yyyy-mm-dd".into()))),
    ] {
        let design = design_of(r#"{"a":"1","b":2}"#, &edited([edit])).unwrap();
        finding(&design, Code::EditNotApplied);
        assert!(design.columns.iter().all(|column| !column.name.contains(['`', ';'])));
    }
}
