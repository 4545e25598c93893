//! The tabs below the script.

use leptos::html::Section;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent, PointerEvent};

use crate::browser;
use crate::session::Session;

/// In the order of their tabs. The first is open until the user chooses another.
pub const PANELS: &[Panel] = &[
    // One a line.
    super::findings::PANEL,
    super::preview::PANEL,
    super::options::PANEL,
    super::conversion::PANEL,
    super::evolution::PANEL,
    super::folders::PANEL,
    super::migrate::PANEL,
    super::live::VERIFY,
    super::live::CLUSTER,
    super::bigquery::PANEL,
    super::own_serde::PANEL,
];

const FIRST_HEIGHT_PIXELS: i32 = 224;
const LEAST_HEIGHT_PIXELS: i32 = 34;
const KEY_STEP_PIXELS: i32 = 48;

#[derive(Clone, Copy)]
pub struct Panel {
    pub title: &'static str,
    /// Built when the tab is first opened, and kept from then on.
    pub view: fn(Session) -> AnyView,
    /// Whether it has a tab, given the present input.
    pub is_offered: fn(Session) -> bool,
    /// A word or a count beside the title.
    pub badge: fn(Session) -> Option<String>,
    /// The text of a button on the opening screen, for a panel that is of use with no files.
    pub invitation: Option<&'static str>,
}

impl Panel {
    pub const fn new(title: &'static str, view: fn(Session) -> AnyView) -> Panel {
        Panel { title, view, is_offered: |_| true, badge: |_| None, invitation: None }
    }
}

#[component]
pub fn Panels(session: Session) -> impl IntoView {
    let open = Memo::new(move |_| {
        let chosen = PANELS.iter().find(|panel| Some(panel.title) == session.panel.get());
        chosen.filter(|panel| (panel.is_offered)(session)).unwrap_or(&PANELS[0]).title
    });
    let section = NodeRef::<Section>::new();
    let height = RwSignal::new(FIRST_HEIGHT_PIXELS);
    let is_enlarged = RwSignal::new(false);
    let grow = move |pixels: i32| {
        let Some(section) = section.get() else { return };
        is_enlarged.set(false);
        height.set((section.offset_height() + pixels).max(LEAST_HEIGHT_PIXELS));
    };
    view! {
        <section
            class="pane panels"
            class:enlarged=is_enlarged
            style:height=move || format!("{}px", height.get())
            node_ref=section
        >
            {splitter(height, grow)}
            <header>
                <div role="tablist" aria-label="Panels" on:keydown=|event| { step_tab(&event); }>
                    {PANELS.iter().map(|&panel| tab(session, panel, open)).collect_view()}
                </div>
                <button class="quiet" on:click=move |_| is_enlarged.update(|is_enlarged| *is_enlarged ^= true)>
                    {move || if is_enlarged.get() { "Shrink" } else { "Enlarge" }}
                </button>
            </header>
            {PANELS.iter().map(|&panel| body(session, panel, open)).collect_view()}
        </section>
    }
}

fn tab(session: Session, panel: Panel, open: Memo<&'static str>) -> impl IntoView {
    let is_open = move || open.get() == panel.title;
    view! {
        <button
            role="tab"
            aria-selected=move || is_open().to_string()
            tabindex=move || if is_open() { 0 } else { -1 }
            hidden=move || !(panel.is_offered)(session)
            on:click=move |_| session.panel.set(Some(panel.title))
        >
            {panel.title}
            {move || (panel.badge)(session).map(|badge| view! { <span class="count">{badge}</span> })}
        </button>
    }
}

fn body(session: Session, panel: Panel, open: Memo<&'static str>) -> impl IntoView {
    let was_opened = Memo::new(move |before| before == Some(&true) || open.get() == panel.title);
    view! {
        <div role="tabpanel" aria-label=panel.title tabindex="0" hidden=move || open.get() != panel.title>
            {move || was_opened.get().then(|| untrack(|| (panel.view)(session)))}
        </div>
    }
}

fn step_tab(event: &KeyboardEvent) -> Option<()> {
    let step = match event.key().as_str() {
        "ArrowRight" => Element::next_element_sibling,
        "ArrowLeft" => Element::previous_element_sibling,
        _ => return None,
    };
    let mut siblings = std::iter::successors(step(&event_target(event)), step);
    let next: HtmlElement = siblings.find(|tab| !tab.has_attribute("hidden"))?.unchecked_into();
    next.click();
    next.focus().ok()
}

fn splitter(height: RwSignal<i32>, grow: impl Fn(i32) + Copy + 'static) -> impl IntoView {
    let on_move = move |event: PointerEvent| {
        if event_target::<Element>(&event).has_pointer_capture(event.pointer_id()) {
            grow(-event.offset_y());
        }
    };
    let on_key = move |event: KeyboardEvent| match event.key().as_str() {
        "ArrowUp" => grow(KEY_STEP_PIXELS),
        "ArrowDown" => grow(-KEY_STEP_PIXELS),
        _ => {}
    };
    view! {
        <div
            role="separator"
            aria-label="Height of the panels"
            aria-valuenow=move || (height.get() * 100 / browser::window_height().max(1) as i32).min(100)
            tabindex="0"
            on:pointerdown=|event| { event_target::<Element>(&event).set_pointer_capture(event.pointer_id()).ok(); }
            on:pointermove=on_move
            on:keydown=on_key
        ></div>
    }
}
