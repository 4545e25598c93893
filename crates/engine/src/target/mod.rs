//! What each engine can do, as data. The planner asks; it never tests which engine it has.
//!
//! Every entry was seen on a real server of that release, and `crates/proof` keeps checking it. Athena's
//! are the exception: they follow its manual.

mod avro;
mod json;
mod names;
mod reserved;
mod serdes;
mod tables;

pub use avro::{
    AvroReader, FIRST_GREGORIAN_DAY, MAX_COMMENT_LENGTH, MAX_DECIMAL_DIGITS, OLD_METASTORE_PROPERTY_LENGTH,
    OldDates, ViewFunctions, fitted_comment,
};
pub use json::{JsonReader, JsonStorage, KeyMatching, TextParser, TimeReading};
pub(crate) use names::is_old_letter;
pub use names::{NameRules, Names, Position, is_numbered_column};
pub(crate) use reserved::needs_quotes;
pub use serdes::{SERDE_NAMES, Serde, Support};
pub use tables::TableRules;

use crate::choice::choice;

choice! {
    #[derive(Default)]
    Engine {
        #[default]
        Hive4 = ("hive4", "Hive 4"),
        Hive3 = ("hive3", "Hive 3"),
        Hive2 = ("hive2", "Hive 2"),
        Spark = ("spark", "Spark"),
        Athena = ("athena", "Athena"),
    }
}

#[derive(Debug)]
pub struct Target {
    pub engine: Engine,
    pub names: NameRules,
    pub json: JsonReader,
    pub avro: AvroReader,
    pub tables: TableRules,
    /// The most characters in the type of one table column, as the metastore stores it.
    pub max_type_length: usize,
    pub reach: Reach,
    /// The cast that gives NULL for a value that does not fit.
    lenient_cast: &'static str,
}

/// Where a view can change a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// The engine takes Hive's DDL, and none of its queries, views or settings.
    Nowhere,
    /// In columns and structs, but in no array or map.
    Structs,
    Everywhere,
    /// No view is involved, since the records themselves are rewritten.
    Records,
}

impl Target {
    pub(crate) fn cast(&self, value: &str, to: impl std::fmt::Display) -> String {
        format!("{}({value} AS {to})", self.lenient_cast)
    }
}

/// The most characters that a metastore on Derby, the strictest, holds in a type, a property or a view's text.
pub const METASTORE_TEXT_LENGTH: usize = 32_672;

impl Engine {
    pub fn target(self) -> &'static Target {
        match self {
            Engine::Hive4 => &HIVE4,
            Engine::Hive3 => &HIVE3,
            Engine::Hive2 => &HIVE2,
            Engine::Spark => &SPARK,
            Engine::Athena => &ATHENA,
        }
    }
}

const HIVE2: Target = Target {
    engine: Engine::Hive2,
    names: NameRules::Hive,
    json: json::HIVE2,
    avro: avro::HIVE2,
    tables: tables::HIVE2,
    max_type_length: METASTORE_TEXT_LENGTH,
    reach: Reach::Structs,
    lenient_cast: "CAST",
};

const HIVE3: Target =
    Target { engine: Engine::Hive3, json: json::HIVE3, avro: avro::HIVE3, tables: tables::HIVE3, ..HIVE2 };

const HIVE4: Target =
    Target { engine: Engine::Hive4, json: json::HIVE4, avro: avro::HIVE4, tables: tables::HIVE4, ..HIVE2 };

const SPARK: Target = Target {
    engine: Engine::Spark,
    names: NameRules::Spark,
    json: json::SPARK,
    avro: avro::SPARK,
    tables: tables::SPARK,
    max_type_length: usize::MAX,
    reach: Reach::Everywhere,
    lenient_cast: "try_cast",
};

const ATHENA: Target = Target {
    engine: Engine::Athena,
    names: NameRules::Athena,
    json: json::ATHENA,
    avro: avro::ATHENA,
    tables: tables::ATHENA,
    max_type_length: 131_072,
    reach: Reach::Nowhere,
    ..HIVE3
};

impl PartialEq for Target {
    fn eq(&self, other: &Target) -> bool {
        (self.engine, self.json.storage, self.json.keys)
            == (other.engine, other.json.storage, other.json.keys)
    }
}
