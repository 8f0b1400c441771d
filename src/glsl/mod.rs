//! A source-to-source compiler. It reads shaders as WebGL and desktop tutorials write them, and
//! writes GLSL 3.30 or GLSL ES 3.00 that behaves the same on every driver. It never calls GL.
//!
//! # The path of a shader
//!
//! Take a WebGL1 fragment shader:
//!
//! ```glsl
//! #define GAIN 2
//! uniform vec4 tint;
//! void main() { gl_FragColor = tint * GAIN; }
//! ```
//!
//! 1. `source` holds its text, and that of the files it includes, as a [`Source`].
//! 2. `lexer` cuts the text into tokens. Each token's text is a number from the `interner`.
//! 3. `preprocess` carries out the directives and expands the macros, so `GAIN` becomes `2`.
//! 4. `rewrite` parses the tokens and emits output tokens as it goes; there is no syntax tree. It
//!    prefixes the shader's names (see `names`), makes implicit conversions explicit, adds a `main`
//!    of its own, and lists the uniforms, inputs and outputs in the `interface`.
//! 5. `output` joins the output tokens into text for a [`Dialect`]:
//!
//! ```glsl
//! #version 330 core
//! precision highp float; /* … */ layout(location = 0) out vec4 m3dFragColor;
//! uniform vec4 m3dutint;
//! void m3dumain() {{ m3dFragColor = m3dutint * float((2)); }}
//! void main() { m3dFragColor = vec4(0); m3dumain(); }
//! ```
//!
//! [`Program::new`] runs steps 2 to 4 once for each stage. Step 5, [`Program::translate`], runs
//! whenever the driver needs the text, and can apply [`Edits`] to the output tokens.
//!
//! Syntax errors stop the compiler with a `diagnostic`. Type errors are left to the driver, and
//! `log` maps its messages back to the user's lines and names.
//!
//! Three modules work on a finished [`Program`]: `usage` finds where uniforms are read, `merge`
//! makes the edits for drawing a merged batch, and `inspect` answers simple questions.

mod builtins;
mod constant;
mod diagnostic;
mod inspect;
mod interface;
mod interner;
mod lexer;
mod limits;
mod literal;
mod log;
mod merge;
mod names;
mod output;
mod preprocess;
mod program;
mod rewrite;
mod signature;
mod source;
mod stage;
mod token;
mod types;
mod usage;

pub(crate) use self::builtins::is_listed;
pub(crate) use self::interface::{Block, Uniform, Variable};
pub(crate) use self::merge::{MergeRequest, MergedProgram, TEXTURE_WIDTH};
pub(crate) use self::output::Edits;
pub(crate) use self::program::Program;
pub(crate) use self::source::Source;
pub(crate) use self::stage::{Dialect, Stage};
pub(crate) use self::types::{SamplerShape, Scalar, Type};
pub(crate) use self::usage::Usage;
