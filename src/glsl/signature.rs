//! The signatures of the built-in functions, in as much detail as implicit conversions need.

use super::builtins::is_listed;
use super::names;
use super::types::{SamplerShape, Scalar, Type};

/// What a group of built-in functions take and return.
pub struct Signature {
    /// The functions' names, separated by spaces.
    names: &'static str,
    takes: Takes,
    returns: Returns,
}

/// The type of the parameters' components.
#[derive(Clone, Copy)]
enum Takes {
    All(Scalar),
    /// Any type, as long as all the arguments have it.
    AnyOneType,
    /// Floats, except for a texel offset at this index.
    FloatsAndOffset(u8),
}

#[derive(Clone, Copy)]
enum Returns {
    /// The type of the largest argument, after conversion.
    Same,
    /// A vector as long as the largest argument.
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

const fn group(names: &'static str, takes: Takes, returns: Returns) -> Signature {
    Signature { names, takes, returns }
}

pub static SIGNATURES: [Signature; 21] = [
    group(
        "radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow exp log \
         exp2 log2 sqrt inversesqrt floor trunc round roundEven ceil fract mod modf mix step \
         smoothstep normalize cross faceforward reflect refract matrixCompMult inverse dFdx dFdy \
         fwidth",
        FLOATS,
        Returns::Same,
    ),
    group("abs sign min max clamp not", Takes::AnyOneType, Returns::Same),
    group("length distance dot determinant", FLOATS, Returns::Vector(Scalar::Float, 1)),
    group(
        "lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual",
        Takes::AnyOneType,
        Returns::SameSize(Scalar::Bool),
    ),
    group("any all", Takes::AnyOneType, Returns::Vector(Scalar::Bool, 1)),
    group("isnan isinf", FLOATS, Returns::SameSize(Scalar::Bool)),
    group("floatBitsToInt", FLOATS, Returns::SameSize(Scalar::Int)),
    group("floatBitsToUint", FLOATS, Returns::SameSize(Scalar::Uint)),
    group("intBitsToFloat", INTS, Returns::SameSize(Scalar::Float)),
    group("uintBitsToFloat", UINTS, Returns::SameSize(Scalar::Float)),
    group("packSnorm2x16 packUnorm2x16 packHalf2x16", FLOATS, Returns::Vector(Scalar::Uint, 1)),
    group(
        "unpackSnorm2x16 unpackUnorm2x16 unpackHalf2x16",
        UINTS,
        Returns::Vector(Scalar::Float, 2),
    ),
    group("transpose", FLOATS, Returns::Transpose),
    group("outerProduct", FLOATS, Returns::OuterProduct),
    group("texture textureProj textureLod textureProjLod", FLOATS, Returns::Texel),
    group("textureGrad textureProjGrad", FLOATS, Returns::Texel),
    group("textureOffset textureProjOffset", Takes::FloatsAndOffset(2), Returns::Texel),
    group("textureLodOffset textureProjLodOffset", Takes::FloatsAndOffset(3), Returns::Texel),
    group("textureGradOffset textureProjGradOffset", Takes::FloatsAndOffset(4), Returns::Texel),
    group("texelFetch texelFetchOffset", INTS, Returns::Texel),
    group("textureSize", INTS, Returns::TextureSize),
];

impl Signature {
    /// The index of a function's signature in [`SIGNATURES`]. It is past the end if the function
    /// is not built in.
    pub fn index_of(function: &str) -> usize {
        let name = names::alias(function).unwrap_or(function);
        let index = SIGNATURES.iter().position(|signature| is_listed(name, signature.names));
        index.unwrap_or(SIGNATURES.len())
    }

    /// The type that the arguments' components are converted to.
    pub fn common_scalar(&self, arguments: &[Type]) -> Scalar {
        match self.takes {
            Takes::All(scalar) => scalar,
            Takes::FloatsAndOffset(_) => Scalar::Float,
            Takes::AnyOneType => {
                let scalars = arguments.iter().map(|argument| argument.scalar());
                scalars.reduce(Scalar::common).unwrap_or(Scalar::Float)
            }
        }
    }

    /// Whether the parameter at `index` is a texel offset, which stays an integer.
    pub fn is_offset(&self, index: usize) -> bool {
        matches!(self.takes, Takes::FloatsAndOffset(offset) if index == usize::from(offset))
    }

    /// The type of the result, or `None` if the arguments make no sense for the function.
    pub fn return_type(&self, arguments: &[Type]) -> Option<Type> {
        let first = *arguments.first()?;
        let scalar = self.common_scalar(arguments);
        let (columns, rows) = arguments.iter().map(|argument| argument.size()).max()?;
        Some(match (self.returns, first) {
            (Returns::Same, _) => Type::Data { scalar, columns, rows },
            (Returns::SameSize(scalar), _) => Type::vector(scalar, rows),
            (Returns::Vector(scalar, rows), _) => Type::vector(scalar, rows),
            (Returns::Texel, Type::Sampler { scalar, shadow, .. }) => {
                Type::vector(scalar, if shadow { 1 } else { 4 })
            }
            (Returns::TextureSize, Type::Sampler { shape, .. }) => {
                let has_depth = matches!(shape, SamplerShape::D3 | SamplerShape::Array);
                Type::vector(Scalar::Int, if has_depth { 3 } else { 2 })
            }
            (Returns::Texel | Returns::TextureSize, Type::Data { .. }) => return None,
            (Returns::Transpose, _) => Type::Data { scalar, columns: rows, rows: columns },
            (Returns::OuterProduct, _) => {
                let (_, first_len) = first.size();
                let (_, second_len) = arguments.get(1)?.size();
                Type::Data { scalar, columns: second_len, rows: first_len }
            }
        })
    }
}
