//! Counts and ranges of the values at one path.

use serde::{Deserialize, Serialize};

use super::StringForms;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Null,
    Boolean,
    Integer,
    /// A number with a point or an exponent.
    Fraction,
    /// `NaN` or `Infinity`, as Python writes them.
    NonFinite,
    String,
    Array,
    Object,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    /// Indexed by [`Kind`].
    pub counts: [u64; Kind::ALL.len()],
    /// Of the integers that fit 64 bits.
    pub integers: Bounds<i64>,
    pub fractions: Bounds<f64>,
    /// In bytes as written.
    pub string_lengths: Bounds<u32>,
    pub array_lengths: Bounds<u32>,
    pub string_forms: StringForms,
    /// The most digits before the point, among fractions and wide integers.
    pub whole_digits: u32,
    /// The most digits after the point.
    pub scale: u32,
    /// Integers beyond 64 bits.
    pub wide_integers: u64,
    /// Fractions that a double would change.
    pub long_fractions: u64,
}

/// The least and the greatest. While nothing was seen, `min` is greater than `max`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds<T> {
    pub min: T,
    pub max: T,
}

impl Kind {
    pub const ALL: [Kind; 8] = [
        Kind::Null,
        Kind::Boolean,
        Kind::Integer,
        Kind::Fraction,
        Kind::NonFinite,
        Kind::String,
        Kind::Array,
        Kind::Object,
    ];
}

impl Default for Tally {
    fn default() -> Tally {
        Tally {
            counts: [0; Kind::ALL.len()],
            integers: Bounds { min: i64::MAX, max: i64::MIN },
            fractions: Bounds { min: f64::MAX, max: f64::MIN },
            string_lengths: Bounds { min: u32::MAX, max: 0 },
            array_lengths: Bounds { min: u32::MAX, max: 0 },
            string_forms: StringForms::default(),
            whole_digits: 0,
            scale: 0,
            wide_integers: 0,
            long_fractions: 0,
        }
    }
}

impl Tally {
    pub fn count(&self, kind: Kind) -> u64 {
        self.counts[kind as usize]
    }

    pub fn total(&self) -> u64 {
        self.counts.iter().sum()
    }

    pub fn non_null(&self) -> u64 {
        self.total() - self.count(Kind::Null)
    }

    pub fn numbers(&self) -> u64 {
        self.count(Kind::Integer) + self.count(Kind::Fraction) + self.count(Kind::NonFinite)
    }

    /// Without its sign, among those that fit 64 bits.
    pub fn largest_integer(&self) -> u64 {
        self.integers.get().map_or(0, |(min, max)| min.unsigned_abs().max(max.unsigned_abs()))
    }

    /// Objects and arrays.
    pub fn containers(&self) -> u64 {
        self.count(Kind::Array) + self.count(Kind::Object)
    }

    pub fn merge(&mut self, other: &Tally) {
        self.counts.iter_mut().zip(other.counts).for_each(|(count, more)| *count += more);
        self.integers.merge(other.integers);
        self.fractions.merge(other.fractions);
        self.string_lengths.merge(other.string_lengths);
        self.array_lengths.merge(other.array_lengths);
        self.string_forms = self.string_forms.union(other.string_forms);
        self.whole_digits = self.whole_digits.max(other.whole_digits);
        self.scale = self.scale.max(other.scale);
        self.wide_integers += other.wide_integers;
        self.long_fractions += other.long_fractions;
    }
}

impl<T: Copy + PartialOrd> Bounds<T> {
    #[inline(always)]
    pub fn include(&mut self, value: T) {
        self.merge(Bounds { min: value, max: value });
    }

    #[inline(always)]
    fn merge(&mut self, other: Bounds<T>) {
        if other.min < self.min {
            self.min = other.min;
        }
        if other.max > self.max {
            self.max = other.max;
        }
    }

    pub fn get(self) -> Option<(T, T)> {
        (self.min <= self.max).then_some((self.min, self.max))
    }
}
