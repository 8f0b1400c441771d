//! The GL context, and the state that its draws share.

use std::cell::{RefCell, RefMut};
use std::fmt;
use std::rc::Rc;

use glow::{HasContext, PixelPackData};

use super::shared::SharedValues;
use crate::error::Result;
use crate::gpu::backend::Capabilities;
use crate::gpu::device::{Current, Device};
use crate::gpu::draw::check_blend;
use crate::gpu::state::{Rect, RenderState};
use crate::gpu::stats::FrameStats;
use crate::platform::warn;

/// A GL context and the screen that it draws to. Clones are cheap, and share it.
///
/// It lives until its last clone and its last resource are dropped, in any order.
///
/// ```
/// use mini3d::prelude::*;
///
/// let gl = Context::headless(64, 48)?;
/// gl.clear(Vec4::new(1.0, 0.0, 0.0, 1.0));
/// assert_eq!(gl.read_pixels()?[(0, 0)].0, [255, 0, 0, 255]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "WebGL2RenderingContext", alias = "getContext")]
pub struct Context {
    device: Rc<RefCell<Device>>,
    shared: SharedValues,
}

impl Context {
    pub(super) fn from_device(device: Device) -> Self {
        Self { device: Rc::new(RefCell::new(device)), shared: SharedValues::new() }
    }

    /// A clone that does not keep the shared values alive.
    pub(super) fn downgrade(&self) -> Self {
        Self { device: self.device.clone(), shared: self.shared.downgrade() }
    }

    /// The context's one value of type `T`, which `make` gives the first time.
    ///
    /// Use it to compile a shader once, however many objects draw with it. A value that
    /// keeps a context must keep the one that `make` is given, or the context is never freed.
    pub fn shared<T: 'static>(
        &self,
        make: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<Rc<RefCell<T>>> {
        if let Some(value) = self.shared.get() {
            return Ok(value);
        }
        let value = Rc::new(RefCell::new(make(&self.downgrade())?));
        self.shared.insert(value.clone());
        Ok(value)
    }

    /// The limits and optional features of the device.
    pub fn capabilities(&self) -> Capabilities {
        self.device().connection.caps.clone()
    }

    /// The screen's width and height in pixels.
    #[doc(alias = "drawingBufferWidth", alias = "drawingBufferHeight")]
    pub fn size(&self) -> (u32, u32) {
        let device = self.device();
        device.resources.framebuffers.get(device.screen.id()).map_or((0, 0), |screen| screen.size)
    }

    /// The state that draws use.
    pub fn state(&self) -> RenderState {
        self.device().state
    }

    /// Sets the whole state for the draws that follow.
    pub fn set_state(&self, state: RenderState) {
        let mut device = self.device();
        device.pass_changed |= device.state != state;
        device.state = state;
    }

    /// The part of the current target that draws map to.
    pub fn viewport(&self) -> Rect {
        let device = self.device();
        let target = device.resources.framebuffers.get(device.current_target());
        target.map(|target| target.viewport()).unwrap_or_default()
    }

    /// Maps draws to a part of the current target, or with `None` to all of it, whatever its size.
    ///
    /// Each target, the screen too, remembers its own viewport.
    pub fn set_viewport(&self, viewport: Option<Rect>) {
        let mut device = self.device();
        device.pass_changed = true;
        let id = device.current_target();
        if let Some(target) = device.resources.framebuffers.get_mut(id) {
            target.viewport = viewport;
        }
    }

    /// Switches the merging of draws, which is on by default. The picture is the same either way.
    pub fn set_merging(&self, on: bool) {
        self.send_queue();
        self.device().draws.merger.is_off = !on;
    }

    /// Makes draws merge from the first frame on, at the cost of waiting for the compiler.
    ///
    /// Merged draws need a variant of their shader. By default that is compiled in the background,
    /// and only when it would have saved as much time as compiling it takes. Being eager
    /// suits a loading screen that draws the scene once, or a test.
    pub fn set_eager_merging(&self, eager: bool) {
        self.send_queue();
        self.device().draws.merger.is_eager = eager;
    }

    /// Counts of the work that was done since the frame began, or since this was last called.
    pub fn take_stats(&self) -> FrameStats {
        self.send_queue();
        let mut device = self.device();
        device.stats.bytes_uploaded = std::mem::take(&mut device.connection.bytes_uploaded);
        std::mem::take(&mut device.stats)
    }

    /// Waits until everything drawn so far is done. Only timing needs this.
    pub fn finish(&self) -> Result<()> {
        self.with_gl(|Current { mut gl, resources, screen, .. }| {
            // SAFETY: the context is current.
            unsafe { gl.finish() };
            // A browser's `finish` returns at once, but a read cannot.
            if cfg!(target_arch = "wasm32") {
                let screen = &mut resources.framebuffers[screen];
                screen.resolve(&mut gl);
                gl.set_framebuffer(screen.resolved);
                let mut bytes = [0; 4];
                let pixel = PixelPackData::Slice(Some(&mut bytes));
                // SAFETY: the context is current, and the slice holds one pixel of the screen.
                unsafe { gl.read_pixels(0, 0, 1, 1, glow::RGBA, glow::UNSIGNED_BYTE, pixel) };
            }
            Ok(())
        })
    }

    /// Runs raw `glow` calls, after all earlier draws and with the current target, viewport and state.
    ///
    /// Whatever `calls` binds or enables, the library's next draw is right. Finish with GL before
    /// calling the library from inside, and leave its objects alive and their sizes unchanged.
    pub fn with_raw<T>(&self, calls: impl FnOnce(&glow::Context) -> T) -> Result<T> {
        /// Resets even if `calls` panics: the sizes of pixel slices count on GL's packing.
        struct Reset<'a>(&'a Context);
        impl Drop for Reset<'_> {
            fn drop(&mut self) {
                report(self.0.device().enter().map(|mut current| current.gl.reset()));
            }
        }

        let raw = self.with_gl(|Current { mut gl, resources, target, state, .. }| {
            check_blend(&state, &resources.framebuffers[target], gl.caps())?;
            resources.bind_for_writing(&mut gl, target, u8::MAX)?;
            gl.set_viewport(resources.framebuffers[target].viewport());
            gl.set_state(&state);
            gl.set_program(None);
            gl.set_vertex_array(None);
            Ok(gl.raw())
        })?;
        let _reset = Reset(self);
        Ok(calls(&raw))
    }

    /// Fails if GL has recorded an error, which is a bug here or in the program's raw calls.
    pub(crate) fn check_errors(&self) -> Result<()> {
        const CONTEXT_LOST_WEBGL: u32 = 0x9242;
        // SAFETY: the context is current.
        match unsafe { self.device().enter()?.gl.get_error() } {
            glow::NO_ERROR | CONTEXT_LOST_WEBGL => Ok(()),
            code => Err(crate::Error::Context(format!("GL reported error {code:#06x}."))),
        }
    }

    /// The device, for work that leaves GL alone.
    #[inline]
    pub(super) fn device(&self) -> RefMut<'_, Device> {
        self.device.borrow_mut()
    }

    fn send_queue(&self) {
        let mut device = self.device();
        if !device.draws.queue.is_empty() {
            report(device.enter().map(drop));
        }
    }

    /// Runs `work` with the context current and the queue sent.
    pub(super) fn with_gl<T>(&self, work: impl FnOnce(Current) -> Result<T>) -> Result<T> {
        work(self.device().enter()?)
    }

    /// Runs `work` with the context current. It must not concern any queued draw.
    pub(super) fn beside_queue<T>(&self, work: impl FnOnce(Current) -> Result<T>) -> Result<T> {
        work(self.device().enter_beside_queue()?)
    }

    /// Deletes what nobody owns. If draws are queued or GL may not be called now, that waits until
    /// the queue is next sent.
    pub(super) fn delete_unowned(&self) {
        if let Ok(mut device) = self.device.try_borrow_mut()
            && device.resources.unowned.count() > 0
            && device.draws.queue.is_empty()
        {
            device.enter().ok();
        }
    }
}

/// For calls that return nothing, because they fail only when the context itself is unusable.
pub(super) fn report(result: Result<()>) {
    if let Err(error) = result {
        warn(&error.to_string());
    }
}

impl PartialEq for Context {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.device, &other.device)
    }
}

impl Eq for Context {}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("size", &self.size()).finish_non_exhaustive()
    }
}
