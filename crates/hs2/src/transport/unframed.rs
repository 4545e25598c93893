//! NOSASL: Thrift messages straight on the socket.

use super::socket::Stream;
use super::{Transport, failure, is_hang_up, mismatch, read_some};
use crate::Result;

pub struct Unframed {
    stream: Stream,
    has_answered: bool,
}

impl Unframed {
    pub fn new(stream: Stream) -> Self {
        Self { stream, has_answered: false }
    }
}

impl Transport for Unframed {
    fn send(&mut self, message: &[u8]) -> Result<()> {
        self.stream.send(message).map_err(failure)
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let outcome = read_some(&mut self.stream, buffer);
        if std::mem::replace(&mut self.has_answered, true) {
            return outcome.map_err(failure);
        }
        // With no login, the first reply is the first sign of the server's mode.
        match outcome {
            Err(error) if is_hang_up(&error) => Err(mismatch::mode(mismatch::WANTS_SASL)),
            Err(error) => Err(failure(error)),
            Ok(count) => match buffer[0] {
                0x80.. => Ok(count),
                super::sasl::BAD | super::sasl::ERROR => Err(mismatch::mode(mismatch::WANTS_SASL)),
                other => Err(mismatch::from_first_byte(other)),
            },
        }
    }
}
