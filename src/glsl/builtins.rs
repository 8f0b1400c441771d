//! Built-in constants and functions that need more than a new name.

use std::fmt::Write;

use super::names;
use super::types::{Scalar, Type};

pub const DRAW_BUFFERS: usize = 4;

/// A `gl_Max…` constant, as the least that WebGL2 promises: the same on every device.
pub fn limit(name: &str) -> Option<i32> {
    const LIMITS: [(&str, i32); 12] = [
        ("MaxVertexAttribs", 16),
        ("MaxVertexOutputVectors", 16),
        ("MaxVertexTextureImageUnits", 16),
        ("MaxTextureImageUnits", 16),
        ("MaxVaryingVectors", 15),
        ("MaxFragmentInputVectors", 15),
        ("MaxVertexUniformVectors", 256),
        ("MaxFragmentUniformVectors", 224),
        ("MaxCombinedTextureImageUnits", 32),
        ("MaxDrawBuffers", DRAW_BUFFERS as i32),
        ("MinProgramTexelOffset", -8),
        ("MaxProgramTexelOffset", 7),
    ];
    let name = name.strip_prefix("gl_")?;
    LIMITS.iter().find(|limit| limit.0 == name).map(|limit| limit.1)
}

/// The type of a built-in variable, or of its elements or members.
pub fn variable_type(name: &str) -> Option<Type> {
    let (scalar, rows) = match name.strip_prefix("gl_")? {
        "Position" | "FragCoord" | "FragColor" | "FragData" => (Scalar::Float, 4),
        "PointCoord" => (Scalar::Float, 2),
        "PointSize" | "FragDepth" | "FragDepthEXT" | "DepthRange" => (Scalar::Float, 1),
        "VertexID" | "InstanceID" => (Scalar::Int, 1),
        "FrontFacing" => (Scalar::Bool, 1),
        _ => return None,
    };
    Some(Type::vector(scalar, rows))
}

/// Whether GLSL ES 3.00 has this function and GLSL 3.30 does not.
pub fn needs_stand_in(name: &str) -> bool {
    let format = name.strip_prefix("un").unwrap_or(name).strip_prefix("pack");
    matches!(format, Some("Snorm2x16" | "Unorm2x16" | "Half2x16"))
}

/// The stand-ins, on one line.
pub fn write_stand_ins(out: &mut String) {
    for line in include_str!("packing.glsl").split('\n').map(str::trim_ascii) {
        if !line.starts_with("//") {
            out.push_str(line);
        }
    }
}

/// The functions of GLSL ES 1.00, and their signatures: the result, then the parameters.
///
/// `g` is a float or a vec, `n` an int or an ivec, and `v`, `i`, `b` and `m` are a vec, ivec, bvec
/// and mat, all of one size. A digit is that many floats, `B` a bool, `S` a sampler2D and `C` a
/// samplerCube.
const SIGNATURES: [(&str, &str); 23] = [
    ("radians degrees sin cos tan asin acos exp log exp2 log2 sqrt inversesqrt", "gg"),
    ("floor ceil fract normalize", "gg"),
    ("abs sign", "gg nn"),
    ("atan", "gg ggg"),
    ("pow reflect", "ggg"),
    ("mod", "ggg vv1"),
    ("min max", "ggg vv1 nnn"),
    ("clamp", "gggg vv11 nnnn"),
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
    ("not", "bb"),
    ("texture2D", "4S2"),
    ("textureCube", "4C3"),
];

/// The signatures of the built-in function with this name.
pub fn signatures(name: &str) -> Option<&'static str> {
    let has_name = |(names, _): &&(&str, &str)| names.split(' ').any(|other| other == name);
    SIGNATURES.iter().find(has_name).map(|(_, signatures)| *signatures)
}

fn signature_type(letter: u8, size: u8) -> Option<Type> {
    match letter {
        b'v' | b'i' | b'b' | b'm' if size == 1 => None,
        b'g' | b'v' => Some(Type::vector(Scalar::Float, size)),
        b'i' | b'n' => Some(Type::vector(Scalar::Int, size)),
        b'b' => Some(Type::vector(Scalar::Bool, size)),
        b'm' => Some(Type::Data { scalar: Scalar::Float, columns: size, rows: size }),
        b'B' => Type::parse("bool"),
        b'S' => Type::parse("sampler2D"),
        b'C' => Type::parse("samplerCube"),
        digit => Some(Type::vector(Scalar::Float, digit - b'0')),
    }
}

/// WebGL1 lets a shader overload a built-in, and the targets do not. The user's overloads are
/// renamed, so this gives the new name the built-in's own as well.
///
/// `claim` is given each overload as `name(vec2,float,`, and says whether that is still free.
pub fn write_forwarders(name: &str, claim: &mut dyn FnMut(&str) -> bool, code: &mut String) {
    for signature in signatures(name).unwrap_or_default().split(' ') {
        'sizes: for size in 1..=4 {
            let (mut key, mut head) = (format!("{name}("), String::new());
            for (i, letter) in signature.bytes().enumerate() {
                let Some(ty) = signature_type(letter, size) else { continue 'sizes };
                if i == 0 {
                    let _ = write!(head, "{ty} {}{name}(", names::PREFIX);
                } else {
                    let _ = write!(key, "{ty},");
                    let _ = write!(head, "{ty} p{i},");
                }
            }
            if claim(&key) {
                head.pop();
                let built_in = names::alias(name).unwrap_or(name);
                let passed = "p1,p2,p3".split_at(3 * signature.len() - 4).0;
                let _ = write!(code, "{head}) {{ return {built_in}({passed}); }}");
            }
        }
    }
}
