//! Built-in constants and functions that need more than a new name.

use super::names;
use super::types::{Scalar, Type};

/// A `gl_Max…` constant, as the least that WebGL2 promises: the same on every device.
pub fn limit(name: &str) -> Option<i32> {
    Some(match name.strip_prefix("gl_")? {
        "MaxVertexAttribs"
        | "MaxVertexOutputVectors"
        | "MaxVertexTextureImageUnits"
        | "MaxTextureImageUnits" => 16,
        "MaxVaryingVectors" | "MaxFragmentInputVectors" => 15,
        "MaxVertexUniformVectors" => 256,
        "MaxFragmentUniformVectors" => 224,
        "MaxCombinedTextureImageUnits" => 32,
        "MaxDrawBuffers" => DRAW_BUFFERS as i32,
        "MinProgramTexelOffset" => -8,
        "MaxProgramTexelOffset" => 7,
        _ => return None,
    })
}

pub const DRAW_BUFFERS: usize = 4;

/// Whether GLSL ES 3.00 has this function and GLSL 3.30 does not.
pub fn needs_stand_in(name: &str) -> bool {
    let format = name.strip_prefix("un").unwrap_or(name).strip_prefix("pack");
    matches!(format, Some("Snorm2x16" | "Unorm2x16" | "Half2x16"))
}

/// The stand-ins, on one line.
pub fn stand_ins() -> impl Iterator<Item = &'static str> {
    include_str!("packing.glsl").lines().map(str::trim).filter(|line| !line.starts_with("//"))
}

/// The functions of GLSL ES 1.00, and their signatures: the result, then the parameters.
///
/// `g` is a float or a vector, and `v`, `i`, `b` and `m` are a vec, ivec, bvec and mat, all of
/// one size. A digit is that many floats, `B` a bool, `S` a sampler2D and `C` a samplerCube.
const SIGNATURES: [(&str, &str); 20] = [
    ("radians degrees sin cos tan asin acos exp log exp2 log2 sqrt inversesqrt", "gg"),
    ("abs sign floor ceil fract normalize", "gg"),
    ("atan", "gg ggg"),
    ("pow reflect", "ggg"),
    ("mod min max", "ggg vv1"),
    ("clamp", "gggg vv11"),
    ("mix", "gggg vvv1"),
    ("step", "ggg v1v"),
    ("smoothstep", "gggg v11v"),
    ("length", "1g"),
    ("distance dot", "1gg"),
    ("cross", "333"),
    ("faceforward", "gggg"),
    ("refract", "ggg1"),
    ("matrixCompMult", "mmm"),
    ("lessThan lessThanEqual greaterThan greaterThanEqual", "bvv bii"),
    ("equal notEqual", "bvv bii bbb"),
    ("any all", "Bb"),
    ("texture2D", "4S2"),
    ("textureCube", "4C3"),
];

fn signatures(name: &str) -> Option<&'static str> {
    let (_, signatures) =
        SIGNATURES.iter().find(|(names, _)| names.split(' ').any(|n| n == name))?;
    Some(signatures)
}

pub fn is_overloadable(name: &str) -> bool {
    signatures(name).is_some()
}

fn signature_type(letter: u8, size: u8) -> Option<Type> {
    match letter {
        b'v' | b'i' | b'b' | b'm' if size == 1 => None,
        b'g' | b'v' => Some(Type::vector(Scalar::Float, size)),
        b'i' => Some(Type::vector(Scalar::Int, size)),
        b'b' => Some(Type::vector(Scalar::Bool, size)),
        b'm' => Some(Type::Data { scalar: Scalar::Float, columns: size, rows: size }),
        b'B' => Type::parse("bool"),
        b'S' => Type::parse("sampler2D"),
        b'C' => Type::parse("samplerCube"),
        digit => Some(Type::vector(Scalar::Float, digit - b'0')),
    }
}

/// WebGL1 lets a shader overload a built-in, and GLSL ES 3.00 does not. The user's overloads are
/// renamed, so this gives the new name the built-in's own as well, but for those `taken`.
pub fn forwarders(name: &str, mut taken: Vec<Vec<Type>>) -> String {
    let mut code = String::new();
    for signature in signatures(name).unwrap_or_default().split(' ') {
        for size in 1..=4 {
            let types: Option<Vec<Type>> =
                signature.bytes().map(|letter| signature_type(letter, size)).collect();
            let Some((result, parameters)) = types.as_deref().and_then(<[Type]>::split_first)
            else {
                continue;
            };
            if taken.iter().any(|other| other == parameters) {
                continue;
            }
            taken.push(parameters.to_vec());
            let declared: Vec<String> =
                parameters.iter().zip('x'..).map(|(ty, p)| format!("{ty} {p}")).collect();
            let passed = &"x,y,z"[..2 * parameters.len() - 1];
            let (new, old) = (names::gl_name(name), names::modern(name));
            code += &format!("{result} {new}({}){{return {old}({passed});}}", declared.join(","));
        }
    }
    code
}
