//! Counts exactly what a change would lose, where the profile can only give a bound.

use std::io::Read;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::{Value, cast, for_each_record};
use crate::edits::Change;
use crate::error::Error;
use crate::finding::Location;
use crate::input::Input;
use crate::path::Path;
use crate::settings::ReadOptions;

/// What does this change do to the values at this path?
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub path: Path,
    pub change: Change,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// Those that are not null to begin with.
    pub values: u64,
    pub nulled: u64,
    /// Rounded, cut or otherwise no longer the same.
    pub altered: u64,
    /// The first record with a value that is nulled or altered.
    pub first: Option<Location>,
}

/// Answers the questions of a design in one pass over its inputs.
pub struct Counter {
    options: ReadOptions,
    counts: Vec<(Question, Answer)>,
}

impl Counter {
    pub fn new(questions: Vec<Question>, options: ReadOptions) -> Counter {
        Counter { options, counts: questions.into_iter().map(|it| (it, Answer::default())).collect() }
    }

    pub fn add(&mut self, input: &Input, file: &mut dyn Read) -> Result<(), Error> {
        for_each_record(input, file, &self.options, &mut |record| {
            for (question, answer) in &mut self.counts {
                record.value.visit(question.path.segments(), &mut |value| {
                    let is_whole = cast::apply(&question.change, value).map(|cast| cast.is_whole);
                    answer.values += u64::from(*value != Value::Null);
                    answer.nulled += u64::from(is_whole.is_none());
                    answer.altered += u64::from(is_whole == Some(false));
                    if is_whole != Some(true) && answer.first.is_none() {
                        answer.first = Some(Location { file: input.label.clone(), line: Some(record.line) });
                    }
                });
            }
            Ok(ControlFlow::Continue(()))
        })
    }

    /// For [`crate::Survey::counts`].
    pub fn finish(self) -> Vec<(Question, Answer)> {
        self.counts
    }
}
