//! Numbers: where one ends, whether it is valid, and its leading digits.

use super::tokens::{Fault, LANES, load, within};

/// The digits that fit one machine word as text.
pub const WORD_DIGITS: usize = 8;
pub const NO_DIGIT: &str = "a digit is expected";

#[derive(Clone, Copy)]
pub struct Number {
    pub negative: bool,
    /// The digits without the point, up to the eighth after it. It wraps past 19 of them.
    pub digits: u64,
    pub whole_digits: usize,
    pub fraction_digits: usize,
    /// One of more than eight digits is given as the greatest.
    pub exponent: Option<i32>,
}

impl Number {
    #[inline(always)]
    pub fn is_integer(self) -> bool {
        self.fraction_digits == 0 && self.exponent.is_none()
    }
}

/// Signs come at random, so they get no branch.
#[inline(always)]
pub fn starts_at(text: &[u8], at: usize) -> bool {
    text[at + usize::from(text[at] == b'-')].is_ascii_digit()
}

/// The number at `start`, and the position after it.
#[inline(always)]
pub fn read(text: &[u8], start: usize) -> Result<(Number, usize), Fault> {
    let negative = text[start] == b'-';
    let first = start + usize::from(negative);
    let (mut digits, mut at) = (0, first + 1);
    if text[at] == b'.' && text[first].is_ascii_digit() {
        digits = u64::from(text[first] - b'0');
    } else {
        at = digit_run(text, first, &mut digits)?;
        // Zeros and lengths come at random too, so one branch tests both.
        if usize::from(text[first] == b'0') * (at - first) > 1 {
            return Err(Fault { at: first + 1, cause: "a number has a leading zero" });
        }
    }
    let mut number =
        Number { negative, digits, whole_digits: at - first, fraction_digits: 0, exponent: None };
    if text[at] == b'.' {
        number.fraction_digits = some_digits(text, at + 1, &mut number.digits);
        match number.fraction_digits {
            0 => return Err(Fault { at: at + 1, cause: NO_DIGIT }),
            // The rest are only counted, since they seldom move a range.
            WORD_DIGITS => number.fraction_digits = count_digits(text, at + 1),
            _ => {}
        }
        at += 1 + number.fraction_digits;
    }
    if text[at] | 0x20 == b'e' {
        let sign = text[at + 1];
        let (first, mut size) = (at + 1 + usize::from((sign == b'+') | (sign == b'-')), 0);
        at = digit_run(text, first, &mut size)?;
        let size = if at - first > WORD_DIGITS { i32::MAX } else { size as i32 };
        number.exponent = Some(std::hint::select_unpredictable(sign == b'-', -size, size));
    }
    Ok((number, at))
}

/// Appends one or more digits to `value`, and returns the position after them.
#[inline(always)]
fn digit_run(text: &[u8], start: usize, value: &mut u64) -> Result<usize, Fault> {
    let mut at = start;
    loop {
        match some_digits(text, at, value) {
            WORD_DIGITS => at += WORD_DIGITS,
            0 if at == start => return Err(Fault { at, cause: NO_DIGIT }),
            count => return Ok(at + count),
        }
    }
}

/// Appends up to eight digits at once, since the length of a number is hard to predict. Returns their count.
#[inline(always)]
fn some_digits(text: &[u8], at: usize, value: &mut u64) -> usize {
    const POWERS_OF_TEN: [u64; 9] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
    const EACH_BYTE: u64 = u64::MAX / 0xff;
    let word = u64::from_le_bytes(text[at..at + 8].try_into().unwrap_or_default()) ^ (0x30 * EACH_BYTE);
    let above_nine = (word.wrapping_add(0x76 * EACH_BYTE) | word) & (0x80 * EACH_BYTE);
    let count = above_nine.trailing_zeros() as usize / 8;
    if count > 0 {
        // Neighbours combine three times: digits into pairs, pairs into fours, fours into all eight.
        let digits = word << (64 - 8 * count);
        let pairs = (digits.wrapping_mul(1 + (10 << 8)) >> 8) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul(1 + (100 << 16)) >> 16) & 0x0000_ffff_0000_ffff;
        let all = fours.wrapping_mul(1 + (10_000 << 32)) >> 32;
        *value = value.wrapping_mul(POWERS_OF_TEN[count]).wrapping_add(all);
    }
    count
}

#[inline(always)]
fn count_digits(text: &[u8], start: usize) -> usize {
    let mut at = start;
    loop {
        match !within(load(text, at), b'0', b'9').to_bitmask() {
            0 => at += LANES,
            others => return at - start + others.trailing_zeros() as usize,
        }
    }
}
