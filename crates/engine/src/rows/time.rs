//! Dates and times in text.

use time::{Date, Duration, UtcDateTime};

use crate::profile::StringForms;

/// A date or time in a form that the scan knows, as it is written, and its offset from UTC.
pub fn parse(text: &str) -> Option<(UtcDateTime, Duration)> {
    if !StringForms::of(text.as_bytes()).all_dates_or_times() {
        return None;
    }
    let zone = text[10..].find(['Z', '+', '-']).map_or(text.len(), |start| start + 10);
    let (local, zone) = text.split_at(zone);
    let part = |start: usize| local.get(start..start + 2).map_or(Some(0), |digits| digits.parse().ok());
    let nanos = format!("{:0<9}", local.get(20..).unwrap_or_default()).parse().ok()?;
    let date =
        Date::from_calendar_date(local[..4].parse().ok()?, u8::try_into(part(5)?).ok()?, part(8)?).ok()?;
    let time = date.with_hms_nano(part(11)?, part(14)?, part(17)?, nanos).ok()?.as_utc();
    let hours_and_minutes: i64 = zone.replace(':', "").parse().unwrap_or(0);
    Some((time, Duration::minutes(hours_and_minutes / 100 * 60 + hours_and_minutes % 100)))
}

pub fn from_epoch(nanos: i128) -> Option<UtcDateTime> {
    UtcDateTime::from_unix_timestamp_nanos(nanos).ok()
}

pub fn date_text(time: UtcDateTime) -> String {
    format!("{:04}-{:02}-{:02}", time.year(), u8::from(time.month()), time.day())
}

/// In SQL's form, with at most `digits` after the seconds and no zero at their end.
pub fn text(time: UtcDateTime, digits: u32) -> String {
    let fraction = format!(".{:09}", time.nanosecond());
    let fraction = fraction[..=digits.min(9) as usize].trim_end_matches('0').trim_end_matches('.');
    format!("{} {:02}:{:02}:{:02}{fraction}", date_text(time), time.hour(), time.minute(), time.second())
}
