//! Carries out the user's edits, on any plan.
//!
//! What a JSON reader can do by itself is done to the schema before planning, and needs no view. The rest is a view
//! over the planned table, in which a value that does not fit is NULL on every engine, whatever its SerDe would do.

mod kinds;
mod lift;
mod reading;
mod report;
mod risk;
mod sql;
mod values;
mod walk;

pub(crate) use reading::{as_read, may_be_taken_for_another};
pub(crate) use risk::{holds_every_value, widens};

use super::{Column, Plan, Request, SqlType, Step, View};
use crate::edits::Edits;
use crate::error::Error;
use crate::finding::{Code, Finding, Fix, Severity};
use crate::path::Path;
use crate::render::sql::quoted;
use crate::rows::Question;
use crate::schema::{Field, Node, Schema, Type};
use crate::settings::Conversion;
use crate::survey::Survey;
use crate::target::{Engine, Reach};
use walk::{Filled, Walker};

pub(crate) fn apply(
    plan: &mut Plan,
    schema: &Schema,
    survey: &Survey,
    request: &Request,
    findings: &mut Vec<Finding>,
) -> Result<(), Error> {
    let edits = &request.settings.edits;
    if *edits == Edits::default() || plan.holds_edits {
        return Ok(());
    }
    let mut walker = Walker::new(edits, schema, request.target, plan.reads_in_any_order);
    let (select, is_changed) = walker.columns(&plan.columns)?;
    plan.columns = select.iter().map(|(column, _)| column.clone()).collect();
    if is_changed {
        add_view(plan, select, request, findings);
    }
    plan.questions = report::report(walker, survey, findings)?;
    Ok(())
}

/// The columns of converted files, which hold the edits' results. Names are the user's, or else the keys as they are.
pub(crate) fn converted_columns(
    schema: &Schema,
    survey: &Survey,
    edits: &Edits,
    findings: &mut Vec<Finding>,
) -> Result<(Vec<Column>, Vec<Question>), Error> {
    let mut walker = Walker::new(edits, schema, Engine::Spark.target(), false);
    (walker.reach, walker.time_digits) = (Reach::Records, 9);
    let (select, _) =
        walker.columns(&natural_columns(&as_read(schema, edits, false).fields, &Path::default()))?;
    let columns = select.into_iter().map(|(column, _)| column).collect();
    Ok((columns, report::report(walker, survey, findings)?))
}

fn natural_columns(fields: &[Field], parent: &Path) -> Vec<Column> {
    let column = |field: &Field| {
        let source = parent.child(field.key.clone());
        let sql_type = natural_type(&field.node, &source);
        Column { comment: field.comment.clone(), ..Column::new(field.source_name(), source, sql_type) }
    };
    fields.iter().map(column).collect()
}

fn natural_type(node: &Node, path: &Path) -> SqlType {
    match &node.data_type {
        Type::Scalar(scalar) => SqlType::Scalar(*scalar),
        Type::Json => SqlType::JsonText,
        Type::Array(element) => SqlType::Array(Box::new(natural_type(element, &path.element()))),
        Type::Map(value) => SqlType::Map(Box::new(natural_type(value, &path.child(crate::Segment::AnyKey)))),
        Type::Struct(fields) => SqlType::Struct(natural_columns(fields, path)),
        Type::Union(branches) => SqlType::Union(branches.iter().map(|it| natural_type(it, path)).collect()),
    }
}

fn add_view(plan: &mut Plan, select: Vec<Filled>, request: &Request, findings: &mut Vec<Finding>) {
    let base = request.table.with_suffix("base");
    for step in &mut plan.steps {
        match step {
            Step::View(view) if view.name == request.table => {
                if let Some(select) = picked_from(view, &select) {
                    view.select = select;
                    return;
                }
                view.name = base.clone();
            }
            Step::UnionView(parts) => {
                parts
                    .iter_mut()
                    .filter(|view| view.name == request.table)
                    .for_each(|view| view.name = base.clone());
            }
            Step::Table(table) if table.name == request.table => table.name = base.clone(),
            _ => {}
        }
    }
    let view = View { name: request.table.clone(), select, from: base, clauses: Vec::new() };
    if !super::json::fits_metastore(&view, view.select.len() * (view.from.to_string().len() + 1)) {
        let message = "The view that makes the edits may be too long for the metastore. Leave some columns out, \
                       or convert the files to Avro, which then hold the edits' results.";
        findings.push(
            Finding::new(Severity::Error, Code::EditNotApplied, message).fix(Fix::Convert(Conversion::Avro)),
        );
    }
    plan.steps.push(Step::Comment("This view makes the edits that the table cannot.".to_owned()));
    plan.steps.push(Step::View(view));
}

/// Where the edits only pick and name columns of a view, that view can make them itself.
fn picked_from(view: &View, select: &[Filled]) -> Option<Vec<Filled>> {
    let expressions: hashbrown::HashMap<String, &String> =
        view.select.iter().map(|(column, expression)| (quoted(&column.name), expression)).collect();
    select.iter().map(|(column, name)| Some((column.clone(), (*expressions.get(name)?).clone()))).collect()
}
