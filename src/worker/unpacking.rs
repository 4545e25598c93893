//! Unpacks one file a stretch at a time, for other workers to scan.

use std::cell::Cell;
use std::io::{self, Read};
use std::rc::Rc;

use hivesmith_engine::input::{self, Codec, Decoded};
use hivesmith_engine::{Input, Part, ReadOptions, Source};
use js_sys::{ArrayBuffer, Uint8Array};
use web_sys::Blob;

use super::blob_source::BlobSource;
use crate::protocol::Stretch;

/// How far before the end of the text a cut is looked for. The second is for long records.
const TAIL_BYTES: [usize; 2] = [32 << 10, 1 << 20];

pub struct Unpacking {
    input: Input,
    content: Decoded<FileReader>,
    read_bytes: Rc<Cell<u64>>,
    text: Vec<u8>,
    /// How much of `text` was left over from the last stretch.
    held: usize,
    /// The offset of `text` in the unpacked file.
    start: u64,
}

struct FileReader {
    source: BlobSource,
    offset: Rc<Cell<u64>>,
}

impl Read for FileReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.source
            .read_at(self.offset.get(), buffer)
            .inspect(|&read| self.offset.update(|at| at + read as u64))
    }
}

impl Unpacking {
    /// `None` for a file that is not packed, or cannot be read.
    pub fn open(input: Input, blob: &Blob) -> Option<Unpacking> {
        let read_bytes = Rc::<Cell<u64>>::default();
        let file =
            FileReader { source: BlobSource::open(blob, &input, None).ok()?, offset: read_bytes.clone() };
        let content = input::decode(&input, file).ok().filter(|content| content.codec() != Codec::Plain)?;
        Some(Unpacking { input, content, read_bytes, text: Vec::new(), held: 0, start: 0 })
    }

    /// Writes the next stretch into `output`. `None` if the file is damaged, or has no place to cut here.
    pub fn next(&mut self, options: &ReadOptions, output: &ArrayBuffer) -> Option<Stretch> {
        let read_before = self.read_bytes.get();
        if self.text.is_empty() {
            self.text = vec![0; output.byte_length() as usize];
        }
        let mut filled = self.held;
        while filled < self.text.len() {
            match self.content.read(&mut self.text[filled..]).ok()? {
                0 => break,
                read => filled += read,
            }
        }
        let cut = if filled < self.text.len() { None } else { Some(self.cut(options)?) };
        let length = cut.unwrap_or(filled);
        Uint8Array::new_with_byte_offset_and_length(output, 0, length as u32).copy_from(&self.text[..length]);
        self.text.copy_within(length..filled, 0);
        let part = Part {
            input: self.input.clone(),
            start: self.start,
            end: cut.map(|cut| self.start + cut as u64),
        };
        (self.held, self.start) = (filled - length, self.start + length as u64);
        let packed_bytes = self.read_bytes.get() - read_before;
        Some(Stretch { part, length: length as u32, codec: self.content.codec(), packed_bytes })
    }

    fn cut(&self, options: &ReadOptions) -> Option<usize> {
        TAIL_BYTES.into_iter().find_map(|tail| {
            let parts =
                input::split(&self.input, &&self.text[..], options, (self.text.len() - tail) as u64).ok()?;
            parts.first()?.end.map(|end| end as usize)
        })
    }
}
