//! The passes over the data, as futures that run on workers. Dropping one ends its workers, so no reply to an
//! abandoned job can ever arrive.

mod conversion;
mod pool;
mod survey;
mod tracker;

pub use conversion::convert;
pub use pool::Pool;
pub use survey::survey;
pub use tracker::{Progress, Tracker};
