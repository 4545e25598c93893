//! The closest type to a node's own that one way of reading JSON gets right.

use super::times;
use crate::infer;
use crate::path::{Path, Segment};
use crate::plan::{Column, SqlType};
use crate::profile::Kind;
use crate::schema::{Field, Node, Reason, Scalar, Type};
use crate::target::{Names, Position, Target, is_numbered_column};

/// A SerDe, or a function that parses JSON text in a view.
#[derive(Clone, Copy)]
pub struct Reader {
    pub target: &'static Target,
    pub structs: Structs,
    pub nested_as_text: bool,
    pub keeps_digits: bool,
    /// Whether time patterns can be given to it.
    pub takes_patterns: bool,
    pub takes_unions: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Structs {
    /// A field reads the key of its own name, so every key must be a legal name.
    ByName,
    /// A field can be given any name.
    Renamed,
    /// A key that first appears tomorrow would fail the query.
    Unsafe,
}

impl Reader {
    /// The error says what is in the way.
    pub fn fit(&self, node: &Node, path: &Path) -> Result<SqlType, String> {
        let tally = &node.evidence.tally;
        if tally.long_fractions > 0 && !self.keeps_digits {
            return Err(format!("it would round the long fractions in {path}"));
        }
        match &node.data_type {
            Type::Scalar(Scalar::Timestamp) if !times::can_read(tally.string_forms, self) => {
                Ok(SqlType::STRING)
            }
            Type::Scalar(Scalar::Double)
                if tally.count(Kind::NonFinite) > 0 && !self.target.json.reads_quoted_nan =>
            {
                Ok(SqlType::STRING)
            }
            Type::Scalar(Scalar::Decimal { .. })
                if !self.target.json.reads_decimals && node.reason != Reason::Edited =>
            {
                Ok(SqlType::STRING)
            }
            Type::Scalar(scalar) => Ok(SqlType::Scalar(*scalar)),
            Type::Union(branches) if self.takes_unions => branches
                .iter()
                .map(|branch| self.fit(branch, path))
                .collect::<Result<_, _>>()
                .map(SqlType::Union),
            Type::Json | Type::Union(_) if self.nested_as_text => Ok(SqlType::JsonText),
            Type::Json | Type::Union(_) => Err(format!("it has no type for the mixed kinds in {path}")),
            Type::Array(element) => Ok(SqlType::Array(Box::new(self.fit(element, &path.element())?))),
            Type::Map(value) => Ok(SqlType::Map(Box::new(self.fit(value, &path.child(Segment::AnyKey))?))),
            Type::Struct(fields) => self.fit_struct(fields, path),
        }
    }

    fn fit_struct(&self, fields: &[Field], path: &Path) -> Result<SqlType, String> {
        let obstacle = match self.structs {
            Structs::Unsafe => return Err(format!("a new key in {path} would fail the query")),
            Structs::ByName => self.name_obstacle(fields, path, Position::Field),
            Structs::Renamed => None,
        };
        let Some(obstacle) = obstacle else {
            return self.columns(fields, path, Position::Field).map(SqlType::Struct);
        };
        // A map takes any key. These keys are not data, so tomorrow's may hold another kind of value, and the map
        // needs the widest type of value that there is.
        let value = match self.fit(&infer::pooled(fields), &path.child(Segment::AnyKey)).or(Err(obstacle))? {
            _ if self.nested_as_text => SqlType::JsonText,
            SqlType::Scalar(_) => SqlType::STRING,
            nested => nested,
        };
        Ok(SqlType::Map(Box::new(value)))
    }

    pub fn columns(&self, fields: &[Field], path: &Path, position: Position) -> Result<Vec<Column>, String> {
        let named = fields.iter().zip(names(fields, self.target, position));
        named
            .map(|(field, name)| {
                let source = path.child(field.key.clone());
                Ok(column(name, field, self.fit(&field.node, &source)?, source))
            })
            .collect()
    }

    /// Why these keys cannot all be read by fields of their own names.
    pub fn name_obstacle(&self, fields: &[Field], path: &Path, position: Position) -> Option<String> {
        let keys: Vec<String> = fields.iter().map(Field::source_name).collect();
        for (field, key) in fields.iter().zip(&keys) {
            let is_taken_for_position = self.target.json.col_keys_are_positions && is_numbered_column(key);
            if is_taken_for_position || self.target.names.name_for(key, position).is_none() {
                return Some(format!("the key {} cannot be a name", path.child(field.key.clone())));
            }
        }
        let place = if position == Position::Column { String::new() } else { format!(" in {path}") };
        (!Names::are_distinct(keys.iter().map(String::as_str)))
            .then(|| format!("some keys{place} differ only in case"))
    }
}

pub fn names(fields: &[Field], target: &Target, position: Position) -> Vec<String> {
    let keys: Vec<String> = fields.iter().map(Field::source_name).collect();
    Names::new(target.names, position).for_keys(&keys.iter().map(String::as_str).collect::<Vec<_>>())
}

pub fn column(name: String, field: &Field, sql_type: SqlType, source: Path) -> Column {
    let node = &field.node;
    let remark = match node.innermost().reason {
        Reason::AlwaysNull if node.reason == Reason::AlwaysNull => Some("a guess: always null"),
        Reason::AlwaysNull => Some("a guess: holds only nulls"),
        Reason::AlwaysEmpty => Some("a guess: always empty"),
        _ if *sql_type.innermost() == SqlType::JsonText => Some("JSON text"),
        Reason::MixedKinds => Some("mixed kinds"),
        _ => None,
    };
    Column {
        remark: remark.map(str::to_owned),
        comment: field.comment.clone(),
        ..Column::new(name, source, sql_type)
    }
}
