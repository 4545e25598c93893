//! What a table puts in a field that a record lacks, so that the preview can do the same.

use super::datum::{Decoder, read_value};
use super::unify::{Form, Slot, Source, Unified};
use super::versions::Version;
use crate::path::{Path, Segment};
use crate::rows::Value;

#[derive(Clone, Debug, PartialEq)]
pub struct StandIn {
    record: Path,
    key: String,
    other_names: Vec<String>,
    default: Value,
}

impl StandIn {
    /// For the fields that some version names otherwise, or lacks. Parents come first.
    pub fn all(tree: &Unified, versions: &[Version]) -> Vec<StandIn> {
        let mut all = Vec::new();
        let mut add = |slots: &[Slot], records: &[Source], path: &Path| {
            for slot in slots {
                let other_names = slot.written_names(records, versions).filter(|name| *name != slot.key);
                let other_names: Vec<String> = other_names.map(str::to_owned).collect();
                let default = default(slot, versions).filter(|_| slot.origins.len() < records.len());
                if default.is_some() || !other_names.is_empty() {
                    let (record, key, default) =
                        (path.clone(), slot.key.clone(), default.unwrap_or(Value::Null));
                    all.push(StandIn { record, key, other_names, default });
                }
            }
        };
        add(&tree.columns, &tree.sources, &Path::default());
        tree.each_member(&mut |member, path| {
            if let Form::Record(slots) = &member.form {
                add(slots, &member.sources, path);
            }
        });
        all
    }

    pub fn fill(&self, row: &mut Value) {
        self.fill_below(row, self.record.segments());
    }

    fn fill_below(&self, value: &mut Value, path: &[Segment]) {
        match (value, path) {
            (Value::Object(members), []) if members.iter().all(|(name, _)| *name != self.key) => {
                match members.iter_mut().find(|(name, _)| self.other_names.contains(name)) {
                    Some((name, _)) => name.clone_from(&self.key),
                    None => members.push((self.key.clone(), self.default.clone())),
                }
            }
            (Value::Object(members), [step, rest @ ..]) => {
                let is_on_path = |name: &String| !matches!(step, Segment::Key(key) if key != name);
                members
                    .iter_mut()
                    .filter(|(name, _)| is_on_path(name))
                    .for_each(|(_, it)| self.fill_below(it, rest));
            }
            (Value::Array(items), [_, rest @ ..]) => {
                items.iter_mut().for_each(|item| self.fill_below(item, rest))
            }
            _ => {}
        }
    }
}

fn default(slot: &Slot, versions: &[Version]) -> Option<Value> {
    let (json, Source { version, id }) = slot.default.as_ref()?;
    let schema = &versions[*version].schema;
    read_value(&mut Decoder::new(&schema.encode_default(*id, json)?), schema, *id).ok()
}
