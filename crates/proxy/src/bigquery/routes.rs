//! BigQuery's part of the API. Each call blocks, so it runs on a thread from the blocking pool.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};

use super::BigQuery;
use super::api::{About, Call, Loaded, MOST_LOAD_BYTES, Table};
use crate::api::{Failure, FailureKind};
use crate::server::blocking;

const MOST_ROWS: u32 = 1000;

type Shared = State<Option<Arc<BigQuery>>>;

/// The caller puts its guards around them.
pub fn routes<S>(bigquery: Option<Arc<BigQuery>>) -> Router<S> {
    let load = post(load).layer(DefaultBodyLimit::max(MOST_LOAD_BYTES));
    Router::new()
        .route("/bigquery", get(about).post(call))
        .route("/bigquery/load/{project}/{dataset}/{table}", load)
        .with_state(bigquery)
}

fn enabled(State(bigquery): Shared) -> Result<Arc<BigQuery>, Failure> {
    let cure = "To reach BigQuery, start hivesmith serve with --bigquery-project.";
    bigquery.ok_or_else(|| Failure::new(FailureKind::NotFound, cure))
}

async fn about(shared: Shared) -> Json<Option<About>> {
    Json(enabled(shared).ok().map(|bigquery| bigquery.about()))
}

async fn call(shared: Shared, Json(call): Json<Call>) -> Result<Json<Value>, Failure> {
    let bigquery = enabled(shared)?;
    blocking(move || {
        Ok(match call {
            Call::List { project, dataset, page } => {
                json!(bigquery.list(&project, dataset.as_deref(), page.as_deref())?)
            }
            Call::Get(table) => bigquery.table(&table)?.into(),
            Call::Create { table, resource } => bigquery.create(&table, &resource)?.into(),
            Call::Patch { table, etag, resource } => bigquery.patch(&table, &etag, &resource)?.into(),
            Call::Rows { table, columns, rows } => {
                bigquery.rows(&table, &columns, rows.min(MOST_ROWS))?.into()
            }
            Call::Estimate(query) => bigquery.estimate(&query)?.into(),
            Call::Run { query, most_bytes_billed, rows } => {
                bigquery.run(&query, most_bytes_billed, rows.min(MOST_ROWS))?.into()
            }
        })
    })
    .await
}

async fn load(shared: Shared, Path(table): Path<Table>, lines: Bytes) -> Result<Json<Loaded>, Failure> {
    let bigquery = enabled(shared)?;
    blocking(move || bigquery.load(&table, &lines)).await
}
