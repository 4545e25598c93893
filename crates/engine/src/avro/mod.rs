//! Avro: its schemas and files, how its versions resolve, and the one schema that reads them all.
//!
//! Files become an [`AvroSurvey`], and that a list of versions. `unify` lays the versions over each other,
//! `reader` writes the result as a schema, and `compat` judges whether an engine reads the files through it.

mod age;
pub(crate) mod compat;
pub(crate) mod container;
pub(crate) mod datum;
mod history;
pub(crate) mod lint;
pub(crate) mod reader;
pub(crate) mod schema;
mod settings;
mod stand_in;
pub(crate) mod survey;
mod table;
pub(crate) mod unify;
pub(crate) mod versions;

pub use container::BlockCodec;
pub use history::{Cell, Cure, Edition, Fault, GridRow, History, Mode, Verdict};
pub use schema::is_name;
pub use settings::{AvroSettings, Rename};
pub(crate) use stand_in::StandIn;
pub use survey::AvroSurvey;
pub use table::{Widened, import_schema, widen_schema};
