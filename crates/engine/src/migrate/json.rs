//! A table of JSON files, or a view over their lines. Hive cannot `ALTER` the former, so it is made again.

use hashbrown::HashSet;

use super::diff::{alters_table, diff};
use super::merge::Merger;
use super::spelling::{MOST_RESPELLED, as_respelled, respell, unseen_keys};
use super::{Method, Migrator, Stop};
use crate::finding::{Code, Finding};
use crate::import::{self, Declared, DeclaredTable, Imported, Member, Shape};
use crate::path::{Path, Segment};
use crate::plan::json::{Reading, plan_again};
use crate::plan::{Column, Plan, Request, SqlType, Step, Table, View};
use crate::profile::Profile;
use crate::target::{Names, Position};
use crate::wording::listed;

impl Migrator<'_> {
    pub(super) fn migrate_json(&mut self, old: &Imported) -> Result<(), Stop> {
        let mut seen = self.new_fields()?;
        old.view.iter().for_each(|view| as_respelled(&mut seen, &view.respelled));
        let seen = self.without_partition_keys(old, seen);
        let (mut before, reading) = (old.columns(), old.reading());
        if old.table.has_foreign_serde() && seen.iter().all(|field| matches!(field.key, Segment::Position(_)))
        {
            // OpenX reads a record that is an array by position.
            before
                .iter_mut()
                .zip(0..)
                .for_each(|(column, position)| column.key = Segment::Position(position));
        }
        let request =
            Request { target: old.table.json_reader(self.request.target.engine), ..self.request_for(old) };
        let is_raw = matches!(reading, Reading::RawLines { .. });
        let mut merger = Merger {
            ignores_case: !is_raw && old.table.ignores_key_case(),
            has_own_time_formats: old.table.has_own_time_formats(),
            reads_zones: request.target.json.times.reads_zones,
            knows_time_forms: is_raw,
            ..Merger::default()
        };
        let mut merged = merger.members(&before, &seen, &Path::default());
        self.findings.extend(merger.unproven.iter().map(|path| {
            let message =
                "It keeps its type. The scan cannot tell whether every new value fits, so check some rows.";
            Finding::warning(Code::Migration, message).at(path)
        }));

        let profile = &self.survey.json;
        let mut findings = Vec::new();
        let as_read = old.table.as_its_reader_sees(&merged);
        let mut plan = plan_again(&import::schema(&as_read), profile, reading, &request, &mut findings)?;
        let becomes_raw = !is_raw && reads_raw_lines(&plan);
        if becomes_raw {
            import::for_view(&mut merged, merger.has_own_time_formats);
            findings.retain(|finding| finding.code == Code::RawView);
            let raw = Reading::RawLines { drops_broken_lines: false };
            plan = plan_again(&import::schema(&merged), profile, raw, &request, &mut findings)?;
            findings
                .retain(|finding| finding.code != Code::RawView || finding.severity != crate::Severity::Note);
        }
        findings.retain(|finding| finding.code != Code::ThinEvidence);
        self.findings.extend(findings);
        self.plan.convert = plan.convert;

        let (table, mut view) = table_and_view(&plan)?;
        if let Some(view) = view.as_mut().filter(|_| is_raw || becomes_raw) {
            keep_names(view, &before, old, &request);
            plan.columns = view.select.iter().map(|(column, _)| column.clone()).collect();
        }
        let mut after = as_planned(if becomes_raw { &merged } else { &as_read }, &plan.columns);
        old.table.apply_mappings(&mut after);
        (self.changes, self.columns) = (diff(&before, &after, &seen), after.clone());
        if plan.columns.last().is_some_and(|column| column.source == Path::default()) {
            return Err(Stop::blocked(
                Code::Migration,
                "The metastore cannot hold a view of all the columns, and none may be dropped.",
            ));
        }
        match view {
            Some(view) if is_raw => self.replace_view(old, view, &request),
            mut view if becomes_raw => {
                let mut unseen = if merger.ignores_case { unseen_keys(&before, &seen) } else { Vec::new() };
                let respelled = Vec::from_iter(
                    unseen.extract_if(.., |(_, is_safe)| *is_safe).take(MOST_RESPELLED).map(|(key, _)| key),
                );
                require_spellings(unseen)?;
                view.iter_mut().for_each(|view| respell(view, &respelled));
                self.recreate(old, old.table.as_raw_lines(), view)
            }
            view => {
                let mut new = DeclaredTable { columns: after, ..old.table.clone() };
                self.findings.extend(new.dead_serde(request.target.engine));
                new.take_reader_of(&table, request.target);
                if merger.ignores_case && !new.ignores_key_case() {
                    require_spellings(unseen_keys(&before, &seen))?;
                }
                self.change_table(old, new, view)
            }
        }
    }

    fn replace_view(&mut self, old: &Imported, mut view: View, request: &Request) -> Result<(), Stop> {
        let schema = import::schema(&old.columns());
        let (_, former) = table_and_view(&plan_again(
            &schema,
            &Profile::default(),
            old.reading(),
            request,
            &mut Vec::new(),
        )?)?;
        let text = |view: &View| {
            (Vec::from_iter(view.select.iter().map(|(_, text)| text.clone())), view.clauses.clone())
        };
        if former.is_none_or(|former| text(&former) != text(&view)) {
            respell(&mut view, old.view.as_ref().map_or(&[], |former| &former.respelled));
            self.put_view(View { from: old.table_name.clone(), ..view }, &old.keys());
            self.took(Method::View);
        }
        self.add_new_partitions(old);
        Ok(())
    }

    fn change_table(&mut self, old: &Imported, new: DeclaredTable, view: Option<View>) -> Result<(), Stop> {
        let has_same_reader = new.storage == old.table.storage && new.properties == old.table.properties;
        let is_spark_table = new.storage.provider.is_some();
        if has_same_reader
            && (is_spark_table || !alters_table(&self.changes))
            && self.alter(old, &new.columns)
        {
            return Ok(());
        }
        self.recreate(old, new, view)
    }
}

/// Keys that would be read in one letter case only, and in old files may have another.
fn require_spellings(unseen: Vec<(String, bool)>) -> Result<(), Stop> {
    if unseen.is_empty() {
        return Ok(());
    }
    let message = format!(
        "The table would read keys in their exact letter case, and the new data does not show that of {}. \
         Add an old file that has them to the input.",
        listed(&Vec::from_iter(unseen.into_iter().map(|(key, _)| key)))
    );
    Err(Stop::blocked(Code::Migration, &message))
}

pub(super) fn table_and_view(plan: &Plan) -> Result<(Table, Option<View>), Stop> {
    let table =
        plan.steps.iter().find_map(|step| if let Step::Table(table) = step { Some(table) } else { None });
    let view = plan.steps.iter().find_map(|step| if let Step::View(view) = step { Some(view) } else { None });
    Ok((
        table.ok_or_else(|| Stop::blocked(Code::Migration, "No table can read the new data."))?.clone(),
        view.cloned(),
    ))
}

fn reads_raw_lines(plan: &Plan) -> bool {
    let filters_lines = |view: &View| view.clauses.iter().any(|clause| clause.contains(" RLIKE "));
    plan.steps.iter().any(|step| matches!(step, Step::View(view) if filters_lines(view)))
}

/// The planner names columns after their keys, and a new key must not take the name of an old column.
fn keep_names(view: &mut View, before: &[Member], old: &Imported, request: &Request) {
    let mut names = Names::new(request.target.names, Position::Column);
    old.keys().iter().for_each(|key| drop(names.claim(&key.queried)));
    for (index, (column, _)) in view.select.iter_mut().enumerate() {
        column.name = names.claim(before.get(index).map_or(&column.name, |old| &old.name));
    }
}

/// The members as the plan has them, with what only a declaration holds: comments, and types such as `char(2)`.
fn as_planned(members: &[Member], columns: &[Column]) -> Vec<Member> {
    let key = |column: &Column| column.source.segments().last().cloned();
    let planned: HashSet<Segment> = columns.iter().filter_map(key).collect();
    let kept = members.iter().filter(|member| planned.contains(&member.key));
    let member = |(member, column): (&Member, &Column)| Member {
        name: column.name.clone(),
        declared: type_as_planned(&member.declared, &column.sql_type),
        ..member.clone()
    };
    kept.zip(columns).map(member).collect()
}

fn type_as_planned(declared: &Declared, planned: &SqlType) -> Declared {
    let shape = match (&declared.shape, planned) {
        (Shape::Primitive(_, scalar), SqlType::Scalar(same)) if scalar == same => return declared.clone(),
        (Shape::Array(inner), SqlType::Array(planned)) => {
            Shape::Array(Box::new(type_as_planned(inner, planned)))
        }
        (Shape::Map(key, inner), SqlType::Map(planned)) => {
            Shape::Map(key.clone(), Box::new(type_as_planned(inner, planned)))
        }
        (Shape::Struct(members), SqlType::Struct(columns)) => Shape::Struct(as_planned(members, columns)),
        _ => return Declared::of_sql(planned),
    };
    Declared { shape, ..declared.clone() }
}
