//! The program's side of `TRANSFORM`: lines of JSON in, each after its file's name and a tab, and one profile out.

use std::io::{self, BufRead, Read};

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};

use super::sample::below_location;
use crate::error::Error;
use crate::input::{Codec, Input, Part, read_error};
use crate::profile::{PathProfile, Profile};
use crate::scan::Scanner;
use crate::settings::ReadOptions;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub location: String,
    /// The server writes file names with `%` escapes.
    pub escapes_names: bool,
    pub read: ReadOptions,
    pub with_samples: bool,
}

impl Task {
    /// One word that neither SQL nor a shell can misread.
    pub fn to_argument(&self) -> String {
        URL_SAFE_NO_PAD.encode(serde_json::to_vec(self).unwrap_or_default())
    }

    pub fn from_argument(text: &str) -> Result<Task, Error> {
        let task = URL_SAFE_NO_PAD.decode(text).ok().and_then(|json| serde_json::from_slice(&json).ok());
        task.ok_or_else(|| Error::Usage("this is no task of this release of Hivesmith".to_owned()))
    }

    /// Returns the profile's text.
    pub fn run(&self, rows: &mut dyn BufRead) -> Result<String, Error> {
        let folder = self.location.rsplit('/').next().unwrap_or_default();
        let mut scanner = Scanner::new(&self.read.unfolded);
        let mut lines = FileLines { rows, file: Vec::new(), next: Vec::new(), is_in_line: false };
        for index in 0.. {
            if !lines.start_file().map_err(|error| read_error("the task's input", &error))? {
                break;
            }
            let uri = String::from_utf8_lossy(lines.file.trim_ascii_end());
            let path = format!("{folder}/{}", below_location(&uri, &self.location, self.escapes_names));
            let input = Input { index, label: path.clone(), path: Some(path) };
            if lines
                .rows
                .fill_buf()
                .is_ok_and(|head| head.starts_with(b"Obj\x01") || head.starts_with(b"PAR1"))
            {
                return Err(Error::in_file(&input.label, "this is not JSON, and carries its own schema"));
            }
            scanner.scan(
                &Part::whole(input),
                Codec::Plain,
                &mut lines,
                self.read.records.as_ref(),
                &mut |_| {},
            )?;
        }
        Ok(without_line_numbers(scanner.profile()).to_text(self.with_samples))
    }
}

/// A task may start anywhere in a file. A part that starts after a gap gives no line numbers.
fn without_line_numbers(mut profile: Profile) -> Profile {
    fn shift(profile: &mut PathProfile) {
        profile.evidence.sightings.iter_mut().for_each(|seen| seen.place.offset += 1);
        profile.children.values_mut().for_each(shift);
    }
    shift(&mut profile.root);
    for part in profile.files.values_mut().flat_map(|file| &mut file.parts) {
        (part.start, part.end) = (1, part.end + 1);
        part.oddities.iter_mut().for_each(|(_, found)| found.first.offset += 1);
    }
    profile
}

/// Reads the lines of one file, and ends where the rows name another.
struct FileLines<'a> {
    rows: &'a mut dyn BufRead,
    file: Vec<u8>,
    /// The name that the current row starts with, and its tab.
    next: Vec<u8>,
    is_in_line: bool,
}

impl FileLines<'_> {
    fn start_file(&mut self) -> io::Result<bool> {
        self.start_line()?;
        self.file.clone_from(&self.next);
        Ok(!self.file.is_empty())
    }

    fn start_line(&mut self) -> io::Result<()> {
        if !std::mem::replace(&mut self.is_in_line, true) {
            self.next.clear();
            self.rows.read_until(b'\t', &mut self.next)?;
        }
        Ok(())
    }
}

impl Read for FileLines<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.start_line()?;
        if self.next != self.file {
            return Ok(0);
        }
        let text = self.rows.fill_buf()?;
        let text = &text[..text.len().min(buffer.len())];
        let length = memchr::memchr(b'\n', text).map_or(text.len(), |end| end + 1);
        buffer[..length].copy_from_slice(&text[..length]);
        self.is_in_line = text.last().is_some() && text[length - 1] != b'\n' || buffer.is_empty();
        self.rows.consume(length);
        Ok(length)
    }
}
