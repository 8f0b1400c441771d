//! GLSL that makes values out of the 32-bit words of fetched texels.

use crate::glsl::{Scalar, Type};

/// Word number `index` of the vectors whose names are `prefix` and a number.
pub fn word(prefix: &str, index: usize) -> String {
    format!("{prefix}{}.{}", index / 4, ["x", "y", "z", "w"][index % 4])
}

/// A value of type `ty`, bit for bit, from the words that `word` spells.
pub fn decode(ty: Type, word: &dyn Fn(usize) -> String) -> String {
    // The other scalars' constructors convert a `uint` as they should.
    let convert = match ty {
        Type::Data { scalar: Scalar::Float, .. } => "uintBitsToFloat",
        _ => "",
    };
    let components = (0..ty.words()).map(|index| format!("{convert}({})", word(index)));
    format!("{ty}({})", components.collect::<Vec<_>>().join(", "))
}
