//! Whether an engine can read the files as they lie, whatever their keys and values.

use crate::finding::{Code, Finding, Location};
use crate::input::{self, Codec};
use crate::path::Segment;
use crate::profile::{FileProfile, Kind, Oddity, PathProfile, Profile};
use crate::project::Quirk;
use crate::schema::{Node, Schema};
use crate::target::Target;

/// What a table or view has to cope with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Files {
    /// Each file is one document or one array, and not a record on each line.
    pub are_documents: bool,
    pub has_empty_lines: bool,
    pub has_blank_lines: bool,
    /// Comments and lines that are cut off.
    pub has_bad_lines: bool,
}

impl Files {
    /// As conversion writes them.
    pub const CLEAN: Files =
        Files { are_documents: false, has_empty_lines: false, has_blank_lines: false, has_bad_lines: false };

    pub fn quirks(&self, target: &Target) -> impl Iterator<Item = Quirk> {
        let minds_blanks = !target.json.skips_blank_lines;
        let quirks = [
            (self.are_documents, Quirk::Documents),
            (self.has_bad_lines, Quirk::BadLines),
            (self.has_blank_lines && minds_blanks, Quirk::BlankLines),
            (self.has_empty_lines && minds_blanks, Quirk::EmptyLines),
        ];
        quirks.into_iter().filter_map(|(is_there, quirk)| is_there.then_some(quirk))
    }
}

const UNREADABLE: [(Oddity, &str); 4] = [
    (Oddity::UnderPath, "The records lie inside documents, and a table cannot take its rows from there."),
    (Oddity::SharesLine, "Some lines hold several records, of which an engine reads only the first."),
    (Oddity::ScalarRecord, "Some records are plain values, which an engine does not read as rows."),
    (Oddity::InnerByteOrderMark, "A byte order mark lies inside a file, where an engine takes it for text."),
];

const DOCUMENTS: [(Oddity, &str); 2] = [
    (
        Oddity::OneArray,
        "The records are the elements of one array, and the engine needs each on a line of its own.",
    ),
    (Oddity::SpansLines, "A record spans several lines, and the engine needs each on one line."),
];

/// The error is the finding that says why the files must be converted.
/// `earlier` are the quirks of the files that a project has accepted, which still lie there.
pub fn assess(
    schema: &Schema,
    profile: &Profile,
    target: &Target,
    earlier: &[Quirk],
) -> Result<Files, Box<Finding>> {
    if let Some(obstacle) = first_of(&UNREADABLE, profile)
        .or_else(|| profile.files.values().find_map(|file| misnamed(file, target)))
    {
        return Err(obstacle.into());
    }
    if schema
        .fields
        .iter()
        .any(|field| field.node.sum(&|node: &Node| node.evidence.tally.count(Kind::NonFinite)) > 0)
    {
        let message = "Some numbers are NaN or Infinity, which JSON allows only in quotes.";
        return Err(Finding::warning(Code::NeedsConversion, message).into());
    }
    if has_broken_key(&profile.root) {
        let message =
            "A key holds a broken character, such as half a surrogate pair, which no engine can name.";
        return Err(Finding::warning(Code::NeedsConversion, message).into());
    }
    let has = |oddity| profile.occurrences(oddity).is_some();
    let has_bad_lines =
        has(Oddity::TextLine) || has(Oddity::BrokenLine) || earlier.contains(&Quirk::BadLines);
    let earlier_documents = earlier.contains(&Quirk::Documents).then(|| {
        Finding::warning(
            Code::NeedsConversion,
            "The project's earlier files are one document each, and these are not.",
        )
    });
    let Some(obstacle) = first_of(&DOCUMENTS, profile).or(earlier_documents) else {
        let has_empty_lines = has(Oddity::EmptyLine) || earlier.contains(&Quirk::EmptyLines);
        let has_blank_lines = has(Oddity::BlankLine) || earlier.contains(&Quirk::BlankLines);
        return Ok(Files { are_documents: false, has_empty_lines, has_blank_lines, has_bad_lines });
    };
    // Reading documents, Spark silently drops all but the first in a file.
    let one_each = profile.files.values().all(|file| file.values() <= 1);
    match target.json.document_option {
        Some(_) if one_each && !has_bad_lines => Ok(Files { are_documents: true, ..Files::CLEAN }),
        _ => Err(obstacle.into()),
    }
}

fn has_broken_key(profile: &PathProfile) -> bool {
    let is_broken =
        |key: &Segment| matches!(key, Segment::Key(key) if key.contains(char::REPLACEMENT_CHARACTER));
    profile.children.iter().any(|(key, child)| is_broken(key) || has_broken_key(child))
}

pub fn out_of_a_views_reach(profile: &Profile, why: &str) -> Finding {
    let first = first_of(&DOCUMENTS, profile).and_then(|obstacle| obstacle.first);
    let message =
        format!("The JSON reader cannot read these files, since {why}, and no view can stand in for it.");
    Finding::warning(Code::NeedsConversion, message).first(first)
}

fn first_of(obstacles: &[(Oddity, &str)], profile: &Profile) -> Option<Finding> {
    obstacles.iter().find_map(|(oddity, message)| {
        let found = profile.occurrences(*oddity)?;
        Some(Finding::warning(Code::NeedsConversion, *message).first(profile.locate(found.first)))
    })
}

fn misnamed(file: &FileProfile, target: &Target) -> Option<Finding> {
    let name = file.input.file_name()?;
    let message = match (file.codec, file.codec.name_and_ending()) {
        _ if input::is_hidden(name) => {
            "The engine skips a file whose name starts with _ or a dot. Rename it, or convert it.".to_owned()
        }
        (Codec::Zstd, _) if !target.json.reads_zstd => {
            "The engine reads zstd only with Hadoop's native library, which many servers lack.".to_owned()
        }
        (codec, _) if codec.fits_name(name) => return None,
        (Codec::Plain, _) => {
            "A file is not compressed, though its ending tells the engine that it is. Rename it, or convert it.".to_owned()
        }
        (_, (codec, ending)) => {
            format!("The engine knows a {codec} file only by the ending {ending}. Rename the file, or convert it.")
        }
    };
    Some(
        Finding::warning(Code::NeedsConversion, message)
            .first(Location { file: file.input.label.clone(), line: None }),
    )
}
