//! The two stages of a program, and the languages that they are written out in.

/// The language that the driver is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// For desktop OpenGL.
    Gl330,
    /// For OpenGL ES and WebGL2.
    Es300,
}

/// As a number, it indexes the arrays that hold something for each stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Vertex,
    Fragment,
}
