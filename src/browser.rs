//! Small services of the browser.

use gloo::file::ObjectUrl;
use gloo::timers::callback::Timeout;
use js_sys::{Array, Uint8Array};
use leptos::prelude::{document, window};
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, HtmlAnchorElement, HtmlElement};

/// A download must have begun before its address is revoked, and nothing tells when it has.
const DOWNLOAD_ADDRESS_MS: u32 = 60_000;

pub fn blob_of(bytes: &[u8]) -> Blob {
    Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes))).unwrap_throw()
}

pub fn download(name: &str, content: Blob) {
    let address = ObjectUrl::from(gloo::file::Blob::from(content));
    let link: HtmlAnchorElement = document().create_element("a").unwrap_throw().unchecked_into();
    link.set_href(&address);
    link.set_download(name);
    link.click();
    Timeout::new(DOWNLOAD_ADDRESS_MS, move || drop(address)).forget();
}

pub fn window_height() -> usize {
    window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or_default() as usize
}

pub fn focus(selector: &str) {
    if let Ok(Some(element)) = document().query_selector(selector) {
        element.unchecked_into::<HtmlElement>().focus().ok();
    }
}

/// False if the browser refuses, as it does on a site that is served over plain HTTP.
pub async fn copy(text: &str) -> bool {
    window().is_secure_context()
        && JsFuture::from(window().navigator().clipboard().write_text(text)).await.is_ok()
}

/// The message of something that JavaScript threw.
pub fn describe(thrown: &JsValue) -> String {
    match thrown.dyn_ref::<js_sys::Error>() {
        Some(error) => error.message().into(),
        None => thrown.as_string().unwrap_or_else(|| "the browser gave no reason".to_owned()),
    }
}
