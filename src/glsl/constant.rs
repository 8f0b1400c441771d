//! Constant folding, for array sizes, the initial values of uniforms, and `#if`.
//!
//! A value is a slice of components in column-major order. An `f64` holds every `int`, `uint` and
//! `float` exactly. NaN stands for an undefined result, such as that of `1 / 0`. It is not an error
//! at once, because `&&`, `||` and `?:` may still skip it.

use std::f64::consts::{E, LN_2, PI};

use super::interner::{Symbol, sym};
use super::types::Scalar;

/// The precedence of assignments and `?:`. It is the lowest, and the only right-associative one.
pub const ASSIGNMENT_PRECEDENCE: u8 = 0;

/// How tightly a binary operator or `?` binds, or `None` for any other token.
pub fn precedence(operator: Symbol) -> Option<u8> {
    Some(match operator {
        sym!("=" | "+=" | "-=" | "*=" | "/=" | "%=" | "<<=" | ">>=" | "&=" | "|=" | "^=" | "?") => {
            ASSIGNMENT_PRECEDENCE
        }
        sym!("||") => 1,
        sym!("^^") => 2,
        sym!("&&") => 3,
        sym!("|") => 4,
        sym!("^") => 5,
        sym!("&") => 6,
        sym!("==" | "!=") => 7,
        sym!("<" | ">" | "<=" | ">=") => 8,
        sym!("<<" | ">>") => 9,
        sym!("+" | "-") => 10,
        sym!("*" | "/" | "%") => 11,
        _ => return None,
    })
}

/// Whether a binary operator is a comparison or a logical one.
pub fn returns_bool(operator: Symbol) -> bool {
    matches!(operator, sym!("||" | "^^" | "&&" | "==" | "!=" | "<" | ">" | "<=" | ">="))
}

/// Rounds, truncates or wraps `x` to a value of type `scalar`.
#[inline(never)]
pub fn cast(scalar: Scalar, x: f64) -> f64 {
    if !x.is_finite() {
        return f64::NAN;
    }
    match scalar {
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

/// Applies a prefix operator to one component. The caller must [`cast`] the result.
pub fn unary(operator: Symbol, x: f64) -> f64 {
    match operator {
        sym!("+") => x,
        sym!("-") => -x,
        // In two's complement, this flips every bit.
        sym!("~") => -1.0 - x,
        sym!("!") if !x.is_nan() => (x == 0.0).into(),
        _ => f64::NAN,
    }
}

/// Applies an operator to two components of type `scalar`. False is 0 and true is 1. The caller
/// must [`cast`] the result, which is also what truncates an integer division.
#[inline(never)]
pub fn binary(operator: Symbol, scalar: Scalar, x: f64, y: f64) -> f64 {
    let (m, n) = (x as i64, y as i64);
    match operator {
        // These two short-circuit, so `y` may be undefined.
        sym!("&&") if x == 0.0 => 0.0,
        sym!("||") if x.abs() > 0.0 => 1.0,
        _ if x.is_nan() || y.is_nan() => f64::NAN,
        sym!("&&" | "||") => (y != 0.0).into(),
        sym!("^^") => ((x != 0.0) != (y != 0.0)).into(),
        sym!("==") => (x == y).into(),
        sym!("!=") => (x != y).into(),
        sym!("<") => (x < y).into(),
        sym!(">") => (x > y).into(),
        sym!("<=") => (x <= y).into(),
        sym!(">=") => (x >= y).into(),
        sym!("+") => x + y,
        sym!("-") => x - y,
        sym!("*") if scalar == Scalar::Float => x * y,
        sym!("*") => (m.wrapping_mul(n) as i32).into(),
        sym!("/") => x / y,
        sym!("%") if n != 0 => (m % n) as f64,
        sym!("|") => (m | n) as f64,
        sym!("^") => (m ^ n) as f64,
        sym!("&") => (m & n) as f64,
        sym!("<<") if (0..32).contains(&n) => ((m << n) as i32).into(),
        sym!(">>") if (0..32).contains(&n) => (m >> n) as f64,
        _ => f64::NAN,
    }
}

/// Component `index` of a value. A scalar is broadcast: it has the same value at every index.
#[inline(never)]
pub fn component(value: &[f64], index: usize) -> f64 {
    let index = if value.len() == 1 { 0 } else { index };
    value.get(index).copied().unwrap_or(f64::NAN)
}

/// Whether any component of a value is undefined.
#[inline(never)]
pub fn is_undefined(value: &[f64]) -> bool {
    value.iter().any(|x| x.is_nan())
}

/// Component `index` of a matrix product. Either side may be a vector. `inner` is the number of
/// columns of `left`, and of rows of `right`.
#[inline(never)]
pub fn matrix_product(left: &[f64], right: &[f64], inner: usize, index: usize) -> f64 {
    // If the sizes do not match, `component` makes the result undefined.
    let rows = (left.len() / inner).max(1);
    let (column, row) = (index / rows, index % rows);
    let term = |k| component(left, k * rows + row) * component(right, column * inner + k);
    (0..inner).map(term).sum()
}

/// Component `index` of what a built-in function returns, or NaN if it cannot be folded.
/// Arguments that were not given are empty.
pub fn call(function: Symbol, [a, b, c]: [&[f64]; 3], index: usize) -> f64 {
    if is_undefined(a) || is_undefined(b) || is_undefined(c) {
        return f64::NAN;
    }
    let (x, y, z) = (component(a, index), component(b, index), component(c, index));
    let dot = |a: &[f64], b: &[f64]| matrix_product(a, b, a.len().max(1), 0);
    // Shaders compute in `f32`, and its functions are also half the download of those for `f64`.
    let atan2 = |y: f64, x: f64| f64::from((y as f32).atan2(x as f32));
    let pow = |x: f64, y: f64| f64::from((x as f32).powf(y as f32));
    match function {
        sym!("abs") => x.abs(),
        sym!("sign") => f64::from(x > 0.0) - f64::from(x < 0.0),
        sym!("floor") => x.floor(),
        sym!("ceil") => x.ceil(),
        sym!("trunc") => x.trunc(),
        sym!("round" | "roundEven") => x.round_ties_even(),
        sym!("fract") => x - x.floor(),
        sym!("mod") => x - y * (x / y).floor(),
        sym!("min") => x.min(y),
        sym!("max") => x.max(y),
        sym!("clamp") => x.max(y).min(z),
        sym!("mix") => x * (1.0 - z) + y * z,
        sym!("step") => (y >= x).into(),
        sym!("sqrt") => x.sqrt(),
        sym!("inversesqrt") => x.sqrt().recip(),
        sym!("radians") => x.to_radians(),
        sym!("degrees") => x.to_degrees(),
        sym!("sin") => (x as f32).sin().into(),
        sym!("cos") => (x as f32).cos().into(),
        sym!("tan") => (x as f32).tan().into(),
        sym!("atan") => atan2(x, if b.is_empty() { 1.0 } else { y }),
        sym!("asin") => atan2(x, (1.0 - x * x).sqrt()),
        sym!("acos") => PI / 2.0 - atan2(x, (1.0 - x * x).sqrt()),
        sym!("pow") => pow(x, y),
        sym!("exp") => pow(E, x),
        sym!("exp2") => pow(2.0, x),
        sym!("log") => f64::from((x as f32).log2()) * LN_2,
        sym!("log2") => (x as f32).log2().into(),
        sym!("dot") => dot(a, b),
        sym!("length") => dot(a, a).sqrt(),
        sym!("distance") if !b.is_empty() => {
            (dot(a, a) - 2.0 * dot(a, b) + dot(b, b)).max(0.0).sqrt()
        }
        sym!("normalize") => x / dot(a, a).sqrt(),
        sym!("cross") => {
            let (j, k) = ((index + 1) % 3, (index + 2) % 3);
            component(a, j) * component(b, k) - component(a, k) * component(b, j)
        }
        _ => f64::NAN,
    }
}
