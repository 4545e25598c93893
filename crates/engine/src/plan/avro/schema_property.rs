//! How the reader schema gets to the engine: in the script, or in a file that the script points to.

use serde_json::Value;

use crate::avro::schema::AvroSchema;
use crate::error::Error;
use crate::finding::{Code, Finding};
use crate::folders::overlap;
use crate::plan::{Plan, Request, SideFile, TableName};
use crate::render::SCHEMA_LITERAL;
use crate::target::{METASTORE_TEXT_LENGTH, OLD_METASTORE_PROPERTY_LENGTH};
use crate::wording::grouped;

const FOLDER_PLACEHOLDER: &str = "fill-in://the/folder/of/your/schemas";

pub fn property(
    schema: &AvroSchema,
    table: &TableName,
    request: &Request,
    plan: &mut Plan,
    findings: &mut Vec<Finding>,
) -> Result<(String, String), Error> {
    let text = literal_text(schema);
    let length = || grouped(text.len() as u64);
    let given = request.settings.avro.schema_url.as_deref().map(str::trim).filter(|url| !url.is_empty());
    if given.is_none() && text.len() <= METASTORE_TEXT_LENGTH {
        if text.len() > OLD_METASTORE_PROPERTY_LENGTH {
            let message = format!(
                "The schema has {} characters. A metastore from before Hive 2.3 cuts it at {}, and every query then \
                 fails. For such a one, give a schema URL.",
                length(),
                grouped(OLD_METASTORE_PROPERTY_LENGTH as u64)
            );
            findings.push(Finding::warning(Code::LongSchema, message));
        }
        return Ok((SCHEMA_LITERAL.to_owned(), text));
    }
    let url = url(given, table, request, plan)?;
    let name = url.rsplit('/').next().filter(|name| is_file_name(name)).unwrap_or("schema.avsc").to_owned();
    let why = match given {
        Some(_) => String::new(),
        None => format!(
            "The schema has {} characters, and a metastore holds {}. ",
            length(),
            grouped(METASTORE_TEXT_LENGTH as u64)
        ),
    };
    let message = format!("{why}Put the file {name} at {url} before you run the script, and keep it there.");
    findings.push(Finding::warning(Code::SchemaFile, message));
    plan.side_files.push(SideFile { name, content: format!("{:#}\n", schema.to_json()) });
    Ok(("avro.schema.url".to_owned(), url))
}

fn url(given: Option<&str>, table: &TableName, request: &Request, plan: &Plan) -> Result<String, Error> {
    let file = format!("{}.avsc", table.name);
    let locations =
        || [&request.settings.location, &request.location].into_iter().flatten().map(|text| text.trim());
    let holder = |url: &str| locations().find(|location| !location.is_empty() && overlap(url, location));
    let url = match given {
        Some(folder) if folder.ends_with('/') => format!("{folder}{file}"),
        // The tables of further groups have their schemas beside the first one's.
        Some(url) if !plan.side_files.is_empty() => {
            format!("{}{file}", &url[..url.rfind('/').map_or(0, |at| at + 1)])
        }
        Some(url) => url.to_owned(),
        None => {
            let beside = locations()
                .next()
                .map(|location| format!("{}_schemas/{file}", location.trim_end_matches('/')));
            let beside = beside.filter(|url| url.matches('/').count() > 3 || !url.contains("://"));
            beside.filter(|url| holder(url).is_none()).unwrap_or(format!("{FOLDER_PLACEHOLDER}/{file}"))
        }
    };
    match holder(&url).filter(|_| given.is_some()) {
        Some(location) => Err(Error::Usage(format!(
            "the schema URL {url} may not lie inside the table's location, {location}: the engine would take it for data"
        ))),
        None => Ok(url),
    }
}

fn is_file_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_alphanumeric())
        && name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c))
}

/// A column on each line, with its doc. The docs and then the lines give way, if that gets it under a limit.
pub fn literal_text(schema: &AvroSchema) -> String {
    let whole = schema.to_json();
    let mut bare = whole.clone();
    for field in bare["fields"].as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
        field.shift_remove("doc");
    }
    let forms = [in_lines(whole), in_lines(bare.clone())];
    let shortest = bare.to_string();
    let limits = [OLD_METASTORE_PROPERTY_LENGTH, METASTORE_TEXT_LENGTH];
    let limit = limits.into_iter().find(|limit| shortest.len() <= *limit).unwrap_or_default();
    forms.into_iter().find(|form| form.len() <= limit).unwrap_or(shortest)
}

fn in_lines(mut record: Value) -> String {
    let fields = record.as_object_mut().and_then(|record| record.shift_remove("fields")).unwrap_or_default();
    let lines: Vec<String> =
        fields.as_array().into_iter().flatten().map(|field| format!("    {field}")).collect();
    let head = record.to_string();
    format!("{},\"fields\":[\n{}\n  ]}}", head.strip_suffix('}').unwrap_or(&head), lines.join(",\n"))
}
