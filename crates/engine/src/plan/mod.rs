//! Schema to plan: the tables and views that read the user's files on one engine.

pub(crate) mod avro;
mod column;
mod columnar;
mod columnar_types;
pub(crate) mod edited;
pub(crate) mod json;
pub(crate) mod only_ddl;
mod options;
mod placing;
mod steps;
mod table_name;

pub use column::{Column, SqlType};
pub(crate) use columnar_types::{plain_name, without_unions};
pub use options::TableOptions;
pub(crate) use options::{apply as add_options, resource};
pub(crate) use placing::{Placing, avro_beside_keys};
pub use steps::{Plan, SideFile, Step, Storage, Table, View};
pub use table_name::TableName;

use crate::error::Error;
use crate::folders;
use crate::import::Imported;
use crate::settings::{Settings, given};
use crate::survey::Survey;
use crate::target::Target;

/// The settings, checked and with their defaults filled in.
#[derive(Clone)]
pub(crate) struct Request<'a> {
    pub settings: &'a Settings,
    pub target: &'static Target,
    /// What the user will query, whether it turns out to be a table or a view.
    pub table: TableName,
    pub location: Option<String>,
    /// The keys of `key=value` folders, in lower case. A table's own columns should have other names.
    pub partition_keys: Vec<String>,
    pub partitions_have_subfolders: bool,
    /// The table whose statement stands in for data.
    pub existing: Option<&'a Imported>,
}

impl<'a> Request<'a> {
    pub fn new(survey: &Survey, settings: &'a Settings) -> Result<Request<'a>, Error> {
        let table = match given(&settings.table) {
            Some(name) => TableName::parse(name)?,
            None => TableName::after(folders::name(&survey.inputs(), given(&settings.location))),
        };
        let database = given(&settings.options.database).map(TableName::database).transpose()?;
        let table = TableName { database: table.database.or(database), ..table };
        let serde = given(&settings.options.serde).filter(|_| !survey.is_avro());
        Ok(Request {
            settings,
            target: serde.map_or(settings.engine.target(), |name| settings.engine.serde(name).target),
            table,
            location: given(&settings.location).map(str::to_owned),
            partition_keys: Vec::new(),
            partitions_have_subfolders: false,
            existing: None,
        })
    }
}
