//! How each engine reads Avro. All use Hive's SerDe, each over its own release of Avro's Java library.

use crate::avro::BlockCodec;

pub const MAX_DECIMAL_DIGITS: u32 = 38;

/// 15 October 1582, in days since 1970.
pub const FIRST_GREGORIAN_DAY: i32 = -141_427;

/// Metastores made before Hive 2.3 cut a table property here, and every query then fails.
pub const OLD_METASTORE_PROPERTY_LENGTH: usize = 4000;

/// A column's `doc` becomes its comment, of which the metastore holds this much.
pub const MAX_COMMENT_LENGTH: usize = 256;

/// As much of a comment as the metastore holds. It counts as Java does, so an emoji is two characters.
pub fn fitted_comment(text: &str) -> &str {
    let mut length = 0;
    let end = text.find(|character: char| {
        length += character.len_utf16();
        length > MAX_COMMENT_LENGTH
    });
    &text[..end.unwrap_or(text.len())]
}

#[derive(Debug)]
pub struct AvroReader {
    pub missing_codecs: &'static [BlockCodec],
    /// It takes `uniontype` columns, and has `extract_union` to make structs of them.
    pub has_unions: bool,
    /// A file's `[T]`, where T is no plain value, can be read as `["null", T]`.
    pub unwraps_lone_branch: bool,
    /// A file's `["null", T]` can be read as a `uniontype`.
    pub widens_nullable_to_union: bool,
    /// An enum or fixed may change its namespace, unless it also becomes nullable.
    pub matches_short_names: bool,
    pub honours_enum_default: bool,
    /// A nullable int or long can be read as a float.
    pub promotes_nullable_to_float: bool,
    /// A union's default may be of any branch, and not only of the first.
    pub takes_default_of_any_branch: bool,
    /// It prints binary inside a struct as it is, so that a quote in it garbles the values that follow.
    pub prints_nested_binary_raw: bool,
    /// `IS NULL` works on a struct. Otherwise the planner takes it to be false.
    pub sees_null_structs: bool,
    /// The setting under which `timestamp-millis` reads as UTC, and not in the server's zone.
    pub utc_setting: Option<&'static str>,
    pub old_dates: OldDates,
    pub functions: ViewFunctions,
}

/// What keeps dates before the Gregorian calendar from moving by some days.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OldDates {
    Nothing,
    Setting(&'static str),
    /// The SerDe moves them, so a view makes them from the plain numbers.
    View,
    /// The engine itself counts by the Julian calendar, so the view corrects for that too.
    ViewWithCorrection,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViewFunctions {
    /// Timestamps hold nanoseconds. No function reaches into an array or a map.
    Hive,
    /// Timestamps hold microseconds. Lambdas reach everywhere.
    Spark,
}

pub const HIVE2: AvroReader = AvroReader {
    missing_codecs: &[BlockCodec::Zstandard],
    has_unions: true,
    unwraps_lone_branch: true,
    widens_nullable_to_union: true,
    matches_short_names: false,
    honours_enum_default: false,
    promotes_nullable_to_float: false,
    takes_default_of_any_branch: false,
    prints_nested_binary_raw: true,
    sees_null_structs: false,
    utc_setting: None,
    old_dates: OldDates::ViewWithCorrection,
    functions: ViewFunctions::Hive,
};

pub const HIVE3: AvroReader = AvroReader {
    unwraps_lone_branch: false,
    widens_nullable_to_union: false,
    utc_setting: Some("hive.avro.timestamp.skip.conversion"),
    old_dates: OldDates::Nothing,
    ..HIVE2
};

pub const HIVE4: AvroReader = AvroReader {
    missing_codecs: &[BlockCodec::Xz],
    matches_short_names: true,
    honours_enum_default: true,
    promotes_nullable_to_float: true,
    sees_null_structs: true,
    old_dates: OldDates::Setting("hive.avro.proleptic.gregorian.default"),
    ..HIVE3
};

pub const SPARK: AvroReader = AvroReader {
    missing_codecs: &[],
    has_unions: false,
    matches_short_names: true,
    honours_enum_default: true,
    promotes_nullable_to_float: true,
    sees_null_structs: true,
    takes_default_of_any_branch: true,
    prints_nested_binary_raw: false,
    old_dates: OldDates::View,
    functions: ViewFunctions::Spark,
    ..HIVE2
};

/// It is given only what Hive 3 reads with no view, and the codecs that every engine has.
pub const ATHENA: AvroReader = AvroReader {
    missing_codecs: &[BlockCodec::Xz, BlockCodec::Zstandard],
    has_unions: false,
    utc_setting: None,
    ..HIVE3
};
