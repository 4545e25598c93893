//! Schema to plan: the tables and views that read the user's files on one engine.

mod column;
pub(crate) mod json;
mod steps;
mod table_name;

pub use column::{Column, SqlType};
pub use steps::{Plan, SideFile, Step, Storage, Table, View};
pub use table_name::TableName;

use crate::error::Error;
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
}

impl<'a> Request<'a> {
    pub fn new(survey: &Survey, settings: &'a Settings) -> Result<Request<'a>, Error> {
        let given = |text: &'a Option<String>| text.as_deref().map(str::trim).filter(|text| !text.is_empty());
        let table = match given(&settings.table) {
            Some(name) => TableName::parse(name)?,
            None => TableName::after(
                survey.inputs().first().and_then(|input| input.chosen_name()).unwrap_or_default(),
            ),
        };
        Ok(Request {
            settings,
            target: settings.engine.target(),
            table,
            location: given(&settings.location).map(str::to_owned),
        })
    }
}
