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

/// A date or timestamp in SQL's form, in UTC. Other numbers, and years beyond 9999, have none.
pub fn time(number: i64, logical: Logical) -> Option<String> {
    let civil = |seconds: i64| time::UtcDateTime::from_unix_timestamp(seconds).ok();
    if logical == Logical::Date {
        return Some(civil(number.checked_mul(86_400)?)?.date().to_string());
    }
    let unit = logical.timestamp_unit()?;
    let time = civil(number.div_euclid(unit.per_second()))?;
    let (fraction, digits) = (number.rem_euclid(unit.per_second()), unit.digits() as usize);
    let (hour, minute, second) = time.as_hms();
    Some(format!("{} {hour:02}:{minute:02}:{second:02}.{fraction:0digits$}", time.date()))
}
