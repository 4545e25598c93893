use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use crate::Canceller;

/// One statement, without its `;`, and how to run it. A `&str` converts to one.
#[derive(Clone)]
pub struct Statement {
    pub(crate) text: String,
    pub(crate) overlay: BTreeMap<String, String>,
    pub(crate) server_timeout: Option<Duration>,
    pub(crate) canceller: Canceller,
}

impl Statement {
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            overlay: BTreeMap::new(),
            server_timeout: None,
            canceller: Canceller::default(),
        }
    }

    /// A setting for this statement only. Spark ignores these.
    #[must_use]
    pub fn setting(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.overlay.insert(key.into(), value.into());
        self
    }

    /// Has the server itself end the statement after this long, rounded up to a second.
    #[must_use]
    pub fn server_timeout(mut self, timeout: Duration) -> Self {
        self.server_timeout = Some(timeout);
        self
    }

    #[must_use]
    pub fn cancelled_by(mut self, canceller: &Canceller) -> Self {
        self.canceller = canceller.clone();
        self
    }
}

impl<T: AsRef<str> + ?Sized> From<&T> for Statement {
    fn from(text: &T) -> Self {
        Self::new(text.as_ref())
    }
}

/// The text may be a `SET` of a secret.
impl fmt::Debug for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Statement").field("overlay", &self.overlay.keys()).finish_non_exhaustive()
    }
}
