use std::io::{self, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use rustls::{ClientConnection, StreamOwned};

use super::tls;
use crate::{Config, Error, Result};

/// A socket, with or without TLS, on which each answer has a deadline.
pub enum Stream {
    Clear(Socket),
    Tls(Box<StreamOwned<ClientConnection, Socket>>),
}

impl Stream {
    pub fn connect(config: &Config) -> Result<Self> {
        let client = config.tls.as_ref().map(|options| tls::client(&config.host, options)).transpose()?;
        let mut socket =
            Socket::connect(config).map_err(|cause| Error::Connect { address: config.address(), cause })?;
        let Some(mut client) = client else { return Ok(Self::Clear(socket)) };
        client.complete_io(&mut socket).map_err(tls::handshake_failure)?;
        Ok(Self::Tls(Box::new(StreamOwned::new(client, socket))))
    }

    pub fn set_timeout(&mut self, timeout: Duration) {
        self.socket().timeout = timeout;
    }

    /// Writes a whole message, and starts the clock on its answer.
    pub fn send(&mut self, message: &[u8]) -> io::Result<()> {
        self.socket().started = Instant::now();
        match self {
            Self::Clear(socket) => socket.write_all(message),
            Self::Tls(stream) => stream.write_all(message).and_then(|()| stream.flush()),
        }
    }

    fn socket(&mut self) -> &mut Socket {
        match self {
            Self::Clear(socket) => socket,
            Self::Tls(stream) => &mut stream.sock,
        }
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Clear(socket) => socket.read(buffer),
            Self::Tls(stream) => stream.read(buffer),
        }
    }
}

/// The system's timeout starts anew with each byte, so a server that trickles would never meet it.
pub struct Socket {
    tcp: TcpStream,
    timeout: Duration,
    started: Instant,
}

impl Socket {
    fn connect(config: &Config) -> io::Result<Self> {
        let mut last_error = io::Error::new(io::ErrorKind::NotFound, "the host has no address");
        for address in (config.host.as_str(), config.port).to_socket_addrs()? {
            match TcpStream::connect_timeout(&address, config.connect_timeout) {
                Ok(tcp) => {
                    tcp.set_nodelay(true)?;
                    return Ok(Self { tcp, timeout: config.connect_timeout, started: Instant::now() });
                }
                Err(error) => last_error = error,
            }
        }
        Err(last_error)
    }

    /// A signal, such as Ctrl-C, interrupts a socket that has a timeout, and must not end the call.
    fn in_time(
        &mut self,
        mut step: impl FnMut(&mut TcpStream, Duration) -> io::Result<usize>,
    ) -> io::Result<usize> {
        loop {
            let left = self.timeout.saturating_sub(self.started.elapsed());
            if left.is_zero() {
                return Err(io::ErrorKind::TimedOut.into());
            }
            match step(&mut self.tcp, left) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                outcome => return outcome,
            }
        }
    }
}

impl Read for Socket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.in_time(|tcp, left| tcp.set_read_timeout(Some(left)).and_then(|()| tcp.read(buffer)))
    }
}

impl Write for Socket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.in_time(|tcp, left| tcp.set_write_timeout(Some(left)).and_then(|()| tcp.write(bytes)))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
