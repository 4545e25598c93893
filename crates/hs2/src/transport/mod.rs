//! What lies under Thrift: a socket or HTTP, perhaps TLS, and a login.

mod frames;
#[allow(unsafe_code)]
mod gssapi;
mod http;
mod mismatch;
mod sasl;
mod socket;
mod tls;
mod unframed;

pub use tls::provider as crypto_provider;

use std::io;

use crate::{Authentication, Config, Error, Result};

/// A link that is ready for Thrift messages.
pub trait Transport: Send {
    /// Sends one whole message. The deadline for its reply starts here.
    fn send(&mut self, message: &[u8]) -> Result<()>;

    /// Reads at least one byte of the reply.
    fn receive(&mut self, buffer: &mut [u8]) -> Result<usize>;
}

pub fn open(config: &Config) -> Result<Box<dyn Transport>> {
    if let Some(options) = &config.http {
        return Ok(Box::new(http::HttpTransport::new(config, options)?));
    }
    let mut stream = socket::Stream::connect(config)?;
    let sealing = match &config.authentication {
        Authentication::NoSasl => {
            stream.set_timeout(config.reply_timeout);
            return Ok(Box::new(unframed::Unframed::new(stream)));
        }
        Authentication::Plain => sasl::log_in_plain(&mut stream, config).map(|()| None)?,
        Authentication::Kerberos { principal, protection } => {
            sasl::log_in_kerberos(&mut stream, config, principal, *protection)?
        }
    };
    stream.set_timeout(config.reply_timeout);
    Ok(Box::new(frames::Framed::new(stream, sealing)))
}

/// The system's own words for the first two are "resource temporarily unavailable" and "failed to fill
/// whole buffer".
fn failure(error: io::Error) -> Error {
    Error::Transport(match error.kind() {
        io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut => "no answer in time".to_owned(),
        _ if is_hang_up(&error) => "the server closed it".to_owned(),
        _ => error.to_string(),
    })
}

fn is_hang_up(error: &io::Error) -> bool {
    use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    matches!(error.kind(), BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof)
}

/// A read for which the end of the stream is a failure.
fn read_some(source: &mut impl io::Read, buffer: &mut [u8]) -> io::Result<usize> {
    match source.read(buffer)? {
        0 => Err(io::ErrorKind::UnexpectedEof.into()),
        count => Ok(count),
    }
}
