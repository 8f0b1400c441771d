//! The shader as a whole, and the `main` that the driver runs: it sets up what WebGL promises,
//! then calls the user's.

use std::fmt::Write;

use super::declaration::Position;
use super::rewriter::{Rewriter, Seen};
use super::shape::{Len, Shape};
use crate::glsl::fault::{Parsed, Place, reject};
use crate::glsl::interface::Interface;
use crate::glsl::interner::{Atom, Interner, t};
use crate::glsl::lexer::Token;
use crate::glsl::names::{self, FRAG_COLOR, FRAG_DATA, POINT_COORD};
use crate::glsl::piece::{Piece, Role};
use crate::glsl::preprocess::Preprocessed;
use crate::glsl::{Scalar, Stage, builtins};

const FLOAT: Shape = Shape::vector(Scalar::Float, 1);
const VEC4: Shape = Shape::vector(Scalar::Float, 4);

pub fn rewrite(
    input: &Preprocessed,
    stage: Stage,
    interface: &mut Interface,
    interner: &mut Interner,
) -> Parsed<Vec<Piece>> {
    let mut rewriter = Rewriter {
        stage,
        version: input.version,
        interner,
        interface,
        tokens: &input.tokens,
        next: 0,
        place: Place::default(),
        out: Vec::new(),
        seen: Seen::default(),
    };
    rewriter.shader(&input.extensions)?;
    Ok(rewriter.out)
}

impl Rewriter<'_> {
    fn shader(&mut self, extensions: &[Token]) -> Parsed {
        for extension in extensions {
            self.place = extension.place;
            self.write_as(extension.atom, Role::Directive);
        }
        self.place = Place::default();
        self.write(t!("@prelude"));
        // Room for declarations that only the end of the shader settles.
        let room = self.out.len();
        self.write(t!(""));
        while self.peek() != t!("") {
            // GLSL 3.30 has no empty declaration, as in `void f() {};`.
            if !self.skip(t!(";")) {
                self.declaration(Position::Global)?;
            }
        }
        self.place = Place::default();
        if !self.seen.has_main {
            reject!(self.place, "there is no `void main()`");
        }
        let mut declarations = self.forwarders();
        self.main(&mut declarations)?;
        self.out[room].atom = self.interner.intern(&declarations);
        Ok(())
    }

    pub(super) fn zero_in_setup(&mut self, name: Atom, shape: Shape) -> Parsed {
        let start = self.out.len();
        self.zero(name, shape)?;
        self.move_to_setup(start);
        Ok(())
    }

    /// Makes a statement of the pieces from `start`, which run from a `=` to the end of its value.
    pub(super) fn assign_in_setup(&mut self, name: Atom, start: usize) {
        self.write(t!(";"));
        self.write_as(name, Role::Name);
        self.move_to_setup(self.out.len() - 1);
        self.move_to_setup(start);
    }

    fn move_to_setup(&mut self, start: usize) {
        self.seen.setup.extend_from_slice(&self.out[start..]);
        self.out.truncate(start);
    }

    fn forwarders(&mut self) -> String {
        let mut code = String::new();
        for &name in &self.seen.overloaded {
            let name = String::from(self.interner.text(name));
            let mut claim = |key: &str| {
                self.seen.overloads.replace(self.interner.intern(key), Some(0)).is_none()
            };
            builtins::write_forwarders(&name, &mut claim, &mut code);
        }
        code
    }

    fn main(&mut self, declarations: &mut String) -> Parsed {
        self.generate(format_args!("void main() {{"))?;
        self.write(t!("@setup"));
        let mut built_in = Vec::new();
        if self.stage == Stage::Vertex {
            self.generate(format_args!("gl_Position = vec4(0);"))?;
            self.flatten("gl_Position", "gl_Position", VEC4, &mut built_in)?;
            self.flatten("gl_PointSize", "gl_PointSize", FLOAT, &mut built_in)?;
            self.interface.varyings.append(&mut built_in);
        } else {
            self.built_in_output(declarations)?;
            self.place_outputs();
        }
        if self.seen.reads_point_coord {
            // The built-in is `mediump`, and would bring whatever is made from it down to that.
            let _ = write!(declarations, "vec2 {POINT_COORD};");
            self.generate(format_args!("{POINT_COORD} = gl_PointCoord;"))?;
        }
        self.out.extend_from_slice(&self.seen.setup);
        self.generate(format_args!("{}main();", names::PREFIX))?;
        for i in 0..self.seen.frag_data_len {
            self.generate(format_args!("m3dOutputs[{i}] = {FRAG_DATA}[{i}];"))?;
        }
        self.generate(format_args!("}}"))
    }

    /// Declares and zeroes what stands for `gl_FragColor` or `gl_FragData`.
    fn built_in_output(&mut self, declarations: &mut String) -> Parsed {
        let (len, own) = (self.seen.frag_data_len, self.interface.outputs.len());
        let (name, gl_name, shape) = match (self.seen.writes_frag_color, len, own) {
            (false, 0, _) => return Ok(()),
            (true, 0, 0) => {
                let _ = write!(declarations, "layout(location = 0) out vec4 {FRAG_COLOR};");
                ("gl_FragColor", FRAG_COLOR, VEC4)
            }
            (false, _, 0) => {
                // A loop may index `gl_FragData` but not an output, so it is copied at the end.
                let _ = write!(
                    declarations,
                    "layout(location = 0) out vec4 m3dOutputs[{len}]; vec4 {FRAG_DATA}[{len}];"
                );
                ("gl_FragData", FRAG_DATA, Shape { len: Len::Array(len), ..VEC4 })
            }
            _ => reject!(
                self.place,
                "use only one of `gl_FragColor`, `gl_FragData` and `out` variables"
            ),
        };
        let mut outputs = Vec::new();
        self.flatten(name, gl_name, shape, &mut outputs)?;
        outputs[0].location = Some(0);
        self.interface.outputs = outputs;
        self.zero_at(gl_name, shape)
    }

    /// Gives each output without a location the lowest that is free.
    fn place_outputs(&mut self) {
        let outputs = &mut self.interface.outputs;
        for &(index, piece) in &self.seen.unplaced_outputs {
            let len = |index: usize| outputs[index].array_len.unwrap_or(1) as u32;
            let mut location = 0;
            while let Some(end) = (0..outputs.len()).find_map(|other| {
                let start = outputs[other].location?;
                let end = start + len(other);
                (location < end && start < location + len(index)).then_some(end)
            }) {
                location = end;
            }
            outputs[index].location = Some(location);
            self.out[piece].atom = self.interner.intern(&format!("layout(location = {location})"));
        }
    }
}
