//! The calls that need no job: lists, tables, and rows as they lie.

use serde_json::{Value, json};
use ureq::http::{Method, header};

use super::BigQuery;
use super::api::{Names, Table};
use super::client::{Call, Fault, path, text, with_query};
use crate::api::Failure;

const NAMES_PER_PAGE: &str = "100";

/// Without it, a TIMESTAMP comes as a double of seconds, which has no room for every microsecond.
pub(super) const EXACT_TIMESTAMPS: (&str, &str) = ("formatOptions.useInt64Timestamp", "true");

impl Table {
    pub(super) fn path(&self) -> Result<String, Fault> {
        path(&self.project, &["datasets", &self.dataset, "tables", &self.table])
    }

    pub(super) fn reference(&self) -> Value {
        json!({"projectId": self.project, "datasetId": self.dataset, "tableId": self.table})
    }
}

impl BigQuery {
    pub fn list(&self, project: &str, dataset: Option<&str>, page: Option<&str>) -> Result<Names, Failure> {
        let (path, kind) = match dataset {
            Some(dataset) => (path(project, &["datasets", dataset, "tables"])?, "table"),
            None => (path(project, &["datasets"])?, "dataset"),
        };
        let reply = self.get(with_query(
            path,
            &[("maxResults", NAMES_PER_PAGE), ("pageToken", page.unwrap_or_default())],
        ))?;
        let entries = reply[format!("{kind}s")].as_array().into_iter().flatten();
        Ok(Names {
            names: entries
                .map(|entry| text(&entry[format!("{kind}Reference")][format!("{kind}Id")]))
                .collect(),
            next_page: Some(text(&reply["nextPageToken"])).filter(|token| !token.is_empty()),
        })
    }

    /// The table resource, as JSON.
    pub fn table(&self, table: &Table) -> Result<String, Failure> {
        Ok(self.get(table.path()?)?.to_string())
    }

    pub fn create(&self, table: &Table, resource: &str) -> Result<String, Failure> {
        let mut resource = parsed(resource)?;
        resource["tableReference"] = table.reference();
        self.post(path(&table.project, &["datasets", &table.dataset, "tables"])?, &resource)?;
        self.table(table)
    }

    /// Gives the table as it is read back, and not as the reply to the patch has it.
    pub fn patch(&self, table: &Table, etag: &str, resource: &str) -> Result<String, Failure> {
        if etag.is_empty() {
            return Err(Fault::own("A patch needs the table's etag.").into());
        }
        let headers = vec![(header::CONTENT_TYPE, "application/json"), (header::IF_MATCH, etag)];
        let body = parsed(resource)?.to_string();
        self.send(&Call { method: Method::PATCH, path: table.path()?, headers, body: body.as_bytes() })?;
        self.table(table)
    }

    /// `columns` are in the table's order.
    pub fn rows(&self, table: &Table, columns: &[String], wanted: u32) -> Result<String, Failure> {
        let (path, columns, most) = (table.path()? + "/data", columns.join(","), wanted.to_string());
        let page = |token: &str| {
            let parameters = [
                ("selectedFields", columns.as_str()),
                ("maxResults", &most),
                ("pageToken", token),
                EXACT_TIMESTAMPS,
            ];
            self.get(with_query(path.clone(), &parameters))
        };
        Ok(gather_rows(page("")?, wanted, &page)?)
    }
}

/// A page ends at about 10 MB, however many rows were asked for.
pub(super) fn gather_rows(
    mut page: Value,
    wanted: u32,
    next: &dyn Fn(&str) -> Result<Value, Fault>,
) -> Result<String, Fault> {
    let mut rows = Vec::new();
    // Bounded, in case pages keep coming with no rows.
    for _ in 0..=wanted {
        rows.extend(page["rows"].as_array_mut().into_iter().flat_map(std::mem::take));
        let token = text(&page["pageToken"]);
        if token.is_empty() || rows.len() >= wanted as usize {
            break;
        }
        page = next(&token)?;
    }
    rows.truncate(wanted as usize);
    Ok(Value::Array(rows).to_string())
}

fn parsed(resource: &str) -> Result<Value, Fault> {
    resource
        .parse()
        .ok()
        .filter(Value::is_object)
        .ok_or_else(|| Fault::own("The table's resource is not a JSON object."))
}
