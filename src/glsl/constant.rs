//! Arithmetic on constants, for array sizes, the initial values of uniforms, and `#if`.
//!
//! A value is a slice of components, column after column. An `f64` holds every `int`, `uint` and
//! `float` exactly. NaN stands for an undefined result, which `&&`, `||` and `?:` may still skip.

use std::f64::consts::{E, LN_2, PI};

use super::interner::{Atom, t};
use super::types::Scalar;

/// How tightly an operator binds. Assignments and `?:` are the weakest, and group from the right.
pub fn precedence(operator: Atom) -> Option<u8> {
    Some(match operator {
        t!("=" | "+=" | "-=" | "*=" | "/=" | "%=" | "<<=" | ">>=" | "&=" | "|=" | "^=" | "?") => 0,
        t!("||") => 1,
        t!("^^") => 2,
        t!("&&") => 3,
        t!("|") => 4,
        t!("^") => 5,
        t!("&") => 6,
        t!("==" | "!=") => 7,
        t!("<" | ">" | "<=" | ">=") => 8,
        t!("<<" | ">>") => 9,
        t!("+" | "-") => 10,
        t!("*" | "/" | "%") => 11,
        _ => return None,
    })
}

/// Whether an operator is a comparison or a logical one.
pub fn gives_bool(operator: Atom) -> bool {
    matches!(precedence(operator), Some(1..=3 | 7 | 8))
}

/// Rounds or wraps `x` as GLSL stores it.
#[inline(never)]
pub fn stored(scalar: Scalar, x: f64) -> f64 {
    match scalar {
        _ if !x.is_finite() => f64::NAN,
        Scalar::Float => (x as f32).into(),
        Scalar::Int => (x as i64 as i32).into(),
        Scalar::Uint => (x as i64 as u32).into(),
        Scalar::Bool => (x != 0.0).into(),
    }
}

/// The 32 bits that GL holds for a component.
pub fn to_word(scalar: Scalar, x: f64) -> u32 {
    if scalar == Scalar::Float { (x as f32).to_bits() } else { x as i64 as u32 }
}

pub fn unary(operator: Atom, x: f64) -> f64 {
    match operator {
        t!("+") => x,
        t!("-") => -x,
        t!("~") => -1.0 - x,
        t!("!") if !x.is_nan() => (x == 0.0).into(),
        _ => f64::NAN,
    }
}

/// An operator on two components of type `scalar`. Truth values come out as 0 and 1.
#[inline(never)]
pub fn binary(operator: Atom, scalar: Scalar, x: f64, y: f64) -> f64 {
    let (m, n) = (x as i64, y as i64);
    match operator {
        t!("&&") if x == 0.0 => 0.0,
        t!("||") if x.abs() > 0.0 => 1.0,
        _ if x.is_nan() || y.is_nan() => f64::NAN,
        t!("&&" | "||") => (y != 0.0).into(),
        t!("^^") => ((x != 0.0) != (y != 0.0)).into(),
        t!("==") => (x == y).into(),
        t!("!=") => (x != y).into(),
        t!("<") => (x < y).into(),
        t!(">") => (x > y).into(),
        t!("<=") => (x <= y).into(),
        t!(">=") => (x >= y).into(),
        t!("+") => x + y,
        t!("-") => x - y,
        t!("*") if scalar == Scalar::Float => x * y,
        t!("*") => (m.wrapping_mul(n) as i32).into(),
        t!("/") => x / y,
        t!("%") if n != 0 => (m % n) as f64,
        t!("|") => (m | n) as f64,
        t!("^") => (m ^ n) as f64,
        t!("&") => (m & n) as f64,
        t!("<<") if (0..32).contains(&n) => ((m << n) as i32).into(),
        t!(">>") if (0..32).contains(&n) => (m >> n) as f64,
        _ => f64::NAN,
    }
}

/// Component `index` of a value. A scalar stands for a vector of its copies.
#[inline(never)]
pub fn component(value: &[f64], index: usize) -> f64 {
    let index = if value.len() == 1 { 0 } else { index };
    value.get(index).copied().unwrap_or(f64::NAN)
}

/// Component `index` of the product of two matrices, or of a matrix and a vector, where `left` has
/// `inner` columns.
pub fn product(left: &[f64], right: &[f64], inner: usize, index: usize) -> f64 {
    let rows = left.len() / inner;
    let (column, row) = (index / rows, index % rows);
    (0..inner).map(|k| component(left, k * rows + row) * component(right, column * inner + k)).sum()
}

/// Component `index` of what a built-in function returns, or NaN if it is not one of those here.
pub fn function(name: Atom, [a, b, c]: [&[f64]; 3], index: usize) -> f64 {
    let (x, y, z) = (component(a, index), component(b, index), component(c, index));
    let dot = |a: &[f64], b: &[f64]| product(a, b, a.len().max(1), 0);
    let arguments = [a, b, c];
    if arguments.iter().any(|argument| argument.iter().any(|part| part.is_nan())) {
        return f64::NAN;
    }
    match name {
        t!("abs") => x.abs(),
        t!("sign") => f64::from(x > 0.0) - f64::from(x < 0.0),
        t!("floor") => x.floor(),
        t!("ceil") => x.ceil(),
        t!("trunc") => x.trunc(),
        t!("round" | "roundEven") => x.round_ties_even(),
        t!("fract") => x - x.floor(),
        t!("mod") => x - y * (x / y).floor(),
        t!("min") => x.min(y),
        t!("max") => x.max(y),
        t!("clamp") => x.max(y).min(z),
        t!("mix") => x * (1.0 - z) + y * z,
        t!("step") => (y >= x).into(),
        t!("sqrt") => x.sqrt(),
        t!("inversesqrt") => x.sqrt().recip(),
        t!("radians") => x.to_radians(),
        t!("degrees") => x.to_degrees(),
        t!("sin") => (x as f32).sin().into(),
        t!("cos") => (x as f32).cos().into(),
        t!("tan") => (x as f32).tan().into(),
        t!("atan") => atan2(x, if b.is_empty() { 1.0 } else { y }),
        t!("asin") => atan2(x, (1.0 - x * x).sqrt()),
        t!("acos") => PI / 2.0 - atan2(x, (1.0 - x * x).sqrt()),
        t!("pow") => pow(x, y),
        t!("exp") => pow(E, x),
        t!("exp2") => pow(2.0, x),
        t!("log") => (x as f32).log2() as f64 * LN_2,
        t!("log2") => (x as f32).log2().into(),
        t!("dot") => dot(a, b),
        t!("length") => dot(a, a).sqrt(),
        t!("distance") => (dot(a, a) - 2.0 * dot(a, b) + dot(b, b)).max(0.0).sqrt(),
        t!("normalize") => x / dot(a, a).sqrt(),
        t!("cross") => {
            let (next, last) = ((index + 1) % 3, (index + 2) % 3);
            component(a, next) * component(b, last) - component(a, last) * component(b, next)
        }
        _ => f64::NAN,
    }
}

// Shaders compute in `f32`, whose functions are also half the download.
fn atan2(y: f64, x: f64) -> f64 {
    (y as f32).atan2(x as f32).into()
}

fn pow(x: f64, y: f64) -> f64 {
    (x as f32).powf(y as f32).into()
}

/// A number as it is written: `digits` times ten to the power of `exponent`.
pub struct Literal {
    pub scalar: Scalar,
    /// The first 17 that count. `f32` drops far more.
    pub digits: u64,
    pub exponent: i32,
}

impl Literal {
    /// `str::parse` would put 10 kB of tables into every page.
    pub fn parse(text: &str) -> Option<Self> {
        let (radix, bytes) = match text.as_bytes() {
            [b'0', b'x' | b'X', bytes @ ..] => (16, bytes),
            bytes @ [b'0', ..] if !bytes.iter().any(|b| b".eE".contains(b)) => (8, bytes),
            bytes => (10, bytes),
        };
        let mut literal = Self { scalar: Scalar::Int, digits: 0, exponent: 0 };
        for (at, &byte) in bytes.iter().enumerate() {
            let in_fraction = literal.scalar == Scalar::Float;
            match (char::from(byte).to_digit(radix), byte) {
                (Some(digit), _) if literal.digits < 10_u64.pow(16) => {
                    literal.digits = literal.digits * u64::from(radix) + u64::from(digit);
                    literal.exponent -= i32::from(in_fraction);
                }
                (Some(_), _) => literal.exponent += i32::from(!in_fraction),
                (_, b'u' | b'U') => literal.scalar = Scalar::Uint,
                (_, b'.' | b'f' | b'F') => literal.scalar = Scalar::Float,
                (_, b'e' | b'E') => {
                    let written = text.get(at + 1..)?;
                    let written = written.strip_suffix(['f', 'F']).unwrap_or(written);
                    literal.exponent = literal.exponent.saturating_add(written.parse().ok()?);
                    literal.scalar = Scalar::Float;
                    break;
                }
                _ => return None,
            }
        }
        Some(literal)
    }

    pub fn value(&self) -> f64 {
        stored(self.scalar, self.digits as f64 * 10_f64.powi(self.exponent))
    }
}
