//! Each field's type in BigQuery, Hive and Avro, and whether a filter on it reaches BigQuery.

use super::field::Origin;
use super::{BigQuery, Field, Handler, Kind, avro};
use crate::design::Design;
use crate::edits::{Edit, Role, Slot};
use crate::plan::{Column, SqlType};
use crate::render::sql::quoted;
use crate::schema::Scalar;
use crate::settings::Settings;
use crate::target::Engine;

/// The types that the user can choose for a field.
pub const TYPE_CHOICES: [&str; 11] = [
    "STRING",
    "INT64",
    "FLOAT64",
    "NUMERIC",
    "BIGNUMERIC",
    "BOOL",
    "DATE",
    "DATETIME",
    "TIMESTAMP",
    "JSON",
    "GEOGRAPHY",
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TypeRow {
    /// 0 for a column.
    pub depth: usize,
    pub name: String,
    pub bigquery: String,
    /// In the handler's table.
    pub hive: String,
    /// As the Storage API sends it, and the legacy handler reads it.
    pub avro: String,
    pub is_pushed_down: bool,
    /// Which filters are pushed to BigQuery, or why none is.
    pub pushdown: &'static str,
    /// Set if its type can be chosen.
    pub slot: Option<Slot>,
}

impl Design {
    /// Parents come before their fields. It is empty unless the design is for BigQuery.
    pub fn type_map(&self) -> Vec<TypeRow> {
        let mut rows = Vec::new();
        if let Some(BigQuery { handler, definition, .. }) = &self.bigquery {
            let mapper = Mapper { handler: *handler, engine: self.target.engine };
            for column in &definition.fields {
                mapper.add(
                    column,
                    0,
                    false,
                    mapper.handler.column(column, mapper.engine).is_some(),
                    &mut rows,
                );
            }
        }
        rows
    }

    /// A query that reads two columns or so, and whose filter BigQuery applies. None if no column takes one.
    pub fn sample_query(&self) -> Option<String> {
        let BigQuery { handler, definition, .. } = self.bigquery.as_ref()?;
        let partition = definition.partitioning.as_ref().and_then(|it| it.field.as_ref());
        let candidate = |column: &Column| {
            let field = definition
                .fields
                .iter()
                .find(|field| field.source == column.source && field.role == column.role)?;
            let is_made_by_view = column.change.is_some() && self.bigquery.as_ref()?.is_imported;
            let (rank, filter) = sample_filter(column, field, *handler)
                .filter(|_| !field.is_repeated() && !is_made_by_view)?;
            Some((if partition == Some(&field.name) { 0 } else { rank }, quoted(&column.name), filter))
        };
        let (_, name, filter) = self.columns.iter().filter_map(candidate).min_by_key(|(rank, ..)| *rank)?;
        let others =
            self.columns.iter().map(|column| quoted(&column.name)).filter(|other| *other != name).take(1);
        let names = Vec::from_iter([name.clone()].into_iter().chain(others)).join(", ");
        Some(format!("SELECT {names}\nFROM {}\nWHERE {filter};\n", self.table))
    }
}

/// The lower the rank, the better an example it makes.
fn sample_filter(column: &Column, field: &Field, handler: Handler) -> Option<(u8, String)> {
    let name = quoted(&column.name);
    Some(match (&field.kind, handler) {
        _ if field.origin == Origin::Text => return None,
        (Kind::Int64, _) => (1, format!("{name} > 0")),
        (Kind::String(_), _) => (2, format!("{name} = 'a'")),
        (Kind::Date, _) => (3, format!("{name} >= DATE '2024-01-01'")),
        (Kind::Float64, _) => (4, format!("{name} > 0.5")),
        (Kind::Bool, _) => (5, format!("{name} = true")),
        (Kind::Timestamp, Handler::Legacy) => {
            let has_view = column.sql_type == SqlType::Scalar(Scalar::Timestamp);
            let micros =
                if has_view { quoted(&format!("{}_micros", field.name.to_lowercase())) } else { name };
            (6, format!("{micros} >= 1704067200000000"))
        }
        (Kind::Timestamp, _) => (6, format!("{name} >= TIMESTAMPLOCALTZ '2024-01-01 00:00:00 UTC'")),
        (Kind::DateTime, Handler::Connector) => (6, format!("{name} >= TIMESTAMP '2024-01-01 00:00:00'")),
        (Kind::Numeric(_) | Kind::BigNumeric(_), Handler::Connector) => (7, format!("{name} > 0")),
        _ => return None,
    })
}

struct Mapper {
    handler: Handler,
    engine: Engine,
}

impl Mapper {
    fn add(&self, field: &Field, depth: usize, in_array: bool, is_read: bool, rows: &mut Vec<TypeRow>) {
        let in_array = in_array || field.is_repeated();
        let column = self.handler.column(field, self.engine).filter(|_| is_read);
        let (is_pushed_down, pushdown) =
            if column.is_some() { self.pushdown(field, depth, in_array) } else { (false, "No") };
        let is_typed = field.fields().is_empty()
            && field.origin == Origin::AsItIs
            && !matches!(field.role, Role::Kind(_));
        rows.push(TypeRow {
            depth,
            name: field.name.clone(),
            bigquery: field.type_text(),
            hive: column.map_or("left out".to_owned(), |column| column.sql_type.short_text()),
            avro: avro::describe(field),
            is_pushed_down,
            pushdown,
            slot: is_typed.then(|| Slot { path: field.source.clone(), role: field.role }),
        });
        let key = rows.len();
        field.fields().iter().for_each(|inner| self.add(inner, depth + 1, in_array, is_read, rows));
        if field.origin != Origin::AsItIs && field.fields().len() == 2 {
            rows[key].slot = None;
        }
    }

    fn pushdown(&self, field: &Field, depth: usize, in_array: bool) -> (bool, &'static str) {
        match (self.handler, &field.kind) {
            _ if in_array => (false, "No: it is in an array"),
            (Handler::Connector, Kind::Record(_) | Kind::Range(_)) => (false, "Only on its fields"),
            (_, Kind::Json | Kind::Geography) => (false, "No: BigQuery cannot compare it with text"),
            (Handler::Connector, _) => (true, "Yes, except LIKE and your own functions"),
            (Handler::Legacy, kind) if depth > 0 || matches!(kind, Kind::Record(_) | Kind::Range(_)) => {
                (false, "No: only for scalar columns")
            }
            (Handler::Legacy, Kind::Numeric(_) | Kind::BigNumeric(_) | Kind::Bytes(_)) => {
                (false, "No: not for this type")
            }
            (Handler::Legacy, Kind::Timestamp) => (true, "Only on the column that ends in _micros"),
            (Handler::Legacy, _) => (true, "Yes: comparisons with a constant, joined by AND"),
        }
    }
}

impl Settings {
    /// Gives a field one of [`TYPE_CHOICES`], or takes the choice back. Data gets the Hive type to match as an edit,
    /// so that its values are cast, and those that do not fit are counted.
    pub fn choose_bigquery_type(&mut self, bigquery: &BigQuery, slot: &Slot, name: Option<&str>) {
        self.bigquery.types.retain(|(path, _)| *path != slot.path);
        self.bigquery.types.extend(name.map(|name| (slot.path.clone(), name.to_owned())));
        if !bigquery.is_imported {
            self.edit(Edit::Type(slot.clone(), name.and_then(Kind::named).map(|kind| kind.nearest_scalar())));
        }
    }
}
