//! Time partitioning and clustering, checked against the columns.

use super::field::named;
use super::{Definition, Field, Kind, PartitionUnit, Partitioning};
use crate::error::Error;
use crate::path::Segment;
use crate::settings::Settings;

const MAX_CLUSTERING_COLUMNS: usize = 4;

/// The settings overrule what a table resource says.
pub fn apply(definition: &mut Definition, settings: &Settings) -> Result<(), Error> {
    let (own, fields) = (&settings.bigquery, &definition.fields);
    let refuse = |cause: &str| Err(Error::Usage(cause.to_owned()));
    if settings.partition_by.len() > 1 {
        return refuse("a BigQuery table is partitioned by one column");
    }
    if own.partition_unit.is_some() || !settings.partition_by.is_empty() {
        let by_day = Partitioning {
            unit: PartitionUnit::Day,
            field: None,
            expiration_ms: None,
            requires_filter: false,
        };
        let partitioning = definition.partitioning.get_or_insert(by_day);
        partitioning.unit = own.partition_unit.unwrap_or(partitioning.unit);
        partitioning.field = settings.partition_by.first().cloned().or(partitioning.field.take());
    }
    match &mut definition.partitioning {
        Some(partitioning) => {
            partitioning.expiration_ms = own.partition_expiration_ms.or(partitioning.expiration_ms);
            partitioning.requires_filter |= own.require_partition_filter;
            if let Some(name) = &mut partitioning.field {
                let is_hourly = partitioning.unit == PartitionUnit::Hour;
                let takes = |kind: &Kind| {
                    matches!(kind, Kind::Timestamp | Kind::DateTime) || (*kind == Kind::Date && !is_hourly)
                };
                *name = column(
                    fields,
                    name,
                    "partition",
                    "a TIMESTAMP, a DATETIME or, unless by hour, a DATE",
                    &takes,
                )?;
            }
        }
        None if own.partition_expiration_ms.is_some() || own.require_partition_filter => {
            return refuse(
                "an expiration or a required filter needs partitions. Give their column or their unit",
            );
        }
        None => {}
    }

    let wanted = own.cluster_by.iter().map(|name| name.trim()).filter(|name| !name.is_empty());
    let mut wanted = Vec::from_iter(wanted);
    if wanted.is_empty() {
        wanted.extend(definition.clustering.iter().map(String::as_str));
    }
    let mut clustering = Vec::new();
    let takes = |kind: &Kind| {
        !matches!(
            kind,
            Kind::Float64 | Kind::Bytes(_) | Kind::Time | Kind::Json | Kind::Interval | Kind::Record(_)
        )
    };
    for name in wanted {
        let name =
            column(fields, name, "cluster", "no float, bytes, time of day, JSON, record or array", &takes)?;
        clustering.extend((!clustering.contains(&name)).then_some(name));
    }
    if clustering.len() > MAX_CLUSTERING_COLUMNS {
        return refuse("a BigQuery table is clustered by up to four columns");
    }
    definition.clustering = clustering;
    Ok(())
}

/// The BigQuery name of the column that has this key in the source, or this name.
fn column(
    fields: &[Field],
    wanted: &str,
    verb: &str,
    rule: &str,
    takes: &dyn Fn(&Kind) -> bool,
) -> Result<String, Error> {
    let by_key = fields.iter().find(|field| field.source.segments() == [Segment::Key(wanted.to_owned())]);
    let cause = match by_key.or_else(|| named(fields, wanted)) {
        Some(field) if takes(&field.kind) && !field.is_repeated() => return Ok(field.name.clone()),
        Some(field) => format!("it is {}, and BigQuery takes {rule}", field.type_text()),
        None => "there is no such column".to_owned(),
    };
    Err(Error::Usage(format!("cannot {verb} by {wanted}: {cause}")))
}
