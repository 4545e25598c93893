//! The edits to one column's value: its shape, and the scalars inside it.

use super::walk::{Filled, Place, Refusal, Walker};
use super::{reading, sql};
use crate::choice::Choice;
use crate::edits::{Change, Shape, Slot, Transform};
use crate::path::{Path, Segment};
use crate::plan::{Column, SqlType};
use crate::render::{self, sql::literal};
use crate::schema::{Node, Reason, Scalar, Type};
use crate::target::Reach;

/// The change that waits for the scalars inside one column.
struct Job {
    slot: Slot,
    change: Option<Change>,
    is_made: bool,
}

impl<'a> Walker<'a> {
    /// Makes the edits of one column's own slot. There is none if it is left out.
    pub(super) fn fill(
        &mut self,
        mut column: Column,
        node: &'a Node,
        choice: Option<(Scalar, Option<Transform>)>,
        place: Place,
    ) -> Option<Filled> {
        let (slot, edits) = (column.slot(), self.edits.of(&column.source, column.role));
        self.reached.insert(slot.clone());
        if edits.is_some_and(|edits| edits.left_out) && place.is_some() {
            return None;
        }
        column.comment = reading::comment(edits).or(column.comment);
        let mut expression = place.unwrap_or_default().to_owned();
        match (edits.and_then(|edits| edits.shape), &column.sql_type) {
            (None, _) | (Some(Shape::Json), SqlType::JsonText | SqlType::Scalar(_)) => {}
            (Some(Shape::Json), _) if place.is_some() && self.reach == Reach::Everywhere => {
                return Some((
                    Column { sql_type: SqlType::JsonText, ..column },
                    format!("to_json({expression})"),
                ));
            }
            (Some(Shape::Map), planned)
                if planned.contains(&|it| matches!(it, SqlType::Map(_)))
                    && node.reason != Reason::Declared => {}
            (Some(Shape::Struct), planned) if matches!(planned.in_arrays(), SqlType::Struct(_)) => {}
            (Some(shape), _) => {
                self.refuse(slot.clone(), format!("the files cannot be read as {} here", shape.title()))
            }
        }
        let change = choice.map(|(to, transform)| Change { transform, to, time_digits: self.time_digits });
        let mut job = Job { slot, change, is_made: false };
        let path = column.source.clone();
        if let Some(new) = self.value(&mut column.sql_type, node, &path, &mut job, place) {
            expression = new;
        }
        if let Some(change) = job.change.filter(|_| job.is_made) {
            self.changes.push((job.slot, change.clone(), node.innermost()));
            (column.change, column.remark) = (Some(change), None);
        }
        // A struct goes with its last field.
        let is_empty = matches!(column.sql_type.innermost(), SqlType::Struct(fields) if fields.is_empty());
        (!is_empty).then_some((column, expression))
    }

    /// Changes the type in place. Returns the expression for the new value, unless it is the old one.
    fn value(
        &mut self,
        sql_type: &mut SqlType,
        node: &'a Node,
        path: &Path,
        job: &mut Job,
        place: Place,
    ) -> Option<String> {
        let inner_node = match &node.data_type {
            Type::Array(inner) | Type::Map(inner) => inner,
            _ => node,
        };
        // No column has such a name, which the lambda would hide.
        let item = format!("`item {}`", path.segments().len());
        let inside = place.filter(|_| self.reach >= Reach::Everywhere).and(Some(item.as_str()));
        let old = place.unwrap_or_default();
        match (&mut *sql_type, &node.data_type) {
            (SqlType::Array(element), _) => {
                // A field that is lifted out of an array is an array, though its node is not.
                let path =
                    if matches!(node.data_type, Type::Array(_)) { path.element() } else { path.clone() };
                let node = if matches!(node.data_type, Type::Array(_)) { inner_node } else { node };
                let new = self.value(element, node, &path, job, inside)?;
                Some(render::call("transform", &[old.to_owned(), format!("{item} -> {new}")]))
            }
            (SqlType::Map(value), Type::Map(_)) => {
                let new = self.value(value, inner_node, &path.child(Segment::AnyKey), job, inside)?;
                Some(render::call(
                    "transform_values",
                    &[old.to_owned(), format!("(`item key`, {item}) -> {new}")],
                ))
            }
            (SqlType::Struct(planned), Type::Struct(fields)) => {
                if job.change.is_some() {
                    self.refuse(
                        job.slot.clone(),
                        "a struct has no type of its own. Edit its fields, or keep it as JSON text",
                    );
                }
                let (filled, is_changed) = self.fields(planned, fields, path, place);
                let arguments = Vec::from_iter(
                    filled.iter().map(|(it, value)| format!("{}, {value}", literal(&it.name))),
                );
                let rebuilt =
                    self.target.unless_null(old, planned, &render::call("named_struct", &arguments));
                *planned = filled.into_iter().map(|(column, _)| column).collect();
                is_changed.then_some(rebuilt)
            }
            (SqlType::Scalar(from), Type::Scalar(_) | Type::Json) => self.scalar(*from, sql_type, job, place),
            (SqlType::JsonText, Type::Scalar(_) | Type::Json) => {
                self.scalar(Scalar::String, sql_type, job, place)
            }
            _ => {
                if job.change.is_some() && self.edits.shape(&job.slot.path) != Some(Shape::Json) {
                    self.refusals.push((job.slot.clone(), Refusal::OutOfReach));
                }
                None
            }
        }
    }

    fn scalar(
        &mut self,
        from: Scalar,
        sql_type: &mut SqlType,
        job: &mut Job,
        place: Place,
    ) -> Option<String> {
        let change = job.change.as_ref()?;
        if change.transform.is_none() && change.to == from {
            job.is_made = true;
            return None;
        }
        let expression =
            sql::change(place.unwrap_or_default(), from, change, self.target).map_err(Refusal::Because);
        match expression.and_then(|expression| place.map(|_| expression).ok_or(Refusal::OutOfReach)) {
            Ok(expression) => {
                (*sql_type, job.is_made) = (SqlType::Scalar(change.to), true);
                Some(expression)
            }
            Err(refusal) => {
                self.refusals.push((job.slot.clone(), refusal));
                None
            }
        }
    }
}
