//! The real views, mounted on a session whose survey is made on the spot.

#![cfg(target_family = "wasm")]

use std::any::Any;

use gloo::timers::future::TimeoutFuture;
use hivesmith_engine::{Input, Part, ReadOptions, Surveyor};
use hivesmith_web::jobs::Progress;
use hivesmith_web::session::{Reading, Session};
use hivesmith_web::views::Page;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use web_sys::{HtmlElement, KeyboardEvent, KeyboardEventInit};

wasm_bindgen_test_configure!(run_in_browser);

#[wasm_bindgen_test]
async fn the_tree_is_walked_and_folded_by_keyboard() {
    let _page = mount(r#"{"user": {"name": "a", "home": {"city": "b"}}, "id": 1}"#).await;
    assert_eq!(names(), ["user", "name", "home", "city", "id"]);
    for (key, selected, rows) in [
        ("ArrowDown", "user", 5),
        ("ArrowRight", "name", 5),
        ("ArrowDown", "home", 5),
        ("ArrowLeft", "home", 4),
        ("ArrowLeft", "user", 4),
        ("Enter", "user", 2),
        ("End", "id", 2),
        ("ArrowDown", "id", 2),
        ("Home", "user", 2),
        ("ArrowRight", "user", 4),
    ] {
        press(key).await;
        assert_eq!((selection().as_str(), names().len()), (selected, rows), "after {key}");
    }
}

#[wasm_bindgen_test]
async fn a_wide_tree_builds_only_the_rows_in_sight() {
    let members: Vec<String> = (0..5000).map(|index| format!("\"column_{index}\":1")).collect();
    let _page = mount(&format!("{{{}}}", members.join(","))).await;
    assert!((10..200).contains(&names().len()));
    assert!(find("[data-testid=ddl]").text_content().unwrap().contains("`column_4999`"));
}

#[wasm_bindgen_test]
async fn a_finding_selects_its_path() {
    let _page = mount("{\"id\":1,\"code\":1}\n{\"id\":2,\"code\":\"x\"}\n").await;
    find("[data-testid=findings] .path").click();
    settle().await;
    assert_eq!(selection(), "code");
}

/// The page stays until the result is dropped.
async fn mount(json: &str) -> Box<dyn Any> {
    let mut surveyor = Surveyor::new(ReadOptions::default());
    let part = Part::whole(Input { index: 0, label: "pasted text".into(), path: None });
    surveyor.read(&part, &json.as_bytes(), &mut |_| {}).unwrap();
    let page = leptos::mount::mount_to(document().body().unwrap(), move || {
        let session = Session::default();
        session.survey.set(Some(surveyor.survey()));
        session.reading.set(Reading::Ended(Progress::default()));
        view! { <Page session /> }.into_any()
    });
    settle().await;
    Box::new(page)
}

async fn press(key: &str) {
    let init = KeyboardEventInit::new();
    init.set_key(key);
    let event = KeyboardEvent::new_with_keyboard_event_init_dict("keydown", &init).unwrap();
    find("[role=tree]").dispatch_event(&event).unwrap();
    settle().await;
}

async fn settle() {
    TimeoutFuture::new(0).await;
}

fn names() -> Vec<String> {
    let names = document().query_selector_all("[role=treeitem] .name").unwrap();
    (0..names.length()).filter_map(|index| names.get(index)?.text_content()).collect()
}

fn selection() -> String {
    find("[aria-selected=true] .name").text_content().unwrap()
}

fn find(selector: &str) -> HtmlElement {
    document().query_selector(selector).unwrap().expect(selector).unchecked_into()
}
