//! What a change makes of one value. `plan::edited::sql` writes the same rules for the engines.

use super::number::{Number, Rounding, decimal_text, java_text};
use super::{Value, time};
use crate::edits::{Change, DecimalMark, EpochUnit, Pattern, Share, Transform};
use crate::schema::Scalar;

/// A value in the column's type. Numbers have the engines' spelling, and times are strings in SQL's form and UTC.
pub struct Cast {
    pub value: Value,
    /// False if it was rounded or cut, lost its offset, or fell to the fallback.
    pub is_whole: bool,
}

/// `None` if the value does not fit, and so reads as NULL.
pub fn apply(change: &Change, value: &Value) -> Option<Cast> {
    let whole = |value| Cast { value, is_whole: true };
    let transformed = match (value, &change.transform) {
        (Value::Null, _) => return Some(whole(Value::Null)),
        (_, None) => return cast(value, change.to, change.time_digits),
        (_, Some(Transform::Labels { labels, fallback })) => label(value, labels, fallback.as_ref())?,
        (_, Some(Transform::Epoch(unit))) => whole(Value::String(epoch(&value.text(), *unit)?)),
        (_, Some(Transform::DatePattern(pattern))) => {
            whole(Value::String(Pattern::parse(pattern).ok()?.rearrange(&value.text())?))
        }
        (_, Some(Transform::TextToNumber(mark))) => whole(Value::String(ungrouped(&value.text(), *mark)?)),
        (_, Some(Transform::Only(share))) if looks_like(&value.text(), *share) => whole(value.clone()),
        (_, Some(Transform::Except(shares))) if !shares.iter().any(|it| looks_like(&value.text(), *it)) => {
            whole(value.clone())
        }
        (_, Some(Transform::Only(_) | Transform::Except(_))) => return Some(whole(Value::Null)),
    };
    let cast = cast(&transformed.value, change.to, change.time_digits)?;
    Some(Cast { is_whole: cast.is_whole && transformed.is_whole, ..cast })
}

pub fn cast(value: &Value, to: Scalar, time_digits: u32) -> Option<Cast> {
    let text = value.text();
    let (value, is_whole) = match to {
        Scalar::String | Scalar::Binary => (Value::String(text), true),
        Scalar::Varchar(length) => {
            let head: String = text.chars().take(length.into()).collect();
            let is_whole = head == text;
            (Value::String(head), is_whole)
        }
        Scalar::Boolean => match text.to_lowercase().as_str() {
            "true" | "1" | "1.0" => (Value::Boolean(true), true),
            "false" | "0" | "0.0" => (Value::Boolean(false), true),
            _ => return None,
        },
        Scalar::Date => {
            let (time, _) = time::parse(&text)?;
            (Value::String(time::date_text(time)), time.time() == ::time::Time::MIDNIGHT)
        }
        Scalar::Timestamp | Scalar::Instant => {
            let (local, offset) = time::parse(&text)?;
            let time = local.checked_sub(offset)?;
            let cut = time::text(time, time_digits);
            let is_whole = offset.is_zero() && cut == time::text(time, 9);
            (Value::String(cut), is_whole)
        }
        Scalar::Float | Scalar::Double if matches!(text.as_str(), "NaN" | "Infinity" | "-Infinity") => {
            (Value::Number(text), true)
        }
        _ => {
            let number = Number::parse(&text)?;
            let result = in_type(&number, text.trim(), to)?;
            let is_whole = Number::parse(&result).is_some_and(|result| result == number);
            (Value::Number(result), is_whole)
        }
    };
    Some(Cast { value, is_whole })
}

fn in_type(number: &Number, text: &str, to: Scalar) -> Option<String> {
    match to {
        Scalar::Float => text.parse::<f32>().ok().map(java_text),
        Scalar::Double => text.parse::<f64>().ok().map(java_text),
        Scalar::Decimal { precision, scale } => {
            let units = number.scaled(scale.into(), Rounding::HalfUp)?;
            (units.abs() < 10_i128.pow(precision.into())).then(|| decimal_text(units, scale.into()))
        }
        _ => {
            let (least, most) = to.integer_range()?;
            let integer = number.scaled(0, Rounding::TowardZero)?;
            (least.into()..=most.into()).contains(&integer).then(|| integer.to_string())
        }
    }
}

fn label(value: &Value, labels: &[(String, String)], fallback: Option<&String>) -> Option<Cast> {
    let text = value.text();
    let number = Number::parse(&text).filter(|_| matches!(value, Value::Number(_)));
    let is_code = |code: &str| code == text || (number.is_some() && Number::parse(code) == number);
    let own = labels.iter().find(|(code, _)| is_code(code)).map(|(_, label)| label);
    Some(Cast { value: Value::String(own.or(fallback)?.clone()), is_whole: own.is_some() })
}

/// Groups must have three digits, or `1,5` would be read as 15 where it means one and a half.
fn ungrouped(text: &str, mark: DecimalMark) -> Option<String> {
    let ((point, group), text) = (mark.marks(), text.trim_matches(' '));
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (whole, fraction) = unsigned.split_once(point).unwrap_or((unsigned, "0"));
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let mut groups = whole.split([group, ' ']);
    let is_grouped = groups.next().is_some_and(|first| first.len() <= 3 && is_digits(first))
        && groups.all(|group| group.len() == 3 && is_digits(group));
    ((is_digits(whole) || is_grouped) && is_digits(fraction))
        .then(|| text.replace([group, ' '], "").replace(point, "."))
}

fn epoch(text: &str, unit: EpochUnit) -> Option<String> {
    let (count, (first, last)) = (Number::parse(text)?, unit.range());
    let whole_units = count.scaled(0, Rounding::TowardZero)?;
    let nanos = count.scaled(9 - unit.digits(), Rounding::HalfUp)?;
    let time = time::from_epoch(nanos).filter(|_| (first.into()..=last.into()).contains(&whole_units))?;
    Some(time::text(time, 9))
}

fn looks_like(text: &str, share: Share) -> bool {
    let is_json_number = || serde_json::from_str::<serde_json::Number>(text).is_ok() && text.trim() == text;
    match share {
        Share::Integer => {
            let digits = text.strip_prefix('-').unwrap_or(text);
            digits.len() <= 18 && digits.bytes().all(|byte| byte.is_ascii_digit()) && is_json_number()
        }
        Share::Number => is_json_number(),
        Share::Boolean => matches!(text, "true" | "false"),
        Share::Array => text.starts_with('['),
        Share::Object => text.starts_with('{'),
        Share::Text => false,
    }
}
