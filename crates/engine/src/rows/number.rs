//! Numbers in text, with every digit.

/// `digits` × 10^`exponent`, with no zero at either end of the digits, so equal numbers are equal.
#[derive(Debug, PartialEq, Eq)]
pub struct Number {
    is_negative: bool,
    digits: String,
    exponent: i64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    TowardZero,
    HalfUp,
}

impl Number {
    /// Takes what the engines cast to a number: JSON's form, and also `+1`, `007`, `.5` and spaces around it.
    pub fn parse(text: &str) -> Option<Number> {
        let text = text.trim_matches(' ');
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = [whole, fraction].concat();
        if all.is_empty() || !all.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let head = all.trim_end_matches('0');
        let exponent = i64::from(exponent.parse::<i32>().ok()?) + whole.len() as i64 - head.len() as i64;
        let digits = head.trim_start_matches('0').to_owned();
        let is_zero = digits.is_empty();
        Some(Number {
            is_negative: !is_zero && text.starts_with('-'),
            digits,
            exponent: if is_zero { 0 } else { exponent },
        })
    }

    /// The number in units of 10^-`scale`, if that has at most 38 digits.
    pub fn scaled(&self, scale: u32, rounding: Rounding) -> Option<i128> {
        let length = self.digits.len() as i64 + self.exponent + i64::from(scale);
        if length > 38 && !self.digits.is_empty() {
            return None;
        }
        let digit = |index: i64| {
            let byte = usize::try_from(index).ok().and_then(|index| self.digits.as_bytes().get(index));
            byte.map_or(0, |byte| i128::from(byte - b'0'))
        };
        let units = (0..length).fold(0, |units, index| units * 10 + digit(index))
            + i128::from(rounding == Rounding::HalfUp && digit(length) >= 5);
        Some(if self.is_negative { -units } else { units })
    }
}

/// Units of 10^-`scale`, with all `scale` digits after the point.
pub fn decimal_text(units: i128, scale: usize) -> String {
    let digits = format!("{:0>width$}", units.unsigned_abs(), width = scale + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale);
    format!("{}{whole}{}{fraction}", if units < 0 { "-" } else { "" }, if scale > 0 { "." } else { "" })
}

/// A `float` or `double` as Java writes it.
pub fn java_text<F: std::fmt::Display + std::fmt::UpperExp + Into<f64> + Copy>(number: F) -> String {
    let size = number.into().abs();
    if !size.is_finite() {
        return number.to_string().replace("inf", "Infinity");
    }
    let is_plain = size == 0.0 || (1e-3..1e7).contains(&size);
    let text = if is_plain { number.to_string() } else { format!("{number:E}") };
    match text.find('E') {
        _ if text.contains('.') => text,
        Some(exponent) => format!("{}.0{}", &text[..exponent], &text[exponent..]),
        None => text + ".0",
    }
}
