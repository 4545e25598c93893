//! Changing the settings, in steps that can be undone.

use hivesmith_engine::Settings;
use hivesmith_engine::edits::Edit;
use leptos::prelude::*;

use super::Session;

impl Session {
    pub fn edit(self, edit: Edit) {
        self.change(|settings| settings.edit(edit));
    }

    pub fn edit_if(self, edit: Option<Edit>) {
        edit.into_iter().for_each(|edit| self.edit(edit));
    }

    /// A step that can be undone.
    pub fn change(self, change: impl FnOnce(&mut Settings)) {
        let mut settings = self.settings.get_untracked();
        change(&mut settings);
        self.step_to(settings);
    }

    pub fn undo(self) {
        let past = self.history.write().undo(self.settings.get_untracked());
        past.into_iter().for_each(|settings| self.adopt(settings));
    }

    pub fn redo(self) {
        let future = self.history.write().redo(self.settings.get_untracked());
        future.into_iter().for_each(|settings| self.adopt(settings));
    }

    pub(super) fn step_to(self, settings: Settings) {
        let before = self.settings.get_untracked();
        if settings != before {
            let typed_in =
                document().query_selector("input[data-setting]:focus, textarea:focus").ok().flatten();
            self.history.write().record(before, typed_in);
            self.adopt(settings);
        }
    }

    /// Only a change in how the data is read makes it be read again.
    fn adopt(self, settings: Settings) {
        let reads_otherwise = settings.read != self.settings.read_untracked().read;
        self.set_settings.set(settings);
        if reads_otherwise && !self.sources.read_untracked().is_empty() {
            self.retry();
        }
    }
}
