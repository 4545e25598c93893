//! Changes to a reader schema that let it read a writer's data.

use hashbrown::HashMap;
use serde_json::Value;

use crate::avro::schema::{AvroField, AvroSchema, DefaultFit, Id, Kind, Logical};

/// Where a type is used in the reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Root,
    Field {
        record: Id,
        index: usize,
    },
    /// As the items of an array or the values of a map.
    Inside(Id),
    Branch {
        union: Id,
        branch: Id,
    },
}

/// `written` is a type of the writer. Every other id is the reader's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    DefaultNull { record: Id, index: usize },
    FieldAlias { record: Id, index: usize, alias: String },
    NoFieldAliases { record: Id, index: usize },
    TypeAlias { id: Id, alias: String },
    AddSymbols { id: Id, symbols: Vec<String> },
    SetLogical { id: Id, logical: Logical },
    TakeType { at: Place, written: Id },
    AddBranch { at: Place, written: Id },
}

impl Edit {
    /// The two schemas are those whose mismatch offered this edit.
    pub fn apply(&self, reader: &mut AvroSchema, writer: &AvroSchema) {
        match self {
            Edit::DefaultNull { record, index } => {
                let place = Place::Field { record: *record, index: *index };
                let mut branches = vec![reader.add(Kind::Null)];
                branches.extend(reader.non_null(place.get(reader)));
                let union = reader.add(Kind::Union(branches));
                place.set(reader, union);
                edit_field(reader, *record, *index, |field| field.default = Some(Value::Null));
            }
            Edit::FieldAlias { record, index, alias } => {
                edit_field(reader, *record, *index, |field| field.aliases.push(alias.clone()));
            }
            Edit::NoFieldAliases { record, index } => {
                edit_field(reader, *record, *index, |field| field.aliases.clear())
            }
            Edit::TypeAlias { id, alias } => {
                reader[*id].name.iter_mut().for_each(|name| name.aliases.push(alias.clone()))
            }
            Edit::AddSymbols { id, symbols } => {
                if let Kind::Enum(known) = &mut reader[*id].kind {
                    known.extend_from_slice(symbols);
                }
            }
            Edit::SetLogical { id, logical } => reader[*id] = reader[*id].clone().with_logical(*logical),
            Edit::TakeType { at, written } => {
                let id = import(reader, writer, *written, &mut HashMap::new());
                if matches!(writer[*written].kind, Kind::Fixed(_)) {
                    // The reader may have had a fixed of this name, with another size or scale.
                    reader[id] = writer[*written].clone();
                }
                at.set(reader, id);
            }
            Edit::AddBranch { at, written } => {
                let mut branches = reader.branches(at.get(reader));
                branches.push(import(reader, writer, *written, &mut HashMap::new()));
                let union = reader.add(Kind::Union(branches));
                at.set(reader, union);
            }
        }
        drop_stale_defaults(reader, self);
    }
}

impl Place {
    fn get(self, schema: &AvroSchema) -> Id {
        match self {
            Place::Root => schema.root,
            Place::Field { record, index } => schema[record].fields()[index].type_id,
            Place::Inside(id) => schema[id].children()[0],
            Place::Branch { branch, .. } => branch,
        }
    }

    fn set(self, schema: &mut AvroSchema, new: Id) {
        let old = self.get(schema);
        match self {
            Place::Root => schema.root = new,
            Place::Field { record, index } => edit_field(schema, record, index, |field| field.type_id = new),
            Place::Inside(id) | Place::Branch { union: id, .. } => match &mut schema[id].kind {
                Kind::Array(inner) | Kind::Map(inner) => *inner = new,
                Kind::Union(branches) => {
                    branches.iter_mut().filter(|id| **id == old).for_each(|id| *id = new)
                }
                _ => {}
            },
        }
    }
}

fn edit_field(schema: &mut AvroSchema, record: Id, index: usize, edit: impl FnOnce(&mut AvroField)) {
    if let Kind::Record(fields) = &mut schema[record].kind {
        edit(&mut fields[index]);
    }
}

/// Copies a type of the writer into the reader. A named type that the reader has is used as it is there.
fn import(reader: &mut AvroSchema, writer: &AvroSchema, written: Id, copies: &mut HashMap<Id, Id>) -> Id {
    let node = &writer[written];
    let is_same =
        |own: &crate::avro::schema::AvroType| own.name.is_some() && own.full_name() == node.full_name();
    if let Some(id) = copies.get(&written).copied().or_else(|| reader.types().iter().position(is_same)) {
        return id;
    }
    let id = reader.add(node.clone());
    copies.insert(written, id);
    let mut kind = node.kind.clone();
    let mut copy = |child: &mut Id| *child = import(reader, writer, *child, copies);
    match &mut kind {
        Kind::Array(inner) | Kind::Map(inner) => copy(inner),
        Kind::Union(branches) => branches.iter_mut().for_each(copy),
        Kind::Record(fields) => fields.iter_mut().for_each(|field| copy(&mut field.type_id)),
        _ => {}
    }
    reader[id].kind = kind;
    id
}

/// A field that took another type may be left with a default of the old one, which no parser accepts.
fn drop_stale_defaults(schema: &mut AvroSchema, edit: &Edit) {
    if !matches!(edit, Edit::TakeType { .. }) {
        return;
    }
    for record in 0..schema.types().len() {
        for index in 0..schema[record].fields().len() {
            if schema.default_fit(&schema[record].fields()[index]) == DefaultFit::Invalid {
                edit_field(schema, record, index, |field| field.default = None);
            }
        }
    }
}
