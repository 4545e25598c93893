//! Avro files that are written from rows: JSON records, or any records with the user's edits made.

use super::route::{Planner, Route};
use super::times::Times;
use crate::avro::reader::{Files, Reader};
use crate::avro::schema::{AvroSchema, AvroType, Kind, Logical, Unit};
use crate::avro::unify::{Form, Member, Shape, Slot, Source, Unified};
use crate::avro::versions::Version;
use crate::edits::Transform;
use crate::error::Error;
use crate::export::avro_names;
use crate::finding::{Code, Finding};
use crate::path::Segment;
use crate::plan::{Column, Plan, Request, SqlType, edited};
use crate::schema::{Scalar, Schema};
use crate::settings::{Conversion, Settings};
use crate::survey::Survey;

/// The script for such files.
pub fn plan(
    schema: &Schema,
    times: &dyn Times,
    survey: &Survey,
    request: &Request,
    findings: &mut Vec<Finding>,
) -> Result<Plan, Error> {
    let (columns, questions) = edited::converted_columns(schema, survey, &request.settings.edits, findings)?;
    let versions = [old_times()];
    let planner = Planner::new(&versions, request.settings);
    let mut route = route(&columns, times, &planner);
    for ((column, _), edited) in route.select.iter_mut().zip(&columns) {
        trace_to_source(column, edited, findings);
    }
    let plan = super::steps(route, request, findings)?;
    Ok(Plan { convert: Some(Conversion::Avro), holds_edits: true, questions, ..plan })
}

/// The schema of a file whose records are rows of these columns, and which the script for them reads.
pub fn file_schema(columns: &[Column], times: &dyn Times, settings: &Settings) -> AvroSchema {
    let versions = [old_times()];
    let planner = Planner::new(&versions, settings);
    Reader::new(&route(columns, times, &planner).tree, &versions, Files::Converted, planner.target).schema
}

fn route(columns: &[Column], times: &dyn Times, planner: &Planner) -> Route {
    planner.converted_tree(Unified { columns: slots(columns, times), ..Unified::default() })
}

/// Rows come from no version. This stands for one, as the source of every leaf that holds old dates.
fn old_times() -> Version<'static> {
    let mut schema = AvroSchema::default();
    schema.root = schema.add(Kind::Long);
    let mut version = Version::alone(schema);
    version.seen.old_times.insert(version.schema.root);
    version
}

fn slots(columns: &[Column], times: &dyn Times) -> Vec<Slot> {
    let names = avro_names(&Vec::from_iter(columns.iter().map(|column| column.name.clone())));
    let slot = |(column, key): (&Column, String)| Slot {
        doc: column.comment.clone().or_else(|| (key != column.name).then(|| format!("From {}", column.name))),
        key,
        shape: shape(&column.sql_type, column, times),
        origins: Vec::new(),
        default: None,
    };
    columns.iter().zip(names).map(slot).collect()
}

fn shape(sql_type: &SqlType, column: &Column, times: &dyn Times) -> Shape {
    let inner = |sql_type| Box::new(shape(sql_type, column, times));
    let form = match sql_type {
        SqlType::Scalar(scalar) => leaf(*scalar, column, times).map_or(Form::Text, Form::Leaf),
        SqlType::Array(items) => Form::Array(inner(items)),
        SqlType::Map(values) => Form::Map(inner(values)),
        SqlType::Struct(fields) if !fields.is_empty() => Form::Record(slots(fields, times)),
        SqlType::Struct(_) | SqlType::JsonText | SqlType::Union(_) => Form::Text,
    };
    let is_time = matches!(sql_type, SqlType::Scalar(Scalar::Date | Scalar::Timestamp));
    let sources =
        Vec::from_iter((is_time && times.are_old(&column.source)).then_some(Source { version: 0, id: 0 }));
    Shape { is_nullable: true, members: vec![Member { form, sources }], has_lone_branch: false }
}

/// Nanoseconds stay text: a long counts them only from 1677 to 2262, and Spark has no type for them.
fn leaf(scalar: Scalar, column: &Column, times: &dyn Times) -> Option<AvroType> {
    let logical = |kind: Kind, logical| AvroType::from(kind).with_logical(logical);
    Some(match scalar {
        Scalar::Boolean => Kind::Boolean.into(),
        Scalar::TinyInt | Scalar::SmallInt | Scalar::Int => Kind::Int.into(),
        Scalar::BigInt => Kind::Long.into(),
        Scalar::Float => Kind::Float.into(),
        Scalar::Double => Kind::Double.into(),
        Scalar::String | Scalar::Varchar(_) => Kind::String.into(),
        Scalar::Binary => Kind::Bytes.into(),
        Scalar::Decimal { precision, scale } => {
            logical(Kind::Bytes, Logical::Decimal { precision: precision.into(), scale: scale.into() })
        }
        Scalar::Date => logical(Kind::Int, Logical::Date),
        Scalar::Timestamp | Scalar::Instant => {
            let digits = match column.change.as_ref().map(|change| &change.transform) {
                Some(Some(Transform::Epoch(unit))) => unit.digits(),
                Some(Some(Transform::DatePattern(pattern))) => pattern.matches('S').count() as u32,
                // The scan stops looking at times once it meets other text, which a chosen type makes NULL.
                Some(_) => times.digits(&column.source).max(Unit::Micros.digits()),
                None => times.digits(&column.source),
            };
            let unit = [Unit::Millis, Unit::Micros].into_iter().find(|unit| digits <= unit.digits())?;
            logical(Kind::Long, Logical::Timestamp(unit))
        }
    })
}

/// The table's columns know only the files' names. The outline and the preview go by the source.
fn trace_to_source(column: &mut Column, edited: &Column, findings: &mut Vec<Finding>) {
    (column.source, column.role, column.change) = (edited.source.clone(), edited.role, edited.change.clone());
    let is_key = matches!(column.source.segments().last(), Some(Segment::Key(_)));
    if is_key && column.name.to_lowercase() != edited.name.to_lowercase() {
        let message = format!(
            "It is named {}, since names in Avro are distinct words of ASCII letters, digits and _.",
            column.name
        );
        findings.push(Finding::note(Code::Renamed, message).at(&column.source));
    }
    if *column.sql_type.innermost() == SqlType::STRING
        && !matches!(
            edited.sql_type.innermost(),
            SqlType::JsonText | SqlType::Scalar(Scalar::String | Scalar::Varchar(_))
        )
    {
        let message = format!(
            "It is exact text, since this engine could not read it from Avro as {}.",
            edited.sql_type.short_text()
        );
        findings.push(Finding::note(Code::Widened, message).at(&column.source));
    }
    for (field, edited) in column.sql_type.fields_mut().iter_mut().zip(edited.sql_type.fields()) {
        trace_to_source(field, edited, findings);
    }
}
