//! Queries, which have a cap on their cost, and loads, which cannot run twice.

use std::thread;
use std::time::{Duration, Instant};

use backon::BlockingRetryable;
use ring::digest::{Context, SHA256};
use serde_json::{Value, json};
use ureq::http::{Method, header};

use super::BigQuery;
use super::api::{LEAST_BYTES_BILLED, Loaded, Query, Table};
use super::client::{Call, Fault, number, path, text, with_query};
use super::tables::{EXACT_TIMESTAMPS, gather_rows};
use crate::api::Failure;
use crate::server::random_name;

const LONGEST_WAIT: Duration = Duration::from_secs(30 * 60);

/// How many failed loads of the same data are passed over in search of a free job ID.
const MOST_FAILED_LOADS: u32 = 100;

/// How many of a failed load's errors are reported.
const ERRORS_SHOWN: usize = 5;

impl BigQuery {
    pub fn estimate(&self, query: &Query) -> Result<u64, Failure> {
        let mut request = request(query);
        request["dryRun"] = true.into();
        let reply = self.post(path(self.payer(&query.project), &["queries"])?, &request)?;
        let unknown =
            || first_error(&reply).unwrap_or_else(|| Fault::own("The dry run did not tell the bytes."));
        Ok(number(&reply["totalBytesProcessed"]).ok_or_else(unknown)?)
    }

    pub fn run(&self, query: &Query, most_bytes_billed: u64, rows: u32) -> Result<String, Failure> {
        if most_bytes_billed < LEAST_BYTES_BILLED {
            return Err(Fault::own(
                "BigQuery bills at least 10 MiB for a query, so the cap cannot be lower.",
            )
            .into());
        }
        let mut request = request(query);
        request["maximumBytesBilled"] = most_bytes_billed.to_string().into();
        request["maxResults"] = rows.into();
        let run = || self.run_once(self.payer(&query.project), request.clone(), rows);
        Ok(run.retry(self.backoff()).when(Fault::needs_new_job).call()?)
    }

    fn run_once(&self, project: &str, mut request: Value, rows: u32) -> Result<String, Fault> {
        request["requestId"] = random_name().map_err(|error| Fault::own(error.to_string()))?.into();
        let first = self.post(path(project, &["queries"])?, &request)?;
        let [job, location] = ["jobId", "location"].map(|key| text(&first["jobReference"][key]));
        let results = |token: &str| {
            let parameters = [
                ("location", location.as_str()),
                ("maxResults", &rows.to_string()),
                ("pageToken", token),
                EXACT_TIMESTAMPS,
            ];
            self.get(with_query(path(project, &["queries", &job])?, &parameters))
        };
        let done = self.wait(first, &job, &|reply| reply["jobComplete"] != false, &|| results(""))?;
        // Beside a schema, errors are only warnings.
        match first_error(&done).filter(|_| !done["schema"]["fields"].is_array()) {
            Some(fault) => Err(fault),
            None => gather_rows(done, rows, &results),
        }
    }

    /// Appends JSON Lines. The job's ID comes from the table and the data, so BigQuery itself refuses a second run,
    /// whichever request, tab or proxy asks for it. A table that was dropped and made again counts as another.
    pub fn load(&self, table: &Table, lines: &[u8]) -> Result<Loaded, Failure> {
        let resource = self.get(table.path()?)?;
        let mut digest = Context::new(&SHA256);
        digest.update(format!("{} {} ", table.path()?, text(&resource["creationTime"])).as_bytes());
        digest.update(lines);
        let digest: String =
            digest.finish().as_ref()[..16].iter().map(|byte| format!("{byte:02x}")).collect();
        let load = Load {
            bigquery: self,
            table,
            lines,
            digest,
            location: text(&resource["location"]),
            schema: &resource["schema"],
        };
        Ok((|| load.run()).retry(self.backoff()).when(Fault::needs_new_job).call()?)
    }

    fn wait(
        &self,
        mut reply: Value,
        job: &str,
        is_done: &dyn Fn(&Value) -> bool,
        poll: &dyn Fn() -> Result<Value, Fault>,
    ) -> Result<Value, Fault> {
        let start = Instant::now();
        while !is_done(&reply) {
            if start.elapsed() > LONGEST_WAIT {
                return Err(Fault::own(format!(
                    "The job {job} is still running in BigQuery after 30 minutes."
                )));
            }
            thread::sleep(self.first_delay);
            reply = poll()?;
        }
        Ok(reply)
    }
}

struct Load<'a> {
    bigquery: &'a BigQuery,
    table: &'a Table,
    lines: &'a [u8],
    digest: String,
    location: String,
    /// The table's own, so that nothing is guessed from the first lines.
    schema: &'a Value,
}

impl Load<'_> {
    /// A job that failed has loaded nothing, but it keeps its ID, so the next one has a higher number.
    fn run(&self) -> Result<Loaded, Fault> {
        for attempt in 1..=MOST_FAILED_LOADS {
            let job = format!("hivesmith_load_{}_{attempt}", self.digest);
            let (state, is_repeat) = match self.state(&job) {
                Ok(state) => (state, true),
                Err(Fault { status: Some(404), .. }) => (self.submit(&job)?, false),
                Err(fault) => return Err(fault),
            };
            let state =
                self.bigquery
                    .wait(state, &job, &|state| state["status"]["state"] == "DONE", &|| self.state(&job))?;
            match &state["status"] {
                status if !status["errorResult"].is_object() => {
                    return Ok(Loaded {
                        job,
                        rows: number(&state["statistics"]["load"]["outputRows"]).unwrap_or(0),
                        is_repeat,
                    });
                }
                status if !is_repeat => return Err(load_fault(status)),
                _ => {}
            }
        }
        Err(Fault::own(format!("This data has failed to load {MOST_FAILED_LOADS} times.")))
    }

    fn project(&self) -> &str {
        self.bigquery.payer(&self.table.project)
    }

    fn state(&self, job: &str) -> Result<Value, Fault> {
        self.bigquery.get(with_query(path(self.project(), &["jobs", job])?, &[("location", &self.location)]))
    }

    fn submit(&self, job: &str) -> Result<Value, Fault> {
        let mut resource = json!({
            "jobReference": {"projectId": self.project(), "jobId": job},
            "configuration": {"load": {
                "destinationTable": self.table.reference(),
                "schema": self.schema,
                "sourceFormat": "NEWLINE_DELIMITED_JSON",
                "createDisposition": "CREATE_NEVER",
                "writeDisposition": "WRITE_APPEND",
            }},
        });
        if !self.location.is_empty() {
            resource["jobReference"]["location"] = self.location.as_str().into();
        }
        // No data holds its own digest.
        let boundary = &self.digest;
        let head = format!(
            "--{boundary}\r\nContent-Type: application/json; charset=UTF-8\r\n\r\n{resource}\r\n\
             --{boundary}\r\nContent-Type: application/octet-stream\r\n\r\n"
        );
        let content_type = format!("multipart/related; boundary={boundary}");
        let call = Call {
            method: Method::POST,
            path: format!("/upload{}?uploadType=multipart", path(self.project(), &["jobs"])?),
            headers: vec![(header::CONTENT_TYPE, &content_type)],
            body: &[head.as_bytes(), self.lines, format!("\r\n--{boundary}--\r\n").as_bytes()].concat(),
        };
        match self.bigquery.send(&call) {
            // An earlier try got through, though its reply did not.
            Err(Fault { status: Some(409), .. }) => self.state(job),
            other => other,
        }
    }
}

fn load_fault(status: &Value) -> Fault {
    let mut fault = Fault::of_job(&status["errorResult"]);
    let errors = status["errors"].as_array().into_iter().flatten().map(|error| text(&error["message"]));
    let details = Vec::from_iter(errors.filter(|message| *message != fault.message).take(ERRORS_SHOWN));
    fault.message = [vec!["Nothing was loaded.".to_owned(), fault.message], details].concat().join("\n");
    fault
}

fn first_error(reply: &Value) -> Option<Fault> {
    reply["errors"].get(0).map(Fault::of_job)
}

fn request(query: &Query) -> Value {
    let parameter = |(name, kind, value): &(String, String, String)| json!({"name": name, "parameterType": {"type": kind}, "parameterValue": {"value": value}});
    json!({
        "query": query.sql,
        "useLegacySql": false,
        "parameterMode": "NAMED",
        "queryParameters": Vec::from_iter(query.parameters.iter().map(parameter)),
        "formatOptions": {"useInt64Timestamp": true},
    })
}
