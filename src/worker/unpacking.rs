//! Unpacks one file a stretch at a time, for other workers to scan.

use std::cell::RefCell;
use std::io::{self, Read};
use std::rc::Rc;

use hivesmith_engine::input::{self, Codec, Decoded};
use hivesmith_engine::{Input, Part, ReadOptions};
use js_sys::{ArrayBuffer, Uint8Array};
use web_sys::Blob;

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
    text: Vec<u8>,
    /// How much of `text` is filled.
    held: usize,
    /// The offset of `text` in the unpacked file.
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
        let content = input::decode(&input, packed.clone()).ok();
        let content = content.filter(|content| content.codec() != Codec::Plain)?;
        Some(Unpacking { input, content, packed, text: Vec::new(), held: 0, start: 0 })
    }

    /// Writes the next stretch into `output`. `None` if the file is damaged, or has no place to cut here.
    pub async fn next(&mut self, options: &ReadOptions, output: &ArrayBuffer) -> Option<Stretch> {
        if self.text.is_empty() {
            self.text = vec![0; output.byte_length() as usize];
        }
        while self.held < self.text.len() {
            self.packed.gather().await?;
            if self.step()? == 0 {
                return Some(self.hand_over(None, output));
            }
        }
        let cut = input::late_cut(&self.input, &&self.text[..], options)?;
        Some(self.hand_over(Some(cut), output))
    }

    #[inline(never)]
    fn step(&mut self) -> Option<usize> {
        let end = self.text.len().min(self.held + STEP_BYTES);
        self.content.read(&mut self.text[self.held..end]).inspect(|read| self.held += read).ok()
    }

    #[inline(never)]
    fn hand_over(&mut self, cut: Option<u64>, output: &ArrayBuffer) -> Stretch {
        let length = cut.map_or(self.held, |cut| cut as usize);
        Uint8Array::new_with_byte_offset_and_length(output, 0, length as u32).copy_from(&self.text[..length]);
        self.text.copy_within(length..self.held, 0);
        let part =
            Part { input: self.input.clone(), start: self.start, end: cut.map(|cut| self.start + cut) };
        (self.held, self.start) = (self.held - length, self.start + length as u64);
        let packed_bytes = std::mem::take(&mut self.packed.0.borrow_mut().1);
        Stretch { part, length: length as u32, codec: self.content.codec(), packed_bytes }
    }
}
