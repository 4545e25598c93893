use std::collections::BTreeMap;

use axum::body::Bytes;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

/// The files of the built page, held in memory, so that no request can name any other file.
#[derive(Default)]
pub struct Site(BTreeMap<String, Bytes>);

impl Site {
    /// What to tell the user of an empty site.
    pub const HOW_TO_GET: &str = concat!(
        "This hivesmith was built without the page, so it serves only the API. To get the page, do one of these:\n",
        "  - Unpack the release's hivesmith-",
        env!("CARGO_PKG_VERSION"),
        "-site.tar.gz, and pass its folder as --site DIR.\n",
        "  - Run ./dev build in a clone of the source. Its target/release/hivesmith has the page inside.",
    );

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
            None if self.is_empty() => (StatusCode::NOT_FOUND, Self::HOW_TO_GET).into_response(),
            None => (StatusCode::NOT_FOUND, "There is no such file.\n").into_response(),
        }
    }
}
