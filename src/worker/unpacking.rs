//! Unpacks one file a stretch at a time, for other workers to scan.

use std::cell::RefCell;
use std::io::{self, Read};
use std::rc::Rc;

use hivesmith_engine::input::{self, Codec, Decoded};
use hivesmith_engine::{Input, Part, ReadOptions};
use js_sys::{ArrayBuffer, Uint8Array};
use web_sys::Blob;

use super::blob_source::Block;
use super::inflow::Inflow;
use crate::protocol::Stretch;

/// A decoder cannot wait, so this much is held before each of its steps. It is more than a block of bzip2.
const RESERVE_BYTES: u32 = 5 << 18;
/// A step that gives no more than this needs far less than the reserve.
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
}

/// The inflow, which the decoder reads and the unpacking fills, and the bytes read since they were last counted.
#[derive(Clone)]
struct Packed(Rc<RefCell<(Option<Inflow>, u64)>>);

impl Read for Packed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (inflow, read_bytes) = &mut *self.0.borrow_mut();
        let inflow = inflow.as_mut().filter(|inflow| inflow.has_ended() || inflow.held().length() > 0);
        let inflow = inflow.ok_or(io::ErrorKind::WouldBlock)?;
        let bytes = inflow.held().subarray(0, buffer.len() as u32);
        let length = bytes.length();
        bytes.copy_to(&mut buffer[..length as usize]);
        inflow.consume(length);
        *read_bytes += u64::from(length);
        Ok(length as usize)
    }
}

impl Packed {
    async fn gather(&self) -> Option<()> {
        let mut inflow = self.0.borrow_mut().0.take()?;
        inflow.gather(RESERVE_BYTES).await?;
        self.0.borrow_mut().0 = Some(inflow);
        Some(())
    }
}

impl Unpacking {
    /// `None` for a file that is not packed, or cannot be read.
    pub async fn open(input: Input, blob: &Blob) -> Option<Unpacking> {
        let packed = Packed(Rc::new(RefCell::new((Inflow::open(blob), 0))));
        packed.gather().await?;
        let content = input::decode_unchecked(&input, packed.clone()).ok();
        let content = content.filter(|content| content.codec() != Codec::Plain)?;
        let (step, left_over) = (vec![0; STEP_BYTES], Uint8Array::new_with_length(0));
        Some(Unpacking { input, content, packed, step, left_over, start: 0 })
    }

    /// Writes the next stretch into `output`. `None` if the file is damaged, or has no place to cut here.
    pub async fn next(&mut self, options: &ReadOptions, output: &ArrayBuffer) -> Option<Stretch> {
        let output = Uint8Array::new(output);
        output.set(&self.left_over, 0);
        let mut length = self.left_over.length();
        while length < output.length() {
            self.packed.gather().await?;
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
        let packed_bytes = std::mem::take(&mut self.packed.0.borrow_mut().1);
        Stretch { part, length, codec: self.content.codec(), packed_bytes, promised: self.content.promised() }
    }
}
