//! The physical side: what a script creates, in order.

use super::column::Column;
use super::table_name::TableName;
use crate::settings::Conversion;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    pub steps: Vec<Step>,
    /// The columns of the table or view that the user queries.
    pub columns: Vec<Column>,
    /// How many of those, the last ones, are partition columns.
    pub partition_columns: usize,
    /// Set when the steps read converted files and not the input as it lies.
    pub convert: Option<Conversion>,
    /// Files that the script refers to, such as an `.avsc`.
    pub side_files: Vec<SideFile>,
    /// The reader finds fields by name, so the planner has already put them in the user's order.
    pub reads_in_any_order: bool,
    /// A fraction that lands in a `string` is spelled anew: `1.10` as `1.1`.
    pub respells_fractions: bool,
    /// For the fields that some versions of an Avro schema lack.
    pub(crate) stand_ins: Vec<crate::avro::StandIn>,
    /// The files are converted ones that hold the results of the edits, so the script does not make them again.
    pub holds_edits: bool,
    pub quirks: Vec<crate::project::Quirk>,
    /// What only a pass over the records can tell about the edits.
    pub questions: Vec<crate::rows::Question>,
    /// For an Avro table, its reader schema as the text of an `.avsc`.
    pub avro_schema: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// A remark on the step that follows.
    Comment(String),
    /// A setting. The header repeats it if every later session needs it too.
    Set {
        key: String,
        value: String,
        every_session: bool,
    },
    Table(Table),
    View(View),
    /// One view of the rows of all these, which have the same name and columns.
    UnionView(Vec<View>),
    /// Any other statement, without its semicolon.
    Statement(String),
}

/// An external table.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub name: TableName,
    /// Empty when a property gives the schema.
    pub columns: Vec<Column>,
    pub partition_columns: Vec<Column>,
    pub storage: Storage,
    /// An `INPUTFORMAT` and an `OUTPUTFORMAT`, in place of `TEXTFILE`.
    pub formats: Option<(String, String)>,
    /// Without one, the script holds a placeholder that the engine refuses.
    pub location: Option<String>,
    pub properties: Vec<(String, String)>,
    /// If it reads only some of the inputs, their indexes.
    pub inputs: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Storage {
    /// Text files read by this SerDe class.
    Serde { class: String, properties: Vec<(String, String)> },
    /// `STORED AS TEXTFILE`, `AVRO` and so on.
    StoredAs(&'static str),
    /// `STORED BY` this storage handler, which keeps the data elsewhere and takes no location.
    Handler(&'static str),
    /// One of Spark's own readers.
    Using { provider: &'static str, options: Vec<(String, String)> },
}

#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub name: TableName,
    /// Each column with the expression that fills it. An expression may span lines.
    pub select: Vec<(Column, String)>,
    pub from: TableName,
    /// What follows `FROM`, a clause each: lateral views, then `WHERE`.
    pub clauses: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SideFile {
    pub name: String,
    pub content: String,
}

impl Table {
    pub fn new(name: TableName, columns: Vec<Column>, storage: Storage, location: Option<String>) -> Table {
        Table {
            name,
            columns,
            partition_columns: Vec::new(),
            storage,
            formats: None,
            location,
            properties: Vec::new(),
            inputs: Vec::new(),
        }
    }
}
