//! Follows the expressions of a view back to the key that each reads, and forward to its type.

use hashbrown::HashMap;

use super::table::DeclaredTable;
use super::tokens::{Cursor, Kind, tokenize};
use super::types::{Declared, Member, Shape};
use crate::limits::MAX_DEPTH;
use crate::path::{Path, Segment};
use crate::profile::StringForms;
use crate::schema::Scalar;

/// A view that takes times of this form takes all others in UTC too.
pub const ANY_UTC_TIME: &str = "2000-01-01T00:00:00+00:00";

#[derive(Clone)]
pub struct Value {
    path: Path,
    declared: Declared,
    /// Long numbers were put in quotes, so that they keep their digits.
    is_exact: bool,
    /// The key that was given a plain name, for the next step to reach it.
    renamed: Option<String>,
    literal: Option<String>,
    /// A time of the form that was rewritten for a cast.
    time: Option<&'static str>,
}

impl Value {
    fn text(path: Path) -> Value {
        Value {
            path,
            declared: Declared::scalar(Scalar::String),
            is_exact: false,
            renamed: None,
            literal: None,
            time: None,
        }
    }

    fn child(&self, segment: Segment) -> Value {
        Value { is_exact: self.is_exact, ..Value::text(self.path.child(segment)) }
    }

    pub fn member(mut self, name: String) -> Member {
        if self.is_exact {
            self.declared.visit(&mut |inner| inner.evidence.tally.long_fractions = 1);
        }
        if let Some(time) = self.time {
            let forms = &mut self.declared.evidence.tally.string_forms;
            *forms = forms.union(StringForms::of(time.as_bytes()));
        }
        let key = self.path.segments().last().cloned().unwrap_or(Segment::AnyKey);
        Member { key, ..Member::new(name, self.declared) }
    }
}

/// By name in lower case. The columns of a lateral view have its alias before them.
#[derive(Default)]
pub struct Scope(HashMap<String, Value>);

impl Scope {
    pub fn of(table: &DeclaredTable) -> Scope {
        let mut scope = Scope::default();
        for column in &table.columns {
            let path = if table.holds_raw_lines() {
                Path::default()
            } else {
                Path::default().child(column.key.clone())
            };
            scope.0.insert(
                column.name.to_lowercase(),
                Value { declared: column.declared.clone(), ..Value::text(path) },
            );
        }
        scope
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(&name.to_lowercase())
    }

    pub fn add_lateral_view(&mut self, cursor: &mut Cursor) -> Option<()> {
        cursor.takes("OUTER");
        cursor.expect("json_tuple (").ok()?;
        let arguments = self.arguments(cursor, 0)?;
        let (json, keys) = arguments.split_first()?;
        let alias = cursor.name().ok()?;
        cursor.expect("AS").ok()?;
        for key in keys {
            let name = format!("{alias}.{}", cursor.name().ok()?).to_lowercase();
            self.0.insert(name, json.child(Segment::Key(key.literal.clone()?)));
            cursor.takes(",");
        }
        Some(())
    }

    fn arguments(&self, cursor: &mut Cursor, depth: usize) -> Option<Vec<Value>> {
        cursor
            .list(")", |cursor| self.value(cursor, depth + 1).ok_or_else(|| cursor.expected("a value")))
            .ok()
    }

    pub fn value(&self, cursor: &mut Cursor, depth: usize) -> Option<Value> {
        let value = self.operand(cursor, depth).filter(|_| depth < 2 * MAX_DEPTH)?;
        if cursor.takes("=") {
            cursor.literal().ok().filter(|text| text == "true")?;
            return Some(Value { declared: Declared::scalar(Scalar::Boolean), ..value });
        } else if cursor.takes("RLIKE") {
            cursor.literal().ok()?;
        }
        cursor.takes("IS NULL");
        Some(value)
    }

    fn operand(&self, cursor: &mut Cursor, depth: usize) -> Option<Value> {
        let token = cursor.rest.first().filter(|_| depth < 2 * MAX_DEPTH)?;
        if token.kind == Kind::Literal
            || token.is("NULL")
            || (token.kind == Kind::Word && token.text.parse::<u32>().is_ok())
        {
            cursor.advance();
            return Some(Value { literal: Some(token.text.clone()), ..Value::text(Path::default()) });
        } else if cursor.takes("CAST (") || cursor.takes("try_cast (") {
            let value = self.value(cursor, depth + 1)?;
            let mut declared = cursor.expect("AS").and_then(|()| Declared::parse(cursor, 0)).ok()?;
            cursor.expect(")").ok()?;
            copy_keys(&value.declared, &mut declared);
            return Some(Value { declared, ..value });
        }
        let name = cursor.dotted_name().ok()?;
        if cursor.takes("(") {
            return call(&name.join(".").to_lowercase(), &self.arguments(cursor, depth)?);
        }
        let known = |name: &str| self.0.get(&name.to_lowercase());
        known(&name.join(".")).or(known(name.last()?)).cloned()
    }
}

fn call(function: &str, arguments: &[Value]) -> Option<Value> {
    let text = |at: usize| arguments.get(at)?.literal.as_deref();
    let first = arguments.first()?.clone();
    match (function, arguments) {
        ("if", [_, Value { literal: Some(_), .. }, value]) => Some(value.clone()),
        ("if", [_, line, Value { literal: Some(_), .. }]) => Some(line.child(Segment::Element)),
        ("translate", _) => Some(Value { time: Some("2000-01-01T00:00:00Z"), ..first }),
        ("regexp_replace", _) if first.time.is_some() => Some(Value { time: Some(ANY_UTC_TIME), ..first }),
        ("regexp_replace", _) => {
            let renamed = text(1)?.split_once(r"\Q").and_then(|(_, rest)| rest.rsplit_once(r"\E"));
            let is_exact = first.is_exact || text(1)?.starts_with(r"\G");
            Some(Value { renamed: renamed.map(|(key, _)| key.to_owned()), is_exact, ..first })
        }
        ("get_json_object", _) => {
            let steps: Path = text(1)?.strip_prefix('$')?.trim_start_matches('.').parse().ok()?;
            Some(steps.segments().iter().fold(first, |value, step| {
                value.child(value.renamed.clone().map_or(step.clone(), Segment::Key))
            }))
        }
        ("get", _) => Some(first.child(Segment::Position(text(1)?.parse().ok()?))),
        ("json_read" | "from_json", _) => {
            let declared = Declared::parse(&mut Cursor::new(&tokenize(text(1)?).ok()?), 0).ok()?;
            Some(Value { declared, ..first })
        }
        ("named_struct", [_, inner, ..]) => {
            let (_, parent) = inner.path.segments().split_last()?;
            let member = |pair: &[Value]| Some(pair.get(1)?.clone().member(pair[0].literal.clone()?));
            let declared =
                Declared::new(Shape::Struct(arguments.chunks(2).map(member).collect::<Option<_>>()?));
            Some(Value { declared, ..Value::text(parent.iter().cloned().collect()) })
        }
        _ => None,
    }
}

/// A cast renames the fields of a struct by position.
fn copy_keys(from: &Declared, to: &mut Declared) {
    match (&from.shape, &mut to.shape) {
        (Shape::Array(from), Shape::Array(to)) | (Shape::Map(_, from), Shape::Map(_, to)) => {
            copy_keys(from, to)
        }
        (Shape::Struct(from), Shape::Struct(to)) => {
            for (from, to) in from.iter().zip(to) {
                to.key = from.key.clone();
                copy_keys(&from.declared, &mut to.declared);
            }
        }
        _ => {}
    }
}
