//! The offer of converted files, when the script reads those and not the sources.

use hivesmith_engine::convert::Recipe;
use hivesmith_engine::folders::Bundle;
use hivesmith_engine::wording::counted;
use hivesmith_engine::{Choice, Conversion, Survey};
use leptos::prelude::*;

use super::status::PassProgress;
use crate::jobs::{Answer, Pass, out_of_turn};
use crate::protocol::{Outcome, Task};
use crate::session::Session;
use crate::{browser, units};

#[component]
pub fn ConversionOffer(session: Session) -> impl IntoView {
    // What is written depends on the engine too, so a change of either makes a new offer.
    let wanted = Memo::new(move |_| {
        Some((session.with_result(|design| design.convert)??, session.settings.read().engine))
    });
    move || wanted.get().map(|(to, _)| view! { <Offer session to /> })
}

/// Its conversion ends when it leaves the page.
#[component]
fn Offer(session: Session, to: Conversion) -> impl IntoView {
    let pass = Pass::new(session);
    let outcome = RwSignal::new(None::<Result<String, String>>);
    let file_name = move || {
        session.with_result(|design| {
            format!(
                "{}.{}",
                design.table.name,
                if design.folders.are_converted_apart { "zip" } else { to.name() }
            )
        })
    };

    let start = move |_| {
        let Some(name) = file_name() else { return };
        let recipe =
            session.survey.read().as_ref().map(|survey| Recipe::new(to, survey, &session.settings.read()));
        let recipe = match recipe {
            Some(Ok(recipe)) => Box::new(recipe),
            refused => return outcome.set(refused.and_then(Result::err).map(|error| Err(error.to_string()))),
        };
        outcome.set(None);
        pass.start(
            |inputs| {
                let bundle =
                    Bundle::new(&inputs, session.survey.read().as_ref().unwrap_or(&Survey::default()), to);
                Task::Convert { inputs, recipe, bundle }
            },
            move |answer| outcome.set(Some(deliver(answer, &name))),
        );
    };
    let words = move || match outcome.get() {
        None => {
            format!("The script reads the data as {}. Put the converted file in the location.", to.title())
        }
        Some(Ok(words) | Err(words)) => words,
    };
    let is_running = move || pass.is_running();
    view! {
        <div class="offer" data-testid="conversion">
            <p role="status" class:fault=move || matches!(*outcome.read(), Some(Err(_))) hidden=is_running>{words}</p>
            <PassProgress pass />
            <button
                class="quiet"
                hidden=move || is_running() || session.settings.read().convert.is_none()
                on:click=move |_| session.change(|settings| settings.convert = None)
            >
                "Do not convert"
            </button>
            <button hidden=is_running on:click=start>"Download "{file_name}</button>
        </div>
    }
}

/// Downloads the file, and says what it holds.
fn deliver(answer: Answer, name: &str) -> Result<String, String> {
    let (outcome, mut files) = answer?;
    let (Outcome::Converted { records }, Some(file)) = (outcome, files.pop()) else {
        return Err(out_of_turn());
    };
    let size = units::bytes(file.size() as u64);
    browser::download(name, file);
    let advice = if name.ends_with(".zip") { "Unpack it" } else { "Put the file" };
    Ok(format!("Wrote {} ({size}). {advice} in the location.", counted(records, "record")))
}
