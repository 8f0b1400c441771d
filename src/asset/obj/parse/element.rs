//! The faces, lines and points of a block, as they were written.

use crate::geometry::Primitive;

/// The indices of a position, a uv and a normal as they were written, or 0 for none.
pub type Corner = [i32; 3];

/// The smoothing group of faces that are shaded flat.
pub const SMOOTHING_OFF: u32 = 0;

/// An `f`, `l` or `p` statement.
#[derive(Clone, Copy)]
pub struct Element {
    pub primitive: Primitive,
    pub corner_count: u32,
    /// The line, counted within the block.
    pub line: u32,
}

/// A change of the state that applies to the elements after it.
pub enum StateChange {
    /// The block has had this many positions, uvs and normals so far. Negative indices count
    /// backwards from here.
    Counts([u32; 3]),
    Object(String),
    Group(String),
    Material {
        name: String,
        line: u32,
    },
    /// A smoothing group, or [`SMOOTHING_OFF`].
    Smoothing(u32),
}

/// A position in a block, as the numbers of elements and corners that come before it.
#[derive(Clone, Copy, Default)]
pub struct Offset {
    pub element: usize,
    pub corner: usize,
}

#[derive(Default)]
pub struct Elements {
    pub list: Vec<Element>,
    /// The corners of all elements, one element after another.
    pub corners: Vec<Corner>,
    pub changes: Vec<(Offset, StateChange)>,
    /// Whether any element is not a face, or has too few or too many corners.
    pub has_irregular_elements: bool,
}
