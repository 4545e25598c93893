//! The options for a table in BigQuery, and for reaching BigQuery itself.

use anyhow::Result;
use clap::Args;
use hivesmith_engine::Settings;
use hivesmith_engine::bigquery::{Part, PartitionUnit, TableReference, WriteMethod, check_temp_path};
use hivesmith_proxy::bigquery::{BigQuery, Endpoint};

use crate::options::choice;

#[derive(Args)]
#[command(next_help_heading = "BigQuery, with --format bigquery or bigquery-legacy")]
pub struct BigQueryOptions {
    /// The table in BigQuery [default: as bq show has it, or a placeholder]
    #[arg(long, value_name = "PROJECT.DATASET.TABLE", value_parser = TableReference::parse)]
    bq_table: Option<TableReference>,

    /// Where writes are staged. The legacy handler wants it even to read
    #[arg(long, value_name = "gs://BUCKET/FOLDER", value_parser = check_temp_path)]
    bq_temp_path: Option<String>,

    /// Who pays for the legacy handler's reads [default: the table's project]
    #[arg(long, value_name = "PROJECT", value_parser = project)]
    bq_billing_project: Option<String>,

    /// Add the table over the files, and the INSERT that copies its rows to BigQuery
    #[arg(long)]
    load: bool,

    /// The unit of time partitions, whose column is --partition-by, or else the time of loading [default: day]
    #[arg(long, value_name = "UNIT", value_parser = choice::<PartitionUnit>())]
    bq_partition_type: Option<PartitionUnit>,

    #[arg(long, value_name = "MILLISECONDS")]
    bq_partition_expiration_ms: Option<u64>,

    /// Refuse queries with no filter on the partitions
    #[arg(long)]
    bq_require_partition_filter: bool,

    /// Up to four columns
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    bq_cluster_by: Vec<String>,

    /// How the connector writes [default: direct]
    #[arg(long, value_name = "METHOD", value_parser = choice::<WriteMethod>())]
    bq_write_method: Option<WriteMethod>,
}

impl BigQueryOptions {
    /// Overrules only what was given.
    pub fn apply(&self, settings: &mut Settings) {
        let own = &mut settings.bigquery;
        self.bq_table.iter().for_each(|table| own.set_reference(table.clone()));
        own.temp_path = self.bq_temp_path.clone().or(own.temp_path.take());
        own.billing_project = self.bq_billing_project.clone().or(own.billing_project.take());
        own.load |= self.load;
        own.partition_unit = self.bq_partition_type.or(own.partition_unit);
        own.partition_expiration_ms = self.bq_partition_expiration_ms.or(own.partition_expiration_ms);
        own.require_partition_filter |= self.bq_require_partition_filter;
        own.write_method = self.bq_write_method.or(own.write_method);
        if !self.bq_cluster_by.is_empty() {
            own.cluster_by.clone_from(&self.bq_cluster_by);
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Live BigQuery")]
pub struct ServiceOptions {
    /// Reach BigQuery with Application Default Credentials. This project pays for queries and loads
    #[arg(long, value_name = "PROJECT", value_parser = project)]
    bigquery_project: Option<String>,

    /// Use the emulator at this loopback address. No credentials are then looked up
    #[arg(long, value_name = "URL")]
    bigquery_endpoint: Option<Endpoint>,
}

impl ServiceOptions {
    /// None unless an option asks for it.
    pub fn client(&self) -> Result<Option<BigQuery>> {
        let is_wanted = self.bigquery_project.is_some() || self.bigquery_endpoint.is_some();
        let client = || BigQuery::new(self.bigquery_project.clone(), self.bigquery_endpoint.clone());
        Ok(is_wanted.then(client).transpose()?)
    }
}

fn project(name: &str) -> Result<String> {
    Part::Project.check(name)?;
    Ok(name.to_owned())
}
