//! A statement with no data beside it. Its columns go to the planners as any schema does.

use super::json_reader::for_view;
use super::table::set;
use super::{DeclaredTable, FileFormat, Imported, Member, schema};
use crate::avro::import_schema;
use crate::error::Error;
use crate::finding::{Code, Finding};
use crate::folders;
use crate::path::Path;
use crate::plan::json::{Reading, plan_again};
use crate::plan::{self, Column, Plan, Request, Step, Storage, Table};
use crate::profile::Profile;
use crate::schema::Schema;
use crate::settings::{Format, Settings, given};
use crate::survey::Survey;
use crate::target::{Engine, JsonStorage, Target};

impl Imported {
    /// Whether the inputs hold more than the table's own schema.
    pub fn has_new_data(&self, survey: &Survey) -> bool {
        let own_files =
            usize::from(self.table.avro_literal().is_none() && self.avro_schema(survey).is_some());
        survey.inputs().len() > survey.ddl.len() + own_files
    }

    /// The settings, with what the statement says wherever the user said nothing.
    pub fn complete(&self, settings: &Settings, survey: &Survey) -> Settings {
        let mut settings = settings.clone();
        settings.table = Some(self.outer.as_ref().map_or(&self.name, |outer| &outer.name).to_string());
        let over_files = self.source.as_deref().filter(|_| self.has_new_data(survey)).unwrap_or(self);
        settings.location =
            given(&settings.location).or(over_files.table.known_location()).map(str::to_owned);
        if let (Some(Format::Parquet), FileFormat::Parquet) | (Some(Format::Orc), FileFormat::Orc) =
            (settings.format, self.table.format())
        {
            settings.format = settings.format.filter(|_| !settings.partition_by.is_empty());
        }
        if self.has_new_data(survey) {
            // No other engine can have made such a table, or can change it.
            settings.engine =
                if self.table.storage.provider.is_some() { Engine::Spark } else { settings.engine };
            let partition = folders::chosen_partition(&survey.data_files(), settings.location.as_deref());
            settings.folders.under = settings.folders.under.or(partition.filter(|_| !self.keys().is_empty()));
        }
        settings
    }

    /// No planner knows its storage, so its own statement is written again.
    pub fn is_restated(&self, settings: &Settings) -> bool {
        (!self.reads_input() || self.table.has_foreign_serde())
            && !matches!(settings.format, Some(Format::Json | Format::Avro))
            && given(&settings.options.serde).is_none()
    }

    /// A storage handler keeps its data elsewhere.
    pub fn needs_no_location(&self, settings: &Settings) -> bool {
        self.is_restated(settings) && self.table.storage.handler.is_some()
    }

    pub fn plan(
        &self,
        survey: &Survey,
        request: &Request,
        findings: &mut Vec<Finding>,
    ) -> Result<(Plan, Schema), Error> {
        let columns = match self.avro_schema(survey) {
            Some(text) => import_schema(text)?.fields.iter().map(Member::of_field).collect(),
            None => self.columns(),
        };
        if let Some(url) = self.table.avro_url().filter(|_| self.avro_schema(survey).is_none()) {
            let message =
                format!("The table's schema is at {url}. Add that file to the input, under the same name.");
            if columns.is_empty() {
                return Err(Error::Usage(message));
            }
            findings.push(Finding::warning(
                Code::Imported,
                message + " The column list lacks the capitals of its names.",
            ));
        }
        if let Some(outer) = &self.outer {
            let message = format!(
                "The view {} makes edits, which were not imported. A project file keeps them.",
                outer.name.name
            );
            findings.push(Finding::warning(Code::Imported, message));
        }
        let is_avro = self.table.format() == FileFormat::Avro;
        let (mut plan, schema) = match request.settings.format {
            _ if self.is_restated(request.settings) => {
                return Ok((stand_in(&columns, request), schema(&columns)));
            }
            Some(Format::Json) => self.plan_json(columns, request, findings)?,
            format if is_avro || format == Some(Format::Avro) => {
                let exported = || schema(&columns).to_avsc(&self.name.name);
                let text = self.avro_schema(survey).map_or_else(exported, str::to_owned);
                plan::avro::plan(&Survey::of_avro_schema(&text), request, findings)?
            }
            _ => self.plan_json(columns, request, findings)?,
        };
        if matches!(
            (request.settings.format, self.holds_json(), is_avro),
            (Some(Format::Json), false, _) | (Some(Format::Avro), _, false)
        ) {
            let message = "The table is for files of another format than the old table's. Give it a \
                           location of its own.";
            findings.extend(
                (request.location.as_deref() == self.table.known_location())
                    .then(|| Finding::warning(Code::Imported, message)),
            );
        } else {
            self.carry_properties(&mut plan);
        }
        Ok((plan, schema))
    }

    fn plan_json(
        &self,
        mut columns: Vec<Member>,
        request: &Request,
        findings: &mut Vec<Finding>,
    ) -> Result<(Plan, Schema), Error> {
        let (profile, mut own) = (Profile::default(), Vec::new());
        let mut reading = self.reading();
        if reading == Reading::Documents && request.target.json.document_option.is_none() {
            let message =
                "The old table reads each file as one document. This one needs a record on each line.";
            findings.push(Finding::warning(Code::Imported, message));
            reading = Reading::Lines;
        }
        let edited = |columns: &[Member]| {
            plan::edited::as_read(&schema(columns), &request.settings.edits, request.target.json.reads_unions)
        };
        let mut plan = plan_again(&edited(&columns), &profile, reading, request, &mut own)?;
        if plan.steps.iter().any(|step| matches!(step, Step::View(_))) && reading == Reading::Lines {
            for_view(&mut columns, self.table.has_own_time_formats());
            plan = plan_again(&edited(&columns), &profile, reading, request, &mut Vec::new())?;
        }
        findings.extend(own.into_iter().filter(|finding| finding.code != Code::ThinEvidence));
        findings.extend(self.table.dead_serde(request.target.engine));
        let is_exact = request.target.json.storage == JsonStorage::UsingJson || plan.steps.len() > 1;
        if is_exact && self.holds_json() && !self.has_view() && self.table.ignores_key_case() {
            let message = "The old table takes keys in any letter case, and this one only as the columns \
                           spell them. Check the names against the files.";
            findings.push(Finding::warning(Code::Imported, message));
        }
        Ok((plan, schema(&columns)))
    }

    fn carry_properties(&self, plan: &mut Plan) {
        let carry = |from: &[(String, String)], to: &mut Vec<(String, String)>| {
            let is_new = |(key, _): &&(String, String)| {
                !key.starts_with("avro.schema.")
                    && !key.eq_ignore_ascii_case("path")
                    && to.iter().all(|(own, _)| own != key)
            };
            to.extend(Vec::from_iter(from.iter().filter(is_new).cloned()));
        };
        for step in &mut plan.steps {
            let Step::Table(table) = step else { continue };
            carry(&self.table.own_properties(), &mut table.properties);
            match (&mut table.storage, &self.table.storage.provider) {
                (Storage::Serde { properties, .. }, None)
                | (Storage::Using { options: properties, .. }, Some(_)) => {
                    carry(&self.table.storage.options, properties);
                }
                _ => {}
            }
        }
    }

    /// Puts the table's own statement in the place of the stand-in that the passes worked on.
    pub fn restate(&self, plan: &mut Plan, target: &Target) {
        let Some(step) = plan.steps.iter_mut().find(|step| matches!(step, Step::Table(_))) else { return };
        let Step::Table(planned) = &*step else { return };
        let mut table = DeclaredTable { location: planned.location.clone(), ..self.table.clone() };
        planned.properties.iter().for_each(|(key, value)| set(&mut table.properties, key, value));
        if matches!(table.format(), FileFormat::Parquet | FileFormat::Orc) && !target.tables.has_own_columnar
        {
            table.storage.stored_as =
                table.storage.provider.take().map(|name| name.to_uppercase()).or(table.storage.stored_as);
        }
        *step = Step::Statement(table.create(&planned.name));
    }
}

fn stand_in(columns: &[Member], request: &Request) -> Plan {
    let columns: Vec<Column> = columns.iter().map(|column| column.column(&Path::default())).collect();
    let storage = Storage::StoredAs("TEXTFILE");
    let table = Table::new(request.table.clone(), columns.clone(), storage, request.location.clone());
    Plan { steps: vec![Step::Table(table)], columns, ..Plan::default() }
}
