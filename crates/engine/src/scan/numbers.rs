//! Adds a number's size and digits to a tally, without parsing it exactly unless that could matter.

use super::tokens::Number;
use crate::profile::Tally;

/// Any decimal of this many significant digits stands for one double.
const DOUBLE_DIGITS: usize = 17;
const EXACT_INTEGER_LIMIT: u64 = 1 << 53;

const POWERS_OF_TEN: [f64; 20] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
    1e19,
];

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
    let is_plain =
        !number.has_exponent && whole_digits < 16 && whole_digits + fraction_digits < POWERS_OF_TEN.len();
    if is_plain && digits < 10_u64.pow(DOUBLE_DIGITS as u32) {
        let size = digits as i64 as f64 / POWERS_OF_TEN[fraction_digits];
        // Adding zero turns -0.0 into 0.0, which would otherwise make the range depend on their order.
        let value = if number.negative { -size + 0.0 } else { size };
        // The quotient is exact for up to 53 bits. Beyond, it is close enough to show that the range stays.
        let error = size * 1e-15;
        if digits < EXACT_INTEGER_LIMIT
            || (tally.fractions.min < value - error && value + error < tally.fractions.max)
        {
            tally.fractions.include(value);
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
