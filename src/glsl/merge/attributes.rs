//! Turns the attributes into plain variables, which are filled from the texture of vertices.

use std::fmt::Write;

use super::words::{decode, word_of};
use crate::glsl::interner::sym;
use crate::glsl::output::Edits;
use crate::glsl::program::Program;
use crate::glsl::stage::Stage;
use crate::glsl::token::{OutputToken, Role};

/// `stored` lists the attributes that a vertex holds, and `header` is the row's header word.
pub fn pull_attributes(program: &Program, stored: &[usize], header: &str, edits: &mut Edits) {
    let mut assignments = String::new();
    let mut words = 0;
    for &index in stored {
        let attribute = &program.attributes()[index];
        let value = decode(attribute.ty, &|word| word_of("m3dVertexTexel", words + word));
        let _ = write!(assignments, "{} = {value};", attribute.gl_name);
        words += attribute.ty.words();
    }

    let setup = &mut edits.setup;
    let texels = words.div_ceil(4);
    let _ = write!(setup, "int m3dFirst = int({header} & 0xffffffu) + m3dVertex * {texels};");
    for texel in 0..texels {
        let _ = write!(setup, "uvec4 m3dVertexTexel{texel} = m3dVerticesAt(m3dFirst + {texel});");
    }
    setup.push_str(&assignments);
    replace_inputs(&program.stage(Stage::Vertex).tokens, edits);
}

/// Removes each attribute's `layout(…) in`, and gives the built-in inputs the values that they
/// would have in a draw of their own.
fn replace_inputs(tokens: &[OutputToken], edits: &mut Edits) {
    let mut parentheses = 0;
    // The first `layout` of the current declaration.
    let mut layout = None;
    for (index, token) in tokens.iter().enumerate() {
        if token.role != Role::Verbatim {
            continue;
        }
        match token.symbol {
            sym!("(") => parentheses += 1,
            sym!(")") => parentheses -= 1,
            sym!("layout") => layout = layout.or(Some(index)),
            sym!(";" | "}") => layout = None,
            // Within parentheses, `in` marks a parameter.
            sym!("in") if parentheses == 0 => {
                for qualifier in layout.unwrap_or(index)..index + 1 {
                    edits.remove(qualifier);
                }
            }
            sym!("gl_InstanceID") => edits.replace(index, "0"),
            sym!("gl_VertexID") => edits.replace(index, "m3dVertex"),
            _ => {}
        }
    }
}
