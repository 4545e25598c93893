//! Adds parts of files to a survey, fetching their bytes in the way that is fastest for their size.

use std::io::Read;

use hivesmith_engine::input::{self, Checksum, SourceReader};
use hivesmith_engine::{Error, Part, ReadOptions, Source, Survey, Surveyor};
use js_sys::{Array, ArrayBuffer, Uint8Array};
use web_sys::Blob;

use super::blob_source::{BlobSource, Block};
use super::inflow::{BUFFER_BYTES, Inflow};
use super::reporter::Reporter;
use crate::protocol::Stretch;

/// A long part is scanned in pieces of at least this size, while they are still in the processor's cache.
const PIECE_BYTES: u32 = 2 << 20;

pub struct Surveying {
    surveyor: Surveyor,
    options: ReadOptions,
}

impl Surveying {
    pub fn new(options: ReadOptions) -> Surveying {
        Surveying { surveyor: Surveyor::new(options.clone()), options }
    }

    #[inline(never)]
    pub fn survey(&self) -> Survey {
        self.surveyor.survey()
    }

    #[inline(never)]
    pub fn scan(
        &mut self,
        stretch: &Stretch,
        buffer: &ArrayBuffer,
        reporter: &Reporter,
    ) -> Result<Option<Checksum>, Error> {
        let Stretch { part, length, codec, promised, .. } = stretch;
        let text = Block::at(part.start, Uint8Array::new_with_byte_offset_and_length(buffer, 0, *length));
        let mut content = SourceReader::new(&text, part.start, part.end);
        let mut scan = |content: &mut dyn Read| {
            self.surveyor.read_content(part, *codec, content, &mut |survey| reporter.offer(survey))
        };
        let (scanned, checksum) = match promised {
            Some(_) => Checksum::while_reading(content, scan)
                .map(|(it, sum)| (it, Some(sum)))
                .map_err(Error::output)?,
            None => (scan(&mut content), None),
        };
        scanned?;
        reporter.offer(&|| self.survey());
        Ok(checksum)
    }

    /// The parts come through one stream, since starting one costs more than reading a small file.
    pub async fn read(&mut self, parts: &[Part], blobs: &[Blob], reporter: &Reporter) -> Result<(), Error> {
        let mut inflow = opened(parts, blobs).await;
        for (part, blob) in parts.iter().zip(blobs) {
            let source = BlobSource::open(blob, &part.input, part.end)?;
            let mut rest = Some(part.clone());
            while let Some(part) = rest {
                let left = part.end.unwrap_or(source.size()).saturating_sub(part.start);
                let wanted = if left <= BUFFER_BYTES.into() { left as u32 } else { PIECE_BYTES };
                if let Some(open) = &mut inflow
                    && open.gather(wanted).await.is_none()
                {
                    inflow = None;
                }
                rest = self.read_piece(part, &source, &mut inflow, reporter)?;
            }
        }
        Ok(())
    }

    /// Reads as much of the part as the inflow holds whole records of, and returns the rest. If there is no place to
    /// cut, the source fetches all the rest.
    #[inline(never)]
    fn read_piece(
        &mut self,
        mut part: Part,
        source: &BlobSource,
        inflow: &mut Option<Inflow>,
        reporter: &Reporter,
    ) -> Result<Option<Part>, Error> {
        let mut range = part.start..part.end.unwrap_or(source.size()).max(part.start);
        let mut rest = None;
        if let Some(mut open) = inflow.take() {
            let held = open.held().clone();
            if u64::from(held.length()) < range.end - range.start
                && let Some(cut) = input::late_cut(&part.input, &Block::at(0, held.clone()), &self.options)
            {
                range.end = part.start + cut;
                rest = Some(Part { start: range.end, ..part.clone() });
                part.end = Some(range.end);
            }
            let length = (range.end - range.start).min(held.length().into()) as u32;
            source.hold(Block::at(part.start, held.subarray(0, length)));
            open.consume(length);
            // The source's own fetching would leave the stream behind.
            let is_in_step = u64::from(length) == range.end - range.start;
            *inflow = is_in_step.then_some(open);
        }
        let followed = reporter.following(source, range);
        self.surveyor.read(&part, &followed, &mut |survey| reporter.offer(survey))?;
        reporter.offer(&|| self.survey());
        Ok(rest)
    }
}

async fn opened(parts: &[Part], blobs: &[Blob]) -> Option<Inflow> {
    let piece = |(part, blob): (&Part, &Blob)| match part.end {
        None if part.start == 0 => Some(blob.clone()),
        end => blob.slice_with_f64_and_f64(part.start as f64, end.map_or(blob.size(), |end| end as f64)).ok(),
    };
    let pieces: Array = parts.iter().zip(blobs).map(piece).collect::<Option<_>>()?;
    let joined = Blob::new_with_blob_sequence(&pieces).ok()?;
    let mut inflow = Inflow::open(&joined)?;
    if parts.len() > 1 {
        // Were a file to have shrunk, the bytes of the next would pass for its own.
        let size = Some(joined.size() as u32).filter(|size| *size <= BUFFER_BYTES)?;
        inflow.gather(size).await.filter(|()| inflow.held().length() == size)?;
    }
    Some(inflow)
}
