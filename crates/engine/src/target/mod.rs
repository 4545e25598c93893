//! What each engine can do, as data. The planner asks; it never tests which engine it has.
//!
//! Every entry was seen on a real server of that release, and `crates/proof` keeps checking it.

mod json;
mod names;
mod tables;

pub use json::{JsonReader, JsonStorage, TextParser, TimeReading};
pub use names::{NameRules, Names, Position, is_numbered_column};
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
    }
}

#[derive(Debug)]
pub struct Target {
    pub engine: Engine,
    pub names: NameRules,
    pub json: JsonReader,
    pub tables: TableRules,
    /// The most characters in the type of one table column, as the metastore stores it.
    pub max_type_length: usize,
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
        }
    }
}

const HIVE2: Target = Target {
    engine: Engine::Hive2,
    names: NameRules::Hive,
    json: json::HIVE2,
    tables: tables::HIVE2,
    max_type_length: METASTORE_TEXT_LENGTH,
};

const HIVE3: Target = Target { engine: Engine::Hive3, json: json::HIVE3, tables: tables::HIVE3, ..HIVE2 };

const HIVE4: Target = Target { engine: Engine::Hive4, json: json::HIVE4, tables: tables::HIVE4, ..HIVE2 };

const SPARK: Target = Target {
    engine: Engine::Spark,
    names: NameRules::Spark,
    json: json::SPARK,
    tables: tables::SPARK,
    max_type_length: usize::MAX,
};
