//! Rewrites inputs that no DDL can read into files that the script for them does read.

mod json_lines;

use std::io::{Read, Write};

use crate::choice::Choice;
use crate::error::Error;
use crate::input::{self, Input};
use crate::settings::{Conversion, Settings};

/// Streams any number of inputs into one output.
pub struct Converter<'a> {
    to: Conversion,
    settings: &'a Settings,
    output: &'a mut dyn Write,
    buffer: Vec<u8>,
    report: Report,
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub records: u64,
    /// What was left out, since it was no record.
    pub findings: Vec<crate::Finding>,
}

impl<'a> Converter<'a> {
    pub fn new(to: Conversion, settings: &'a Settings, output: &'a mut dyn Write) -> Converter<'a> {
        Converter { to, settings, output, buffer: Vec::new(), report: Report::default() }
    }

    pub fn add(&mut self, input: &Input, file: &mut dyn Read) -> Result<(), Error> {
        if self.to != Conversion::JsonLines {
            return Err(Error::in_file(
                &input.label,
                format!("JSON cannot be converted to {}", self.to.title()),
            ));
        }
        let mut content = input::decode(input, file)?;
        let read =
            json_lines::from_json(input, &mut content, &self.settings.read, &mut self.buffer, self.output)?;
        self.report.records += read.files.values().map(|file| file.records()).sum::<u64>();
        self.report.findings.extend(crate::infer::skipped_lines(&read)?);
        Ok(())
    }

    pub fn finish(self) -> Result<Report, Error> {
        self.output.flush().map_err(Error::output)?;
        Ok(self.report)
    }
}
