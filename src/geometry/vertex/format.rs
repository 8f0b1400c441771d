//! The list of attributes in a vertex.

use std::fmt::Write;

use super::element::AttribType;
use super::semantic::VertexSemantic;
use crate::error::{Result, fail};

/// WebGL's limit. It applies on the desktop too, so that a program that runs there runs anywhere.
const MAX_STRIDE: usize = 255;

/// The attributes of one vertex, in order. They are aligned like the fields of a `#[repr(C)]`
/// struct.
///
/// Building a format cannot fail. A wrong number of components, a semantic that is listed twice or
/// a vertex of more than 255 bytes is an error when the format is first used.
///
/// ```
/// use mini3d::prelude::*;
///
/// let format = VertexFormat::new()
///     .with_attrib(VertexSemantic::Position, 3)
///     .with_typed_attrib(VertexSemantic::Color, 4, AttribType::U8Norm);
/// assert_eq!(format.stride(), 16);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[doc(alias = "vertexAttribPointer")]
pub struct VertexFormat {
    attribs: Vec<Attrib>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Attrib {
    pub semantic: VertexSemantic,
    pub components: u32,
    pub ty: AttribType,
    pub offset: usize,
}

impl Attrib {
    pub fn bytes(&self) -> usize {
        // It is clamped so that offsets cannot overflow before `check` refuses the format.
        self.components.min(256) as usize * self.ty.bytes()
    }
}

impl VertexFormat {
    /// A format with no attributes yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Appends an attribute of `f32`s. `components` is 1 to 4 for a number or a vector, or the size
    /// of a matrix, such as 16 for a `mat4`.
    #[must_use]
    #[doc(alias = "addAttrib")]
    pub fn with_attrib(self, semantic: VertexSemantic, components: u32) -> Self {
        self.with_typed_attrib(semantic, components, AttribType::F32)
    }

    /// Like [`with_attrib`](Self::with_attrib), with components of any type.
    #[must_use]
    #[doc(alias = "vertexAttribIPointer")]
    pub fn with_typed_attrib(
        mut self,
        semantic: VertexSemantic,
        components: u32,
        ty: AttribType,
    ) -> Self {
        let offset = self.end().next_multiple_of(ty.bytes());
        self.attribs.push(Attrib { semantic, components, ty, offset });
        self
    }

    /// The size of one vertex in bytes.
    pub fn stride(&self) -> usize {
        let alignment = self.attribs.iter().map(|attrib| attrib.ty.bytes()).max();
        self.end().next_multiple_of(alignment.unwrap_or(1))
    }

    /// The offset of the first byte after the last attribute.
    fn end(&self) -> usize {
        self.attribs.last().map_or(0, |last| last.offset + last.bytes())
    }

    pub(crate) fn attribs(&self) -> &[Attrib] {
        &self.attribs
    }

    pub(crate) fn position_of(&self, semantic: VertexSemantic) -> Option<usize> {
        self.attribs.iter().position(|attrib| attrib.semantic == semantic)
    }

    /// The semantics, listed for an error message.
    pub(crate) fn summary(&self) -> String {
        let mut list = String::from("[");
        for (index, attrib) in self.attribs.iter().enumerate() {
            let separator = if index == 0 { "" } else { ", " };
            let _ = write!(list, "{separator}{:?}", attrib.semantic);
        }
        list + "]"
    }

    pub(crate) fn check(&self) -> Result<()> {
        for (index, &Attrib { semantic, components, .. }) in self.attribs.iter().enumerate() {
            if !matches!(components, 1..=4 | 6 | 8 | 9 | 12 | 16) {
                fail!(
                    Mesh,
                    "{semantic:?} has {components} components; use 1 to 4, or a matrix's size."
                );
            }
            if self.position_of(semantic) != Some(index) {
                fail!(Mesh, "The vertex format lists {semantic:?} twice; remove one.");
            }
        }
        let stride = self.stride();
        if stride > MAX_STRIDE {
            fail!(Limit, "A vertex takes {stride} bytes, and the limit is {MAX_STRIDE}.");
        }
        Ok(())
    }
}
