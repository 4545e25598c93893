//! Long arrays of numbers, or of short arrays of them. Most add nothing to a tally but their count.
//!
//! Those are never converted: numbers with as many whole digits sort as their text does, so one whose text lies
//! between those of two earlier ones lies between them too. Any other number, valid or not, is left to [`number_token`].

use super::number_block::{Allowed, Block, Rank};
use super::number_token;
use super::numbers::{self, DOUBLE_DIGITS, EXACT_WHOLE_DIGITS};
use super::parser::Cursor;
use super::tokens;
use crate::profile::{Bounds, Kind, SAMPLES_PER_KIND, Tally};

/// Stopping for one number costs what skipping so many saves. A run that has lost its credit is read one by one.
const STOP_COST: u32 = 6;
const CREDIT: u32 = 8 * STOP_COST;

/// For each class, the ranks that certainly lie between two numbers that a tally holds.
pub struct Extremes {
    ranks: [Bounds<u64>; Rank::CLASSES],
    has_exponents: bool,
}

impl Default for Extremes {
    fn default() -> Extremes {
        Extremes { ranks: [Bounds { min: u64::MAX, max: 0 }; Rank::CLASSES], has_exponents: false }
    }
}

/// The arrays that a run passes through.
#[derive(Clone, Copy)]
pub struct Arrays {
    /// Whether the run may go on into the next array, past `],[`.
    pub may_go_on: bool,
    /// Of the one that is open.
    pub length: u32,
    pub closed: u32,
    pub closed_lengths: Bounds<u32>,
}

impl Arrays {
    #[inline(always)]
    fn add_element(&mut self, byte_after_last: u8) {
        if byte_after_last == b']' {
            self.closed_lengths.include(self.length);
            (self.length, self.closed) = (0, self.closed + 1);
        }
        self.length = self.length.saturating_add(1);
    }
}

pub struct Run<'a> {
    pub text: &'a [u8],
    /// Where the padding of the text starts.
    pub end: usize,
    /// Always at the end of a number.
    pub cursor: Cursor,
    pub tally: &'a mut Tally,
    pub arrays: Arrays,
}

impl Run<'_> {
    /// Whatever ends the run is left to the parser.
    #[inline(never)]
    pub fn read(&mut self, extremes: &mut Extremes) {
        let mut credit = CREDIT;
        while credit >= STOP_COST {
            let skipped = match self.allowed(extremes) {
                Allowed { exponents: false, next_arrays: false } => self.skip_inner::<false>(extremes),
                _ => self.skip_inner::<true>(extremes),
            };
            credit = CREDIT.min(credit - STOP_COST + skipped);
            let (start, wide_integers) = (self.cursor.at, self.tally.wide_integers);
            if self.one_by_one(1) == 0 {
                return;
            }
            // A wide integer is counted apart, so it must bound no others.
            if self.tally.wide_integers == wide_integers {
                self.learn(start, extremes);
            }
        }
        self.one_by_one(u32::MAX);
    }

    fn allowed(&self, extremes: &Extremes) -> Allowed {
        Allowed { exponents: extremes.has_exponents, next_arrays: self.arrays.may_go_on }
    }

    #[inline(always)]
    fn learn(&self, start: usize, extremes: &mut Extremes) -> Option<()> {
        let allowed = Allowed { exponents: true, next_arrays: true };
        let rank = Block::at(self.text, start, allowed).next()?.rank(self.text)?;
        let known = &mut extremes.ranks[rank.class];
        (known.min, known.max) = (known.min.min(rank.bounds.max), known.max.max(rank.bounds.min));
        extremes.has_exponents |= rank.has_exponent();
        Some(())
    }

    /// A loop that is small enough to stay in registers.
    #[inline(never)]
    fn one_by_one(&mut self, most: u32) -> u32 {
        let (text, end, tally) = (self.text, self.end, &mut *self.tally);
        let (mut here, mut arrays, mut taken) = (self.cursor, self.arrays, 0);
        while taken < most {
            let (start, line_ends) = match text[here.at..] {
                [b',', ..] => tokens::skip_space(text, here.at + 1),
                [b']', b',', b'[', ..] if arrays.may_go_on => (here.at + 3, 0),
                [b']', b',', b' ', b'[', ..] if arrays.may_go_on => (here.at + 4, 0),
                _ => break,
            };
            let Ok((number, after)) = number_token::read(text, start) else { break };
            if after < end && number.is_integer() && count_past_samples(tally, Kind::Integer) {
                numbers::add_integer(tally, number);
            } else if after < end && !number.is_integer() && count_past_samples(tally, Kind::Fraction) {
                numbers::add_fraction(tally, number, &text[start..after]);
            } else {
                break;
            }
            arrays.add_element(text[here.at]);
            (here, taken) = (Cursor { at: after, line: here.line + line_ends }, taken + 1);
        }
        (self.cursor, self.arrays) = (here, arrays);
        taken
    }

    /// Moves past the numbers that change only the counts, and returns how many there were.
    #[inline(never)]
    fn skip_inner<const ALLOWS_MORE: bool>(&mut self, extremes: &Extremes) -> u32 {
        let allowed = if ALLOWS_MORE { self.allowed(extremes) } else { Allowed::default() };
        let (text, tally) = (self.text, &mut *self.tally);
        let may_be_long = tally.whole_digits.saturating_add(tally.scale) > DOUBLE_DIGITS as u32;
        let (mut at, mut all, mut fractions) = (self.cursor.at, 0, 0);
        'blocks: loop {
            let mut block = Block::at(text, at, allowed);
            // With this known at once, the next block need not wait for the numbers of this one.
            let Some(last) = block.last_end() else { break };
            while let Some(number) = block.next() {
                let Some(Rank { class, bounds, scale }) = number.rank(text) else { break 'blocks };
                if bounds.min < extremes.ranks[class].min || extremes.ranks[class].max < bounds.max {
                    break 'blocks;
                }
                if !number.is_integer() {
                    if scale > i64::from(tally.scale) || number.whole_digits() > EXACT_WHOLE_DIGITS {
                        break 'blocks;
                    }
                    tally.long_fractions += u64::from(may_be_long && block.is_long(number));
                    fractions += 1;
                }
                if allowed.next_arrays {
                    self.arrays.add_element(text[at]);
                }
                (at, all) = (number.end, all + 1);
            }
            at = last;
        }
        tally.counts[Kind::Fraction as usize] += u64::from(fractions);
        tally.counts[Kind::Integer as usize] += u64::from(all - fractions);
        if !allowed.next_arrays {
            self.arrays.length = self.arrays.length.saturating_add(all);
        }
        self.cursor.at = at;
        all
    }
}

/// Counts a value, unless it is still wanted as a sample.
#[inline(always)]
fn count_past_samples(tally: &mut Tally, kind: Kind) -> bool {
    let count = &mut tally.counts[kind as usize];
    let is_past = *count >= SAMPLES_PER_KIND as u64;
    *count += u64::from(is_past);
    is_past
}
