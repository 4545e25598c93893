//! The JSON SerDes that a user can name, and what each does on each engine.

use super::{Engine, JsonReader, JsonStorage, NameRules, Target, json};

pub const HCATALOG: &str = "org.apache.hive.hcatalog.data.JsonSerDe";
pub const HIVE: &str = "org.apache.hadoop.hive.serde2.JsonSerDe";
pub const OPENX: &str = "org.openx.data.jsonserde.JsonSerDe";

/// The short names that stand for a class.
pub const SERDE_NAMES: [(&str, &str); 3] = [("hcatalog", HCATALOG), ("hive", HIVE), ("openx", OPENX)];

/// Classes that no supported engine loads, and why.
const GONE: [(&str, &str); 2] = [
    ("org.apache.hcatalog.data.JsonSerDe", "its package was renamed"),
    ("com.cloudera.hive.serde.JSONSerDe", "it implements an interface that Hive no longer has"),
];

/// The SerDe that the user asked for, on one engine.
pub struct Serde<'a> {
    pub class: &'a str,
    /// The engine, with this SerDe's rules for JSON.
    pub target: &'static Target,
    pub support: Support,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    BuiltIn,
    /// It is in this artifact, which the engine lacks.
    InJar(&'static str),
    /// It cannot load, for this reason.
    Broken(&'static str),
    Unknown,
}

impl Engine {
    /// `name` is one of [`SERDE_NAMES`], or a class.
    pub fn serde(self, name: &str) -> Serde<'_> {
        use Engine::{Athena, Hive2, Hive3, Hive4, Spark};
        let short = SERDE_NAMES.iter().find(|(short, _)| short.eq_ignore_ascii_case(name));
        let class = short.map_or(name, |(_, class)| class);
        let support = match (class, self) {
            (HCATALOG, Spark) => Support::InJar("hive-hcatalog-core"),
            (HCATALOG, _) | (HIVE, Hive3 | Hive4) | (OPENX, Athena) => Support::BuiltIn,
            (HIVE, Athena) => Support::Broken("Athena does not have it"),
            (HIVE, Hive2 | Spark) => Support::Broken("it came with Hive 3"),
            (OPENX, Hive4) => Support::Broken("it overrides a method that Hive 4 removed"),
            (OPENX, _) => Support::InJar("io.starburst.openx.data:json-serde"),
            _ => GONE
                .iter()
                .find(|(gone, _)| *gone == class)
                .map_or(Support::Unknown, |it| Support::Broken(it.1)),
        };
        let target = match (class, self) {
            (HCATALOG | HIVE, Hive2 | Hive3 | Hive4) | (OPENX, Athena) => self.target(),
            (HCATALOG | HIVE, Spark) => &const { with(super::SPARK, json::HIVE2) },
            (HCATALOG | HIVE, Athena) => &const { with(super::ATHENA, json::ATHENA_HCATALOG) },
            (OPENX, Hive2) => &const { with(super::HIVE2, json::OPENX) },
            (OPENX, Hive3) => &const { with(super::HIVE3, json::OPENX) },
            (OPENX, Hive4) => &const { with(super::HIVE4, json::OPENX) },
            (OPENX, Spark) => &const { with(super::SPARK, json::OPENX) },
            (_, Hive2) => &const { with(super::HIVE2, json::UNKNOWN) },
            (_, Hive3) => &const { with(super::HIVE3, json::UNKNOWN) },
            (_, Hive4) => &const { with(super::HIVE4, json::UNKNOWN) },
            (_, Spark) => &const { with(super::SPARK, json::UNKNOWN) },
            (_, Athena) => &const { with(super::ATHENA, json::UNKNOWN) },
        };
        Serde { class, target, support }
    }
}

/// The engine's functions and timestamps stay its own. Any SerDe brings Hive's rules for names.
const fn with(target: Target, mut reader: JsonReader) -> Target {
    (reader.parser, reader.reads_zstd) = (target.json.parser, target.json.reads_zstd);
    reader.times.digits = target.json.times.digits;
    reader.times.whole_second_suffix = target.json.times.whole_second_suffix;
    let is_own = matches!(target.json.storage, JsonStorage::UsingJson);
    reader.reads_unions &= !is_own && !matches!(target.engine, Engine::Athena);
    Target { names: if is_own { NameRules::Hive } else { target.names }, json: reader, ..target }
}
