//! JSON to Avro has two ways: as it is scanned, and through a built row, which a rejects file asks for.

use apache_avro::Reader;
use apache_avro::types::Value;
use fastrand::Rng;
use hivesmith_engine::convert::{Converter, Recipe, split};
use hivesmith_engine::edits::{Edit, Slot};
use hivesmith_engine::{Conversion, Input, Settings};
use serde_json::json;

use crate::files::{block, convert, header, record, survey};

const KEYS: [&str; 6] = ["a", "A", "b.c", r"\u0061", "é", ""];

/// Those of one kind, so that a path can keep a type.
const SCALARS: [&[&str]; 8] = [
    &["1", "-0", "9223372036854775807"],
    &["1.5", "2", "-1e300", "Infinity"],
    &["123456789012345678901234", "0.10"],
    &["true", "false"],
    &[r#""""#, r#""é\n\/\ud83d\ude00""#, r#""\ud800""#],
    &[r#""2020-01-02""#, r#""0001-01-01""#],
    &[r#""2020-01-02T03:04:05.000006Z""#, r#""1969-12-31T23:59:59.5Z""#],
    &[r#""2020-01-02 03:04:05.123456789""#],
];

#[test]
fn both_ways_give_the_same_records() {
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let mut text = String::from("{\"kept\": 1}\n{\"broken\": [1, \n");
        (0..random.u8(1..8)).for_each(|_| text += &(object(&mut random, seed, 3) + "\n"));
        let mut settings = Settings::default();
        settings.edit(Edit::LeaveOut(Slot::original(&"A".parse().unwrap()), seed % 3 == 0));
        let files = [("a.json", text.clone().into_bytes())];
        let scanned =
            convert(&files, Conversion::Avro, &settings).unwrap_or_else(|error| panic!("{error}\n{text}"));

        let recipe = Recipe::new(Conversion::Avro, &survey(&files).unwrap(), &settings).unwrap();
        let (mut built, mut rejects) = (Vec::new(), Vec::new());
        let mut converter = Converter::new(&recipe, &mut built).unwrap().with_rejects(&mut rejects);
        converter.add(&input(), &mut text.as_bytes()).unwrap();
        converter.finish().unwrap();
        assert_eq!(String::from_utf8(rejects).unwrap(), "", "seed {seed}\n{text}");
        assert_eq!(records(&scanned), records(&built), "seed {seed}\n{text}");
    }
}

#[test]
fn the_parts_of_an_avro_file_hold_each_record_once() {
    let schema = record("R", json!({"text": "string"}));
    let rows =
        Vec::from_iter((0..12).map(|number| json!({"text": format!("{number}{}", "y".repeat(200_000))})));
    let blocks = rows.iter().flat_map(|row| block(&schema, json!([row]), apache_avro::Codec::Null));
    let file: Vec<u8> = header(&schema, apache_avro::Codec::Null).into_iter().chain(blocks).collect();
    let recipe = Recipe::new(Conversion::JsonLines, &Default::default(), &Settings::default()).unwrap();
    let (parts, mut lines) = (split(&input(), &&file[..], &recipe, 1).unwrap(), Vec::new());
    for part in &parts {
        Converter::sequel(&recipe, &mut lines).unwrap().add_part(part, &&file[..]).unwrap();
    }
    assert!(
        parts.len() > 2 && lines == String::from_iter(rows.iter().map(|row| format!("{row}\n"))).into_bytes()
    );
}

fn input() -> Input {
    Input { index: 0, label: "a".into(), path: None }
}

fn records(file: &[u8]) -> Vec<Value> {
    Reader::new(file).unwrap().map(Result::unwrap).collect()
}

/// `path` mostly decides the kind of each value. Keys come in any order, and some twice.
fn object(random: &mut Rng, path: u64, depth: u32) -> String {
    let members = (0..random.u8(0..6)).map(|_| {
        let key = random.usize(..KEYS.len());
        format!("\"{}\": {}", KEYS[key], value(random, path * 7 + key as u64 % 3, depth))
    });
    format!("{{{}}}", Vec::from_iter(members).join(", "))
}

fn value(random: &mut Rng, path: u64, depth: u32) -> String {
    let kinds = if depth == 0 { SCALARS.len() } else { SCALARS.len() + 8 };
    let kind = match random.u8(0..20) {
        0 | 1 => return "null".to_owned(),
        2 => random.usize(..kinds),
        _ => Rng::with_seed(path).usize(..kinds),
    };
    match SCALARS.get(kind) {
        Some(scalars) => scalars[random.usize(..scalars.len())].to_owned(),
        None if kind % 2 == 0 => object(random, path, depth - 1),
        None => {
            // From 64 on, a count takes two bytes.
            let length = if depth == 1 && random.bool() { 70 } else { random.usize(..3) };
            format!(
                "[{}]",
                Vec::from_iter((0..length).map(|_| value(random, path + 1, depth - 1))).join(", ")
            )
        }
    }
}
