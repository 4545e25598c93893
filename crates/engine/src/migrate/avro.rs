//! An Avro table gets a reader schema for its old files and the new ones.

use super::avro_view::Stored;
use super::diff::{alters_table, diff};
use super::merge::partners;
use super::{Method, Migrator, Stop};
use crate::avro::schema::AvroSchema;
use crate::avro::{Rename, Widened, widen_schema};
use crate::error::Error;
use crate::finding::Code;
use crate::import::{self, AVRO_SCHEMA, Declared, Imported, Member, Shape};
use crate::path::{Path, Segment};
use crate::plan::{self, Column, Plan, Request, Step, View};
use crate::render;
use crate::schema::Schema;
use crate::settings::Settings;
use crate::survey::Survey;

impl Migrator<'_> {
    pub(super) fn migrate_avro(&mut self, old: &Imported) -> Result<(), Stop> {
        let (fresh, schema) = self.plan_new_avro()?;
        let seen: Vec<Member> = schema.fields.iter().map(Member::of_field).collect();
        let mut settings = self.request.settings.clone();
        let kept = self.without_partition_keys(old, seen.clone());
        let clashing = seen.iter().filter(|member| kept.iter().all(|other| other.key != member.key));
        settings.avro.leave_out = clashing.map(|member| Path::default().child(member.key.clone())).collect();

        let own = self.schema_of(old)?;
        let lists_columns = old.table.avro_literal().or(old.table.avro_url()).is_none();
        let listed = lists_columns.then(|| old.columns());
        if let Some(listed) = &listed {
            respell(listed, &kept, &Path::default(), &mut settings.avro.renames);
        }
        let converted =
            fresh.avro_schema.as_deref().filter(|_| fresh.convert.is_some()).map(Survey::of_avro_schema);
        let widened = widen_schema(&own, converted.as_ref().unwrap_or(self.survey), &settings)?;
        let former = self.alone(&own)?;
        let before = listed.unwrap_or_else(|| members(&former.columns));
        self.columns = members(&widened.columns);
        self.changes = diff(&before, &self.columns, &kept);
        if !widened.conflicts.is_empty() {
            self.findings.extend(widened.conflicts);
            let message = "No one schema reads both the table's files and the new ones. Make a table over \
                           all the files, which converts them or groups them.";
            return Err(Stop::blocked(Code::Migration, message));
        }
        self.findings.extend(widened.warnings);
        let fresh_alone = self.alone(fresh.avro_schema.as_deref().unwrap_or(&own))?;
        let stored = Stored { before: &former.columns, after: &widened.columns, fresh: &fresh_alone.columns };
        let view = old.has_view().then(|| self.widened_view(old, &stored, &fresh)).transpose()?;
        self.plan.convert = fresh.convert;
        self.plan.steps.extend(fresh.steps.iter().filter(|step| matches!(step, Step::Set { .. })).cloned());
        let is_unchanged = widened.was_enough
            && !alters_table(&self.changes)
            && !lists_columns
            && settings.avro.schema_url.is_none();
        if is_unchanged && !self.moves(old) {
            self.add_new_partitions(old);
            return Ok(());
        }
        self.set_schema(old, &widened.text, view)
    }

    /// The table that the new files would get on their own.
    pub(super) fn plan_new_avro(&mut self) -> Result<(Plan, Schema), Error> {
        let mut settings = Settings { format: None, ..self.request.settings.clone() };
        (settings.avro.schema_url, settings.avro.table_per_group) = (None, false);
        let mut findings = Vec::new();
        let planned = plan::avro::plan(
            self.survey,
            &Request { settings: &settings, ..self.request.clone() },
            &mut findings,
        )?;
        findings
            .retain(|finding| matches!(finding.code, Code::NeedsConversion | Code::Conflict | Code::Stray));
        self.findings.extend(findings.into_iter().map(|finding| finding.fix(None)));
        Ok(planned)
    }

    fn alone(&self, schema: &str) -> Result<Widened, Error> {
        widen_schema(
            schema,
            &Survey::default(),
            &Settings { engine: self.request.target.engine, ..Settings::default() },
        )
    }

    fn schema_of(&self, old: &Imported) -> Result<String, Stop> {
        if let Some(text) = old.avro_schema(self.survey) {
            return Ok(text.to_owned());
        } else if let Some(url) = old.table.avro_url() {
            let name = url.rsplit('/').next().unwrap_or(url);
            return Err(Stop::blocked(
                Code::Migration,
                &format!(
                    "The table's schema is at {url}. Add that file to the input, under its name {name}."
                ),
            ));
        }
        Ok(import::schema(&old.columns()).to_avsc(&old.table_name.name))
    }

    fn set_schema(&mut self, old: &Imported, text: &str, view: Option<View>) -> Result<(), Stop> {
        let schema = AvroSchema::parse(text).map_err(Error::Usage)?;
        let request = Request { location: self.location_of(old), ..self.request.clone() };
        let mut properties = vec![plan::avro::schema_property(
            &schema,
            &old.table_name,
            &request,
            &mut self.plan,
            &mut self.findings,
        )?];
        self.plan.avro_schema = Some(format!("{:#}\n", schema.to_json()));
        let is_schema = |(key, _): &(String, String)| AVRO_SCHEMA.contains(&key.as_str());
        // Each partition has its own copy of the SerDe's properties, which no ALTER of the table reaches.
        let partitions_hold_schema =
            !old.table.partition_columns.is_empty() && old.table.storage.options.iter().any(is_schema);
        if partitions_hold_schema || self.moves(old) {
            let mut new = old.table.clone();
            new.columns.clear();
            new.storage.options.retain(|option| !is_schema(option));
            new.properties.retain(|property| !is_schema(property));
            new.properties.extend(properties);
            return self.recreate(old, new, view);
        }
        if old.table.avro_literal().is_some() && properties[0].0 != AVRO_SCHEMA[0] {
            properties.push((AVRO_SCHEMA[0].to_owned(), "none".to_owned()));
        }
        let set = render::property_list("SET TBLPROPERTIES", &properties).unwrap_or_default();
        self.plan.steps.push(Step::Statement(format!("ALTER TABLE {} {set}", old.table_name)));
        view.into_iter().for_each(|view| self.put_view(view, &old.keys()));
        self.took(Method::Properties);
        self.add_new_partitions(old);
        Ok(())
    }
}

fn members(columns: &[Column]) -> Vec<Member> {
    columns.iter().map(Member::of_column).collect()
}

/// Hive prints and writes names in lower case, and Avro matches them exactly, so a column needs both spellings.
fn respell(old: &[Member], new: &[Member], parent: &Path, renames: &mut Vec<Rename>) {
    for (member, partner) in old.iter().zip(partners(old, new, true)) {
        let Some(partner) = partner.map(|index| &new[index]) else { continue };
        if let (Segment::Key(to), true) = (&partner.key, partner.key != member.key) {
            renames.push(Rename { from: parent.child(member.key.clone()), to: to.clone() });
        }
        respell_inside(&member.declared, &partner.declared, &parent.child(partner.key.clone()), renames);
    }
}

fn respell_inside(old: &Declared, new: &Declared, path: &Path, renames: &mut Vec<Rename>) {
    match (&old.shape, &new.shape) {
        (Shape::Struct(old), Shape::Struct(new)) => respell(old, new, path, renames),
        (Shape::Array(old), Shape::Array(new)) => {
            respell_inside(old, new, &path.child(Segment::Element), renames)
        }
        (Shape::Map(_, old), Shape::Map(_, new)) => {
            respell_inside(old, new, &path.child(Segment::AnyKey), renames)
        }
        _ => {}
    }
}
