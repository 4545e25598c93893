//! Dates and times in text.

use jiff::SignedDuration;
use jiff::civil::{self, DateTime};

use crate::profile::StringForms;

/// A date or time in a form that the scan knows, as it is written, and its offset from UTC.
pub fn parse(text: &str) -> Option<(DateTime, SignedDuration)> {
    if !StringForms::of(text.as_bytes()).all_dates_or_times() {
        return None;
    }
    let zone = text[10..].find(['Z', '+', '-']).map_or(text.len(), |start| start + 10);
    let (local, zone) = text.split_at(zone);
    let part = |start: usize| local.get(start..start + 2).map_or(Some(0), |digits| digits.parse().ok());
    let nanos = format!("{:0<9}", local.get(20..).unwrap_or_default()).parse().ok()?;
    let time =
        DateTime::new(local[..4].parse().ok()?, part(5)?, part(8)?, part(11)?, part(14)?, part(17)?, nanos);
    let hours_and_minutes: i64 = zone.replace(':', "").parse().unwrap_or(0);
    Some((time.ok()?, SignedDuration::from_mins(hours_and_minutes / 100 * 60 + hours_and_minutes % 100)))
}

pub fn from_epoch(nanos: i128) -> Option<DateTime> {
    const PER_SECOND: i128 = 1_000_000_000;
    let since = SignedDuration::new((nanos / PER_SECOND).try_into().ok()?, (nanos % PER_SECOND) as i32);
    civil::date(1970, 1, 1).at(0, 0, 0, 0).checked_add(since).ok()
}

pub fn date_text(time: DateTime) -> String {
    format!("{:04}-{:02}-{:02}", time.year(), time.month(), time.day())
}

/// In SQL's form, with at most `digits` after the seconds and no zero at their end.
pub fn text(time: DateTime, digits: u32) -> String {
    let fraction = format!(".{:09}", time.subsec_nanosecond());
    let fraction = fraction[..=digits.min(9) as usize].trim_end_matches('0').trim_end_matches('.');
    format!("{} {:02}:{:02}:{:02}{fraction}", date_text(time), time.hour(), time.minute(), time.second())
}
