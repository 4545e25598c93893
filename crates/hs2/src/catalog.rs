//! What a server holds. Servers name the columns of these answers differently, so they go by position.

use crate::wire::{self, TCliServiceSyncClient};
use crate::{Canceller, Result, Row, Session, Value};

/// Narrows a listing. A part that is not set matches everything.
///
/// In a pattern, `%` is any run of characters and `_` is any one: see [`escape_pattern`].
#[derive(Clone, Debug, Default)]
pub struct Filter {
    catalog: Option<String>,
    schema: Option<String>,
    name: Option<String>,
    column: Option<String>,
    table_types: Option<Vec<String>>,
}

impl Filter {
    /// Hive and Spark have no catalogs.
    #[must_use]
    pub fn catalog(self, name: impl Into<String>) -> Self {
        Self { catalog: Some(name.into()), ..self }
    }

    /// A pattern for the schema, which Hive calls a database.
    #[must_use]
    pub fn schema(self, pattern: impl Into<String>) -> Self {
        Self { schema: Some(pattern.into()), ..self }
    }

    /// A pattern for the table, or for the function.
    #[must_use]
    pub fn name(self, pattern: impl Into<String>) -> Self {
        Self { name: Some(pattern.into()), ..self }
    }

    #[must_use]
    pub fn column(self, pattern: impl Into<String>) -> Self {
        Self { column: Some(pattern.into()), ..self }
    }

    /// Some of [`Session::table_types`].
    #[must_use]
    pub fn table_types(self, types: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { table_types: Some(types.into_iter().map(Into::into).collect()), ..self }
    }
}

/// The pattern for a name as it stands. Servers leave `.` and `*` live, so check what comes back.
///
/// ```
/// assert_eq!(hs2::escape_pattern("my_table"), r"my\_table");
/// ```
pub fn escape_pattern(name: &str) -> String {
    name.replace('\\', r"\\").replace('%', r"\%").replace('_', r"\_")
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct TableInfo {
    pub schema: String,
    pub name: String,
    /// `TABLE`, `VIEW` or another of [`Session::table_types`].
    pub kind: String,
    pub comment: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ColumnInfo {
    pub schema: String,
    pub table: String,
    pub name: String,
    /// The whole type in lower case, such as `decimal(10,2)` or `array<string>`.
    pub type_name: String,
    pub comment: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct FunctionInfo {
    pub name: String,
    pub comment: String,
}

impl Session {
    pub fn catalogs(&self) -> Result<Vec<String>> {
        let request = wire::SessionRequest::new(self.0.handle.clone());
        self.list(self.0.connection.call(|client| client.get_catalogs(request))?, |row| text(row, 0))
            .map(sorted)
    }

    pub fn schemas(&self, filter: &Filter) -> Result<Vec<String>> {
        let Filter { catalog, schema, .. } = filter.clone();
        let request = wire::ListRequest::new(self.0.handle.clone(), catalog, schema, None);
        self.list(self.0.connection.call(|client| client.get_schemas(request))?, |row| text(row, 0))
            .map(sorted)
    }

    pub fn table_types(&self) -> Result<Vec<String>> {
        let request = wire::SessionRequest::new(self.0.handle.clone());
        self.list(self.0.connection.call(|client| client.get_table_types(request))?, |row| text(row, 0))
            .map(sorted)
    }

    /// By schema, then by name.
    pub fn tables(&self, filter: &Filter) -> Result<Vec<TableInfo>> {
        let Filter { catalog, schema, name, table_types, .. } = filter.clone();
        let request = wire::TablesRequest::new(self.0.handle.clone(), catalog, schema, name, table_types);
        let table = |row: &Row| TableInfo {
            schema: text(row, 1),
            name: text(row, 2),
            kind: text(row, 3),
            comment: text(row, 4),
        };
        self.list(self.0.connection.call(|client| client.get_tables(request))?, table).map(sorted)
    }

    /// Each table's columns in their order, with its partition columns last.
    pub fn columns(&self, filter: &Filter) -> Result<Vec<ColumnInfo>> {
        let Filter { catalog, schema, name, column, .. } = filter.clone();
        let request = wire::ColumnsRequest::new(self.0.handle.clone(), catalog, schema, name, column);
        self.list(self.0.connection.call(|client| client.get_columns(request))?, |row| {
            // Hive gives these three without their sizes.
            let type_name = match text(row, 5).to_lowercase() {
                name if name == "decimal" => format!("decimal({},{})", text(row, 6), text(row, 8)),
                name if name == "char" || name == "varchar" => format!("{name}({})", text(row, 6)),
                name => name,
            };
            ColumnInfo {
                schema: text(row, 1),
                table: text(row, 2),
                name: text(row, 3),
                type_name,
                comment: text(row, 11),
            }
        })
    }

    /// Hive lists its built-in functions only if the filter has no schema.
    pub fn functions(&self, filter: &Filter) -> Result<Vec<FunctionInfo>> {
        let Filter { catalog, schema, name, .. } = filter.clone();
        let request = wire::ListRequest::new(
            self.0.handle.clone(),
            catalog,
            schema,
            name.unwrap_or_else(|| "%".into()),
        );
        let function = |row: &Row| FunctionInfo { name: text(row, 2), comment: text(row, 3) };
        self.list(self.0.connection.call(|client| client.get_functions(request))?, function).map(sorted)
    }

    fn list<T>(&self, reply: wire::ExecuteReply, read: impl Fn(&Row) -> T) -> Result<Vec<T>> {
        self.accept(reply, Canceller::default())?.into_rows()?.map(|row| Ok(read(&row?))).collect()
    }
}

fn text(row: &Row, position: usize) -> String {
    row.get(position).filter(|value| !value.is_null()).map(Value::to_string).unwrap_or_default()
}

/// Hive lists a table type twice, and Spark lists a function once for each database.
fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items.dedup();
    items
}
