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

/// The values in a partition's name, such as `dt=2020-01-31/hour=07`, if it has just these keys.
pub fn values_of(name: &str, keys: &[String]) -> Option<Vec<String>> {
    let path = parse(name).filter(|path| path.above.is_empty() && path.folder == name)?;
    let is_same = |(own, key): (&&str, &String)| own.eq_ignore_ascii_case(key);
    (path.keys.len() == keys.len() && path.keys.iter().zip(keys).all(is_same)).then_some(path.values)
}

/// The folders that Hive would write for these values.
pub fn folder(keys: &[String], values: &[String]) -> String {
    let escaped =
        |c: char| if is_escaped(c) || c == '/' { format!("%{:02X}", u32::from(c)) } else { c.to_string() };
    let step =
        |(key, value): (&String, &String)| format!("{key}={}", String::from_iter(value.chars().map(escaped)));
    Vec::from_iter(keys.iter().zip(values).map(step)).join("/")
}

/// Whether every value in the path is one that Hive writes with no escape. By default, `MSCK REPAIR` fails on others.
pub fn is_plain(path: &str) -> bool {
    path.split('/').filter_map(pair).all(|(_, value)| !value.is_empty() && !value.contains(is_escaped))
}

fn is_escaped(character: char) -> bool {
    character.is_ascii_control() || "\"#%'*:=?\\{[]^".contains(character)
}
