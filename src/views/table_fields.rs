//! The settings of the table. Each takes effect as it is typed.

use hivesmith_engine::Code;
use leptos::prelude::*;

use crate::components::choice_select;
use crate::session::Session;

#[component]
pub fn TableFields(session: Session) -> impl IntoView {
    let settings = session.settings;
    let typed = |event: &web_sys::Event| Some(event_target_value(event)).filter(|text| !text.is_empty());
    let lacks_location = move || {
        // A listing or an imported statement may give it.
        let is_missed =
            session.with_result(|design| design.findings.iter().any(|it| it.code == Code::NoLocation));
        is_missed != Some(false)
            && settings.read().location.as_deref().is_none_or(|text| text.trim().is_empty())
    };
    view! {
        <section class="table-fields" aria-label="Table settings">
            <label class="field table-name">
                <span>"Table"</span>
                <input
                    spellcheck="false"
                    data-setting=""
                    placeholder=move || session.with_result(|design| design.table.name.clone())
                    prop:value=move || settings.read().table.clone().unwrap_or_default()
                    on:input=move |event| session.change(|settings| settings.table = typed(&event))
                />
            </label>
            <label class="field location" class:missing=lacks_location>
                <span>"Location"<em hidden=move || !lacks_location()>"needed before the script runs"</em></span>
                <input
                    spellcheck="false"
                    data-setting=""
                    placeholder="s3a://bucket/folder or hdfs:///folder"
                    prop:value=move || settings.read().location.clone().unwrap_or_default()
                    on:input=move |event| session.change(|settings| settings.location = typed(&event))
                />
            </label>
            {choice_select(
                "Engine",
                None,
                move || Some(session.survey.read().as_ref().map_or(settings.read().engine, |survey| settings.read().engine_for(survey))),
                move |engine| session.change(|settings| settings.choose_engine(engine.unwrap_or_default())),
            )}
            {choice_select(
                "Format",
                Some("As the input"),
                move || settings.read().format,
                move |format| session.change(|settings| settings.format = format),
            )}
        </section>
    }
}
