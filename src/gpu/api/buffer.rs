//! Bytes on the GPU: the one mechanism beneath meshes, instances, uniform blocks and captures.

use std::ops::Range;

use bytemuck::Pod;

use super::context::Context;
use super::handle::Handle;
use crate::error::{Result, fail};
use crate::gpu::device::{Change, Current};
use crate::gpu::resource::{AnyId, BufferEntry, BufferId};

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

/// A part of a [`Buffer`], to fill a uniform block with. [`Buffer::range`] gives one.
#[derive(Clone, Debug)]
pub struct BufferRange {
    pub(super) buffer: Buffer,
    pub(super) bytes: Range<usize>,
}

impl Buffer {
    /// A buffer that holds `data`, and stays that size.
    #[doc(alias = "bufferData")]
    pub fn new<T: Pod>(gl: &Context, data: &[T]) -> Result<Self> {
        let buffer = Self::from_entry(gl, BufferEntry::default());
        buffer.change(Change::Replace, bytemuck::cast_slice(data))?;
        Ok(buffer)
    }

    /// Makes no GL object until there is something to store, so it cannot fail.
    pub(super) fn from_entry(gl: &Context, entry: BufferEntry) -> Self {
        let resources = &mut gl.device().resources;
        let id = resources.buffers.insert(entry);
        Self { handle: Handle::new(gl, resources.unowned.claim(id, AnyId::Buffer)) }
    }

    /// The size in bytes.
    pub fn byte_len(&self) -> usize {
        self.handle.context().device().resources.buffers[self.handle.id()].len
    }

    /// Overwrites a part, starting at element `first`, counted in `T`s.
    #[doc(alias = "bufferSubData")]
    pub fn write<T: Pod>(&self, first: usize, data: &[T]) -> Result<()> {
        let offset = first.saturating_mul(size_of::<T>());
        self.change(Change::Write(offset), bytemuck::cast_slice(data))
    }

    /// The bytes in `bytes`, to fill a uniform block from a part of a larger buffer.
    ///
    /// They must start at a multiple of [`Capabilities::block_alignment`](crate::Capabilities).
    /// A multiple of 256 suits every device.
    #[doc(alias = "bindBufferRange")]
    pub fn range(&self, bytes: Range<usize>) -> Result<BufferRange> {
        let len = self.byte_len();
        if bytes.start > bytes.end || bytes.end > len {
            fail!(Buffer, "Bytes {bytes:?} are outside the buffer, which has {len}.");
        }
        let alignment = self.handle.context().device().connection.caps.block_alignment;
        if !bytes.start.is_multiple_of(alignment as usize) {
            fail!(
                Buffer,
                "A range for a uniform block starts at a multiple of {alignment} bytes on this \
                 device, not at {}; a multiple of 256 suits every device.",
                bytes.start
            );
        }
        Ok(BufferRange { buffer: self.clone(), bytes })
    }

    /// Reads everything back. This waits for the draws that write to the buffer.
    #[doc(alias = "getBufferSubData")]
    pub fn read<T: Pod>(&self) -> Result<Vec<T>> {
        let (len, size) = (self.byte_len(), size_of::<T>());
        if len.checked_rem(size) != Some(0) {
            fail!(Buffer, "The buffer's {len} bytes are not a whole number of {size}-byte values.");
        }
        let mut values = bytemuck::zeroed_vec(len / size);
        self.handle.context().with_gl(|Current { mut gl, resources, .. }| {
            resources.buffers[self.handle.id()].read(&mut gl, bytemuck::cast_slice_mut(&mut values))
        })?;
        Ok(values)
    }

    /// The GL object, for [`Context::with_raw`]. It changes when a lost context comes back.
    pub fn raw(&self) -> Option<glow::Buffer> {
        let id = self.handle.id();
        let mut device = self.handle.context().device();
        let Current { gl, resources, .. } = device.enter().ok()?;
        let entry = &mut resources.buffers[id];
        entry.note_exposed(gl.can_be_lost());
        let object = entry.object;
        device.draws.inputs.touch(id);
        object
    }

    /// `Change::Replace` is not public, since a mesh's checked indices count on its size.
    pub(super) fn change(&self, change: Change, bytes: &[u8]) -> Result<()> {
        let id = self.handle.id();
        let mut device = self.handle.context().device();
        device.change_buffer(id, change, bytes)?;
        let offset = if let Change::Write(offset) = change { offset } else { 0 };
        let can_be_lost = device.connection.can_be_lost;
        device.resources.buffers[id].keep(offset, bytes, can_be_lost);
        device.send_queue_if_full()
    }

    /// Replaces the contents, and leaves making the buffer's copy to `give_copy`.
    pub(super) fn replace_without_copy(&self, bytes: &[u8]) -> Result<()> {
        let mut device = self.handle.context().device();
        device.resources.buffers[self.handle.id()].take_copy();
        device.change_buffer(self.handle.id(), Change::Replace, bytes)
    }

    /// Hands over the bytes that the buffer holds, so that it need not copy them.
    pub(super) fn give_copy(&self, bytes: Vec<u8>) -> Result<()> {
        let mut device = self.handle.context().device();
        let can_be_lost = device.connection.can_be_lost;
        device.resources.buffers[self.handle.id()].keep_owned(bytes, can_be_lost);
        device.send_queue_if_full()
    }

    /// The contents, which the caller is about to replace.
    pub(super) fn take_contents(&self) -> Result<Vec<u8>> {
        let copy = self.handle.context().device().resources.buffers[self.handle.id()].take_copy();
        copy.map_or_else(|| self.read(), Ok)
    }
}
