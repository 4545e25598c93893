//! What a table's SerDe and properties say about how it reads JSON.

use super::expressions::ANY_UTC_TIME;
use super::table::{DeclaredStorage, DeclaredTable, FileFormat, set};
use super::types::{Declared, Member, Shape};
use crate::choice::Choice;
use crate::finding::{Code, Finding};
use crate::path::Segment;
use crate::plan::{Storage, Table};
use crate::profile::StringForms;
use crate::schema::Scalar;
use crate::target::{Engine, KeyMatching, Names, Serde, Support, Target};

const TIME_FORMATS: &str = "timestamp.formats";
const IGNORES_CASE: &str = "case.insensitive";

/// The column of a table of raw lines.
const LINE: &str = "line";

impl DeclaredTable {
    pub fn ignores_key_case(&self) -> bool {
        self.storage.provider.is_none()
            && self.property(IGNORES_CASE).is_none_or(|value| !value.eq_ignore_ascii_case("false"))
    }

    /// Whether it reads times in forms that inference does not know.
    pub fn has_own_time_formats(&self) -> bool {
        let is_known = |pattern: &str| {
            pattern.starts_with("yyyy-MM-dd")
                && pattern.contains("HH:mm:ss")
                && !pattern.ends_with(['X', 'Z'])
        };
        let formats = self.property(TIME_FORMATS).or(self.property("timestampFormat"));
        self.has_foreign_serde() || formats.is_some_and(|formats| !formats.split(',').all(is_known))
    }

    /// Whether its JSON is read by a SerDe that is not Hive's own.
    pub fn has_foreign_serde(&self) -> bool {
        self.serde(Engine::Hive3)
            .is_some_and(|serde| matches!(serde.support, Support::InJar(_) | Support::Unknown))
    }

    fn serde(&self, engine: Engine) -> Option<Serde<'_>> {
        self.storage
            .serde
            .as_deref()
            .filter(|_| self.format() == FileFormat::Json)
            .map(|class| engine.serde(class))
    }

    /// The engine, with the rules by which this table's JSON is read.
    pub fn json_reader(&self, engine: Engine) -> &'static Target {
        match self.serde(engine) {
            Some(_) if self.dead_serde(engine).is_some() => engine.serde("hcatalog").target,
            Some(serde) => serde.target,
            None => engine.target(),
        }
    }

    /// The columns for a planner, which would not know that a mapping gives them their names.
    pub fn as_its_reader_sees(&self, columns: &[Member]) -> Vec<Member> {
        let mut columns = columns.to_vec();
        let mut unmap = |member: &mut Member| {
            if self.mapped_key(&member.name).is_some() {
                member.key = Segment::Key(member.name.clone());
            }
        };
        columns.iter_mut().for_each(|column| column.visit(&mut unmap));
        columns
    }

    /// OpenX maps a name to a key at every depth.
    pub fn apply_mappings(&self, columns: &mut [Member]) {
        let mut map = |member: &mut Member| {
            if let Some(key) = self.mapped_key(&member.name) {
                member.key = Segment::Key(key.to_owned());
            }
        };
        columns.iter_mut().for_each(|column| column.visit(&mut map));
    }

    fn mapped_key(&self, name: &str) -> Option<&str> {
        self.property(&format!("mapping.{name}"))
    }

    /// A foreign SerDe is never replaced: a vendor may have made it load, and nothing else has its rules.
    pub fn dead_serde(&self, engine: Engine) -> Option<Finding> {
        let serde = self.serde(engine).filter(|_| !self.has_foreign_serde())?;
        let Support::Broken(why) = serde.support else { return None };
        let message =
            format!("{} cannot load on {}, since {why}. It was replaced.", serde.class, engine.title());
        Some(Finding::warning(Code::Imported, message))
    }

    /// Adds the properties that the planned table needs, and replaces a SerDe that cannot load.
    pub fn take_reader_of(&mut self, planned: &Table, reader: &Target) {
        let Storage::Serde { class, properties } = &planned.storage else { return };
        if self.dead_serde(reader.engine).is_some() {
            self.storage.serde = Some(class.clone());
        }
        if reader.json.keys == KeyMatching::Mapped {
            return self.add_mappings();
        }
        for (key, value) in properties {
            let mut items: Vec<&str> = self
                .property(key)
                .filter(|_| key == TIME_FORMATS)
                .map_or(Vec::new(), |own| own.split(',').collect());
            let missing: Vec<&str> = value.split(',').filter(|item| !items.contains(item)).collect();
            items.extend(missing);
            let value = items.join(",");
            let is_in_table = self.properties.iter().any(|(own, _)| own == key);
            set(if is_in_table { &mut self.properties } else { &mut self.storage.options }, key, &value);
        }
    }

    /// Letter case starts to count only where two keys differ in nothing else, since old files may spell any way.
    fn add_mappings(&mut self) {
        let key = |member: &Member| {
            if let Segment::Key(key) = &member.key { key.clone() } else { member.name.clone() }
        };
        let are_distinct = |members: &[Member]| {
            Names::are_distinct(Vec::from_iter(members.iter().map(key)).iter().map(String::as_str))
        };
        let (mut pairs, mut needs_case) = (Vec::new(), !are_distinct(&self.columns));
        for column in &mut self.columns {
            column.visit(&mut |member| {
                needs_case |= !are_distinct(member.declared.fields().unwrap_or_default());
                pairs.push((member.name.clone(), key(member)));
            });
        }
        if needs_case && self.ignores_key_case() {
            self.properties.retain(|(key, _)| key != IGNORES_CASE);
            set(&mut self.storage.options, IGNORES_CASE, "false");
        }
        for (name, key) in pairs {
            let is_read = name == key || (self.ignores_key_case() && name == key.to_lowercase());
            if !is_read && self.mapped_key(&name).is_none() {
                self.storage.options.push((format!("mapping.{name}"), key));
            }
        }
    }

    pub fn holds_raw_lines(&self) -> bool {
        self.format() == FileFormat::Text && matches!(&self.columns[..], [only] if only.name == LINE)
    }

    /// The same files and partitions, with each line as one value.
    pub fn as_raw_lines(&self) -> DeclaredTable {
        DeclaredTable {
            columns: vec![Member::new(LINE.to_owned(), Declared::scalar(Scalar::String))],
            buckets: Vec::new(),
            storage: DeclaredStorage { stored_as: Some("TEXTFILE".to_owned()), ..DeclaredStorage::default() },
            ..self.clone()
        }
    }
}

/// A SerDe took times in several forms, and the old files may hold any of them.
pub fn for_view(members: &mut [Member], had_own_formats: bool) {
    for member in members {
        member.declared.visit(&mut |inner| match inner.shape {
            Shape::Primitive(_, Scalar::Timestamp) if had_own_formats => {
                *inner = Declared::scalar(Scalar::String)
            }
            Shape::Primitive(_, Scalar::Timestamp) => {
                let forms = &mut inner.evidence.tally.string_forms;
                *forms = forms.union(StringForms::of(ANY_UTC_TIME.as_bytes()));
            }
            _ => {}
        });
    }
}
