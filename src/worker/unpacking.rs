//! Unpacks one file a stretch at a time, for other workers to scan.

use std::cell::RefCell;
use std::io::{self, Read};
use std::rc::Rc;

use hivesmith_engine::input::{self, Codec, Decoded};
use hivesmith_engine::{Input, Part, ReadOptions, Source};
use js_sys::{ArrayBuffer, Uint8Array};
use web_sys::Blob;

use super::blob_source::{BlobSource, Block};
use super::inflow::Inflow;
use crate::protocol::Stretch;

/// A decoder cannot wait, so this much is held before each of its steps. It is more than a block of bzip2.
const RESERVE_BYTES: u32 = 5 << 18;
const STEP_BYTES: usize = 256 << 10;

pub struct Unpacking {
    input: Input,
    content: Decoded<Packed>,
    packed: Packed,
    /// Small enough to stay in the processor's cache on the way to the output.
    step: Vec<u8>,
    /// The text after the last cut.
    left_over: Uint8Array,
    /// The offset of that text in the unpacked file.
    start: u64,
    /// The packed bytes of the stretches so far.
    counted_bytes: u64,
}

/// The decoder reads it, and the unpacking fills it.
#[derive(Clone)]
struct Packed(Rc<RefCell<PackedFile>>);

struct PackedFile {
    /// Given up for the source once a step needs more than the reserve, as for a large window of zstd.
    inflow: Option<Inflow>,
    source: BlobSource,
    offset: u64,
}

impl Read for Packed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let PackedFile { inflow, source, offset } = &mut *self.0.borrow_mut();
        inflow.take_if(|inflow| inflow.held().length() == 0);
        let read = match inflow {
            Some(inflow) => Block::at(0, inflow.held().clone())
                .read_at(0, buffer)
                .inspect(|read| inflow.consume(*read as u32)),
            None => source.read_at(*offset, buffer),
        };
        read.inspect(|read| *offset += *read as u64)
    }
}

impl Packed {
    async fn gather(&self) {
        let inflow = self.0.borrow_mut().inflow.take();
        if let Some(mut inflow) = inflow
            && inflow.gather(RESERVE_BYTES).await.is_some()
        {
            self.0.borrow_mut().inflow = Some(inflow);
        }
    }
}

impl Unpacking {
    /// `None` for a file that is not packed, or cannot be read.
    pub async fn open(input: Input, blob: &Blob) -> Option<Unpacking> {
        let source = BlobSource::open(blob, &input, None).ok()?;
        let packed =
            Packed(Rc::new(RefCell::new(PackedFile { inflow: Inflow::open(blob), source, offset: 0 })));
        packed.gather().await;
        let content = input::decode_unchecked(&input, packed.clone()).ok();
        let content = content.filter(|content| content.codec() != Codec::Plain)?;
        let (step, left_over) = (vec![0; STEP_BYTES], Uint8Array::new_with_length(0));
        Some(Unpacking { input, content, packed, step, left_over, start: 0, counted_bytes: 0 })
    }

    /// Writes the next stretch into `output`. `None` if the file is damaged, or has no place to cut here.
    pub async fn next(&mut self, options: &ReadOptions, output: &ArrayBuffer) -> Option<Stretch> {
        let output = Uint8Array::new(output);
        output.set(&self.left_over, 0);
        let mut length = self.left_over.length();
        while length < output.length() {
            self.packed.gather().await;
            match self.step(&output.subarray(length, output.length()))? {
                0 => return Some(self.stretch(length, None)),
                more => length += more,
            }
        }
        let cut = input::late_cut(&self.input, &Block::at(0, output.clone()), options)?;
        self.left_over = output.slice(cut as u32, length);
        Some(self.stretch(cut as u32, Some(self.start + cut)))
    }

    #[inline(never)]
    fn step(&mut self, room: &Uint8Array) -> Option<u32> {
        let read = self.content.read(&mut self.step[..STEP_BYTES.min(room.length() as usize)]).ok()?;
        room.subarray(0, read as u32).copy_from(&self.step[..read]);
        Some(read as u32)
    }

    fn stretch(&mut self, length: u32, end: Option<u64>) -> Stretch {
        let part = Part { input: self.input.clone(), start: self.start, end };
        self.start += u64::from(length);
        let packed_bytes = self.packed.0.borrow().offset - self.counted_bytes;
        self.counted_bytes += packed_bytes;
        Stretch { part, length, codec: self.content.codec(), packed_bytes, promised: self.content.promised() }
    }
}
