//! Who may call. The proxy acts with the user's credentials, and any site that the user visits can
//! send requests to loopback.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use constant_time_eq::constant_time_eq;

/// The policy in `index.html`, and what only a header can do: bind the workers too, and forbid framing.
const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; object-src 'none'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const SAFETY_HEADERS: [(HeaderName, &str); 4] = [
    (header::CACHE_CONTROL, "no-store"),
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
];

/// 128 random bits, in hexadecimal.
pub fn random_name() -> std::io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| std::io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// A foreign `Host` is a name that was pointed at loopback; a foreign `Origin` is another site's script.
pub async fn refuse_other_sites(request: Request, next: Next) -> Response {
    let mut response = if is_from_our_page(request.headers()) {
        next.run(request).await
    } else {
        (StatusCode::FORBIDDEN, "This server answers only its own page, on loopback.\n").into_response()
    };
    response
        .headers_mut()
        .extend(SAFETY_HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

pub async fn require_token(State(token): State<Arc<str>>, request: Request, next: Next) -> Response {
    let given = request.headers().get(header::AUTHORIZATION).map(HeaderValue::as_bytes);
    match given.and_then(|value| value.strip_prefix(b"Bearer ")) {
        Some(given) if constant_time_eq(given, token.as_bytes()) => next.run(request).await,
        _ => {
            let cure = "The token is missing or wrong. Open the address that hivesmith serve printed.\n";
            (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], cure).into_response()
        }
    }
}

fn is_from_our_page(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(header::HOST).and_then(|host| host.to_str().ok()) else { return false };
    // Any port will do, as an SSH tunnel may give the browser another one.
    let name =
        host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    let is_loopback =
        ["127.0.0.1", "localhost", "[::1]"].iter().any(|known| name.eq_ignore_ascii_case(known));
    is_loopback && headers.get_all(header::ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
}
