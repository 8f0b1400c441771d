//! The `main` that the driver runs: it sets up what WebGL promises, then calls the user's.

use super::shape::Shape;
use super::{Rewriter, generated};
use crate::glsl::fault::{Parsed, Place, reject};
use crate::glsl::lexer::Token;
use crate::glsl::template::{Gap, Piece, Role};
use crate::glsl::{Scalar, Stage, Type, Variable, builtins, names};

const VEC4: Type = Type::vector(Scalar::Float, 4);
/// `gl_FragData` is a plain array that is copied to this, because a loop may index it.
const FRAG_DATA_OUTPUT: &str = "m3dOutputs";

impl<'a> Rewriter<'a, '_> {
    pub(super) fn zero_before_main(&mut self, name: &str, shape: &Shape) -> Parsed {
        let mut code = String::new();
        shape.write_zeroing(&names::gl_name(name), &mut code);
        self.generate(code, Role::Code)?;
        self.setup.extend(self.out.pop());
        Ok(())
    }

    /// `assignment` runs from the `=` to the end of the value.
    pub(super) fn assign_before_main(&mut self, name: Token<'a>, assignment: &[Piece<'a>]) {
        let piece = |text, role| Piece { text, role, place: name.place };
        self.setup.push(piece(name.text, Role::Name));
        self.setup.extend(assignment);
        self.setup.push(piece(";", Role::Code));
    }

    /// Puts our declarations before the user's code, and our `main` after it.
    pub(super) fn finish(&mut self) -> Parsed {
        if !self.has_main {
            reject!(Place::default(), "there is no `void main()`");
        }
        let mut declarations = String::new();
        let mut before = String::from("void main() {");
        let mut after = names::gl_name("main") + "();";
        match self.stage {
            Stage::Vertex => {
                before += "gl_Position = vec4(0); gl_PointSize = 1.0;";
                let built_in =
                    [("gl_Position", VEC4), ("gl_PointSize", Type::vector(Scalar::Float, 1))];
                self.interface.varyings.extend(built_in.map(|(name, ty)| variable(name, name, ty)));
            }
            Stage::Fragment => {
                self.declare_built_in_output(&mut declarations, &mut before, &mut after)?;
                self.place_outputs();
                self.interface.keep_whole_structs();
            }
        }
        for (name, taken) in std::mem::take(&mut self.overloads) {
            declarations += &builtins::forwarders(name, taken);
        }
        let code = |text| generated(self.texts.keep(text), Role::Code);
        self.out.splice(..0, [generated("", Role::Gap(Gap::Prelude)), code(declarations)]);
        self.out.push(code(before));
        if self.stage == Stage::Vertex {
            self.out.push(generated("", Role::Gap(Gap::HandOn)));
        }
        self.out.extend(&self.setup);
        self.out.push(code(after + "}"));
        Ok(())
    }

    fn declare_built_in_output(
        &mut self,
        declarations: &mut String,
        before: &mut String,
        after: &mut String,
    ) -> Parsed {
        let (color, data, len) = (names::FRAG_COLOR, names::FRAG_DATA, self.frag_data_len);
        let outputs = &mut self.interface.outputs;
        let output = match (self.writes_frag_color, len, outputs.len()) {
            (false, 0, _) => return Ok(()),
            (true, 0, 0) => {
                *declarations += &format!("layout(location = 0) out vec4 {color};");
                *before += &format!("{color} = vec4(0);");
                variable("gl_FragColor", color, VEC4)
            }
            (false, _, 0) => {
                *declarations += &format!(
                    "layout(location = 0) out vec4 {FRAG_DATA_OUTPUT}[{len}]; vec4 {data}[{len}];"
                );
                for i in 0..len {
                    *before += &format!("{data}[{i}] = vec4(0);");
                    *after += &format!("{FRAG_DATA_OUTPUT}[{i}] = {data}[{i}];");
                }
                Variable { array_len: Some(len), ..variable("gl_FragData", FRAG_DATA_OUTPUT, VEC4) }
            }
            _ => reject!(
                Place::default(),
                "use only one of `gl_FragColor`, `gl_FragData` and `out` variables"
            ),
        };
        outputs.push(Variable { location: Some(0), ..output });
        Ok(())
    }

    /// Gives each output without a location the lowest that is free.
    fn place_outputs(&mut self) {
        let outputs = &mut self.interface.outputs;
        let len = |output: &Variable| output.array_len.unwrap_or(1) as u32;
        for &(index, piece) in &self.unplaced_outputs {
            let mut location = 0;
            while let Some(end) = outputs.iter().find_map(|other| {
                let (start, end) = (other.location?, other.location? + len(other));
                (location < end && start < location + len(&outputs[index])).then_some(end)
            }) {
                location = end;
            }
            outputs[index].location = Some(location);
            self.out[piece].text = self.texts.keep(format!("layout(location = {location})"));
        }
    }
}

fn variable(name: &str, gl_name: &str, ty: Type) -> Variable {
    Variable { name: name.into(), gl_name: gl_name.into(), ty, array_len: None, location: None }
}
