//! Reading pixels back without waiting for the GPU.

use std::marker::PhantomData;

use glow::{HasContext, PixelPackData};

use super::context::Context;
use super::handle::Handle;
use super::read::{PixelRead, zeroed_pixels};
use crate::error::{Result, fail};
use crate::geometry::Element;
use crate::gpu::backend::{Gl, MAX_BYTES};
use crate::gpu::device::Current;
use crate::gpu::resource::{Extra, ExtraId, FramebufferId, Resource, read_bound};
use crate::gpu::state::Rect;

/// Pixels that are being read from the GPU, from [`Context::read_region_later`].
#[derive(Debug)]
#[doc(alias = "fenceSync", alias = "PIXEL_PACK_BUFFER", alias = "clientWaitSync")]
pub struct Readback<T> {
    handle: Handle<ExtraId>,
    len: usize,
    element: PhantomData<T>,
}

/// A pixel buffer, and the fence that follows the read into it. A lost context takes both.
#[derive(Default)]
struct ReadbackEntry {
    buffer: Option<glow::Buffer>,
    fence: Option<glow::Fence>,
}

impl Context {
    /// Starts a [`read_region`](Self::read_region) that does not wait for the draws before it.
    ///
    /// ```
    /// use mini3d::prelude::*;
    ///
    /// let gl = Context::headless(8, 8)?;
    /// gl.clear(Vec4::ONE);
    /// let readback = gl.read_region_later::<[u8; 4]>(Rect::new(2, 2, 1, 1), 0)?;
    /// gl.finish()?; // A program with frames asks again in the next one instead.
    /// assert_eq!(readback.pixels()?, Some(vec![[255; 4]]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn read_region_later<T: Element>(
        &self,
        rect: Rect,
        attachment: usize,
    ) -> Result<Readback<T>> {
        let target = self.device().current_target();
        self.with_gl(|Current { mut gl, resources, .. }| {
            resources.clear_if_needed(&mut gl, target)
        })?;
        self.start_readback(target, rect, attachment)
    }

    pub(super) fn start_readback<T: Element>(
        &self,
        target: FramebufferId,
        rect: Rect,
        attachment: usize,
    ) -> Result<Readback<T>> {
        let (owned, len) = self.with_gl(|Current { mut gl, resources, .. }| {
            let read = PixelRead::new::<T>(&resources.framebuffers[target], rect, attachment)?;
            let bytes = read.len.saturating_mul(size_of::<T>());
            if bytes > MAX_BYTES {
                fail!(Limit, "A read-back of {} MiB is past the limit of 2 GiB.", bytes >> 20);
            }
            let owned = resources.add_extra(&mut gl, ReadbackEntry::default())?;
            let pack = glow::PIXEL_PACK_BUFFER;
            // SAFETY: the context is current, and the buffer has room for the pixels.
            unsafe {
                let buffer = gl.created(gl.create_buffer())?;
                gl.bind_buffer(pack, buffer);
                gl.buffer_data_size(pack, bytes as i32, glow::STREAM_READ);
                read.issue(
                    &mut gl,
                    &mut resources.framebuffers[target],
                    PixelPackData::BufferOffset(0),
                );
                gl.bind_buffer(pack, None);
                let fence = gl.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0).ok();
                gl.flush();
                *resources.extra(owned.id) = ReadbackEntry { buffer, fence };
            }
            Ok((owned, read.len))
        })?;
        Ok(Readback { handle: Handle::new(self, owned), len, element: PhantomData })
    }
}

impl<T: Element> Readback<T> {
    /// The pixels, bottom row first, or `None` if they have not arrived yet.
    ///
    /// In a browser they never arrive before the next frame. It is an error if the context has
    /// been lost since the read began.
    pub fn pixels(&self) -> Result<Option<Vec<T>>> {
        self.handle.context().beside_queue(|Current { gl, resources, .. }| {
            let entry: &mut ReadbackEntry = resources.extra(self.handle.id());
            let Some(fence) = entry.fence.filter(|_| !gl.is_lost()) else {
                fail!(
                    Context,
                    "The context was lost before the pixels came back; read them again."
                );
            };
            // SAFETY: the context is current, and the fence is its own.
            if unsafe { gl.get_sync_status(fence) } != glow::SIGNALED {
                return Ok(None);
            }
            let mut pixels: Vec<T> = zeroed_pixels(self.len)?;
            if !pixels.is_empty() {
                let pack = glow::PIXEL_PACK_BUFFER;
                // SAFETY: the context is current, and the buffer is as long as the pixels.
                unsafe {
                    gl.bind_buffer(pack, entry.buffer);
                    let read = read_bound(&gl, pack, bytemuck::cast_slice_mut(&mut pixels));
                    gl.bind_buffer(pack, None);
                    read?;
                }
            }
            Ok(Some(pixels))
        })
    }
}

impl Extra for ReadbackEntry {}

impl Resource for ReadbackEntry {
    type Parts = ();

    /// Only a read makes the objects, since they mean nothing without one.
    fn create(&mut self, _: &mut Gl, _: &()) -> Result<()> {
        Ok(())
    }

    fn delete(&mut self, gl: &Gl) {
        // SAFETY: the context is current, and the objects are its own.
        unsafe {
            if let Some(buffer) = self.buffer.take() {
                gl.delete_buffer(buffer);
            }
            if let Some(fence) = self.fence.take() {
                gl.delete_sync(fence);
            }
        }
    }

    fn forget(&mut self) {
        *self = Self::default();
    }

    fn exists(&self) -> bool {
        self.buffer.is_some()
    }
}
