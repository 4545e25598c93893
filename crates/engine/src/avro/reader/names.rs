//! The names of a reader schema's types and fields.

use hashbrown::{HashMap, HashSet};

use crate::avro::schema::{AvroField, AvroSchema, AvroType, Id, Kind, is_name, legal_name};
use crate::avro::unify::Slot;
use crate::avro::versions::Version;
use crate::path::{Path, Segment};
use crate::target::{NameRules, Names, Position};

/// Each field's name in the schema, and the name that the engine shows for it.
pub fn field_names(slots: &[Slot], rules: NameRules, position: Position) -> Vec<(String, String)> {
    // No engine takes a backtick, so a key that needs repair chooses after those that do not.
    let wish = |slot: &Slot| if is_name(&slot.key) { slot.key.clone() } else { legal_name(&slot.key) + "`" };
    let wishes: Vec<String> = slots.iter().map(wish).collect();
    let shown = Names::new(rules, position).for_keys(&Vec::from_iter(wishes.iter().map(String::as_str)));
    let pair = |(slot, shown): (&Slot, String)| match shown.to_lowercase() == slot.key.to_lowercase() {
        true => (slot.key.clone(), shown),
        false => (shown.clone(), shown),
    };
    slots.iter().zip(shown).map(pair).collect()
}

/// A type keeps the name that the files give it. Where it has to be written in two ways, the second is `Name_2`.
pub struct TypeNames {
    in_files: HashSet<String>,
    /// As a name or as an alias, since either stands for one type only.
    taken: HashSet<String>,
    last_suffixes: HashMap<String, u32>,
    records: HashMap<(String, Vec<AvroField>), Id>,
    leaves: HashMap<String, Id>,
}

/// A record takes its name before the records inside it do, so that the outermost level of a recursion keeps it.
pub struct Reserved {
    wish: String,
    is_granted: bool,
}

impl TypeNames {
    pub fn new(versions: &[Version]) -> TypeNames {
        let types = versions.iter().flat_map(|version| version.schema.types());
        TypeNames {
            in_files: types.filter_map(|node| Some(node.name.as_ref()?.full.clone())).collect(),
            taken: HashSet::new(),
            last_suffixes: HashMap::new(),
            records: HashMap::new(),
            leaves: HashMap::new(),
        }
    }

    /// One that no file has a name for is named after its field.
    pub fn reserve(&mut self, written: &[&AvroType], path: &Path) -> Reserved {
        let named = name_giver(written).filter(|node| matches!(node.kind, Kind::Record(_)));
        let wish = match (named, path.segments().iter().rfind(|segment| matches!(segment, Segment::Key(_)))) {
            (Some(node), _) => legal_full_name(node.full_name()),
            (None, Some(Segment::Key(key))) => format!("{}_record", legal_name(key)),
            (None, _) => "Row".to_owned(),
        };
        Reserved { is_granted: self.taken.insert(wish.clone()), wish }
    }

    pub fn record(
        &mut self,
        reserved: Reserved,
        fields: Vec<AvroField>,
        written: &[&AvroType],
        schema: &mut AvroSchema,
    ) -> Id {
        let key = (reserved.wish.clone(), fields);
        let id = self.records.get(&key).copied().unwrap_or_else(|| {
            let name = if reserved.is_granted { reserved.wish } else { self.numbered(&reserved.wish) };
            schema.add(AvroType::named(Kind::Record(key.1.clone()), name))
        });
        self.records.insert(key, id);
        self.add_aliases(&mut schema[id], written);
        id
    }

    /// Engines match these by name, so each is one type wherever it is used, with the symbols of every place.
    pub fn enum_or_fixed(&mut self, leaf: &AvroType, written: &[&AvroType], schema: &mut AvroSchema) -> Id {
        let wish = legal_full_name(name_giver(written).unwrap_or(leaf).full_name());
        let id = self.leaves.get(&wish).copied().unwrap_or_else(|| {
            let name = if self.taken.insert(wish.clone()) { wish.clone() } else { self.numbered(&wish) };
            let attributes = leaf.attributes.clone();
            schema.add(AvroType { attributes, ..AvroType::named(leaf.kind.clone(), name) })
        });
        self.leaves.insert(wish, id);
        if let (Kind::Enum(known), Kind::Enum(symbols)) = (&mut schema[id].kind, &leaf.kind) {
            let held: HashSet<String> = known.iter().cloned().collect();
            known.extend(symbols.iter().filter(|symbol| !held.contains(*symbol)).cloned());
        }
        self.add_aliases(&mut schema[id], written);
        id
    }

    fn add_aliases(&mut self, node: &mut AvroType, written: &[&AvroType]) {
        let names = || written.iter().filter_map(|old| old.name.as_ref());
        // Files that were not seen may have a name that only an alias tells of.
        let unseen = names().flat_map(|name| &name.aliases).filter(|alias| !self.in_files.contains(*alias));
        let old_names = names().map(|name| &name.full).chain(unseen).cloned();
        let free: Vec<String> = old_names.filter(|name| self.taken.insert(name.clone())).collect();
        node.name.iter_mut().for_each(|name| name.aliases.extend_from_slice(&free));
    }

    fn numbered(&mut self, wish: &str) -> String {
        let suffix = self.last_suffixes.entry(wish.to_owned()).or_insert(1);
        loop {
            *suffix += 1;
            let name = format!("{wish}_{suffix}");
            if !self.in_files.contains(&name) && self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}

/// The newest, unless one has no namespace: engines take an alias without one to be in the type's.
fn name_giver<'a>(written: &[&'a AvroType]) -> Option<&'a AvroType> {
    written.iter().rfind(|node| !node.full_name().contains('.')).or(written.last()).copied()
}

fn legal_full_name(full: &str) -> String {
    full.split('.').map(legal_name).collect::<Vec<_>>().join(".")
}
