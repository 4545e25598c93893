//! Output of any size. It is handed in chunks to the browser, which moves large blobs to disk.

use std::io::{self, Write};

use js_sys::Array;
use web_sys::Blob;

use crate::browser::{blob_of, describe};

const CHUNK_BYTES: usize = 8 << 20;

#[derive(Default)]
pub struct BlobSink {
    chunks: Vec<Blob>,
    pending: Vec<u8>,
}

impl BlobSink {
    pub fn finish(mut self) -> io::Result<Blob> {
        self.hand_over();
        let whole = Blob::new_with_blob_sequence(&self.chunks.iter().collect::<Array>());
        whole.map_err(|thrown| io::Error::other(describe(&thrown)))
    }

    fn hand_over(&mut self) {
        self.chunks.push(blob_of(&self.pending));
        self.pending.clear();
    }
}

impl Write for BlobSink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pending.extend_from_slice(bytes);
        if self.pending.len() >= CHUNK_BYTES {
            self.hand_over();
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
