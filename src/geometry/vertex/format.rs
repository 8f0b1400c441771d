//! The list of attributes in a vertex.

use super::{AttribType, VertexSemantic};
use crate::error::{Result, fail};

/// WebGL's limit, held to everywhere.
const MAX_STRIDE: usize = 255;

/// The attributes of one vertex, in order, laid out as `#[repr(C)]` lays out a struct.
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
        // Clamped so that offsets cannot overflow before `check` refuses the format.
        self.components.min(256) as usize * self.ty.bytes()
    }
}

impl VertexFormat {
    /// A format with no attributes yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Appends an attribute of `f32`s: 1 to 4 of them, or all of a matrix, such as 16 for `mat4`.
    #[must_use]
    #[doc(alias = "addAttrib")]
    pub fn with_attrib(self, semantic: VertexSemantic, components: u32) -> Self {
        self.with_typed_attrib(semantic, components, AttribType::F32)
    }

    /// Appends an attribute of any type.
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
        let semantics: Vec<_> = self.attribs.iter().map(|attrib| attrib.semantic).collect();
        format!("{semantics:?}")
    }

    /// Building a format cannot fail, so its mistakes are reported when it is first used.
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
