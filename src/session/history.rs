//! Undo and redo.

use hivesmith_engine::Settings;
use web_sys::Element;

const MOST_STEPS: usize = 200;

#[derive(Default)]
pub struct History {
    past: Vec<Settings>,
    future: Vec<Settings>,
    /// The text field that made the last change.
    typed_in: Option<Element>,
}

impl History {
    /// All that is typed into one field at a stretch is one step.
    pub fn record(&mut self, before: Settings, typed_in: Option<Element>) {
        if typed_in.is_none() || typed_in != self.typed_in {
            self.past.push(before);
            self.past.drain(..self.past.len().saturating_sub(MOST_STEPS));
        }
        self.future.clear();
        self.typed_in = typed_in;
    }

    pub fn undo(&mut self, present: Settings) -> Option<Settings> {
        self.typed_in = None;
        self.past.pop().inspect(|_| self.future.push(present))
    }

    pub fn redo(&mut self, present: Settings) -> Option<Settings> {
        self.future.pop().inspect(|_| self.past.push(present))
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }
}
