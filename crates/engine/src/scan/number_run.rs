//! Long arrays of numbers, most of which add nothing to a tally but their count.
//!
//! Those are checked 64 bytes at a time, as bits, and never converted: numbers with as many whole digits sort as their
//! text does, so one whose text lies between those of two earlier ones lies between them too. Any other number, valid
//! or not, is left to [`number_token`].

use wide::i8x32;

use super::number_token;
use super::numbers::{self, DOUBLE_DIGITS, EXACT_WHOLE_DIGITS};
use super::parser::Cursor;
use super::tokens::{self, LANES, load, within};
use crate::profile::{Bounds, Kind, SAMPLES_PER_KIND, Tally};

/// Stopping for one number costs what skipping so many saves. A run that has lost its credit is read one by one.
const STOP_COST: u32 = 6;
const CREDIT: u32 = 8 * STOP_COST;

/// By kind and sign, the [ranks](Plain::ranks) that certainly lie between two numbers that a tally holds.
#[derive(Clone, Copy)]
pub struct Extremes([Bounds<u64>; 4]);

impl Default for Extremes {
    fn default() -> Extremes {
        Extremes([Bounds { min: u64::MAX, max: 0 }; 4])
    }
}

/// Adds the numbers that follow the comma at the cursor. Returns the end of the last one taken, and their count.
#[inline(never)]
pub fn read(
    text: &[u8],
    end: usize,
    mut cursor: Cursor,
    tally: &mut Tally,
    extremes: &mut Extremes,
) -> (Cursor, u32) {
    let (mut taken, mut credit) = (0, CREDIT);
    while credit >= STOP_COST && text[cursor.at] == b',' {
        let skipped = skip_inner(text, &mut cursor.at, tally, extremes);
        (taken, credit) = (taken + skipped, CREDIT.min(credit - STOP_COST + skipped));
        let (start, wide_integers) = (cursor.at + 1, tally.wide_integers);
        if one_by_one(text, end, &mut cursor, tally, 1) == 0 {
            return (cursor, taken);
        }
        taken += 1;
        // A wide integer is counted apart, so it must bound no others.
        if let Some(number) = Block::at(text, start).next().filter(|_| tally.wide_integers == wide_integers) {
            let (own, known) = (number.ranks(text), &mut extremes.0[number.class()]);
            (known.min, known.max) = (known.min.min(own.max), known.max.max(own.min));
        }
    }
    taken += one_by_one(text, end, &mut cursor, tally, u32::MAX - taken);
    (cursor, taken)
}

/// A loop that is small enough to stay in registers. Whatever ends it is left to the parser.
#[inline(never)]
fn one_by_one(text: &[u8], end: usize, cursor: &mut Cursor, tally: &mut Tally, most: u32) -> u32 {
    let (mut here, mut taken) = (*cursor, 0);
    while taken < most && text[here.at] == b',' {
        let (start, line_ends) = tokens::skip_space(text, here.at + 1);
        let Ok((number, after)) = number_token::read(text, start) else { break };
        if after < end && number.is_integer() && count_past_samples(tally, Kind::Integer) {
            numbers::add_integer(tally, number);
        } else if after < end && !number.is_integer() && count_past_samples(tally, Kind::Fraction) {
            numbers::add_fraction(tally, number, &text[start..after]);
        } else {
            break;
        }
        (here, taken) = (Cursor { at: after, line: here.line + line_ends }, taken + 1);
    }
    *cursor = here;
    taken
}

/// Counts a value, unless it is still wanted as a sample.
#[inline(always)]
fn count_past_samples(tally: &mut Tally, kind: Kind) -> bool {
    let count = &mut tally.counts[kind as usize];
    let is_past = *count >= SAMPLES_PER_KIND as u64;
    *count += u64::from(is_past);
    is_past
}

/// Moves from comma to comma past the numbers that change only the counts, and returns how many there were.
#[inline(never)]
fn skip_inner(text: &[u8], comma: &mut usize, tally: &mut Tally, extremes: &Extremes) -> u32 {
    let (mut at, mut all, mut fractions) = (*comma, 0, 0);
    'blocks: loop {
        let mut block = Block::at(text, at + 1);
        // With this known at once, the next block need not wait for the numbers of this one.
        let Some(last) = block.last_comma() else { break };
        while let Some(number) = block.next() {
            let (own, known) = (number.ranks(text), extremes.0[number.class()]);
            if own.min < known.min || known.max < own.max {
                break 'blocks;
            }
            if number.is_fraction() {
                let places = number.end - number.whole_end - 1;
                if places > tally.scale as usize || number.whole_digits() > EXACT_WHOLE_DIGITS {
                    break 'blocks;
                }
                if tally.whole_digits.saturating_add(tally.scale) > DOUBLE_DIGITS as u32 {
                    tally.long_fractions += u64::from(block.is_long(number));
                }
            }
            (at, all, fractions) = (number.end, all + 1, fractions + u32::from(number.is_fraction()));
        }
        at = last;
    }
    tally.counts[Kind::Fraction as usize] += u64::from(fractions);
    tally.counts[Kind::Integer as usize] += u64::from(all - fractions);
    *comma = at;
    all
}

/// The valid numbers with no exponent at the start of 64 bytes, each up to its comma. A bit stands for a byte.
struct Block {
    start: usize,
    first_digits: u64,
    whole_ends: u64,
    commas: u64,
    after_minus: u64,
    digits_above_zero: u64,
}

impl Block {
    #[inline(always)]
    fn at(text: &[u8], start: usize) -> Block {
        let halves = [load(text, start), load(text, start + LANES)];
        let digits = bits(within(halves[0], b'0', b'9'), within(halves[1], b'0', b'9'));
        let (commas, spaces, minuses) = (equal(halves, b','), equal(halves, b' '), equal(halves, b'-'));
        let (points, zeros) = (equal(halves, b'.'), equal(halves, b'0'));
        let signs = past(spaces, commas << 1 | 1);
        let first_digits = signs.wrapping_add(signs & minuses);
        let whole_ends = past(digits, first_digits);
        let fractions = (whole_ends & points) << 1;
        let ends = whole_ends & !points | past(digits, fractions);
        // With `& digits` in place of the last term, LLVM turns the bits back into vectors, at twice the cost.
        let leading_zeros = (first_digits & zeros) << 1 & !whole_ends;
        let faults = (first_digits | fractions) & !digits | leading_zeros | ends & !commas;
        Block {
            start,
            first_digits,
            whole_ends,
            commas: commas & faults.wrapping_sub(1) & !faults,
            after_minus: minuses << 1,
            digits_above_zero: digits & !zeros,
        }
    }

    #[inline(always)]
    fn last_comma(&self) -> Option<usize> {
        (self.commas != 0).then_some(self.start + (self.commas | 1).ilog2() as usize)
    }

    #[inline(always)]
    fn next(&mut self) -> Option<Plain> {
        if self.commas == 0 {
            return None;
        }
        let first = take_lowest(&mut self.first_digits);
        Some(Plain {
            negative: self.after_minus >> first & 1 == 1,
            first: self.start + first,
            whole_end: self.start + take_lowest(&mut self.whole_ends),
            end: self.start + take_lowest(&mut self.commas),
        })
    }

    /// Whether a fraction has more digits than a double holds, without the zeros at either end.
    #[inline(always)]
    fn is_long(&self, number: Plain) -> bool {
        let digits = (self.digits_above_zero >> (number.first - self.start))
            & ((1 << (number.end - number.first)) - 1);
        let (first, last) = (digits.trailing_zeros() as usize, (digits | 1).ilog2() as usize);
        let point = usize::from((first < number.whole_digits()) & (number.whole_digits() < last));
        last >= first + point + DOUBLE_DIGITS
    }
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

/// The positions of a number's parts.
#[derive(Clone, Copy)]
struct Plain {
    negative: bool,
    first: usize,
    whole_end: usize,
    end: usize,
}

impl Plain {
    #[inline(always)]
    fn is_fraction(self) -> bool {
        self.whole_end != self.end
    }

    #[inline(always)]
    fn whole_digits(self) -> usize {
        self.whole_end - self.first
    }

    #[inline(always)]
    fn class(self) -> usize {
        usize::from(self.is_fraction()) * 2 + usize::from(self.negative)
    }

    /// A rank is the count of whole digits, and then seven bytes of text. A comma sorts before a digit, so of two numbers
    /// in one class, the one of lower rank is never the larger in size. A longer number lies between two ranks.
    #[inline(always)]
    fn ranks(self, text: &[u8]) -> Bounds<u64> {
        let head = u64::from_be_bytes(text[self.first..self.first + 8].try_into().unwrap_or_default());
        let rank = (self.whole_digits() as u64) << 56 | head >> 8;
        Bounds { min: rank, max: rank + u64::from(self.end - self.first > 7) }
    }
}
