//! Bytes on the GPU: the one mechanism beneath meshes, instances, uniform blocks and captures.

use bytemuck::Pod;
use glow::HasContext;

use super::Context;
use super::device::Device;
use super::draw::VertexArrays;
use super::gl::{Gl, MAX_BYTES};
use super::handle::{BufferId, Handle, Resource};
use crate::error::{Result, fail};
use crate::geometry::VertexFormat;

/// Bytes on the GPU. Clones share them.
///
/// Give one to [`Shader::set_uniform`](crate::Shader::set_uniform) to fill a uniform block, or to
/// [`DrawOptions::capture`](crate::DrawOptions::capture) to receive transform feedback. A mesh's
/// vertices are in one too: [`Mesh::buffer`](crate::Mesh::buffer).
///
/// ```
/// use mini3d::prelude::*;
///
/// let gl = Context::headless(1, 1)?;
/// let buffer = Buffer::new(&gl, &[1u32, 2, 3])?;
/// buffer.write(1, &[7u32])?;
/// assert_eq!(buffer.read::<u32>()?, [1, 7, 3]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "WebGLBuffer", alias = "createBuffer")]
pub struct Buffer {
    pub(super) handle: Handle<BufferId>,
}

impl Buffer {
    /// A buffer that holds `data`, and stays that size.
    #[doc(alias = "bufferData")]
    pub fn new<T: Pod>(gl: &Context, data: &[T]) -> Result<Self> {
        let buffer = Self::from_entry(gl, BufferEntry::default());
        buffer.replace(bytemuck::cast_slice(data))?;
        Ok(buffer)
    }

    /// Makes no GL object until there is something to store, so it cannot fail.
    pub(super) fn from_entry(gl: &Context, entry: BufferEntry) -> Self {
        let mut device = gl.device();
        let id = device.buffers.insert(entry);
        Self { handle: Handle::new(gl, device.unowned.claim(id, Resource::Buffer)) }
    }

    /// The size in bytes.
    pub fn byte_len(&self) -> usize {
        self.handle.context().device().buffers[self.handle.id()].len
    }

    /// Overwrites a part, starting at element `first`, counted in `T`s.
    #[doc(alias = "bufferSubData")]
    pub fn write<T: Pod>(&self, first: usize, data: &[T]) -> Result<()> {
        let offset = first.saturating_mul(size_of::<T>());
        self.with_entry(|entry, gl| entry.write(gl, offset, bytemuck::cast_slice(data)))
    }

    /// Reads everything back. This waits for the draws that write to the buffer.
    #[doc(alias = "getBufferSubData")]
    pub fn read<T: Pod>(&self) -> Result<Vec<T>> {
        let (len, size) = (self.byte_len(), size_of::<T>());
        if len.checked_rem(size) != Some(0) {
            fail!(Buffer, "The buffer's {len} bytes are not a whole number of {size}-byte values.");
        }
        let mut values = bytemuck::zeroed_vec(len / size);
        self.with_entry(|entry, gl| entry.read(gl, bytemuck::cast_slice_mut(&mut values)))?;
        Ok(values)
    }

    /// The GL object, for [`Context::with_raw`]. It changes when a lost context comes back.
    pub fn raw(&self) -> Option<glow::Buffer> {
        self.with_entry(|entry, _| Ok(entry.object)).ok()?
    }

    /// Replaces the contents and the size. Not public: a mesh's checked indices count on its size.
    pub(super) fn replace(&self, bytes: &[u8]) -> Result<()> {
        let mut device = self.handle.context().enter()?;
        if device.buffers[self.handle.id()].holds_indices {
            device.bind_spare_vertex_array()?;
        }
        let Device { buffers, gl, .. } = &mut *device;
        buffers[self.handle.id()].replace(gl, bytes)
    }

    /// A number that changes whenever the contents do.
    pub(super) fn version(&self) -> u64 {
        self.handle.context().device().buffers[self.handle.id()].version
    }

    fn with_entry<T>(&self, work: impl FnOnce(&mut BufferEntry, &Gl) -> Result<T>) -> Result<T> {
        let Device { buffers, gl, .. } = &mut *self.handle.context().enter()?;
        work(&mut buffers[self.handle.id()], gl)
    }
}

#[derive(Default)]
pub(super) struct BufferEntry {
    pub object: Option<glow::Buffer>,
    pub len: usize,
    /// The layout, if these are a mesh's vertices.
    pub format: VertexFormat,
    /// One for each way in which these vertices have been drawn.
    pub vertex_arrays: VertexArrays,
    /// Whether other buffers' vertex arrays may point here.
    pub feeds_others: bool,
    holds_indices: bool,
    version: u64,
    /// A copy for a context that can be lost. `None` once the GPU has written to the buffer.
    kept: Option<Vec<u8>>,
}

impl BufferEntry {
    pub fn for_vertices(format: VertexFormat) -> Self {
        Self { format, ..Self::default() }
    }

    pub fn for_indices() -> Self {
        Self { holds_indices: true, ..Self::default() }
    }

    /// Binds the buffer for filling, making it if need be.
    fn bind(&mut self, gl: &Gl) -> Result<u32> {
        // WebGL fixes a buffer as one of indices, or not, when it is first bound. NVIDIA fills a
        // small buffer three times as slowly through `COPY_WRITE_BUFFER`.
        let target = match self.holds_indices {
            true => glow::ELEMENT_ARRAY_BUFFER,
            false => glow::ARRAY_BUFFER,
        };
        // SAFETY: the context is current, and for indices the spare vertex array is bound.
        unsafe {
            if self.object.is_none() {
                self.object = gl.created(gl.create_buffer())?;
            }
            gl.bind_buffer(target, self.object);
        }
        Ok(target)
    }

    fn replace(&mut self, gl: &Gl, bytes: &[u8]) -> Result<()> {
        if bytes.len() > MAX_BYTES {
            fail!(Limit, "A buffer of {} MiB is past the limit of 2 GiB.", bytes.len() >> 20);
        }
        // New storage costs a GPU's driver far more than a write. The second upload still gets
        // some, to tell GL that the contents change.
        if self.version > 1 && bytes.len() == self.len && self.kept.is_some() == gl.can_be_lost() {
            return self.write(gl, 0, bytes);
        }
        let usage = if self.version == 0 { glow::STATIC_DRAW } else { glow::DYNAMIC_DRAW };
        self.version += 1;
        (self.len, self.kept) = (0, self.kept.take().filter(|_| !bytes.is_empty()));
        self.store(gl, bytes, usage)?;
        gl.check_allocation(bytes.len())?;
        self.len = bytes.len();
        if gl.can_be_lost() {
            bytes.clone_into(self.kept.get_or_insert_default());
        }
        Ok(())
    }

    /// Hands GL new storage, so that draws still reading the old one need not be waited for.
    pub fn store(&mut self, gl: &Gl, bytes: &[u8], usage: u32) -> Result<()> {
        let target = self.bind(gl)?;
        // SAFETY: the context is current, and GL reads just the slice.
        unsafe { gl.buffer_data_u8_slice(target, bytes, usage) };
        Ok(())
    }

    fn write(&mut self, gl: &Gl, offset: usize, bytes: &[u8]) -> Result<()> {
        let end = offset.saturating_add(bytes.len());
        if end > self.len {
            fail!(Buffer, "Bytes {offset}..{end} are outside the buffer, which has {}.", self.len);
        }
        if bytes.is_empty() {
            return Ok(());
        }
        let target = self.bind(gl)?;
        // SAFETY: the context is current, and the range is inside the buffer.
        unsafe { gl.buffer_sub_data_u8_slice(target, offset as i32, bytes) };
        self.version += 1;
        if let Some(kept) = &mut self.kept {
            kept[offset..end].copy_from_slice(bytes);
        }
        Ok(())
    }

    fn read(&mut self, gl: &Gl, bytes: &mut [u8]) -> Result<()> {
        if let Some(kept) = &self.kept {
            bytes.copy_from_slice(&kept[..self.len]);
        } else if !bytes.is_empty() {
            let target = self.bind(gl)?;
            // SAFETY: the context is current, and `bytes` is exactly as long as the buffer.
            unsafe {
                // WebGL cannot map a buffer, and ES cannot read one in any other way.
                if cfg!(target_arch = "wasm32") {
                    gl.get_buffer_sub_data(target, 0, bytes);
                } else {
                    let mapped =
                        gl.map_buffer_range(target, 0, self.len as i32, glow::MAP_READ_BIT);
                    if mapped.is_null() {
                        fail!(Limit, "The GL driver has no room to read the buffer back.");
                    }
                    bytes.copy_from_slice(std::slice::from_raw_parts(mapped, self.len));
                    gl.unmap_buffer(target);
                }
            }
        }
        Ok(())
    }

    /// Notes that transform feedback writes to the buffer.
    pub fn captured_into(&mut self) {
        self.version += 1;
        self.kept = None;
    }

    pub fn forget_objects(&mut self) {
        self.object = None;
        self.vertex_arrays = VertexArrays::default();
    }

    pub fn restore(&mut self, gl: &Gl) -> Result<()> {
        let target = self.bind(gl)?;
        // SAFETY: the context is current. WebGL zeroes a buffer that is given no data.
        unsafe {
            match &self.kept {
                Some(kept) => gl.buffer_data_u8_slice(target, kept, glow::STATIC_DRAW),
                None => gl.buffer_data_size(target, self.len as i32, glow::DYNAMIC_DRAW),
            }
        }
        Ok(())
    }

    pub fn delete(&self, gl: &Gl) {
        // SAFETY: the context is current, and the object is its own.
        self.object.inspect(|&object| unsafe { gl.delete_buffer(object) });
    }
}
