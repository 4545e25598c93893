//! JSON's tokens, read from padded text. Strings and numbers have files of their own.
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

/// The position after `word`, which must stand at `start`.
#[inline(always)]
pub fn word_end<const LENGTH: usize>(text: &[u8], start: usize, word: &[u8; LENGTH]) -> Result<usize, Fault> {
    if text[start..start + LENGTH] == *word {
        return Ok(start + LENGTH);
    }
    let equal = text[start..].iter().zip(word).take_while(|(found, wanted)| found == wanted).count();
    Err(Fault { at: start + equal, cause: "a value is expected" })
}
