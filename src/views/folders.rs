//! How the files lie below the location, and the copy that is made of them.

use hivesmith_engine::folders::{FolderSettings, Folders, LayoutKind, Partition};
use hivesmith_engine::wording::counted;
use hivesmith_engine::{Choice, Format};
use leptos::prelude::*;

use super::panels::Panel;
use crate::components::{check_field, choice_select, grid, text_area, text_field};
use crate::session::Session;

pub const PANEL: Panel = Panel { badge, ..Panel::new("Folders", panel) };

/// The script lists them all.
const SHOWN_PARTITIONS: usize = 200;

fn badge(session: Session) -> Option<String> {
    let count = session.with_result(|design| design.folders.partitions.len() as u64)?;
    (count > 0).then(|| counted(count, "partition"))
}

fn panel(session: Session) -> AnyView {
    let folders = Memo::new(move |_| {
        session.last_design.get().map(|design| design.folders.clone()).unwrap_or_default()
    });
    view! {
        <div class="split">
            <div>
                <div class="form">{layout_fields(session, folders)}</div>
                <div class="form">{copy_fields(session)}</div>
            </div>
            <div tabindex="0" data-testid="layout">{move || folders.with(layout)}</div>
        </div>
    }
    .into_any()
}

fn layout_fields(session: Session, folders: Memo<Folders>) -> Vec<AnyView> {
    let settings = move || session.settings.read().folders.clone();
    let change =
        move |change: &dyn Fn(&mut FolderSettings)| session.change(|settings| change(&mut settings.folders));
    let is_undated = move || folders.read().kind != LayoutKind::Dated && settings().days.is_none();
    let order = choice_select(
        "Day order",
        Some("As the folders show"),
        move || settings().day_order,
        move |order| change(&|folders| folders.day_order = order),
    );
    vec![
        text_field(
            "Path below the location",
            "none: it is the location",
            move || settings().under,
            move |under| change(&|folders| folders.under.clone_from(&under)),
        ),
        view! { <div class="dates" hidden=is_undated>{days(session)}{order}</div> }.into_any(),
        check_field(
            "Read all subfolders, with no partitions",
            move || settings().recursive,
            move |recursive| change(&|folders| folders.recursive = recursive),
        ),
        text_area(
            "URI of a file, or a listing of the table",
            "s3://bucket/events/dt=2020-01-31/part-0.json\nor the output of hdfs dfs -ls -R, aws s3 ls --recursive, gsutil ls",
            Signal::derive(move || settings().listing),
            Box::new(move |listing| change(&|folders| folders.listing.clone_from(&listing))),
        ),
    ]
}

/// The range takes effect once it has both its ends.
fn days(session: Session) -> Vec<AnyView> {
    let chosen = Memo::new(move |_| session.settings.read().folders.days.clone());
    let typed = RwSignal::new([String::new(), String::new()]);
    Effect::new(move || match chosen.get() {
        Some(days) => typed.set(days.into()),
        None if typed.read_untracked().iter().all(|day| !day.is_empty()) => typed.set(Default::default()),
        None => {}
    });
    let field = move |(end, label): (usize, &'static str)| {
        let day = Memo::new(move |_| typed.read()[end].clone());
        let on_change = move |event| {
            typed.write()[end] = event_target_value(&event);
            let days = Some(typed.get()).filter(|days| days.iter().all(|day| !day.is_empty()));
            session.change(|settings| settings.folders.days = days.map(Into::into));
        };
        view! {
            <label class="field"><span>{label}</span><input type="date" prop:value=day on:change=on_change /></label>
        }
        .into_any()
    };
    ["First day", "Last day"].into_iter().enumerate().map(field).collect()
}

fn copy_fields(session: Session) -> Vec<AnyView> {
    let has_no_copy = move || {
        let settings = session.settings.read();
        settings.partition_by.is_empty() && !matches!(settings.format, Some(Format::Parquet | Format::Orc))
    };
    let location = text_field(
        "Location of the copy",
        "beside the location",
        move || session.settings.read().copy_location.clone(),
        move |location| session.change(|settings| settings.copy_location = location),
    );
    let columns = |text: Option<String>| {
        let text = text.unwrap_or_default();
        text.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect()
    };
    vec![
        text_field(
            "Partition a copy by",
            "columns, with commas",
            move || Some(session.settings.read().partition_by.join(", ")),
            move |text| session.change(|settings| settings.partition_by = columns(text)),
        ),
        view! { <div class="wide" hidden=has_no_copy>{location}</div> }.into_any(),
    ]
}

fn layout(folders: &Folders) -> AnyView {
    let mapping = folders
        .mapping
        .iter()
        .take(SHOWN_PARTITIONS)
        .map(|(chosen, place)| vec![chosen.clone(), place.clone()]);
    let row = |Partition { folder, values, inputs }: &Partition| {
        let files =
            if inputs.is_empty() { "not seen".to_owned() } else { counted(inputs.len() as u64, "file") };
        [values.clone(), vec![folder.clone(), files]].concat()
    };
    let heads = [folders.columns.clone(), vec!["Folder".to_owned(), "Chosen".to_owned()]].concat();
    let more = folders.partitions.len().saturating_sub(SHOWN_PARTITIONS) as u64;
    view! {
        <p class="hint"><strong>{folders.kind.title()}". "</strong>{folders.tomorrow.clone()}</p>
        {grid(vec!["Chosen folder".to_owned(), "Stands for".to_owned()], mapping.collect())}
        {grid(heads, folders.partitions.iter().take(SHOWN_PARTITIONS).map(row).collect())}
        {(more > 0).then(|| view! { <p class="hint">{format!("And {}.", counted(more, "more partition"))}</p> })}
    }
    .into_any()
}
