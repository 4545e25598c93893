//! The table over the user's files, and the `INSERT` that copies it to BigQuery through the handler.

use super::avro::{self, Purpose};
use super::field::all;
use super::view::named_struct;
use super::{Field, Handler, Kind};
use crate::design::{Draft, new_table};
use crate::edits::Edits;
use crate::error::Error;
use crate::finding::{Code, Finding};
use crate::folders;
use crate::plan::avro::{schema_property, timestamp_of_micros};
use crate::plan::{Column, Plan, Request, SqlType, Step, Storage, Table, TableName, TableOptions};
use crate::render::{self, sql};
use crate::schema::Scalar;
use crate::settings::{Conversion, Settings};
use crate::survey::Survey;

pub struct Load<'a> {
    pub handler: Handler,
    pub fields: &'a [Field],
    /// The handler's own table.
    pub into: &'a TableName,
    pub request: &'a Request<'a>,
}

impl Load<'_> {
    pub fn add(&self, plan: &mut Plan, survey: &Survey, findings: &mut Vec<Finding>) -> Result<(), Error> {
        let columns = self.handler.columns(self.fields, self.request.target.engine);
        if columns.len() < self.fields.len() {
            return Err(Error::Usage(
                "this handler cannot write every column, so the load would lose some".to_owned(),
            ));
        }
        let (source, select) = match self.request.existing {
            Some(table) => {
                let mut old = table.columns();
                old.extend(table.table.partition_columns.iter().cloned());
                let old = Vec::from_iter(old.iter().map(|member| member.column(&crate::Path::default())));
                let select = self.select(&columns, &old, Source::AsItLies).filter(|_| !self.has_edits());
                let cause =
                    "an INSERT cannot give this table's rows BigQuery's shape. Convert its files instead";
                (table.name.clone(), select.ok_or_else(|| Error::Usage(cause.to_owned()))?)
            }
            None => {
                let name = self.request.table.with_suffix("source");
                let select = match self.over_files(&columns, &name, plan, survey, findings) {
                    Some(select) => select,
                    None => {
                        // Converted files lie in the same subfolders as their sources.
                        plan.steps
                            .extend(folders::needs_folders(&survey.data_files()).then(folders::recursion));
                        self.over_converted_files(&columns, &name, plan, findings)?
                    }
                };
                (name, select)
            }
        };
        if self.handler == Handler::Legacy {
            plan.steps.push(Step::Comment("The legacy handler's writes fail on Tez.".to_owned()));
            plan.steps.push(Step::Set {
                key: "hive.execution.engine".to_owned(),
                value: "mr".to_owned(),
                every_session: false,
            });
            if all(self.fields).iter().any(|field| {
                matches!(field.kind, Kind::Date | Kind::Timestamp) || field.kind.digits().is_some()
            }) {
                let message = "The legacy handler loads without Avro's logical types, so BigQuery may refuse its dates, \
                               timestamps and decimals. If it does, load the converted files with bq load.";
                findings.push(Finding::warning(Code::Handler, message));
            }
        }
        let items = render::indented(&render::filled(select.iter().map(String::as_str), ","));
        plan.steps.push(Step::Comment(
            "This adds every row to the BigQuery table, and adds them again if it is run again.".to_owned(),
        ));
        plan.steps.push(Step::Statement(format!(
            "INSERT INTO TABLE {}\nSELECT\n{items}\nFROM {source}",
            self.into
        )));
        Ok(())
    }

    fn has_edits(&self) -> bool {
        self.request.settings.edits != Edits::default()
    }

    /// None unless Hive reads the files as they lie, and a query can give their rows BigQuery's shape.
    fn over_files(
        &self,
        columns: &[Column],
        name: &TableName,
        plan: &mut Plan,
        survey: &Survey,
        findings: &mut Vec<Finding>,
    ) -> Option<Vec<String>> {
        let given = self.request.settings;
        if self.has_edits() || given.convert.is_some() {
            return None;
        }
        let settings = Settings {
            format: None,
            partition_by: Vec::new(),
            options: TableOptions::default(),
            ..given.clone()
        };
        let (request, mut found) =
            (Request { settings: &settings, table: name.clone(), ..self.request.clone() }, Vec::new());
        let Draft { plan: source, .. } = new_table(survey, request, &mut found).ok()?;
        let select =
            self.select(columns, &source.columns, Source::AsItLies).filter(|_| source.convert.is_none())?;
        plan.steps.extend(source.steps);
        plan.side_files.extend(source.side_files);
        found.retain(|finding| finding.severity != crate::Severity::Note && !findings.contains(finding));
        findings.extend(found);
        Some(select)
    }

    fn over_converted_files(
        &self,
        columns: &[Column],
        name: &TableName,
        plan: &mut Plan,
        findings: &mut Vec<Finding>,
    ) -> Result<Vec<String>, Error> {
        let request = self.request;
        let mut stored = Handler::Legacy.columns(self.fields, request.target.engine);
        stored.iter_mut().zip(self.fields).for_each(|(column, field)| with_local_micros(column, field));
        let select = self.select(columns, &stored, Source::Converted).ok_or_else(|| {
            Error::Usage(
                "Hive cannot give times inside arrays the types that this handler writes. Convert the \
                 files, and load them with bq load or from the page"
                    .to_owned(),
            )
        })?;
        let property =
            schema_property(&avro::schema(self.fields, Purpose::Loading), name, request, plan, findings)?;
        let table = Table::new(name.clone(), Vec::new(), Storage::StoredAs("AVRO"), request.location.clone());
        plan.steps.push(Step::Table(Table { properties: vec![property], ..table }));
        plan.convert = Some(Conversion::Avro);
        let message =
            "The load reads the data converted to Avro, in BigQuery's shape. Put only that at LOCATION.";
        findings.push(Finding::warning(Code::NeedsConversion, message));
        if request.location.is_none() {
            let message =
                "LOCATION is a placeholder. Replace it with the folder that holds the converted files.";
            findings.push(Finding::warning(Code::NoLocation, message));
        }
        Ok(select)
    }

    fn select(&self, columns: &[Column], from: &[Column], source: Source) -> Option<Vec<String>> {
        let members = self.members(self.fields, columns, from, "", source)?;
        Some(members.into_iter().map(|(_, expression)| expression).collect())
    }

    /// Each of `columns` with the expression that fills it from its like in `from`. `prefix` leads to those.
    fn members(
        &self,
        fields: &[Field],
        columns: &[Column],
        from: &[Column],
        prefix: &str,
        source: Source,
    ) -> Option<Vec<(String, String)>> {
        let member = |(index, (field, column)): (usize, (&Field, &Column))| {
            let old = match source {
                Source::AsItLies => from.iter().find(|old| old.source == column.source)?,
                Source::Converted => from.get(index)?,
            };
            let value = format!("{prefix}{}", sql::quoted(&old.name));
            Some((column.name.clone(), self.filled(field, &column.sql_type, &old.sql_type, value, source)?))
        };
        fields.iter().zip(columns).enumerate().map(member).collect()
    }

    fn filled(
        &self,
        field: &Field,
        to: &SqlType,
        from: &SqlType,
        value: String,
        source: Source,
    ) -> Option<String> {
        // Where the files are read as they lie, a bigint is a number and no count of microseconds.
        let holds_times = || {
            all(std::slice::from_ref(field))
                .iter()
                .any(|it| matches!(it.kind, Kind::Timestamp | Kind::DateTime))
        };
        let is_plain = source == Source::Converted || self.handler == Handler::Connector || !holds_times();
        if is_plain && to.stored_text() == from.stored_text().to_lowercase() {
            return Some(value);
        }
        match (to, from) {
            // Hive 2 and 3 cannot tell whether a struct with a map is NULL.
            (SqlType::Struct(columns), SqlType::Struct(old))
                if !from.contains(&|it| matches!(it, SqlType::Map(_))) =>
            {
                let members = self.members(field.fields(), columns, old, &format!("{value}."), source)?;
                Some(self.request.target.unless_null(&value, old, &named_struct(&members)))
            }
            (SqlType::Scalar(to), SqlType::Scalar(from)) => {
                let time = match (from, source) {
                    (Scalar::Timestamp, _) => value,
                    (Scalar::BigInt, Source::Converted) => timestamp_of_micros(&value, self.request.target),
                    _ if Kind::holding(*from, Kind::Timestamp) == field.kind => {
                        return Some(format!("CAST({value} AS {to})"));
                    }
                    _ => return None,
                };
                match to {
                    Scalar::Timestamp => Some(time),
                    // A plain cast would take the time to be in the session's zone.
                    Scalar::Instant => Some(format!("CAST(concat(CAST({time} AS string), ' UTC') AS {to})")),
                    Scalar::String => Some(format!("CAST({time} AS string)")),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    AsItLies,
    Converted,
}

/// Converted files hold a DATETIME as microseconds, where the Storage API sends text.
fn with_local_micros(column: &mut Column, field: &Field) {
    if field.kind == Kind::DateTime {
        let micros = SqlType::Scalar(Scalar::BigInt);
        column.sql_type = if field.is_repeated() { SqlType::Array(Box::new(micros)) } else { micros };
    }
    column
        .sql_type
        .fields_mut()
        .iter_mut()
        .zip(field.fields())
        .for_each(|(column, field)| with_local_micros(column, field));
}
