//! What can be done to a value on its way into a column.

use serde::{Deserialize, Serialize};

use crate::choice::choice;
use crate::schema::Scalar;

/// NULL stays NULL, and so does a value that the transform does not understand.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Transform {
    /// Each code with its label. Codes are compared as text, and as numbers in a column of numbers.
    Labels { labels: Vec<(String, String)>, fallback: Option<String> },
    /// A count since 1970 in UTC, to a timestamp.
    Epoch(EpochUnit),
    /// Text in a pattern such as `dd/MM/yyyy HH:mm`, to a timestamp, or to a date if it has no clock.
    DatePattern(String),
    /// Text such as `1,234.50`, without its spaces and the mark that groups its digits.
    TextToNumber(DecimalMark),
    /// Only the values that look like this kind.
    Only(Share),
    /// Only the values that look like none of these kinds.
    Except(Vec<Share>),
}

choice! {
    EpochUnit {
        Seconds = ("seconds", "Seconds"),
        Millis = ("millis", "Milliseconds"),
        Micros = ("micros", "Microseconds"),
    }
}

choice! {
    DecimalMark {
        Point = ("point", "1,234.5"),
        Comma = ("comma", "1.234,5"),
    }
}

choice! {
    /// The part of a mixed path that one column takes. Engines hand such values over as text, so looks decide.
    #[derive(PartialOrd, Ord)]
    Share {
        Integer = ("integer", "Integers"),
        Number = ("number", "Numbers"),
        Boolean = ("boolean", "Booleans"),
        Array = ("array", "Arrays"),
        Object = ("object", "Objects"),
        Text = ("string", "Other text"),
    }
}

/// A transform, if there is one, and then a cast.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub transform: Option<Transform>,
    pub to: Scalar,
    /// The most digits after the seconds that a `timestamp` holds.
    pub time_digits: u32,
}

impl Transform {
    /// The column's type, unless the user chooses another.
    pub fn result(&self) -> Scalar {
        match self {
            Transform::Labels { .. } | Transform::Only(_) | Transform::Except(_) => Scalar::String,
            Transform::DatePattern(text) if super::Pattern::parse(text).is_ok_and(|it| !it.has_clock()) => {
                Scalar::Date
            }
            Transform::Epoch(_) | Transform::DatePattern(_) => Scalar::Timestamp,
            Transform::TextToNumber(_) => Scalar::Double,
        }
    }
}

impl EpochUnit {
    /// The first second of 1583, before which calendars differ, and the last of 9999.
    const SECONDS: (i64, i64) = (-12_212_553_600, 253_402_300_799);

    /// How many of its digits are a fraction of a second.
    pub(crate) fn digits(self) -> u32 {
        match self {
            EpochUnit::Seconds => 0,
            EpochUnit::Millis => 3,
            EpochUnit::Micros => 6,
        }
    }

    /// The counts that give a timestamp.
    pub(crate) fn range(self) -> (i64, i64) {
        let per_second = 10_i64.pow(self.digits());
        (Self::SECONDS.0 * per_second, Self::SECONDS.1 * per_second)
    }
}

impl DecimalMark {
    /// The mark before the fraction, and the one between groups of digits.
    pub(crate) fn marks(self) -> (char, char) {
        if self == DecimalMark::Point { ('.', ',') } else { (',', '.') }
    }
}
