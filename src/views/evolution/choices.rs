//! The choices about the one table over all versions.

use hivesmith_engine::avro::Rename;
use hivesmith_engine::{Code, Finding, Fix};
use leptos::prelude::*;

use super::{SHOWN_ITEMS, button, item};
use crate::components::{TextField, check_field, text_field};
use crate::session::Session;

pub fn choices(session: Session) -> AnyView {
    let avro = move || session.settings.read().avro.clone();
    let offers = move || {
        let is_offer = |it: &&Finding| {
            it.code == Code::Conflict || matches!(it.fix, Some(Fix::Rename(_) | Fix::KeepFiles))
        };
        let design = session.last_design.get()?;
        Some(
            design
                .findings
                .iter()
                .filter(is_offer)
                .take(SHOWN_ITEMS)
                .map(|it| offer(it, session))
                .collect_view(),
        )
    };
    let renames =
        Signal::derive(move || Vec::from_iter(avro().renames.iter().map(Rename::to_string)).join(", "));
    let on_renames = Box::new(move |text: String| {
        let renames = text.split(',').map(str::trim).filter(|it| !it.is_empty()).map(str::parse);
        let renames: Vec<Rename> = renames.collect::<Result<_, String>>()?;
        session.change(|settings| settings.avro.renames = renames);
        Ok(())
    });
    let fields = vec![
        view! { <TextField label="Renamed fields" placeholder="old.path=new_name, …" value=renames on_text=on_renames /> }.into_any(),
        text_field(
            "Schema URL",
            "none: it is in the script",
            move || avro().schema_url,
            move |url| session.change(|settings| settings.avro.schema_url = url),
        ),
        check_field(
            "On a conflict, make a table for each group of files",
            move || avro().table_per_group,
            move |is_on| session.change(|settings| settings.avro.table_per_group = is_on),
        ),
        check_field(
            "Keep plain numbers and bytes where no view gives their values",
            move || avro().keep_files,
            move |is_on| session.change(|settings| settings.avro.keep_files = is_on),
        ),
    ];
    view! {
        <h3>"One table for all versions"</h3>
        <ul class="faults">{offers}</ul>
        <div class="form">{fields}</div>
    }
    .into_any()
}

fn offer(finding: &Finding, session: Session) -> AnyView {
    let fix =
        |fix: Fix| button(fix.label(), Box::new(move || session.change(|settings| settings.apply(&fix))));
    item(finding, "", finding.fix.clone().map(fix).into_iter().collect())
}
