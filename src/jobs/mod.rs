//! The passes over the data, as futures that run on workers. Dropping one ends its workers, so no reply to an
//! abandoned job can ever arrive.

mod pass;
mod pool;
mod profile_rows;
mod queue;
mod rehearse;
mod relay;
mod stop;
mod survey;
mod tracker;

pub use pass::{Answer, Pass};
pub use pool::{Pool, out_of_turn};
pub use profile_rows::profile_rows;
pub use rehearse::rehearse;
pub use stop::{Stop, Switch};
pub use survey::survey;
pub use tracker::{Progress, Tracker};
