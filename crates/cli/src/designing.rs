//! From files to a design whose counts are exact.

use anyhow::Result;
use hivesmith_engine::rows::Counter;
use hivesmith_engine::{Design, Input, Settings, Survey, design};

use crate::inputs::{self, Origin};
use crate::{progress, reading};

/// `known` is what was learnt from other inputs, such as the table that a migration starts from.
pub fn design_files(
    inputs: &mut [(Input, Origin)],
    settings: &Settings,
    known: Survey,
) -> Result<(Design, Survey)> {
    // What an edit loses may have to be counted in a second pass, which a pipe does not allow.
    let has_edits = settings.edits != Default::default();
    let _copies = has_edits.then(|| inputs::copy_pipes(inputs)).transpose()?;
    let mut survey = reading::survey(inputs, &settings.read)?;
    survey.merge(known);
    let first = design(&survey, settings)?;
    if first.questions.is_empty() {
        return Ok((first, survey));
    }
    let (mut counter, bar) = (Counter::new(first.questions, settings.read.clone()), progress::bar(inputs));
    for (input, origin) in &*inputs {
        counter.add(input, &mut bar.wrap_read(origin.open(input)?))?;
    }
    survey.counts = counter.finish();
    Ok((design(&survey, settings)?, survey))
}
