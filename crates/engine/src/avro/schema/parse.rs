//! Text to schema.

use std::io::Read;

use hashbrown::{HashMap, HashSet};
use serde_json::{Map, Value};

use super::{AvroField, AvroSchema, AvroType, Id, Kind, Library, Name};
use crate::limits::{MAX_AVRO_NAME_BYTES, MAX_DEPTH};

pub(super) type Object = Map<String, Value>;

/// A schema's JSON, however it was saved: with a byte order mark, with the comments that Java allows, or as a
/// string, alone or inside a schema registry's answer.
pub fn document(text: &str) -> serde_json::Result<Value> {
    let mut bare = Vec::with_capacity(text.len());
    json_comments::StripComments::new(text.trim_start_matches('\u{feff}').as_bytes())
        .read_to_end(&mut bare)
        .map_err(serde_json::Error::io)?;
    let value: Value = serde_json::from_slice(&bare)?;
    let wrapped = if value.get("type").is_none() { value.get("schema").unwrap_or(&value) } else { &value };
    match wrapped.as_str().filter(|inner| inner.trim_start().starts_with(['{', '['])) {
        Some(inner) => serde_json::from_str(inner),
        None => Ok(value),
    }
}

/// What is wrong with a text that [`document`] refuses, to follow its subject.
pub fn json_fault(error: &serde_json::Error) -> String {
    match error.to_string() {
        // serde_json has no other way to tell this error.
        text if text.starts_with("recursion limit") => {
            "nests deeper than the limit of 127 levels of JSON, which hold about 30 of records".to_owned()
        }
        text => format!("is not valid JSON: {text}"),
    }
}

/// The schema, and the documents of the library that it took a type from. The error is the cause in words.
pub fn parse(value: &Value, library: &Library, folder: &str) -> Result<(AvroSchema, Vec<usize>), String> {
    if has_long_name(value) {
        return Err(format!("a name is longer than the limit of {MAX_AVRO_NAME_BYTES} bytes"));
    }
    let mut parser = Parser {
        schema: AvroSchema::default(),
        library,
        names: HashMap::new(),
        borrowed: HashSet::new(),
        lenders: Vec::new(),
        folder,
        depth: 0,
    };
    parser.schema.root = parser.any_type(value, "")?;
    Ok((parser.schema, parser.lenders))
}

impl AvroSchema {
    /// A schema that stands alone.
    pub fn parse(text: &str) -> Result<AvroSchema, String> {
        let value = document(text).map_err(|error| format!("it {}", json_fault(&error)))?;
        parse(&value, &Library::default(), "").map(|(schema, _)| schema)
    }
}

struct Parser<'a> {
    schema: AvroSchema,
    library: &'a Library<'a>,
    folder: &'a str,
    names: HashMap<String, Id>,
    borrowed: HashSet<String>,
    lenders: Vec<usize>,
    depth: usize,
}

impl Parser<'_> {
    fn any_type(&mut self, value: &Value, namespace: &str) -> Result<Id, String> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(format!("types are nested more than {MAX_DEPTH} deep"));
        }
        let id = match value {
            Value::String(name) => self.by_name(name, namespace),
            Value::Array(branches) => self.union(branches, namespace),
            Value::Object(object) => self.object(object, namespace),
            other => Err(format!("{other} is not a type")),
        };
        self.depth -= 1;
        id
    }

    fn by_name(&mut self, name: &str, namespace: &str) -> Result<Id, String> {
        if let Some(kind) = primitive(name) {
            return Ok(self.schema.add(kind));
        }
        let candidates = [qualified(name, namespace), name.to_owned()];
        if let Some(id) = candidates.iter().find_map(|full| self.names.get(full)) {
            return Ok(*id);
        }
        let library = self.library;
        let (full, definition) =
            candidates.iter().find_map(|full| Some((full, library.find(full, self.folder)?))).ok_or_else(
                || format!("the type {name} is not defined. If another .avsc file has it, add that file"),
            )?;
        self.lenders.push(definition.document);
        let id = self.object(definition.object, &definition.namespace)?;
        self.borrowed.insert(full.clone());
        Ok(id)
    }

    fn union(&mut self, branches: &[Value], namespace: &str) -> Result<Id, String> {
        let mut ids = Vec::new();
        let mut seen = HashSet::new();
        for branch in branches {
            let id = self.any_type(branch, namespace)?;
            if matches!(self.schema[id].kind, Kind::Union(_)) {
                return Err("a union holds another union".to_owned());
            }
            if !seen.insert(self.schema[id].full_name().to_owned()) {
                return Err(format!("a union holds {} twice", self.schema[id].full_name()));
            }
            ids.push(id);
        }
        Ok(self.schema.add(Kind::Union(ids)))
    }

    fn object(&mut self, object: &Object, namespace: &str) -> Result<Id, String> {
        let word = match required(object, "type")? {
            Value::String(word) => word.as_str(),
            _ => return Err("\"type\" must be a name here, and not another type written out".to_owned()),
        };
        let kind = match word {
            "record" | "error" | "enum" | "fixed" => return self.named(word, object, namespace),
            "array" => Kind::Array(self.any_type(required(object, "items")?, namespace)?),
            "map" => Kind::Map(self.any_type(required(object, "values")?, namespace)?),
            _ => match primitive(word) {
                Some(kind) => kind,
                None => return self.by_name(word, namespace),
            },
        };
        Ok(self
            .schema
            .add(AvroType { attributes: others(object, &["type", "items", "values"]), ..kind.into() }))
    }

    fn named(&mut self, word: &str, object: &Object, namespace: &str) -> Result<Id, String> {
        let full =
            defined_name(object, namespace).ok_or_else(|| format!("a type of kind {word} has no name"))?;
        if let Some(id) = self.names.get(&full) {
            return self.borrowed.contains(&full).then_some(*id).ok_or(format!("{full} is defined twice"));
        }
        let inner = namespace_of(&full).to_owned();
        let aliases = strings(object, "aliases")?.iter().map(|alias| qualified(alias, &inner)).collect();
        let attributes =
            others(object, &["type", "name", "namespace", "aliases", "fields", "symbols", "size"]);
        let name = Some(Name { full: full.clone(), aliases });
        // It is known before its fields are, since they may refer to it.
        let id = self.schema.add(AvroType { kind: Kind::Record(Vec::new()), name, attributes });
        self.names.insert(full.clone(), id);
        self.schema[id].kind = match word {
            "enum" => {
                let symbols = required(object, "symbols").and_then(|_| strings(object, "symbols"))?;
                distinct(symbols.iter(), "symbol", &full)?;
                Kind::Enum(symbols)
            }
            "fixed" => {
                let size = required(object, "size")?.as_u64().and_then(|size| i32::try_from(size).ok());
                Kind::Fixed(
                    size.ok_or_else(|| format!("the size of {full} is not a number of bytes"))? as usize
                )
            }
            _ => {
                let fields = required(object, "fields")?.as_array().ok_or("\"fields\" is not an array")?;
                let fields: Vec<AvroField> =
                    fields.iter().map(|field| self.field(field, &inner)).collect::<Result<_, _>>()?;
                distinct(fields.iter().map(|field| &field.name), "field", &full)?;
                Kind::Record(fields)
            }
        };
        Ok(id)
    }

    fn field(&mut self, value: &Value, namespace: &str) -> Result<AvroField, String> {
        let object = value.as_object().ok_or("a field is not an object")?;
        let name = object.get("name").and_then(Value::as_str).ok_or("a field has no name")?;
        let type_id =
            required(object, "type").and_then(|value| self.any_type(value, namespace)).map_err(|cause| {
                match cause.strip_prefix("in field ") {
                    Some(rest) => format!("in field {name}.{rest}"),
                    None => format!("in field {name}, {cause}"),
                }
            })?;
        Ok(AvroField {
            name: name.to_owned(),
            type_id,
            default: object.get("default").cloned(),
            aliases: strings(object, "aliases")?,
            attributes: others(object, &["name", "type", "default", "aliases"]),
        })
    }
}

fn primitive(word: &str) -> Option<Kind> {
    let kinds = [
        Kind::Null,
        Kind::Boolean,
        Kind::Int,
        Kind::Long,
        Kind::Float,
        Kind::Double,
        Kind::Bytes,
        Kind::String,
    ];
    kinds.into_iter().find(|kind| kind.word() == word)
}

pub(super) fn has_long_name(value: &Value) -> bool {
    let is_long = |key| value[key].as_str().is_some_and(|name| name.len() > MAX_AVRO_NAME_BYTES);
    match value {
        Value::Array(items) => items.iter().any(has_long_name),
        Value::Object(_) => {
            ["name", "namespace"].into_iter().any(is_long)
                || ["type", "fields", "items", "values"].iter().any(|key| has_long_name(&value[key]))
        }
        _ => false,
    }
}

pub(super) fn defined_name(object: &Object, namespace: &str) -> Option<String> {
    let text = |key| object.get(key).and_then(Value::as_str);
    text("type").filter(|word| matches!(*word, "record" | "error" | "enum" | "fixed"))?;
    Some(qualified(text("name")?, text("namespace").unwrap_or(namespace)))
}

fn qualified(name: &str, namespace: &str) -> String {
    match name.contains('.') || namespace.is_empty() {
        true => name.trim_start_matches('.').to_owned(),
        false => format!("{namespace}.{name}"),
    }
}

pub(super) fn namespace_of(full_name: &str) -> &str {
    full_name.rsplit_once('.').map_or("", |(namespace, _)| namespace)
}

fn required<'a>(object: &'a Object, key: &str) -> Result<&'a Value, String> {
    object.get(key).ok_or_else(|| format!("\"{key}\" is missing"))
}

fn strings(object: &Object, key: &str) -> Result<Vec<String>, String> {
    let Some(value) = object.get(key).filter(|value| !value.is_null()) else { return Ok(Vec::new()) };
    let texts =
        value.as_array().and_then(|items| items.iter().map(|item| Some(item.as_str()?.to_owned())).collect());
    texts.ok_or_else(|| format!("\"{key}\" is not an array of strings"))
}

fn others(object: &Object, known: &[&str]) -> Object {
    let kept = object.iter().filter(|(key, _)| !known.contains(&key.as_str()));
    kept.map(|(key, value)| (key.clone(), value.clone())).collect()
}

fn distinct<'a>(mut names: impl Iterator<Item = &'a String>, what: &str, owner: &str) -> Result<(), String> {
    let mut seen = HashSet::new();
    names
        .find(|name| !seen.insert(*name))
        .map_or(Ok(()), |name| Err(format!("{owner} has the {what} {name} twice")))
}
