//! Adds a number's size and digits to a tally, without parsing it exactly unless that could matter.

use super::tokens::{Number, WORD_DIGITS};
use crate::profile::Tally;

/// Any decimal of this many significant digits stands for one double.
const DOUBLE_DIGITS: usize = 17;
const EXACT_INTEGER_LIMIT: u64 = 1 << 53;

const POWERS_OF_TEN: [f64; WORD_DIGITS + 1] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8];

const TENTHS: [f64; WORD_DIGITS + 1] = [1e0, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8];

/// The least number that has more digits than its index.
const DIGIT_LIMITS: [u64; DOUBLE_DIGITS + 1] = {
    let (mut limits, mut digits) = ([1; DOUBLE_DIGITS + 1], 1);
    while digits <= DOUBLE_DIGITS {
        limits[digits] = limits[digits - 1] * 10;
        digits += 1;
    }
    limits
};

#[inline(always)]
pub fn add_integer(tally: &mut Tally, number: Number, token: &[u8]) {
    if number.whole_digits > 18 {
        return add_long_integer(tally, number.whole_digits, token);
    }
    let size = number.digits as i64;
    tally.integers.include(if number.negative { -size } else { size });
}

#[inline(never)]
fn add_long_integer(tally: &mut Tally, digits: usize, token: &[u8]) {
    match as_text(token).parse() {
        Ok(value) => tally.integers.include(value),
        Err(_) => {
            tally.wide_integers += 1;
            tally.whole_digits = tally.whole_digits.max(digits as u32);
        }
    }
}

#[inline(always)]
pub fn add_fraction(tally: &mut Tally, number: Number, token: &[u8]) {
    let Number { digits, whole_digits, fraction_digits, .. } = number;
    let known_places = fraction_digits.min(WORD_DIGITS);
    let unread_places = fraction_digits - known_places;
    // The zeros at the start of a small number are not among its significant digits.
    let room = DOUBLE_DIGITS.checked_sub(unread_places).map_or(0, |places| DIGIT_LIMITS[places]);
    if !number.has_exponent && whole_digits < 16 && whole_digits + known_places < 19 && digits < room {
        // Signs come at random, so they get no branch.
        let signed = std::hint::select_unpredictable(number.negative, -(digits as i64), digits as i64) as f64;
        // Up to 53 bits the quotient is exact. Otherwise an estimate is enough to show that the range stays.
        let is_settled = if unread_places == 0 && digits < EXACT_INTEGER_LIMIT {
            tally.fractions.include(signed / POWERS_OF_TEN[known_places]);
            true
        } else {
            let (estimate, error) =
                (signed * TENTHS[known_places], signed.abs() * TENTHS[known_places] * 1e-15 + 2e-8);
            tally.fractions.min < estimate - error && estimate + error < tally.fractions.max
        };
        if is_settled {
            tally.whole_digits = tally.whole_digits.max(whole_digits as u32);
            tally.scale = tally.scale.max(fraction_digits as u32);
            return;
        }
    }
    add_any_fraction(tally, token);
}

#[inline(never)]
fn add_any_fraction(tally: &mut Tally, token: &[u8]) {
    let text = as_text(token);
    let value: f64 = text.parse().unwrap_or_default();
    let unsigned = text.trim_start_matches('-');
    let (mantissa, exponent) =
        unsigned.split_once(['e', 'E']).map_or((unsigned, None), |(m, e)| (m, Some(e)));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let significant = mantissa.trim_matches(['0', '.']).bytes().filter(u8::is_ascii_digit).count();
    let shift = exponent.map_or(0.0, |exponent| exponent.parse::<f64>().unwrap_or_default());
    let is_out_of_range = significant > 0 && !value.is_normal();
    // 9007199254740993.0 is an exact count with a point, and a double would change it.
    let is_large_count = exponent.is_none() && significant > 15 && value.abs() >= EXACT_INTEGER_LIMIT as f64;
    tally.long_fractions += u64::from(significant > DOUBLE_DIGITS || is_out_of_range || is_large_count);
    tally.fractions.include(value.clamp(f64::MIN, f64::MAX) + 0.0);
    // These casts saturate, which is right for an exponent of any size.
    tally.whole_digits = tally.whole_digits.max((whole.len() as f64 + shift) as u32);
    tally.scale = tally.scale.max((fraction.len() as f64 - shift) as u32);
}

fn as_text(token: &[u8]) -> &str {
    std::str::from_utf8(token).unwrap_or_default()
}
