//! What surrounds every planner: the layout of the folders before it, and partitions and a copy after it.

use super::{Plan, Request, TableName, columnar};
use crate::error::Error;
use crate::finding::Finding;
use crate::folders::{self, Folders, Layout};
use crate::schema::Schema;
use crate::settings::Format;
use crate::survey::Survey;

pub struct Placing<'a> {
    /// What the planner is asked for: the table over the files as they lie.
    pub source: Request<'a>,
    /// What the user queries. It is the copy, if there is one.
    pub table: TableName,
    layout: Layout,
    copy: Option<Format>,
}

impl<'a> Placing<'a> {
    pub fn new(survey: &Survey, request: Request<'a>) -> Result<Placing<'a>, Error> {
        let layout = Layout::find(&survey.data_files(), &request)?;
        let copy = columnar::format(request.settings);
        let table = request.table.clone();
        let source = Request {
            table: if copy.is_some() { table.with_suffix("source") } else { table.clone() },
            location: layout.locate(&layout.root),
            partition_keys: layout.folder_keys(),
            partitions_have_subfolders: layout.has_subfolders,
            ..request
        };
        Ok(Placing { source, table, layout, copy })
    }

    pub fn finish(
        &self,
        plan: &mut Plan,
        schema: &Schema,
        survey: &Survey,
        findings: &mut Vec<Finding>,
    ) -> Result<Folders, Error> {
        super::options::apply(plan, &self.source, findings)?;
        let folders = folders::apply(plan, &self.layout, schema, survey, &self.source, findings);
        if let Some(format) = self.copy {
            let source = columnar::Source { request: &self.source, schema };
            columnar::add_copy(plan, &self.table, format, &source, findings)?;
        }
        Ok(folders)
    }
}

/// An Avro table whose fields give way to the partition keys, where the engine reads them under another name.
pub fn avro_beside_keys(
    survey: &Survey,
    request: &Request,
    findings: &mut Vec<Finding>,
) -> Result<(Plan, Schema), Error> {
    let known = findings.len();
    let (plan, schema) = super::avro::plan(survey, request, findings)?;
    let (renames, mut notes): (Vec<_>, Vec<_>) =
        folders::make_room(&schema, &request.partition_keys).into_iter().unzip();
    if renames.is_empty() || plan.convert.is_some() {
        return Ok((plan, schema));
    }
    let mut settings = request.settings.clone();
    settings.avro.renames.extend(renames);
    let renamed = super::avro::plan(survey, &Request { settings: &settings, ..request.clone() }, &mut notes)?;
    if renamed.0.convert.is_some() {
        return Ok((plan, schema));
    }
    findings.splice(known.., notes);
    Ok(renamed)
}
