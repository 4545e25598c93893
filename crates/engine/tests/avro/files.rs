//! Avro files for tests, encoded by Apache's own library, and the engine's passes over them.

use apache_avro::types::Value;
use apache_avro::writer::datum::GenericDatumWriter;
use apache_avro::{Codec, Schema};
use hivesmith_engine::convert::{Converter, Recipe};
use hivesmith_engine::{Conversion, Error, Input, Part, Settings, Survey, Surveyor};
use serde_json::{Value as Json, json};

pub const SYNC: [u8; 16] = *b"sixteen bytes...";

/// A path and a content.
pub type File<'a> = (&'a str, Vec<u8>);

/// The schema of a record with these fields, given as `{"name": type}` or `{"name": {"type": …, "default": …}}`.
pub fn record(name: &str, fields: Json) -> Json {
    let field = |(name, value): (&String, &Json)| {
        let is_field = ["default", "aliases", "doc"].iter().any(|key| value.get(key).is_some())
            && value.get("name").is_none();
        let mut field = if is_field { value.clone() } else { json!({"type": value}) };
        field["name"] = name.as_str().into();
        field
    };
    json!({"type": "record", "name": name, "fields": Vec::from_iter(fields.as_object().unwrap().iter().map(field))})
}

pub fn logical(base: &str, name: &str) -> Json {
    json!({"type": base, "logicalType": name})
}

pub fn decimal(precision: u32, scale: u32) -> Json {
    json!({"type": "bytes", "logicalType": "decimal", "precision": precision, "scale": scale})
}

/// A file of one block. Logical types are given as their plain values, and bytes as `"0x…"`.
pub fn avro(schema: &Json, rows: Json) -> Vec<u8> {
    [header(schema, Codec::Null), block(schema, rows, Codec::Null)].concat()
}

/// Apache's writer would tidy the schema, and tests need it as it is.
pub fn header(schema: &Json, codec: Codec) -> Vec<u8> {
    let entries = [("avro.schema", schema.to_string()), ("avro.codec", <&str>::from(codec).to_owned())];
    let entries = entries.map(|(key, text)| (key.to_owned(), Value::Bytes(text.into_bytes())));
    let map = Schema::parse(json!({"type": "map", "values": "bytes"})).unwrap();
    [b"Obj\x01".to_vec(), encoded(&map, Value::Map(entries.into())), SYNC.to_vec()].concat()
}

pub fn block(schema: &Json, rows: Json, codec: Codec) -> Vec<u8> {
    let schema = Schema::parse(without_logical_types(schema)).unwrap();
    let rows = rows.as_array().unwrap();
    let content =
        rows.iter().flat_map(|row| encoded(&schema, value(row).resolve(&schema).unwrap())).collect();
    packed_block(rows.len() as i64, content, codec)
}

pub fn packed_block(records: i64, mut content: Vec<u8>, codec: Codec) -> Vec<u8> {
    codec.compress(&mut content).unwrap();
    [long(records), long(content.len() as i64), content, SYNC.to_vec()].concat()
}

pub fn long(number: i64) -> Vec<u8> {
    encoded(&Schema::Long, Value::Long(number))
}

pub fn encoded(schema: &Schema, value: Value) -> Vec<u8> {
    GenericDatumWriter::builder(schema).build().unwrap().write_value_to_vec(value).unwrap()
}

pub fn survey(files: &[File]) -> Result<Survey, Error> {
    let mut surveyor = Surveyor::new(Default::default());
    for (input, content) in inputs(files) {
        surveyor.read(&Part::whole(input), &content, &mut |_| {})?;
    }
    Ok(surveyor.survey())
}

pub fn convert(files: &[File], to: Conversion, settings: &Settings) -> Result<Vec<u8>, Error> {
    let recipe = Recipe::new(to, &survey(files)?, settings)?;
    let mut output = Vec::new();
    let mut converter = Converter::new(&recipe, &mut output)?;
    for (input, mut content) in inputs(files) {
        converter.add(&input, &mut content)?;
    }
    converter.finish()?.findings(&recipe)?;
    Ok(output)
}

fn inputs<'a>(files: &'a [File]) -> impl Iterator<Item = (Input, &'a [u8])> {
    let input = |index, path: &str| Input { index, label: path.to_owned(), path: Some(path.to_owned()) };
    (0..).zip(files).map(move |(index, (path, content))| (input(index, path), &content[..]))
}

fn value(json: &Json) -> Value {
    match json {
        Json::String(text) if text.starts_with("0x") => {
            let byte = |at: usize| u8::from_str_radix(&text[at..at + 2], 16).unwrap();
            Value::Bytes((2..text.len()).step_by(2).map(byte).collect())
        }
        Json::Array(items) => Value::Array(items.iter().map(value).collect()),
        Json::Object(members) => {
            Value::Map(members.iter().map(|(key, item)| (key.clone(), value(item))).collect())
        }
        plain => Value::try_from(plain.clone()).unwrap(),
    }
}

fn without_logical_types(schema: &Json) -> Json {
    match schema {
        Json::Array(items) => items.iter().map(without_logical_types).collect(),
        Json::Object(members) => {
            let kept = members.iter().filter(|(key, _)| *key != "logicalType");
            kept.map(|(key, item)| (key.clone(), without_logical_types(item))).collect()
        }
        plain => plain.clone(),
    }
}
