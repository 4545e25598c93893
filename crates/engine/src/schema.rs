//! The logical type tree that every source becomes, before any engine is considered.

use crate::path::Segment;
use crate::profile::Evidence;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Schema {
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// The name in the source, exactly as written.
    pub key: Segment,
    pub node: Node,
    pub comment: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub data_type: Type,
    pub reason: Reason,
    /// What a scan saw here. A source that declares its types leaves it empty.
    pub evidence: Box<Evidence>,
}

/// Every type is nullable, and a map's keys are strings.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Scalar(Scalar),
    /// Any JSON value, kept as text.
    Json,
    Array(Box<Node>),
    Map(Box<Node>),
    Struct(Vec<Field>),
    Union(Vec<Node>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Boolean,
    TinyInt,
    SmallInt,
    Int,
    BigInt,
    Float,
    Double,
    Decimal {
        precision: u8,
        scale: u8,
    },
    String,
    /// Only ever chosen by the user, since it cuts longer text short.
    Varchar(u16),
    Binary,
    Date,
    Timestamp,
    /// Hive's `timestamp with local time zone`, through which the connector reads a BigQuery TIMESTAMP.
    Instant,
}

/// The rule that chose a node's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The source's own schema says so.
    Declared,
    /// Every value is of this kind.
    Observed,
    AlwaysNull,
    AlwaysEmpty,
    MixedKinds,
    TooManyDigits,
    KeysAreData,
    /// The user chose it.
    Edited,
    /// The project's accepted schema is wider than what was seen.
    Accepted,
}

impl Node {
    pub fn declared(data_type: Type) -> Node {
        Node { data_type, reason: Reason::Declared, evidence: Box::default() }
    }

    pub fn children(&self) -> Vec<(Segment, &Node)> {
        match &self.data_type {
            Type::Array(element) => vec![(Segment::Element, element)],
            Type::Map(value) => vec![(Segment::AnyKey, value)],
            Type::Struct(fields) => fields.iter().map(|field| (field.key.clone(), &field.node)).collect(),
            Type::Scalar(_) | Type::Json | Type::Union(_) => Vec::new(),
        }
    }

    /// The sum of a measure over this node and all below it.
    pub fn sum(&self, measure: &impl Fn(&Node) -> u64) -> u64 {
        measure(self)
            + match &self.data_type {
                Type::Array(inner) | Type::Map(inner) => inner.sum(measure),
                Type::Struct(fields) => fields.iter().map(|field| field.node.sum(measure)).sum(),
                Type::Union(branches) => branches.iter().map(|branch| branch.sum(measure)).sum(),
                Type::Scalar(_) | Type::Json => 0,
            }
    }

    /// The node inside any arrays.
    pub fn in_arrays(&self) -> &Node {
        if let Type::Array(element) = &self.data_type { element.in_arrays() } else { self }
    }

    /// The node inside any arrays and maps.
    pub fn innermost(&self) -> &Node {
        match &self.data_type {
            Type::Array(inner) | Type::Map(inner) => inner.innermost(),
            _ => self,
        }
    }
}

impl Field {
    /// The key, or for a record that is an array, a name for the position.
    pub fn source_name(&self) -> String {
        match &self.key {
            Segment::Key(key) => key.clone(),
            Segment::Position(position) => format!("col_{}", position + 1),
            Segment::Element | Segment::AnyKey => "items".to_owned(),
        }
    }
}

impl Reason {
    pub fn is_guess(self) -> bool {
        matches!(self, Reason::AlwaysNull | Reason::AlwaysEmpty)
    }
}
