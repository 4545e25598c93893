//! How each engine reads JSON.

use super::serdes::{self, HCATALOG};

#[derive(Debug)]
pub struct JsonReader {
    pub storage: JsonStorage,
    pub keys: KeyMatching,
    pub reads_unions: bool,
    pub reads_decimals: bool,
    /// Files packed with zstd, on any server.
    pub reads_zstd: bool,
    /// A fraction that lands in a `string` is spelled anew.
    pub respells_fractions: bool,
    /// An object or array in a `string` comes as JSON text. Otherwise it corrupts the row.
    pub nested_as_text: bool,
    /// Unquoted fractions keep every digit. Otherwise they pass through a double, whatever the column's type.
    pub keeps_digits: bool,
    /// `"NaN"` in quotes is read into a `double`.
    pub reads_quoted_nan: bool,
    /// A key such as `_col2` is taken for the third column, even when a column has that name.
    pub col_keys_are_positions: bool,
    pub skips_blank_lines: bool,
    /// A property that turns an empty line into a row of NULLs, which a view can drop.
    pub empty_line_property: Option<&'static str>,
    /// An option that reads a file as one document or one array, however it is indented.
    pub document_option: Option<&'static str>,
    pub times: TimeReading,
    /// What a view can use to give a type to JSON text.
    pub parser: Option<TextParser>,
    /// What becomes of a value that does not fit its column, to follow "a value that does not fit".
    pub misfit: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JsonStorage {
    Serde(&'static str),
    /// Spark's own reader.
    UsingJson,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyMatching {
    /// A field reads the key of its own name.
    ByName,
    /// Properties can map a field to any key, and a record that is an array fills the columns by position.
    Mapped,
    /// Nothing is known, so nothing stands in the way.
    Unknown,
}

#[derive(Debug)]
pub struct TimeReading {
    /// It reads `timestamp.formats`.
    pub takes_patterns: bool,
    /// What follows a time in results if it has no fraction.
    pub whole_second_suffix: &'static str,
    /// The most digits after the seconds that a `timestamp` holds.
    pub digits: u32,
    /// What may stand between date and clock without a pattern.
    pub separators: &'static [char],
    /// A zone is understood without a pattern.
    pub reads_zones: bool,
    /// The fractions that patterns must spell out to read up to three digits. A pattern cuts off any more.
    pub pattern_fractions: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextParser {
    /// Hive 4's. It fails on a key that the type lacks, and on an object or array in a `string`.
    JsonRead,
    /// Spark's, which reads as its tables do. A cast then renames fields at any depth.
    FromJson,
}

pub const HIVE2: JsonReader = JsonReader {
    storage: JsonStorage::Serde(HCATALOG),
    keys: KeyMatching::ByName,
    reads_unions: false,
    reads_decimals: true,
    reads_zstd: false,
    respells_fractions: false,
    nested_as_text: false,
    keeps_digits: true,
    reads_quoted_nan: false,
    col_keys_are_positions: false,
    skips_blank_lines: false,
    empty_line_property: None,
    document_option: None,
    times: TimeReading {
        takes_patterns: true,
        whole_second_suffix: ".0",
        digits: 9,
        separators: &[' '],
        reads_zones: false,
        pattern_fractions: &["", ".SSS"],
    },
    parser: None,
    misfit: "fails the query, a fraction in a bigint loses its decimals, and an object in a string corrupts its row",
};

pub const HIVE3: JsonReader = JsonReader {
    times: TimeReading { separators: &[' ', 'T'], whole_second_suffix: "", ..HIVE2.times },
    ..HIVE2
};

pub const HIVE4: JsonReader = JsonReader {
    nested_as_text: true,
    keeps_digits: false,
    respells_fractions: true,
    reads_quoted_nan: true,
    col_keys_are_positions: true,
    empty_line_property: Some("text.null.empty.line"),
    times: TimeReading { pattern_fractions: &["", ".S", ".SS", ".SSS"], ..HIVE3.times },
    parser: Some(TextParser::JsonRead),
    misfit: "is changed silently: text in a number column reads as 0, a fraction in a bigint loses its decimals, \
             and a time in another format reads as NULL",
    ..HIVE3
};

pub const SPARK: JsonReader = JsonReader {
    storage: JsonStorage::UsingJson,
    nested_as_text: true,
    keeps_digits: true,
    reads_quoted_nan: true,
    col_keys_are_positions: false,
    skips_blank_lines: true,
    empty_line_property: None,
    document_option: Some("multiLine"),
    times: TimeReading {
        digits: 6,
        separators: &[' ', 'T'],
        reads_zones: true,
        pattern_fractions: &[],
        ..HIVE3.times
    },
    parser: Some(TextParser::FromJson),
    misfit: "silently reads as NULL",
    ..HIVE3
};

/// Starburst's build. It passes `SELECT *` for times in other forms, and then fails in any function.
pub const OPENX: JsonReader = JsonReader {
    storage: JsonStorage::Serde(serdes::OPENX),
    keys: KeyMatching::Mapped,
    reads_unions: true,
    respells_fractions: true,
    nested_as_text: true,
    times: TimeReading { takes_patterns: false, ..HIVE3.times },
    misfit: "fails the query, and a fraction in a bigint loses its decimals",
    ..HIVE3
};

/// What is right under both the original OpenX SerDe and Trino's, since Athena's manual does not say which it has.
pub const ATHENA: JsonReader = JsonReader {
    reads_unions: false,
    reads_decimals: false,
    reads_zstd: true,
    respells_fractions: false,
    times: TimeReading { digits: 3, separators: &[' '], ..OPENX.times },
    misfit: "fails the query or reads as NULL",
    ..OPENX
};

pub const ATHENA_HCATALOG: JsonReader = JsonReader { misfit: "fails the query", ..HIVE3 };

/// A class of the user's choice is given the natural types.
pub const UNKNOWN: JsonReader = JsonReader {
    keys: KeyMatching::Unknown,
    nested_as_text: true,
    skips_blank_lines: true,
    times: TimeReading { takes_patterns: false, ..HIVE2.times },
    misfit: "is up to the SerDe",
    ..HIVE2
};
