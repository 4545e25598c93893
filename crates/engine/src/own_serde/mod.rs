//! A Maven project for a SerDe of the user's own, in which only the method that reads a record is left to write.
//!
//! The fields are those of the schema. The edits become mappings and transforms in the table's properties, which
//! the Java in `template/` follows.

mod java;
mod properties;

use serde::{Deserialize, Serialize};

use crate::archive::Archive;
use crate::design::Design;
use crate::edits::MixedKinds;
use crate::error::Error;
use crate::finding::{Finding, Severity};
use crate::plan::edited::converted_columns;
use crate::plan::{Placing, Plan, Request, SideFile, Step, Storage, Table};
use crate::settings::{Format, Settings, given};
use crate::survey::Survey;
use crate::target::Reach;
use crate::{Choice, import, render};
use java::Classes;

const SEQUENCE_FORMATS: (&str, &str) = (
    "org.apache.hadoop.mapred.SequenceFileInputFormat",
    "org.apache.hadoop.hive.ql.io.HiveSequenceFileOutputFormat",
);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OwnSerdeSettings {
    /// With its package. Without it, it is named after the table.
    pub class: Option<String>,
    /// The `Writable` in which a record comes. Without it, a line of text.
    pub record_class: Option<String>,
}

pub struct MavenProject {
    /// Of its folder and its jar.
    pub name: String,
    /// Each is named by its path in the project.
    pub files: Vec<SideFile>,
    pub findings: Vec<Finding>,
}

/// Fields that the user declares, such as `id bigint, tags array<string>` or one on each line, as an input.
pub fn declaration(fields: &str) -> String {
    let has_commas = fields.lines().any(|line| line.trim_end().ends_with([',', '<']));
    let line =
        |line: &str| if has_commas || line.trim().is_empty() { line.to_owned() } else { format!("{line},") };
    format!("CREATE TABLE records ({}\n)", Vec::from_iter(fields.lines().map(line)).join("\n"))
}

pub fn project(design: &Design, survey: &Survey, settings: &Settings) -> Result<MavenProject, Error> {
    if settings.engine.target().reach == Reach::Nowhere {
        return Err(Error::Usage(format!("{} loads no SerDe of your own", settings.engine.title())));
    }
    let classes = Classes::new(&settings.own_serde, &design.table)?;
    let mut findings = Vec::new();
    let script = script(design, survey, settings, &classes, &mut findings)?;
    let mut files = classes.files(&design.schema.fields)?;
    files.push(SideFile { name: "table.sql".to_owned(), content: script });
    Ok(MavenProject { name: classes.artifact, files, findings })
}

impl MavenProject {
    pub fn to_zip(&self) -> Result<Vec<u8>, Error> {
        let mut zip = Vec::new();
        let mut archive = Archive::new(&mut zip);
        for SideFile { name, content } in &self.files {
            let path = format!("{}/{name}", self.name);
            archive.add(&path, &mut |file| file.write_all(content.as_bytes()).map_err(Error::output))?;
        }
        archive.finish()?;
        Ok(zip)
    }
}

fn script(
    design: &Design,
    survey: &Survey,
    settings: &Settings,
    classes: &Classes,
    findings: &mut Vec<Finding>,
) -> Result<String, Error> {
    let existing =
        (!survey.ddl.is_empty()).then(|| import::find(&survey.ddl, settings, &mut Vec::new())).transpose()?;
    let mut settings =
        existing.as_ref().map_or_else(|| settings.clone(), |table| table.complete(settings, survey));
    settings.format = settings.format.filter(|format| matches!(format, Format::Parquet | Format::Orc));
    settings.options.serde = None;
    if settings.options.jars.is_empty() {
        settings.options.jars.push(format!("fill-in://the/folder/of/{}.jar", classes.artifact));
    }
    // The user's method decides what a field holds, so there are no kinds to tell apart.
    settings.edits.mixed_kinds = MixedKinds::Text;
    settings.edits.fields.iter_mut().for_each(|field| field.mixed_kinds = None);

    let class = classes.full_name();
    let request = Request {
        existing: existing.as_ref(),
        target: settings.engine.serde(&class).target,
        ..Request::new(survey, &settings)?
    };
    let placing = Placing::new(survey, request)?;
    let (mut columns, _) = converted_columns(&design.schema, survey, &settings.edits, findings)?;
    let properties = properties::for_columns(&mut columns, &design.schema, placing.source.target)?;
    let storage = Storage::Serde { class, properties };
    let mut table =
        Table::new(placing.source.table.clone(), columns.clone(), storage, placing.source.location.clone());
    if !classes.reads_text() && given(&settings.options.input_format).is_none() {
        table.formats = Some((SEQUENCE_FORMATS.0.to_owned(), SEQUENCE_FORMATS.1.to_owned()));
    }
    let mut plan = Plan { steps: vec![Step::Table(table)], columns, ..Plan::default() };
    placing.finish(&mut plan, &design.schema, survey, findings)?;

    let mut header = vec![
        "For Hive 2.3, 3.1 and 4. Made by Hivesmith.".to_owned(),
        "Every session needs the ADD JAR, before it first uses the table. Replace any fill-in place."
            .to_owned(),
    ];
    let open = findings.iter().filter(|finding| finding.severity != Severity::Note);
    header.extend(open.map(|finding| format!("Warning: {}", finding.summary())));
    Ok(render::restyled(render::script(&header, &plan.steps), &settings.options))
}
