//! Fetches a blob's bytes ahead of the engine, which can only read synchronously.
//!
//! A stream into one small buffer takes a third of the processor time of synchronous reads, and the browser reads
//! on while the engine works. A failure gives `None`, and is left for a synchronous read to name.

use js_sys::{ArrayBuffer, Reflect, Uint8Array};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ReadableStreamByobReader};

use crate::protocol::BATCH_BYTES;

pub const BUFFER_BYTES: u32 = BATCH_BYTES;

thread_local! {
    /// The first write to each page of a new buffer costs more than the reading.
    static SPARE: std::cell::Cell<Option<ArrayBuffer>> = const { std::cell::Cell::new(None) };
}

pub struct Inflow {
    reader: ReadableStreamByobReader,
    held: Uint8Array,
    has_ended: bool,
}

impl Inflow {
    pub fn open(blob: &Blob) -> Option<Inflow> {
        let reader = ReadableStreamByobReader::new(&blob.stream()).ok()?;
        let buffer = SPARE.take().unwrap_or_else(|| ArrayBuffer::new(BUFFER_BYTES));
        let held = Uint8Array::new_with_byte_offset_and_length(&buffer, 0, 0);
        Some(Inflow { reader, held, has_ended: false })
    }

    /// The bytes that have come and are not yet consumed. They are valid until the next call of [`Inflow::gather`].
    pub fn held(&self) -> &Uint8Array {
        &self.held
    }

    pub fn consume(&mut self, count: u32) {
        self.held = self.held.subarray(count, self.held.length());
    }

    /// Waits until so many bytes are held, or all that are left.
    pub async fn gather(&mut self, least: u32) -> Option<()> {
        while self.held.length() < least && !self.has_ended {
            let (buffer, length) = (self.held.buffer(), self.held.length());
            if self.held.byte_offset() > 0 {
                Uint8Array::new(&buffer).set(&self.held, 0);
            }
            let room = Uint8Array::new_with_byte_offset(&buffer, length);
            let result = JsFuture::from(self.reader.read_with_array_buffer_view(&room)).await.ok()?;
            // Each read takes the buffer away and hands it back.
            let more: Uint8Array = Reflect::get(&result, &"value".into()).ok()?.dyn_into().ok()?;
            self.held =
                Uint8Array::new_with_byte_offset_and_length(&more.buffer(), 0, length + more.length());
            self.has_ended = more.length() == 0;
        }
        Some(())
    }
}

impl Drop for Inflow {
    fn drop(&mut self) {
        // A stream that has failed answers with its failure again.
        let cancelled = JsFuture::from(self.reader.cancel());
        wasm_bindgen_futures::spawn_local(async { drop(cancelled.await) });
        SPARE.set(Some(self.held.buffer()).filter(|buffer| buffer.byte_length() > 0));
    }
}
