//! Each field's type in BigQuery, Hive and Avro, and whether a filter on it is pushed down.

use hivesmith_engine::bigquery::{TYPE_CHOICES, TypeRow};
use leptos::prelude::*;

use super::with_bigquery;
use crate::components::{action, coloured};
use crate::session::Session;

const PAGE_ROWS: usize = 100;
const INDENT_PIXELS: usize = 14;

pub fn type_map(session: Session) -> AnyView {
    let rows =
        Memo::new(move |_| session.last_design.get().map(|design| design.type_map()).unwrap_or_default());
    let limit = RwSignal::new(PAGE_ROWS);
    let heads = ["Field", "BigQuery", "Hive", "Avro", "Filter pushed to BigQuery"]
        .map(|head| view! { <th>{head}</th> });
    let sample = move || {
        session.last_design.get()?.sample_query().map(|query| coloured(&query.replace('\n', " "), None))
    };
    view! {
        <p class="hint" hidden=move || sample().is_none()>
            "Reads only the columns that it names, and BigQuery applies its filter: "
            <code class="sql" data-testid="sample-query">{sample}</code>
        </p>
        <table class="grid" data-testid="type-map">
            <thead><tr>{heads}</tr></thead>
            <tbody>
                <For
                    each=move || 0..rows.read().len().min(limit.get())
                    key=|index| *index
                    children=move |index| row(session, Memo::new(move |_| rows.read().get(index).cloned().unwrap_or_default()))
                />
            </tbody>
        </table>
        {action(move || (rows.read().len() > limit.get()).then(|| "Show more fields".to_owned()), move || *limit.write() += PAGE_ROWS)}
    }
    .into_any()
}

/// It stays in the document as its type changes, and so keeps the focus.
fn row(session: Session, row: Memo<TypeRow>) -> AnyView {
    let text = move |part: fn(&TypeRow) -> String| Signal::derive(move || part(&row.read()));
    let choose = move |event| {
        let (name, slot) = (event_target_value(&event), row.read().slot.clone());
        let (Some(bigquery), Some(slot)) = (with_bigquery(session, Clone::clone), slot) else { return };
        let name = TYPE_CHOICES.into_iter().find(|choice| *choice == name);
        session.change(|settings| settings.choose_bigquery_type(&bigquery, &slot, name));
    };
    let is_fixed = move || row.read().slot.is_none();
    view! {
        <tr>
            <td style:padding-left=text(|row| format!("{}px", 12 + row.depth * INDENT_PIXELS))>{text(|row| row.name.clone())}</td>
            <td>
                <select
                    aria-label=text(|row| format!("BigQuery type of {}", row.name))
                    disabled=is_fixed
                    on:change=move |event| {
                        choose(event.clone());
                        // The first entry shows the type that came of the choice.
                        event_target::<web_sys::HtmlSelectElement>(&event).set_selected_index(0);
                    }
                >
                    <option value="" hidden>{text(|row| row.bigquery.clone())}</option>
                    <option>"Reset"</option>
                    {TYPE_CHOICES.map(|choice| view! { <option>{choice}</option> })}
                </select>
            </td>
            <td>
                <button class="quiet small" title="Edit it beside the tree" disabled=is_fixed on:click=move |_| session.selection.set(row.read().slot.clone())>
                    {text(|row| row.hive.clone())}
                </button>
            </td>
            <td>{text(|row| row.avro.clone())}</td>
            <td class="pushdown" class:null=move || !row.read().is_pushed_down>{text(|row| row.pushdown.to_owned())}</td>
        </tr>
    }
    .into_any()
}
