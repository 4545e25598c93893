//! Folders named `key=value`.

use percent_encoding::percent_decode_str;

/// The value in the folder for rows whose key is NULL or empty.
pub const DEFAULT_PARTITION: &str = "__HIVE_DEFAULT_PARTITION__";

/// A path as plain folders, then `key=value` folders, then whatever lies below those.
#[derive(Debug)]
pub struct KeyedPath<'a> {
    pub above: String,
    pub keys: Vec<&'a str>,
    pub values: Vec<String>,
    /// The path down to the last `key=value`.
    pub folder: String,
}

pub fn pair(name: &str) -> Option<(&str, &str)> {
    name.split_once('=').filter(|(key, _)| !key.is_empty())
}

pub fn parse(path: &str) -> Option<KeyedPath<'_>> {
    let steps: Vec<&str> = path.split('/').collect();
    let start = steps.iter().position(|step| pair(step).is_some())?;
    let pairs: Vec<(&str, &str)> = steps[start..].iter().map_while(|step| pair(step)).collect();
    Some(KeyedPath {
        above: steps[..start].join("/"),
        keys: pairs.iter().map(|(key, _)| *key).collect(),
        values: pairs.iter().map(|(_, value)| percent_decode_str(value).decode_utf8_lossy().into()).collect(),
        folder: steps[..start + pairs.len()].join("/"),
    })
}

/// Whether every value in the path is one that Hive writes with no escape. Its `MSCK REPAIR` takes no other.
pub fn is_plain(path: &str) -> bool {
    let is_escaped = |c: char| c.is_control() || "\"#%'*:=?\\{[]^".contains(c);
    path.split('/').filter_map(pair).all(|(_, value)| !value.is_empty() && !value.contains(is_escaped))
}
