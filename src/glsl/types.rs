//! GLSL's basic types: scalars, vectors, matrices and samplers.

use std::fmt;

/// The type of a value's components.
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

/// A basic type of GLSL ES 3.00: any type that is not a struct, an array or `void`.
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
    /// `Float` is last because its prefix is empty, and so matches every word.
    const ALL: [Self; 4] = [Self::Int, Self::Uint, Self::Bool, Self::Float];

    /// Whether desktop GLSL converts this type to `other` implicitly.
    pub(super) fn converts_to(self, other: Self) -> bool {
        matches!((self, other), (Self::Int, Self::Uint) | (Self::Int | Self::Uint, Self::Float))
    }

    /// The type that an operator works in, given operands of these two.
    pub(super) fn common(self, other: Self) -> Self {
        if self.converts_to(other) { other } else { self }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Float => "float",
            Self::Int => "int",
            Self::Uint => "uint",
            Self::Bool => "bool",
        }
    }

    /// The letter that goes before `vec` or `sampler`.
    fn prefix(self) -> &'static str {
        match self {
            Self::Float => "",
            Self::Int => "i",
            Self::Uint => "u",
            Self::Bool => "b",
        }
    }
}

impl SamplerShape {
    const ALL: [Self; 4] = [Self::D2, Self::Cube, Self::D3, Self::Array];

    fn name(self) -> &'static str {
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

    /// The type of its components, or of a sampler's texels.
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

    /// The type that a word such as `ivec3` names.
    pub(super) fn parse(word: &str) -> Option<Self> {
        for scalar in Scalar::ALL {
            if word == scalar.name() {
                return Some(Self::vector(scalar, 1));
            }
            if let Some(rest) = word.strip_prefix(scalar.prefix()) {
                return Self::parse_unprefixed(scalar, rest);
            }
        }
        None
    }

    fn parse_unprefixed(scalar: Scalar, word: &str) -> Option<Self> {
        let (columns, rows) = match (scalar, word.as_bytes()) {
            (_, &[b'v', b'e', b'c', n @ b'2'..=b'4']) => (b'1', n),
            (Scalar::Float, &[b'm', b'a', b't', n @ b'2'..=b'4']) => (n, n),
            (Scalar::Float, &[b'm', b'a', b't', c @ b'2'..=b'4', b'x', r @ b'2'..=b'4']) => (c, r),
            _ => return Self::parse_sampler(scalar, word.strip_prefix("sampler")?),
        };
        Some(Self::Data { scalar, columns: columns - b'0', rows: rows - b'0' })
    }

    fn parse_sampler(scalar: Scalar, suffix: &str) -> Option<Self> {
        let shape_name = suffix.strip_suffix("Shadow").unwrap_or(suffix);
        let shadow = shape_name.len() < suffix.len();
        let shape = SamplerShape::ALL.into_iter().find(|shape| shape.name() == shape_name)?;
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
            Self::Data { scalar, rows: 1, .. } => f.write_str(scalar.name()),
            Self::Data { scalar, columns: 1, rows } => write!(f, "{}vec{rows}", scalar.prefix()),
            Self::Data { columns, rows, .. } if columns == rows => write!(f, "mat{rows}"),
            Self::Data { columns, rows, .. } => write!(f, "mat{columns}x{rows}"),
            Self::Sampler { shape, scalar, shadow } => {
                let suffix = if shadow { "Shadow" } else { "" };
                write!(f, "{}sampler{}{suffix}", scalar.prefix(), shape.name())
            }
        }
    }
}
