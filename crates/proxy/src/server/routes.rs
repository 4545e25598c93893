//! The API. Every call that touches a server blocks, so each runs on a thread from the blocking pool.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::StatusCode;
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Response};
use axum::routing::{delete, get, post};
use axum::{Json, Router};

use super::guard;
use super::sessions::{Held, Sessions};
use crate::api::{
    Entry, Failure, FailureKind, Fetch, Health, Listing, OpenSession, Page, Server, SessionInfo, Sql, Status,
};
use crate::bigquery::{self, BigQuery};

/// Hive 4 takes no longer statement.
const MOST_BODY_BYTES: usize = 10 << 20;

type Shared = State<Arc<Sessions>>;
type StatementPath = Path<(String, u32)>;
type Answer<T> = Result<Json<T>, Failure>;

pub fn api(sessions: Arc<Sessions>, bigquery: Option<Arc<BigQuery>>, token: Arc<str>) -> Router {
    Router::new()
        .route("/servers", get(servers))
        .route("/split", post(split))
        .route("/sessions", post(open))
        .route("/sessions/{id}", delete(close))
        .route("/sessions/{id}/catalog", post(list))
        .route("/sessions/{id}/statements", post(start))
        .route("/sessions/{id}/statements/{number}", get(status).delete(close_statement))
        .route("/sessions/{id}/statements/{number}/rows", post(fetch))
        .route("/sessions/{id}/statements/{number}/cancel", post(cancel))
        .merge(bigquery::routes(bigquery))
        .fallback((StatusCode::NOT_FOUND, "There is no such call.\n"))
        .layer(DefaultBodyLimit::max(MOST_BODY_BYTES))
        .layer(from_fn_with_state(token, guard::require_token))
        .route("/health", get(health))
        .with_state(sessions)
}

async fn health() -> Json<Health> {
    Json(Health { status: "ok".to_owned(), version: env!("CARGO_PKG_VERSION").to_owned() })
}

async fn servers(sessions: Shared) -> Json<Vec<Server>> {
    Json(sessions.servers())
}

async fn split(Json(script): Json<Sql>) -> Answer<Vec<String>> {
    blocking(move || Ok(hs2::split_script(&script.sql))).await
}

async fn open(sessions: Shared, Json(request): Json<OpenSession>) -> Answer<SessionInfo> {
    blocking(move || sessions.open(request)).await
}

async fn close(sessions: Shared, Path(id): Path<String>) -> Answer<Vec<String>> {
    blocking(move || Ok(sessions.close(&id))).await
}

async fn list(sessions: Shared, Path(id): Path<String>, Json(listing): Json<Listing>) -> Answer<Vec<Entry>> {
    in_session(sessions, id, |held| held.list(listing)).await
}

async fn start(sessions: Shared, Path(id): Path<String>, Json(statement): Json<Sql>) -> Answer<u32> {
    in_session(sessions, id, |held| held.start(statement.sql)).await
}

async fn status(sessions: Shared, Path((id, number)): StatementPath) -> Answer<Status> {
    in_session(sessions, id, move |held| Ok(held.statement(number)?.status())).await
}

async fn fetch(
    sessions: Shared,
    Path((id, number)): StatementPath,
    Json(fetch): Json<Fetch>,
) -> Answer<Page> {
    in_session(sessions, id, move |held| held.statement(number)?.fetch(fetch.rows)).await
}

async fn cancel(sessions: Shared, Path((id, number)): StatementPath) -> Answer<()> {
    in_session(sessions, id, move |held| held.statement(number).map(|statement| statement.cancel())).await
}

async fn close_statement(sessions: Shared, Path((id, number)): StatementPath) -> Answer<()> {
    in_session(sessions, id, move |held| {
        held.close_statement(number);
        Ok(())
    })
    .await
}

async fn in_session<T: Send + 'static>(
    sessions: Shared,
    id: String,
    work: impl FnOnce(&Arc<Held>) -> Result<T, Failure> + Send + 'static,
) -> Answer<T> {
    blocking(move || sessions.with(&id, work)).await
}

pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Failure> + Send + 'static,
) -> Answer<T> {
    let joined = tokio::task::spawn_blocking(work).await;
    joined.map_err(|error| Failure::new(FailureKind::SessionLost, error.to_string()))?.map(Json)
}

impl From<hs2::Error> for Failure {
    fn from(error: hs2::Error) -> Self {
        let kind = match error {
            hs2::Error::Cancelled => FailureKind::Cancelled,
            _ if error.ends_session() => FailureKind::SessionLost,
            _ => FailureKind::Refused,
        };
        Self { kind, message: error.to_string(), trace: error.trace().map(str::to_owned) }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let status = match self.kind {
            FailureKind::Refused | FailureKind::Cancelled => StatusCode::CONFLICT,
            FailureKind::SessionLost => StatusCode::BAD_GATEWAY,
            FailureKind::NotFound => StatusCode::NOT_FOUND,
            FailureKind::Busy => StatusCode::TOO_MANY_REQUESTS,
        };
        (status, Json(self)).into_response()
    }
}
