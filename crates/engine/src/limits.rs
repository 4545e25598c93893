//! The limits that keep time and memory bounded. `docs/limits.md` states them for users.

/// Levels of objects and arrays in one JSON value.
pub const MAX_DEPTH: usize = 200;

/// Distinct paths in one profile.
pub const MAX_PATHS: usize = 200_000;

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
