//! Adds a number's size and digits to a tally, without parsing it exactly unless that could matter.

use std::hint::select_unpredictable;

use super::number_token::{Number, WORD_DIGITS};
use crate::profile::Tally;

/// Any decimal of this many significant digits stands for one double.
pub const DOUBLE_DIGITS: usize = 17;
/// A number with no more whole digits than these is below [`EXACT_INTEGER_LIMIT`].
pub const EXACT_WHOLE_DIGITS: usize = 15;
const EXACT_INTEGER_LIMIT: u64 = 1 << 53;
/// The last power of ten that a double holds exactly.
const EXACT_POWER: usize = 22;
/// [`Number::digits`] holds so many without wrapping.
const HELD_DIGITS: usize = 19;

/// Numbers further than this many places from 1 are parsed.
const REACH: usize = 48;
/// The powers of ten from `-REACH` to `REACH`.
const POWERS_OF_TEN: [f64; 2 * REACH + 1] = {
    let (mut powers, mut step) = ([1.0; 2 * REACH + 1], 1);
    while step <= REACH {
        powers[REACH + step] = powers[REACH + step - 1] * 10.0;
        powers[REACH - step] = 1.0 / powers[REACH + step];
        step += 1;
    }
    powers
};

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
pub fn add_integer(tally: &mut Tally, number: Number) {
    if number.whole_digits <= HELD_DIGITS && number.digits <= i64::MAX as u64 + u64::from(number.negative) {
        tally.integers.include(signed(number));
    } else {
        tally.wide_integers += 1;
        tally.whole_digits = tally.whole_digits.max(number.whole_digits as u32);
    }
}

#[inline(always)]
fn signed(number: Number) -> i64 {
    let size = number.digits as i64;
    select_unpredictable(number.negative, size.wrapping_neg(), size)
}

#[inline(always)]
pub fn add_fraction(tally: &mut Tally, number: Number, token: &[u8]) {
    if !add_by_leading_digits(tally, number, token) {
        add_any_fraction(tally, token);
    }
}

/// Adds nothing, and says so, where the leading digits do not settle the matter.
#[inline(always)]
fn add_by_leading_digits(tally: &mut Tally, number: Number, token: &[u8]) -> bool {
    let Number { digits, whole_digits, fraction_digits, .. } = number;
    let shift = i64::from(number.exponent.unwrap_or(0));
    let known_places = fraction_digits.min(WORD_DIGITS);
    let unread_places = fraction_digits - known_places;
    let power = (shift + REACH as i64 - known_places as i64) as u64;
    if power > 2 * REACH as u64
        || whole_digits > EXACT_WHOLE_DIGITS
        || whole_digits + known_places >= HELD_DIGITS
    {
        return false;
    }
    let (power, leading) = (power as usize, signed(number) as f64);
    if unread_places == 0 && digits < EXACT_INTEGER_LIMIT && (REACH - EXACT_POWER..=REACH).contains(&power) {
        // Both are exact, so the quotient is the nearest double.
        tally.fractions.include(leading / POWERS_OF_TEN[2 * REACH - power]);
    } else {
        // The unread digits add less than 1, and rounding adds far less than the rest of the margin.
        let (unit, margin) = (POWERS_OF_TEN[power], 1.5 + leading.abs() * 1e-13);
        if tally.fractions.min >= (leading - margin) * unit
            || (leading + margin) * unit >= tally.fractions.max
        {
            return false;
        }
        if !fits_double(digits, unread_places) {
            let Some(is_long) = is_long(number, token) else { return false };
            tally.long_fractions += u64::from(is_long);
        }
    }
    let widen = |most: &mut u32, digits: i64| {
        if digits > i64::from(*most) {
            *most = digits as u32;
        }
    };
    widen(&mut tally.whole_digits, whole_digits as i64 + shift);
    widen(&mut tally.scale, fraction_digits as i64 - shift);
    true
}

/// The zeros at the start of a small number are not among its significant digits.
#[inline(always)]
fn fits_double(leading_digits: u64, further_digits: usize) -> bool {
    further_digits <= DOUBLE_DIGITS && leading_digits < DIGIT_LIMITS[DOUBLE_DIGITS - further_digits]
}

/// For a number that is written with too many digits, whether they are too many without the zeros at its end.
#[inline(always)]
fn is_long(number: Number, token: &[u8]) -> Option<bool> {
    let unread_places = number.fraction_digits.saturating_sub(WORD_DIGITS);
    let unread = usize::from(number.negative) + number.whole_digits + 1 + WORD_DIGITS;
    let last = token.get(unread..unread + unread_places)?.iter().rposition(|digit| *digit != b'0')?;
    (number.digits != 0).then_some(!fits_double(number.digits, last + 1))
}

#[inline(never)]
fn add_any_fraction(tally: &mut Tally, token: &[u8]) {
    let text = std::str::from_utf8(token).unwrap_or_default();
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
