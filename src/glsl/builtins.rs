//! GLSL's built-in constants and variables, and polyfills for functions that GLSL 3.30 lacks.

use super::types::{Scalar, Type};

/// The value of `gl_MaxDrawBuffers`.
pub const DRAW_BUFFERS: usize = 4;

/// The value of a constant such as `gl_MaxVertexAttribs`. It is WebGL2's guaranteed minimum, so
/// that a shader means the same on every device.
pub fn constant(name: &str) -> Option<i32> {
    const CONSTANTS: [(&str, i32); 12] = [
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
    let (_, value) = CONSTANTS.iter().find(|(known, _)| *known == name)?;
    Some(*value)
}

/// The type of a built-in variable. For `gl_FragData` it is the type of an element, and for
/// `gl_DepthRange` that of a member.
pub fn variable_type(name: &str) -> Option<Type> {
    const VARIABLES: [(&str, Type); 5] = [
        ("Position FragCoord FragColor FragData", Type::vector(Scalar::Float, 4)),
        ("PointCoord", Type::vector(Scalar::Float, 2)),
        ("PointSize DepthRange FragDepth FragDepthEXT", Type::vector(Scalar::Float, 1)),
        ("VertexID InstanceID", Type::vector(Scalar::Int, 1)),
        ("FrontFacing", Type::vector(Scalar::Bool, 1)),
    ];
    let name = name.strip_prefix("gl_")?;
    let (_, ty) = VARIABLES.iter().find(|(names, _)| is_listed(name, names))?;
    Some(*ty)
}

/// Whether GLSL ES 3.00 has this function and GLSL 3.30 does not.
pub fn needs_polyfill(name: &str) -> bool {
    let name = name.strip_prefix("un").unwrap_or(name);
    name.starts_with("pack") && is_listed(name, "packSnorm2x16 packUnorm2x16 packHalf2x16")
}

/// Writes the polyfills on one line, so that the lines after them keep their numbers.
pub fn write_polyfills(out: &mut String) {
    for line in include_str!("packing.glsl").split('\n').map(str::trim_ascii) {
        if !line.starts_with("//") {
            out.push_str(line);
        }
    }
}

/// Whether `name` is one of the space-separated names in `list`. Tables of names are kept in this
/// form because it is the smallest in a web page's download.
#[inline(never)]
pub(crate) fn is_listed(name: &str, list: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|listed| listed == name.as_bytes())
}
