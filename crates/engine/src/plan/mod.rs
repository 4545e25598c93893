//! Schema to plan: the tables and views that read the user's files on one engine.

mod column;
mod columnar;
pub(crate) mod json;
mod placing;
mod steps;
mod table_name;

pub use column::{Column, SqlType};
pub(crate) use placing::Placing;
pub use steps::{Plan, SideFile, Step, Storage, Table, View};
pub use table_name::TableName;

use crate::error::Error;
use crate::folders;
use crate::settings::Settings;
use crate::survey::Survey;
use crate::target::Target;

/// The settings, checked and with their defaults filled in.
pub(crate) struct Request<'a> {
    pub settings: &'a Settings,
    pub target: &'static Target,
    /// What the user will query, whether it turns out to be a table or a view.
    pub table: TableName,
    pub location: Option<String>,
    /// The keys of `key=value` folders, in lower case. A table's own columns should have other names.
    pub partition_keys: Vec<String>,
    pub partitions_have_subfolders: bool,
}

impl<'a> Request<'a> {
    pub fn new(survey: &Survey, settings: &'a Settings) -> Result<Request<'a>, Error> {
        let given = |text: &'a Option<String>| text.as_deref().map(str::trim).filter(|text| !text.is_empty());
        let table = match given(&settings.table) {
            Some(name) => TableName::parse(name)?,
            None => TableName::after(folders::name(&survey.inputs(), given(&settings.location))),
        };
        Ok(Request {
            settings,
            target: settings.engine.target(),
            table,
            location: given(&settings.location).map(str::to_owned),
            partition_keys: Vec::new(),
            partitions_have_subfolders: false,
        })
    }
}
