//! The user's choices about columns and fields. They are keyed by source path, so they outlive new data.

mod edit;
mod pattern;
mod transform;
mod types;

use serde::{Deserialize, Serialize};

pub use edit::Edit;
pub(crate) use pattern::{MONTHS, Pattern, Piece, Unit};
pub use transform::{Change, DecimalMark, EpochUnit, Share, Transform};
pub use types::SUGGESTED_TYPES;

use crate::choice::choice;
use crate::path::Path;
use crate::schema::{Node, Scalar, Type};
use crate::sorting::Sorting;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Edits {
    /// Ordered by path and role.
    pub fields: Vec<FieldEdits>,
    pub type_rules: Vec<TypeRule>,
    pub mixed_kinds: MixedKinds,
    pub sort: Sort,
    /// Ordered by parent.
    pub orders: Vec<Order>,
}

/// One column or field of the result. Several can draw on one path.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Slot {
    pub path: Path,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// The field where it lies.
    #[default]
    Original,
    /// A further column, filled from a path at any depth. They are numbered from 1 for each path.
    Added(u32),
    /// The values of one kind, from a path with mixed kinds.
    Kind(Share),
}

/// All that the user chose for one slot. Types and transforms reach through arrays and maps to what they hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FieldEdits {
    pub path: Path,
    pub role: Role,
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub data_type: Option<Scalar>,
    pub transform: Option<Transform>,
    pub shape: Option<Shape>,
    pub mixed_kinds: Option<MixedKinds>,
    pub comment: Option<String>,
    pub left_out: bool,
}

/// Every field of one type gets another, unless it has a type or transform of its own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TypeRule {
    pub every: Scalar,
    #[serde(rename = "as")]
    pub becomes: Scalar,
}

/// The fields of one struct, or with the empty path the columns. Any that it does not list follow those that it does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Order {
    pub parent: Path,
    pub slots: Vec<Slot>,
}

choice! {
    Shape {
        Struct = ("struct", "Struct"),
        Map = ("map", "Map"),
        Json = ("json", "JSON text"),
    }
}

choice! {
    /// What becomes of a path that holds values of several kinds.
    #[derive(Default)]
    MixedKinds {
        #[default]
        Lossless = ("lossless", "Keep every value, and report it"),
        Text = ("text", "Text"),
        Columns = ("columns", "A column for each kind"),
        Union = ("union", "uniontype, where the SerDe reads it"),
        Fail = ("fail", "Fail"),
    }
}

choice! {
    #[derive(Default)]
    Sort {
        #[default]
        Source = ("source", "In source order"),
        Name = ("name", "By name"),
    }
}

impl Slot {
    pub fn original(path: &Path) -> Slot {
        Slot { path: path.clone(), role: Role::Original }
    }
}

impl FieldEdits {
    pub fn slot(&self) -> Slot {
        Slot { path: self.path.clone(), role: self.role }
    }
}

impl Edits {
    pub fn of(&self, path: &Path, role: Role) -> Option<&FieldEdits> {
        self.position(path, role).ok().map(|index| &self.fields[index])
    }

    fn position(&self, path: &Path, role: Role) -> Result<usize, usize> {
        self.fields.binary_search_by(|field| (&field.path, field.role).cmp(&(path, role)))
    }

    /// Restores the order that lookups rely on, which a file that was edited by hand may lack.
    pub(crate) fn put_in_order(&mut self) {
        self.fields.order_by_key(FieldEdits::slot);
        self.orders.order_by(|one, other| one.parent.cmp(&other.parent));
    }

    /// Checks the edits of a file that may have been written by hand. `tags[]` is taken for `tags`.
    pub(crate) fn tidy(&mut self) -> Result<(), String> {
        self.fields.iter_mut().for_each(|field| field.path = field.path.owner());
        self.put_in_order();
        match self.fields.windows(2).find(|pair| pair[0].slot() == pair[1].slot()) {
            Some(pair) => Err(format!("edits.fields has two entries for {}. Join them", pair[0].path)),
            None if self.fields.iter().any(|field| field.path.segments().is_empty()) => {
                Err("an entry of edits.fields has no path".to_owned())
            }
            None => Ok(()),
        }
    }

    /// The same edits, for a design that reports mixed kinds where these would fail on them.
    pub fn without_failing(&self) -> Edits {
        let mut edits = self.clone();
        let own = edits.fields.iter_mut().filter_map(|field| field.mixed_kinds.as_mut());
        own.chain([&mut edits.mixed_kinds])
            .filter(|how| **how == MixedKinds::Fail)
            .for_each(|how| *how = MixedKinds::Lossless);
        edits
    }

    pub(crate) fn added(&self) -> impl Iterator<Item = &FieldEdits> {
        self.fields.iter().filter(|field| matches!(field.role, Role::Added(_)))
    }

    pub(crate) fn shape(&self, path: &Path) -> Option<Shape> {
        self.of(path, Role::Original)?.shape
    }

    pub(crate) fn mixed_kinds_at(&self, path: &Path) -> MixedKinds {
        self.of(path, Role::Original).and_then(|field| field.mixed_kinds).unwrap_or(self.mixed_kinds)
    }

    /// Whether the path, or one above it, is left out.
    pub(crate) fn leaves_out(&self, path: &Path) -> bool {
        path.ancestors().any(|path| self.of(&path, Role::Original).is_some_and(|field| field.left_out))
    }

    /// The type and transform that the user chose for the values inside a field, by an edit or a rule.
    pub(crate) fn choice(
        &self,
        field: Option<&FieldEdits>,
        node: &Node,
    ) -> Option<(Scalar, Option<Transform>)> {
        match field {
            Some(FieldEdits { data_type, transform: Some(transform), .. }) => {
                Some((data_type.unwrap_or(transform.result()), Some(transform.clone())))
            }
            Some(FieldEdits { data_type: Some(data_type), .. }) => Some((*data_type, None)),
            _ => {
                let applies = |rule: &&TypeRule| match (&node.innermost().data_type, rule.every) {
                    (Type::Scalar(Scalar::Decimal { .. }), Scalar::Decimal { .. }) => true,
                    (own, every) => *own == Type::Scalar(every),
                };
                self.type_rules.iter().find(applies).map(|rule| (rule.becomes, None))
            }
        }
    }

    /// Puts the fields of one struct in the user's order. `identify` gives each one's slot and name.
    pub(crate) fn arrange<T>(&self, parent: &Path, items: &mut [T], identify: impl Fn(&T) -> (Slot, String)) {
        if self.sort == Sort::Name {
            items.order_by_key(|item| identify(item).1.to_lowercase());
        }
        if let Some(order) = self.orders.iter().find(|order| order.parent == *parent) {
            let ranks: hashbrown::HashMap<&Slot, usize> = order.slots.iter().zip(0..).collect();
            items.order_by_key(|item| ranks.get(&identify(item).0).copied().unwrap_or(usize::MAX));
        }
    }
}
