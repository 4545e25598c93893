use std::io::{self, BufReader, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use thrift::TConfiguration;
use thrift::protocol::{
    TBinaryInputProtocol, TBinaryOutputProtocol, TCompactInputProtocol, TCompactOutputProtocol,
    TInputProtocol, TOutputProtocol,
};

use crate::transport::{self, Transport};
use crate::wire::CliServiceSyncClient;
use crate::{Config, Error, Protocol, Result, ServerError};

/// Generated code reserves room for a list before it reads it, so a damaged length must be refused.
pub const MAX_LIST_LENGTH: u32 = 1_000_000;

type Client = CliServiceSyncClient<Box<dyn TInputProtocol + Send>, Box<dyn TOutputProtocol + Send>>;

/// One link to a server, which a session shares with its operations. It carries one call at a time.
pub struct Connection(Mutex<Option<(Client, Pipe)>>);

impl Connection {
    pub fn open(config: &Config) -> Result<Self> {
        let limits = TConfiguration::builder().max_container_size(Some(MAX_LIST_LENGTH as usize)).build();
        let limits = limits.map_err(from_thrift)?;
        let state = PipeState { transport: transport::open(config)?, unsent: Vec::new(), failure: None };
        let pipe = Pipe(Arc::new(Mutex::new(state)));
        let (input, output) = (BufReader::with_capacity(64 * 1024, pipe.clone()), pipe.clone());
        let client = match config.protocol {
            Protocol::Binary => Client::new(
                Box::new(TBinaryInputProtocol::with_config(input, true, limits)),
                Box::new(TBinaryOutputProtocol::new(output, true)),
            ),
            Protocol::Compact => Client::new(
                Box::new(TCompactInputProtocol::with_config(input, limits)),
                Box::new(TCompactOutputProtocol::new(output)),
            ),
        };
        Ok(Self(Mutex::new(Some((client, pipe)))))
    }

    /// A call that fails below the server's own code leaves the stream at an unknown place, and may
    /// have taken effect. It ends the connection, so that nothing is sent twice or read out of step.
    pub fn call<T>(&self, call: impl FnOnce(&mut Client) -> thrift::Result<T>) -> Result<T> {
        let mut link = self.0.lock().map_err(|_| Error::Disconnected)?;
        let (client, pipe) = link.as_mut().ok_or(Error::Disconnected)?;
        let reply =
            call(client).map_err(|error| pipe.state().failure.take().unwrap_or_else(|| from_thrift(error)));
        if reply.as_ref().is_err_and(Error::ends_session) {
            *link = None;
        }
        reply
    }

    pub fn close(&self) {
        if let Ok(mut link) = self.0.lock() {
            *link = None;
        }
    }
}

/// A transport as the reader and writer that Thrift wants. A flush ends a message.
#[derive(Clone)]
struct Pipe(Arc<Mutex<PipeState>>);

struct PipeState {
    transport: Box<dyn Transport>,
    unsent: Vec<u8>,
    /// Thrift would keep only the text of this.
    failure: Option<Error>,
}

impl Pipe {
    fn state(&self) -> MutexGuard<'_, PipeState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn attempt<T>(&self, step: impl FnOnce(&mut PipeState) -> Result<T>) -> io::Result<T> {
        let mut state = self.state();
        step(&mut state).map_err(|error| {
            state.failure = Some(error);
            io::ErrorKind::Other.into()
        })
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.attempt(|state| state.transport.receive(buffer))
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.state().unsent.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(|state| state.transport.send(&std::mem::take(&mut state.unsent)))
    }
}

fn from_thrift(error: thrift::Error) -> Error {
    use thrift::ApplicationErrorKind::{BadSequenceId, InvalidMessageType, MissingResult, WrongMethodName};
    match error {
        thrift::Error::Transport(error) => Error::Protocol(error.message),
        thrift::Error::Protocol(error) => Error::Protocol(error.message),
        thrift::Error::Application(error) => match error.kind {
            BadSequenceId | InvalidMessageType | MissingResult | WrongMethodName => {
                Error::Protocol(error.message)
            }
            _ => ServerError::new(error.message, None, None).into(),
        },
        thrift::Error::User(error) => Error::Protocol(error.to_string()),
    }
}
