//! The expression for a change. `rows::cast` has the same rules for the preview, and `crates/proof` compares them.

use crate::edits::{Change, EpochUnit, MONTHS, Pattern, Piece, Share, Transform, Unit};
use crate::render::sql::literal;
use crate::render::{self, indented};
use crate::schema::Scalar;
use crate::target::{Reach, Target};

const ZONE: &str = "[+-][0-9]{2}:?[0-9]{2}";
const CLOCK: &str = "([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.][0-9]{1,9})?";

/// Holds any `bigint`. Hive wraps other numbers round when it narrows them, and gives NULL only for a decimal.
const EXACT: Scalar = Scalar::Decimal { precision: 38, scale: 18 };

/// The error is a clause that says why the change cannot be made.
pub fn change(value: &str, from: Scalar, change: &Change, target: &Target) -> Result<String, String> {
    let sql = Sql { target };
    let text = || sql.text(value, from);
    let (value, from) = match &change.transform {
        None => (value.to_owned(), from),
        Some(Transform::Labels { labels, fallback }) => {
            (sql.labels(value, from, labels, fallback.as_deref()), Scalar::String)
        }
        Some(Transform::Epoch(unit)) if from.is_number() || from.is_text() => {
            (sql.epoch(value, *unit), Scalar::Timestamp)
        }
        Some(Transform::Epoch(_)) => return Err(format!("a {from} is no count since 1970")),
        Some(Transform::DatePattern(pattern)) => {
            (rearranged(&text(), &Pattern::parse(pattern)?), Scalar::String)
        }
        Some(Transform::TextToNumber(mark)) if from.is_text() => {
            let (point, group) = mark.marks();
            let form = format!("^ *[+-]?([0-9]+|[0-9]{{1,3}}([{group} ][0-9]{{3}})+)([{point}][0-9]+)? *$");
            let plain = format!("translate({}, '{point}{group} ', '.')", text());
            (
                render::call("IF", &[format!("{value} RLIKE {}", literal(&form)), plain, "NULL".to_owned()]),
                Scalar::String,
            )
        }
        Some(Transform::TextToNumber(_)) => {
            return Err(format!("a {from} is no text. Choose a type for it instead"));
        }
        Some(Transform::Only(share)) => {
            (format!("IF({value} RLIKE {}, {value}, NULL)", looks_like(&[*share])), Scalar::String)
        }
        Some(Transform::Except(shares)) => {
            (format!("IF({value} RLIKE {}, NULL, {value})", looks_like(shares)), Scalar::String)
        }
    };
    sql.cast(&value, from, change.to)
}

struct Sql<'a> {
    target: &'a Target,
}

impl Sql<'_> {
    fn cast(&self, value: &str, from: Scalar, to: Scalar) -> Result<String, String> {
        let is_numeric = from.is_number() || from.is_text();
        Ok(match to {
            _ if from == to => value.to_owned(),
            _ if from == Scalar::Binary => return Err("bytes have no other type".to_owned()),
            Scalar::String => self.text(value, from),
            Scalar::Varchar(length) => {
                format!("CAST(substr({}, 1, {length}) AS {to})", self.text(value, from))
            }
            Scalar::Boolean if is_numeric => {
                let text = format!("lower({})", self.text(value, from));
                format!(
                    "CASE\n  WHEN {text} IN ('true', '1', '1.0') THEN true\n  \
                     WHEN {text} IN ('false', '0', '0.0') THEN false\nEND"
                )
            }
            _ if to.integer_range().is_some() && is_numeric && !super::risk::widens(from, to) => {
                self.target.cast(&self.target.cast(value, EXACT), to)
            }
            _ if (to.is_number() && is_numeric) || (to.is_time() && from.is_time()) => {
                self.target.cast(value, to)
            }
            _ if to.is_time() && from.is_text() => self.time(value, to),
            _ if to.is_time() && is_numeric => {
                return Err(format!("a number is a {to} only through the epoch or date pattern transform"));
            }
            _ => return Err(format!("a {from} cannot become a {to}")),
        })
    }

    fn text(&self, value: &str, from: Scalar) -> String {
        match from {
            Scalar::String => value.to_owned(),
            // Hive casts to TRUE.
            Scalar::Boolean => format!("lower(CAST({value} AS string))"),
            _ => format!("CAST({value} AS string)"),
        }
    }

    /// Engines take other forms too, and Hive 2 and 3 turn 30 February into a day in March. Both are ruled out first.
    fn time(&self, text: &str, to: Scalar) -> String {
        let form = literal(&format!("^[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}([ T]{CLOCK}(Z|{ZONE})?)?$"));
        let day = format!("substr({text}, 1, 10)");
        let date = self.target.cast(&day, Scalar::Date);
        let time = match to {
            Scalar::Date => date.clone(),
            _ if self.target.reach == Reach::Everywhere => self.target.cast(text, to),
            _ => {
                let local = format!("translate(regexp_replace({text}, '(Z|{ZONE})$', ''), 'T', ' ')");
                let zone = format!("concat('GMT', regexp_extract({text}, '({ZONE}|)$', 1))");
                render::call("to_utc_timestamp", &[self.target.cast(&local, to), zone])
            }
        };
        let test = format!("{text} RLIKE {form}\nAND CAST({date} AS string) = {day}");
        format!("IF(\n{}\n)", indented(&format!("{test},\n{time},\nNULL")))
    }

    fn labels(
        &self,
        value: &str,
        from: Scalar,
        labels: &[(String, String)],
        fallback: Option<&str>,
    ) -> String {
        let mut lines = vec![format!("WHEN {value} IS NULL THEN CAST(NULL AS string)")];
        for (code, label) in labels {
            let digits = code.strip_prefix('-').unwrap_or(code);
            let is_number =
                digits.parse::<f64>().is_ok() && digits.bytes().all(|it| it.is_ascii_digit() || it == b'.');
            let test = match from.is_number() && is_number {
                true => format!("{value} = {code}"),
                false => format!("{} = {}", self.text(value, from), literal(code)),
            };
            lines.push(format!("WHEN {test} THEN {}", literal(label)));
        }
        lines.extend(fallback.map(|label| format!("ELSE {}", literal(label))));
        format!("CASE\n{}\nEND", indented(&lines.join("\n")))
    }

    fn epoch(&self, value: &str, unit: EpochUnit) -> String {
        let count = self.target.cast(value, Scalar::Decimal { precision: 28, scale: 9 });
        let time = match self.target.reach {
            Reach::Everywhere => {
                format!(
                    "timestamp_micros(CAST(floor({count} * {}) AS bigint))",
                    10_u32.pow(6 - unit.digits())
                )
            }
            // Hive 4 refuses to cast a number to a timestamp.
            _ => format!("to_utc_timestamp({count} * {}BD, 'UTC')", 1.0 / 10_f64.powi(unit.digits() as i32)),
        };
        let (first, last) = unit.range();
        render::call("IF", &[format!("{count} BETWEEN {first} AND {last}"), time, "NULL".to_owned()])
    }
}

/// Text in the pattern as text in ISO's form, and any other as NULL.
fn rearranged(text: &str, pattern: &Pattern) -> String {
    let piece = |piece: &Piece| match piece {
        Piece::Literal(character) if character.is_ascii_punctuation() => format!("\\{character}"),
        Piece::Literal(character) => character.to_string(),
        Piece::Digits(_, least, most) if least == most => format!("([0-9]{{{most}}})"),
        Piece::Digits(_, least, most) => format!("([0-9]{{{least},{most}}}+)"),
        Piece::MonthName => format!("({})", MONTHS.join("|")),
        Piece::Weekday => "[A-Za-z]{3}".to_owned(),
        Piece::Zone => format!("(Z|{ZONE})"),
    };
    let form = literal(&format!("^{}$", pattern.pieces.iter().map(piece).collect::<String>()));
    let groups: Vec<Unit> = pattern.pieces.iter().filter_map(|piece| piece.unit()).collect();
    let parts = Pattern::ISO.iter().filter_map(|(before, unit, stand_in)| {
        let group = groups.iter().position(|own| own == unit).map(|index| format!("${}", index + 1));
        Some(format!("{before}{}", group.or(stand_in.map(str::to_owned))?))
    });
    let mut iso = format!("regexp_replace({text}, {form}, '{}')", parts.collect::<String>());
    if pattern.pieces.contains(&Piece::MonthName) {
        for (month, number) in MONTHS.iter().zip(1..) {
            iso = format!("replace({iso}, '{month}', '{number:02}')");
        }
    }
    if pattern.pieces.iter().any(|piece| matches!(piece, Piece::Digits(_, 1, 2))) {
        iso = format!("regexp_replace({iso}, '(?<=[- :])([0-9])(?![0-9])', '0$1')");
    }
    render::call("IF", &[format!("{text} RLIKE {form}"), iso, "NULL".to_owned()])
}

fn looks_like(shares: &[Share]) -> String {
    let form = |share: &Share| match share {
        Share::Integer => r"-?(0|[1-9][0-9]{0,17})\z",
        Share::Number => r"-?(0|[1-9][0-9]*)([.][0-9]+)?([eE][+-]?[0-9]+)?\z",
        Share::Boolean => r"(true|false)\z",
        Share::Array => r"\[",
        Share::Object => r"\{",
        Share::Text => "(?!)",
    };
    literal(&format!("^({})", shares.iter().map(form).collect::<Vec<_>>().join("|")))
}
