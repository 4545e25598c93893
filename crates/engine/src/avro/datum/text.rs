//! Dates, times and decimals as exact text.

use num_bigint::{BigInt, Sign};

use super::Decoded;
use crate::avro::schema::Logical;
use crate::limits::MAX_AVRO_DECIMAL_BYTES;

pub fn unscaled(bytes: &[u8]) -> Decoded<BigInt> {
    match bytes.len() {
        ..=MAX_AVRO_DECIMAL_BYTES => Ok(BigInt::from_signed_bytes_be(bytes)),
        _ => Err(format!("a decimal is longer than {MAX_AVRO_DECIMAL_BYTES} bytes")),
    }
}

pub fn decimal(bytes: &[u8], scale: u32) -> Decoded<String> {
    let number = unscaled(bytes)?;
    let mut text = format!("{:0>1$}", number.magnitude().to_string(), scale as usize + 1);
    if scale > 0 {
        text.insert(text.len() - scale as usize, '.');
    }
    Ok(if number.sign() == Sign::Minus { format!("-{text}") } else { text })
}

/// A date or timestamp in SQL's form, in UTC. Other numbers, and years outside 0 to 9999, have none.
pub fn time(number: i64, logical: Logical) -> Option<String> {
    let unit = logical.timestamp_unit();
    let seconds = match unit {
        Some(unit) => number.div_euclid(unit.per_second()),
        None => number.checked_mul(86_400).filter(|_| logical == Logical::Date)?,
    };
    let time = time::UtcDateTime::from_unix_timestamp(seconds).ok()?;
    let ((year, month, day), (hour, minute, second)) = (time.to_calendar_date(), time.as_hms());
    // `format!` took a tenth of a whole conversion.
    let mut text = String::with_capacity(32);
    let mut put = |before: &str, number: u32, digits: u32| {
        text += before;
        text.extend(
            (0..digits).rev().map(|place| char::from(b'0' + (number / 10_u32.pow(place) % 10) as u8)),
        );
    };
    put("", year.try_into().ok()?, 4);
    put("-", u8::from(month).into(), 2);
    put("-", day.into(), 2);
    if let Some(unit) = unit {
        [(" ", hour), (":", minute), (":", second)]
            .into_iter()
            .for_each(|(before, part)| put(before, part.into(), 2));
        put(".", number.rem_euclid(unit.per_second()) as u32, unit.digits());
    }
    Some(text)
}
