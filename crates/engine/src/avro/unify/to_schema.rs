//! A unified tree as the logical schema that every source becomes.

use super::{Form, Shape, Slot, Unified, tag};
use crate::avro::schema::{AvroType, Kind, Logical};
use crate::path::Segment;
use crate::schema::{Field, Node, Reason, Scalar, Schema, Type};
use crate::target::MAX_DECIMAL_DIGITS;

impl Unified {
    pub fn to_schema(&self) -> Schema {
        Schema { fields: fields(&self.columns) }
    }
}

/// A decimal that is wider than any engine's is a string.
pub fn natural_scalar(leaf: &AvroType) -> Scalar {
    match (leaf.logical(), &leaf.kind) {
        (Some(Logical::Decimal { precision: precision @ ..=MAX_DECIMAL_DIGITS, scale }), _) => {
            Scalar::Decimal { precision: precision as u8, scale: scale as u8 }
        }
        (Some(Logical::Decimal { .. }), _) => Scalar::String,
        (Some(Logical::Date), _) => Scalar::Date,
        (Some(Logical::Timestamp(_) | Logical::LocalTimestamp(_)), _) => Scalar::Timestamp,
        (_, Kind::Boolean) => Scalar::Boolean,
        (_, Kind::Int) => Scalar::Int,
        (_, Kind::Long) => Scalar::BigInt,
        (_, Kind::Float) => Scalar::Float,
        (_, Kind::Double) => Scalar::Double,
        (_, Kind::Bytes | Kind::Fixed(_)) => Scalar::Binary,
        _ => Scalar::String,
    }
}

fn fields(slots: &[Slot]) -> Vec<Field> {
    let field = |slot: &Slot| Field {
        key: Segment::Key(slot.key.clone()),
        node: node(&slot.shape),
        comment: slot.doc.clone(),
    };
    slots.iter().map(field).collect()
}

fn node(shape: &Shape) -> Node {
    let string = || Node::declared(Type::Scalar(Scalar::String));
    let members = shape.members.iter().map(|member| match &member.form {
        Form::Leaf(leaf) => Node::declared(Type::Scalar(natural_scalar(leaf))),
        Form::Array(items) => Node::declared(Type::Array(Box::new(node(items)))),
        Form::Map(values) => Node::declared(Type::Map(Box::new(node(values)))),
        Form::Record(slots) => Node::declared(Type::Struct(fields(slots))),
        Form::Text => string(),
    });
    let mut members: Vec<Node> = members.collect();
    match members.len() {
        0 => Node { reason: Reason::AlwaysNull, ..string() },
        1 => members.remove(0),
        // Every table has a union as this struct, through its view or its converted files.
        _ => {
            let member = |(index, node)| Field { key: Segment::Key(tag(index)), node, comment: None };
            Node::declared(Type::Struct(members.into_iter().enumerate().map(member).collect()))
        }
    }
}
