//! Any source's columns as fields that BigQuery can hold, with nothing lost.

use hashbrown::{HashMap, HashSet};

use super::field::Origin;
use super::{Field, Handler, Kind, Mode, fit};
use crate::avro::schema::{Logical, Unit};
use crate::avro::unify::{Form, Shape, Unified, member_path, tag};
use crate::avro::versions::versions;
use crate::edits::{Role, Transform};
use crate::error::Error;
use crate::finding::{Code, Finding};
use crate::import::{Imported, Member, schema};
use crate::infer;
use crate::path::{Path, Segment};
use crate::plan::edited::converted_columns;
use crate::plan::{self, Column, Request, SqlType};
use crate::profile::{self, Zone};
use crate::rows::Question;
use crate::schema::{self, Node, Scalar, Schema, Type};
use crate::settings::Settings;
use crate::survey::Survey;
use crate::target::{Engine, Position};

pub struct FromData {
    /// The source, before the edits.
    pub schema: Schema,
    /// After the edits. They are in step with `fields`.
    pub columns: Vec<Column>,
    pub fields: Vec<Field>,
    pub questions: Vec<Question>,
}

pub fn from_data(
    survey: &Survey,
    request: &Request,
    handler: Handler,
    findings: &mut Vec<Finding>,
) -> Result<FromData, Error> {
    let mut facts = Facts::default();
    let mut schema = match request.existing {
        Some(table) => declared(table, survey)?,
        None if survey.is_avro() => {
            let versions = versions(&survey.avro)?;
            findings.extend(plan::avro::strays(survey, &versions)?);
            let tree = plan::avro::converted_route(&versions, &for_avro_records(request.settings))?.tree;
            facts.of_avro(&tree);
            tree.to_schema()
        }
        None => infer::infer(survey, request.settings, findings)?,
    };
    for field in &mut schema.fields {
        facts.prepare(&mut field.node, &Path::default().child(field.key.clone()), findings);
    }
    let (columns, questions) = converted_columns(&schema, survey, &request.settings.edits, findings)?;
    let mut mapper = Mapper { facts, handler, request, findings };
    let mut fields = mapper.fields(&columns);
    fit::names(&mut fields, Position::Column, false, findings);
    fit::size(&mut fields, findings)?;
    for column in &mut fields {
        if fit::type_length(column, handler, request.target).is_some() {
            let message =
                "Its type is longer than a metastore holds, so it is JSON text, or its largest fields are.";
            findings.push(Finding::warning(Code::Reshaped, message).at(&column.source));
        }
    }
    Ok(FromData { schema, columns, fields, questions })
}

/// The settings under which Avro records are brought into one schema. Spark's views reach everywhere, so with its
/// rules no date or decimal becomes text.
pub fn for_avro_records(settings: &Settings) -> Settings {
    Settings { engine: Engine::Spark, ..settings.clone() }
}

/// Partition columns are plain ones in BigQuery.
fn declared(table: &Imported, survey: &Survey) -> Result<Schema, Error> {
    let mut members = match table.avro_schema(survey) {
        Some(text) => crate::avro::import_schema(text)?.fields.iter().map(Member::of_field).collect(),
        None => table.columns(),
    };
    members.extend(table.table.partition_columns.iter().cloned());
    Ok(schema(&members))
}

/// What the types alone do not say about the values at each path.
#[derive(Default)]
struct Facts {
    nullable: HashSet<Path>,
    times: HashMap<Path, Times>,
}

#[derive(Clone, Copy, Default)]
struct Times {
    has_zone: bool,
    has_nanos: bool,
}

impl Facts {
    fn of_avro(&mut self, tree: &Unified) {
        for slot in &tree.columns {
            self.of_shape(&slot.shape, Path::default().child(Segment::Key(slot.key.clone())));
        }
    }

    fn of_shape(&mut self, shape: &Shape, path: Path) {
        for (index, member) in shape.members.iter().enumerate() {
            let path = member_path(&path, index, shape.members.len());
            match &member.form {
                Form::Leaf(leaf) => {
                    if let Some(logical @ (Logical::Timestamp(unit) | Logical::LocalTimestamp(unit))) =
                        leaf.logical()
                    {
                        let has_zone = matches!(logical, Logical::Timestamp(_));
                        self.times.insert(path, Times { has_zone, has_nanos: unit == Unit::Nanos });
                    }
                }
                Form::Array(items) => self.of_shape(items, path.child(Segment::Element)),
                Form::Map(values) => self.of_shape(values, path.child(Segment::AnyKey)),
                Form::Record(slots) => {
                    slots
                        .iter()
                        .for_each(|it| self.of_shape(&it.shape, path.child(Segment::Key(it.key.clone()))));
                }
                Form::Text => {}
            }
        }
        self.nullable.extend(shape.is_nullable.then_some(path));
    }

    /// Takes in what a scan saw, and makes a struct of each union.
    fn prepare(&mut self, node: &mut Node, path: &Path, findings: &mut Vec<Finding>) {
        let tally = &node.evidence.tally;
        self.nullable.extend((tally.count(profile::Kind::Null) > 0).then(|| path.clone()));
        if tally.count(profile::Kind::String) > 0 && tally.string_forms.has_times() {
            let has_zone = tally.string_forms.zones().any(|zone| zone != Zone::Absent);
            self.times.insert(
                path.clone(),
                Times { has_zone, has_nanos: tally.string_forms.fraction_digits() > 6 },
            );
        }
        if let Type::Union(branches) = &mut node.data_type {
            let member = |(index, node)| schema::Field { key: Segment::Key(tag(index)), node, comment: None };
            node.data_type = Type::Struct(branches.drain(..).enumerate().map(member).collect());
            let message = "BigQuery has no unions, so this is a record with a field for each branch. All but one are NULL.";
            findings.push(Finding::note(Code::Union, message).at(path));
        }
        match &mut node.data_type {
            Type::Array(element) => self.prepare(element, &path.element(), findings),
            Type::Map(value) => self.prepare(value, &path.child(Segment::AnyKey), findings),
            Type::Struct(fields) => {
                fields
                    .iter_mut()
                    .for_each(|it| self.prepare(&mut it.node, &path.child(it.key.clone()), findings));
            }
            Type::Scalar(_) | Type::Json | Type::Union(_) => {}
        }
    }
}

struct Mapper<'a> {
    facts: Facts,
    handler: Handler,
    request: &'a Request<'a>,
    findings: &'a mut Vec<Finding>,
}

impl Mapper<'_> {
    fn fields(&mut self, columns: &[Column]) -> Vec<Field> {
        let is_list = |column: &&Column| matches!(column.sql_type, SqlType::Array(_) | SqlType::Map(_));
        for column in columns.iter().filter(is_list) {
            if self.facts.nullable.contains(&column.source) {
                self.note(&column.source, "Where it is NULL, BigQuery gives it back as empty.");
            }
        }
        let field = |column: &Column| Field {
            name: column.name.clone(),
            description: column.comment.clone(),
            ..self.field(&column.sql_type, &column.source, column)
        };
        columns.iter().map(field).collect()
    }

    /// The field `value` for what lies at `path`, within the column's arrays and maps.
    fn field(&mut self, sql_type: &SqlType, path: &Path, column: &Column) -> Field {
        let new = |kind| Field { role: column.role, ..Field::new("value", kind, column.source.clone()) };
        let wrapper = |inner| Field { origin: Origin::Wrapper, ..new(Kind::Record(vec![inner])) };
        match sql_type {
            SqlType::Scalar(scalar) => new(self.kind(*scalar, path, column)),
            SqlType::JsonText => new(self.kind(Scalar::String, path, column)),
            SqlType::Struct(fields) if !fields.is_empty() => new(Kind::Record(self.fields(fields))),
            SqlType::Struct(_) | SqlType::Union(_) => {
                self.note(path, "BigQuery has no record without fields, so this is JSON text in a STRING.");
                Field { origin: Origin::Text, ..new(Kind::STRING) }
            }
            SqlType::Map(value) => {
                self.note(path, "BigQuery has no maps, so this is a repeated record of key and value.");
                let value = self.field(value, &path.child(Segment::AnyKey), column);
                let entry = Kind::Record(vec![Field { name: "key".to_owned(), ..new(Kind::STRING) }, value]);
                Field { mode: Mode::Repeated, origin: Origin::Entries, ..new(entry) }
            }
            SqlType::Array(element) => {
                let mut element = self.field(element, &path.element(), column);
                // A lifted field may be absent from an element, and an edit makes NULL of what does not fit.
                let is_lifted = path.segments().contains(&Segment::Element) && column.role != Role::Original;
                let holds_nulls = self.facts.nullable.contains(&path.element())
                    || is_lifted
                    || (column.change.is_some() && !element.is_repeated());
                if element.is_repeated() {
                    self.note(path, "BigQuery has no arrays of arrays or maps, so each element is a record with the field value.");
                    element = wrapper(element);
                }
                if holds_nulls {
                    self.note(path, "BigQuery has no NULL elements, so each element is a record whose field value may be NULL.");
                    element = wrapper(element);
                }
                Field { mode: Mode::Repeated, ..element }
            }
        }
    }

    fn kind(&mut self, scalar: Scalar, path: &Path, column: &Column) -> Kind {
        let times = self.facts.times.get(path).copied().unwrap_or_default();
        let is_epoch = column
            .change
            .as_ref()
            .is_some_and(|change| matches!(change.transform, Some(Transform::Epoch(_))));
        let usual = Kind::holding(
            scalar,
            self.handler.kind_for_times(times.has_zone || is_epoch, self.request.target.engine),
        );
        let chosen = self.request.settings.bigquery.types.iter().find(|(path, _)| *path == column.source);
        // A Hive type that was chosen later overrules.
        let chosen =
            chosen.and_then(|(_, name)| Kind::named(name)).filter(|kind| kind.nearest_scalar() == scalar);
        if scalar == Scalar::Timestamp && times.has_nanos && chosen.is_none() {
            self.note(
                path,
                "BigQuery holds microseconds, and these times have more digits, so they are a STRING.",
            );
            return Kind::STRING;
        }
        chosen.unwrap_or(usual)
    }

    fn note(&mut self, path: &Path, message: &str) {
        self.findings.push(Finding::note(Code::Reshaped, message).at(path));
    }
}
