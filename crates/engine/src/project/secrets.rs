//! Keeps passwords and keys out of project files, which people commit.

use serde_json::Value;

const SECRET_WORDS: [&str; 7] = ["password", "passwd", "passphrase", "pwd", "secret", "token", "credential"];

/// Beside one of these a key is a secret. Alone it may be a table's.
const KEY_WORDS: [&str; 10] =
    ["access", "account", "api", "auth", "client", "encrypt", "private", "sign", "sse", "ssl"];

/// Removes properties with a secret's name, and from each URI its password and query.
pub fn withhold(value: &mut Value, setting: &str, withheld: &mut Vec<String>) {
    match value {
        // These hold paths and names from the data, and nothing else.
        _ if matches!(setting, "edits" | "accepted") => {}
        Value::Object(members) => {
            members.iter_mut().for_each(|(key, member)| withhold(member, key, withheld))
        }
        Value::Array(elements) => elements.retain_mut(|element| {
            let secret = element[0].as_str().filter(|key| setting.ends_with("properties") && is_secret(key));
            let secret = secret.map(str::to_owned);
            withhold(element, setting, withheld);
            secret.map(|key| withheld.push(key)).is_none()
        }),
        Value::String(text) => {
            let clean: String = text.split_inclusive(char::is_whitespace).map(without_credentials).collect();
            if clean != *text {
                withheld.push(format!("the credentials in {setting}"));
                *text = clean;
            }
        }
        _ => {}
    }
}

fn is_secret(key: &str) -> bool {
    let letters: String = key.to_lowercase().chars().filter(char::is_ascii_alphabetic).collect();
    let has = |words: &[&str]| words.iter().any(|word| letters.contains(word));
    // A mapping is named after a column.
    !key.starts_with("mapping.") && (has(&SECRET_WORDS) || (letters.contains("key") && has(&KEY_WORDS)))
}

/// A name with no password stays, since Azure writes the container there: `abfss://container@account`.
fn without_credentials(word: &str) -> String {
    let Some((scheme, rest)) = word.split_once("://") else { return word.to_owned() };
    let space = &rest[rest.trim_end().len()..];
    let rest = match rest.trim_end().split_once('?') {
        Some((before, query)) if is_secret(query) || query.to_lowercase().contains("sig") => before,
        _ => rest.trim_end(),
    };
    // A key may hold a slash, so the password runs to the @ unless what follows the colon is a port.
    let has_password = |user: &str| {
        let (name, password) = user.split_once(':')?;
        let is_port = password.split_once('/').is_some_and(|(port, _)| port.parse::<u16>().is_ok());
        (!name.contains('/') && !is_port).then_some(())
    };
    let rest =
        rest.split_once('@').filter(|(user, _)| has_password(user).is_some()).map_or(rest, |(_, host)| host);
    format!("{scheme}://{rest}{space}")
}
