//! Avro schemas as they are written, faults included.
//!
//! The `apache-avro` crate refuses a schema with a bad default or an illegal name, and forgets a logical type
//! that it finds wanting. Files with all of these exist, engines read them, and we have to report them.

mod defaults;
mod library;
mod logical;
mod parse;
mod print;

use std::ops::{Index, IndexMut};

use serde_json::{Map, Value};

pub use defaults::DefaultFit;
pub use library::Library;
pub use logical::{Logical, Unit};
pub use parse::{document, json_fault, parse};

/// The attribute in which a field of converted files keeps a name that it could not have.
pub const SOURCE_NAME: &str = "sourceName";

/// A graph of types. A named type is one node however often it is used, so recursion is a cycle.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AvroSchema {
    nodes: Vec<AvroType>,
    pub root: Id,
}

/// A type within one schema. Parsing the same text gives the same ids.
pub type Id = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AvroType {
    pub kind: Kind,
    /// Records, enums and fixed types have one.
    pub name: Option<Name>,
    /// Every other attribute, such as `doc`, `logicalType` and an enum's `default`.
    pub attributes: Map<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Null,
    Boolean,
    Int,
    Long,
    Float,
    Double,
    Bytes,
    String,
    Array(Id),
    Map(Id),
    Union(Vec<Id>),
    Record(Vec<AvroField>),
    Enum(Vec<String>),
    Fixed(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    pub full: String,
    /// Full names too.
    pub aliases: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct AvroField {
    pub name: String,
    pub type_id: Id,
    pub default: Option<Value>,
    pub aliases: Vec<String>,
    pub attributes: Map<String, Value>,
}

impl AvroSchema {
    pub fn add(&mut self, node: impl Into<AvroType>) -> Id {
        self.nodes.push(node.into());
        self.nodes.len() - 1
    }

    pub fn types(&self) -> &[AvroType] {
        &self.nodes
    }

    /// The branches of a union, or else the type itself.
    pub fn branches(&self, id: Id) -> Vec<Id> {
        match &self[id].kind {
            Kind::Union(branches) => branches.clone(),
            _ => vec![id],
        }
    }

    pub fn non_null(&self, id: Id) -> Vec<Id> {
        self.branches(id).into_iter().filter(|branch| self[*branch].kind != Kind::Null).collect()
    }

    pub fn is_nullable(&self, id: Id) -> bool {
        self.branches(id).iter().any(|branch| self[*branch].kind == Kind::Null)
    }

    /// Whether Hive sees a `uniontype` here, as it does for every union but that of null and one type.
    pub fn is_uniontype(&self, id: Id) -> bool {
        matches!(&self[id].kind, Kind::Union(branches) if branches.len() != 2 || !self.is_nullable(id))
    }

    /// With the names that converted files had to change put back, legal or not.
    pub fn with_source_names(&self) -> AvroSchema {
        let mut schema = self.clone();
        for node in &mut schema.nodes {
            let Kind::Record(fields) = &mut node.kind else { continue };
            for field in fields {
                if let Some(Value::String(name)) = field.attributes.shift_remove(SOURCE_NAME) {
                    field.name = name;
                }
            }
        }
        schema
    }

    pub fn is_recursive(&self) -> bool {
        // Types that refer to nothing are peeled off until only cycles, and what leads to them, remain.
        let mut users = vec![Vec::new(); self.nodes.len()];
        let mut waiting = vec![0; self.nodes.len()];
        for (id, node) in self.nodes.iter().enumerate() {
            let children = node.children();
            waiting[id] = children.len();
            children.into_iter().for_each(|child| users[child].push(id));
        }
        let mut finite: Vec<Id> = (0..self.nodes.len()).filter(|id| waiting[*id] == 0).collect();
        while let Some(id) = finite.pop() {
            for &user in &users[id] {
                waiting[user] -= 1;
                finite.extend((waiting[user] == 0).then_some(user));
            }
        }
        waiting[self.root] > 0
    }
}

impl AvroType {
    pub fn named(kind: Kind, full: impl Into<String>) -> AvroType {
        AvroType { name: Some(Name { full: full.into(), aliases: Vec::new() }), ..kind.into() }
    }

    pub fn fields(&self) -> &[AvroField] {
        match &self.kind {
            Kind::Record(fields) => fields,
            _ => &[],
        }
    }

    pub fn children(&self) -> Vec<Id> {
        match &self.kind {
            Kind::Array(inner) | Kind::Map(inner) => vec![*inner],
            Kind::Union(branches) => branches.clone(),
            _ => self.fields().iter().map(|field| field.type_id).collect(),
        }
    }

    /// What tells it from the other branches of a union: its name, or else its kind.
    pub fn full_name(&self) -> &str {
        self.name.as_ref().map_or(self.kind.word(), |name| &name.full)
    }

    pub fn short_name(&self) -> &str {
        self.full_name().rsplit('.').next().unwrap_or_default()
    }

    pub fn has_alias(&self, full_name: &str) -> bool {
        self.name.iter().flat_map(|name| &name.aliases).any(|alias| alias == full_name)
    }

    /// The specification's test of whether this type, as a reader, is the writer's.
    pub fn answers_to(&self, writer: &AvroType) -> bool {
        self.short_name() == writer.short_name() || self.has_alias(writer.full_name())
    }

    pub fn is_same_kind(&self, other: &AvroType) -> bool {
        self.kind.word() == other.kind.word()
    }
}

impl Kind {
    pub fn word(&self) -> &'static str {
        match self {
            Kind::Null => "null",
            Kind::Boolean => "boolean",
            Kind::Int => "int",
            Kind::Long => "long",
            Kind::Float => "float",
            Kind::Double => "double",
            Kind::Bytes => "bytes",
            Kind::String => "string",
            Kind::Array(_) => "array",
            Kind::Map(_) => "map",
            Kind::Union(_) => "union",
            Kind::Record(_) => "record",
            Kind::Enum(_) => "enum",
            Kind::Fixed(_) => "fixed",
        }
    }

    /// Whether a reader of this kind takes a writer's other kind.
    pub fn is_promotion_of(&self, writer: &Kind) -> bool {
        matches!(
            (writer, self),
            (Kind::Int, Kind::Long | Kind::Float | Kind::Double)
                | (Kind::Long, Kind::Float | Kind::Double)
                | (Kind::Float, Kind::Double)
                | (Kind::String, Kind::Bytes)
                | (Kind::Bytes, Kind::String)
        )
    }
}

impl AvroField {
    pub fn doc(&self) -> Option<&str> {
        self.attributes.get("doc").and_then(Value::as_str)
    }
}

/// Whether Java takes this as the name of a field, a symbol or a type without its namespace.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_numeric()) && text.chars().all(is_name_character)
}

/// A legal name like the text: `log.level` gives `log_level`.
pub fn legal_name(text: &str) -> String {
    let name = text.replace(|character| !is_name_character(character), "_");
    if is_name(&name) { name } else { format!("_{name}") }
}

fn is_name_character(character: char) -> bool {
    crate::render::sql::is_word_character(character) || crate::target::is_old_letter(character)
}

impl From<Kind> for AvroType {
    fn from(kind: Kind) -> AvroType {
        AvroType { kind, name: None, attributes: Map::new() }
    }
}

impl Index<Id> for AvroSchema {
    type Output = AvroType;

    fn index(&self, id: Id) -> &AvroType {
        &self.nodes[id]
    }
}

impl IndexMut<Id> for AvroSchema {
    fn index_mut(&mut self, id: Id) -> &mut AvroType {
        &mut self.nodes[id]
    }
}
