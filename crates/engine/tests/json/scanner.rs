//! The scanner against serde_json, and its independence of where the input is cut.

use hivesmith_engine::profile::{Kind, PathProfile};
use hivesmith_engine::rows::first_records;
use hivesmith_engine::{ReadOptions, Segment, Survey, Surveyor, design, input::split};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::{input, scan, settings};

pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn object(values: impl Strategy<Value = Value>) -> impl Strategy<Value = Value> {
    let key = prop_oneof![8 => "[abAB]", 1 => "[a\"\\\\\né😀.]{0,3}", 1 => "k{30,34}"];
    prop::collection::vec((key, values), 0..5)
        .prop_map(|members| Value::Object(members.into_iter().collect()))
}

fn record() -> impl Strategy<Value = Value> {
    let scalar = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (any::<i64>(), 0..64).prop_map(|(integer, shift)| json!(integer >> shift)),
        (any::<i32>(), -40..40).prop_map(|(digits, power)| json!(f64::from(digits) * 2_f64.powi(power))),
        "[ -~\t\né😀]{0,40}".prop_map(Value::from),
    ];
    object(scalar.prop_recursive(4, 24, 4, |inner| {
        prop_oneof![prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from), object(inner)]
    }))
}

fn kind(value: &Value) -> Kind {
    match value {
        Value::Null => Kind::Null,
        Value::Bool(_) => Kind::Boolean,
        Value::Number(number) if number.is_f64() => Kind::Fraction,
        Value::Number(_) => Kind::Integer,
        Value::String(_) => Kind::String,
        Value::Array(_) => Kind::Array,
        Value::Object(_) => Kind::Object,
    }
}

fn assert_describes(profile: &PathProfile, values: &[&Value]) {
    let tally = &profile.evidence.tally;
    for wanted in Kind::ALL {
        assert_eq!(tally.count(wanted), values.iter().filter(|value| kind(value) == wanted).count() as u64);
    }
    let integers = || values.iter().filter_map(|value| value.as_i64());
    assert_eq!(tally.integers.get(), integers().min().zip(integers().max()));
    let lengths = || values.iter().filter_map(|value| Some(value.as_array()?.len() as u32));
    assert_eq!(tally.array_lengths.get(), lengths().min().zip(lengths().max()));
    let mut children = 0;
    for (segment, child) in &profile.children {
        let below: Vec<&Value> = match segment {
            Segment::Key(key) => values.iter().filter_map(|value| value.get(key)).collect(),
            _ => values.iter().filter_map(|value| value.as_array()).flatten().collect(),
        };
        children += below.len();
        assert_describes(child, &below);
    }
    let size = |value: &&Value| value.as_array().map(Vec::len).or(value.as_object().map(|it| it.len()));
    assert_eq!(children, values.iter().filter_map(size).sum::<usize>());
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn the_profile_counts_what_serde_json_reads(records in prop::collection::vec(record(), 1..6), layout in 0..4) {
        let text: String = match layout {
            0 => records.iter().map(|record| format!("{record}\n")).collect(),
            1 => records.iter().map(|record| format!("{record:#}\r\n")).collect(),
            2 => records.iter().map(Value::to_string).collect(),
            _ => format!("{:#}", json!(records)),
        };
        assert_describes(&scan(&text).unwrap().json.root, &Vec::from_iter(&records));

        let mut read = Vec::new();
        first_records(&input(), &mut text.as_bytes(), &ReadOptions::default(), 9, &mut read).unwrap();
        let read: Vec<String> = read.iter().map(|record| record.value.to_string()).collect();
        prop_assert_eq!(read, Vec::from_iter(records.iter().map(Value::to_string)));
    }

    #[test]
    fn the_script_does_not_depend_on_the_cuts(
        records in prop::collection::vec(record(), 1..20),
        part_bytes in 1..400_u64,
        seed: u64,
    ) {
        let text: String = records.iter().map(|record| format!("{record}\n")).collect();
        let mut parts = split(&input(), &text.as_bytes(), &ReadOptions::default(), part_bytes).unwrap();
        let mut random = fastrand::Rng::with_seed(seed);
        random.shuffle(&mut parts);
        let mut surveyors = [(); 3].map(|()| Surveyor::new(ReadOptions::default()));
        for part in &parts {
            surveyors[random.usize(..3)].read(part, &text.as_bytes(), &mut |_| {}).unwrap();
        }
        let mut merged = Survey::default();
        surveyors.iter().for_each(|surveyor| merged.merge(surveyor.survey()));
        let [cut, whole] = [merged, scan(&text).unwrap()].map(|survey| design(&survey, &settings()).unwrap());
        prop_assert_eq!((cut.script, cut.findings), (whole.script, whole.findings));
    }
}

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn escapes_are_judged_as_serde_json_judges_them(
        text in r#"(\\\\|\\"|\\n|\\u00e9|\\u6771|é|a{1,9}){0,30}(\\|\\u0|\\u00g0|\\x|\t|)(\\\\|\\/|b){0,9}"#,
    ) {
        let line = format!("{{\"s\":\"{text}\"}}");
        let records = scan(format!("{{}}\n{line}\n{{}}\n")).unwrap().records();
        prop_assert_eq!(records == 3, serde_json::from_str::<serde::de::IgnoredAny>(&line).is_ok(), "{}", line);
    }

    /// A damaged line between two good ones counts exactly if serde_json takes it, and otherwise leaves no trace.
    #[test]
    fn a_damaged_line_is_judged_as_serde_json_judges_it(
        record in record(),
        at: prop::sample::Index,
        removed in 0..3_usize,
        inserted in prop::collection::vec(prop::sample::select(&b"{}[]\",:\\u0-+.eE1tn \x01\xff\xc3"[..]), 0..3),
    ) {
        let mut line = record.to_string().into_bytes();
        let at = 1 + at.index(line.len() - 1);
        line.splice(at..(at + removed).min(line.len()), inserted);
        // Raw values are checked for grammar alone, so that a huge exponent or half a surrogate pair is no fault.
        let mut values = serde_json::Deserializer::from_slice(&line).into_iter::<serde::de::IgnoredAny>();
        let end = values.next().unwrap().is_ok().then(|| values.byte_offset());
        let is_valid = end.is_some_and(|end| str::from_utf8(&line[..end]).is_ok());
        prop_assume!(end.is_none_or(|end| end == line.len()));

        let survey = scan([&b"{\"z\":1}\n"[..], &line, b"\n{\"z\":2}\n"].concat()).unwrap();
        prop_assert_eq!(survey.records(), 2 + u64::from(is_valid), "{}", String::from_utf8_lossy(&line));
        prop_assert!(is_valid || survey.json.root.children.len() == 1);
    }
}

#[test]
fn a_statement_with_records_in_a_comment_is_not_cut() {
    let text = format!("CREATE TABLE t (a int);\n/*\n{}*/\n", "{\"a\":1}\n".repeat(100));
    assert_eq!(split(&input(), &text.as_bytes(), &ReadOptions::default(), 50).unwrap().len(), 1);
}
