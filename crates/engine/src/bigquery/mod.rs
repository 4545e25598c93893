//! BigQuery: its schemas as a source, any source as a BigQuery table, and the Hive DDL that reaches that table.
//!
//! Every source becomes a [`Definition`] that BigQuery can hold. The script, the schema file, the `CREATE TABLE`
//! and the converted records are all made from it, so they cannot disagree.

mod avro;
mod create;
mod definition;
mod diff;
mod draft;
mod field;
mod fit;
mod from_data;
mod from_schema;
mod handler;
mod kind;
mod layout;
mod load;
mod outline;
mod query;
mod reference;
mod report;
mod reshape;
mod script;
mod settings;
mod sniff;
mod type_map;
mod view;

pub use definition::{Definition, Partitioning};
pub use diff::{Change, Diff, Remedy};
pub(crate) use draft::{completed, draft, reshaping};
pub use field::{Field, Mode};
pub(crate) use from_data::for_avro_records;
pub use handler::Handler;
pub use kind::Kind;
pub use query::{Comparison, Filter, Parameter, Query};
pub use reference::{Part, TableReference, check_temp_path};
pub(crate) use reshape::Reshaping;
pub use settings::{BigQuerySettings, PartitionUnit, WriteMethod};
pub(crate) use sniff::is_schema;
pub use type_map::{TYPE_CHOICES, TypeRow};

/// The BigQuery side of a design.
#[derive(Clone, Debug, PartialEq)]
pub struct BigQuery {
    pub handler: Handler,
    /// A part that nobody gave is a placeholder.
    pub reference: TableReference,
    pub definition: Definition,
    /// The source is BigQuery's own schema, and not data to be put there.
    pub is_imported: bool,
}
