//! The columns and their fields, as a tree.

mod tree;

use hivesmith_engine::Row;
use hivesmith_engine::edits::Edit;
use hivesmith_engine::wording::{counted, grouped};
use leptos::attr::custom::custom_attribute;
use leptos::ev;
use leptos::html::Input;
use leptos::prelude::*;
use web_sys::{Element, KeyboardEvent};

use crate::browser;
use crate::components::VirtualList;
use crate::session::Session;
use crate::units::percentage;
pub use tree::Tree;

/// Deeper rows are indented no further, or their names would be out of sight.
const MOST_INDENTS: usize = 10;

#[component]
pub fn Schema(session: Session, tree: Tree) -> impl IntoView {
    let on_key = move |event: KeyboardEvent| {
        let editable = || tree.selected_row().filter(|row| !row.path.segments().is_empty());
        match (event.key().as_str(), event.alt_key()) {
            _ if event.ctrl_key() || event.meta_key() => return,
            ("ArrowUp", true) => session.edit_if(tree.move_selected(-1)),
            ("ArrowDown", true) => session.edit_if(tree.move_selected(1)),
            ("Delete" | "Backspace", false) => {
                session.edit_if(editable().map(|row| Edit::LeaveOut(row.slot(), !row.is_left_out)))
            }
            ("F2", false) => browser::focus(".editor input"),
            (key, false) if tree.press(key) => {}
            _ => return,
        }
        event.prevent_default();
    };
    let paths = move || {
        let paths = Some(tree.rows.read().len() as u64).filter(|&count| count > 0)?;
        Some(match &*tree.matches.read() {
            Some(matches) => format!("{} of {}", grouped(matches.len() as u64), grouped(paths)),
            None => counted(paths, "path"),
        })
    };
    view! {
        <section class="pane schema" aria-label="Schema">
            <header>
                <h2>"Schema"<span class="count">{paths}</span></h2>
                {search_field(tree)}
                <button class="quiet" on:click=move |_| tree.toggle_all()>
                    {move || if tree.is_folded() { "Expand" } else { "Collapse" }}
                </button>
            </header>
            <div class="tree-row headings" aria-hidden="true">
                <span>"Name"</span>
                <span>"Type"</span>
                <span class="presence">"Present"</span>
                <span class="sample">"First value"</span>
            </div>
            <VirtualList
                length=Signal::derive(move || tree.shown.read().len())
                row=Callback::new(move |position| tree.row(position).map(|row| tree_row(session, tree, position, row)))
                current=tree.current
                attr:role="tree"
                attr:aria-label="Columns and fields"
                attr:aria-activedescendant=move || tree.current.get().map(row_id)
                on:keydown=on_key
            />
        </section>
    }
}

fn search_field(tree: Tree) -> impl IntoView {
    let field = NodeRef::<Input>::new();
    let shortcut = window_event_listener(ev::keydown, move |event| {
        if event.key() == "/" && event_target::<Element>(&event).matches("input, textarea") != Ok(true) {
            event.prevent_default();
            field.get().and_then(|field| field.focus().ok());
        }
    });
    on_cleanup(move || shortcut.remove());
    let on_key = move |event: KeyboardEvent| {
        let is_taken = match event.key().as_str() {
            "Enter" => tree.select_next_match().is_some(),
            key @ ("ArrowDown" | "ArrowUp") => tree.press(key),
            _ => false,
        };
        if is_taken {
            event.prevent_default();
        }
    };
    view! {
        <input
            type="search"
            aria-label="Search the schema"
            placeholder="Search ( / )"
            spellcheck="false"
            node_ref=field
            on:input=move |event| tree.search.set(event_target_value(&event))
            on:keydown=on_key
        />
    }
}

fn tree_row(session: Session, tree: Tree, position: usize, row: Row) -> AnyView {
    let is_edited = session.settings.read().edits.of(&row.path, row.role).is_some();
    let expanded = row.has_children.then(|| tree.is_open(&row).to_string());
    let type_note = match &row.remark {
        Some(remark) => format!("{}: {remark}", row.type_text),
        None => row.type_text.clone(),
    };
    view! {
        <div
            class="tree-row"
            class:left-out=row.is_left_out
            class:edited=is_edited
            role="treeitem"
            id=row_id(position)
            {..custom_attribute("aria-level", row.depth + 1)}
            aria-expanded=expanded
            aria-selected=move || (tree.current.get() == Some(position)).to_string()
            on:click=move |_| tree.select(position)
        >
            <span class="name" title=row.path.to_string()>
                <span
                    class="twisty"
                    style:margin-left=format!("{}em", row.depth.min(MOST_INDENTS))
                    on:click=move |_| tree.toggle(position)
                ></span>
                {row.name}
                {row.renamed_from.map(|key| view! { <span class="renamed">" ← "{key}</span> })}
            </span>
            <span class="type" class:guess=row.is_guess title=type_note>{row.type_text}</span>
            <span class="presence">{row.presence.map(presence)}</span>
            <span class="sample" title=row.sample.clone()>{row.sample.clone()}</span>
        </div>
    }
    .into_any()
}

fn presence((present, parents): (u64, u64)) -> impl IntoView {
    let title = format!("{} of {} hold a value", grouped(present), grouped(parents));
    view! { <span class:sparse=present != parents title=title>{percentage(present, parents)}</span> }
}

fn row_id(position: usize) -> String {
    format!("tree-row-{position}")
}
