//! Converted files: offered beside a script that reads them, and on request in a tab.

use hivesmith_engine::convert::Recipe;
use hivesmith_engine::folders::Bundle;
use hivesmith_engine::wording::counted;
use hivesmith_engine::{Choice, Conversion, Finding, Survey};
use leptos::prelude::*;
use web_sys::Blob;

use super::findings::FindingList;
use super::panels::Panel;
use super::status::PassProgress;
use crate::components::{action, check_field, choice_select};
use crate::jobs::{Answer, Pass, out_of_turn};
use crate::protocol::{Outcome, Task};
use crate::session::{Session, State};
use crate::{browser, units};

pub const PANEL: Panel = Panel {
    is_offered: |session| session.last_design.read().as_ref().is_some_and(|design| design.records > 0),
    ..Panel::new("Convert", panel)
};

#[derive(Clone, Copy)]
struct Converting {
    session: Session,
    pass: Pass,
    /// What was written, or why nothing was.
    ending: RwSignal<Option<Result<String, String>>>,
    findings: RwSignal<Vec<Finding>>,
    rejects: RwSignal<Option<Blob>, LocalStorage>,
    may_reject: StoredValue<bool>,
}

#[component]
pub fn ConversionOffer(session: Session) -> impl IntoView {
    let wanted = Memo::new(move |_| session.with_result(|design| design.convert)?);
    move || wanted.get().map(|to| offer(Converting::new(session), to))
}

fn offer(converting: Converting, to: Conversion) -> AnyView {
    let Converting { session, pass, .. } = converting;
    let invitation =
        format!("The script reads the data as {}. Put the converted file in the location.", to.title());
    let may_try_rejects =
        move || matches!(*converting.ending.read(), Some(Err(_))) && converting.may_reject.get_value();
    view! {
        <div class="offer" data-testid="conversion">
            {converting.status(invitation)}
            {action(
                move || (!pass.is_running() && session.settings.read().convert.is_some()).then(|| "Do not convert".to_owned()),
                move || session.change(|settings| settings.convert = None),
            )}
            {action(move || may_try_rejects().then(|| "Set misfits aside".to_owned()), move || converting.start(to, true))}
            <button hidden=move || pass.is_running() on:click=move |_| converting.start(to, false)>
                "Download "{move || converting.file_name(to)}
            </button>
        </div>
    }
    .into_any()
}

fn panel(session: Session) -> AnyView {
    let converting = Converting::new(session);
    let (chosen, keeps_rejects) = (RwSignal::new(None), RwSignal::new(false));
    let to = move || {
        let is_avro = session.survey.read().as_ref().is_some_and(Survey::is_avro);
        let needed = session.with_result(|design| design.convert).flatten();
        chosen.get().or(needed).unwrap_or(if is_avro { Conversion::JsonLines } else { Conversion::Avro })
    };
    let findings = Memo::new(move |_| converting.findings.get());
    let invitation =
        "Every record is rewritten in this tab. A value that does not fit its type stops the run.";
    view! {
        <div class="form">
            {choice_select("Convert to", None, move || Some(to()), move |to| chosen.set(to))}
            {check_field(
                "Set misfits aside, in a rejects file",
                move || keeps_rejects.get(),
                move |is_on| keeps_rejects.set(is_on),
            )}
            {check_field(
                "Write the script for the converted files",
                move || session.settings.read().convert == Some(to()),
                move |is_on| session.change(|settings| settings.convert = is_on.then(to)),
            )}
            <button
                disabled=move || converting.pass.is_running() || converting.file_name(to()).is_none()
                on:click=move |_| converting.start(to(), keeps_rejects.get())
            >
                "Convert and download"
            </button>
        </div>
        <div class="hint buttons" data-testid="converted">{converting.status(invitation.to_owned())}</div>
        <FindingList session findings />
    }
    .into_any()
}

impl Converting {
    fn new(session: Session) -> Converting {
        let converting = Converting {
            session,
            pass: Pass::new(session),
            ending: RwSignal::new(None),
            findings: RwSignal::default(),
            rejects: RwSignal::new_local(None),
            may_reject: StoredValue::new(false),
        };
        // A file that was begun under other settings would not be the one that the script reads.
        let basis = Memo::new(move |_| {
            let settings = session.settings.read();
            let is_reading = *session.state.read() == State::Reading;
            (
                is_reading,
                settings.engine,
                settings.format,
                settings.edits.clone(),
                settings.avro.clone(),
                settings.bigquery.types.clone(),
            )
        });
        Effect::new(move || {
            // A memo that is only tracked is never computed, and so never changes.
            basis.with(|_| ());
            converting.forget();
        });
        converting
    }

    fn forget(self) {
        self.pass.cancel();
        self.ending.set(None);
        self.findings.set(Vec::new());
        self.rejects.set(None);
    }

    fn file_name(self, to: Conversion) -> Option<String> {
        self.session.with_result(|design| {
            format!(
                "{}.{}",
                design.table.name,
                if design.folders.are_converted_apart { "zip" } else { to.name() }
            )
        })
    }

    fn start(self, to: Conversion, keeps_rejects: bool) {
        self.forget();
        let (survey, settings) = (self.session.survey.read(), self.session.settings.read());
        let (Some(name), Some(survey)) = (self.file_name(to), survey.as_ref()) else { return };
        let recipe = match Recipe::new(to, survey, &settings) {
            Ok(recipe) => Box::new(recipe),
            Err(error) => return self.ending.set(Some(Err(error.to_string()))),
        };
        self.may_reject.set_value(recipe.may_reject() && !keeps_rejects);
        self.pass.start(
            |inputs| Task::Convert {
                bundle: Bundle::new(&inputs, survey, to),
                inputs,
                recipe,
                keeps_rejects,
            },
            move |answer| self.ending.set(Some(self.deliver(answer, &name))),
        );
    }

    /// Downloads the file, and says what it holds.
    fn deliver(self, answer: Answer, name: &str) -> Result<String, String> {
        let (outcome, files) = answer?;
        let (Outcome::Converted { records, rejected, findings }, [file, rejects]) = (outcome, &files[..])
        else {
            return Err(out_of_turn());
        };
        browser::download(name, file.clone());
        self.findings.set(findings);
        self.rejects.set((rejected > 0).then(|| rejects.clone()));
        let size = units::bytes(file.size() as u64);
        let rest = match (rejected, name.ends_with(".zip")) {
            (1.., _) => format!("It lacks {} that did not fit.", counted(rejected, "record")),
            (0, true) => "Unpack it in the location.".to_owned(),
            (0, false) => "Put the file in the location.".to_owned(),
        };
        Ok(format!("Wrote {} ({size}). {rest}", counted(records, "record")))
    }

    fn status(self, invitation: String) -> AnyView {
        let Converting { pass, ending, rejects, .. } = self;
        view! {
            <p role="status" class:fault=move || matches!(*ending.read(), Some(Err(_))) hidden=move || pass.is_running()>
                {move || ending.get().map_or(invitation.clone(), |(Ok(words) | Err(words))| words)}
            </p>
            <PassProgress pass />
            {action(
                move || rejects.read().is_some().then(|| "Download the rejects".to_owned()),
                move || rejects.get().into_iter().for_each(|file| browser::download("rejects.jsonl", file)),
            )}
        }
        .into_any()
    }
}
