use std::io::{Read, Write};
use std::sync::{Arc, Mutex};

use thrift::TConfiguration;
use thrift::protocol::{TBinaryInputProtocol, TBinaryOutputProtocol};

use crate::wire::CliServiceSyncClient;
use crate::{Config, Error, Result, ServerError, transport};

/// Generated code reserves room for a list before it reads it, so a damaged length must be refused.
const MAX_LIST_LENGTH: usize = 1_000_000;

type Client = CliServiceSyncClient<
    TBinaryInputProtocol<Box<dyn Read + Send>>,
    TBinaryOutputProtocol<Box<dyn Write + Send>>,
>;

/// One socket, which a session shares with its operations. It carries one call at a time.
#[derive(Clone)]
pub struct Connection(Arc<Mutex<Option<Client>>>);

impl Connection {
    pub fn open(config: &Config) -> Result<Self> {
        let limits = TConfiguration::builder().max_container_size(Some(MAX_LIST_LENGTH)).build();
        let limits = limits.map_err(from_thrift)?;
        let channel = transport::open(config)?;
        let client = Client::new(
            TBinaryInputProtocol::with_config(channel.input, true, limits),
            TBinaryOutputProtocol::new(channel.output, true),
        );
        Ok(Self(Arc::new(Mutex::new(Some(client)))))
    }

    /// A call that fails below the server's own code leaves the stream at an unknown place, and may
    /// have taken effect. It ends the connection, so that nothing is sent twice or read out of step.
    pub fn call<T>(&self, call: impl FnOnce(&mut Client) -> thrift::Result<T>) -> Result<T> {
        let mut client = self.0.lock().map_err(|_| Error::Disconnected)?;
        let reply = call(client.as_mut().ok_or(Error::Disconnected)?).map_err(from_thrift);
        if matches!(reply, Err(Error::Transport(_) | Error::Protocol(_))) {
            *client = None;
        }
        reply
    }

    pub fn close(&self) {
        if let Ok(mut client) = self.0.lock() {
            *client = None;
        }
    }
}

fn from_thrift(error: thrift::Error) -> Error {
    use thrift::ApplicationErrorKind::{BadSequenceId, InvalidMessageType, WrongMethodName};
    match error {
        thrift::Error::Transport(error) => Error::Transport(error.message),
        thrift::Error::Protocol(error) => Error::Protocol(error.message),
        thrift::Error::Application(error) => match error.kind {
            BadSequenceId | InvalidMessageType | WrongMethodName => Error::Protocol(error.message),
            _ => ServerError::new(error.message, None, None).into(),
        },
        thrift::Error::User(error) => Error::Protocol(error.to_string()),
    }
}
