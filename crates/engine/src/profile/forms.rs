//! The forms that the strings at one path take: dates, times, quoted numbers, or just text.

use serde::{Deserialize, Serialize};

/// A set of forms. Once any string is plain text nothing else matters, so the scan stops looking.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StringForms(u32);

/// What follows the clock in a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    Absent,
    Z,
    ZeroWithColon,
    Zero,
    /// Any offset but UTC.
    Offset,
}

const TEXT: u32 = 1;
const NUMBER: u32 = 1 << 1;
const DATE: u32 = 1 << 2;
const SPACE_SEPARATOR: u32 = 1 << 3;
const T_SEPARATOR: u32 = 1 << 4;
const JULIAN: u32 = 1 << 5;
const FIRST_ZONE: u32 = 1 << 6;
const FIRST_FRACTION: u32 = 1 << 11;
const TIME: u32 = SPACE_SEPARATOR | T_SEPARATOR;

/// Engines disagree about the calendar before this year, and shift such dates by days.
const FIRST_GREGORIAN_YEAR: u32 = 1583;

impl Zone {
    const ALL: [Zone; 5] = [Zone::Absent, Zone::Z, Zone::ZeroWithColon, Zone::Zero, Zone::Offset];

    /// The text of a zone that means UTC.
    pub fn utc_suffix(self) -> Option<&'static str> {
        match self {
            Zone::Z => Some("Z"),
            Zone::ZeroWithColon => Some("+00:00"),
            Zone::Zero => Some("+0000"),
            Zone::Absent | Zone::Offset => None,
        }
    }
}

impl StringForms {
    /// The form of one string, given as it is written between its quotes.
    pub fn of(text: &[u8]) -> StringForms {
        StringForms(time_form(text).unwrap_or_else(|| if is_number(text) { NUMBER } else { TEXT }))
    }

    #[inline(always)]
    pub fn is_text(self) -> bool {
        self.0 == TEXT
    }

    pub fn union(self, other: StringForms) -> StringForms {
        let forms = self.0 | other.0;
        StringForms(if forms & TEXT != 0 { TEXT } else { forms })
    }

    pub fn all_numbers(self) -> bool {
        self.0 == NUMBER
    }

    pub fn all_dates_or_times(self) -> bool {
        self.0 != 0 && self.0 & (TEXT | NUMBER) == 0
    }

    pub fn has_dates(self) -> bool {
        self.0 & DATE != 0
    }

    pub fn has_times(self) -> bool {
        self.0 & TIME != 0
    }

    pub fn has_julian_dates(self) -> bool {
        self.0 & JULIAN != 0
    }

    /// The characters seen between date and clock.
    pub fn separators(self) -> impl Iterator<Item = char> {
        [(SPACE_SEPARATOR, ' '), (T_SEPARATOR, 'T')]
            .into_iter()
            .filter(move |(bit, _)| self.0 & bit != 0)
            .map(|(_, c)| c)
    }

    pub fn zones(self) -> impl Iterator<Item = Zone> {
        Zone::ALL.into_iter().filter(move |zone| self.0 & (FIRST_ZONE << *zone as u32) != 0)
    }

    /// The most digits seen after the seconds.
    pub fn fraction_digits(self) -> u32 {
        (self.0 / FIRST_FRACTION).checked_ilog2().unwrap_or(0)
    }
}

/// Digits with an optional sign and point. Leading zeros count, since `"007"` is the case to report.
fn is_number(text: &[u8]) -> bool {
    let unsigned = text.strip_prefix(b"-").unwrap_or(text);
    let (whole, rest) = unsigned.split_at(leading_digits(unsigned));
    !whole.is_empty() && matches!(rest, [] | [b'.', _, ..]) && rest.iter().skip(1).all(u8::is_ascii_digit)
}

fn time_form(text: &[u8]) -> Option<u32> {
    let [y1, y2, y3, y4, b'-', m1, m2, b'-', d1, d2, rest @ ..] = text else { return None };
    let (year, month, day) = (pair(y1, y2)? * 100 + pair(y3, y4)?, pair(m1, m2)?, pair(d1, d2)?);
    if !(1..=12).contains(&month) || day == 0 || (day > 28 && day > days_in_month(year, month)) {
        return None;
    }
    let calendar = if year < FIRST_GREGORIAN_YEAR { JULIAN } else { 0 };
    let [separator @ (b' ' | b'T'), h1, h2, b':', m1, m2, b':', s1, s2, rest @ ..] = rest else {
        return rest.is_empty().then_some(DATE | calendar);
    };
    if pair(h1, h2)? > 23 || pair(m1, m2)? > 59 || pair(s1, s2)? > 59 {
        return None;
    }
    let (digits, rest) = match rest {
        [b'.', after @ ..] => {
            Some(leading_digits(after)).filter(|n| (1..=9).contains(n)).map(|n| (n, &after[n..]))?
        }
        _ => (0, rest),
    };
    let zone = match rest {
        b"" => Zone::Absent,
        b"Z" => Zone::Z,
        b"+00:00" => Zone::ZeroWithColon,
        b"+0000" => Zone::Zero,
        [b'+' | b'-', h1, h2, b':', m1, m2] | [b'+' | b'-', h1, h2, m1, m2] => {
            pair(h1, h2).and(pair(m1, m2)).map(|_| Zone::Offset)?
        }
        _ => return None,
    };
    let separator = if *separator == b' ' { SPACE_SEPARATOR } else { T_SEPARATOR };
    Some(separator | calendar | (FIRST_ZONE << zone as u32) | (FIRST_FRACTION << digits))
}

#[inline(always)]
fn pair(tens: &u8, ones: &u8) -> Option<u32> {
    let (tens, ones) = (tens.wrapping_sub(b'0'), ones.wrapping_sub(b'0'));
    ((tens < 10) & (ones < 10)).then_some(u32::from(tens) * 10 + u32::from(ones))
}

fn leading_digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

fn days_in_month(year: u32, month: u32) -> u32 {
    match month {
        2 if year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400)) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn impossible_times_are_text() {
        for text in [
            "2023-02-29",
            "2023-13-01",
            "2023-01-01 24:00:00",
            "2016-12-31T23:59:60Z",
            "2023-01-01 10:00",
            "",
        ] {
            assert!(StringForms::of(text.as_bytes()).is_text(), "{text}");
        }
        assert!(StringForms::of(b"2024-02-29").has_dates());
    }

    #[test]
    fn a_time_keeps_its_separator_zone_and_digits() {
        let forms = StringForms::of(b"2023-03-05T08:00:00.1234+05:30");
        assert_eq!(forms.separators().collect::<String>(), "T");
        assert_eq!(forms.zones().collect::<Vec<_>>(), [Zone::Offset]);
        assert_eq!(forms.fraction_digits(), 4);
    }
}
