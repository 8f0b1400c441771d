//! The faces, lines and points of a block, as they were written.

use crate::geometry::Primitive;

/// The indices of a position, a uv and a normal as they were written, or 0 for none.
pub type Corner = [i32; 3];

/// An `f`, `l` or `p` statement.
#[derive(Clone, Copy)]
pub struct Element {
    pub primitive: Primitive,
    pub corners: u32,
    /// Counted within the block.
    pub line: u32,
}

/// Something that holds for the elements after it.
pub enum Change {
    /// The block has had this many positions, uvs and normals. Negative indices count from here.
    Defined([u32; 3]),
    Object(String),
    Group(String),
    Material {
        name: String,
        line: u32,
    },
    /// 0 turns smoothing off.
    Smoothing(u32),
}

/// How many of a block's elements and corners come before something.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub element: usize,
    pub corner: usize,
}

#[derive(Default)]
pub struct Elements {
    pub list: Vec<Element>,
    pub corners: Vec<Corner>,
    pub changes: Vec<(Place, Change)>,
    /// Whether any element is not a face, or has too few or too many corners.
    pub has_odd_elements: bool,
}
