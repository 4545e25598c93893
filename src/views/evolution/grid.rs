//! The versions side by side, oldest first.

use hivesmith_engine::avro::{Cell, Edition, GridRow, History};
use hivesmith_engine::wording::counted;
use leptos::prelude::*;

use super::button;
use crate::browser::{blob_of, download};
use crate::session::Session;

/// Past this many, only rows with a change are shown, as far as they fit.
const SHOWN_CELLS: usize = 6000;
const SHOWN_FILES: usize = 200;

pub fn grid(session: Session, history: RwSignal<History>) -> AnyView {
    // Leaving a field out must not rebuild the rows, or its box would lose the focus.
    let renames = Memo::new(move |_| session.settings.read().avro.renames.clone());
    let table = move || {
        let editions = history.read().editions.len().max(1);
        let mut rows = history.read().grid(&renames.read()).unwrap_or_default();
        let all = rows.len();
        if all * editions > SHOWN_CELLS {
            rows.retain(|row| editions == 1 || row.cells.iter().any(|cell| cell.differs));
            rows.truncate(SHOWN_CELLS / editions);
        }
        let hidden = (all - rows.len()) as u64;
        let heads: Vec<AnyView> =
            history.read().editions.iter().enumerate().map(|(index, it)| head(index, it, history)).collect();
        view! {
            <table class="grid" data-testid="versions">
                <thead><tr><th>"In the table"</th>{heads}</tr></thead>
                <tbody>{rows.into_iter().map(|it| row(it, session)).collect_view()}</tbody>
            </table>
            <p class="hint" hidden={hidden == 0}>{format!("And {}.", counted(hidden, "more field"))}</p>
        }
        .into_any()
    };
    table.into_any()
}

fn head(index: usize, edition: &Edition, history: RwSignal<History>) -> AnyView {
    let number = index + 1;
    let save = move || {
        download(
            &format!("version-{number}.avsc"),
            blob_of(history.read().editions[index].to_avsc().as_bytes()),
        )
    };
    let mut buttons =
        vec![button(if edition.is_cured { "Cured .avsc" } else { ".avsc" }.to_owned(), Box::new(save))];
    if index > 0 {
        buttons.push(button(
            "← Older".to_owned(),
            Box::new(move || history.write().editions.swap(index - 1, index)),
        ));
    }
    let mut files: Vec<String> =
        edition.files.iter().take(SHOWN_FILES).map(|file| file.label.clone()).collect();
    let more = (edition.files.len() - files.len()) as u64;
    files.extend((more > 0).then(|| format!("and {}", counted(more, "more file"))));
    view! {
        <th>
            <div>{format!("{number}. {}", edition.title)}</div>
            <details><summary>{edition.extent()}</summary><p>{files.join("\n")}</p></details>
            <div class="buttons">{buttons}</div>
        </th>
    }
    .into_any()
}

fn row(GridRow { path, name, depth, cells }: GridRow, session: Session) -> AnyView {
    let (label, own) = (format!("Keep {path}"), path.clone());
    let is_kept =
        move || !session.settings.read().avro.leave_out.iter().any(|left_out| own.starts_with(left_out));
    let on_change = move |event| {
        session.change(|settings| {
            let left_out = &mut settings.avro.leave_out;
            left_out.retain(|other| !path.starts_with(other));
            left_out.extend((!event_target_checked(&event)).then(|| path.clone()));
        });
    };
    let cell = |Cell { text, differs }| {
        let class =
            format!("{} {}", if differs { "differs" } else { "" }, if text.is_none() { "null" } else { "" });
        let text = text.unwrap_or("absent".to_owned());
        view! { <td class=class><div title=text.clone()>{text.clone()}</div></td> }
    };
    view! {
        <tr>
            <td>
                <label class="check">
                    <input type="checkbox" aria-label=label prop:checked=is_kept on:change=on_change />
                    {format!("{}{name}", "  ".repeat(depth))}
                </label>
            </td>
            {cells.into_iter().map(cell).collect_view()}
        </tr>
    }
    .into_any()
}
