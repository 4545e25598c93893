//! The byte streams under Thrift: a socket, a login, and whatever framing the login agreed on.

mod frames;
mod sasl;

use std::io::{self, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;

use crate::{Config, Error, Result};

/// The two directions of a connection that is ready for Thrift messages. A flush ends a message.
pub struct Channel {
    pub input: Box<dyn Read + Send>,
    pub output: Box<dyn Write + Send>,
}

pub fn open(config: &Config) -> Result<Channel> {
    let unreachable = |cause| Error::Connect { address: format!("{}:{}", config.host, config.port), cause };
    let mut socket = connect(config).map_err(unreachable)?;
    sasl::log_in_plain(&mut socket, &config.user, &config.password)?;
    set_timeout(&socket, config.reply_timeout).map_err(failure)?;
    Ok(Channel {
        input: Box::new(frames::Reader::new(socket.try_clone().map_err(failure)?)),
        output: Box::new(frames::Writer::new(socket)),
    })
}

fn connect(config: &Config) -> io::Result<TcpStream> {
    let mut last_error = io::Error::new(io::ErrorKind::NotFound, "the host has no address");
    for address in (config.host.as_str(), config.port).to_socket_addrs()? {
        match TcpStream::connect_timeout(&address, config.connect_timeout) {
            Ok(socket) => {
                socket.set_nodelay(true)?;
                set_timeout(&socket, config.connect_timeout)?;
                return Ok(socket);
            }
            Err(error) => last_error = error,
        }
    }
    Err(last_error)
}

fn set_timeout(socket: &TcpStream, timeout: Duration) -> io::Result<()> {
    socket.set_read_timeout(Some(timeout))?;
    socket.set_write_timeout(Some(timeout))
}

fn failure(error: io::Error) -> Error {
    Error::Transport(in_plain_words(error).to_string())
}

/// The system's own words for these two are "resource temporarily unavailable" and "failed to fill
/// whole buffer".
fn in_plain_words(error: io::Error) -> io::Error {
    match error.kind() {
        io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut => io::Error::other("no answer in time"),
        io::ErrorKind::UnexpectedEof => io::Error::other("the server closed it"),
        _ => error,
    }
}
