//! The nodes of a unified tree, and the ways through it.

use serde_json::Value;

use super::{Unified, tag};
use crate::avro::schema::{AvroField, AvroType, Id};
use crate::avro::versions::Version;
use crate::path::{Path, Segment};

/// All that one place in a record may hold.
#[derive(Clone, Debug)]
pub struct Shape {
    pub is_nullable: bool,
    /// Several are a union, and none is a place that is always null.
    pub members: Vec<Member>,
    /// Some version writes it as a union of one branch, such as `["int"]`.
    pub has_lone_branch: bool,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub form: Form,
    /// The types that it stands for, oldest first.
    pub sources: Vec<Source>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    pub version: usize,
    pub id: Id,
}

#[derive(Clone, Debug)]
pub enum Form {
    /// The widest of the sources.
    Leaf(AvroType),
    Array(Box<Shape>),
    Map(Box<Shape>),
    Record(Vec<Slot>),
    /// Values that no one type holds. Conversion writes plain ones as their text, and others as JSON.
    Text,
}

/// A field of a record, under all its names.
#[derive(Clone, Debug)]
pub struct Slot {
    /// Its newest name.
    pub key: String,
    pub shape: Shape,
    /// Each version that has it, with its place among that version's fields. Oldest first.
    pub origins: Vec<(usize, usize)>,
    /// What it is in files that lack it, unless that is null, and the type that this is a value of.
    pub default: Option<(Value, Source)>,
    pub doc: Option<String>,
}

impl Source {
    pub fn node<'a>(self, versions: &'a [Version]) -> &'a AvroType {
        &versions[self.version].schema[self.id]
    }
}

impl Slot {
    pub(super) fn of_no_field(key: &str, shape: Shape) -> Slot {
        Slot { key: key.to_owned(), shape, origins: Vec::new(), default: None, doc: None }
    }

    /// Each version whose record has it, with its field there. Oldest first.
    pub fn declarations<'a>(
        &'a self,
        records: &'a [Source],
        versions: &'a [Version],
    ) -> impl Iterator<Item = (usize, &'a AvroField)> {
        self.origins.iter().filter_map(|(version, place)| {
            let record = &records[records.binary_search_by_key(version, |record| record.version).ok()?];
            Some((*version, &record.node(versions).fields()[*place]))
        })
    }

    pub fn written_names<'a>(
        &'a self,
        records: &'a [Source],
        versions: &'a [Version],
    ) -> impl Iterator<Item = &'a str> {
        self.declarations(records, versions).map(|(_, field)| field.name.as_str())
    }
}

impl Shape {
    pub fn make_text(&mut self) {
        let sources = self.members.drain(..).flat_map(|member| member.sources).collect();
        self.members = vec![Member { form: Form::Text, sources }];
    }

    fn each_member(&self, path: &Path, visit: &mut dyn FnMut(&Member, &Path)) {
        for (index, member) in self.members.iter().enumerate() {
            let path = member_path(path, index, self.members.len());
            visit(member, &path);
            match &member.form {
                Form::Leaf(_) | Form::Text => {}
                Form::Array(items) => items.each_member(&path.child(Segment::Element), visit),
                Form::Map(values) => values.each_member(&path.child(Segment::AnyKey), visit),
                Form::Record(slots) => each_member(slots, &path, visit),
            }
        }
    }

    fn each_leaf(&mut self, path: &Path, visit: &mut dyn FnMut(&mut Member, &Path)) {
        let count = self.members.len();
        for (index, member) in self.members.iter_mut().enumerate() {
            let path = member_path(path, index, count);
            match &mut member.form {
                Form::Leaf(_) | Form::Text => visit(member, &path),
                Form::Array(items) => items.each_leaf(&path.child(Segment::Element), visit),
                Form::Map(values) => values.each_leaf(&path.child(Segment::AnyKey), visit),
                Form::Record(slots) => each_leaf(slots, &path, visit),
            }
        }
    }
}

impl Unified {
    /// Parents come before their children.
    pub fn each_member(&self, visit: &mut dyn FnMut(&Member, &Path)) {
        each_member(&self.columns, &Path::default(), visit);
    }

    /// The members with nothing inside them, for changing.
    pub fn each_leaf(&mut self, visit: &mut dyn FnMut(&mut Member, &Path)) {
        each_leaf(&mut self.columns, &Path::default(), visit);
    }
}

/// Only a union's members add a step to the path.
pub fn member_path(path: &Path, index: usize, members: usize) -> Path {
    if members > 1 { path.child(Segment::Key(tag(index))) } else { path.clone() }
}

fn each_member(slots: &[Slot], path: &Path, visit: &mut dyn FnMut(&Member, &Path)) {
    slots.iter().for_each(|slot| slot.shape.each_member(&path.child(Segment::Key(slot.key.clone())), visit));
}

fn each_leaf(slots: &mut [Slot], path: &Path, visit: &mut dyn FnMut(&mut Member, &Path)) {
    slots
        .iter_mut()
        .for_each(|slot| slot.shape.each_leaf(&path.child(Segment::Key(slot.key.clone())), visit));
}
