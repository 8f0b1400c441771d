//! Evaluates constant expressions: array sizes, locations and the conditions of `#if`.

use super::lexer::{Kind, Token};
use super::limits;
use super::types::{Scalar, Type};

/// A scalar or a vector. An `f64` holds every `int`, `uint` and `float` exactly.
#[derive(Clone, Copy)]
pub struct Value {
    scalar: Scalar,
    len: usize,
    /// NaN where the result is undefined, which `&&`, `||` and `?:` may still skip.
    parts: [f64; 4],
}

/// What a name stands for.
#[derive(Clone, Copy)]
pub enum Known {
    Value(Value),
    /// An array, of which only the length is known.
    Array(usize),
}

impl Value {
    pub fn int(value: i32) -> Self {
        Self::new(Scalar::Int, 1, &|_| value.into())
    }

    /// Rounds or wraps each part as GLSL stores it.
    fn new(scalar: Scalar, len: usize, part: &dyn Fn(usize) -> f64) -> Self {
        let mut parts = [0.0; 4];
        for (i, stored) in parts.iter_mut().enumerate().take(len) {
            let x = part(i);
            *stored = match scalar {
                _ if !x.is_finite() => f64::NAN,
                Scalar::Float => (x as f32).into(),
                Scalar::Int => (x as i64 as i32).into(),
                Scalar::Uint => (x as i64 as u32).into(),
                Scalar::Bool => (x != 0.0).into(),
            };
        }
        Self { scalar, len, parts }
    }

    /// A scalar counts as a vector of equal parts.
    fn part(&self, i: usize) -> f64 {
        self.parts[i.min(self.len - 1)]
    }

    /// The value of an integer scalar.
    pub fn integer(self) -> Option<i64> {
        let x = self.parts[0];
        (self.len == 1 && self.scalar != Scalar::Float && !x.is_nan()).then_some(x as i64)
    }

    pub fn cast(self, ty: Type) -> Option<Self> {
        construct(ty, &[self])
    }
}

/// The value of all of `tokens`, if it can be worked out.
pub fn evaluate(tokens: &[Token], lookup: &dyn Fn(&str) -> Option<Known>) -> Option<Value> {
    let mut evaluator = Evaluator { tokens, lookup, depth: 0 };
    evaluator.expression(0).filter(|_| evaluator.tokens.is_empty())
}

struct Evaluator<'e> {
    tokens: &'e [Token<'e>],
    lookup: &'e dyn Fn(&str) -> Option<Known>,
    depth: usize,
}

impl<'e> Evaluator<'e> {
    fn take(&mut self) -> Option<&'e Token<'e>> {
        self.tokens.split_off_first()
    }

    fn eat(&mut self, text: &str) -> Option<()> {
        (self.tokens.first()?.text == text).then(|| self.tokens = &self.tokens[1..])
    }

    /// Takes every operator that binds at least as tightly as `weakest`.
    fn expression(&mut self, weakest: u8) -> Option<Value> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            return None;
        }
        let mut left = self.operand()?;
        while let Some(operator) = self.tokens.first()
            && let Some(strength) = strength(operator.text).filter(|&s| s >= weakest)
        {
            self.take();
            left = if operator.text == "?" {
                let yes = self.expression(0)?;
                self.eat(":")?;
                let no = self.expression(0)?;
                if left.integer()? != 0 { yes } else { no }
            } else {
                binary(operator.text, left, self.expression(strength + 1)?)
            };
        }
        self.depth -= 1;
        Some(left)
    }

    fn operand(&mut self) -> Option<Value> {
        let token = self.take()?;
        let mut value = match token.text {
            "+" | "-" | "~" | "!" => {
                let right = self.expression(u8::MAX)?;
                match token.text {
                    "~" => binary("^", right, Value::int(-1)),
                    "!" => binary("==", right, Value::int(0)),
                    sign => binary(sign, Value::int(0), right),
                }
            }
            "(" => self.expression(0).filter(|_| self.eat(")").is_some())?,
            _ if token.kind == Kind::Number => number(token.text)?,
            name if self.eat("(").is_some() => self.call(name)?,
            name => match (self.lookup)(name)? {
                Known::Value(value) => value,
                Known::Array(len) => {
                    [".", "length", "(", ")"].iter().try_for_each(|text| self.eat(text))?;
                    Value::int(len as i32)
                }
            },
        };
        loop {
            let picked: Vec<usize> = if self.eat(".").is_some() {
                let index = |letter| Some(b"xyzwrgbastpq".iter().position(|&b| b == letter)? % 4);
                self.take()?.text.bytes().map(index).collect::<Option<_>>()?
            } else if self.eat("[").is_some() {
                let index = self.expression(0)?.integer()?;
                self.eat("]")?;
                vec![index.try_into().ok()?]
            } else {
                return Some(value);
            };
            if !(1..=4).contains(&picked.len()) || picked.iter().any(|&i| i >= value.len) {
                return None;
            }
            value = Value::new(value.scalar, picked.len(), &|i| value.parts[picked[i]]);
        }
    }

    fn call(&mut self, name: &str) -> Option<Value> {
        let mut arguments = vec![self.expression(0)?];
        while self.eat(")").is_none() {
            self.eat(",")?;
            arguments.push(self.expression(0)?);
        }
        if let Some(ty) = Type::parse(name) {
            return construct(ty, &arguments);
        }
        let function: fn(f64, f64, f64) -> f64 = match (name, arguments.len()) {
            ("abs", 1) => |x, _, _| x.abs(),
            ("sign", 1) => |x, _, _| f64::from(x > 0.0) - f64::from(x < 0.0),
            ("floor", 1) => |x, _, _| x.floor(),
            ("ceil", 1) => |x, _, _| x.ceil(),
            ("trunc", 1) => |x, _, _| x.trunc(),
            ("round" | "roundEven", 1) => |x, _, _| x.round_ties_even(),
            ("fract", 1) => |x, _, _| x - x.floor(),
            ("sqrt", 1) => |x, _, _| x.sqrt(),
            ("exp2", 1) => |x, _, _| x.exp2(),
            ("log2", 1) => |x, _, _| x.log2(),
            ("pow", 2) => |x, y, _| (y * x.log2()).exp2(),
            ("mod", 2) => |x, y, _| x - y * (x / y).floor(),
            ("min", 2) => |x, y, _| x.min(y),
            ("max", 2) => |x, y, _| x.max(y),
            ("step", 2) => |edge, x, _| (x >= edge).into(),
            ("clamp", 3) => |x, low, high| x.max(low).min(high),
            ("mix", 3) => |x, y, t| x + (y - x) * t,
            _ => return None,
        };
        let len = arguments.iter().map(|value| value.len).max()?;
        let part = |n: usize, i| arguments.get(n).map_or(0.0, |value| value.part(i));
        Some(Value::new(arguments[0].scalar, len, &|i| {
            function(part(0, i), part(1, i), part(2, i))
        }))
    }
}

fn strength(operator: &str) -> Option<u8> {
    Some(match operator {
        "?" => 0,
        "||" => 1,
        "^^" => 2,
        "&&" => 3,
        "|" => 4,
        "^" => 5,
        "&" => 6,
        "==" | "!=" => 7,
        "<" | ">" | "<=" | ">=" => 8,
        "<<" | ">>" => 9,
        "+" | "-" => 10,
        "*" | "/" | "%" => 11,
        _ => return None,
    })
}

/// Truth values come out as the integers 0 and 1, as `#if` wants them.
fn binary(operator: &str, left: Value, right: Value) -> Value {
    let either = |scalar| left.scalar == scalar || right.scalar == scalar;
    let scalar = match operator {
        "||" | "^^" | "&&" | "==" | "!=" | "<" | ">" | "<=" | ">=" => Scalar::Int,
        _ => [Scalar::Float, Scalar::Uint].into_iter().find(|&s| either(s)).unwrap_or(Scalar::Int),
    };
    let len = if matches!(operator, "==" | "!=") { 1 } else { left.len.max(right.len) };
    Value::new(scalar, len, &|i| {
        let (x, y) = (left.part(i), right.part(i));
        let (m, n) = (x as i64, y as i64);
        match operator {
            "&&" if x == 0.0 => 0.0,
            "||" if x.abs() > 0.0 => 1.0,
            _ if x.is_nan() || y.is_nan() => f64::NAN,
            "&&" | "||" => (y != 0.0).into(),
            "^^" => ((x != 0.0) != (y != 0.0)).into(),
            "==" => (left.parts == right.parts).into(),
            "!=" => (left.parts != right.parts).into(),
            "<" => (x < y).into(),
            ">" => (x > y).into(),
            "<=" => (x <= y).into(),
            ">=" => (x >= y).into(),
            "+" => x + y,
            "-" => x - y,
            "*" if scalar == Scalar::Float => x * y,
            "*" => (m.wrapping_mul(n) as i32).into(),
            "/" => x / y,
            "%" if n > 0 => (m % n) as f64,
            "|" => (m | n) as f64,
            "^" => (m ^ n) as f64,
            "&" => (m & n) as f64,
            "<<" if (0..32).contains(&n) => ((m << n) as i32).into(),
            ">>" if (0..32).contains(&n) => (m >> n) as f64,
            _ => f64::NAN,
        }
    })
}

fn construct(ty: Type, arguments: &[Value]) -> Option<Value> {
    let Type::Data { scalar, columns: 1, rows } = ty else {
        return None;
    };
    let parts: Vec<f64> =
        arguments.iter().flat_map(|value| &value.parts[..value.len]).copied().collect();
    (parts.len() == 1 || parts.len() >= rows.into())
        .then(|| Value::new(scalar, rows.into(), &|i| parts[i % parts.len()]))
}

fn number(text: &str) -> Option<Value> {
    let digits = text.trim_end_matches(['u', 'U']);
    let integer = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => u32::from_str_radix(&digits[2..], 16),
        [b'0', ..] => u32::from_str_radix(digits, 8),
        _ => digits.parse(),
    };
    if let Ok(integer) = integer {
        let scalar = if digits == text { Scalar::Int } else { Scalar::Uint };
        return Some(Value::new(scalar, 1, &|_| integer.into()));
    }
    // `str::parse` would put 10 kB of tables into every page, for digits that `f32` drops.
    let text = text.trim_end_matches(['f', 'F']);
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let decimals = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let mut digits = mantissa.chars().filter(|&c| c != '.');
    let whole = digits.try_fold(0.0, |sum, c| Some(sum * 10.0 + f64::from(c.to_digit(10)?)))?;
    let scale = 10f64.powi(exponent.parse::<i32>().ok()?.saturating_sub(decimals as i32));
    Some(Value::new(Scalar::Float, 1, &|_| whole * scale))
}
