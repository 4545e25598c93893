//! A unified tree as an Avro schema, with the columns that Hive's SerDe makes of that.

mod leaves;
mod names;

use hashbrown::{HashMap, HashSet};
use serde_json::Value;

pub use leaves::{Derived, Leaves, fit_for_conversion};

use super::schema::{AvroField, AvroSchema, AvroType, Id, Kind, SOURCE_NAME};
use super::unify::{Form, Member, Shape, Slot, Source, Unified, tag};
use super::versions::Version;
use crate::path::{Path, Segment};
use crate::plan::{Column, SqlType};
use crate::target::{MAX_COMMENT_LENGTH, Position, Target};
use names::{TypeNames, field_names};

pub struct Reader {
    pub schema: AvroSchema,
    pub columns: Vec<Column>,
    /// The structs that are never NULL, which a view can rebuild without a test.
    pub required_structs: HashSet<Path>,
}

/// Which files the schema is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Files {
    AsTheyLie,
    /// These have no enum, fixed, alias or union but `["null", T]`, so every engine reads them.
    Converted,
}

impl Reader {
    pub fn new(unified: &Unified, versions: &[Version], files: Files, target: &Target) -> Reader {
        let mut builder = Builder {
            versions,
            files,
            target,
            schema: AvroSchema::default(),
            names: TypeNames::new(versions),
            unnamed: HashMap::new(),
            required_structs: HashSet::new(),
        };
        let (root, columns) = builder.record(&unified.columns, &unified.sources, &Path::default());
        builder.schema.root = root;
        Reader { schema: builder.schema, columns, required_structs: builder.required_structs }
    }
}

struct Builder<'a> {
    versions: &'a [Version<'a>],
    files: Files,
    target: &'a Target,
    schema: AvroSchema,
    names: TypeNames,
    /// Equal types get one id, so that equal records are seen to be equal and are written once.
    unnamed: HashMap<AvroType, Id>,
    required_structs: HashSet<Path>,
}

impl Builder<'_> {
    fn add(&mut self, node: impl Into<AvroType>) -> Id {
        *self.unnamed.entry(node.into()).or_insert_with_key(|node| self.schema.add(node.clone()))
    }

    fn nullable(&mut self, branches: impl IntoIterator<Item = Id>) -> Id {
        let null = self.add(Kind::Null);
        self.add(Kind::Union([null].into_iter().chain(branches).collect()))
    }

    fn record(&mut self, slots: &[Slot], sources: &[Source], path: &Path) -> (Id, Vec<Column>) {
        let written: Vec<&AvroType> = sources.iter().map(|source| source.node(self.versions)).collect();
        let reserved = self.names.reserve(&written, path);
        let is_root = path.segments().is_empty();
        let position = if is_root { Position::Column } else { Position::Field };
        let (mut fields, mut columns) = (Vec::new(), Vec::new());
        for (slot, (name, column_name)) in slots.iter().zip(field_names(slots, self.target.names, position)) {
            let path = path.child(Segment::Key(slot.key.clone()));
            let (type_id, sql_type) = self.shape(&slot.shape, &path);
            let mut field = AvroField { name, type_id, ..AvroField::default() };
            field.default = slot.shape.is_nullable.then_some(Value::Null);
            if self.files == Files::AsTheyLie {
                self.resolve_old_files(&mut field, slot, sources);
            } else if field.name != slot.key {
                field.attributes.insert(SOURCE_NAME.to_owned(), slot.key.clone().into());
            }
            // Only a column's doc reaches the metastore, and a long one fails the CREATE.
            let doc = slot.doc.as_deref().filter(|_| is_root);
            let comment = doc.map(|doc| doc[..doc.floor_char_boundary(MAX_COMMENT_LENGTH)].to_owned());
            field.attributes.extend(comment.clone().map(|doc| ("doc".to_owned(), doc.into())));
            fields.push(field);
            columns.push(Column { comment, ..Column::new(column_name, path, sql_type) });
        }
        if self.files == Files::AsTheyLie {
            self.keep_declared_aliases(&mut fields, slots, sources);
        }
        let aliased = if self.files == Files::AsTheyLie { &written[..] } else { &[] };
        (self.names.record(reserved, fields, aliased, &mut self.schema), columns)
    }

    /// Files that were not given may use these names. One that stands for another field is left out.
    fn keep_declared_aliases(&self, fields: &mut [AvroField], slots: &[Slot], records: &[Source]) {
        let written = records.iter().flat_map(|record| record.node(self.versions).fields());
        if written.clone().all(|field| field.aliases.is_empty()) {
            return;
        }
        let own = fields.iter().flat_map(|field| field.aliases.iter().chain([&field.name]));
        let mut taken: HashSet<String> = written.map(|field| &field.name).chain(own).cloned().collect();
        for (field, slot) in fields.iter_mut().zip(slots) {
            let declared = slot.declarations(records, self.versions).flat_map(|(_, old)| &old.aliases);
            field.aliases.extend(declared.filter(|alias| taken.insert((*alias).clone())).cloned());
        }
    }

    /// Gives a field what files need that lack it, or have it under another name.
    fn resolve_old_files(&mut self, field: &mut AvroField, slot: &Slot, records: &[Source]) {
        let in_table = slot.origins.first().filter(|(version, _)| self.versions[*version].is_table());
        let in_table = in_table
            .zip(records.first())
            .map(|((_, place), record)| &record.node(self.versions).fields()[*place]);
        let kept = in_table.into_iter().flat_map(|old| old.aliases.iter().map(String::as_str));
        for name in slot.written_names(records, self.versions).chain(kept) {
            if name != field.name && !field.aliases.iter().any(|alias| alias == name) {
                field.aliases.push(name.to_owned());
            }
        }
        let Some((default, _)) = &slot.default else { return };
        let [only] = self.schema.non_null(field.type_id)[..] else { return };
        if self.schema.encode_default(only, default).is_some() {
            field.default = Some(default.clone());
            if slot.shape.is_nullable {
                let null = self.add(Kind::Null);
                field.type_id = self.add(Kind::Union(vec![only, null]));
            }
        }
    }

    fn shape(&mut self, shape: &Shape, path: &Path) -> (Id, SqlType) {
        let (branches, sql_type) = match &shape.members[..] {
            [] => (vec![self.add(Kind::String)], SqlType::STRING),
            [only] if self.keeps_lone_branch(shape) => {
                let (id, sql_type) = self.member(only, path);
                return (self.add(Kind::Union(vec![id])), SqlType::Union(vec![sql_type]));
            }
            [only] => {
                if !shape.is_nullable && matches!(only.form, Form::Record(_)) {
                    self.required_structs.insert(path.clone());
                }
                let (id, sql_type) = self.member(only, path);
                (vec![id], sql_type)
            }
            members => self.union(members, path),
        };
        let id = match branches[..] {
            _ if shape.is_nullable => self.nullable(branches),
            [only] => only,
            _ => self.add(Kind::Union(branches)),
        };
        (id, sql_type)
    }

    fn keeps_lone_branch(&self, shape: &Shape) -> bool {
        let is_plain = |member: &Member| match &member.form {
            Form::Leaf(leaf) => leaf.kind != Kind::Bytes || leaf.logical().is_none(),
            _ => false,
        };
        self.files == Files::AsTheyLie
            && shape.has_lone_branch
            && !shape.is_nullable
            && !self.target.avro.unwraps_lone_branch
            && !shape.members.iter().all(is_plain)
    }

    fn union(&mut self, members: &[Member], path: &Path) -> (Vec<Id>, SqlType) {
        let (mut ids, mut columns) = (Vec::new(), Vec::new());
        for (index, member) in members.iter().enumerate() {
            let path = path.child(Segment::Key(tag(index)));
            let (id, sql_type) = self.member(member, &path);
            ids.push(id);
            columns.push(Column::new(tag(index), path, sql_type));
        }
        if self.files == Files::AsTheyLie {
            return (ids, SqlType::Union(columns.into_iter().map(|column| column.sql_type).collect()));
        }
        let field = |(id, column): (Id, &Column)| AvroField {
            name: column.name.clone(),
            type_id: self.nullable([id]),
            default: Some(Value::Null),
            ..AvroField::default()
        };
        let fields = ids.into_iter().zip(&columns).map(field).collect();
        let reserved = self.names.reserve(&[], path);
        (vec![self.names.record(reserved, fields, &[], &mut self.schema)], SqlType::Struct(columns))
    }

    fn member(&mut self, member: &Member, path: &Path) -> (Id, SqlType) {
        match &member.form {
            Form::Text => (self.add(Kind::String), SqlType::STRING),
            Form::Leaf(leaf) => (self.leaf(leaf, member), SqlType::Scalar(leaves::serde_scalar(leaf))),
            Form::Array(items) => {
                let (id, sql_type) = self.shape(items, &path.child(Segment::Element));
                (self.add(Kind::Array(id)), SqlType::Array(Box::new(sql_type)))
            }
            Form::Map(values) => {
                let (id, sql_type) = self.shape(values, &path.child(Segment::AnyKey));
                (self.add(Kind::Map(id)), SqlType::Map(Box::new(sql_type)))
            }
            Form::Record(slots) => {
                let (id, fields) = self.record(slots, &member.sources, path);
                (id, SqlType::Struct(fields))
            }
        }
    }

    fn leaf(&mut self, leaf: &AvroType, member: &Member) -> Id {
        if leaf.name.is_none() {
            return self.add(leaf.clone());
        }
        let written: Vec<&AvroType> =
            member.sources.iter().map(|source| source.node(self.versions)).collect();
        self.names.enum_or_fixed(leaf, &written, &mut self.schema)
    }
}
