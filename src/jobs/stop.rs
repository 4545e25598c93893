//! Ends a job from outside.

use futures::channel::oneshot;

/// Held for as long as the job is wanted.
pub struct Switch(oneshot::Sender<()>);

pub enum Stop {
    /// The user wants what has been found so far.
    Cancelled,
    /// The switch was dropped, and nobody waits for the job.
    Abandoned,
}

impl Switch {
    pub fn with_signal() -> (Switch, impl Future<Output = Stop> + use<>) {
        let (sender, receiver) = oneshot::channel();
        // Not the bare receiver: `select!` takes one whose sender has gone for finished, and never polls it.
        (Switch(sender), async { receiver.await.map_or(Stop::Abandoned, |()| Stop::Cancelled) })
    }

    pub fn cancel(self) {
        self.0.send(()).ok();
    }
}
