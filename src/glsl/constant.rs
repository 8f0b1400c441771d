//! Evaluates constant expressions: array sizes, locations and the conditions of `#if`.

use super::atoms::{Atom, Atoms, Kind, t};
use super::lexer::Token;
use super::limits;
use super::types::{Scalar, Type};

/// A scalar or a vector, with its last part repeated to make four.
#[derive(Clone, Copy)]
pub struct Value {
    scalar: Scalar,
    /// An `f64` holds every `int`, `uint` and `float` exactly. NaN is an undefined result, which
    /// `&&`, `||` and `?:` may still skip.
    parts: [f64; 4],
}

/// The value of a name, or with `true` the length of the array that it names.
pub type Lookup<'a> = &'a dyn Fn(Atom, bool) -> Option<Value>;

impl Value {
    pub fn int(value: i32) -> Self {
        Self { scalar: Scalar::Int, parts: [value.into(); 4] }
    }

    /// Rounds or wraps each part as GLSL stores it.
    #[inline(never)]
    fn new(scalar: Scalar, part: &dyn Fn(usize) -> f64) -> Self {
        let stored = |i| match (part(i), scalar) {
            (x, _) if !x.is_finite() => f64::NAN,
            (x, Scalar::Float) => (x as f32).into(),
            (x, Scalar::Int) => (x as i64 as i32).into(),
            (x, Scalar::Uint) => (x as i64 as u32).into(),
            (x, Scalar::Bool) => (x != 0.0).into(),
        };
        Self { scalar, parts: std::array::from_fn(stored) }
    }

    /// The value of an integer scalar.
    pub fn integer(self) -> Option<i32> {
        let x = self.parts[0];
        (self.scalar != Scalar::Float && self.parts.iter().all(|&y| y == x)).then_some(x as i32)
    }

    pub fn cast(self, ty: Type) -> Option<Self> {
        let Type::Data { scalar, columns: 1, rows } = ty else {
            return None;
        };
        Some(Self::new(scalar, &|i| self.parts[i.min(usize::from(rows) - 1)]))
    }
}

/// The value of all of `tokens`, if it can be worked out.
pub fn evaluate(tokens: &[Token], atoms: &Atoms, lookup: Lookup) -> Option<Value> {
    let mut evaluator = Evaluator { tokens, atoms, lookup };
    evaluator.expression(0, 0).filter(|_| evaluator.tokens.is_empty())
}

struct Evaluator<'a> {
    tokens: &'a [Token],
    atoms: &'a Atoms,
    lookup: Lookup<'a>,
}

impl Evaluator<'_> {
    fn peek(&self) -> Atom {
        self.tokens.first().map_or(t!(""), |token| token.atom)
    }

    fn take(&mut self) -> Atom {
        self.tokens.split_off_first().map_or(t!(""), |token| token.atom)
    }

    fn skip(&mut self, atom: Atom) -> Option<Atom> {
        (self.peek() == atom).then(|| self.take())
    }

    /// Takes every operator that binds at least as tightly as `weakest`.
    fn expression(&mut self, weakest: u8, depth: usize) -> Option<Value> {
        let depth = Some(depth + 1).filter(|&depth| depth <= limits::NESTING)?;
        let mut left = self.operand(depth)?;
        while let Some(strength) = strength(self.peek()).filter(|&it| it >= weakest) {
            let operator = self.take();
            left = if operator == t!("?") {
                let yes = self.expression(0, depth)?;
                self.skip(t!(":"))?;
                let no = self.expression(0, depth)?;
                if left.integer()? != 0 { yes } else { no }
            } else {
                apply(operator, &left, &self.expression(strength + 1, depth)?)
            };
        }
        Some(left)
    }

    fn operand(&mut self, depth: usize) -> Option<Value> {
        let atom = self.take();
        let value = match atom {
            t!("+" | "-" | "~" | "!") => {
                let (operator, left) = match atom {
                    t!("~") => (t!("-"), -1),
                    t!("!") => (t!("=="), 0),
                    sign => (sign, 0),
                };
                apply(operator, &Value::int(left), &self.expression(u8::MAX, depth)?)
            }
            t!("(") => self.expression(0, depth).filter(|_| self.take() == t!(")"))?,
            _ if self.atoms.kind(atom) == Kind::Number => number(self.atoms.text(atom))?,
            _ if self.atoms.kind(atom) != Kind::Word => return None,
            _ if self.skip(t!("(")).is_some() => self.call(atom, depth)?,
            _ => match self.tokens {
                [_, Token { atom: t!("length"), .. }, _, _, rest @ ..]
                    if self.peek() == t!(".") =>
                {
                    self.tokens = rest;
                    (self.lookup)(atom, true)?
                }
                _ => (self.lookup)(atom, false)?,
            },
        };
        let index = if self.skip(t!(".")).is_some() {
            let letter = self.atoms.text(self.take()).as_bytes();
            b"xyzwrgbastpq".iter().position(|&b| letter == [b])? % 4
        } else if self.skip(t!("[")).is_some() {
            self.expression(0, depth).filter(|_| self.take() == t!("]"))?.integer()? as usize
        } else {
            return Some(value);
        };
        Some(Value { parts: [*value.parts.get(index)?; 4], ..value })
    }

    fn call(&mut self, name: Atom, depth: usize) -> Option<Value> {
        let mut value = self.expression(0, depth)?;
        let (mut second, mut count) = (value, 1);
        let ty = self.atoms.ty(name);
        while self.skip(t!(",")).is_some() {
            second = self.expression(0, depth)?;
            if let Some(Type::Data { scalar, .. }) = ty {
                value.scalar = scalar;
                value.parts.get_mut(count..)?.fill(second.parts[0]);
            }
            count += 1;
        }
        self.skip(t!(")"))?;
        match ty {
            // Fewer arguments than that would be vectors, whose lengths are not kept.
            Some(ty @ Type::Data { rows, .. }) if count == 1 || count == usize::from(rows) => {
                value.cast(ty)
            }
            _ => Some(apply(name, &value, &second)),
        }
    }
}

fn strength(operator: Atom) -> Option<u8> {
    Some(match operator {
        t!("?") => 0,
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

/// An operator or a function. Truth values come out as 0 and 1, as `#if` wants them.
fn apply(operator: Atom, left: &Value, right: &Value) -> Value {
    let either = |scalar| left.scalar == scalar || right.scalar == scalar;
    let scalar = match strength(operator) {
        Some(1..=3 | 7 | 8) => Scalar::Int,
        _ if either(Scalar::Float) => Scalar::Float,
        _ if either(Scalar::Uint) => Scalar::Uint,
        _ => Scalar::Int,
    };
    Value::new(scalar, &|i| {
        let (x, y) = (left.parts[i], right.parts[i]);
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
            t!("abs") => x.abs(),
            t!("floor") => x.floor(),
            t!("ceil") => x.ceil(),
            t!("sqrt") => x.sqrt(),
            t!("min") => x.min(y),
            t!("max") => x.max(y),
            t!("pow") if n as f64 == y => x.powi(n as i32),
            t!("exp2") if m as f64 == x => 2f64.powi(m as i32),
            _ => f64::NAN,
        }
    })
}

/// `str::parse` would put 10 kB of tables into every page, for digits that `f32` drops.
fn number(text: &str) -> Option<Value> {
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x' | b'X', digits @ ..] => (16, digits),
        digits @ [b'0', ..] if !digits.iter().any(|b| b".eE".contains(b)) => (8, digits),
        digits => (10, digits),
    };
    let (mut scalar, mut value, mut exponent) = (Scalar::Int, 0.0, 0i32);
    for (i, &byte) in digits.iter().enumerate() {
        match (char::from(byte).to_digit(radix), byte) {
            (Some(digit), _) => {
                value = value * f64::from(radix) + f64::from(digit);
                exponent -= i32::from(scalar == Scalar::Float);
            }
            (_, b'u' | b'U') => scalar = Scalar::Uint,
            (_, b'.' | b'f' | b'F') => scalar = Scalar::Float,
            (_, b'e' | b'E') => {
                let written = text.get(i + 1..)?;
                let written = written.strip_suffix('f').unwrap_or(written).parse().ok()?;
                (scalar, exponent) = (Scalar::Float, exponent.saturating_add(written));
                break;
            }
            _ => return None,
        }
    }
    Some(Value::new(scalar, &|_| value * 10f64.powi(exponent)))
}
