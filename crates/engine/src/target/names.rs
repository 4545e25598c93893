//! Which names an engine takes for columns and fields, and how to make one that it does.

use hashbrown::{HashMap, HashSet};

use crate::render::sql;
use crate::sorting::Sorting;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameRules {
    /// Names are lower case and match keys in any case. A struct's type is stored as text without its backticks,
    /// so its fields allow far less than columns do.
    Hive,
    /// Names keep their case and match keys exactly, but two that differ only in case are refused.
    Spark,
    /// Hive's rules, with only ASCII letters, digits and underscores.
    Athena,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Column,
    Field,
}

/// The metastore holds 767 bytes. This leaves room for a suffix.
const MAX_NAME_BYTES: usize = 700;

/// Glue holds 255.
const MAX_GLUE_NAME_BYTES: usize = 240;

/// Hive's virtual columns, which it refuses as names even in backticks.
const VIRTUAL_COLUMNS: [&str; 11] = [
    "input__file__name",
    "block__offset__inside__file",
    "row__offset__inside__block",
    "raw__data__size",
    "row__id",
    "grouping__id",
    "row__is__deleted",
    "partition__spec__id",
    "partition__hash",
    "file__path",
    "row__position",
];

impl NameRules {
    /// The name that reads this key with no mapping, if the engine and its clients take one.
    pub fn name_for(self, key: &str, position: Position) -> Option<String> {
        let name = self.cased(key);
        let is_legal = !name.is_empty()
            && name.len() <= self.max_bytes()
            && name.trim() == name
            && !name.contains("--")
            && !name.contains("${")
            && !name.contains("/*")
            && name.chars().all(|character| self.allows(character, position))
            && !self.is_taken_by_engine(&name, position);
        is_legal.then_some(name)
    }

    /// Clients split scripts without regard to backticks, so quotes and `;` are allowed nowhere.
    fn allows(self, character: char, position: Position) -> bool {
        let punctuation = match (self, position) {
            (NameRules::Hive, Position::Field) => " $.",
            (NameRules::Hive, Position::Column) => " $-@/#%+&=~!?",
            (NameRules::Athena, _) => return sql::is_word_character(character),
            (NameRules::Spark, _) => " $-@/#%+&=~!?.:,()<>[]{}*|^",
        };
        sql::is_word_character(character)
            || punctuation.contains(character)
            || is_old_letter(character)
            || (self == NameRules::Spark
                && !character.is_ascii()
                && !character.is_control()
                && !character.is_whitespace())
    }

    fn is_taken_by_engine(self, name: &str, position: Position) -> bool {
        position == Position::Column
            && match self {
                // Hive's planner confuses a column `_col1` with its own name for the second one, and swaps values.
                NameRules::Hive | NameRules::Athena => {
                    VIRTUAL_COLUMNS.contains(&name) || is_numbered_column(name)
                }
                // The JSON reader fills this column with the lines that it cannot parse.
                NameRules::Spark => name.eq_ignore_ascii_case("_corrupt_record"),
            }
    }

    fn cased(self, key: &str) -> String {
        if self == NameRules::Spark { key.to_owned() } else { key.to_lowercase() }
    }

    fn max_bytes(self) -> usize {
        if self == NameRules::Athena { MAX_GLUE_NAME_BYTES } else { MAX_NAME_BYTES }
    }

    /// A legal name that resembles the key: `log.level` gives `log_level`.
    fn invent(self, key: &str, position: Position) -> String {
        let spelled = self.cased(key).replace('+', " plus ");
        let spelled = spelled.strip_prefix('-').map_or(spelled.clone(), |rest| format!("minus {rest}"));
        let is_kept = |c: char| sql::is_word_character(c) || (is_old_letter(c) && self != NameRules::Athena);
        let mut name =
            spelled.split(|c| !is_kept(c)).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
        name.truncate(name.floor_char_boundary(self.max_bytes()));
        match name {
            _ if name.is_empty() => "unnamed".to_owned(),
            _ if self.is_taken_by_engine(&name, position) => name + "_",
            _ => name,
        }
    }
}

/// `_col0`, `_col1` and so on, which Hive uses for columns by position.
pub fn is_numbered_column(name: &str) -> bool {
    let number = name.get(..4).filter(|head| head.eq_ignore_ascii_case("_col")).map(|_| &name[4..]);
    number.is_some_and(|number| !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Letters of the major scripts that Java 8, which Hive runs on, also takes for letters.
pub fn is_old_letter(character: char) -> bool {
    let is_in_old_block = matches!(character,
        '\u{c0}'..='\u{24f}' | '\u{386}'..='\u{481}' | '\u{48a}'..='\u{527}' | '\u{5d0}'..='\u{5ea}' | '\u{621}'..='\u{64a}'
        | '\u{1e00}'..='\u{1eff}' | '\u{3041}'..='\u{3096}' | '\u{30a1}'..='\u{30fc}' | '\u{4e00}'..='\u{9fcc}'
        | '\u{ac00}'..='\u{d7a3}');
    is_in_old_block && character.is_alphabetic()
}

/// Gives out names that are legal, and distinct in any letter case.
pub struct Names {
    rules: NameRules,
    position: Position,
    /// Each name given out, folded, with the last suffix tried on it.
    taken: HashMap<String, u32>,
}

impl Names {
    pub fn new(rules: NameRules, position: Position) -> Names {
        Names { rules, position, taken: HashMap::new() }
    }

    /// Whether no two keys are the same name to an engine.
    pub fn are_distinct<'a>(mut keys: impl Iterator<Item = &'a str>) -> bool {
        let mut seen = HashSet::new();
        keys.all(|key| seen.insert(folded(key)))
    }

    /// A name for each key. Keys that are names as they stand choose first, so `unit` stays and `Unit` is `unit_2`.
    pub fn for_keys(&mut self, keys: &[&str]) -> Vec<String> {
        let mut order: Vec<usize> = (0..keys.len()).collect();
        order.order_by_key(|&index| {
            let key = keys[index];
            (self.rules.name_for(key, self.position).is_none(), key != key.to_lowercase())
        });
        let mut names = vec![String::new(); keys.len()];
        let mut clashing = Vec::new();
        for index in order {
            match self.rules.name_for(keys[index], self.position) {
                Some(name) if !self.taken.contains_key(&folded(&name)) => names[index] = self.claim(&name),
                _ => clashing.push(index),
            }
        }
        clashing.into_iter().for_each(|index| names[index] = self.claim(keys[index]));
        names
    }

    /// The key's own name if that is legal and free, and otherwise one like it.
    pub fn claim(&mut self, key: &str) -> String {
        let base =
            self.rules.name_for(key, self.position).unwrap_or_else(|| self.rules.invent(key, self.position));
        let mut name = base.clone();
        while self.taken.contains_key(&folded(&name)) {
            let suffix = self.taken.entry(folded(&base)).or_insert(1);
            *suffix += 1;
            name = format!("{base}_{suffix}");
        }
        self.taken.insert(folded(&name), 1);
        name
    }
}

/// Java compares names through upper case too, which joins a few letters that lower case keeps apart.
fn folded(name: &str) -> String {
    if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        name.to_uppercase().to_lowercase().replace("i\u{307}", "i")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_that_are_names_keep_them() {
        let keys = ["Unit", "unit", "log.level", "log_level", "unit_2", "", "+1", "-1", "ROW__ID"];
        let names = Names::new(NameRules::Hive, Position::Column).for_keys(&keys);
        assert_eq!(
            names,
            ["unit_3", "unit", "log_level_2", "log_level", "unit_2", "unnamed", "+1", "-1", "row__id_"]
        );
    }
}
