//! The expressions that turn JSON text into typed values.

use super::objects::{self, NESTED_LATERAL_VIEWS, Need, Text};
use crate::path::{Path, Segment};
use crate::plan::json::fit::{self, Reader, Structs};
use crate::plan::json::times;
use crate::plan::{Column, SqlType};
use crate::render::{self, sql};
use crate::schema::{Field, Node, Scalar, Type};
use crate::target::{Position, Target, TextParser};

/// Puts quotes round each number that a double might change, since every JSON function rounds those that have none.
/// It steps over strings, other text, integers and short fractions; whatever number is left is matched.
const LONG_FRACTION: &str = r#"\G((?:"(?:[^"\\]++|\\.)*+"|[^"0-9-]++|-?[0-9]++(?![.eE])|[0-9.-]{1,16}+(?![0-9.eE]))*+)([0-9-][0-9.eE+-]*+)"#;

pub struct Extractor {
    target: &'static Target,
    /// How many more nested objects may be opened.
    may_open: usize,
    pub lateral_views: Vec<String>,
    spare_lateral_views: usize,
    least_need: Need,
}

impl Extractor {
    pub fn new(target: &'static Target, may_open: usize) -> Extractor {
        Extractor {
            target,
            may_open,
            lateral_views: Vec::new(),
            spare_lateral_views: NESTED_LATERAL_VIEWS,
            least_need: Need::Brevity,
        }
    }

    /// The view's columns. Only those that hold long fractions are taken from the line with quoted numbers.
    pub fn columns(&mut self, line: &str, fields: &[&Field], names: Vec<String>) -> Vec<(Column, String)> {
        self.least_need = objects::threshold(fields);
        let quoted_line = format!("regexp_replace({line}, {}, '$1\"$2\"')", sql::literal(LONG_FRACTION));
        let (exact, plain): (Vec<&Field>, Vec<&Field>) =
            fields.iter().partition(|field| needs_quotes(&field.node));
        let mut plain = self.members(line, &plain).into_iter();
        let mut exact = self.members(&quoted_line, &exact).into_iter();
        let named = fields.iter().zip(names);
        named
            .filter_map(|(field, name)| {
                let text = if needs_quotes(&field.node) { exact.next() } else { plain.next() }?;
                Some(self.column(name, field, &Path::default(), &text))
            })
            .collect()
    }

    fn column(&mut self, name: String, field: &Field, parent: &Path, text: &Text) -> (Column, String) {
        let source = parent.child(field.key.clone());
        let (sql_type, expression) = self.typed(text, &field.node, &source);
        (fit::column(name, field, sql_type, source), expression)
    }

    /// An expression for the text of each member of an object, or each element of a record that is an array.
    fn members(&mut self, json: &str, fields: &[&Field]) -> Vec<Text> {
        let alias = format!("j{}", self.lateral_views.len() + 1);
        let mut arguments = vec![json.to_owned()];
        let mut outputs = Vec::new();
        let texts = fields.iter().map(|field| match &field.key {
            Segment::Key(key) => {
                arguments.push(sql::literal(key));
                outputs.push(format!("c{}", outputs.len() + 1));
                format!("{alias}.c{}", outputs.len())
            }
            // Spark's get_json_object gives the word null for a null element.
            Segment::Position(position) if self.target.json.parser == Some(TextParser::FromJson) => {
                format!("get(from_json({json}, 'array<string>'), {position})")
            }
            Segment::Position(position) => format!("get_json_object({json}, '$[{position}]')"),
            Segment::Element | Segment::AnyKey => {
                format!("get_json_object(IF(line RLIKE {}, {json}, NULL), '$')", sql::literal(r"^\s*\["))
            }
        });
        let texts = texts.map(Text::new).collect();
        if !outputs.is_empty() {
            // Without OUTER, Hive 4 drops a filter that uses two lateral views.
            let call = render::call("LATERAL VIEW OUTER json_tuple", &arguments);
            let outputs = render::filled(outputs.iter().map(String::as_str), ",").replace('\n', "\n  ");
            self.lateral_views.push(format!("{call} {alias} AS {outputs}"));
        }
        texts
    }

    fn typed(&mut self, json: &Text, node: &Node, path: &Path) -> (SqlType, String) {
        let text = &json.expression();
        let times = &self.target.json.times;
        let forms = node.evidence.tally.string_forms;
        let typed = match (&node.data_type, self.target.json.parser) {
            (Type::Scalar(Scalar::String), _) => Some((SqlType::STRING, text.to_owned())),
            (Type::Scalar(Scalar::Timestamp), _) if forms.fraction_digits() > times.digits => {
                Some((SqlType::STRING, text.to_owned()))
            }
            (Type::Scalar(scalar), _) => {
                let expression = match scalar {
                    // Hive 2 casts any text but the empty one to true.
                    Scalar::Boolean => format!("{text} = 'true'"),
                    Scalar::Timestamp => times::cast(text, forms, self.target),
                    _ => self.target.cast(text, *scalar),
                };
                Some((SqlType::Scalar(*scalar), expression))
            }
            (Type::Json | Type::Union(_), _) => None,
            _ if self.may_open == 0 => None,
            (_, Some(TextParser::FromJson)) => self.parsed_by_spark(text, node, path),
            (Type::Struct(fields), _) => self.named_struct(json, fields, path),
            (_, Some(TextParser::JsonRead)) => self.parsed_by_hive(text, node, path),
            (_, None) => None,
        };
        typed.unwrap_or_else(|| (SqlType::JsonText, text.to_owned()))
    }

    fn named_struct(&mut self, json: &Text, fields: &[Field], path: &Path) -> Option<(SqlType, String)> {
        let (text, need) = (json.expression(), objects::need(fields));
        let texts = if need >= self.least_need && self.spare_lateral_views > 0 {
            self.spare_lateral_views -= 1;
            self.members(&text, &fields.iter().collect::<Vec<_>>())
        } else if need < Need::Essential {
            fields.iter().map(|field| json.member(&field.source_name())).collect()
        } else {
            return None;
        };
        self.may_open -= 1;
        let (mut columns, mut arguments) = (Vec::new(), Vec::new());
        for ((field, name), member) in
            fields.iter().zip(fit::names(fields, self.target, Position::Field)).zip(texts)
        {
            let (column, expression) = self.column(name, field, path, &member);
            arguments.push(format!("{}, {expression}", sql::literal(&column.name)));
            columns.push(column);
        }
        let built = render::call("named_struct", &arguments);
        Some((SqlType::Struct(columns), format!("IF({text} IS NULL, NULL, {built})")))
    }

    fn parsed_by_hive(&self, text: &str, node: &Node, path: &Path) -> Option<(SqlType, String)> {
        // It fails on an object in a string, which is likely where the type is a guess.
        if node.innermost().reason.is_guess() {
            return None;
        }
        let sql_type = self.parser(Structs::Unsafe, false).fit(node, path).ok()?;
        let expression = format!("json_read({text}, {})", sql::literal(&sql_type.stored_text()));
        Some((sql_type, expression))
    }

    fn parsed_by_spark(&mut self, text: &str, node: &Node, path: &Path) -> Option<(SqlType, String)> {
        self.may_open -= 1;
        let sql_type = self.parser(Structs::Renamed, true).fit(node, path).ok()?;
        let has_quoted_numbers = needs_quotes(node);
        let as_written = as_written(&sql_type, has_quoted_numbers);
        let parsed = format!("from_json({text}, {})", sql::literal(&as_written.to_string()));
        let expression = if as_written == sql_type { parsed } else { self.target.cast(&parsed, &sql_type) };
        Some((sql_type, expression))
    }

    fn parser(&self, structs: Structs, nested_as_text: bool) -> Reader {
        Reader {
            target: self.target,
            structs,
            nested_as_text,
            keeps_digits: true,
            takes_patterns: false,
            takes_unions: false,
        }
    }
}

fn needs_quotes(node: &Node) -> bool {
    node.sum(&|node| node.evidence.tally.long_fractions) > 0
}

/// The type with keys for names. Spark reads no quoted number into a double, so those are strings until the cast.
fn as_written(sql_type: &SqlType, has_quoted_numbers: bool) -> SqlType {
    let inner = |inner: &SqlType| as_written(inner, has_quoted_numbers);
    match sql_type {
        SqlType::Scalar(Scalar::Double) if has_quoted_numbers => SqlType::STRING,
        SqlType::Array(element) => SqlType::Array(Box::new(inner(element))),
        SqlType::Map(value) => SqlType::Map(Box::new(inner(value))),
        SqlType::Struct(fields) => SqlType::Struct(Vec::from_iter(fields.iter().map(|field| {
            let name = match field.source.segments().last() {
                Some(Segment::Key(key)) => key,
                _ => &field.name,
            };
            Column { name: name.clone(), sql_type: inner(&field.sql_type), ..field.clone() }
        }))),
        other => other.clone(),
    }
}
