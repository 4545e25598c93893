//! The two storage handlers: their classes, and the Hive type through which each reads a BigQuery type.

use super::field::Origin;
use super::{Field, Kind};
use crate::plan::{Column, SqlType};
use crate::schema::Scalar;
use crate::settings::{Format, Settings};
use crate::survey::Survey;
use crate::target::{Engine, fitted_comment};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handler {
    /// `HiveBigQueryStorageHandler`, which reads Avro rows with Hive's own SerDe.
    Legacy,
    /// Its successor, the Hive-BigQuery connector.
    Connector,
}

impl Handler {
    /// The one that the format names. A BigQuery schema gets the connector unless a format is given.
    pub fn chosen(survey: &Survey, settings: &Settings) -> Option<Handler> {
        match settings.format {
            Some(Format::BigQueryLegacy) => Some(Handler::Legacy),
            Some(Format::BigQuery) => Some(Handler::Connector),
            None if !survey.bigquery.is_empty() => Some(Handler::Connector),
            _ => None,
        }
    }

    pub fn format(self) -> Format {
        if self == Handler::Legacy { Format::BigQueryLegacy } else { Format::BigQuery }
    }

    pub fn class(self) -> &'static str {
        match self {
            Handler::Legacy => "com.google.cloud.hadoop.io.bigquery.hive.HiveBigQueryStorageHandler",
            Handler::Connector => "com.google.cloud.hive.bigquery.connector.BigQueryStorageHandler",
        }
    }

    /// What must be in place before the script is of any use.
    pub fn prerequisites(self) -> [&'static str; 4] {
        let jar = match self {
            Handler::Legacy => {
                "The handler's jar, which you build yourself from GoogleCloudDataproc/hive-bigquery-storage-handler \
                 with mvn package. After ADD JAR, LIST JARS confirms it."
            }
            Handler::Connector => {
                "The jar of GoogleCloudDataproc/hive-bigquery-connector, on the server or through ADD JAR, which \
                 LIST JARS confirms."
            }
        };
        [
            jar,
            "The BigQuery Storage API, enabled in a project with billing. Its reads are billed.",
            "Outside Dataproc, the Cloud Storage connector for Hadoop, and credentials for both.",
            "The BigQuery table itself. An external Hive table neither creates it nor deletes it.",
        ]
    }

    /// The type in the handler's own table. None if it cannot read such a value.
    pub(super) fn scalar(self, kind: &Kind, engine: Engine) -> Option<Scalar> {
        match (self, kind) {
            (_, Kind::Interval) | (Handler::Connector, Kind::Time) => None,
            // Hive would take the microseconds for milliseconds.
            (Handler::Legacy, Kind::Timestamp | Kind::Time) => Some(Scalar::BigInt),
            (Handler::Legacy, Kind::DateTime) => Some(Scalar::String),
            (Handler::Connector, Kind::Timestamp) => has_instants(engine).then_some(Scalar::Instant),
            _ => Some(kind.nearest_scalar()),
        }
    }

    /// The column of the handler's table. The connector reads a record by position, so it needs all its fields.
    pub(super) fn column(self, field: &Field, engine: Engine) -> Option<Column> {
        let members = field.members();
        let inner = members.iter().map(|member| self.column(member, engine));
        let mut inner: Vec<Column> = match self {
            Handler::Legacy => inner.flatten().collect(),
            Handler::Connector => inner.collect::<Option<_>>()?,
        };
        inner.iter_mut().for_each(|column| column.comment = None);
        let sql_type = if (self, field.origin) == (Handler::Connector, Origin::Entries) {
            SqlType::Map(Box::new(inner.pop()?.sql_type))
        } else {
            let single = match members.is_empty() {
                true => SqlType::Scalar(self.scalar(&field.kind, engine)?),
                false => (!inner.is_empty()).then_some(SqlType::Struct(inner))?,
            };
            if field.is_repeated() { SqlType::Array(Box::new(single)) } else { single }
        };
        let is_micros = self == Handler::Legacy && matches!(field.kind, Kind::Timestamp | Kind::Time);
        Some(Column {
            role: field.role,
            remark: is_micros.then(|| format!("{} in microseconds", field.kind)),
            comment: field.description.as_ref().map(|text| fitted_comment(text).to_owned()),
            ..Column::new(field.name.to_lowercase(), field.source.clone(), sql_type)
        })
    }

    pub(super) fn columns(self, fields: &[Field], engine: Engine) -> Vec<Column> {
        fields.iter().filter_map(|field| self.column(field, engine)).collect()
    }

    /// The BigQuery type for times in the source. `has_zone` says whether they are instants.
    pub(super) fn kind_for_times(self, has_zone: bool, engine: Engine) -> Kind {
        match self {
            Handler::Connector if !has_zone || !has_instants(engine) => Kind::DateTime,
            _ => Kind::Timestamp,
        }
    }
}

/// `timestamp with local time zone` came with Hive 3.
fn has_instants(engine: Engine) -> bool {
    engine != Engine::Hive2
}
