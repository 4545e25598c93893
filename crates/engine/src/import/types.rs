//! Columns as a statement declares them. Unlike a [`Schema`], they keep `char(2)`, `map<int,…>` and the like.

use std::fmt;

use crate::path::{Path, Segment};
use crate::plan::{Column, SqlType};
use crate::profile::{Evidence, Kind, StringForms};
use crate::render::{indented, sql};
use crate::schema::{Field, Node, Reason, Scalar, Schema, Type};

const LONGEST_INLINE: usize = 72;

/// A column, or a field of a struct.
#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    /// What it reads in a record.
    pub key: Segment,
    pub declared: Declared,
    pub comment: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Declared {
    pub shape: Shape,
    pub reason: Reason,
    pub evidence: Box<Evidence>,
}

#[derive(Clone, Debug)]
pub enum Shape {
    /// As SQL writes it, and the nearest type that holds its values.
    Primitive(String, Scalar),
    JsonText,
    Array(Box<Declared>),
    /// The type of the keys, as SQL writes it, and that of the values.
    Map(String, Box<Declared>),
    Struct(Vec<Member>),
    Union(Vec<Declared>),
}

impl Member {
    pub fn new(name: String, declared: Declared) -> Member {
        Member { key: Segment::Key(name.clone()), name, declared, comment: None }
    }

    /// As a column list has it.
    pub fn definition(&self) -> String {
        self.text(' ', &self.declared.opened_up())
    }

    fn text(&self, separator: char, type_text: &str) -> String {
        let comment = self.comment.as_ref().map(|comment| format!(" COMMENT {}", sql::literal(comment)));
        format!("{}{separator}{type_text}{}", sql::quoted(&self.name), comment.unwrap_or_default())
    }

    /// Visits this member and every member inside it.
    pub fn visit(&mut self, visitor: &mut dyn FnMut(&mut Member)) {
        visitor(self);
        self.declared.visit_members(visitor);
    }

    pub fn of_field(field: &Field) -> Member {
        let Field { key, node, comment } = field.clone();
        Member { name: field.source_name(), key, declared: Declared::of_node(&node), comment }
    }

    pub fn of_column(column: &Column) -> Member {
        let member = Member::new(column.name.clone(), Declared::of_sql(&column.sql_type));
        let key = column.source.segments().last().cloned().unwrap_or(Segment::AnyKey);
        Member { key, comment: column.comment.clone(), ..member }
    }

    pub fn column(&self, parent: &Path) -> Column {
        let source = parent.child(self.key.clone());
        let sql_type = self.declared.sql_type(&source);
        Column { comment: self.comment.clone(), ..Column::new(&self.name, source, sql_type) }
    }
}

pub fn schema(members: &[Member]) -> Schema {
    let field = |member: &Member| Field {
        key: member.key.clone(),
        node: member.declared.node(),
        comment: member.comment.clone(),
    };
    Schema { fields: members.iter().map(field).collect() }
}

impl Declared {
    /// It counts as one value of its kind, so that a planner minds losing its type as it would for data.
    pub fn new(shape: Shape) -> Declared {
        let mut evidence = Box::<Evidence>::default();
        let (kind, example) = match &shape {
            Shape::Primitive(_, Scalar::Boolean) => (Kind::Boolean, None),
            Shape::Primitive(_, Scalar::TinyInt | Scalar::SmallInt | Scalar::Int | Scalar::BigInt) => {
                (Kind::Integer, None)
            }
            Shape::Primitive(_, Scalar::Float | Scalar::Double | Scalar::Decimal { .. }) => {
                (Kind::Fraction, None)
            }
            Shape::Primitive(_, Scalar::Date) => (Kind::String, Some("2000-01-01")),
            Shape::Primitive(_, Scalar::Timestamp) => (Kind::String, Some("2000-01-01 00:00:00")),
            Shape::Primitive(..) | Shape::JsonText | Shape::Union(_) => (Kind::String, Some("text")),
            Shape::Array(_) => (Kind::Array, None),
            Shape::Map(..) | Shape::Struct(_) => (Kind::Object, None),
        };
        evidence.tally.counts[kind as usize] = 1;
        evidence.tally.string_forms =
            example.map(|text| StringForms::of(text.as_bytes())).unwrap_or_default();
        Declared { shape, reason: Reason::Declared, evidence }
    }

    pub fn scalar(scalar: Scalar) -> Declared {
        Declared::new(Shape::Primitive(scalar.to_string(), scalar))
    }

    pub fn of_node(node: &Node) -> Declared {
        let shape = match &node.data_type {
            Type::Scalar(scalar) => Shape::Primitive(scalar.to_string(), *scalar),
            Type::Json => Shape::JsonText,
            Type::Array(element) => Shape::Array(Box::new(Declared::of_node(element))),
            Type::Map(value) => Shape::Map(Scalar::String.to_string(), Box::new(Declared::of_node(value))),
            Type::Struct(fields) => Shape::Struct(fields.iter().map(Member::of_field).collect()),
            Type::Union(branches) => Shape::Union(branches.iter().map(Declared::of_node).collect()),
        };
        Declared { shape, reason: node.reason, evidence: node.evidence.clone() }
    }

    pub fn of_sql(sql_type: &SqlType) -> Declared {
        Declared::new(match sql_type {
            SqlType::Scalar(scalar) => return Declared::scalar(*scalar),
            SqlType::JsonText => Shape::JsonText,
            SqlType::Array(element) => Shape::Array(Box::new(Declared::of_sql(element))),
            SqlType::Map(value) => Shape::Map(Scalar::String.to_string(), Box::new(Declared::of_sql(value))),
            SqlType::Struct(fields) => Shape::Struct(fields.iter().map(Member::of_column).collect()),
            SqlType::Union(branches) => Shape::Union(branches.iter().map(Declared::of_sql).collect()),
        })
    }

    /// The type as SQL, with a line for each field of a long struct.
    fn opened_up(&self) -> String {
        let line = self.to_string();
        match &self.shape {
            _ if line.len() <= LONGEST_INLINE => line,
            Shape::Array(element) => format!("array<{}>", element.opened_up()),
            Shape::Map(key, value) => format!("map<{key},{}>", value.opened_up()),
            Shape::Struct(members) => {
                let field = |member: &Member| member.text(':', &member.declared.opened_up());
                format!("struct<\n{}\n>", indented(&Vec::from_iter(members.iter().map(field)).join(",\n")))
            }
            _ => line,
        }
    }

    fn node(&self) -> Node {
        let data_type = match &self.shape {
            Shape::Primitive(_, scalar) => Type::Scalar(*scalar),
            Shape::JsonText => Type::Json,
            Shape::Array(element) => Type::Array(Box::new(element.node())),
            Shape::Map(_, value) => Type::Map(Box::new(value.node())),
            Shape::Struct(members) => Type::Struct(schema(members).fields),
            Shape::Union(branches) => Type::Union(branches.iter().map(Declared::node).collect()),
        };
        Node { data_type, reason: self.reason, evidence: self.evidence.clone() }
    }

    fn sql_type(&self, path: &Path) -> SqlType {
        match &self.shape {
            Shape::Primitive(_, scalar) => SqlType::Scalar(*scalar),
            Shape::JsonText => SqlType::JsonText,
            Shape::Array(element) => {
                SqlType::Array(Box::new(element.sql_type(&path.child(Segment::Element))))
            }
            Shape::Map(_, value) => SqlType::Map(Box::new(value.sql_type(&path.child(Segment::AnyKey)))),
            Shape::Struct(members) => {
                SqlType::Struct(members.iter().map(|member| member.column(path)).collect())
            }
            Shape::Union(branches) => {
                SqlType::Union(branches.iter().map(|branch| branch.sql_type(path)).collect())
            }
        }
    }

    /// The fields of the struct that this is, or that its arrays and maps hold.
    pub fn fields(&self) -> Option<&[Member]> {
        match &self.shape {
            Shape::Array(inner) | Shape::Map(_, inner) => inner.fields(),
            Shape::Struct(members) => Some(members),
            _ => None,
        }
    }

    pub fn fields_mut(&mut self) -> &mut [Member] {
        match &mut self.shape {
            Shape::Array(inner) | Shape::Map(_, inner) => inner.fields_mut(),
            Shape::Struct(members) => members,
            _ => &mut [],
        }
    }

    pub fn visit_members(&mut self, visitor: &mut dyn FnMut(&mut Member)) {
        self.visit(&mut |inner| {
            if let Shape::Struct(members) = &mut inner.shape {
                members.iter_mut().for_each(&mut *visitor);
            }
        });
    }

    /// Visits this type and every type inside it.
    pub fn visit(&mut self, visitor: &mut dyn FnMut(&mut Declared)) {
        visitor(self);
        match &mut self.shape {
            Shape::Primitive(..) | Shape::JsonText => {}
            Shape::Array(inner) | Shape::Map(_, inner) => inner.visit(visitor),
            Shape::Struct(members) => members.iter_mut().for_each(|member| member.declared.visit(visitor)),
            Shape::Union(branches) => branches.iter_mut().for_each(|branch| branch.visit(visitor)),
        }
    }
}

impl fmt::Display for Declared {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.shape {
            Shape::Primitive(text, _) => out.write_str(text),
            Shape::JsonText => Scalar::String.fmt(out),
            Shape::Array(element) => write!(out, "array<{element}>"),
            Shape::Map(key, value) => write!(out, "map<{key},{value}>"),
            Shape::Struct(members) => {
                let field = |member: &Member| member.text(':', &member.declared.to_string());
                write!(out, "struct<{}>", Vec::from_iter(members.iter().map(field)).join(", "))
            }
            Shape::Union(branches) => {
                write!(
                    out,
                    "uniontype<{}>",
                    Vec::from_iter(branches.iter().map(Declared::to_string)).join(",")
                )
            }
        }
    }
}
