//! The `SERDEPROPERTIES` that tell the SerDe which field each column reads, and through which transform.

use crate::choice::Choice;
use crate::edits::{Pattern, Piece, Transform, Unit};
use crate::error::Error;
use crate::path::Segment;
use crate::plan::{Column, without_unions};
use crate::schema::{Field, Schema};
use crate::target::{Names, Position, Target};

/// Properties that mean something to Hive, which a mapping under the column's bare name would overwrite.
const HIVES_OWN: &str = "name location columns comment path external transactional \
    transactional_properties immutable bucket_count bucket_field_name bucketing_version partition_columns \
    storage_handler table_type numrows numfiles last_modified_by last_modified_time";

type Properties = Vec<(String, String)>;

/// Gives the columns names and types that Hive takes.
pub fn for_columns(columns: &mut [Column], schema: &Schema, target: &Target) -> Result<Properties, Error> {
    let mut properties = Vec::new();
    rename(columns, Position::Column, target);
    for column in columns {
        let mut filled = (column.clone(), String::new());
        without_unions(&mut filled, &mut Vec::new());
        *column = filled.0;
        let field = schema.fields.iter().find(|field| column.source.segments().first() == Some(&field.key));
        let field = field.map(Field::source_name).unwrap_or_default();
        let is_hives_own = HIVES_OWN.split(' ').any(|name| name == column.name);
        properties.push((
            if is_hives_own { format!("column.{}", column.name) } else { column.name.clone() },
            field,
        ));
        describe(column, &column.name.clone(), 1, target, &mut properties)?;
    }
    Ok(properties)
}

fn rename(columns: &mut [Column], position: Position, target: &Target) {
    let names = Names::new(target.names, position)
        .for_keys(&Vec::from_iter(columns.iter().map(|column| column.name.as_str())));
    columns.iter_mut().zip(names).for_each(|(column, name)| column.name = name);
}

/// `known` is how many segments of its source lead to the value that it is taken from.
fn describe(
    column: &mut Column,
    name: &str,
    known: usize,
    target: &Target,
    properties: &mut Properties,
) -> Result<(), Error> {
    let keys = column.source.segments().iter().skip(known).filter_map(|segment| match segment {
        Segment::Key(key) => Some(format!("/{}", key.replace('~', "~0").replace('/', "~1"))),
        _ => None,
    });
    let pointer: String = keys.collect();
    let is_member = name != column.name;
    if !(pointer.is_empty() || (is_member && pointer[1..] == column.name)) {
        properties.push((format!("inside.{name}"), pointer));
    }
    if let Some(transform) = column.change.as_ref().and_then(|change| change.transform.as_ref()) {
        add_transform(transform, name, properties)?;
    }
    let known = column.source.segments().len();
    rename(column.sql_type.fields_mut(), Position::Field, target);
    for field in column.sql_type.fields_mut() {
        describe(field, &format!("{name}.{}", field.name), known, target, properties)?;
    }
    Ok(())
}

fn add_transform(transform: &Transform, name: &str, properties: &mut Properties) -> Result<(), Error> {
    let refuse = |cause: &str| Error::Usage(format!("{name}: {cause}"));
    let text = match transform {
        Transform::Labels { .. } => "labels".to_owned(),
        Transform::Epoch(unit) => format!("epoch {}", unit.name()),
        Transform::DatePattern(text) => {
            format!("pattern {}", java_pattern(&Pattern::parse(text).map_err(|cause| refuse(&cause))?))
        }
        Transform::TextToNumber(mark) => format!("number {}", mark.name()),
        Transform::Only(_) | Transform::Except(_) => {
            return Err(refuse("a SerDe of your own does not split a field by kind"));
        }
    };
    properties.push((format!("transform.{name}"), text));
    if let Transform::Labels { labels, fallback } = transform {
        for (code, label) in labels {
            let key = format!("label.{name}.{code}");
            // The first label of a code counts, and Hive would keep the last.
            if properties.iter().all(|(known, _)| *known != key) {
                properties.push((key, label.clone()));
            }
        }
        properties.extend(fallback.clone().map(|label| (format!("fallback.{name}"), label)));
    }
    Ok(())
}

/// In the letters with which `java.time` reads just what the pattern reads in a view.
fn java_pattern(pattern: &Pattern) -> String {
    let is_reserved = |own: char| own.is_ascii_alphabetic() || "[]{}#".contains(own);
    let is_special = |piece: &Piece| matches!(piece, Piece::Literal(own) if is_reserved(*own));
    let text = |piece: &Piece| match *piece {
        Piece::Literal('\'') => "''".to_owned(),
        Piece::Literal(character) => character.to_string(),
        Piece::Digits(unit, least, _) => letter(unit).repeat(least),
        Piece::MonthName => "MMM".to_owned(),
        Piece::Weekday => "EEE".to_owned(),
        Piece::Zone => "[XXX][XX]".to_owned(),
    };
    let runs =
        pattern.pieces.chunk_by(|one, other| matches!((one, other), (Piece::Literal(_), Piece::Literal(_))));
    let run = |run: &[Piece]| {
        let quote = if run.iter().any(is_special) { "'" } else { "" };
        format!("{quote}{}{quote}", String::from_iter(run.iter().map(text)))
    };
    runs.map(run).collect()
}

fn letter(unit: Unit) -> &'static str {
    match unit {
        Unit::Year => "u",
        Unit::Month => "M",
        Unit::Day => "d",
        Unit::Hour => "H",
        Unit::Minute => "m",
        Unit::Second => "s",
        Unit::Fraction => "S",
        Unit::Zone => "X",
    }
}
