//! The edits that a JSON reader makes by itself, once the schema says so.

use super::{kinds, risk};
use crate::edits::{Change, Edits, FieldEdits, MixedKinds, Role, Shape, Slot};
use crate::path::Path;
use crate::profile::{Kind, Tally};
use crate::schema::{Field, Node, Reason, Scalar, Schema, Type};
use crate::target::{Names, is_numbered_column};

pub fn as_read(schema: &Schema, edits: &Edits, reads_unions: bool) -> Schema {
    let mut read = schema.clone();
    if *edits != Edits::default() {
        Reading { edits, reads_unions }.fields(&mut read.fields, &Path::default());
    }
    read
}

pub fn comment(field: Option<&FieldEdits>) -> Option<String> {
    Some(crate::target::fitted_comment(field?.comment.as_ref()?).to_owned())
}

struct Reading<'a> {
    edits: &'a Edits,
    reads_unions: bool,
}

impl Reading<'_> {
    fn fields(&self, fields: &mut Vec<Field>, parent: &Path) {
        let path_of = |field: &Field| parent.child(field.key.clone());
        let is_unused = |field: &Field| {
            let path = path_of(field);
            self.edits.of(&path, Role::Original).is_some_and(|field| field.left_out)
                && !self.edits.added().any(|added| added.path.starts_with(&path))
                && !may_be_taken_for_another(field, fields)
        };
        let unused: Vec<bool> = fields.iter().map(is_unused).collect();
        // No struct may be empty, so its last fields go together with it.
        if unused.contains(&false) {
            let mut unused = unused.into_iter();
            fields.retain(|_| unused.next() == Some(false));
        }
        for field in fields.iter_mut() {
            let path = path_of(field);
            let edits = self.edits.of(&path, Role::Original);
            field.comment = comment(edits).or(field.comment.take());
            if edits.is_some_and(|edits| edits.shape == Some(Shape::Json)) && !is_scalar(&field.node) {
                field.node.evidence.tally.long_fractions =
                    field.node.sum(&|it| it.evidence.tally.long_fractions);
                (field.node.data_type, field.node.reason) = (Type::Json, Reason::Edited);
            } else {
                self.node(&mut field.node, &path, &path);
            }
        }
        self.edits.arrange(parent, fields, |field| {
            let name = self.edits.of(&path_of(field), Role::Original).and_then(|field| field.name.clone());
            (Slot::original(&path_of(field)), name.unwrap_or_else(|| field.source_name()))
        });
    }

    /// `owner` is the field that holds the node, in its arrays and maps.
    fn node(&self, node: &mut Node, path: &Path, owner: &Path) {
        match &mut node.data_type {
            Type::Array(element) => self.node(element, &path.element(), owner),
            Type::Map(value) => self.node(value, &path.child(crate::Segment::AnyKey), owner),
            Type::Struct(fields) => self.fields(fields, path),
            _ => match self.edits.choice(self.edits.of(owner, Role::Original), node) {
                // Another column needs the values as they are, which only text keeps.
                choice
                    if self.edits.added().any(|added| added.path == *owner)
                        && choice != Some((Scalar::String, None)) => {}
                Some((to, None)) if node.data_type != Type::Json && is_read_as_cast(node, to) => {
                    (node.data_type, node.reason) = (Type::Scalar(to), Reason::Edited);
                }
                None if node.reason == Reason::MixedKinds
                    && self.reads_unions
                    && self.edits.mixed_kinds_at(owner) == MixedKinds::Union =>
                {
                    if let Some(branches) = kinds::branches(&node.evidence) {
                        node.data_type = Type::Union(branches.map(Type::Scalar).map(Node::declared).into());
                    }
                }
                _ => {}
            },
        }
    }
}

/// Hive's SerDes skip a key that is not declared, unless they take it for a position or, ignoring case, for a sibling.
pub fn may_be_taken_for_another(field: &Field, siblings: &[Field]) -> bool {
    let key = field.source_name();
    let clashes = |other: &Field| {
        other.key != field.key && !Names::are_distinct([key.as_str(), &other.source_name()].into_iter())
    };
    is_numbered_column(&key) || key.parse::<i64>().is_ok() || siblings.iter().any(clashes)
}

fn is_scalar(node: &Node) -> bool {
    matches!(node.data_type, Type::Scalar(_))
}

/// Whether every SerDe reads all the values seen into this type, as a cast would.
fn is_read_as_cast(node: &Node, to: Scalar) -> bool {
    let tally: &Tally = &node.evidence.tally;
    let fits = || risk::of(tally, &Change { transform: None, to, time_digits: 9 }).is_nil();
    let only_finite_numbers = tally.numbers() == tally.non_null() && tally.count(Kind::NonFinite) == 0;
    match to {
        _ if node.data_type == Type::Scalar(to) => true,
        Scalar::Binary => false,
        Scalar::String => true,
        // The table also reads the files that a project has accepted, of which only the type is known.
        _ if node.evidence.had_misfits => false,
        Scalar::Varchar(_) => fits(),
        _ if !node.reason.is_guess()
            && !matches!(node.data_type, Type::Scalar(own) if own.is_number() == to.is_number()) =>
        {
            false
        }
        _ if tally.non_null() == 0 => node.reason.is_guess() || to.is_number(),
        Scalar::Float | Scalar::Double => only_finite_numbers,
        // Rounding up can add a digit.
        Scalar::Decimal { precision, scale } => {
            only_finite_numbers && (fits() || risk::whole_digits(tally) < u32::from(precision - scale))
        }
        _ => to.integer_range().is_some() && tally.count(Kind::Integer) == tally.non_null() && fits(),
    }
}
