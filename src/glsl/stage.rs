//! The two stages of a program, and the languages that they are written out in.

/// The language that the driver is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Gl330,
    /// For OpenGL ES and WebGL2.
    Es300,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Vertex,
    Fragment,
}
