use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::connection::Connection;
use crate::wire::{self, TCliServiceSyncClient};
use crate::{Config, Result};

/// Stops a statement from another thread: see [`Statement::cancelled_by`](crate::Statement::cancelled_by).
///
/// It can serve several statements in turn. Once it is used, the later ones are not sent at all.
#[derive(Clone, Default)]
pub struct Canceller(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    is_cancelled: bool,
    running: Option<(Arc<Config>, wire::OperationHandle)>,
}

impl Canceller {
    /// Tells the server over a new connection, as the session's own may be waiting for an answer. If
    /// that fails, or the statement is still being compiled, its next poll or fetch stops it.
    pub fn cancel(&self) -> Result<()> {
        let running = {
            let mut state = self.state();
            state.is_cancelled = true;
            state.running.take()
        };
        let Some((config, handle)) = running else { return Ok(()) };
        let request = wire::OperationRequest::new(handle);
        Connection::open(&config)?.call(|client| client.cancel_operation(request))?.status.check()
    }

    pub fn is_cancelled(&self) -> bool {
        self.state().is_cancelled
    }

    pub(crate) fn watch(&self, running: Option<(Arc<Config>, wire::OperationHandle)>) {
        self.state().running = running;
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Canceller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Canceller").field("is_cancelled", &self.is_cancelled()).finish_non_exhaustive()
    }
}
