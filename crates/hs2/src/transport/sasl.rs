//! The SASL handshake: each message is a status byte, a big-endian length and a payload.

use std::io::{self, Read, Write};

use super::failure;
use crate::{Error, Password, Result, wire};

const START: u8 = 1;
const OK: u8 = 2;
const BAD: u8 = 3;
const ERROR: u8 = 4;
const COMPLETE: u8 = 5;
const MAX_PAYLOAD: u32 = 1 << 20;

pub fn log_in_plain(stream: &mut (impl Read + Write), user: &str, password: &Password) -> Result<()> {
    send(stream, START, b"PLAIN").map_err(failure)?;
    send(stream, OK, format!("\0{user}\0{}", password.expose()).as_bytes()).map_err(failure)?;

    let mut header = [0; 5];
    stream.read_exact(&mut header).map_err(failure)?;
    let [status, length @ ..] = header;
    let length = u32::from_be_bytes(length);
    if !matches!(status, BAD | ERROR | COMPLETE) || length > MAX_PAYLOAD {
        return Err(Error::Protocol("it is not a SASL handshake; is this HiveServer2's binary port?".into()));
    }
    let mut payload = vec![0; length as usize];
    stream.read_exact(&mut payload).map_err(failure)?;
    if status == COMPLETE { Ok(()) } else { Err(Error::Login(wire::text(payload))) }
}

fn send(stream: &mut impl Write, status: u8, payload: &[u8]) -> io::Result<()> {
    let length = u32::try_from(payload.len()).map_err(io::Error::other)?;
    stream.write_all(&[&[status], &length.to_be_bytes()[..], payload].concat())?;
    stream.flush()
}
