//! The statements that give Hive a BigQuery table: jar, settings, the handler's table and its view.

use super::avro::{self, Purpose};
use super::field::all;
use super::reference::{PLACEHOLDERS, bucket_of};
use super::{Definition, Field, Handler, Part, TableReference, WriteMethod, view};
use crate::choice::Choice;
use crate::error::Error;
use crate::finding::{Code, Finding};
use crate::plan::avro::schema_property;
use crate::plan::json::fits_metastore;
use crate::plan::{self, Plan, Request, Step, Storage, Table, TableName, View};
use crate::render::sql;
use crate::settings::given;

const LEGACY_JAR: &str = "hive-bigquery-storage-handler-1.0-shaded.jar";

/// What the handler's table reads.
pub struct Reach<'a> {
    pub handler: Handler,
    pub reference: &'a TableReference,
    /// The handler reads every one of its fields.
    pub definition: &'a Definition,
}

/// Returns the plan, and the name of the handler's own table.
pub fn plan(
    reach: &Reach,
    request: &Request,
    findings: &mut Vec<Finding>,
) -> Result<(Plan, TableName), Error> {
    let (handler, fields, settings) = (reach.handler, &reach.definition.fields, request.settings);
    let columns = handler.columns(fields, request.target.engine);
    if columns.is_empty() {
        return Err(Error::Usage(
            "no column is left that this handler can read, and a table needs one".to_owned(),
        ));
    }
    let staging = settings.bigquery.staging_folder()?;
    let view =
        (handler == Handler::Legacy).then(|| timestamp_view(fields, &columns, request, findings)).flatten();
    let name = view.as_ref().map_or(&request.table, |view| &view.from).clone();

    let mut plan = Plan { steps: session_settings(reach, request, &staging), ..Plan::default() };
    let properties = match handler {
        Handler::Legacy => {
            let mut properties = legacy_properties(reach.reference, request, &staging)?;
            if all(fields)
                .iter()
                .any(|field| !field.members().is_empty() || field.name.contains(char::is_uppercase))
            {
                // A schema that is too long for the script goes to the bucket, outside the staging folder.
                let location = Some(format!("gs://{}/hivesmith", bucket_of(&staging)));
                let (schema, request) =
                    (avro::schema(fields, Purpose::Reading), Request { location, ..request.clone() });
                properties.push(schema_property(&schema, &name, &request, &mut plan, findings)?);
            }
            properties
        }
        Handler::Connector => connector_properties(reach),
    };
    plan.columns = match &view {
        Some(view) => view.select.iter().map(|(column, _)| column.clone()).collect(),
        None => columns.clone(),
    };
    plan.steps.push(Step::Comment(
        "The table is EXTERNAL, so dropping it leaves the BigQuery table alone.".to_owned(),
    ));
    plan.steps.push(Step::Table(Table {
        properties,
        ..Table::new(name.clone(), columns, Storage::Handler(handler.class()), None)
    }));
    if let Some(view) = view {
        let remark =
            "The handler reads a TIMESTAMP as microseconds. Only a filter on those is pushed to BigQuery.";
        plan.steps.extend([Step::Comment(remark.to_owned()), Step::View(view)]);
    }
    plan::add_options(&mut plan, request, findings)?;
    if handler == Handler::Legacy && settings.options.jars.iter().all(|jar| jar.trim().is_empty()) {
        let remark = "You build this jar yourself. Put it here, or give its path in place of this one.";
        let jar = format!("ADD JAR gs://{}/jars/{LEGACY_JAR}", bucket_of(&staging));
        plan.steps.splice(0..0, [Step::Comment(remark.to_owned()), Step::Statement(jar)]);
    }

    let needs_bucket =
        handler == Handler::Legacy || settings.bigquery.write_method == Some(WriteMethod::Indirect);
    let unknown = [&reach.reference.project, &reach.reference.dataset, &staging]
        .into_iter()
        .zip(["project", "dataset", "bucket"]);
    let unknown = unknown
        .filter(|(name, part)| PLACEHOLDERS.contains(&name.as_str()) && (needs_bucket || *part != "bucket"));
    let unknown: Vec<String> = unknown.map(|(_, part)| format!("the {part}")).collect();
    if !unknown.is_empty() {
        let message = format!("The script holds a placeholder for {}.", crate::wording::listed(&unknown));
        findings.push(Finding::warning(Code::NoBigQueryTable, message));
    }
    Ok((plan, name))
}

fn timestamp_view(
    fields: &[Field],
    columns: &[plan::Column],
    request: &Request,
    findings: &mut Vec<Finding>,
) -> Option<View> {
    let select = view::select(fields, columns, request.target);
    if select.iter().all(|(column, expression)| *expression == sql::quoted(&column.name)) {
        return None;
    }
    let view = View {
        name: request.table.clone(),
        select,
        from: request.table.with_suffix("raw"),
        clauses: Vec::new(),
    };
    if fits_metastore(&view, view.select.len() * (view.from.to_string().len() + 1)) {
        return Some(view);
    }
    let message = format!(
        "A view of all the columns is longer than a metastore holds, so each TIMESTAMP stays a bigint of \
         microseconds. In a query, its time is {}.",
        plan::avro::timestamp_of_micros("x", crate::Engine::Hive3.target())
    );
    findings.push(Finding::warning(Code::Handler, message));
    None
}

fn session_settings(reach: &Reach, request: &Request, staging: &str) -> Vec<Step> {
    let set = |key: &str, value: &str, every_session| Step::Set {
        key: key.to_owned(),
        value: value.to_owned(),
        every_session,
    };
    let mut steps = vec![set("hive.optimize.ppd", "true", false)];
    if reach.handler == Handler::Connector {
        // The connector takes these from the session, and never from the table.
        steps.extend(reach.definition.is_virtual.then(|| set("viewsEnabled", "true", true)));
        if let Some(method) = request.settings.bigquery.write_method {
            steps.push(set("bq.write.method", method.name(), false));
            steps.extend((method == WriteMethod::Indirect).then(|| set("bq.temp.gcs.path", staging, false)));
        }
    }
    steps
}

fn legacy_properties(
    table: &TableReference,
    request: &Request,
    staging: &str,
) -> Result<Vec<(String, String)>, Error> {
    let billing = given(&request.settings.bigquery.billing_project);
    billing.iter().try_for_each(|project| Part::Project.check(project))?;
    let mut properties = vec![
        ("bq.dataset", table.dataset.as_str()),
        ("bq.table", &table.table),
        ("mapred.bq.project.id", billing.unwrap_or(&table.project)),
        // The handler's README spells this key without "bq", and the handler refuses that.
        ("mapred.bq.temp.gcs.path", staging),
        ("mapred.bq.gcs.bucket", bucket_of(staging)),
    ];
    if billing.is_some() {
        properties.extend(
            ["mapred.bq.input.project.id", "mapred.bq.output.project.id"]
                .map(|key| (key, table.project.as_str())),
        );
    }
    Ok(properties.into_iter().map(|(key, value)| (key.to_owned(), value.to_owned())).collect())
}

fn connector_properties(reach: &Reach) -> Vec<(String, String)> {
    let Definition { partitioning, clustering, .. } = reach.definition;
    let mut properties = Vec::new();
    let mut set =
        |key: &str, value: Option<String>| properties.extend(value.map(|value| (key.to_owned(), value)));
    set("bq.table", Some(reach.reference.to_string()));
    if let Some(partitioning) = partitioning {
        set("bq.time.partition.type", Some(partitioning.unit.word()));
        set("bq.time.partition.field", partitioning.field.clone());
        set("bq.time.partition.expiration.ms", partitioning.expiration_ms.map(|time| time.to_string()));
        set("bq.time.partition.require.filter", partitioning.requires_filter.then(|| "true".to_owned()));
    }
    // The connector does not trim the names.
    set("bq.clustered.fields", (!clustering.is_empty()).then(|| clustering.join(",")));
    properties
}
