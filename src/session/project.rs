//! The settings as a project: opened from a file, and kept through a reload.

use gloo::events::EventListener;
use hivesmith_engine::{Settings, project};
use leptos::prelude::*;
use web_sys::Storage;

use super::Session;
use crate::intake::Chosen;

const STORAGE_KEY: &str = "hivesmith-project";

impl Session {
    /// One that cannot be read changes nothing.
    pub async fn open_project(self, file: &Chosen) {
        let name = file.label();
        let settings = file.project_text().await.and_then(|text| parse(&name, &text));
        self.notice.set(settings.map(|settings| self.step_to(settings)).err().map(Err));
    }

    /// The engine stays, since a user has the same one from table to table.
    pub fn start_anew(self) {
        self.selection.set(None);
        self.change(|settings| *settings = Settings { engine: settings.engine, ..Settings::default() });
    }

    /// Each tab keeps its own project, so two never overwrite each other.
    pub fn keep_through_reloads(self) {
        let kept = storage().and_then(|storage| storage.get_item(STORAGE_KEY).ok()?);
        match kept.map(|text| parse("the project from before the reload", &text)) {
            Some(Ok(settings)) => self.set_settings.set(settings),
            Some(Err(message)) => self.notice.set(Some(Err(message))),
            None => {}
        }
        let keep = move |_: &web_sys::Event| {
            let text = project::to_text(&self.settings.read_untracked()).text;
            storage().and_then(|storage| storage.set_item(STORAGE_KEY, &text).ok());
        };
        EventListener::new(&document(), "visibilitychange", keep).forget();
        EventListener::new(&window(), "pagehide", keep).forget();
    }
}

fn parse(name: &str, text: &str) -> Result<Settings, String> {
    let mut settings = project::from_text(name, text).map_err(|error| error.to_string())?;
    settings.unfold_structs();
    Ok(settings)
}

/// A browser that is set to store nothing has none.
fn storage() -> Option<Storage> {
    window().session_storage().ok()?
}
