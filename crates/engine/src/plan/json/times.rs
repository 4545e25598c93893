//! Which times an engine reads to their last digit, and the patterns and casts that it needs for them.

use std::collections::BTreeSet;

use super::fit::Reader;
use crate::profile::{StringForms, Zone};
use crate::schema::Scalar;
use crate::target::{Target, TimeReading};

/// A time that is read through a pattern is cut to milliseconds.
const PATTERN_DIGITS: u32 = 3;

pub fn can_read(forms: StringForms, reader: &Reader) -> bool {
    let reading = &reader.target.json.times;
    match patterns(forms, reading).is_empty() {
        true => forms.fraction_digits() <= reading.digits,
        false => reader.takes_patterns && forms.fraction_digits() <= PATTERN_DIGITS,
    }
}

/// The entries of `timestamp.formats` that these times need. They cover whole seconds and fractions alike,
/// since writers often leave out a fraction of zero.
///
/// UTC is matched as plain text. The letters for zones differ between releases, and on Hive 2 they would move
/// the time into the server's zone.
pub fn patterns(forms: StringForms, reading: &TimeReading) -> BTreeSet<String> {
    let mut patterns = BTreeSet::new();
    for (separator, zone) in
        forms.separators().flat_map(|separator| forms.zones().map(move |zone| (separator, zone)))
    {
        if reading.separators.contains(&separator) && (zone == Zone::Absent || reading.reads_zones) {
            continue;
        }
        let separator = if separator == ' ' { " " } else { "'T'" };
        let zone = zone.utc_suffix().map(|suffix| format!("'{suffix}'")).unwrap_or_default();
        patterns.extend(
            reading
                .pattern_fractions
                .iter()
                .map(|fraction| format!("yyyy-MM-dd{separator}HH:mm:ss{fraction}{zone}")),
        );
    }
    patterns
}

/// Hive casts a time with a `T` to NULL or to midnight, so it is first brought into SQL's form.
pub fn cast(text: &str, forms: StringForms, target: &Target) -> String {
    let reading = &target.json.times;
    let zones = || forms.zones();
    let plain = if reading.reads_zones || (forms.separators().eq([' ']) && zones().eq([Zone::Absent])) {
        text.to_owned()
    } else if zones().all(|zone| matches!(zone, Zone::Absent | Zone::Z)) {
        format!("translate({text}, 'TZ', ' ')")
    } else {
        format!("regexp_replace(translate({text}, 'TZ', ' '), '[+]00:?00$', '')")
    };
    target.cast(&plain, Scalar::Timestamp)
}
