//! A browser's file as the engine reads it.

use std::cell::RefCell;
use std::io;
use std::ops::Range;

use hivesmith_engine::{Error, Input, Source};
use js_sys::Uint8Array;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, DomException, FileReaderSync};

use crate::browser::describe;

/// A reader that only looks at a header, or jumps about, gets small blocks.
const GLANCE_BLOCK_BYTES: u64 = 64 << 10;
/// Each read is a round trip to another process, so for a reader that goes on, each block is so many times the last.
const GROWTH: u64 = 4;
const LARGEST_BLOCK_BYTES: u64 = 16 << 20;
/// A jump of no more than this, as from one Avro block to the next, costs less to read than to skip.
const SHORT_JUMP_BYTES: u64 = 512 << 10;

pub struct BlobSource {
    blob: Blob,
    size: u64,
    /// Where the part ends. Reading ahead past it would be wasted.
    horizon: u64,
    block: RefCell<Option<Block>>,
}

/// It stays outside Wasm's memory, so that each byte is copied in only once.
pub struct Block {
    range: Range<u64>,
    bytes: Uint8Array,
}

impl Block {
    pub fn at(start: u64, bytes: Uint8Array) -> Block {
        Block { range: start..start + u64::from(bytes.length()), bytes }
    }
}

/// Has no bytes outside its range.
impl Source for Block {
    fn size(&self) -> u64 {
        self.range.end
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.range.contains(&offset) {
            return Ok(0);
        }
        let start = (offset - self.range.start) as u32;
        let length = (self.range.end - offset).min(buffer.len() as u64) as u32;
        self.bytes.subarray(start, start + length).copy_to(&mut buffer[..length as usize]);
        Ok(length as usize)
    }
}

impl BlobSource {
    pub fn open(blob: &Blob, input: &Input, horizon: Option<u64>) -> Result<BlobSource, Error> {
        let size = blob.size() as u64;
        if size == 0 {
            // A file that has gone also claims to be empty. Only a read tells them apart.
            read(blob).map_err(|error| Error::in_file(&input.label, format!("cannot be read: {error}")))?;
        }
        Ok(BlobSource {
            blob: blob.clone(),
            size,
            horizon: horizon.unwrap_or(size),
            block: RefCell::new(None),
        })
    }

    /// Bytes that were fetched already.
    pub fn hold(&self, block: Block) {
        self.block.replace(Some(block));
    }

    fn fetch(&self, offset: u64, wanted: u64, last: Option<Range<u64>>) -> io::Result<Block> {
        let before = last.filter(|last| (last.end..last.end + SHORT_JUMP_BYTES).contains(&offset));
        let grown = before.map_or(0, |last| (last.end - last.start) * GROWTH);
        let ahead = grown.clamp(GLANCE_BLOCK_BYTES, LARGEST_BLOCK_BYTES);
        let end = (offset + ahead).min(self.horizon).max(offset + wanted).min(self.size);
        let bytes = read(&self.blob.slice_with_f64_and_f64(offset as f64, end as f64).map_err(io_error)?)?;
        if u64::from(bytes.length()) != end - offset {
            return Err(io::Error::other(CHANGED));
        }
        Ok(Block { range: offset..end, bytes })
    }
}

impl Source for BlobSource {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        if offset >= self.size {
            return Ok(0);
        }
        let block = match self.block.take() {
            Some(block) if block.range.contains(&offset) => block,
            last => self.fetch(offset, buffer.len() as u64, last.map(|last| last.range))?,
        };
        let read = block.read_at(offset, buffer);
        self.block.replace(Some(block));
        read
    }
}

const CHANGED: &str = "it was changed, moved or locked after it was chosen. Choose it again";

fn read(blob: &Blob) -> io::Result<Uint8Array> {
    let buffer =
        FileReaderSync::new().and_then(|reader| reader.read_as_array_buffer(blob)).map_err(io_error)?;
    Ok(Uint8Array::new(&buffer))
}

fn io_error(thrown: JsValue) -> io::Error {
    match thrown.dyn_ref::<DomException>().map(DomException::name).as_deref() {
        Some("NotFoundError" | "NotReadableError") => io::Error::other(CHANGED),
        _ => io::Error::other(describe(&thrown)),
    }
}
