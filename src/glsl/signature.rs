//! What the built-in functions take and return, as far as implicit conversions need to know.

use super::types::{SamplerShape, Scalar, Type};

/// A family of built-in functions.
#[derive(Clone, Copy)]
pub struct BuiltIn {
    takes: Takes,
    returns: Returns,
}

#[derive(Clone, Copy)]
enum Takes {
    All(Scalar),
    /// Floats or integers, all of one kind.
    Alike,
    /// Floats, but for a texel offset at this index.
    FloatsAndOffset(u8),
}

#[derive(Clone, Copy)]
enum Returns {
    /// The size of the largest argument, with the arguments' kind of component.
    Same,
    /// That size, with another kind of component.
    SameSize(Scalar),
    Vector(Scalar, u8),
    Texel,
    TextureSize,
    Transpose,
    OuterProduct,
}

const FLOATS: Takes = Takes::All(Scalar::Float);
const INTS: Takes = Takes::All(Scalar::Int);
const UINTS: Takes = Takes::All(Scalar::Uint);

const FAMILIES: [(&str, Takes, Returns); 21] = [
    (
        "radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow exp log \
         exp2 log2 sqrt inversesqrt floor trunc round roundEven ceil fract mod modf mix step \
         smoothstep normalize cross faceforward reflect refract matrixCompMult inverse dFdx dFdy \
         fwidth",
        FLOATS,
        Returns::Same,
    ),
    ("abs sign min max clamp not", Takes::Alike, Returns::Same),
    ("length distance dot determinant", FLOATS, Returns::Vector(Scalar::Float, 1)),
    (
        "lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual",
        Takes::Alike,
        Returns::SameSize(Scalar::Bool),
    ),
    ("any all", Takes::Alike, Returns::Vector(Scalar::Bool, 1)),
    ("isnan isinf", FLOATS, Returns::SameSize(Scalar::Bool)),
    ("floatBitsToInt", FLOATS, Returns::SameSize(Scalar::Int)),
    ("floatBitsToUint", FLOATS, Returns::SameSize(Scalar::Uint)),
    ("intBitsToFloat", INTS, Returns::SameSize(Scalar::Float)),
    ("uintBitsToFloat", UINTS, Returns::SameSize(Scalar::Float)),
    ("packSnorm2x16 packUnorm2x16 packHalf2x16", FLOATS, Returns::Vector(Scalar::Uint, 1)),
    ("unpackSnorm2x16 unpackUnorm2x16 unpackHalf2x16", UINTS, Returns::Vector(Scalar::Float, 2)),
    ("transpose", FLOATS, Returns::Transpose),
    ("outerProduct", FLOATS, Returns::OuterProduct),
    ("texture textureProj textureLod textureProjLod", FLOATS, Returns::Texel),
    ("textureGrad textureProjGrad", FLOATS, Returns::Texel),
    ("textureOffset textureProjOffset", Takes::FloatsAndOffset(2), Returns::Texel),
    ("textureLodOffset textureProjLodOffset", Takes::FloatsAndOffset(3), Returns::Texel),
    ("textureGradOffset textureProjGradOffset", Takes::FloatsAndOffset(4), Returns::Texel),
    ("texelFetch texelFetchOffset", INTS, Returns::Texel),
    ("textureSize", INTS, Returns::TextureSize),
];

impl BuiltIn {
    /// The number of the family that has this function, or one that no family has.
    pub fn family_of(name: &str) -> usize {
        let name = super::names::alias(name).unwrap_or(name);
        FAMILIES.iter().take_while(|family| family.0.split(' ').all(|it| it != name)).count()
    }

    pub fn of_family(number: usize) -> Option<Self> {
        FAMILIES.get(number).map(|&(_, takes, returns)| Self { takes, returns })
    }

    /// The kind of component that the arguments are converted to.
    pub fn common_scalar(self, arguments: &[Type]) -> Scalar {
        match self.takes {
            Takes::All(scalar) => scalar,
            Takes::FloatsAndOffset(_) => Scalar::Float,
            Takes::Alike => {
                let scalars = arguments.iter().map(|argument| argument.scalar());
                scalars.reduce(Scalar::common).unwrap_or(Scalar::Float)
            }
        }
    }

    /// The kind of component that parameter `index` takes.
    pub fn parameter(self, index: usize, common: Scalar) -> Option<Scalar> {
        let is_offset =
            matches!(self.takes, Takes::FloatsAndOffset(at) if index == usize::from(at));
        (!is_offset).then_some(common)
    }

    pub fn result(self, arguments: &[Type], common: Scalar) -> Option<Type> {
        let first = *arguments.first()?;
        let (columns, rows) = arguments.iter().map(|argument| argument.size()).max()?;
        Some(match (self.returns, first) {
            (Returns::Same, _) => Type::Data { scalar: common, columns, rows },
            (Returns::SameSize(scalar), _) => Type::vector(scalar, rows),
            (Returns::Vector(scalar, rows), _) => Type::vector(scalar, rows),
            (Returns::Texel, Type::Sampler { scalar, shadow, .. }) => {
                Type::vector(scalar, if shadow { 1 } else { 4 })
            }
            (Returns::TextureSize, Type::Sampler { shape, .. }) => {
                let has_depth = matches!(shape, SamplerShape::D3 | SamplerShape::Array);
                Type::vector(Scalar::Int, if has_depth { 3 } else { 2 })
            }
            (Returns::Transpose, _) => Type::Data { scalar: common, columns: rows, rows: columns },
            (Returns::OuterProduct, _) => Type::Data {
                scalar: common,
                columns: arguments.get(1)?.size().1,
                rows: first.size().1,
            },
            _ => return None,
        })
    }
}
