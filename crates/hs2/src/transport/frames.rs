//! After SASL, bytes travel in frames: a big-endian length, then that many bytes.
//!
//! Thrift's own reader holds a whole frame in memory and stops at 16 MB, which one value can pass.

use std::io::{self, Cursor, Read};

use super::gssapi::Context;
use super::socket::Stream;
use super::{Transport, failure, read_some};
use crate::{Protection, Result};

/// The Kerberos context that signs, or also encrypts, each frame.
pub struct Sealing {
    pub context: Context,
    pub protection: Protection,
}

pub struct Framed {
    stream: Stream,
    sealing: Option<Sealing>,
    left_in_frame: usize,
    unsealed: Cursor<Vec<u8>>,
}

impl Framed {
    pub fn new(stream: Stream, sealing: Option<Sealing>) -> Self {
        Self { stream, sealing, left_in_frame: 0, unsealed: Cursor::default() }
    }
}

impl Transport for Framed {
    fn send(&mut self, message: &[u8]) -> Result<()> {
        let sealed = self.sealing.as_mut().map(|sealing| sealing.context.wrap(message, sealing.protection));
        let frame = with_length(sealed.transpose()?.as_deref().unwrap_or(message));
        frame.and_then(|frame| self.stream.send(&frame)).map_err(failure)
    }

    /// A message may span several frames, and a frame may be empty.
    fn receive(&mut self, buffer: &mut [u8]) -> Result<usize> {
        if let Some(sealing) = &mut self.sealing {
            while self.unsealed.position() == self.unsealed.get_ref().len() as u64 {
                let frame = read_with_length(&mut self.stream).map_err(failure)?;
                self.unsealed = Cursor::new(sealing.context.unwrap(&frame, sealing.protection)?);
            }
            return self.unsealed.read(buffer).map_err(failure);
        }
        while self.left_in_frame == 0 {
            self.left_in_frame = read_length(&mut self.stream).map_err(failure)? as usize;
        }
        let wanted = buffer.len().min(self.left_in_frame);
        let count = read_some(&mut self.stream, &mut buffer[..wanted]).map_err(failure)?;
        self.left_in_frame -= count;
        Ok(count)
    }
}

pub fn with_length(payload: &[u8]) -> io::Result<Vec<u8>> {
    let length = u32::try_from(payload.len()).map_err(io::Error::other)?;
    Ok([&length.to_be_bytes(), payload].concat())
}

/// Room is made as the bytes come, so a damaged length costs nothing.
pub fn read_with_length(source: &mut impl Read) -> io::Result<Vec<u8>> {
    let length = read_length(source)?;
    let mut payload = Vec::new();
    source.take(length.into()).read_to_end(&mut payload)?;
    if payload.len() == length as usize { Ok(payload) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

fn read_length(source: &mut impl Read) -> io::Result<u32> {
    let mut length = [0; 4];
    source.read_exact(&mut length)?;
    Ok(u32::from_be_bytes(length))
}
