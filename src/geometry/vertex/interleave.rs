//! Weaving one array per attribute into one array of vertices.

use super::{Attrib, Element, VertexFormat, VertexSemantic};
use crate::error::{Result, fail};

/// Interleaved vertices as plain data: what a [`Mesh`](crate::Mesh) uploads.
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
/// let woven: [f32; 6] = [0.0, 0.0, 8.0, 1.0, 1.0, 9.0];
/// assert_eq!(vertices.bytes()?, mini3d::bytemuck::bytes_of(&woven));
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
    /// No vertices yet.
    pub fn new(format: VertexFormat) -> Self {
        let counts = vec![None; format.attribs().len()];
        Self { format, bytes: Vec::new(), counts }
    }

    /// Vertices that are already woven, so that one attribute can be replaced.
    pub(crate) fn from_bytes(format: VertexFormat, bytes: Vec<u8>) -> Self {
        let counts = vec![bytes.len().checked_div(format.stride()); format.attribs().len()];
        Self { format, bytes, counts }
    }

    /// Sets one attribute of every vertex, from flat numbers or from one element per vertex.
    pub fn set<T: Element>(&mut self, semantic: VertexSemantic, data: &[T]) -> Result<()> {
        self.format.check()?;
        let Some(index) = self.format.position_of(semantic) else {
            fail!(
                Mesh,
                "The vertex format has {}, but no {semantic:?}; add it with `with_attrib`.",
                self.format.summary()
            );
        };
        let attrib = self.format.attribs()[index];
        check_data(attrib, data)?;

        let data: &[u8] = bytemuck::cast_slice(data);
        let (count, stride) = (data.len() / attrib.bytes(), self.format.stride());
        if self.bytes.len() < count.saturating_mul(stride) {
            let Ok(mut grown) = bytemuck::try_zeroed_vec(count.saturating_mul(stride)) else {
                fail!(Limit, "There is not enough memory for {count} vertices.");
            };
            grown[..self.bytes.len()].copy_from_slice(&self.bytes);
            self.bytes = grown;
        }
        scatter(&mut self.bytes, stride, attrib, data);
        self.counts[index] = Some(count);
        Ok(())
    }

    /// The interleaved bytes, once every attribute is set and all are equally long.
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
        Ok(&self.bytes[..first.map_or(0, |(_, count)| count) * self.format.stride()])
    }

    /// Like [`Self::bytes`], without a copy.
    pub(crate) fn into_bytes(mut self) -> Vec<u8> {
        let len = self.bytes().map_or(0, <[u8]>::len);
        self.bytes.truncate(len);
        self.bytes
    }
}

fn check_data<T: Element>(attrib: Attrib, data: &[T]) -> Result<()> {
    let Attrib { semantic, components, ty, .. } = attrib;
    if T::TYPE != ty.stored() {
        let (wanted, given) = (ty.rust_name(), T::TYPE.rust_name());
        fail!(Mesh, "{semantic:?} is stored as {wanted}, but the data is {given}.");
    }
    let per_element = size_of::<T>() / ty.bytes();
    if per_element != 1 && per_element != components as usize {
        fail!(
            Mesh,
            "{semantic:?} has {components} components, but each element of the data has \
             {per_element}."
        );
    }
    if !size_of_val(data).is_multiple_of(attrib.bytes()) {
        fail!(
            Mesh,
            "{semantic:?} has {components} components, and {} numbers are not a multiple of that.",
            data.len()
        );
    }
    Ok(())
}

fn scatter(vertices: &mut [u8], stride: usize, attrib: Attrib, data: &[u8]) {
    let mut copy = {
        #[inline(always)]
        |size: usize| {
            for (vertex, value) in vertices.chunks_exact_mut(stride).zip(data.chunks_exact(size)) {
                vertex[attrib.offset..][..size].copy_from_slice(value);
            }
        }
    };
    // A size known at compile time turns each copy from a call into a move or two.
    match attrib.bytes() {
        4 => copy(4),
        8 => copy(8),
        12 => copy(12),
        16 => copy(16),
        size => copy(size),
    }
}
