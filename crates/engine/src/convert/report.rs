//! What a conversion wrote, and what it left out.

use super::Recipe;
use crate::error::Error;
use crate::finding::{Code, Finding, Location};
use crate::infer;
use crate::input::Input;
use crate::profile::Profile;
use crate::survey::Survey;
use crate::wording::counted;

/// Reports of different parts merge.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub records: u64,
    pub rejected: u64,
    /// With its cause.
    pub(super) first_reject: Option<(Location, String)>,
    /// How the records lay in the JSON files. It has no paths.
    pub(super) lines: Profile,
    /// Schemas, and files of another format than the rest.
    pub(super) passed_over: Vec<Input>,
    /// Of those that were not read as JSON.
    pub(super) first_input: Option<Input>,
}

impl Report {
    pub fn merge(&mut self, other: Report) {
        self.records += other.records;
        self.rejected += other.rejected;
        self.first_reject = self.first_reject.take().or(other.first_reject);
        self.lines.merge(other.lines);
        self.passed_over.extend(other.passed_over);
        self.first_input = self.first_input.take().or(other.first_input);
    }

    pub(super) fn pass_over(&mut self, input: &Input) {
        self.first_input.get_or_insert_with(|| input.clone());
        self.passed_over.push(input.clone());
    }

    /// What was left out. It is an error if nothing was written, and the caller then keeps no output.
    pub fn findings(self, recipe: &Recipe) -> Result<Vec<Finding>, Error> {
        if self.records == 0 {
            return Err(match (self.first_reject, self.first_input) {
                (Some((at, cause)), _) => Error::Input { at, cause: format!("{cause}, and no record fits") },
                (_, Some(input)) => Error::in_file(&input.label, "it holds no record"),
                _ => infer::no_records(&Survey { json: self.lines, ..Survey::default() }, &recipe.read),
            });
        }
        let mut findings = infer::skipped_lines(&self.lines)?;
        findings.extend(self.first_reject.map(|(at, cause)| {
            let message =
                format!("Set {} aside as rejects. In the first, {cause}.", counted(self.rejected, "record"));
            Finding::warning(Code::Rejects, message).count(self.rejected).first(at)
        }));
        findings.extend(self.passed_over.first().map(|first| {
            let count = self.passed_over.len() as u64;
            let message =
                format!("Left out {}: schemas, or not of the format of the data.", counted(count, "file"));
            Finding::warning(Code::Stray, message)
                .count(count)
                .first(Location { file: first.label.clone(), line: None })
        }));
        Ok(findings)
    }
}
