//! Finds and checks the numbers in 64 bytes of an array all at once. A bit stands for a byte.

use wide::i8x32;

use super::numbers::DOUBLE_DIGITS;
use super::tokens::{LANES, load, within};
use crate::profile::Bounds;

/// What a block allows beside plain numbers, commas and spaces. Looking for each takes time.
#[derive(Clone, Copy, Default)]
pub struct Allowed {
    pub exponents: bool,
    /// `],[` in place of a comma.
    pub next_arrays: bool,
}

/// The valid numbers that follow the end of a number, up to the first thing that is anything else.
pub struct Block {
    start: usize,
    first_digits: u64,
    whole_ends: u64,
    /// Only where exponents are allowed.
    mantissa_ends: Option<u64>,
    ends: u64,
    after_minus: u64,
    digits_above_zero: u64,
}

/// The positions of a number's parts.
#[derive(Clone, Copy)]
pub struct Found {
    negative: bool,
    first: usize,
    whole_end: usize,
    mantissa_end: usize,
    pub end: usize,
}

impl Block {
    #[inline(always)]
    pub fn at(text: &[u8], start: usize, allowed: Allowed) -> Block {
        let halves = [load(text, start), load(text, start + LANES)];
        let digits = bits(within(halves[0], b'0', b'9'), within(halves[1], b'0', b'9'));
        let (commas, spaces, minuses) = (equal(halves, b','), equal(halves, b' '), equal(halves, b'-'));
        let (points, zeros) = (equal(halves, b'.'), equal(halves, b'0'));
        let (mut signs, mut faults, mut closers) = (past(spaces, commas << 1), 0, 0);
        if allowed.next_arrays {
            closers = equal(halves, b']');
            let openers = past(spaces, (closers << 1 & commas) << 1);
            signs = signs.wrapping_add(openers);
            faults = closers << 1 & !commas | openers & !equal(halves, b'[');
        }
        let first_digits = signs.wrapping_add(signs & minuses);
        let whole_ends = past(digits, first_digits);
        let fractions = (whole_ends & points) << 1;
        let mantissa_ends = whole_ends & !points | past(digits, fractions);
        let (mut ends, mut exponents) = (mantissa_ends, 0);
        if allowed.exponents {
            let marks = mantissa_ends & equal(halves, b'e');
            exponents = (marks << 1).wrapping_add(marks << 1 & (minuses | equal(halves, b'+')));
            ends = ends & !marks | past(digits, exponents);
        }
        // With `& digits` in place of the last term, LLVM turns the bits back into vectors, at twice the cost.
        let leading_zeros = (first_digits & zeros) << 1 & !whole_ends;
        faults |= (first_digits | fractions | exponents) & !digits
            | leading_zeros
            | (ends | 1) & !(commas | closers);
        Block {
            start,
            first_digits,
            whole_ends,
            mantissa_ends: allowed.exponents.then_some(mantissa_ends),
            ends: ends & faults.wrapping_sub(1) & !faults,
            after_minus: minuses << 1,
            digits_above_zero: digits & !zeros,
        }
    }

    #[inline(always)]
    pub fn last_end(&self) -> Option<usize> {
        (self.ends != 0).then_some(self.start + (self.ends | 1).ilog2() as usize)
    }

    #[inline(always)]
    pub fn next(&mut self) -> Option<Found> {
        if self.ends == 0 {
            return None;
        }
        let (first, end) = (take_lowest(&mut self.first_digits), take_lowest(&mut self.ends));
        Some(Found {
            negative: self.after_minus >> first & 1 == 1,
            first: self.start + first,
            whole_end: self.start + take_lowest(&mut self.whole_ends),
            mantissa_end: self.start
                + if let Some(ends) = &mut self.mantissa_ends { take_lowest(ends) } else { end },
            end: self.start + end,
        })
    }

    /// Whether a fraction has more digits than a double holds, without the zeros at either end.
    #[inline(always)]
    pub fn is_long(&self, number: Found) -> bool {
        let own = (1 << (number.mantissa_end - number.first)) - 1;
        let digits = self.digits_above_zero >> (number.first - self.start) & own;
        let (first, last) = (digits.trailing_zeros() as usize, (digits | 1).ilog2() as usize);
        let point = usize::from((first < number.whole_digits()) & (number.whole_digits() < last));
        last >= first + point + DOUBLE_DIGITS
    }
}

/// Where a number stands among those of its class, by size.
pub struct Rank {
    /// Below [`Rank::CLASSES`]: an integer, a fraction or one with an exponent, and the sign.
    pub class: usize,
    /// Its count of whole digits or its exponent, and then seven bytes of its text. A longer one lies between two.
    pub bounds: Bounds<u64>,
    /// The digits after the point, once the exponent has moved it.
    pub scale: i64,
}

impl Rank {
    pub const CLASSES: usize = 6;

    pub fn has_exponent(&self) -> bool {
        self.class >= 4
    }
}

impl Found {
    #[inline(always)]
    pub fn is_integer(self) -> bool {
        self.whole_end == self.end
    }

    #[inline(always)]
    pub fn whole_digits(self) -> usize {
        self.whole_end - self.first
    }

    /// One with an exponent has a rank only in the usual form: 1 to 9 before the point, and up to two digits after `e`.
    #[inline(always)]
    pub fn rank(self, text: &[u8]) -> Option<Rank> {
        let length = self.mantissa_end - self.first;
        let head = u64::from_be_bytes(text[self.first..self.first + 8].try_into().unwrap_or_default()) >> 8;
        // Then `]` and `e` sort before the point and the digits, as a comma does.
        let head = head & (u64::MAX / 0xff * 0x3f);
        let (mut kind, mut size) = (usize::from(!self.is_integer()), self.whole_digits() as i64);
        let mut scale = (self.mantissa_end - self.whole_end) as i64 - 1;
        if self.mantissa_end != self.end {
            let exponent = match text[self.mantissa_end + 1..self.end] {
                _ if size != 1 || text[self.first] == b'0' => return None,
                [b'-', tens, ones] => -(digit(tens) * 10 + digit(ones)),
                [b'-', ones] => -digit(ones),
                [b'+', ones] | [ones] => digit(ones),
                [b'+', tens, ones] | [tens, ones] => digit(tens) * 10 + digit(ones),
                _ => return None,
            };
            (kind, size, scale) = (2, 100 + exponent, scale.max(0) - exponent);
        }
        let min = (size as u64) << 56 | head;
        let bounds = Bounds { min, max: min + u64::from(length > 7) };
        Some(Rank { class: kind * 2 + usize::from(self.negative), bounds, scale })
    }
}

#[inline(always)]
fn digit(byte: u8) -> i64 {
    i64::from(byte & 0xf)
}

#[inline(always)]
fn equal([low, high]: [i8x32; 2], byte: u8) -> u64 {
    bits(low.simd_eq(i8x32::splat(byte as i8)), high.simd_eq(i8x32::splat(byte as i8)))
}

#[inline(always)]
fn bits(low: i8x32, high: i8x32) -> u64 {
    u64::from(low.to_bitmask()) | u64::from(high.to_bitmask()) << LANES
}

/// Moves each of the `starts` past the run that it begins, by the carry of an addition.
#[inline(always)]
fn past(runs: u64, starts: u64) -> u64 {
    runs.wrapping_add(starts) & !runs
}

#[inline(always)]
fn take_lowest(bits: &mut u64) -> usize {
    let lowest = bits.trailing_zeros() as usize % 64;
    *bits &= bits.wrapping_sub(1);
    lowest
}
