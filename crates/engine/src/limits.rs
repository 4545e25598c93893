//! The limits that keep time and memory bounded. `docs/limits.md` states them for users.

/// Levels of objects and arrays in one JSON value.
pub const MAX_DEPTH: usize = 200;

/// Distinct paths in one profile.
pub const MAX_PATHS: usize = 200_000;

/// The sum of `Path::size` over all paths. Each repeats the keys above it, so few paths can be much text.
pub const MAX_PATH_BYTES: usize = 32 << 20;

pub(crate) fn paths_too_long() -> String {
    format!("the paths, each written out in full, are longer than the limit of {} MiB", MAX_PATH_BYTES >> 20)
}

/// Values in one record that is held whole, and in the row that it becomes.
pub const MAX_RECORD_VALUES: usize = 2_000_000;

/// Bytes of keys, strings and numbers in one record that is held whole.
pub const MAX_RECORD_BYTES: usize = 64 << 20;

/// Once the records of a preview take this much memory, it gets no more of them.
pub const MAX_PREVIEW_BYTES: usize = 32 << 20;

/// Bytes in one JSON string or number.
pub const MAX_TOKEN_BYTES: usize = 64 << 20;

/// A top-level value up to this size can be taken back and skipped if it turns out to be broken.
/// A larger one is streamed, and a fault in it stops the read.
pub const MAX_HELD_BYTES: usize = 16 << 20;

/// Distinct keys in an object below the root. Past it, all its children fold into one.
pub const MAX_KEYS: u32 = 1024;

/// The same, for keys that look like identifiers. It is lower, so that nested maps stay small too.
pub const MAX_IDENTIFIER_KEYS: u32 = 64;

/// Positions in records that are arrays. Past it, the record is one array column.
pub const MAX_POSITIONS: u32 = 256;

/// Bytes in one Avro schema.
pub const MAX_AVRO_SCHEMA_BYTES: usize = 4 << 20;

/// Bytes in a name or namespace in an Avro schema. Each is repeated in all that lies below it.
pub const MAX_AVRO_NAME_BYTES: usize = 1000;

/// Bytes in the header of an Avro file.
pub const MAX_AVRO_HEADER_BYTES: usize = 16 << 20;

/// Bytes in one Avro block that has to be decoded, packed or unpacked.
pub const MAX_AVRO_BLOCK_BYTES: usize = 128 << 20;

/// Levels in one Avro value. Each union, array, map and record is one.
pub const MAX_AVRO_VALUE_DEPTH: usize = 600;

/// Avro values for each byte of a block. Nulls and empty records take none.
pub const MAX_AVRO_VALUES_PER_BYTE: usize = 256;

/// Bytes in one Avro decimal.
pub const MAX_AVRO_DECIMAL_BYTES: usize = 1024;

/// Bytes in a script that is imported.
pub const MAX_DDL_BYTES: usize = 16 << 20;

/// Words, literals and symbols in a script that is imported.
pub const MAX_DDL_TOKENS: usize = 2_000_000;

/// Bytes in one line of a stored profile.
pub const MAX_PROFILE_BYTES: usize = 128 << 20;

/// Files of profiles among the inputs. Each may hold any number of profiles.
pub const MAX_PROFILES: u32 = 1000;

/// Partitions that a range of days may add.
pub const MAX_PARTITIONS: usize = 50_000;

/// Fields of a generated SerDe. The code that makes an enum's constants must fit in one Java method of 64 KB.
pub const MAX_SERDE_FIELDS: usize = 2000;
