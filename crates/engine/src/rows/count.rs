//! Counts exactly what a change would lose, where the profile can only give a bound.

use std::io::Read;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::value::Lookup;
use super::{Value, cast, for_each_record};
use crate::edits::Change;
use crate::error::Error;
use crate::finding::Location;
use crate::input::Input;
use crate::path::{Path, Segment};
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
            let place = || Location { file: input.label.clone(), line: Some(record.line) };
            count(&record.value, &mut self.counts, 0, &place);
            Ok(ControlFlow::Continue(()))
        })
    }

    /// For [`crate::Survey::counts`].
    pub fn finish(self) -> Vec<(Question, Answer)> {
        self.counts
    }
}

/// The first `depth` segments of the questions' paths lead to `value`. Neighbours that share the next go on together.
fn count(value: &Value, counts: &mut [(Question, Answer)], depth: usize, place: &dyn Fn() -> Location) {
    let lookup = Lookup::new(value);
    for group in
        counts.chunk_by_mut(|(a, _), (b, _)| a.path.segments().get(depth) == b.path.segments().get(depth))
    {
        let inside = match (group[0].0.path.segments().get(depth), value) {
            (None, _) => {
                group.iter_mut().for_each(|(question, answer)| answer.add(&question.change, value, place));
                continue;
            }
            (Some(Segment::Element), Value::Array(elements)) => elements.iter().collect(),
            (Some(Segment::AnyKey), Value::Object(members)) => {
                members.iter().map(|(_, member)| member).collect()
            }
            (Some(segment), _) => vec![lookup.get(segment)],
        };
        inside
            .into_iter()
            .filter(|inner| **inner != Value::Null)
            .for_each(|inner| count(inner, group, depth + 1, place));
    }
}

impl Answer {
    fn add(&mut self, change: &Change, value: &Value, place: &dyn Fn() -> Location) {
        let is_whole = cast::apply(change, value).map(|cast| cast.is_whole);
        self.values += 1;
        self.nulled += u64::from(is_whole.is_none());
        self.altered += u64::from(is_whole == Some(false));
        if is_whole != Some(true) {
            self.first.get_or_insert_with(place);
        }
    }
}
