//! The download of a Maven project for a SerDe of the user's own.

use hivesmith_engine::own_serde::{declaration, project};
use leptos::prelude::*;

use super::panels::Panel;
use crate::browser::{self, blob_of};
use crate::components::{action, text_area, text_field};
use crate::intake::Chosen;
use crate::session::Session;

pub const PANEL: Panel = Panel { invitation: Some("Write a SerDe"), ..Panel::new("SerDe", panel) };

const ABOUT: &str = "For records that are neither JSON nor Avro: a Maven project for Hive 2.3, 3.1 and 4, in which \
    you write one method. The schema gives its fields, and your edits its mappings and transforms. Its DDL is \
    table.sql in the download, and not the script above.";

fn panel(session: Session) -> AnyView {
    let fields = RwSignal::new(None::<String>);
    let declare =
        move || session.open(Vec::from_iter(fields.get().map(|fields| Chosen::text(&declaration(&fields)))));
    let declaring = vec![
        text_area(
            "Fields of a record",
            "id bigint\ntags array<string>",
            fields.into(),
            Box::new(move |typed| fields.set(typed)),
        ),
        action(move || fields.read().as_ref().map(|_| "Use these fields".to_owned()), declare),
    ];
    let making = vec![
        text_field(
            "SerDe class",
            "named after the table",
            move || session.settings.read().own_serde.class.clone(),
            move |class| session.change(|settings| settings.own_serde.class = class),
        ),
        text_field(
            "Record class",
            "a line of text",
            move || session.settings.read().own_serde.record_class.clone(),
            move |class| session.change(|settings| settings.own_serde.record_class = class),
        ),
        action(move || session.with_result(|_| "Download the project".to_owned()), move || download(session)),
    ];
    view! {
        <div class="split">
            <div class="form">{declaring}</div>
            <div><p class="hint">{ABOUT}</p><div class="form">{making}</div></div>
        </div>
    }
    .into_any()
}

fn download(session: Session) {
    let made = session.with_result(|design| {
        let project = project(design, session.survey.read().as_ref()?, &session.settings.read());
        Some(project.and_then(|project| Ok((project.to_zip()?, project.name))))
    });
    match made.flatten() {
        Some(Ok((zip, name))) => browser::download(&format!("{name}.zip"), blob_of(&zip)),
        Some(Err(error)) => session.notice.set(Some(Err(error.to_string()))),
        None => {}
    }
}
