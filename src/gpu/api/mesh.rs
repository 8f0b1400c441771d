//! Vertices and indices on the GPU.

use bytemuck::Pod;

use super::buffer::Buffer;
use super::context::Context;
use crate::error::{Result, fail};
use crate::geometry::{Element, Geometry, Primitive, VertexFormat, VertexSemantic, Vertices};
use crate::gpu::device::Change;
use crate::gpu::draw::IndexType;
use crate::gpu::resource::BufferEntry;

/// Vertices in one interleaved buffer, and the indices that join them up.
///
/// Set the data, [`upload`](Self::upload), then [`render`](Self::render). To animate a mesh, set
/// what changed and upload again.
///
/// ```
/// use mini3d::prelude::*;
///
/// let gl = Context::headless(64, 64)?;
/// let format = VertexFormat::new().with_attrib(VertexSemantic::Position, 2);
/// let mut mesh = Mesh::new(&gl, format);
/// mesh.set_vertex_data(VertexSemantic::Position, &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0])?;
/// mesh.set_triangles(&[0, 1, 2])?;
/// mesh.upload()?;
/// assert_eq!(mesh.vertex_count(), 3);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Mesh {
    format: VertexFormat,
    pub(super) vertices: Buffer,
    pub(super) indices: Option<Indices>,
    pub(super) primitive: Primitive,
    vertex_count: u32,
    /// Whether everything has been checked since it last changed.
    pub(super) uploaded: bool,
    /// The attributes that have been set, until `upload` sends them.
    staging: Option<Vertices>,
}

#[derive(Debug)]
pub(super) struct Indices {
    pub buffer: Buffer,
    pub count: u32,
    pub ty: IndexType,
    pub restarts: bool,
    largest: Option<u32>,
}

impl Mesh {
    /// The index that ends one strip, fan or loop and starts the next.
    pub const RESTART: u32 = u32::MAX;

    /// An empty mesh of triangles, whose vertices will have this format.
    pub fn new(gl: &Context, format: VertexFormat) -> Self {
        Self {
            vertices: Buffer::from_entry(gl, BufferEntry::for_vertices(format.clone())),
            staging: Some(Vertices::new(format.clone())),
            format,
            indices: None,
            primitive: Primitive::Triangles,
            vertex_count: 0,
            uploaded: false,
        }
    }

    /// Makes and uploads a mesh of triangles in one call.
    ///
    /// Each attribute is given as its semantic, its number of components, and the numbers of all
    /// vertices one after another. Without `indices`, every three vertices are a triangle.
    #[doc(alias = "createBufferInfoFromArrays")]
    pub fn from_attributes(
        gl: &Context,
        attributes: &[(VertexSemantic, u32, &[f32])],
        indices: Option<&[u32]>,
    ) -> Result<Self> {
        let mut format = VertexFormat::new();
        for &(semantic, components, _) in attributes {
            format = format.with_attrib(semantic, components);
        }
        let mut mesh = Self::new(gl, format);
        for &(semantic, _, data) in attributes {
            mesh.set_vertex_data(semantic, data)?;
        }
        if let Some(indices) = indices {
            mesh.set_indices(indices)?;
        }
        mesh.upload()?;
        Ok(mesh)
    }

    /// Makes and uploads a mesh with every attribute that the geometry has.
    pub fn from_geometry(gl: &Context, geometry: &Geometry) -> Result<Self> {
        use VertexSemantic::{Color, Normal, Position, Tangent, Uv0};
        let mut attributes: Vec<(_, _, &[f32])> = vec![
            (Position, 3, bytemuck::cast_slice(&geometry.positions)),
            (Normal, 3, bytemuck::cast_slice(&geometry.normals)),
            (Tangent, 4, bytemuck::cast_slice(&geometry.tangents)),
            (Color, 4, bytemuck::cast_slice(&geometry.colors)),
            (Uv0, 2, bytemuck::cast_slice(&geometry.uvs)),
        ];
        attributes.retain(|&(semantic, _, data)| semantic == Position || !data.is_empty());
        let indices = Some(&geometry.indices[..]).filter(|indices| !indices.is_empty());
        let mut mesh = Self::from_attributes(gl, &attributes, indices)?;
        mesh.set_primitive(geometry.primitive);
        Ok(mesh)
    }

    /// A mesh, ready to draw, for a shader that makes its vertices from `gl_VertexID`.
    pub fn without_attributes(gl: &Context, vertex_count: u32) -> Self {
        Self { vertex_count, uploaded: true, staging: None, ..Self::new(gl, VertexFormat::new()) }
    }

    /// Sets one attribute of every vertex, from flat numbers or from one element per vertex.
    #[doc(alias = "setVertexData")]
    pub fn set_vertex_data<T: Element>(
        &mut self,
        semantic: VertexSemantic,
        data: &[T],
    ) -> Result<()> {
        if let Some(staging) = &mut self.staging {
            return staging.set(semantic, data);
        }
        let mut staging = Vertices::from_bytes(self.format.clone(), self.vertices.take_contents()?);
        if let Err(error) = staging.set(semantic, data) {
            self.vertices.give_copy(staging.into_bytes())?;
            return Err(error);
        }
        self.staging = Some(staging);
        self.uploaded = false;
        Ok(())
    }

    /// Sets all attributes at once, from `#[repr(C)]` structs or from interleaved numbers.
    pub fn set_vertices<T: Pod>(&mut self, vertices: &[T]) -> Result<()> {
        self.format.check()?;
        let size = size_of::<T>();
        let stride = self.format.stride();
        let is_plain_number = size <= 4 && size == align_of::<T>();
        let type_fits = size == stride || (is_plain_number && stride.is_multiple_of(size));
        let are_whole_vertices = size_of_val(vertices).checked_rem(stride) == Some(0);
        if !type_fits || !are_whole_vertices {
            fail!(
                Mesh,
                "A vertex of this format takes {stride} bytes, which does not fit {} values of \
                 {size} bytes.",
                vertices.len()
            );
        }
        self.staging = None;
        self.uploaded = false;
        self.vertices.change(Change::Replace, bytemuck::cast_slice(vertices))
    }

    /// Makes this a mesh of triangles, three indices each.
    #[doc(alias = "setTriangles")]
    pub fn set_triangles(&mut self, indices: &[u32]) -> Result<()> {
        if !indices.len().is_multiple_of(3) {
            fail!(Mesh, "Triangles take three indices each, but there are {}.", indices.len());
        }
        self.set_primitive(Primitive::Triangles);
        self.set_indices(indices)
    }

    /// Sets which vertices are drawn, and in what order. A mesh without indices draws them in turn.
    pub fn set_indices(&mut self, indices: &[u32]) -> Result<()> {
        let (largest, restarts) = scan_indices(indices);
        // WebGL restarts at the type's top value, so that can never be a vertex.
        let wide = largest >= Some(u16::MAX.into());
        let buffer = match &self.indices {
            Some(old) => old.buffer.clone(),
            None => Buffer::from_entry(self.context(), BufferEntry::for_indices()),
        };
        self.uploaded = false;
        let stored = if wide {
            buffer.change(Change::Replace, bytemuck::cast_slice(indices))
        } else {
            let narrow: Vec<u16> = indices.iter().map(|&index| index as u16).collect();
            buffer.change(Change::Replace, bytemuck::cast_slice(&narrow))
        };
        let count = if stored.is_ok() { indices.len() as u32 } else { 0 };
        let ty = if wide { IndexType::U32 } else { IndexType::U16 };
        self.indices = Some(Indices { buffer, count, ty, restarts, largest });
        stored
    }

    /// Sets whether the vertices make points, lines or triangles.
    pub fn set_primitive(&mut self, primitive: Primitive) {
        self.primitive = primitive;
    }

    /// Interleaves the attributes and sends them to the GPU, so that the mesh can be drawn.
    ///
    /// It fails if an attribute is missing, if their lengths differ, or if an index is too large.
    pub fn upload(&mut self) -> Result<()> {
        self.format.check()?;
        if let Some(staging) = &self.staging {
            self.vertices.replace_without_copy(staging.bytes()?)?;
        }
        if let Some(staging) = self.staging.take() {
            self.vertices.give_copy(staging.into_bytes())?;
        }
        if let Some(count) = self.vertices.byte_len().checked_div(self.format.stride()) {
            self.vertex_count = count as u32;
        }
        if let Some(Indices { largest: Some(largest), .. }) = self.indices
            && largest >= self.vertex_count
        {
            fail!(
                IndexOutOfRange,
                "Index {largest} is out of range: the mesh has {} vertices, counted from 0.",
                self.vertex_count
            );
        }
        self.uploaded = true;
        Ok(())
    }

    /// The layout of the vertices.
    pub fn format(&self) -> &VertexFormat {
        &self.format
    }

    /// How many vertices were last uploaded.
    pub fn vertex_count(&self) -> u32 {
        self.vertex_count
    }

    /// The interleaved vertices, to overwrite in part, read back, or capture into.
    pub fn buffer(&self) -> &Buffer {
        &self.vertices
    }

    pub(super) fn context(&self) -> &Context {
        self.vertices.handle.context()
    }
}

/// The largest index, and whether any is [`Mesh::RESTART`].
fn scan_indices(indices: &[u32]) -> (Option<u32>, bool) {
    const SIGN_BIT: u32 = 1 << 31;
    // These are of each index plus one, which wraps `RESTART` round to zero.
    let mut lowest: u32 = 1;
    let mut highest: u32 = 0;
    // The largest index is mostly near the end, so that comes first.
    for block in indices.rchunks(16_384) {
        // An index that is a new largest, or `RESTART`, sets a sign bit here. Looking for one is much
        // quicker than taking a maximum on a processor's oldest vector instructions.
        let below_largest = |index: u32| highest.wrapping_sub(1).wrapping_sub(index);
        let bits = block.iter().fold(0, |bits, &index| bits | index | below_largest(index));
        if bits & SIGN_BIT != 0 {
            for index in block {
                lowest = lowest.min(index.wrapping_add(1));
                highest = highest.max(index.wrapping_add(1));
            }
        }
    }
    (highest.checked_sub(1), lowest == 0)
}

#[cfg(test)]
#[test]
fn a_scan_finds_one_odd_index_anywhere() {
    for odd in [7, 8, 1 << 31, u32::MAX - 1, Mesh::RESTART] {
        for place in [0, 7231, 7232, 39_999] {
            let mut indices = vec![7; 40_000];
            indices[place] = odd;
            let expected = if odd == Mesh::RESTART { (Some(7), true) } else { (Some(odd), false) };
            assert_eq!(scan_indices(&indices), expected);
        }
    }
    assert_eq!(scan_indices(&[]), (None, false));
    assert_eq!(scan_indices(&[Mesh::RESTART]), (None, true));
}
