//! Uses the time before the first file is chosen.
//!
//! A browser compiles each Wasm function roughly when it is first called, and well only once it has been busy. That
//! takes as long as reading 200 MB. The page and its workers share the compiled code, so one of them can pay for all.

use hivesmith_engine::{Settings, design};

use super::pool::Pool;
use crate::protocol::{Outcome, Task};

/// Nothing rests on it, so a failure is left for a real job to meet and report.
pub async fn rehearse(pool: &Pool) -> Option<()> {
    let mut worker = pool.take().ok()?;
    let (Outcome::Survey(survey), _) = worker.run(&Task::Rehearse, &[], &drop).await.ok()? else {
        return None;
    };
    pool.give_back(worker);
    design(&survey, &Settings::default()).ok().map(drop)
}
