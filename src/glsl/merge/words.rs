//! GLSL expressions that make values out of the 32-bit words of fetched texels.

use std::fmt::Write;

use crate::glsl::types::{Scalar, Type};

/// Word number `index` of the vectors whose names are `prefix` and a number: `t1.y` for 5.
pub fn word_of(prefix: &str, index: usize) -> String {
    format!("{prefix}{}.{}", index / 4, ["x", "y", "z", "w"][index % 4])
}

/// A value of type `ty`, bit for bit. `word` gives the expression for each of its words.
pub fn decode(ty: Type, word: &dyn Fn(usize) -> String) -> String {
    // For the other scalar types, the constructor converts a `uint` as it should.
    let reinterpret = if ty.scalar() == Scalar::Float { "uintBitsToFloat" } else { "" };
    let mut constructor = format!("{ty}");
    for index in 0..ty.words() {
        let separator = if index == 0 { "(" } else { ", " };
        let _ = write!(constructor, "{separator}{reinterpret}({})", word(index));
    }
    constructor + ")"
}
