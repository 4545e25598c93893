//! One step of editing.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Edits, FieldEdits, MixedKinds, Order, Role, Shape, Slot, Sort, Transform, TypeRule};
use crate::path::Path;
use crate::schema::Scalar;
use crate::settings::Settings;

/// `None` takes a choice back. [`Settings::edit`] carries it out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Edit {
    Name(Slot, Option<String>),
    Comment(Slot, Option<String>),
    Type(Slot, Option<Scalar>),
    Transform(Slot, Option<Transform>),
    Shape(Path, Option<Shape>),
    /// Make a struct of a map whose keys the scan did not keep. The data is read again.
    Unfold(Path),
    MixedKinds(Path, Option<MixedKinds>),
    LeaveOut(Slot, bool),
    /// A further column that is filled from this path: a nested field lifted, or a column once more.
    AddColumn(Path),
    /// Take back every choice for the slot. An added column goes.
    Reset(Slot),
    Order(Order),
    /// Partition a copy of the table by the column of this name, or no longer.
    Partition(String, bool),
    /// The data is read again.
    Records(Option<Path>),
    /// Every field of the first type gets the second.
    TypeRule(Scalar, Option<Scalar>),
    AllMixedKinds(MixedKinds),
    Sort(Sort),
}

impl Settings {
    pub fn edit(&mut self, edit: Edit) {
        let edits = &mut self.edits;
        let filled = |text: Option<String>| Some(text?.trim().to_owned()).filter(|text| !text.is_empty());
        match edit {
            Edit::Name(slot, name) => edits.change(slot, |field| field.name = filled(name)),
            Edit::Comment(slot, comment) => edits.change(slot, |field| field.comment = filled(comment)),
            Edit::Type(slot, data_type) => edits.change(slot, |field| field.data_type = data_type),
            Edit::Transform(slot, transform) => edits.change(slot, |field| field.transform = transform),
            Edit::Shape(path, shape) => {
                self.read.unfolded.retain(|unfolded| *unfolded != path || shape == Some(Shape::Struct));
                edits.change(Slot::original(&path), |field| field.shape = shape);
            }
            Edit::Unfold(path) => {
                self.edit(Edit::Shape(path, Some(Shape::Struct)));
                self.unfold_structs();
            }
            Edit::MixedKinds(path, how) => {
                edits.change(Slot::original(&path), |field| field.mixed_kinds = how);
            }
            Edit::LeaveOut(slot, left_out) => edits.change(slot, |field| field.left_out = left_out),
            Edit::AddColumn(path) => edits.change(edits.next_added(&path), |_| {}),
            Edit::Reset(slot) => {
                self.read.unfolded.retain(|unfolded| Slot::original(unfolded) != slot);
                edits.fields.retain(|field| field.slot() != slot);
            }
            Edit::Order(order) => {
                edits.orders.retain(|known| known.parent != order.parent);
                edits.orders.push(order);
                edits.put_in_order();
            }
            Edit::Partition(name, is_key) => {
                self.partition_by.retain(|key| !key.eq_ignore_ascii_case(&name));
                self.partition_by.extend(is_key.then_some(name));
            }
            Edit::Records(path) => (self.read.records, self.accepted) = (path, Default::default()),
            Edit::TypeRule(every, becomes) => {
                edits.type_rules.retain(|rule| rule.every != every);
                edits.type_rules.extend(becomes.map(|becomes| TypeRule { every, becomes }));
            }
            Edit::AllMixedKinds(how) => edits.mixed_kinds = how,
            Edit::Sort(sort) => (edits.sort, edits.orders) = (sort, Vec::new()),
        }
    }

    /// Fields that are left out of an Avro schema are left out of JSON too.
    pub(crate) fn for_input(&self, survey: &crate::Survey) -> Cow<'_, Settings> {
        let mut settings = Cow::Borrowed(self);
        for path in self.avro.leave_out.iter().filter(|_| survey.json.records() > 0 && !survey.is_avro()) {
            settings.to_mut().edit(Edit::LeaveOut(Slot::original(&path.owner()), true));
        }
        settings
    }

    /// Makes the next scan keep every key of the objects that the user wants as structs.
    pub fn unfold_structs(&mut self) {
        let structs = self.edits.fields.iter().filter(|field| field.shape == Some(Shape::Struct));
        self.read.unfolded = structs.map(|field| field.path.clone()).collect();
    }
}

impl Edits {
    /// The slot that [`Edit::AddColumn`] will make.
    pub fn next_added(&self, path: &Path) -> Slot {
        let free = (1..).map(Role::Added).find(|role| self.of(path, *role).is_none());
        Slot { path: path.clone(), role: free.unwrap_or_default() }
    }

    fn change(&mut self, slot: Slot, change: impl FnOnce(&mut FieldEdits)) {
        let untouched = FieldEdits { path: slot.path, role: slot.role, ..FieldEdits::default() };
        let index = self.position(&untouched.path, untouched.role).unwrap_or_else(|index| {
            self.fields.insert(index, untouched.clone());
            index
        });
        change(&mut self.fields[index]);
        if self.fields[index] == untouched && !matches!(untouched.role, Role::Added(_)) {
            self.fields.remove(index);
        }
    }
}

impl Edit {
    /// The text of a button that makes this edit.
    pub fn label(&self) -> String {
        use crate::Choice;
        match self {
            Edit::Type(_, Some(data_type)) => format!("Make it {data_type}"),
            Edit::Shape(_, Some(shape)) => format!("Make it a {}", shape.name()),
            Edit::Unfold(_) => "Read the keys again, and make it a struct".to_owned(),
            Edit::MixedKinds(_, Some(how)) => how.title().to_owned(),
            Edit::LeaveOut(_, false) => "Bring it back".to_owned(),
            Edit::Reset(_) => "Remove the edit".to_owned(),
            Edit::Type(_, None) | Edit::Transform(_, None) => "Take it back".to_owned(),
            _ => "Apply".to_owned(),
        }
    }
}
