//! The types that a uniform, an input or an output can have.

use std::fmt;

/// What a value's components are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
    Float,
    Int,
    Uint,
    Bool,
}

/// The kind of texture that a sampler reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SamplerShape {
    D2,
    Cube,
    D3,
    Array,
}

/// A built-in type of GLSL ES 3.00.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    /// A scalar is 1 by 1, and a vector has one column.
    Data {
        scalar: Scalar,
        columns: u8,
        rows: u8,
    },
    Sampler {
        shape: SamplerShape,
        scalar: Scalar,
        shadow: bool,
    },
}

impl Scalar {
    const ALL: [Self; 4] = [Self::Int, Self::Uint, Self::Bool, Self::Float];

    /// Whether desktop GLSL converts this type to `other` implicitly.
    pub(super) fn converts_to(self, other: Self) -> bool {
        matches!((self, other), (Self::Int, Self::Uint) | (Self::Int | Self::Uint, Self::Float))
    }

    /// The type that an operator works in, given operands of these two.
    pub(super) fn common(self, other: Self) -> Self {
        if self.converts_to(other) { other } else { self }
    }

    /// The scalar's name, and what it puts before `vec` or `sampler`.
    fn spelling(self) -> (&'static str, &'static str) {
        match self {
            Self::Float => ("float", ""),
            Self::Int => ("int", "i"),
            Self::Uint => ("uint", "u"),
            Self::Bool => ("bool", "b"),
        }
    }
}

impl SamplerShape {
    const ALL: [Self; 4] = [Self::D2, Self::Cube, Self::D3, Self::Array];

    fn spelling(self) -> &'static str {
        match self {
            Self::D2 => "2D",
            Self::Cube => "Cube",
            Self::D3 => "3D",
            Self::Array => "2DArray",
        }
    }
}

impl Type {
    /// A vector, or a scalar if `rows` is 1.
    pub(super) const fn vector(scalar: Scalar, rows: u8) -> Self {
        Self::Data { scalar, columns: 1, rows }
    }

    /// How many 32-bit words a value takes, tightly packed. A sampler counts as one.
    #[inline]
    pub(crate) fn words(self) -> usize {
        match self {
            Self::Data { columns, rows, .. } => usize::from(columns * rows),
            Self::Sampler { .. } => 1,
        }
    }

    /// What its components, or a sampler's texels, are.
    pub(super) fn scalar(self) -> Scalar {
        let (Self::Data { scalar, .. } | Self::Sampler { scalar, .. }) = self;
        scalar
    }

    /// Its columns and rows. A sampler has none.
    pub(super) fn size(self) -> (u8, u8) {
        match self {
            Self::Data { columns, rows, .. } => (columns, rows),
            Self::Sampler { .. } => (0, 0),
        }
    }

    pub(crate) fn is_sampler(self) -> bool {
        matches!(self, Self::Sampler { .. })
    }

    /// The type that a word names.
    pub(super) fn parse(word: &str) -> Option<Self> {
        if let Some(scalar) = Scalar::ALL.into_iter().find(|s| s.spelling().0 == word) {
            return Some(Self::vector(scalar, 1));
        }
        let (scalar, rest) =
            Scalar::ALL.into_iter().find_map(|s| Some((s, word.strip_prefix(s.spelling().1)?)))?;
        let (columns, rows) = match (scalar, rest.as_bytes()) {
            (_, &[b'v', b'e', b'c', n @ b'2'..=b'4']) => (b'1', n),
            (Scalar::Float, &[b'm', b'a', b't', n @ b'2'..=b'4']) => (n, n),
            (Scalar::Float, &[b'm', b'a', b't', c @ b'2'..=b'4', b'x', r @ b'2'..=b'4']) => (c, r),
            _ => return Self::parse_sampler(scalar, rest.strip_prefix("sampler")?),
        };
        Some(Self::Data { scalar, columns: columns - b'0', rows: rows - b'0' })
    }

    fn parse_sampler(scalar: Scalar, suffix: &str) -> Option<Self> {
        let plain = suffix.strip_suffix("Shadow");
        let shadow = plain.is_some();
        let shape =
            SamplerShape::ALL.into_iter().find(|s| s.spelling() == plain.unwrap_or(suffix))?;
        let exists = match scalar {
            Scalar::Float => !(shadow && shape == SamplerShape::D3),
            Scalar::Int | Scalar::Uint => !shadow,
            Scalar::Bool => false,
        };
        exists.then_some(Self::Sampler { shape, scalar, shadow })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Data { scalar, rows: 1, .. } => f.write_str(scalar.spelling().0),
            Self::Data { scalar, columns: 1, rows } => {
                write!(f, "{}vec{rows}", scalar.spelling().1)
            }
            Self::Data { columns, rows, .. } if columns == rows => write!(f, "mat{rows}"),
            Self::Data { columns, rows, .. } => write!(f, "mat{columns}x{rows}"),
            Self::Sampler { shape, scalar, shadow } => {
                let suffix = if shadow { "Shadow" } else { "" };
                write!(f, "{}sampler{}{suffix}", scalar.spelling().1, shape.spelling())
            }
        }
    }
}
