//! The opening screen and the workbench replace each other, which would drop the keyboard's focus.

use leptos::prelude::*;

use crate::browser;
use crate::session::Session;

/// `was_in_screen` stays false for someone who only drops files, and who then sees no focus ring appear.
pub fn follow_screen(session: Session, is_idle: Memo<bool>, was_in_screen: StoredValue<bool>) {
    Effect::new(move || {
        let start = match (is_idle.get(), session.panel.get_untracked()) {
            (true, _) => ".welcome .primary",
            (false, Some(_)) => "[role=tab][aria-selected=true]",
            (false, None) => "[role=tree]",
        };
        // By then the new screen is in the document.
        request_animation_frame(move || {
            let is_lost = document().query_selector(":focus:not([hidden] *)") == Ok(None);
            if is_lost && was_in_screen.try_get_value() == Some(true) {
                browser::focus(start);
            }
        });
    });
}
