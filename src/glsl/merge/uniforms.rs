//! Replaces reads of uniforms that hold numbers by reads of the draw's row.

use std::fmt::Write;

use super::words::{decode, word_of};
use crate::glsl::interner::sym;
use crate::glsl::output::Edits;
use crate::glsl::token::OutputToken;
use crate::glsl::usage::{Family, Read};

/// Declares what stands for family `index`, whose data is in the row from word `start` on.
pub fn declare(
    index: usize,
    family: &Family,
    start: usize,
    row_word: &dyn Fn(usize) -> String,
    edits: &mut Edits,
) {
    let _ = write!(edits.declarations, "{} m3dUniform{index}", family.ty);
    if family.is_array() {
        write_element_fetch(family, start, &mut edits.declarations);
    } else {
        edits.declarations.push(';');
        let value = decode(family.ty, &|word| row_word(start + word));
        let _ = write!(edits.setup, "m3dUniform{index} = {value};");
    }
}

/// Writes the parameters and body of a function that takes an array's indices and fetches that
/// element from the row.
fn write_element_fetch(family: &Family, start: usize, out: &mut String) {
    let mut element = String::from("0");
    for (axis, len) in family.dimensions.iter().enumerate() {
        let _ = write!(out, "{}int i{axis}", if axis == 0 { "(" } else { ", " });
        // As in WebGL, an index outside the array gives one of its elements.
        element = format!("({element}) * {len} + clamp(i{axis}, 0, {})", len - 1);
    }
    let texels = family.ty.words().div_ceil(4);
    let _ = write!(out, ") {{ int at = m3dRow + {} + ({element}) * {texels};", start / 4);
    for texel in 0..texels {
        let _ = write!(out, "uvec4 t{texel} = m3dRowsAt(at + {texel});");
    }
    let _ = write!(out, "return {}; }}", decode(family.ty, &|word| word_of("t", word)));
}

/// `material.color` becomes `m3dUniform4`, and `lights[i].color` becomes `m3dUniform3(int((i)))`.
pub fn replace_read(read: &Read, family: &Family, tokens: &[OutputToken], edits: &mut Edits) {
    let bracket = if family.is_array() { "(" } else { "" };
    edits.replace(read.start, &format!("m3dUniform{}{bracket}", read.family));
    let mut indices_left = family.dimensions.len();
    for &position in &read.path {
        // An index may be a `uint`. The inner brackets are for one that has a comma operator.
        let text = match tokens[position].symbol {
            sym!("[") => "int((",
            sym!("]") => {
                indices_left -= 1;
                if indices_left > 0 { "))," } else { ")))" }
            }
            _ => "",
        };
        edits.replace(position, text);
    }
}
