//! The panels that need the proxy: the catalog beside a console, and verifying.

mod catalog;
mod console;
mod results;
mod verify;

use leptos::prelude::*;

use super::panels::Panel;
use crate::live::{Console, Job, Live, Proxy};
use crate::session::Session;

pub const CLUSTER: Panel = Panel {
    invitation: Some("Browse a cluster"),
    ..Panel::new("Cluster", |session| gated(session, cluster))
};
pub const VERIFY: Panel = Panel::new("Verify", |session| gated(session, verify::panel));

fn cluster(session: Session, live: Live) -> AnyView {
    let console = Console::new(live);
    view! { <div class="split cluster">{catalog::view(session, live, console)}{console::view(session, console)}</div> }.into_any()
}

/// The panel, once the proxy has a server, and until then how to get one.
fn gated(session: Session, panel: fn(Session, Live) -> AnyView) -> AnyView {
    let live = expect_context::<Live>();
    let proxy = Memo::new(move |_| live.proxy.get());
    let shown = move || {
        match proxy.get() {
        Proxy::Ready(servers) if !servers.is_empty() => untrack(|| panel(session, live)),
        Proxy::Failed(cause) => failure_box(cause, None),
        _ => view! {
            <div class="empty how-to">
                <p>"To use your own Hive or Spark from here, run this, and open the address that it prints:"</p>
                <pre>"hivesmith serve --hive 'jdbc:hive2://HOST:10000/default'"</pre>
                <p>"It serves this same page on your machine, and keeps your credentials out of the browser."</p>
            </div>
        }
        .into_any(),
    }
    };
    shown.into_any()
}

fn server_select(live: Live) -> AnyView {
    let Proxy::Ready(servers) = live.proxy.get_untracked() else { return ().into_any() };
    let option = |(index, server): (usize, hivesmith_proxy::api::Server)| {
        view! { <option prop:selected=move || live.server.get() == index value=index>{server.name}</option> }
    };
    view! {
        <select aria-label="Server" on:change=move |event| live.server.set(event_target_value(&event).parse().unwrap_or(0))>
            {servers.into_iter().enumerate().map(option).collect_view()}
        </select>
    }
    .into_any()
}

fn failure_box(message: String, trace: Option<String>) -> AnyView {
    view! { <div class="failure" role="alert"><p>{message}</p>{trace.map(|trace| folded("Trace", trace))}</div> }.into_any()
}

fn folded(summary: &str, text: String) -> AnyView {
    view! { <details><summary>{summary.to_owned()}</summary><pre>{text}</pre></details> }.into_any()
}

fn job_status(job: Job) -> AnyView {
    view! {
        <div class="tools" hidden=move || !job.is_busy()>
            <progress aria-label="Working"></progress>
            <span>{move || job.step.get()}</span>
            <button class="small" on:click=move |_| job.cancel()>"Cancel"</button>
        </div>
        {move || job.failure.get().map(|cause| failure_box(cause, None))}
    }
    .into_any()
}
