//! Pairs the fields of two records, and checks those that only the reader has.

use hashbrown::{HashMap, HashSet};
use serde_json::Value;

use super::{At, Check, Edit, Place, engine};
use crate::avro::schema::{AvroField, DefaultFit, Id};
use crate::finding::Code;
use crate::path::Segment;

/// Each is a cure on offer, and more would be guesses.
const MOST_ALIASES_OFFERED: usize = 3;

impl Check<'_> {
    pub(super) fn records(&mut self, written: Id, at: &At) {
        let (read, node) = (&self.reader.schema[at.id], &self.writer.schema[written]);
        // An engine applies the field aliases of whichever record has the writer's full name.
        let alias_owner =
            self.target().map_or(Some(read), |_| self.by_name.get(self.name_after_aliases(node)).copied());
        let aliased = alias_owner.into_iter().flat_map(|owner| owner.fields());
        let renames: HashMap<&str, &str> =
            aliased.flat_map(|field| field.aliases.iter().map(|alias| (&**alias, &*field.name))).collect();
        let wanted: HashSet<&str> = read.fields().iter().map(|field| field.name.as_str()).collect();
        let mut matches: HashMap<&str, Vec<&AvroField>> = HashMap::new();
        let mut unread = Vec::new();
        for field in node.fields() {
            let name = renames.get(field.name.as_str()).copied().unwrap_or(&field.name);
            matches.entry(name).or_default().push(field);
            // Apache's check lets a field answer to its own name and to another's alias at once.
            if self.target().is_none() && name != field.name {
                matches.entry(&field.name).or_default().push(field);
            }
            unread.extend((!wanted.contains(name)).then_some(field));
        }
        for (index, field) in read.fields().iter().enumerate() {
            let path = at.path.child(Segment::Key(field.name.clone()));
            let inner = At {
                id: field.type_id,
                place: Place::Field { record: at.id, index },
                path,
                is_renamed: false,
            };
            match matches.get(field.name.as_str()).map_or(&[][..], Vec::as_slice) {
                [old] => self.types(old.type_id, &At { is_renamed: old.name != field.name, ..inner }),
                [] => {
                    let skips_alias =
                        field.aliases.iter().any(|alias| unread.iter().any(|old| old.name == *alias));
                    if skips_alias {
                        self.alias_is_skipped(written, at, &inner);
                    } else {
                        self.absent_field(field, (at.id, index), &inner, &unread);
                    }
                }
                [first, second, ..] => {
                    let (title, first, second) = (self.writer.title, &first.name, &second.name);
                    let message =
                        format!("Its name and aliases match two fields of {title}, {first} and {second}.");
                    let cure =
                        ("Remove its aliases".to_owned(), Edit::NoFieldAliases { record: at.id, index });
                    self.report(Code::NameChanged, &inner, message, vec![cure]);
                }
            }
        }
    }

    fn alias_is_skipped(&mut self, written: Id, record: &At, field: &At) {
        let old = self.writer.schema[written].full_name();
        let (engine, title) = (self.engine(), self.writer.title);
        let message =
            format!("{engine} ignores its alias, since the record has another full name in {title}: {old}.");
        let cure = (
            format!("Give the record the alias {old}"),
            Edit::TypeAlias { id: record.id, alias: old.to_owned() },
        );
        let helps = engine::keeps_alias(old, self.reader.schema[record.id].full_name());
        self.report(Code::NameChanged, field, message, Vec::from_iter(helps.then_some(cure)));
    }

    fn absent_field(
        &mut self,
        field: &AvroField,
        (record, index): (Id, usize),
        at: &At,
        unread: &[&AvroField],
    ) {
        let (reader, engine) = (self.reader.schema, self.engine());
        let default = field.default.as_ref().unwrap_or(&Value::Null);
        let why = match (reader.default_fit(field), self.target()) {
            (DefaultFit::Absent, _) => "has no default".to_owned(),
            (DefaultFit::Invalid, _) => format!("has the default {default}, which is not of its type"),
            (DefaultFit::LaterBranch, Some(target)) if !target.avro.takes_default_of_any_branch => {
                format!("has the default {default}, but {engine} wants one of the union's first branch")
            }
            (_, Some(_)) if engine::fails_on_default(reader, field.type_id, default) => {
                format!("has a default that holds a record, a decimal or a union, on which {engine} fails")
            }
            _ => return,
        };
        let message =
            format!("{} lacks this field, and in {} it {why}.", self.writer.title, self.reader.title);
        let words = match reader.is_nullable(field.type_id) {
            true => "Add \"default\": null",
            false => "Allow null, and add \"default\": null",
        };
        let mut cures = vec![(words.to_owned(), Edit::DefaultNull { record, index })];
        let own_type = reader.describe(field.type_id);
        let alike = unread.iter().filter(|old| self.writer.schema.describe(old.type_id) == own_type);
        cures.extend(alike.take(MOST_ALIASES_OFFERED).map(|old| {
            let words = format!("Add the alias {}, if it is that field renamed", old.name);
            (words, Edit::FieldAlias { record, index, alias: old.name.clone() })
        }));
        self.report(Code::MissingDefault, at, message, cures);
    }
}
