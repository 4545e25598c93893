//! Runs a reader on a thread of its own, so that unpacking overlaps with scanning.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

const BLOCK_BYTES: usize = 512 << 10;
const BLOCKS: usize = 6;

pub struct ReadAhead {
    filled: Receiver<io::Result<Vec<u8>>>,
    spent: Sender<Vec<u8>>,
    block: Cursor<Vec<u8>>,
    has_ended: bool,
}

impl ReadAhead {
    /// The thread ends at the end of the text, or when this is dropped. Nothing waits for it, as a pipe may block.
    pub fn new(mut source: impl Read + Send + 'static) -> ReadAhead {
        let (send_filled, filled) = channel();
        let (spent, to_fill) = channel::<Vec<u8>>();
        thread::spawn(move || {
            for mut block in std::iter::repeat_n(Vec::new(), BLOCKS).chain(to_fill) {
                let outcome = fill(&mut source, &mut block);
                let is_last = outcome.is_err() || block.is_empty();
                if send_filled.send(outcome.map(|()| block)).is_err() || is_last {
                    return;
                }
            }
        });
        ReadAhead { filled, spent, block: Cursor::default(), has_ended: false }
    }
}

/// `read_to_end` would zero the block anew each time.
fn fill(source: &mut impl Read, block: &mut Vec<u8>) -> io::Result<()> {
    block.resize(BLOCK_BYTES, 0);
    let mut length = 0;
    while length < BLOCK_BYTES / 2 {
        match source.read(&mut block[length..])? {
            0 => break,
            read => length += read,
        }
    }
    block.truncate(length);
    Ok(())
}

impl Read for ReadAhead {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.has_ended && self.block.position() == self.block.get_ref().len() as u64 {
            let next = self.filled.recv().map_err(io::Error::other)??;
            self.has_ended = next.is_empty();
            // The thread is gone once it has sent its last block.
            let _ = self.spent.send(std::mem::replace(&mut self.block, Cursor::new(next)).into_inner());
        }
        self.block.read(buffer)
    }
}
