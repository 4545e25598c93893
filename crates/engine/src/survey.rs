//! Reads inputs of any kind into evidence. This is the only pass over the data that a script needs.

use std::io::Read;

use serde::{Deserialize, Serialize};

use crate::avro::AvroSurvey;
use crate::avro::container::{Feed, Supply};
use crate::avro::survey::{AvroFile, AvroSurveyor, Usage, is_container};
use crate::error::Error;
use crate::folders;
use crate::import::{self, Ddl};
use crate::input::{self, Codec, Input, Part, Source, SourceReader};
use crate::profile::{Profile, stored};
use crate::scan::{Scanner, count_line_ends};
use crate::settings::{InputKind, ReadOptions};
use crate::sorting::Sorting;

/// All that was learnt from the inputs. Surveys of different parts merge, in any order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    pub json: Profile,
    pub avro: AvroSurvey,
    /// Statements of tables that exist already. With data beside them, the design is a migration.
    pub ddl: Vec<Ddl>,
    /// BigQuery schemas, as their text.
    pub bigquery: Vec<Ddl>,
    /// Unfinished files in a chosen folder, which were not read.
    pub strays: Vec<Input>,
    /// Set by the caller when the user stopped the reading.
    pub is_partial: bool,
    /// What a [`crate::rows::Counter`] found, which the caller adds.
    pub counts: Vec<(crate::rows::Question, crate::rows::Answer)>,
}

impl Survey {
    pub fn merge(&mut self, other: Survey) {
        self.json.merge(other.json);
        self.avro.merge(other.avro);
        for (own, more) in [(&mut self.ddl, other.ddl), (&mut self.bigquery, other.bigquery)] {
            for text in more {
                own.insert(own.partition_point(|known| known.input.index <= text.input.index), text);
            }
        }
        self.strays.extend(other.strays);
        self.strays.order_by_key(|input| input.index);
        self.is_partial |= other.is_partial;
    }

    /// As if this Avro schema were the only input.
    pub(crate) fn of_avro_schema(text: &str) -> Survey {
        let input = Input { index: 0, label: "the table's schema".to_owned(), path: None };
        let mut survey = Survey::default();
        let files = vec![AvroFile { input, data: None }];
        survey.avro.schemas.insert(text.to_owned(), Usage { files, ..Usage::default() });
        survey
    }

    /// Whether the table is one of Avro files. A schema among JSON records does not make it so.
    pub fn is_avro(&self) -> bool {
        self.avro.files().any(|file| file.data.is_some()) || !self.avro.is_empty() && self.json.records() == 0
    }

    /// The profile to store, and what was skipped. Only JSON has one.
    pub fn into_profile(self, options: &ReadOptions) -> Result<(Profile, Vec<crate::Finding>), Error> {
        if let Some(other) =
            self.inputs().into_iter().find(|input| !self.json.files.contains_key(&input.index))
        {
            return Err(Error::in_file(&other.label, "only JSON has a profile. This states its own schema"));
        } else if self.json.records() == 0 {
            return Err(crate::infer::no_records(&self, options));
        }
        let findings = crate::infer::skipped_lines(&self.json)?;
        Ok((self.json, findings))
    }

    pub fn records(&self) -> u64 {
        if self.is_avro() { self.avro.records() } else { self.json.records() }
    }

    /// The inputs that hold records, and not a schema or a statement.
    pub(crate) fn data_files(&self) -> Vec<&Input> {
        match self.is_avro() {
            true => in_order(
                self.avro.files().filter(|file| file.data.is_some()).map(|file| &file.input).collect(),
            ),
            false => self.json.files.values().map(|file| &file.input).collect(),
        }
    }

    /// Every input that was read, in order.
    pub fn inputs(&self) -> Vec<&Input> {
        let json = self
            .json
            .files
            .values()
            .map(|file| &file.input)
            .chain(self.ddl.iter().chain(&self.bigquery).map(|text| &text.input));
        in_order(json.chain(self.avro.files().map(|file| &file.input)).collect())
    }
}

fn in_order(mut inputs: Vec<&Input>) -> Vec<&Input> {
    inputs.order_by_key(|input| input.index);
    inputs
}

/// Called often during a read, with a way to get the survey so far.
pub type Watch<'a> = &'a mut dyn FnMut(&dyn Fn() -> Survey);

/// One for each thread or worker. It is fastest when it gets its parts in order, and is spent after an error.
pub struct Surveyor {
    options: ReadOptions,
    scanner: Scanner,
    avro: AvroSurveyor,
    ddl: Vec<Ddl>,
    bigquery: Vec<Ddl>,
    /// What was read of a file to tell its kind, before and after unpacking.
    heads: [Vec<u8>; 2],
    strays: Vec<Input>,
}

impl Surveyor {
    pub fn new(options: ReadOptions) -> Surveyor {
        Surveyor {
            scanner: Scanner::new(&options.unfolded),
            options,
            avro: AvroSurveyor::default(),
            ddl: Vec::new(),
            bigquery: Vec::new(),
            heads: Default::default(),
            strays: Vec::new(),
        }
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
        let mut head = std::mem::take(&mut self.heads[0]);
        // An Avro file is read by ranges, so that its blocks can be jumped over. It is never cut into parts.
        let supply = if part.end.is_none() { Supply::Ranged(source) } else { Supply::Stream(&mut bytes) };
        let mut feed = Feed::new(supply, &mut head);
        if matches!(self.options.kind, None | Some(InputKind::Avro)) && is_container(&part.input, &mut feed)?
        {
            self.avro.read_data(&part.input, Codec::Plain, feed, watch)?;
        } else {
            let mut content = input::decode(&part.input, feed)?;
            self.read_content(part, content.codec(), &mut content, watch)?;
        }
        self.heads[0] = head;
        Ok(())
    }

    /// Reads a part of a file that the caller has unpacked with [`input::decode`].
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
        if part.start > 0 {
            return self.scan_json(part, codec, content, watch);
        }
        let mut head = std::mem::take(&mut self.heads[1]);
        let mut feed = Feed::new(Supply::Stream(content), &mut head);
        match kind_of(&part.input, &mut feed, self.options.kind)? {
            InputKind::Profile => self.scanner.add(stored::read(&part.input, &mut feed)?),
            InputKind::BigQuerySchema => self.bigquery.push(Ddl::read(&part.input, &mut feed)?),
            InputKind::Ddl => self.ddl.push(Ddl::read(&part.input, &mut feed)?),
            InputKind::Avro => self.avro.read_data(&part.input, codec, feed, watch)?,
            InputKind::AvroSchema => self.avro.read_schema(&part.input, feed)?,
            InputKind::Json => self.scan_json(part, codec, &mut feed, watch)?,
        }
        self.heads[1] = head;
        Ok(())
    }

    pub fn survey(&self) -> Survey {
        Survey {
            json: self.scanner.profile(),
            avro: self.avro.survey(),
            ddl: self.ddl.clone(),
            bigquery: self.bigquery.clone(),
            strays: self.strays.clone(),
            ..Survey::default()
        }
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

pub(crate) fn kind_of(input: &Input, feed: &mut Feed, given: Option<InputKind>) -> Result<InputKind, Error> {
    match given {
        Some(kind) => Ok(kind),
        None if stored::is_profile(
            feed.peek(stored::HEAD_BYTES).map_err(|cause| Error::in_file(&input.label, cause))?,
        ) =>
        {
            Ok(InputKind::Profile)
        }
        None if import::is_ddl(input, feed)? => Ok(InputKind::Ddl),
        None if crate::bigquery::is_schema(input, feed)? => Ok(InputKind::BigQuerySchema),
        None => crate::avro::survey::kind_of(input, feed),
    }
}

/// A part counts lines from its own start. Those before it are only worth counting for an error.
pub(crate) fn with_lines_before(mut error: Error, part: &Part, source: &dyn Source) -> Error {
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
