//! Walks the planned columns beside the schema, and gives each the expression that makes its edits.

use hashbrown::{HashMap, HashSet};

use super::{kinds, lift};
use crate::choice::Choice;
use crate::edits::{Change, Edits, FieldEdits, MixedKinds, Role, Slot};
use crate::error::Error;
use crate::path::{Path, Segment};
use crate::plan::{Column, SqlType};
use crate::render::sql::quoted;
use crate::schema::{Field, Node, Reason, Schema, Type};
use crate::target::{Names, Position, Reach, Target};

/// A column, and the expression that fills it.
pub type Filled = (Column, String);

pub struct Walker<'a> {
    pub edits: &'a Edits,
    pub schema: &'a Schema,
    pub target: &'static Target,
    pub reach: Reach,
    pub time_digits: u32,
    /// The reader has already put the fields in the user's order.
    is_in_order: bool,
    pub reached: HashSet<Slot>,
    pub refusals: Vec<(Slot, Refusal)>,
    pub changes: Vec<(Slot, Change, &'a Node)>,
    /// Each path with mixed kinds that stays in one column.
    pub mixed: Vec<Path>,
}

pub enum Refusal {
    /// No view of this engine can make the edit there.
    OutOfReach,
    /// A clause that says why.
    Because(String),
}

/// An expression for a value, unless the value lies where no expression reaches.
pub type Place<'a> = Option<&'a str>;

impl<'a> Walker<'a> {
    pub fn new(edits: &'a Edits, schema: &'a Schema, target: &'static Target, is_in_order: bool) -> Self {
        Walker {
            edits,
            schema,
            target,
            reach: target.reach,
            time_digits: target.json.times.digits,
            is_in_order,
            reached: HashSet::new(),
            refusals: Vec::new(),
            changes: Vec::new(),
            mixed: Vec::new(),
        }
    }

    /// The columns that the user queries, and whether they need a view.
    pub fn columns(&mut self, planned: &[Column]) -> Result<(Vec<Filled>, bool), Error> {
        let row = (self.reach != Reach::Nowhere).then_some("");
        let (columns, is_changed) = self.fields(planned, &self.schema.fields, &Path::default(), row);
        match columns.is_empty() {
            true => Err(Error::Usage("every column is left out, and a table needs one".to_owned())),
            false => Ok((columns, is_changed)),
        }
    }

    pub(super) fn fields(
        &mut self,
        planned: &[Column],
        fields: &'a [Field],
        parent: &Path,
        place: Place,
    ) -> (Vec<Filled>, bool) {
        let nodes: HashMap<&Segment, &Node> = fields.iter().map(|field| (&field.key, &field.node)).collect();
        let left_out =
            self.edits.fields.iter().filter(|field| field.left_out && field.path.parent() == *parent);
        self.reached.extend(left_out.map(FieldEdits::slot));
        let reference = |column: &Column| match place {
            Some("") | None => quoted(&column.name),
            Some(parent) => format!("{parent}.{}", quoted(&column.name)),
        };
        let mut filled = Vec::new();
        for column in planned {
            let expression = reference(column);
            match column.source.segments().last().and_then(|key| nodes.get(key)) {
                Some(node) => filled.extend(self.field(column, node, place.and(Some(&expression)))),
                None => filled.push((column.clone(), expression)),
            }
        }
        let is_top = parent.segments().is_empty();
        for added in self.edits.added().filter(|_| is_top) {
            filled.extend(self.added(added, planned, place));
        }
        self.name(&mut filled, if is_top { Position::Column } else { Position::Field }, place.is_some());

        let is_same = |filled: &[Filled]| {
            let is_same = |((new, expression), old): (&Filled, &Column)| {
                new.name == old.name
                    && *expression == reference(old)
                    && (!is_top || new.comment == old.comment)
            };
            filled.len() == planned.len() && filled.iter().zip(planned).all(is_same)
        };
        if place.is_some() && !(self.is_in_order && is_same(&filled)) {
            self.edits.arrange(parent, &mut filled, |(column, _)| (column.slot(), column.name.clone()));
        } else if !self.is_in_order && self.edits.orders.iter().any(|order| order.parent == *parent) {
            self.refusals.push((Slot::original(&parent.owner()), Refusal::OutOfReach));
        }
        let is_changed = place.is_some() && !is_same(&filled);
        (filled, is_changed)
    }

    /// What becomes of one planned column: none, one, or one for each kind.
    fn field(&mut self, planned: &Column, node: &'a Node, place: Place) -> Vec<Filled> {
        let (path, slot) = (&planned.source, planned.slot());
        let edits = self.edits.of(path, Role::Original);
        if edits.is_some_and(|edits| edits.left_out) {
            if place.is_some() {
                return Vec::new();
            }
            self.refusals.push((slot.clone(), Refusal::OutOfReach));
        }
        let choice = self.edits.choice(edits, node);
        if node.innermost().reason == Reason::MixedKinds && choice.is_none() {
            match (self.edits.mixed_kinds_at(path), place) {
                (MixedKinds::Columns, Some(_)) if node.reason == Reason::MixedKinds => {
                    self.reached.insert(slot);
                    return self.by_kind(planned, node, place);
                }
                (MixedKinds::Columns, None) => self.refusals.push((slot, Refusal::OutOfReach)),
                (MixedKinds::Columns, _) => {
                    self.refuse(slot, "the mixed values are the elements of an array or a map")
                }
                (MixedKinds::Union, _) if !matches!(planned.sql_type.innermost(), SqlType::Union(_)) => {
                    self.refuse(
                        slot,
                        "only the OpenX SerDe on Hive reads JSON into a uniontype, and only numbers beside other scalars",
                    );
                }
                _ => {}
            }
            self.mixed.push(path.clone());
        }
        Vec::from_iter(self.fill(planned.clone(), node, choice, place))
    }

    fn by_kind(&mut self, planned: &Column, node: &'a Node, place: Place) -> Vec<Filled> {
        let own_name = self.edits.of(&planned.source, Role::Original).and_then(|edits| edits.name.as_ref());
        let stem = own_name.unwrap_or(&planned.name);
        let columns = kinds::columns(&node.evidence).into_iter().filter_map(|(share, to, transform)| {
            let name = format!("{stem}_{}", share.name());
            let column = Column { name, role: Role::Kind(share), remark: None, ..planned.clone() };
            self.fill(column, node, Some((to, Some(transform))), place)
        });
        columns.collect()
    }

    fn added(&mut self, added: &FieldEdits, planned: &[Column], place: Place) -> Option<Filled> {
        let node = self.schema.node(&added.path)?;
        let lifted = place.ok_or(Refusal::OutOfReach).and_then(|_| lift::lift(&added.path, planned));
        let (column, expression) =
            lifted.map_err(|refusal| self.refusals.push((added.slot(), refusal))).ok()?;
        // Out of a map or JSON text the value comes as a string, and gets its own type back.
        let own_type = match node.innermost().data_type {
            Type::Scalar(scalar) if *column.sql_type.innermost() != SqlType::Scalar(scalar) => {
                Some((scalar, None))
            }
            _ => None,
        };
        let choice = self.edits.choice(Some(added), node).or(own_type);
        self.fill(Column { role: added.role, ..column }, node, choice, Some(&expression))
    }

    /// Columns that the user has not named keep their names, and the others give way.
    fn name(&mut self, filled: &mut [Filled], position: Position, can_rename: bool) {
        let wanted = |column: &Column| self.edits.of(&column.source, column.role)?.name.as_ref();
        let is_new = |column: &Column| wanted(column).is_some() || column.role != Role::Original;
        let mut names = Names::new(self.target.names, position);
        filled
            .iter()
            .filter(|(column, _)| !is_new(column))
            .for_each(|(column, _)| drop(names.claim(&column.name)));
        let (named, unnamed): (Vec<_>, Vec<_>) = filled
            .iter_mut()
            .map(|(column, _)| column)
            .filter(|it| is_new(it))
            .partition(|it| wanted(it).is_some());
        for column in named.into_iter().chain(unnamed) {
            let name = names.claim(wanted(column).unwrap_or(&column.name));
            if name != column.name && !can_rename {
                self.refusals.push((column.slot(), Refusal::OutOfReach));
                continue;
            }
            if let Some(wanted) = wanted(column).filter(|wanted| wanted.to_lowercase() != name.to_lowercase())
            {
                let why = format!("the name {wanted} is taken or not legal here, so it is {name}");
                self.refusals.push((column.slot(), Refusal::Because(why)));
            }
            column.name = name;
        }
    }

    pub(super) fn refuse(&mut self, slot: Slot, why: impl Into<String>) {
        self.refusals.push((slot, Refusal::Because(why.into())));
    }
}
