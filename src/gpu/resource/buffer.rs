//! Bytes on the GPU: the one mechanism beneath meshes, instances, uniform blocks and captures.
//!
//! A change has two steps, so that the second can wait behind queued draws: `stage_*` updates the
//! entry, and `send` takes the bytes to GL.

use glow::HasContext;

use super::table::Resource;
use crate::error::{Result, fail};
use crate::geometry::VertexFormat;
use crate::gpu::backend::{Gl, MAX_BYTES};

/// A copy this small costs about what the driver spends on any buffer, and spares merging a read.
const ALWAYS_KEPT_BYTES: usize = 4096;

#[derive(Default)]
pub struct BufferEntry {
    pub object: Option<glow::Buffer>,
    pub len: usize,
    /// The layout, if these are a mesh's vertices.
    pub format: VertexFormat,
    /// Whether it has been given to a uniform block.
    pub is_block: bool,
    holds_indices: bool,
    /// How often all of it has been replaced.
    replacements: u32,
    /// Whether transform feedback has written to it since it was last replaced.
    captured: bool,
    /// Whether the program has its GL object, and so may write to it unseen.
    exposed: bool,
    /// The same bytes in main memory, for a context that can be lost or a mesh that is merged.
    copy: Option<Vec<u8>>,
}

/// The part of a change that is still to reach GL.
#[derive(Clone, Copy)]
pub enum Transfer {
    /// New storage, with this hint of how it is used.
    Allocate(u32),
    /// A write at this offset.
    Write(usize),
}

impl BufferEntry {
    pub fn for_vertices(format: VertexFormat) -> Self {
        Self { format, ..Self::default() }
    }

    pub fn for_indices() -> Self {
        Self { holds_indices: true, ..Self::default() }
    }

    /// Notes that the contents and the size are replaced by `len` bytes.
    pub fn stage_replacement(&mut self, len: usize) -> Result<Transfer> {
        if len > MAX_BYTES {
            fail!(Limit, "A buffer of {} MiB is past the limit of 2 GiB.", len >> 20);
        }
        // New storage costs a GPU's driver far more than a write. The second upload still gets
        // some, to tell GL that the contents change.
        let transfer = match self.replacements {
            0 => Transfer::Allocate(glow::STATIC_DRAW),
            2.. if len == self.len => Transfer::Write(0),
            _ => Transfer::Allocate(glow::DYNAMIC_DRAW),
        };
        self.replacements = self.replacements.saturating_add(1);
        self.captured = false;
        self.len = len;
        Ok(transfer)
    }

    /// Notes that `len` bytes from `offset` on are overwritten.
    pub fn stage_write(&self, offset: usize, len: usize) -> Result<Transfer> {
        let end = offset.saturating_add(len);
        if end > self.len {
            fail!(Buffer, "Bytes {offset}..{end} are outside the buffer, which has {}.", self.len);
        }
        Ok(Transfer::Write(offset))
    }

    /// Updates the copy after `bytes` were written at `offset`.
    pub fn keep(&mut self, offset: usize, bytes: &[u8], can_be_lost: bool) {
        let needs_copy = can_be_lost || (self.len <= ALWAYS_KEPT_BYTES && !self.exposed);
        match &mut self.copy {
            Some(copy) if copy.len() == self.len => {
                copy[offset..][..bytes.len()].copy_from_slice(bytes)
            }
            copy if bytes.len() == self.len && needs_copy => {
                bytes.clone_into(copy.get_or_insert_default())
            }
            copy => *copy = None,
        }
    }

    /// Like `keep` for all the bytes, without copying them.
    pub fn keep_owned(&mut self, bytes: Vec<u8>, can_be_lost: bool) {
        // Most meshes never change. One that has will again, and needs its other attributes then.
        let wanted = self.replacements > 1 || self.len <= ALWAYS_KEPT_BYTES;
        self.copy = (can_be_lost || (wanted && !self.exposed)).then_some(bytes);
    }

    /// The contents, if they are in main memory too.
    pub fn copy(&self) -> Option<&[u8]> {
        self.copy.as_deref()
    }

    pub fn take_copy(&mut self) -> Option<Vec<u8>> {
        self.copy.take()
    }

    /// Whether the contents change only through this entry, so that a copy of them stays true.
    pub fn is_tracked(&self) -> bool {
        !self.captured && !self.exposed
    }

    /// Notes that transform feedback writes to the buffer.
    pub fn note_captured(&mut self) {
        self.captured = true;
        self.copy = None;
    }

    /// Notes that the program gets the GL object.
    pub fn note_exposed(&mut self, can_be_lost: bool) {
        self.exposed = true;
        self.copy.take_if(|_| !can_be_lost);
    }

    /// Completes a change. After an error the buffer is empty.
    pub fn send(&mut self, gl: &mut Gl, transfer: Transfer, bytes: &[u8]) -> Result<()> {
        let sent = self.bind(gl).and_then(|target| {
            gl.count_upload(bytes.len());
            match transfer {
                Transfer::Allocate(usage) => {
                    // SAFETY: the context is current, and GL reads just the slice.
                    unsafe { gl.buffer_data_u8_slice(target, bytes, usage) };
                    gl.check_allocation(bytes.len())
                }
                Transfer::Write(offset) => {
                    // SAFETY: the context is current, and staging found the range inside the buffer.
                    unsafe { gl.buffer_sub_data_u8_slice(target, offset as i32, bytes) };
                    Ok(())
                }
            }
        });
        if sent.is_err() {
            self.len = 0;
            self.copy = None;
        }
        sent
    }

    /// Fills `bytes`, which is as long as the buffer. No change may be waiting to be sent.
    pub fn read(&mut self, gl: &mut Gl, bytes: &mut [u8]) -> Result<()> {
        assert_eq!(bytes.len(), self.len);
        if let Some(copy) = &self.copy {
            bytes.copy_from_slice(copy);
        } else if !bytes.is_empty() {
            let target = self.bind(gl)?;
            // SAFETY: the buffer is bound, and exactly as long as `bytes`.
            unsafe { read_bound(gl, target, bytes) }?;
        }
        Ok(())
    }

    /// Makes sure that there is a copy. No change may be waiting to be sent.
    pub fn fetch_copy(&mut self, gl: &mut Gl) -> Result<()> {
        if self.copy.is_none() {
            let mut bytes = vec![0; self.len];
            self.read(gl, &mut bytes)?;
            self.copy = Some(bytes);
        }
        Ok(())
    }

    /// Binds the buffer for filling, making it if need be.
    fn bind(&mut self, gl: &mut Gl) -> Result<u32> {
        // WebGL fixes a buffer as one of indices, or not, when it is first bound. NVIDIA fills a
        // small buffer three times as slowly through `COPY_WRITE_BUFFER`.
        let mut target = glow::ARRAY_BUFFER;
        if self.holds_indices {
            gl.set_spare_vertex_array()?;
            target = glow::ELEMENT_ARRAY_BUFFER;
        }
        // SAFETY: the context is current, and no mesh's vertex array takes these indices.
        unsafe {
            if self.object.is_none() {
                self.object = gl.created(gl.create_buffer())?;
            }
            gl.bind_buffer(target, self.object);
        }
        Ok(target)
    }
}

/// Reads the start of the buffer that is bound to `target`.
///
/// # Safety
/// That buffer must be at least as long as `bytes`, which must not be empty.
pub unsafe fn read_bound(gl: &Gl, target: u32, bytes: &mut [u8]) -> Result<()> {
    // SAFETY: the context is current, and the caller vouches for the length.
    unsafe {
        // WebGL cannot map a buffer, and ES cannot read one in any other way.
        if cfg!(target_arch = "wasm32") {
            gl.get_buffer_sub_data(target, 0, bytes);
            return Ok(());
        }
        let mapped = gl.map_buffer_range(target, 0, bytes.len() as i32, glow::MAP_READ_BIT);
        if mapped.is_null() {
            fail!(Limit, "The GL driver has no room to read the buffer back.");
        }
        bytes.copy_from_slice(std::slice::from_raw_parts(mapped, bytes.len()));
        gl.unmap_buffer(target);
    }
    Ok(())
}

impl Resource for BufferEntry {
    type Parts = ();

    fn create(&mut self, gl: &mut Gl, _: &()) -> Result<()> {
        let target = self.bind(gl)?;
        // SAFETY: the context is current. WebGL zeroes a buffer that is given no data.
        unsafe {
            match &self.copy {
                Some(copy) => gl.buffer_data_u8_slice(target, copy, glow::STATIC_DRAW),
                None => gl.buffer_data_size(target, self.len as i32, glow::DYNAMIC_DRAW),
            }
        }
        gl.check_allocation(self.len)
    }

    fn delete(&mut self, gl: &Gl) {
        if let Some(object) = self.object.take() {
            // SAFETY: the context is current, and the object is its own.
            unsafe { gl.delete_buffer(object) }
        }
    }

    fn forget(&mut self) {
        self.object = None;
    }

    fn exists(&self) -> bool {
        self.object.is_some()
    }
}
