use std::collections::BTreeMap;

use axum::body::Bytes;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

const NO_PAGE: &str =
    "This hivesmith was built without the page. Build it with ./dev build, or pass --site DIR.\n";

/// The files of the built page, held in memory, so that no request can name any other file.
#[derive(Default)]
pub struct Site(BTreeMap<String, Bytes>);

impl Site {
    /// `path` is relative to the top of the site, with `/` between its parts.
    pub fn add(&mut self, path: impl Into<String>, content: impl Into<Bytes>) {
        self.0.insert(path.into(), content.into());
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn respond(&self, address: &str) -> Response {
        let path = if address == "/" { "index.html" } else { address.trim_start_matches('/') };
        match self.0.get(path) {
            Some(content) => {
                let kind = mime_guess::from_path(path).first_or_octet_stream();
                ([(header::CONTENT_TYPE, kind.as_ref())], content.clone()).into_response()
            }
            None if self.is_empty() => (StatusCode::NOT_FOUND, NO_PAGE).into_response(),
            None => (StatusCode::NOT_FOUND, "There is no such file.\n").into_response(),
        }
    }
}
