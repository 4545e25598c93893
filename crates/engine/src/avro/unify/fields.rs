//! Finds which fields of several versions of a record are the same field.

use hashbrown::{HashMap, HashSet};

use super::{Form, Shape, Slot, Source};
use crate::avro::schema::{AvroField, DefaultFit, Logical};
use crate::avro::settings::Rename;
use crate::avro::versions::Version;
use crate::path::{Path, Segment};
use crate::sorting::Sorting;

pub struct Paired<'a> {
    pub key: String,
    /// Version, place and declaration, oldest first.
    origins: Vec<(usize, usize, &'a AvroField)>,
}

/// In the oldest version's order, with later fields after those. Fields pair by name, by an alias, or
/// by a rename that the user declared.
pub fn pair<'a>(
    versions: &'a [Version],
    records: &[Source],
    path: &Path,
    renames: &[Rename],
) -> Vec<Paired<'a>> {
    let declared = |name: &str| {
        let from = || path.child(Segment::Key(name.to_owned()));
        renames.iter().find(|rename| rename.from == from()).map(|rename| rename.to.as_str())
    };
    let mut paired: Vec<Paired> = Vec::new();
    let mut by_name: HashMap<&str, usize> = HashMap::new();
    let mut by_alias: HashMap<&str, usize> = HashMap::new();
    for record in records.iter().rev() {
        let fields = versions[record.version].schema[record.id].fields();
        let own: HashSet<&str> = fields.iter().map(|field| field.name.as_str()).collect();
        let mut aliases = Vec::new();
        for (place, field) in fields.iter().enumerate() {
            let is_free =
                |index: &usize| paired[*index].origins.last().is_none_or(|last| last.0 != record.version);
            let renamed =
                declared(&field.name).filter(|to| !own.contains(to) && by_name.get(to).is_none_or(is_free));
            let name = renamed.unwrap_or(&field.name);
            let aliased = by_alias.get(name).filter(|index| !own.contains(paired[**index].key.as_str()));
            // The order of the versions is a guess, so an older field's alias counts too, and its name then wins.
            let mut old_names = field.aliases.iter().filter(|alias| !own.contains(alias.as_str()));
            let forerunner = old_names.find_map(|alias| by_name.get(alias.as_str())).copied().filter(is_free);
            let known = by_name.get(name).or(aliased).copied().filter(is_free);
            if let (None, Some(index)) = (known, forerunner) {
                paired[index].key = name.to_owned();
                by_name.insert(name, index);
            }
            let index = known.or(forerunner).unwrap_or_else(|| {
                paired.push(Paired { key: name.to_owned(), origins: Vec::new() });
                by_name.insert(name, paired.len() - 1);
                paired.len() - 1
            });
            paired[index].origins.push((record.version, place, field));
            aliases.extend(field.aliases.iter().map(|alias| (alias.as_str(), index)));
        }
        by_alias.extend(aliases);
    }
    paired.iter_mut().for_each(|field| field.origins.reverse());
    paired.order_by_key(|field| field.origins.first().map(|(version, place, _)| (*version, *place)));
    paired
}

impl Paired<'_> {
    /// The one that it has now, and those that the versions give it.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.origins.iter().map(|(_, _, field)| field.name.as_str()).chain([self.key.as_str()])
    }

    pub fn types(&self) -> Vec<Source> {
        self.origins
            .iter()
            .map(|(version, _, field)| Source { version: *version, id: field.type_id })
            .collect()
    }

    pub fn into_slot(self, versions: &[Version], records: &[Source], mut shape: Shape) -> Slot {
        // A default speaks for the files from before the field. In files from after it, the field is NULL.
        let since = self.origins.first().map_or(0, |origin| origin.0);
        let was_dropped =
            records.iter().filter(|record| record.version >= since).count() > self.origins.len();
        let has_value = |field: &AvroField| field.default.as_ref().is_some_and(|value| !value.is_null());
        let in_table = self
            .origins
            .first()
            .filter(|(version, _, field)| versions[*version].is_table() && has_value(field));
        let default =
            in_table.or(self.origins.last().filter(|_| !was_dropped)).and_then(|(version, _, field)| {
                let schema = &versions[*version].schema;
                let value =
                    field.default.clone().filter(|_| schema.default_fit(field) == DefaultFit::Valid)?;
                let source = Source { version: *version, id: *schema.branches(field.type_id).first()? };
                is_plain_default(&shape, &value).then_some((value, source))
            });
        shape.is_nullable |= default.is_none() && self.origins.len() < records.len();
        Slot {
            doc: self.origins.iter().rev().find_map(|(_, _, field)| field.doc()).map(str::to_owned),
            origins: self.origins.iter().map(|(version, place, _)| (*version, *place)).collect(),
            key: self.key,
            shape,
            default,
        }
    }
}

/// Hive fails on a default that holds a record, a decimal or a union.
fn is_plain_default(shape: &Shape, value: &serde_json::Value) -> bool {
    let [member] = &shape.members[..] else { return false };
    match &member.form {
        _ if value.is_null() => false,
        Form::Leaf(leaf) => !matches!(leaf.logical(), Some(Logical::Decimal { .. })),
        _ if shape.has_lone_branch => false,
        Form::Array(items) => {
            value.as_array().is_some_and(|all| all.iter().all(|item| is_plain_item(items, item)))
        }
        Form::Map(values) => {
            value.as_object().is_some_and(|all| all.values().all(|item| is_plain_item(values, item)))
        }
        Form::Record(_) | Form::Text => false,
    }
}

/// The first branch of a nullable item is null, so no other value can be its default.
fn is_plain_item(shape: &Shape, value: &serde_json::Value) -> bool {
    if shape.is_nullable { value.is_null() } else { is_plain_default(shape, value) }
}
