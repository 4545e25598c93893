//! Any schema as an Avro schema.

use serde_json::{Value, json};

use crate::design::Design;
use crate::edits::Edits;
use crate::error::Error;
use crate::plan::avro::file_schema;
use crate::plan::edited::converted_columns;
use crate::render::sql;
use crate::schema::{Field, Node, Scalar, Schema, Type};
use crate::settings::Settings;
use crate::survey::Survey;
use crate::target::{NameRules, Names, Position};

impl Design {
    /// The text of an `.avsc`: an Avro table's own reader schema, and for any other table one with its columns.
    pub fn to_avsc(&self, survey: &Survey, settings: &Settings) -> Result<String, Error> {
        if let Some(own) = &self.avro_schema {
            return Ok(own.clone());
        } else if settings.edits == Edits::default() {
            return Ok(self.schema.to_avsc(&self.table.name));
        }
        let (columns, _) = converted_columns(&self.schema, survey, &settings.edits, &mut Vec::new())?;
        Ok(format!("{:#}\n", file_schema(&columns, &self.schema, settings).to_json()))
    }
}

impl Schema {
    /// The text of an `.avsc`. Every field is nullable and has a default, so that it reads data that lacks it.
    pub fn to_avsc(&self, name: &str) -> String {
        let mut records = Names::new(NameRules::Spark, Position::Field);
        format!("{:#}\n", record(name, &self.fields, &mut records))
    }
}

fn record(name: &str, fields: &[Field], records: &mut Names) -> Value {
    // The suffix keeps a record from being named like a primitive type.
    let name = records.claim(&format!("{}_record", avro_name(name)));
    let keys: Vec<String> = fields.iter().map(Field::source_name).collect();
    let chosen = avro_names(&keys);
    let fields = fields.iter().zip(keys).zip(chosen).map(|((field, key), name)| {
        let mut value = json!({"name": name, "type": nullable(&field.node, &name, records), "default": null});
        if let Some(doc) = field.comment.clone().or((name != key).then(|| format!("From {key}"))) {
            value["doc"] = doc.into();
        }
        value
    });
    json!({"type": "record", "name": name, "fields": fields.collect::<Vec<_>>()})
}

fn nullable(node: &Node, name: &str, records: &mut Names) -> Value {
    let mut branches = vec![json!("null")];
    add_branches(node, name, records, &mut branches);
    branches.into()
}

fn add_branches(node: &Node, name: &str, records: &mut Names, branches: &mut Vec<Value>) {
    let branch = match &node.data_type {
        Type::Union(nodes) => {
            return nodes.iter().for_each(|node| add_branches(node, name, records, branches));
        }
        Type::Scalar(scalar) => primitive(*scalar, node),
        Type::Json => json!("string"),
        Type::Array(element) => json!({"type": "array", "items": nullable(element, name, records)}),
        Type::Map(value) => json!({"type": "map", "values": nullable(value, name, records)}),
        Type::Struct(fields) => record(name, fields, records),
    };
    // A union holds only one branch of each unnamed type.
    let kind = |branch: &Value| branch.get("name").or(branch.get("type")).unwrap_or(branch).clone();
    if !branches.iter().any(|known| kind(known) == kind(&branch)) {
        branches.push(branch);
    }
}

fn primitive(scalar: Scalar, node: &Node) -> Value {
    match scalar {
        Scalar::TinyInt | Scalar::SmallInt => json!("int"),
        Scalar::Varchar(_) => json!("string"),
        Scalar::BigInt => json!("long"),
        Scalar::Binary => json!("bytes"),
        Scalar::Date => json!({"type": "int", "logicalType": "date"}),
        Scalar::Timestamp | Scalar::Instant => {
            let unit = match node.evidence.tally.string_forms.fraction_digits() {
                0..=3 => "millis",
                4..=6 => "micros",
                _ => "nanos",
            };
            json!({"type": "long", "logicalType": format!("timestamp-{unit}")})
        }
        Scalar::Decimal { precision, scale } => {
            json!({"type": "bytes", "logicalType": "decimal", "precision": precision, "scale": scale})
        }
        Scalar::Boolean | Scalar::Int | Scalar::Float | Scalar::Double | Scalar::String => {
            scalar.to_string().into()
        }
    }
}

/// Legal keys choose first. Hive needs names that differ in more than case.
pub(crate) fn avro_names(keys: &[String]) -> Vec<String> {
    let (mut names, mut chosen) =
        (Names::new(NameRules::Spark, Position::Field), vec![String::new(); keys.len()]);
    for are_legal in [true, false] {
        for (key, name) in
            keys.iter().zip(&mut chosen).filter(|(key, _)| (avro_name(key) == **key) == are_legal)
        {
            *name = names.claim(&avro_name(key));
        }
    }
    chosen
}

fn avro_name(text: &str) -> String {
    let name = text.replace(|c| !sql::is_word_character(c), "_");
    if name.starts_with(|c: char| !c.is_ascii_digit()) { name } else { format!("_{name}") }
}
