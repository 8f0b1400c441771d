//! The kinds of GL that the library runs on.

/// The graphics API behind a context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// OpenGL 3.3 core, or later.
    Gl,
    /// OpenGL ES 3.0, or later.
    Gles,
    /// WebGL2.
    WebGl,
}
