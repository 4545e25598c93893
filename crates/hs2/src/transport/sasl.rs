//! The SASL handshake: each message is a status byte, a big-endian length and a payload.

use std::io::Read;

use super::frames::{Sealing, read_with_length, with_length};
use super::gssapi::{Context, Handshake};
use super::socket::Stream;
use super::{failure, is_hang_up, mismatch};
use crate::{Config, Error, Protection, Result, wire};

const START: u8 = 1;
const OK: u8 = 2;
pub const BAD: u8 = 3;
pub const ERROR: u8 = 4;
const COMPLETE: u8 = 5;
const MAX_MESSAGE: u64 = 1 << 20;

/// The bit of each security layer in RFC 4752, strongest first.
const LAYERS: [(Protection, u8); 3] =
    [(Protection::Privacy, 4), (Protection::Integrity, 2), (Protection::None, 1)];

pub fn log_in_plain(stream: &mut Stream, config: &Config) -> Result<()> {
    let identity = config.authorization_id.as_deref().unwrap_or_default();
    let credentials = format!("{identity}\0{}\0{}", config.user, config.password_to_send());
    let mut dialogue = Dialogue { stream, has_answered: false, wrong_mechanism: mismatch::WANTS_KERBEROS };
    dialogue.exchange(&[(START, b"PLAIN"), (OK, credentials.as_bytes())], COMPLETE).map(drop)
}

/// RFC 4752. Gives what must seal the frames, unless both sides settle for none.
pub fn log_in_kerberos(
    stream: &mut Stream,
    config: &Config,
    principal: &str,
    least: Protection,
) -> Result<Option<Sealing>> {
    let mut context = Context::new(principal, &config.host, Handshake::Mutual)?;
    let mut dialogue = Dialogue { stream, has_answered: false, wrong_mechanism: mismatch::WANTS_PASSWORD };
    let mut answer = dialogue.exchange(&[(START, b"GSSAPI"), (OK, &context.step(&[])?)], OK)?;
    while !context.is_established() {
        answer = dialogue.exchange(&[(OK, &context.step(&answer)?)], OK)?;
    }

    let offered = context.unwrap(&answer, Protection::Integrity)?.first().copied().unwrap_or_default();
    let layer = LAYERS.into_iter().find(|(protection, bit)| offered & bit != 0 && *protection >= least);
    let (protection, bit) =
        layer.ok_or_else(|| Error::Kerberos("the server offers less than saslQop asks for".into()))?;
    let largest_frame = if protection == Protection::None { [0; 3] } else { [0xff; 3] };
    let identity = config.authorization_id.as_deref().unwrap_or_default();
    let choice =
        context.wrap(&[&[bit], &largest_frame[..], identity.as_bytes()].concat(), Protection::Integrity)?;
    dialogue.exchange(&[(COMPLETE, &choice)], COMPLETE)?;
    Ok((protection != Protection::None).then_some(Sealing { context, protection }))
}

struct Dialogue<'a> {
    stream: &'a mut Stream,
    has_answered: bool,
    wrong_mechanism: &'static str,
}

impl Dialogue<'_> {
    /// The messages go in one write, so that a server which hangs up on the first can still be heard.
    fn exchange(&mut self, messages: &[(u8, &[u8])], expected: u8) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for (status, payload) in messages {
            bytes.push(*status);
            bytes.extend(with_length(payload).map_err(failure)?);
        }
        let mut status = [0];
        match self.stream.send(&bytes).and_then(|()| self.stream.read_exact(&mut status)) {
            Err(error) if is_hang_up(&error) && !self.has_answered => {
                return Err(mismatch::mode(mismatch::WANTS_NO_SASL));
            }
            outcome => outcome.map_err(failure)?,
        }
        self.has_answered = true;
        let [status] = status;
        if !(OK..=COMPLETE).contains(&status) {
            return Err(mismatch::from_first_byte(status));
        }
        let payload = read_with_length(&mut self.stream.take(MAX_MESSAGE)).map_err(failure)?;
        match status {
            BAD | ERROR if payload.starts_with(b"Unsupported mechanism") => {
                Err(mismatch::mode(self.wrong_mechanism))
            }
            BAD | ERROR => Err(Error::Login(wire::text(payload))),
            _ if status == expected => Ok(payload),
            _ => Err(Error::Protocol("its SASL messages are out of order".into())),
        }
    }
}
