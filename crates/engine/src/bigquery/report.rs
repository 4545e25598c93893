//! Findings about what a handler does with a table.

use super::field::all;
use super::{BigQuery, Field, Handler, Kind};
use crate::choice::Choice;
use crate::finding::{Code, Finding, Severity};
use crate::plan::Request;
use crate::target::Engine;
use crate::wording::{counted, listed};

pub fn report(bigquery: &BigQuery, request: &Request, findings: &mut Vec<Finding>) {
    let (handler, engine, definition) = (bigquery.handler, request.target.engine, &bigquery.definition);
    findings.extend(release(handler, engine).map(|message| Finding::warning(Code::Handler, message)));
    capitals(&definition.fields, handler, findings);
    for column in &definition.fields {
        about_types(column, column, false, handler, engine, findings);
    }
    if handler == Handler::Connector {
        return;
    }
    if definition.is_virtual {
        let message =
            "This is a view or an external table, which the legacy handler cannot read. Use the connector.";
        findings.push(Finding::new(Severity::Error, Code::Handler, message));
    }
    if definition.partitioning.is_some() || !definition.clustering.is_empty() {
        let message =
            "The legacy handler knows no partitioning or clustering. Only the BigQuery table has them.";
        findings.push(Finding::note(Code::Handler, message));
    }
    if engine == Engine::Hive2 && all(&definition.fields).iter().any(|field| field.kind == Kind::Timestamp) {
        findings
            .push(Finding::note(Code::TimeZone, "Hive 2 shows each timestamp in the server's time zone."));
    }
}

fn release(handler: Handler, engine: Engine) -> Option<&'static str> {
    match (handler, engine) {
        (Handler::Legacy, Engine::Hive4) => {
            Some("The legacy handler is built against Hive 2.3, and does not support Hive 4.")
        }
        (Handler::Connector, Engine::Hive4) => {
            Some("The connector is made for Hive 3 and older, and does not support Hive 4.")
        }
        (Handler::Connector, Engine::Hive2) => Some(
            "Release 2.0.3 of the connector does not support Hive 2. Build hive-2-bigquery-connector from its main branch.",
        ),
        _ => None,
    }
}

fn capitals(fields: &[Field], handler: Handler, findings: &mut Vec<Finding>) {
    let mixed: Vec<&Field> =
        all(fields).into_iter().filter(|field| field.name.contains(char::is_uppercase)).collect();
    let Some(first) = mixed.first() else { return };
    let consequence = match handler {
        Handler::Legacy => {
            "Without the Avro schema in the script they would read as NULL. The handler's manual asks for lower case, \
             so check that a query of such a column alone gives its values."
        }
        Handler::Connector => "The connector needs a release after 2.0.3 to read them.",
    };
    let names = Vec::from_iter(mixed.iter().map(|field| field.name.clone()));
    let count = mixed.len() as u64;
    let message = format!(
        "Upper-case letters in {}: {}. {consequence}",
        counted(count, "BigQuery name"),
        listed(&names)
    );
    findings.push(Finding::warning(Code::UpperCase, message).at(&first.source).count(count));
}

fn about_types(
    field: &Field,
    column: &Field,
    in_array: bool,
    handler: Handler,
    engine: Engine,
    findings: &mut Vec<Finding>,
) {
    let (kind, in_array) = (&field.kind, in_array || field.is_repeated());
    let is_legacy = handler == Handler::Legacy;
    let finding = match kind {
        _ if handler.scalar(kind, engine).is_none() => {
            let what = if is_legacy || std::ptr::eq(field, column) { "it" } else { &column.name };
            let cure = if *kind == Kind::Interval { "" } else { " The legacy handler reads it." };
            let message = format!(
                "This handler cannot read {kind} on {}, so the Hive table leaves {what} out.{cure}",
                engine.title()
            );
            Some(Finding::warning(Code::Handler, message))
        }
        _ if kind.digits().is_some_and(|(precision, _)| precision > 38) => {
            let message = format!(
                "Hive holds 38 digits, so this is {}. Further places are rounded, and a larger value is NULL.",
                kind.nearest_scalar()
            );
            Some(Finding::warning(Code::WideNumber, message))
        }
        Kind::DateTime if is_legacy => Some(Finding::note(
            Code::Handler,
            "The legacy handler documents no mapping for DATETIME. BigQuery sends it as text, so it is a string.",
        )),
        Kind::Time => Some(Finding::note(
            Code::Handler,
            "Hive has no TIME, so this is a bigint of microseconds since midnight.",
        )),
        Kind::Timestamp if is_legacy && in_array => Some(Finding::note(
            Code::Handler,
            "No view of Hive's reaches into an array, so this TIMESTAMP stays a bigint of microseconds.",
        )),
        Kind::Timestamp if is_legacy => Some(Finding::note(
            Code::TypedByView,
            "As a timestamp column it would be off by a factor of 1,000, so the table has its microseconds as a bigint.",
        )),
        _ => None,
    };
    findings.extend(finding.map(|finding| finding.at(&field.source)));
    field.members().iter().for_each(|inner| about_types(inner, column, in_array, handler, engine, findings));
}
