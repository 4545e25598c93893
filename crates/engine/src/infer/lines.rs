//! Accounts for what held no record.

use crate::error::Error;
use crate::finding::{Code, Finding, Severity};
use crate::profile::{FileProfile, Oddity, Profile};
use crate::settings::ReadOptions;
use crate::survey::Survey;
use crate::wording::counted;

/// Each kind of skipped text, as it is named after a count of lines.
const SKIPPED: [(Oddity, Severity, &str); 5] = [
    (Oddity::BrokenLine, Severity::Warning, "cut off or not valid JSON, giving no row"),
    (Oddity::TextLine, Severity::Warning, "holding a comment or other text, giving no row"),
    (Oddity::TrailingText, Severity::Warning, "with other text after a record, which is ignored"),
    (Oddity::BlankLine, Severity::Note, "holding only spaces, giving no row"),
    (Oddity::EmptyLine, Severity::Note, "empty, giving no row"),
];

/// A file that was chosen by name and holds text but no JSON is an error. In a folder it is a stray, and reported.
pub fn skipped_lines(profile: &Profile) -> Result<Vec<Finding>, Error> {
    let chosen_without_json =
        profile.files.values().filter(|file| file.values() == 0 && !file.input.is_in_folder());
    if let Some(error) = chosen_without_json.into_iter().find_map(first_bad_line) {
        return Err(error);
    }
    let findings = SKIPPED.iter().filter_map(|(oddity, severity, what)| {
        let found = profile.occurrences(*oddity)?;
        let cause = found.cause.map(|cause| format!(" In the first, {cause}.")).unwrap_or_default();
        let message = format!("Skipped {}: {what}.{cause}", counted(found.count, "line"));
        Some(
            Finding::new(*severity, Code::SkippedLines, message)
                .count(found.count)
                .first(profile.locate(found.first)),
        )
    });
    Ok(findings.collect())
}

pub fn no_records(survey: &Survey, options: &ReadOptions) -> Error {
    let mut files = survey.json.files.values();
    let Some(first) = files.clone().next() else {
        return Error::Usage(
            "there is no file to read. Names that start with _ or . are skipped, as Hive does".to_owned(),
        );
    };
    match &options.records {
        _ if survey.is_partial => {
            Error::in_file(&first.input.label, "reading was stopped before the first record")
        }
        Some(path) if files.clone().any(|file| file.values() > 0) => {
            Error::in_file(&first.input.label, format!("there is no record at the path {path}"))
        }
        _ => files
            .find_map(first_bad_line)
            .unwrap_or_else(|| Error::in_file(&first.input.label, "it holds no record")),
    }
}

fn first_bad_line(file: &FileProfile) -> Option<Error> {
    let first = file.occurrences(Oddity::BrokenLine).or_else(|| file.occurrences(Oddity::TextLine))?;
    let cause =
        first.cause.as_deref().unwrap_or("this is neither Avro nor JSON, where a record starts with { or [");
    Some(Error::Input { at: file.locate(first.first), cause: format!("the file holds no record: {cause}") })
}
