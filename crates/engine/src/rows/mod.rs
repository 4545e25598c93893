//! Records as values, and what a table makes of them: for the preview, for exact counts, and for conversion.

mod build;
pub(crate) mod cast;
mod count;
mod number;
mod preview;
mod read;
mod shape;
mod size;
pub(crate) mod time;
mod value;

pub(crate) use build::json_records;
pub use count::{Answer, Counter, Question};
pub(crate) use number::{Number, Rounding};
pub use preview::{PREVIEW_ROWS, Preview};
pub use read::{Record, first_records, for_each_record};
pub use shape::{Misfit, shape};
pub use size::Size;
pub use value::Value;
