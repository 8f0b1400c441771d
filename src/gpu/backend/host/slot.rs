//! The places where GL objects are bound.

/// A place where an object is bound.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Slot {
    Program,
    VertexArray,
    Renderbuffer,
    Framebuffer(u32),
    Buffer(u32),
    Indexed {
        target: u32,
        index: u32,
        start: i32,
        size: i32,
    },
    /// In the active unit.
    Texture(u32),
    Sampler(u32),
}
