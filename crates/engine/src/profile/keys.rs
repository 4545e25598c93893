//! Tells keys that are data from keys that name a field.

use crate::limits::{MAX_IDENTIFIER_KEYS, MAX_KEYS};

/// What a key counts toward [`MAX_KEYS`].
pub fn key_weight(key: &str) -> u32 {
    if looks_like_identifier(key) { MAX_KEYS / MAX_IDENTIFIER_KEYS } else { 1 }
}

/// Ids, dates, hashes and addresses: five or more digits that make up a third of the key, or an e-mail address.
pub fn looks_like_identifier(key: &str) -> bool {
    let digits = key.bytes().filter(u8::is_ascii_digit).count();
    let is_address = key.split_once('@').is_some_and(|(user, host)| !user.is_empty() && is_host(host));
    (digits >= 5 && digits * 3 >= key.len()) || is_address
}

/// `odata.` starts the annotations of OData, as in `members@odata.count`.
fn is_host(text: &str) -> bool {
    text.contains('.') && !text.starts_with("odata.")
}
