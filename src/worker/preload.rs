//! Fetches the bytes of a task's parts ahead of the engine, which can only read synchronously.
//!
//! One stream into a buffer that is used again takes half the processor time of synchronous reads, and a third for
//! small files.

use hivesmith_engine::Part;
use js_sys::{Array, ArrayBuffer, Reflect, Uint8Array};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ReadableStreamByobReader};

use super::blob_source::Block;
use crate::protocol::PART_BYTES;

/// A part runs on to the end of a record.
const BUFFER_BYTES: u32 = PART_BYTES as u32 + (2 << 20);

#[derive(Default)]
pub struct Preloader {
    buffer: Option<ArrayBuffer>,
}

impl Preloader {
    /// A block for each part, valid until the next call. `None` leaves the parts to the synchronous reads, which
    /// take any size and name a file that fails.
    pub async fn fetch(&mut self, parts: &[Part], blobs: &[Blob]) -> Option<Vec<Block>> {
        let (pieces, mut ranges) = (Array::new(), Vec::new());
        for (part, blob) in parts.iter().zip(blobs) {
            ranges.push(part.start..part.end.unwrap_or(blob.size() as u64));
            let piece = match part.end {
                None if part.start == 0 => blob.clone(),
                end => blob
                    .slice_with_f64_and_f64(part.start as f64, end.map_or(blob.size(), |end| end as f64))
                    .ok()?,
            };
            pieces.push(&piece);
        }
        let total: u64 = ranges.iter().map(|range| range.end.saturating_sub(range.start)).sum();
        if total >= u64::from(BUFFER_BYTES) {
            return None;
        }
        let bytes = self.stream(&Blob::new_with_blob_sequence(&pieces).ok()?).await?;
        let mut end = 0;
        let blocks = ranges.into_iter().map(|range| {
            let start = end;
            end += range.end.saturating_sub(range.start) as u32;
            Block { range, bytes: bytes.subarray(start, end) }
        });
        (u64::from(bytes.length()) == total).then(|| blocks.collect())
    }

    async fn stream(&mut self, blob: &Blob) -> Option<Uint8Array> {
        let reader = ReadableStreamByobReader::new(&blob.stream()).ok()?;
        let mut buffer = self.buffer.take().unwrap_or_else(|| ArrayBuffer::new(BUFFER_BYTES));
        let mut length = 0;
        loop {
            let room = Uint8Array::new_with_byte_offset(&buffer, length);
            let result = JsFuture::from(reader.read_with_array_buffer_view(&room)).await.ok()?;
            // Each read takes the buffer away and hands it back.
            let filled: Uint8Array = Reflect::get(&result, &"value".into()).ok()?.dyn_into().ok()?;
            buffer = filled.buffer();
            length += filled.length();
            if filled.length() == 0 {
                return Some(Uint8Array::new_with_byte_offset_and_length(
                    self.buffer.insert(buffer),
                    0,
                    length,
                ));
            }
        }
    }
}
