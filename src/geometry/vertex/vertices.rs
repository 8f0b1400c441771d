//! Interleaves one array for each attribute into one array of vertices.

use super::element::{AttribType, Element};
use super::format::{Attrib, VertexFormat};
use super::semantic::VertexSemantic;
use crate::error::{Result, fail};

/// Interleaved vertices as plain data, in the form that a [`Mesh`](crate::Mesh) uploads.
///
/// ```
/// use mini3d::prelude::*;
///
/// let format = VertexFormat::new()
///     .with_attrib(VertexSemantic::Position, 2)
///     .with_attrib(VertexSemantic::Custom("a_size"), 1);
/// let mut vertices = Vertices::new(format);
/// vertices.set(VertexSemantic::Position, &[Vec2::ZERO, Vec2::ONE])?;
/// vertices.set(VertexSemantic::Custom("a_size"), &[8.0, 9.0])?;
/// let interleaved: [f32; 6] = [0.0, 0.0, 8.0, 1.0, 1.0, 9.0];
/// assert_eq!(vertices.bytes()?, mini3d::bytemuck::bytes_of(&interleaved));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Vertices {
    format: VertexFormat,
    bytes: Vec<u8>,
    /// How many vertices each attribute has been given.
    counts: Vec<Option<usize>>,
}

impl Vertices {
    /// An empty list of vertices in this format.
    pub fn new(format: VertexFormat) -> Self {
        let counts = vec![None; format.attribs().len()];
        Self { format, bytes: Vec::new(), counts }
    }

    /// Vertices that are already interleaved, so that one attribute can be replaced.
    pub(crate) fn from_bytes(format: VertexFormat, bytes: Vec<u8>) -> Self {
        let counts = vec![bytes.len().checked_div(format.stride()); format.attribs().len()];
        Self { format, bytes, counts }
    }

    /// Sets one attribute of every vertex, from flat numbers or from one element for each vertex.
    ///
    /// Fails if the format is invalid or lacks `semantic`, or if `data` does not have the
    /// attribute's type and number of components.
    pub fn set<T: Element>(&mut self, semantic: VertexSemantic, data: &[T]) -> Result<()> {
        let numbers_per_element = size_of::<T>() / size_of::<T::Scalar>();
        self.set_bytes(semantic, T::TYPE, numbers_per_element, bytemuck::cast_slice(data))
    }

    /// The part of [`Self::set`] that is not generic, so that it is compiled only once.
    fn set_bytes(
        &mut self,
        semantic: VertexSemantic,
        ty: AttribType,
        numbers_per_element: usize,
        data: &[u8],
    ) -> Result<()> {
        self.format.check()?;
        let Some(index) = self.format.position_of(semantic) else {
            fail!(
                Mesh,
                "The vertex format has {}, but no {semantic:?}; add it with `with_attrib`.",
                self.format.summary()
            );
        };
        let attrib = self.format.attribs()[index];
        check_data(attrib, ty, numbers_per_element, data.len())?;

        let count = data.len() / attrib.bytes();
        let stride = self.format.stride();
        let needed = count.saturating_mul(stride);
        if self.bytes.len() < needed {
            let Ok(mut grown) = bytemuck::try_zeroed_vec(needed) else {
                fail!(Limit, "There is not enough memory for {count} vertices.");
            };
            grown[..self.bytes.len()].copy_from_slice(&self.bytes);
            self.bytes = grown;
        }
        scatter(&mut self.bytes, stride, attrib, data);
        self.counts[index] = Some(count);
        Ok(())
    }

    /// The interleaved bytes. Fails if an attribute has not been set, or if the attributes differ
    /// in their number of vertices.
    pub fn bytes(&self) -> Result<&[u8]> {
        let mut first = None;
        for (Attrib { semantic, .. }, count) in self.format.attribs().iter().zip(&self.counts) {
            let Some(count) = *count else {
                fail!(Mesh, "{semantic:?} is in the vertex format but was given no data.");
            };
            let (other, expected) = *first.get_or_insert((semantic, count));
            if count != expected {
                fail!(
                    Mesh,
                    "{other:?} has {expected} vertices but {semantic:?} has {count}; \
                     every attribute needs one value per vertex."
                );
            }
        }
        let count = first.map_or(0, |(_, count)| count);
        Ok(&self.bytes[..count * self.format.stride()])
    }

    /// Like [`Self::bytes`], without a copy.
    pub(crate) fn into_bytes(mut self) -> Vec<u8> {
        let len = self.bytes().map_or(0, <[u8]>::len);
        self.bytes.truncate(len);
        self.bytes
    }
}

/// Fails if data of this type, element size and length cannot fill `attrib`.
fn check_data(
    attrib: Attrib,
    ty: AttribType,
    numbers_per_element: usize,
    byte_len: usize,
) -> Result<()> {
    let Attrib { semantic, components, .. } = attrib;
    if ty != attrib.ty.stored() {
        let (wanted, given) = (attrib.ty.rust_name(), ty.rust_name());
        fail!(Mesh, "{semantic:?} is stored as {wanted}, but the data is {given}.");
    }
    if numbers_per_element != 1 && numbers_per_element != components as usize {
        fail!(
            Mesh,
            "{semantic:?} has {components} components, but each element of the data has \
             {numbers_per_element}."
        );
    }
    if !byte_len.is_multiple_of(attrib.bytes()) {
        fail!(
            Mesh,
            "{semantic:?} has {components} components, and {} numbers are not a multiple of that.",
            byte_len / ty.bytes()
        );
    }
    Ok(())
}

/// Copies each value in `data` to its place in a vertex.
fn scatter(vertices: &mut [u8], stride: usize, attrib: Attrib, data: &[u8]) {
    // A size known at compile time turns each copy from a call into a move or two.
    match attrib.bytes() {
        4 => scatter_sized(vertices, stride, attrib.offset, data, 4),
        8 => scatter_sized(vertices, stride, attrib.offset, data, 8),
        12 => scatter_sized(vertices, stride, attrib.offset, data, 12),
        16 => scatter_sized(vertices, stride, attrib.offset, data, 16),
        size => scatter_sized(vertices, stride, attrib.offset, data, size),
    }
}

#[inline(always)]
fn scatter_sized(vertices: &mut [u8], stride: usize, offset: usize, data: &[u8], size: usize) {
    for (vertex, value) in vertices.chunks_exact_mut(stride).zip(data.chunks_exact(size)) {
        vertex[offset..][..size].copy_from_slice(value);
    }
}
