//! Schema to text, for engines and for people.

use serde_json::{Map, Value};

use super::parse::namespace_of;
use super::{AvroField, AvroSchema, Id, Kind};

impl AvroSchema {
    /// The schema as JSON that needs no other file.
    pub fn to_json(&self) -> Value {
        Printer { schema: self, is_defined: vec![false; self.types().len()] }.any_type(self.root, "")
    }

    /// A type in a few words, such as `null | array<decimal(9,2)>`.
    pub fn describe(&self, id: Id) -> String {
        let node = &self[id];
        match (&node.kind, node.logical()) {
            (Kind::Fixed(size), Some(logical)) => format!("{logical} in fixed({size})"),
            (_, Some(logical)) => logical.to_string(),
            (Kind::Array(inner) | Kind::Map(inner), _) => {
                format!("{}<{}>", node.kind.word(), self.describe(*inner))
            }
            (Kind::Union(branches), _) => {
                branches.iter().map(|branch| self.describe(*branch)).collect::<Vec<_>>().join(" | ")
            }
            (Kind::Fixed(size), _) => format!("fixed({size}) {}", node.short_name()),
            (Kind::Record(_) | Kind::Enum(_), _) => format!("{} {}", node.kind.word(), node.short_name()),
            (kind, _) => kind.word().to_owned(),
        }
    }
}

struct Printer<'a> {
    schema: &'a AvroSchema,
    is_defined: Vec<bool>,
}

impl<'a> Printer<'a> {
    fn any_type(&mut self, id: Id, mut namespace: &'a str) -> Value {
        let node = &self.schema[id];
        let mut object = Map::new();
        let mut set = |key: &str, value: Value| object.insert(key.to_owned(), value);
        set("type", node.kind.word().into());
        if let Some(name) = &node.name {
            let own = namespace_of(&name.full);
            if std::mem::replace(&mut self.is_defined[id], true) {
                return if own == namespace { node.short_name().into() } else { name.full.clone().into() };
            }
            set("name", node.short_name().into());
            if own != namespace {
                set("namespace", own.into());
            }
            namespace = own;
            if !name.aliases.is_empty() {
                // Without its dot, an alias in no namespace would be given the type's.
                let dot = |alias: &str| if alias.contains('.') || own.is_empty() { "" } else { "." };
                set("aliases", name.aliases.iter().map(|alias| format!("{}{alias}", dot(alias))).collect());
            }
        }
        for (key, value) in &node.attributes {
            set(key, value.clone());
        }
        match &node.kind {
            Kind::Union(branches) => {
                return branches.iter().map(|id| self.any_type(*id, namespace)).collect();
            }
            Kind::Array(items) => set("items", self.any_type(*items, namespace)),
            Kind::Map(values) => set("values", self.any_type(*values, namespace)),
            Kind::Record(fields) => {
                set("fields", fields.iter().map(|field| self.field(field, namespace)).collect())
            }
            Kind::Enum(symbols) => set("symbols", symbols.clone().into()),
            Kind::Fixed(size) => set("size", (*size).into()),
            kind if node.attributes.is_empty() => return kind.word().into(),
            _ => None,
        };
        object.into()
    }

    fn field(&mut self, field: &AvroField, namespace: &'a str) -> Value {
        let mut object = Map::new();
        object.insert("name".to_owned(), field.name.clone().into());
        object.insert("type".to_owned(), self.any_type(field.type_id, namespace));
        object.extend(field.default.clone().map(|default| ("default".to_owned(), default)));
        if !field.aliases.is_empty() {
            object.insert("aliases".to_owned(), field.aliases.clone().into());
        }
        object.extend(field.attributes.clone());
        object.into()
    }
}
