//! Numbers as the format writes them, and making them whole.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, Unexpected, Visitor};

/// Always finite.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Number(pub f64);

/// `0.5`, `1/3` or `1 1/3`.
fn parse(text: &str) -> Option<f64> {
    let number = |text: &str| text.trim().parse::<f64>().ok();
    let Some((before, divisor)) = text.split_once('/') else { return number(text) };
    let (whole, dividend) = before.trim().rsplit_once(' ').unwrap_or(("0", before));
    let whole = number(whole)?;
    Some(whole + whole.signum() * number(dividend)? / number(divisor)?)
}

struct NumberVisitor;

impl Visitor<'_> for NumberVisitor {
    type Value = Number;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, or a fraction such as \"1/3\"")
    }

    fn visit_f64<E>(self, number: f64) -> Result<Number, E> {
        Ok(Number(number))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Number, E> {
        Ok(Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Number, E> {
        Ok(Number(number as f64))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Number, E> {
        let number = parse(text).filter(|number| number.is_finite());
        number.map(Number).ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NumberVisitor)
    }
}

/// The error that decimal fractions pick up on their way through a file.
pub(super) const NOISE: f64 = 1e-9;

/// Whether rounding changes it by at most this share of itself.
pub(super) fn is_whole(number: f64, tolerance: f64) -> bool {
    (number - number.round()).abs() <= number.abs() * tolerance
}

/// The least factor, up to `most`, that makes all the numbers [whole](is_whole).
pub(super) fn common_factor(numbers: &[f64], most: u32, tolerance: f64) -> Option<u32> {
    (1..=most).find(|&factor| numbers.iter().all(|number| is_whole(number * f64::from(factor), tolerance)))
}

/// The nearest whole number from 1 up.
pub(super) fn count(number: f64) -> u64 {
    (number.round() as u64).max(1)
}
