//! The choices that a user might question, each with a stable code.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::avro::Rename;
use crate::choice::Choice;
use crate::edits::Edit;
use crate::folders::DayOrder;
use crate::path::Path;
use crate::settings::Conversion;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub code: Code,
    pub severity: Severity,
    pub path: Option<Path>,
    /// Whole sentences. Warnings are repeated in the script's header, so this holds no local path.
    pub message: String,
    /// How many records, values, lines or files are concerned.
    pub count: Option<u64>,
    pub first: Option<Location>,
    pub fix: Option<Fix>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Something will fail or be lost until the user acts.
    Error,
    /// The script works, but the user should look before relying on it.
    Warning,
    /// A choice that loses nothing.
    Note,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub file: String,
    pub line: Option<u64>,
}

/// What one click does about a finding. [`crate::Settings::apply`] carries it out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fix {
    /// Take the records from this path. The data is read again.
    Records(Path),
    /// Write the script for converted files.
    Convert(Conversion),
    Edit(Edit),
    /// Use this SerDe, or the usual one.
    Serde(Option<String>),
    /// Make a table for each group of Avro files that one schema reads.
    TablePerGroup,
    /// Read the Avro files as they lie, with plain numbers and bytes where no view reaches.
    KeepFiles,
    /// Take two Avro fields for one that was renamed.
    Rename(Rename),
    /// Read every subfolder, with no partitions.
    Recursive,
    /// Add a partition for each day from the first to the last.
    Days(String, String),
    DayOrder(DayOrder),
    /// Take the chosen folder to lie here, below `LOCATION`.
    Under(String),
}

macro_rules! codes {
    ($($(#[doc = $meaning:literal])+ $variant:ident = $name:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum Code {
            $($(#[doc = $meaning])+ #[serde(rename = $name)] $variant,)+
        }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$variant),+];

            pub fn name(self) -> &'static str {
                match self { $(Code::$variant => $name,)+ }
            }

            /// The code's entry in the manual.
            pub fn meaning(self) -> &'static str {
                match self { $(Code::$variant => concat!($($meaning),+).trim_ascii(),)+ }
            }
        }
    };
}

codes! {
    /// Reading was stopped, so the script rests on only part of the data.
    PartialRead = "partial-read",
    /// No location was given. The script holds a placeholder that the engine refuses.
    NoLocation = "no-location",
    /// Some lines hold no record: they are blank, comments, cut off or not JSON. They give no row.
    SkippedLines = "skipped-lines",
    /// No DDL reads the files as they lie, so the script is for converted files.
    NeedsConversion = "needs-conversion",
    /// A document holds an array of objects that may be the records that were meant.
    RecordsOffer = "records-offer",
    /// The records are arrays, so there is a column for each position.
    ArrayRecords = "array-records",
    /// A path was only ever null or empty, so its type is a guess, or it is left out where a wrong guess is unsafe.
    NoEvidence = "no-evidence",
    /// A path holds values of several kinds, which are all kept as text.
    MixedKinds = "mixed-kinds",
    /// Numbers have more digits than `bigint` or `double` holds, so they are `decimal` or `string`.
    WideNumber = "wide-number",
    /// Every string at a path is a number in quotes. They stay strings.
    QuotedNumbers = "quoted-numbers",
    /// Strings look like times, but a `timestamp` or `date` would lose something. They stay strings.
    TimeAsString = "time-as-string",
    /// Types rest on few values. The finding says what the engine does with one that does not fit.
    ThinEvidence = "thin-evidence",
    /// An object's keys are data, so it is a `map`.
    KeysAreData = "keys-are-data",
    /// The engine cannot read a value in its natural type, so it is a `map` or JSON text.
    Widened = "widened",
    /// The table is a view over a table of raw lines, since the SerDe cannot read the files.
    RawView = "raw-view",
    /// A column or field has another name than its key.
    Renamed = "renamed",
    /// Names hold characters that a metastore on MySQL may not store.
    NonAsciiName = "non-ascii-name",
    /// An edit leaves values out or makes them NULL, or may until they are counted.
    DataLoss = "data-loss",
    /// An edit rounds or cuts values, and makes none NULL.
    AlteredValues = "altered-values",
    /// An edit cannot be made on this engine, or not as it was asked for.
    EditNotApplied = "edit-not-applied",
    /// An edit is for a path that the data does not have.
    StaleEdit = "stale-edit",
    /// The chosen SerDe needs a jar, cannot load, cannot read the files, or is not known.
    Serde = "serde",
    /// The table is managed, so dropping it deletes the files.
    Managed = "managed",
    /// The data has a path that the project's accepted schema lacks.
    NewPath = "new-path",
    /// Values no longer fit the type in the project's accepted schema.
    NoLongerFits = "no-longer-fits",
    /// A conversion set records aside, since a value in each does not fit its column.
    Rejects = "rejects",
    /// Binary inside a struct is shown as base64, since Hive prints it raw and so garbles the values beside it.
    NestedBinary = "nested-binary",
    /// The Avro files have several versions of the schema.
    Versions = "versions",
    /// An Avro field was added, dropped, renamed or widened between versions.
    Evolved = "evolved",
    /// No one reader schema reads all the Avro files.
    Conflict = "conflict",
    /// A field that is to be left out or renamed is in no version.
    NoSuchField = "no-such-field",
    /// An Avro type holds itself, so the table has a fixed number of its levels.
    Recursion = "recursion",
    /// An Avro union becomes a struct with a member for each branch.
    Union = "union",
    /// A view makes a timestamp, date or decimal from the number or bytes that an Avro file stores.
    TypedByView = "typed-by-view",
    /// The engine shows Avro timestamps in the server's time zone.
    TimeZone = "time-zone",
    /// The Avro schema is longer than old metastores hold.
    LongSchema = "long-schema",
    /// The script needs an `.avsc` file at the schema URL.
    SchemaFile = "schema-file",
    /// An Avro default is not of its field's type, or not of the first branch of its union.
    BadDefault = "bad-default",
    /// The reader has an Avro field that the writer lacks, and no usable default for it.
    MissingDefault = "missing-default",
    /// The writer's enum has a symbol that the reader's lacks.
    MissingSymbol = "missing-symbol",
    /// The writer's union has a branch that the reader cannot read.
    MissingBranch = "missing-branch",
    /// An Avro type changed to one that the old values cannot be read as.
    TypeChanged = "type-changed",
    /// An Avro type or field changed its name, and no alias bridges that.
    NameChanged = "name-changed",
    /// Avro resolves the change, and the engine fails on it.
    EngineRefuses = "engine-refuses",
    /// A logical type changed, so that a query runs and gives wrong values.
    MeaningChanged = "meaning-changed",
    /// How the folders were understood, and what that means for the table.
    Layout = "layout",
    /// The script adds partitions by name, so the table lacks any folder that it does not name.
    UnseenFolders = "unseen-folders",
    /// Dated folders can be read with the day or the month first, so their text is kept.
    AmbiguousDate = "ambiguous-date",
    /// The table reads subfolders without partitions, or needs a setting in every session to do so.
    Subfolders = "subfolders",
    /// A partition column has another name than its key, which a data column has or no column may have.
    PartitionClash = "partition-clash",
    /// The folder holds unfinished files, such as those in Kafka Connect's `+tmp`.
    Stray = "stray",
    /// How a Parquet or ORC copy differs from its source.
    Copy = "copy",
    /// Something in a `CREATE TABLE` was passed over, or taken for its nearest type.
    Imported = "imported",
    /// What a migration does to the table, or cannot do.
    Migration = "migration",
    /// A migration has to recreate a partitioned table, and needs the list of its partitions.
    NeedsPartitions = "needs-partitions",
    /// No BigQuery project, dataset or bucket was given. The script holds a placeholder that names none.
    NoBigQueryTable = "no-bigquery-table",
    /// BigQuery cannot hold a value as the source has it, so it has another shape there. `convert` writes that shape.
    Reshaped = "reshaped",
    /// What a BigQuery storage handler does with a type, a table or a release of Hive.
    Handler = "handler",
    /// BigQuery names hold capitals, which the storage handlers read only with care.
    UpperCase = "upper-case",
}

impl Finding {
    pub fn new(severity: Severity, code: Code, message: impl Into<String>) -> Finding {
        Finding { code, severity, path: None, message: message.into(), count: None, first: None, fix: None }
    }

    pub fn note(code: Code, message: impl Into<String>) -> Finding {
        Finding::new(Severity::Note, code, message)
    }

    pub fn warning(code: Code, message: impl Into<String>) -> Finding {
        Finding::new(Severity::Warning, code, message)
    }

    pub fn at(self, path: &Path) -> Finding {
        Finding { path: Some(path.clone()), ..self }
    }

    pub fn count(self, count: u64) -> Finding {
        Finding { count: Some(count), ..self }
    }

    pub fn first(self, first: impl Into<Option<Location>>) -> Finding {
        Finding { first: first.into(), ..self }
    }

    pub fn fix(self, fix: impl Into<Option<Fix>>) -> Finding {
        Finding { fix: fix.into(), ..self }
    }

    /// The path and the message, without the place.
    pub fn summary(&self) -> String {
        match &self.path {
            Some(path) => format!("{path}: {}", self.message),
            None => self.message.clone(),
        }
    }
}

impl Fix {
    /// The text of the fix's button.
    pub fn label(&self) -> String {
        match self {
            Fix::Records(path) => format!("Take the records from {path}"),
            Fix::Recursive => "Read all subfolders".to_owned(),
            Fix::Days(first, last) => format!("Add every day from {first} to {last}"),
            Fix::DayOrder(order) => format!("Read the dates {}", order.title().to_lowercase()),
            Fix::Under(folder) => format!("Take {folder} to lie below LOCATION"),
            Fix::TablePerGroup => "Make a table for each group of files".to_owned(),
            Fix::KeepFiles => "Keep the files, and the plain values".to_owned(),
            Fix::Rename(rename) => format!("It was renamed to {}", rename.to),
            Fix::Edit(edit) => edit.label(),
            Fix::Serde(serde) => format!("Use {}", serde.as_deref().unwrap_or("the usual reader")),
            Fix::Convert(to) => format!("Convert to {}", to.title()),
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        })
    }
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(out, "{}, line {line}", self.file),
            None => out.write_str(&self.file),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}[{}] {}", self.severity, self.code.name(), self.summary())?;
        self.first.iter().try_for_each(|first| write!(out, " (first: {first})"))
    }
}
