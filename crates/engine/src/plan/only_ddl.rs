//! Fits a plan to an engine that takes Hive's DDL and nothing else of Hive's, as Athena does.

use super::{Plan, Request, Step, Storage};
use crate::choice::Choice;
use crate::error::Error;
use crate::render::SCHEMA_LITERAL;
use crate::target::Reach;

const AVRO_SERDE: &str = "org.apache.hadoop.hive.serde2.avro.AvroSerDe";
const AVRO_FORMATS: [&str; 2] = [
    "org.apache.hadoop.hive.ql.io.avro.AvroContainerInputFormat",
    "org.apache.hadoop.hive.ql.io.avro.AvroContainerOutputFormat",
];

pub fn fit(plan: &mut Plan, request: &Request) -> Result<(), Error> {
    let options = &request.settings.options;
    if request.target.reach != Reach::Nowhere {
        return Ok(());
    }
    let refuse = |what: &str| Err(Error::Usage(format!("{} {what}", request.target.engine.title())));
    if options.managed || !options.jars.is_empty() {
        return refuse("has no managed tables, and loads no jars");
    }
    // It reads every subfolder unasked, and has no sessions to hold a setting.
    plan.steps.retain(|step| !matches!(step, Step::Set { .. }));
    let data_columns = &plan.columns[..plan.columns.len() - plan.partition_columns];
    for step in &mut plan.steps {
        match step {
            Step::View(_) | Step::UnionView(_) => {
                return refuse(
                    "runs no view of Hive's, which these files need. Convert them to JSON Lines, and make the script from those",
                );
            }
            Step::Statement(statement) if statement.starts_with("INSERT") => {
                return refuse(
                    "runs no INSERT of Hive's. Make the table over the files, and copy it there with CREATE TABLE AS",
                );
            }
            Step::Table(table) => {
                // A location without a last slash would be the start of other folders' names too.
                table.location = table.location.take().map(|it| format!("{}/", it.trim_end_matches('/')));
                if table.storage == Storage::StoredAs("AVRO") {
                    let literal =
                        table.properties.extract_if(.., |(key, _)| key == SCHEMA_LITERAL).collect::<Vec<_>>();
                    if literal.is_empty() {
                        return refuse("reads no schema URL. It needs the schema in the script");
                    }
                    table.storage = Storage::Serde { class: AVRO_SERDE.to_owned(), properties: literal };
                    table.formats = Some(AVRO_FORMATS.map(str::to_owned).into());
                    table.columns = data_columns.to_vec();
                }
            }
            _ => {}
        }
    }
    Ok(())
}
