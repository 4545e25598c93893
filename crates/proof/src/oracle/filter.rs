//! Makes `WHERE` clauses for a table, and works out from the input which records each must keep.

use hivesmith_engine::plan::{Column, SqlType};
use hivesmith_engine::schema::Scalar;

use super::compare::source;
use crate::{Json, Server, quote};

pub struct Filter {
    pub condition: String,
    /// Whether it keeps each record.
    pub keeps: Vec<bool>,
}

/// A column or a field inside structs, and its value in each record.
struct Member<'a> {
    sql: String,
    depth: usize,
    sql_type: &'a SqlType,
    values: Vec<&'a Json>,
}

/// A filter on the shallowest and the deepest member together, and one on a struct being NULL: the
/// two kinds that Hive 4 can drop over a view. One that keeps every record would not show that.
pub fn selective_filters(columns: &[Column], records: &[Json], server: Server) -> Vec<Filter> {
    let mut members = Vec::new();
    collect_members(columns, "", 0, &records.iter().collect::<Vec<_>>(), &mut members);
    members.sort_by_key(|member| member.depth);

    let mut tests = members.iter().filter_map(Member::test);
    let across_levels = tests.next().map(|shallow| {
        tests.rev().map(|deep| shallow.or(&deep)).find(Filter::is_selective).unwrap_or(shallow)
    });
    // The optimiser of Hive 2 and 3 holds that no struct is ever NULL, in any table, even one of ORC.
    let tests_structs = matches!(server, Server::Hive4 | Server::Spark);
    let structs =
        members.iter().filter(|member| tests_structs && matches!(member.sql_type, SqlType::Struct(_)));
    across_levels.into_iter().chain(structs.map(Member::is_null).find(Filter::is_selective)).collect()
}

fn collect_members<'a>(
    columns: &'a [Column],
    prefix: &str,
    depth: usize,
    parents: &[&'a Json],
    members: &mut Vec<Member<'a>>,
) {
    // Hive 4 takes exponential time to plan a long chain of fields.
    const MAX_DEPTH: usize = 8;
    for column in columns {
        let sql = format!("{prefix}{}", quote(&column.name));
        let values: Vec<&Json> = parents.iter().map(|parent| source(parent, column)).collect();
        if let (SqlType::Struct(fields), ..MAX_DEPTH) = (&column.sql_type, depth) {
            collect_members(fields, &format!("{sql}."), depth + 1, &values, members);
        }
        members.push(Member { sql, depth, sql_type: &column.sql_type, values });
    }
}

impl Member<'_> {
    /// A test of a scalar that some record fails: equality where a literal is simple to write.
    fn test(&self) -> Option<Filter> {
        let SqlType::Scalar(scalar) = self.sql_type else { return None };
        let literal = |value: &Json| match (scalar, value) {
            (_, Json::Null) => Some(None),
            (Scalar::BigInt, Json::Number(digits)) if digits.len() < 19 && digits != "-0" => {
                Some(Some(digits.clone()))
            }
            (Scalar::Boolean, Json::Boolean(value)) => Some(Some(value.to_string())),
            (Scalar::String, Json::String(text)) => Some(Some(string_literal(text))),
            _ => None,
        };
        let literals: Option<Vec<_>> = self.values.iter().copied().map(literal).collect();
        let equality = literals.and_then(|literals| {
            let chosen = literals.iter().flatten().next()?;
            let keeps = literals.iter().map(|literal| literal.as_ref() == Some(chosen)).collect();
            Some(Filter { condition: format!("{} = {chosen}", self.sql), keeps })
        });
        equality.into_iter().chain([self.is_null()]).find(Filter::is_selective)
    }

    fn is_null(&self) -> Filter {
        let keeps = self.values.iter().map(|value| **value == Json::Null).collect();
        Filter { condition: format!("{} IS NULL", self.sql), keeps }
    }
}

impl Filter {
    fn or(&self, other: &Self) -> Self {
        let keeps = self.keeps.iter().zip(&other.keeps).map(|(this, other)| this | other).collect();
        Self { condition: format!("{} OR {}", self.condition, other.condition), keeps }
    }

    fn is_selective(&self) -> bool {
        self.keeps.contains(&false)
    }
}

/// In hexadecimal, which no engine's escapes or variables can touch.
fn string_literal(text: &str) -> String {
    let hexadecimal: String = text.bytes().map(|byte| format!("{byte:02x}")).collect();
    format!("decode(unhex('{hexadecimal}'), 'UTF-8')")
}
