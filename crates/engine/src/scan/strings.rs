//! Strings: where one ends, whether it is valid, and the text that it stands for.

use wide::i8x32;

use super::tokens::{Fault, LANES, load, within};

/// The position after the string whose opening quote is at `start`.
#[inline(always)]
pub fn string_end(text: &[u8], start: usize) -> Result<usize, Fault> {
    let mut at = start + 1;
    loop {
        let bytes = load(text, at);
        // Bytes are signed here, so one comparison finds both control characters and non-ASCII text.
        let stops = (quotes_and_backslashes(bytes) | bytes.simd_lt(i8x32::splat(0x20))).to_bitmask();
        if stops != 0 {
            at += stops.trailing_zeros() as usize;
            return if text[at] == b'"' { Ok(at + 1) } else { unusual_string_end(text, at) };
        }
        at += LANES;
    }
}

#[inline(always)]
fn quotes_and_backslashes(bytes: i8x32) -> i8x32 {
    bytes.simd_eq(i8x32::splat(b'"' as i8)) | bytes.simd_eq(i8x32::splat(b'\\' as i8))
}

/// Goes on from the first escape, control character or non-ASCII byte of a string.
///
/// Escapes come at random, so a branch for each would be mispredicted. A block's are checked at once, as bits.
#[inline(never)]
fn unusual_string_end(text: &[u8], from: usize) -> Result<usize, Fault> {
    let (mut at, mut high_bits) = (from, 0);
    // These two reach into the next block.
    let (mut escaped, mut must_be_hex) = (0, 0);
    loop {
        let bytes = load(text, at);
        let is = |byte: u8| bytes.simd_eq(i8x32::splat(byte as i8));
        let backslashes = bits(is(b'\\'));
        let controls = bits((bytes & i8x32::splat(!0x1f)).simd_eq(i8x32::splat(0)));
        let (mut bad_escapes, mut bad_hex) = (0, 0);
        if backslashes | escaped | must_be_hex != 0 {
            escaped |= after_backslashes(backslashes & !escaped);
            let codes = escaped & bits(is(b'u'));
            must_be_hex |= (codes << 1) | (codes << 2) | (codes << 3) | (codes << 4);
            let letters = is(b'b') | is(b'f') | is(b'n') | is(b'r') | is(b't');
            bad_escapes = escaped & !(codes | backslashes | bits(letters | is(b'"') | is(b'/')));
            let hex = within(bytes, b'0', b'9') | within(bytes | i8x32::splat(0x20), b'a', b'f');
            bad_hex = must_be_hex & !bits(hex);
        }
        high_bits |= bytes.to_bitmask();
        let faults = (controls | bad_escapes | bad_hex) as u32;
        let stops = faults | (bits(is(b'"')) & !escaped) as u32;
        if stops == 0 {
            (at, escaped, must_be_hex) = (at + LANES, escaped >> LANES, must_be_hex >> LANES);
            continue;
        }
        let first = stops.trailing_zeros();
        at += first as usize;
        let cause = match text[at] {
            _ if faults >> first & 1 == 0 && (high_bits == 0 || is_utf8(text, from, at)) => return Ok(at + 1),
            _ if faults >> first & 1 == 0 => return Err(Fault { at: from, cause: "a string is not UTF-8" }),
            _ if bad_hex >> first & 1 == 1 => "an escape lacks its four hex digits",
            _ if bad_escapes >> first & 1 == 1 => "a backslash starts no valid escape",
            b'\n' | b'\r' => "a string is not closed",
            _ => "a string holds a tab or control character that is not escaped",
        };
        return Err(Fault { at, cause });
    }
}

#[inline(always)]
fn bits(lanes: i8x32) -> u64 {
    lanes.to_bitmask().into()
}

/// The bytes that these backslashes escape. In a run of them, that is every second byte after its start.
#[inline(always)]
fn after_backslashes(backslashes: u64) -> u64 {
    const EVEN: u64 = u64::MAX / 3;
    let starts = backslashes & !(backslashes << 1);
    // Adding its first bit clears a run, which picks out those that start at an even place.
    let even_runs = backslashes & !backslashes.wrapping_add(starts & EVEN);
    ((even_runs & EVEN) | (backslashes & !even_runs & !EVEN)) << 1
}

/// The library is only fast on 64 bytes or more, so a shorter stretch is first tried with what follows it.
#[inline(always)]
fn is_utf8(text: &[u8], from: usize, to: usize) -> bool {
    let is_valid = |to: usize| simdutf8::basic::from_utf8(&text[from..to]).is_ok();
    (to < from + 2 * LANES && is_valid(from + 2 * LANES)) || is_valid(to)
}

/// The text that a valid string token stands for. Half a surrogate pair has none, and becomes U+FFFD.
pub fn key_text(token: &[u8]) -> std::borrow::Cow<'_, str> {
    struct Lossy;
    impl serde::de::Visitor<'_> for Lossy {
        type Value = String;

        fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            out.write_str("a string")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
            // A half comes as three bytes, of which the first is this one.
            let piece = |chunk: std::str::Utf8Chunk<'_>| {
                [chunk.valid(), if chunk.invalid() == [0xed] { "\u{fffd}" } else { "" }].concat()
            };
            Ok(bytes.utf8_chunks().map(piece).collect())
        }
    }
    let inside = &token[1..token.len() - 1];
    let decode = || {
        serde::Deserializer::deserialize_bytes(&mut serde_json::Deserializer::from_slice(token), Lossy).ok()
    };
    inside.contains(&b'\\').then(decode).flatten().map_or_else(|| String::from_utf8_lossy(inside), Into::into)
}
