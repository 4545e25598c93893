//! A table that exists already, and how it differs from the new data.

use hivesmith_engine::migrate::{Change, Method, Migration};
use hivesmith_engine::wording::counted;
use hivesmith_engine::{Choice, Code, Severity};
use leptos::prelude::*;

use super::findings::FindingList;
use super::panels::Panel;
use crate::components::{FileButton, action, grid, text_area};
use crate::intake::Chosen;
use crate::session::Session;

pub const PANEL: Panel = Panel { badge, invitation: Some("Migrate a table"), ..Panel::new("Migrate", panel) };

/// The command line's `--json` lists them all.
const SHOWN_CHANGES: usize = 1000;

fn badge(session: Session) -> Option<String> {
    let migration =
        session.with_result(|design| design.migration.as_ref().map(|it| (it.method, it.changes.len())))??;
    Some(match migration {
        (Method::Blocked, _) => "needs input".to_owned(),
        (_, changes) => counted(changes as u64, "difference"),
    })
}

fn panel(session: Session) -> AnyView {
    let migration = Memo::new(move |_| session.last_design.get()?.migration.clone());
    let findings = Memo::new(move |_| {
        let mut findings = session.with_result(|design| design.findings.clone()).unwrap_or_default();
        findings.retain(|it| {
            it.severity == Severity::Error || matches!(it.code, Code::Migration | Code::Imported)
        });
        findings
    });
    let partitions = text_area(
        "Partitions of the table",
        "The output of SHOW PARTITIONS. A line may end in a location:\ndt=2020-01-31 s3://bucket/elsewhere",
        Signal::derive(move || session.settings.read().old_partitions.clone()),
        Box::new(move |list| session.change(|settings| settings.old_partitions = list)),
    );
    let needs_no_list = move || {
        !migration.read().as_ref().is_some_and(|it| it.restores_partitions)
            && session.settings.read().old_partitions.is_none()
    };
    view! {
        <div class="split">
            <div>
                {inputs(session)}
                <div class="form" hidden=needs_no_list>{partitions}</div>
                <FindingList session findings />
            </div>
            <div data-testid="changes">{move || migration.read().as_ref().map_or_else(|| advice(session), differences)}</div>
        </div>
    }
    .into_any()
}

/// The input that holds the table's statement.
fn statement(session: Session) -> Option<u32> {
    session.survey.read().as_ref()?.ddl.first().map(|ddl| ddl.input.index)
}

fn inputs(session: Session) -> AnyView {
    let text = RwSignal::new(None::<String>);
    let take = move || {
        session.add(Vec::from_iter(text.get().map(|text| Chosen::text(&text))));
        text.set(None);
    };
    let add = UnsyncCallback::new(move |more| session.add(more));
    view! {
        <div class="form" hidden=move || statement(session).is_some()>
            {text_area("Statement of the table", "CREATE TABLE …, or the output of SHOW CREATE TABLE", text.into(), Box::new(move |typed| text.set(typed)))}
        </div>
        <div class="form">
            {action(move || text.read().as_ref().map(|_| "Use this statement".to_owned()), take)}
            <FileButton label="Add files" class="small" test_id="more-files" on_pick=add />
            <FileButton label="Add a folder" class="small" picks_folder=true on_pick=add />
            {action(
                move || statement(session).map(|_| "Remove the statement".to_owned()),
                move || statement(session).into_iter().for_each(|index| session.remove(index)),
            )}
        </div>
    }
    .into_any()
}

fn advice(session: Session) -> AnyView {
    let words = match statement(session) {
        Some(_) => "Add the new data to see how it differs from the table.",
        None => {
            "Give the statement of an existing table, and new data. The script then brings the table up to date."
        }
    };
    view! { <p class="empty">{words}</p> }.into_any()
}

fn differences(migration: &Migration) -> AnyView {
    let row = |Change { kind, column, before, after }: &Change| {
        vec![kind.title().to_owned(), column.clone(), before.clone().unwrap_or_default(), after.clone()]
    };
    let heads = ["Change", "Column", "Before", "After"].map(str::to_owned).into();
    let more = migration.changes.len().saturating_sub(SHOWN_CHANGES) as u64;
    view! {
        <p class="hint"><strong>{migration.method.title()}". "</strong>"A column that the new data lacks is kept."</p>
        {grid(heads, migration.changes.iter().take(SHOWN_CHANGES).map(row).collect())}
        {(more > 0).then(|| view! { <p class="hint">{format!("And {}.", counted(more, "more difference"))}</p> })}
    }
    .into_any()
}
