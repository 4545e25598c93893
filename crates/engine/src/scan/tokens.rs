//! JSON's tokens, read from padded text. All of the scanner's SIMD is here and in [`super::strings`].
//!
//! The text is followed by at least [`PADDING`] zero bytes. No token holds a zero byte, so every loop stops there
//! without checking for the end, and a fault at the end of the text means that more is needed.

use wide::i8x32;

pub const PADDING: usize = 2 * LANES + 8;
pub const LANES: usize = 32;

/// The first byte that cannot be part of valid JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub at: usize,
    pub cause: &'static str,
}

#[derive(Clone, Copy)]
pub struct Number {
    pub negative: bool,
    /// The digits without the point, up to the eighth after it. It wraps past 19 of them.
    pub digits: u64,
    pub whole_digits: usize,
    pub fraction_digits: usize,
    pub has_exponent: bool,
}

/// The text from a `{` or `,` to the next value, such as `\n  "key": `, as it was last written.
#[derive(Clone, Copy)]
pub struct Lead {
    bytes: [u8; 2 * LANES],
    length: u8,
    line_ends: u8,
}

#[inline(always)]
pub fn load(text: &[u8], at: usize) -> i8x32 {
    let bytes: [u8; LANES] = text[at..at + LANES].try_into().unwrap_or_default();
    i8x32::from_array(bytemuck::cast(bytes))
}

impl Lead {
    pub const NONE: Lead = Lead { bytes: [0; 2 * LANES], length: 0, line_ends: 0 };

    /// A lead that is too long is never predicted, and costs a hash lookup each time.
    #[inline(always)]
    pub fn new(text: &[u8], start: usize, end: usize, line_ends: u64) -> Lead {
        match text[start..].first_chunk() {
            Some(bytes) if end - start <= 2 * LANES => {
                Lead { bytes: *bytes, length: (end - start) as u8, line_ends: line_ends as u8 }
            }
            _ => Lead::NONE,
        }
    }

    /// Its length and its line ends, if the text goes on with this lead.
    #[inline(always)]
    pub fn find_at(&self, text: &[u8], at: usize) -> Option<(usize, u64)> {
        let length = usize::from(self.length);
        let first = self.equal_bytes(text, at, 0);
        let found = length.wrapping_sub(1) < first
            || (first == LANES && length != 0 && length <= LANES + self.equal_bytes(text, at, LANES));
        found.then_some((length, u64::from(self.line_ends)))
    }

    /// Not a closure, which a build for size would not inline.
    #[inline(always)]
    fn equal_bytes(&self, text: &[u8], at: usize, half: usize) -> usize {
        load(text, at + half).simd_eq(load(&self.bytes, half)).to_bitmask().trailing_ones() as usize
    }
}

/// The position after any white space, and the line ends in it. As in Hadoop, a lone CR ends a line.
#[inline(always)]
pub fn skip_space(text: &[u8], mut at: usize) -> (usize, u64) {
    let mut line_ends = 0;
    while text[at] <= b' ' {
        match text[at] {
            b' ' | b'\t' => at += 1,
            b'\r' if text[at + 1] == b'\n' => at += 1,
            b'\n' | b'\r' => {
                line_ends += 1;
                at += 1;
                at += load(text, at).simd_eq(i8x32::splat(b' ' as i8)).to_bitmask().trailing_ones() as usize;
            }
            _ => break,
        }
    }
    (at, line_ends)
}

pub fn count_line_ends(text: &[u8]) -> u64 {
    let lone_returns = memchr::memchr_iter(b'\r', text).filter(|&at| text.get(at + 1) != Some(&b'\n'));
    (memchr::memchr_iter(b'\n', text).count() + lone_returns.count()) as u64
}

#[inline(always)]
pub fn within(bytes: i8x32, least: u8, most: u8) -> i8x32 {
    bytes.simd_gt(i8x32::splat(least as i8 - 1)) & bytes.simd_lt(i8x32::splat(most as i8 + 1))
}

/// The number at `start`, and the position after it.
#[inline(always)]
pub fn number(text: &[u8], start: usize) -> Result<(Number, usize), Fault> {
    let negative = text[start] == b'-';
    let first = start + usize::from(negative);
    let mut digits = 0;
    let mut at = match text[first..first + 2] {
        [digit @ b'0'..=b'9', b'.'] => {
            digits = u64::from(digit - b'0');
            first + 1
        }
        _ => digit_run(text, first, &mut digits)?,
    };
    let mut number =
        Number { negative, digits, whole_digits: at - first, fraction_digits: 0, has_exponent: false };
    if text[first] == b'0' && number.whole_digits > 1 {
        return Err(Fault { at: first + 1, cause: "a number has a leading zero" });
    }
    if text[at] == b'.' {
        number.fraction_digits = some_digits(text, at + 1, &mut number.digits)?;
        // The rest are only counted, since they seldom move a range.
        if number.fraction_digits == WORD_DIGITS {
            number.fraction_digits = count_digits(text, at + 1);
        }
        at += 1 + number.fraction_digits;
    }
    if text[at] | 0x20 == b'e' {
        at = digit_run(text, at + 1 + usize::from(matches!(text[at + 1], b'+' | b'-')), &mut 0)?;
        number.has_exponent = true;
    }
    Ok((number, at))
}

pub const WORD_DIGITS: usize = 8;

/// Appends one or more digits to `value`, and returns the position after them.
#[inline(always)]
fn digit_run(text: &[u8], start: usize, value: &mut u64) -> Result<usize, Fault> {
    let mut at = start;
    loop {
        let count = some_digits(text, at, value)?;
        at += count;
        if count < WORD_DIGITS || !text[at].is_ascii_digit() {
            return Ok(at);
        }
    }
}

/// Appends one to eight digits at once, since the length of a number is hard to predict. Returns their count.
#[inline(always)]
fn some_digits(text: &[u8], at: usize, value: &mut u64) -> Result<usize, Fault> {
    const POWERS_OF_TEN: [u64; 9] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
    const EACH_BYTE: u64 = u64::MAX / 0xff;
    let word = u64::from_le_bytes(text[at..at + 8].try_into().unwrap_or_default()) ^ (0x30 * EACH_BYTE);
    let above_nine = (word.wrapping_add(0x76 * EACH_BYTE) | word) & (0x80 * EACH_BYTE);
    let count = above_nine.trailing_zeros() as usize / 8;
    if count == 0 {
        return Err(Fault { at, cause: "a digit is expected" });
    }
    // Neighbours combine three times: digits into pairs, pairs into fours, fours into all eight.
    let digits = word << (64 - 8 * count);
    let pairs = (digits.wrapping_mul(10) + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100) + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    let all = (fours.wrapping_mul(10_000) + (fours >> 32)) & 0xffff_ffff;
    *value = value.wrapping_mul(POWERS_OF_TEN[count]).wrapping_add(all);
    Ok(count)
}

#[inline(always)]
fn count_digits(text: &[u8], start: usize) -> usize {
    let mut count = 0;
    loop {
        let more = within(load(text, start + count), b'0', b'9').to_bitmask().trailing_ones() as usize;
        count += more;
        if more < LANES {
            return count;
        }
    }
}

/// The position after `word`, which must stand at `start`.
#[inline(always)]
pub fn word_end<const LENGTH: usize>(text: &[u8], start: usize, word: &[u8; LENGTH]) -> Result<usize, Fault> {
    if text[start..start + LENGTH] == *word {
        return Ok(start + LENGTH);
    }
    let equal = text[start..].iter().zip(word).take_while(|(found, wanted)| found == wanted).count();
    Err(Fault { at: start + equal, cause: "a value is expected" })
}
