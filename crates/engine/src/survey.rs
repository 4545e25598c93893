//! Reads inputs of any kind into evidence. This is the only pass over the data that a script needs.

use std::io::Read;

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::folders;
use crate::input::{self, Codec, Input, Part, Source, SourceReader};
use crate::profile::Profile;
use crate::scan::{Scanner, count_line_ends};
use crate::settings::ReadOptions;

/// All that was learnt from the inputs. Surveys of different parts merge, in any order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    pub json: Profile,
    /// Unfinished files in a chosen folder, which were not read.
    pub strays: Vec<Input>,
    /// Set by the caller when the user stopped the reading.
    pub is_partial: bool,
}

impl Survey {
    pub fn merge(&mut self, other: Survey) {
        self.json.merge(other.json);
        self.strays.extend(other.strays);
        self.strays.sort_by_key(|input| input.index);
        self.is_partial |= other.is_partial;
    }

    /// The inputs that hold records, and not a schema or a statement.
    pub(crate) fn data_files(&self) -> Vec<&Input> {
        self.inputs()
    }

    /// Every input that was read, in order.
    pub fn inputs(&self) -> Vec<&Input> {
        self.json.files.values().map(|file| &file.input).collect()
    }
}

/// Called often during a read, with a way to get the survey so far.
pub type Watch<'a> = &'a mut dyn FnMut(&dyn Fn() -> Survey);

/// One for each thread or worker. It is fastest when it gets its parts in order, and is spent after an error.
pub struct Surveyor {
    options: ReadOptions,
    scanner: Scanner,
    strays: Vec<Input>,
}

impl Surveyor {
    pub fn new(options: ReadOptions) -> Surveyor {
        Surveyor { options, scanner: Scanner::new(), strays: Vec::new() }
    }

    pub fn read(&mut self, part: &Part, source: &dyn Source, watch: Watch) -> Result<(), Error> {
        if self.passes_over(part) {
            return Ok(());
        }
        let mut bytes = SourceReader::new(source, part.start, part.end);
        if part.start > 0 {
            let scanned = self.scan_json(part, Codec::Plain, &mut bytes, watch);
            return scanned.map_err(|error| with_lines_before(error, part, source));
        }
        let mut content = input::decode(&part.input, bytes)?;
        self.read_content(part, content.codec(), &mut content, watch)
    }

    /// Reads a part from the start of its file, which the caller has unpacked with [`input::decode`].
    /// This serves a pipe, and a caller that unpacks on another thread.
    pub fn read_content(
        &mut self,
        part: &Part,
        codec: Codec,
        content: &mut dyn Read,
        watch: Watch,
    ) -> Result<(), Error> {
        if self.passes_over(part) {
            return Ok(());
        }
        self.scan_json(part, codec, content, watch)
    }

    pub fn survey(&self) -> Survey {
        Survey { json: self.scanner.profile(), strays: self.strays.clone(), is_partial: false }
    }

    fn passes_over(&mut self, part: &Part) -> bool {
        let is_stray = folders::is_stray(&part.input);
        self.strays.extend((is_stray && part.start == 0).then(|| part.input.clone()));
        is_stray
    }

    fn scan_json(
        &mut self,
        part: &Part,
        codec: Codec,
        text: &mut dyn Read,
        watch: Watch,
    ) -> Result<(), Error> {
        let mut watch_profile =
            |profile: &dyn Fn() -> Profile| watch(&|| Survey { json: profile(), ..Survey::default() });
        self.scanner.scan(part, codec, text, self.options.records.as_ref(), &mut watch_profile)
    }
}

/// A part counts lines from its own start. Those before it are only worth counting for an error.
fn with_lines_before(mut error: Error, part: &Part, source: &dyn Source) -> Error {
    const STEP: u64 = 1 << 20;
    let line_ends_from = |start: u64| {
        // One byte more is read and then taken off, so that a CR at the end of a step is seen with its LF.
        let text =
            SourceReader::new(source, start, Some((start + STEP).min(part.start) + 1)).read_all().ok()?;
        Some(count_line_ends(&text) - count_line_ends(text.get(text.len().checked_sub(1)?..)?))
    };
    if let Error::Input { at, .. } = &mut error {
        let before: Option<u64> = (0..part.start).step_by(STEP as usize).map(line_ends_from).sum();
        at.line = at.line.zip(before).map(|(line, before)| line + before);
    }
    error
}
