//! Mutates random schemas, and checks the verdicts against decoding with Apache's library.

use apache_avro::types::Value;
use apache_avro::{Codec, Reader, Schema};
use fastrand::Rng;
use hivesmith_engine::avro::Mode;
use hivesmith_engine::{Conversion, Engine, Settings};
use serde_json::{Value as Json, json};

use crate::files::{File, convert, encoded, header, packed_block};
use crate::{designed, history, schema_file};

const SEEDS: std::ops::Range<u64> = 0..400;

/// Enough that every branch and symbol of a small schema is written.
const ROWS: usize = 60;

#[test]
fn the_avro_verdict_is_whether_every_record_decodes() {
    let mut compatible = 0;
    for seed in SEEDS {
        let (old, new, file) = Generator::new(seed).change();
        let verdict =
            history(&[file.clone(), schema_file("2.avsc", &new)]).judge(Mode::Backward, Engine::Hive4);
        assert_eq!(
            verdict.avro,
            decodes(&file.1, &new.to_string()),
            "seed {seed}: from {old} to {new}: {verdict:?}"
        );
        compatible += u64::from(verdict.avro);
    }
    assert!((SEEDS.end / 5..SEEDS.end * 4 / 5).contains(&compatible), "{compatible} are compatible");
}

#[test]
fn the_first_cures_end_in_a_schema_that_decodes_the_old_file() {
    for seed in SEEDS {
        let (old, new, file) = Generator::new(seed).change();
        let mut history = history(&[file.clone(), schema_file("2.avsc", &new)]);
        for round in 0.. {
            let verdict = history.judge(Mode::Backward, Engine::Hive4);
            let Some(fault) = verdict.faults.iter().find(|fault| fault.breaks_avro) else { break };
            assert!(round < 10, "seed {seed}: from {old} to {new}: {fault:?}");
            history.apply(&fault.cures[0]);
        }
        let cured = history.editions.last().unwrap().to_avsc();
        assert!(decodes(&file.1, &cured), "seed {seed}: from {old} to {new}, cured to {cured}");
    }
}

#[test]
fn the_schema_of_the_table_decodes_both_versions_or_their_conversion() {
    for seed in SEEDS {
        let mut generator = Generator::new(seed);
        let (old, new, file) = generator.change();
        let files = [file, generator.file("2.avro", &new)];
        let design = designed(&files, &Settings::default());
        let converted = convert(&files, Conversion::Avro, &Settings::default()).unwrap();
        assert_eq!(Reader::new(&converted[..]).unwrap().map(Result::unwrap).count(), 2 * ROWS);
        let read = if design.convert.is_some() { vec![&converted] } else { vec![&files[0].1, &files[1].1] };
        let schema = design.avro_schema.unwrap();
        assert!(
            read.iter().all(|file| decodes(file, &schema)),
            "seed {seed}: {old} and {new} through {schema}"
        );
    }
}

fn decodes(file: &[u8], schema: &str) -> bool {
    let schema = Schema::parse_str(schema).unwrap();
    Reader::builder(file).reader_schema(&schema).build().unwrap().all(|row| row.is_ok())
}

/// The library goes by values and is more lenient than the specification: it narrows a number that fits, takes a
/// string for a symbol and ignores names. So numbers here never fit a narrower type, and nothing is renamed.
struct Generator {
    random: Rng,
    names: u32,
}

impl Generator {
    fn new(seed: u64) -> Generator {
        Generator { random: Rng::with_seed(seed), names: 0 }
    }

    fn change(&mut self) -> (Json, Json, File<'static>) {
        let old = self.record(2);
        let mut new = old.clone();
        (0..self.random.u8(1..3)).for_each(|_| self.mutate_record(&mut new));
        let file = self.file("1.avro", &old);
        (old, new, file)
    }

    fn file<'a>(&mut self, path: &'a str, schema: &Json) -> File<'a> {
        let parsed = Schema::parse(schema.clone()).unwrap();
        let content = (0..ROWS).flat_map(|_| encoded(&parsed, self.value(schema))).collect();
        (path, [header(schema, Codec::Null), packed_block(ROWS as i64, content, Codec::Null)].concat())
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    fn primitive(&mut self) -> Json {
        json!(self.random.choice(["boolean", "int", "long", "double", "string"]))
    }

    fn record(&mut self, depth: u32) -> Json {
        let fields = Vec::from_iter(
            (0..self.random.u8(1..4)).map(|_| json!({"name": self.name(), "type": self.any_type(depth)})),
        );
        json!({"type": "record", "name": self.name(), "fields": fields})
    }

    fn any_type(&mut self, depth: u32) -> Json {
        match self.random.u8(if depth == 0 { 4..9 } else { 0..9 }) {
            0 => self.record(depth - 1),
            1 => json!(["null", self.record(depth - 1)]),
            2 => json!({"type": "array", "items": self.any_type(depth - 1)}),
            3 => json!({"type": "map", "values": self.any_type(depth - 1)}),
            4 => json!({"type": "enum", "name": self.name(), "symbols": ["A", "B"]}),
            5 => json!(["null", self.primitive()]),
            6 => json!(["long", "string"]),
            _ => self.primitive(),
        }
    }

    fn mutate_record(&mut self, record: &mut Json) {
        let fields = record["fields"].as_array_mut().unwrap();
        let place = self.random.usize(..fields.len());
        match self.random.u8(0..10) {
            0 => fields.push(json!({"name": self.name(), "type": self.primitive()})),
            1 => {
                fields.push(json!({"name": self.name(), "type": ["null", self.primitive()], "default": null}))
            }
            2 if fields.len() > 1 => drop(fields.remove(place)),
            3 => fields.reverse(),
            _ => {
                fields[place].as_object_mut().unwrap().shift_remove("default");
                self.mutate(&mut fields[place]["type"]);
            }
        }
    }

    fn mutate(&mut self, schema: &mut Json) {
        let is_heads = self.random.bool();
        match (schema["type"].as_str(), &*schema) {
            (Some("record"), _) => self.mutate_record(schema),
            (Some("array"), _) => self.mutate(&mut schema["items"]),
            (Some("map"), _) => self.mutate(&mut schema["values"]),
            (Some(_), _) => {
                schema["symbols"] = json!(self.random.choice([&["A"][..], &["C", "B", "A"], &["A", "C"]]));
                schema.as_object_mut().unwrap().extend(is_heads.then(|| ("default".to_owned(), json!("A"))));
            }
            (_, Json::Array(branches)) if is_heads && branches[1].is_object() => self.mutate(&mut schema[1]),
            (_, Json::Array(branches)) if is_heads => *schema = branches.iter().rev().cloned().collect(),
            (_, Json::Array(branches)) => {
                *schema = branches.iter().rfind(|branch| *branch != "null").unwrap().clone()
            }
            _ if is_heads => *schema = json!(["null", self.primitive()]),
            _ => *schema = self.primitive(),
        }
    }

    fn value(&mut self, schema: &Json) -> Value {
        if let Json::Array(branches) = schema {
            let index = self.random.usize(..branches.len());
            return Value::Union(index as u32, Box::new(self.value(&branches[index])));
        }
        match schema.as_str().or(schema["type"].as_str()).unwrap() {
            "null" => Value::Null,
            "boolean" => Value::Boolean(self.random.bool()),
            "int" => Value::Int(self.random.i32(..)),
            "long" => Value::Long(self.random.i64(1 << 40..)),
            "double" => Value::Double(self.random.f64()),
            "string" => Value::String("some text".to_owned()),
            "array" => Value::Array(vec![self.value(&schema["items"])]),
            "map" => Value::Map([("key".to_owned(), self.value(&schema["values"]))].into()),
            "enum" => {
                let symbols = schema["symbols"].as_array().unwrap();
                let index = self.random.usize(..symbols.len());
                Value::Enum(index as u32, symbols[index].as_str().unwrap().to_owned())
            }
            _ => {
                let field =
                    |field: &Json| (field["name"].as_str().unwrap().to_owned(), self.value(&field["type"]));
                Value::Record(schema["fields"].as_array().unwrap().iter().map(field).collect())
            }
        }
    }
}
