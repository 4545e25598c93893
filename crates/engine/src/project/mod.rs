//! The project file: settings, edits and the accepted schema, as JSON that reads well in a diff.

mod accepted;
mod check;
mod entry;
mod secrets;
mod widen;

use serde_json::{Map, Value, json};

pub use accepted::{Accepted, Quirk};
pub use check::{Drift, check};
pub(crate) use widen::widen;

use crate::error::Error;
use crate::settings::Settings;

const VERSION_KEY: &str = "hivesmith_project";
const VERSION: u64 = 1;

pub struct Saved {
    pub text: String,
    /// The settings that held a password or key, which the file does not have.
    pub withheld: Vec<String>,
}

/// Only what differs from the defaults is written.
pub fn to_text(settings: &Settings) -> Saved {
    let mut file = Map::from_iter([(VERSION_KEY.to_owned(), json!(VERSION))]);
    let (mut own, mut withheld) = (json!(settings), Vec::new());
    secrets::withhold(&mut own, "", &mut withheld);
    without_defaults(&mut own, &json!(Settings::default()));
    if let Value::Object(mut own) = own {
        let accepted = own.shift_remove("accepted");
        file.extend(own.into_iter().chain(accepted.map(|accepted| ("accepted".to_owned(), accepted))));
    }
    Saved { text: format!("{:#}\n", Value::Object(file)), withheld }
}

/// `name` is the file's, for messages.
pub fn from_text(name: &str, text: &str) -> Result<Settings, Error> {
    let text = text.trim_start_matches('\u{feff}');
    let at_its_line = |error: serde_json::Error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        Error::at_line(name, error.line().max(1) as u64, format!("this is no valid project file: {cause}"))
    };
    let mut written: Value = serde_json::from_str(text).map_err(at_its_line)?;
    match written.as_object_mut().and_then(|file| file.shift_remove(VERSION_KEY)).and_then(|it| it.as_u64()) {
        Some(VERSION) => {}
        Some(version) => {
            let cause = format!(
                "this project has format {version}, and this release reads {VERSION}. Upgrade Hivesmith"
            );
            return Err(Error::in_file(name, cause));
        }
        None => {
            return Err(Error::in_file(name, format!("this is no project file: it lacks \"{VERSION_KEY}\"")));
        }
    }
    let mut settings: Settings = serde_json::from_str(text).map_err(at_its_line)?;
    if let Some(key) = unknown_key(&written, &json!(settings)) {
        return Err(Error::in_file(name, format!("there is no setting {key}")));
    }
    settings.edits.tidy().map_err(|cause| Error::in_file(name, cause))?;
    Ok(settings)
}

/// Whether a file that starts with these bytes is a project.
pub fn is_project(head: &[u8]) -> bool {
    let head = String::from_utf8_lossy(head);
    let start = head.trim_start_matches('\u{feff}').trim_start().strip_prefix('{').unwrap_or_default();
    start.trim_start().starts_with(&format!("\"{VERSION_KEY}\""))
}

fn without_defaults(value: &mut Value, default: &Value) {
    match value {
        Value::Array(elements) => {
            elements.iter_mut().for_each(|element| without_defaults(element, &Value::Null))
        }
        Value::Object(members) => members.retain(|key, member| {
            let is_default =
                *member == default[key] || *member == json!(false) || (key == "role" && member == "original");
            without_defaults(member, &default[key]);
            !is_default
        }),
        _ => {}
    }
}

/// A misspelt key would otherwise be passed over in silence.
fn unknown_key(written: &Value, read: &Value) -> Option<String> {
    match (written, read) {
        (Value::Array(written), Value::Array(read)) => {
            written.iter().zip(read).find_map(|(a, b)| unknown_key(a, b))
        }
        (Value::Object(written), Value::Object(read)) => {
            written.iter().find_map(|(key, value)| match read.get(key) {
                // Its keys are paths, which have more than one spelling.
                _ if key == "accepted" => None,
                Some(read) => unknown_key(value, read).map(|inner| format!("{key}.{inner}")),
                None => Some(key.clone()),
            })
        }
        _ => None,
    }
}
