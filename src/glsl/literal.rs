//! Integer and floating-point literals.
//!
//! They are parsed here because `str::parse::<f64>` would add 10 kB of tables to every web page.

use super::constant;
use super::types::Scalar;

/// Once `digits` reaches this, further digits are dropped. An `f32` keeps far fewer.
const ENOUGH_DIGITS: u64 = 10_u64.pow(16);

/// A number as it is written: `digits` times ten to the power of `exponent`.
pub struct Literal {
    pub scalar: Scalar,
    /// The first 17 significant digits.
    pub digits: u64,
    pub exponent: i32,
}

impl Literal {
    /// Returns `None` if `text` is not a well-formed number.
    pub fn parse(text: &str) -> Option<Self> {
        let has_point_or_exponent = text.bytes().any(|byte| matches!(byte, b'.' | b'e' | b'E'));
        let (radix, bytes) = match text.as_bytes() {
            [b'0', b'x' | b'X', bytes @ ..] => (16, bytes),
            bytes @ [b'0', ..] if !has_point_or_exponent => (8, bytes),
            bytes => (10, bytes),
        };
        let mut literal = Self { scalar: Scalar::Int, digits: 0, exponent: 0 };
        for (i, &byte) in bytes.iter().enumerate() {
            if let Some(digit) = char::from(byte).to_digit(radix) {
                literal.push_digit(digit, radix);
                continue;
            }
            match byte {
                b'u' | b'U' => literal.scalar = Scalar::Uint,
                b'.' | b'f' | b'F' => literal.scalar = Scalar::Float,
                b'e' | b'E' => {
                    let exponent = text.get(i + 1..)?;
                    let exponent = exponent.strip_suffix(['f', 'F']).unwrap_or(exponent);
                    literal.exponent = literal.exponent.saturating_add(exponent.parse().ok()?);
                    literal.scalar = Scalar::Float;
                    break;
                }
                _ => return None,
            }
        }
        Some(literal)
    }

    fn push_digit(&mut self, digit: u32, radix: u32) {
        let is_after_point = self.scalar == Scalar::Float;
        if self.digits < ENOUGH_DIGITS {
            self.digits = self.digits * u64::from(radix) + u64::from(digit);
            if is_after_point {
                self.exponent -= 1;
            }
        } else if !is_after_point {
            self.exponent += 1;
        }
    }

    pub fn value(&self) -> f64 {
        constant::cast(self.scalar, self.digits as f64 * 10_f64.powi(self.exponent))
    }
}
