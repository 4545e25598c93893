//! When two spellings are the same number or instant.

/// An integer, or a number of more than 17 digits, must come back exactly. Any other stands for its
/// nearest double, as that is what its writer had.
pub fn same_number(written: &str, returned: &str) -> bool {
    let (Some(exact), Some(returned_exact)) = (Decimal::parse(written), Decimal::parse(returned)) else {
        return false;
    };
    let stands_for_a_double = written.contains(['.', 'e', 'E']) && exact.digits.len() <= 17;
    let double = |text: &str| text.parse::<f64>().ok().filter(|double| double.is_normal());
    exact == returned_exact
        || (stands_for_a_double && double(written).is_some_and(|d| Some(d) == double(returned)))
}

/// `digits` times ten to the `exponent`, with no zero at either end of `digits`.
#[derive(Default, PartialEq)]
struct Decimal {
    is_negative: bool,
    digits: String,
    exponent: i64,
}

impl Decimal {
    fn parse(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let unsigned = mantissa.strip_prefix('-').unwrap_or(mantissa);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let all = format!("{whole}{fraction}");
        if whole.is_empty() || !all.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let trailing_zeros = all.len() - all.trim_end_matches('0').len();
        let exponent = exponent.parse::<i64>().ok()? + trailing_zeros as i64 - fraction.len() as i64;
        Some(match all.trim_matches('0') {
            "" => Self::default(),
            digits => Self { is_negative: mantissa.starts_with('-'), digits: digits.to_owned(), exponent },
        })
    }
}

/// The servers run in UTC and print no zone, so a time with any other offset never matches.
pub fn same_instant(written: &str, returned: &str) -> bool {
    let in_utc = ["Z", " UTC", "+00:00", "+0000"].iter().find_map(|zone| written.strip_suffix(zone));
    without_trailing_zeros(&in_utc.unwrap_or(written).replacen('T', " ", 1))
        == without_trailing_zeros(returned)
}

fn without_trailing_zeros(time: &str) -> (&str, &str) {
    let (seconds, fraction) = time.split_once('.').unwrap_or((time, ""));
    (seconds.trim_end_matches(" 00:00:00"), fraction.trim_end_matches('0'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spelling_of_a_number_is_free_and_its_digits_are_not() {
        for (written, returned) in
            [("1.10", "1.1"), ("1e3", "1000.0"), ("-0", "0"), ("2e23", "1.9999999999999998E23")]
        {
            assert!(same_number(written, returned), "{written}");
        }
        let changed = [
            ("9007199254740993", "9.007199254740992E15"),
            ("0.123456789012345678", "0.12345678901234568"),
            ("1e999", "Infinity"),
            ("1e-999", "0.0"),
            ("-1", "1"),
            ("0", ""),
        ];
        for (written, returned) in changed {
            assert!(!same_number(written, returned), "{written}");
        }
    }

    #[test]
    fn an_instant_keeps_its_fraction_and_cannot_lose_an_offset() {
        assert!(same_instant("2024-03-05T08:00:00.120Z", "2024-03-05 08:00:00.12"));
        assert!(same_instant("2024-03-05 08:00:10", "2024-03-05 08:00:10.0"));
        assert!(!same_instant("2024-03-05T08:00:00.1234Z", "2024-03-05 08:00:00.123"));
        assert!(!same_instant("2024-03-05T08:00:00+01:00", "2024-03-05 07:00:00"));
    }
}
