//! Turns JSON and Avro files into DDL that Hive and Spark read back whole.
//!
//! A [`Surveyor`] reads the inputs into a [`Survey`], and [`design`] turns that into a script:
//!
//! ```
//! use hivesmith_engine::{Input, Part, Settings, Surveyor, design};
//!
//! let file: &[u8] = br#"{"id": 7, "tags": ["a"]}"#;
//! let input = Input { index: 0, label: "items.json".into(), path: Some("items.json".into()) };
//! let settings = Settings { location: Some("/data/items".into()), ..Settings::default() };
//!
//! let mut surveyor = Surveyor::new(settings.read.clone());
//! surveyor.read(&Part::whole(input), &file, &mut |_| {})?;
//! let script = design(&surveyor.survey(), &settings)?.script;
//! assert!(script.contains("`tags` array<string>"));
//! # Ok::<(), hivesmith_engine::Error>(())
//! ```
//!
//! The engine does no I/O and knows no clocks or threads: its caller supplies readers and sinks.

mod archive;
pub mod avro;
pub mod bigquery;
mod choice;
pub mod cluster;
pub mod convert;
mod design;
pub mod edits;
mod error;
mod explain;
mod export;
mod finding;
pub mod folders;
mod import;
mod infer;
pub mod input;
pub mod limits;
pub mod migrate;
mod outline;
pub mod own_serde;
mod path;
pub mod plan;
pub mod profile;
pub mod project;
pub mod render;
pub mod rows;
mod scan;
pub mod schema;
mod settings;
mod sorting;
pub mod spreadsheet;
mod survey;
pub mod target;
pub mod wording;

pub use choice::Choice;
pub use design::{Design, design};
pub use error::Error;
pub use finding::{Code, Finding, Fix, Location, Severity};
pub use input::{Input, Part, Source};
pub use outline::{Offers, Row};
pub use path::{Path, PathError, Segment};
pub use settings::{Conversion, Format, InputKind, ReadOptions, Settings};
pub use survey::{Survey, Surveyor, Watch};
pub use target::Engine;
