//! Calls to the proxy that served the page.

use gloo_net::http::RequestBuilder;
use hivesmith_proxy::api::{Failure, FailureKind, TOKEN_FRAGMENT};
use js_sys::JSON;
use leptos::prelude::window;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};

const TOKEN_KEY: &str = "hivesmith-token";

pub fn has_token() -> bool {
    token().is_some()
}

/// The token moves from the address, which gets copied and bookmarked, to storage that ends with the tab.
fn token() -> Option<String> {
    let location = window().location();
    let given = location.hash().ok()?.strip_prefix(TOKEN_FRAGMENT).map(str::to_owned);
    let Ok(Some(storage)) = window().session_storage() else { return given };
    if let Some(token) = &given
        && storage.set_item(TOKEN_KEY, token).is_ok()
    {
        window()
            .history()
            .ok()?
            .replace_state_with_url(&JsValue::NULL, "", Some(&location.pathname().ok()?))
            .ok();
    }
    given.or(storage.get_item(TOKEN_KEY).ok()?)
}

pub fn authorization() -> String {
    format!("Bearer {}", token().unwrap_or_default())
}

pub fn json(body: &impl Serialize) -> Option<String> {
    serde_json::to_string(body).ok()
}

/// `path` is below `api/`, and `body` is JSON.
pub async fn call<T: DeserializeOwned>(method: &str, path: &str, body: Option<String>) -> Result<T, Failure> {
    parsed(&send(method, path, body.into()).await?)
}

pub async fn upload<T: DeserializeOwned>(path: &str, file: web_sys::Blob) -> Result<T, Failure> {
    parsed(&send("POST", path, file.into()).await?)
}

fn parsed<T: DeserializeOwned>(answer: &str) -> Result<T, Failure> {
    serde_json::from_str(answer).map_err(|error| lost(format!("the proxy's answer cannot be read: {error}")))
}

async fn send(method: &str, path: &str, body: JsValue) -> Result<String, Failure> {
    let unreachable = |_| {
        lost("hivesmith serve does not answer. Start it again, and open the address that it prints".into())
    };
    let request = RequestBuilder::new(&format!("api/{path}"))
        .method(method.parse().unwrap_or_default())
        .header("Authorization", &authorization())
        .header("Content-Type", "application/json")
        .body(body);
    let response = request.map_err(unreachable)?.send().await.map_err(unreachable)?;
    let text = response.text().await.map_err(unreachable)?;
    if response.ok() { Ok(text) } else { Err(serde_json::from_str(&text).unwrap_or_else(|_| lost(text))) }
}

/// Starts at once and outlives the page, so that it can be sent as the tab closes. Nothing waits for it.
pub fn delete(path: &str) {
    let headers =
        json(&authorization()).map(|value| format!(r#"{{"Authorization":{value}}}"#)).unwrap_or_default();
    let options = format!(r#"{{"method":"DELETE","keepalive":true,"headers":{headers}}}"#);
    let Ok(options) = JSON::parse(&options) else { return };
    let sent = window().fetch_with_str_and_init(&format!("api/{path}"), options.unchecked_ref());
    // What is not closed now is closed when it has been idle.
    leptos::task::spawn_local(async move { _ = wasm_bindgen_futures::JsFuture::from(sent).await });
}

fn lost(message: String) -> Failure {
    Failure::new(FailureKind::SessionLost, message)
}
