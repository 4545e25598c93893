//! A table that exists on the cluster, as the text that the importer and a migration take.

use super::{Cluster, Fault, all_rows, cell, refusal};
use crate::folders::values_of;
use crate::plan::TableName;
use crate::render::sql::{literal, quoted};

/// Our own scripts stack no more views than this on a table.
const MOST_VIEWS: usize = 3;
/// Each one's location takes a call of its own.
const MOST_PARTITIONS: usize = 500;

pub struct Description {
    /// The table's statement, or a view's after those of what it reads.
    pub script: String,
    /// For [`crate::Settings::old_partitions`], if it has partitions and they are few enough to ask after.
    pub partitions: Option<String>,
}

pub fn select_some(database: &str, table: &str) -> String {
    format!("SELECT * FROM {}.{} LIMIT 100", quoted(database), quoted(table))
}

pub async fn describe(cluster: &impl Cluster, database: &str, table: &str) -> Result<Description, Fault> {
    let mut name = TableName { database: Some(database.to_owned()), name: table.to_owned() };
    let mut statement = statement_of(cluster, &name).await?;
    let mut script = statement.clone();
    for _ in 0..MOST_VIEWS {
        let Some(below) = read_by_view(&statement, database) else { break };
        let Ok(text) = refusal(statement_of(cluster, &below).await)? else { break };
        script.insert_str(0, &text);
        (name, statement) = (below, text);
    }
    let partitions = refusal(partitions_of(cluster, &name).await)?.ok().flatten();
    Ok(Description { script, partitions })
}

async fn statement_of(cluster: &impl Cluster, name: &TableName) -> Result<String, Fault> {
    cluster.announce(&format!("Reading {name}"));
    let rows = all_rows(cluster, &format!("SHOW CREATE TABLE {name}")).await?;
    Ok(Vec::from_iter(rows.iter().map(|row| cell(row, 0))).join("\n") + "\n;\n")
}

fn read_by_view(statement: &str, database: &str) -> Option<TableName> {
    let mut words = statement.strip_prefix("CREATE VIEW")?.split_whitespace();
    words.find(|word| word.eq_ignore_ascii_case("FROM"))?;
    let name = TableName::parse(words.next()?).ok()?;
    Some(TableName { database: name.database.or(Some(database.to_owned())), ..name })
}

/// All with their locations, or none: a migration that guessed one would lose that partition's rows.
async fn partitions_of(cluster: &impl Cluster, table: &TableName) -> Result<Option<String>, Fault> {
    let names = all_rows(cluster, &format!("SHOW PARTITIONS {table}")).await?;
    if names.is_empty() || names.len() > MOST_PARTITIONS {
        return Ok(None);
    }
    let mut list = String::new();
    for name in names.iter().map(|row| cell(row, 0)) {
        cluster.announce(&format!("Finding the partition {name}"));
        let keys =
            Vec::from_iter(name.split('/').filter_map(|pair| Some(pair.split_once('=')?.0.to_owned())));
        let Some(values) = values_of(name, &keys) else { return Ok(None) };
        let pairs = Vec::from_iter(
            keys.iter().zip(values).map(|(key, value)| format!("{}={}", quoted(key), literal(&value))),
        );
        let rows = all_rows(cluster, &format!("DESCRIBE FORMATTED {table} PARTITION ({})", pairs.join(", ")))
            .await?;
        let is_location = |label: &str| matches!(label.trim(), "Location" | "Location:");
        let Some(row) = rows.iter().find(|row| is_location(cell(row, 0)) && cell(row, 1).contains(":/"))
        else {
            return Ok(None);
        };
        list += &format!("{name} {}\n", cell(row, 1).trim());
    }
    Ok(Some(list))
}
