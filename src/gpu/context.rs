//! The GL context, and the state that its draws share.

use std::cell::{RefCell, RefMut};
use std::fmt;
use std::rc::Rc;

use super::device::Device;
use super::gl::Gl;
use super::shared::SharedValues;
use super::{Capabilities, FrameStats, MergeBreak, Rect, RenderState, RenderTarget};
use crate::error::{Result, fail};
use crate::platform::{Driver, warn};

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
pub struct Context(Rc<RefCell<Device>>, SharedValues);

impl Context {
    /// A context with no window: RGBA8 with depth and stencil, and no multisampling.
    pub fn headless(width: u32, height: u32) -> Result<Self> {
        let context = Self::on_driver(Rc::new(Driver::headless()?), width, height, 1)?;
        if context.size() != (width, height) {
            let limit = context.capabilities().max_texture_size;
            fail!(Limit, "A screen of {width} × {height} is impossible; sides are 1 to {limit}.");
        }
        Ok(context)
    }

    pub(crate) fn on_driver(
        driver: Rc<Driver>,
        width: u32,
        height: u32,
        samples: u32,
    ) -> Result<Self> {
        let mut gl = Gl::load(driver)?;
        gl.reset();
        let context = Self::from_device(Device::new(gl, samples, None));
        context.resize_screen(width, height)?;
        Ok(context)
    }

    pub(super) fn from_device(device: Device) -> Self {
        Self(Rc::new(RefCell::new(device)), SharedValues::new())
    }

    /// A clone that does not keep the shared values alive.
    pub(super) fn downgrade(&self) -> Self {
        Self(self.0.clone(), self.1.downgrade())
    }

    /// The context's one value of type `T`, which `make` gives the first time.
    ///
    /// This is how everything that draws with one built-in shader compiles it once. A value that
    /// keeps a context must keep the one that `make` is given, or the context is never freed.
    pub fn shared<T: 'static>(
        &self,
        make: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<Rc<RefCell<T>>> {
        if let Some(value) = self.1.get() {
            return Ok(value);
        }
        let value = Rc::new(RefCell::new(make(&self.downgrade())?));
        self.1.insert(value.clone());
        Ok(value)
    }

    /// The limits and optional features of the device.
    pub fn capabilities(&self) -> Capabilities {
        self.device().gl.caps.clone()
    }

    /// The screen's width and height in pixels.
    #[doc(alias = "drawingBufferWidth", alias = "drawingBufferHeight")]
    pub fn size(&self) -> (u32, u32) {
        let device = self.device();
        device.targets.get(device.screen.id()).map_or((0, 0), |screen| screen.size)
    }

    /// The state that draws use.
    pub fn state(&self) -> RenderState {
        self.device().state
    }

    /// Sets the whole state for the draws that follow.
    pub fn set_state(&self, state: RenderState) {
        let mut device = self.device();
        if device.state != state {
            report(device.flush(MergeBreak::State));
            device.state = state;
        }
    }

    /// The part of the current target that draws map to.
    pub fn viewport(&self) -> Rect {
        let device = self.device();
        device.targets.get(device.current_target()).map(|it| it.viewport()).unwrap_or_default()
    }

    /// Maps draws to a part of the current target, or with `None` to all of it, whatever its size.
    ///
    /// Each target, the screen too, remembers its own viewport.
    pub fn set_viewport(&self, viewport: Option<Rect>) {
        let mut device = self.device();
        report(device.flush(MergeBreak::State));
        let id = device.current_target();
        if let Some(target) = device.targets.get_mut(id) {
            target.viewport = viewport;
        }
    }

    /// Sends the draws, clears and reads that follow to a target, or with `None` to the screen.
    #[doc(alias = "bindFramebuffer")]
    pub fn set_target(&self, target: Option<&RenderTarget>) -> Result<()> {
        let target =
            target.map(|target| target.handle.within(self, "render target")).transpose()?;
        let mut device = self.device();
        let old = device.target.as_ref().map(|target| target.id);
        if old != target.map(|target| target.id) {
            device.activate()?;
            device.submit(MergeBreak::State)?;
            // From here on the old target's textures can be sampled.
            old.inspect(|&old| device.resolve(old));
            device.target = target.cloned();
        }
        Ok(())
    }

    /// Switches the merging of draws, which is on by default. The picture is the same either way.
    pub fn set_merging(&self, on: bool) {
        let mut device = self.device();
        report(device.flush(MergeBreak::State));
        device.queue.merging = on;
    }

    /// The work done since the frame began or this was last called.
    pub fn take_stats(&self) -> FrameStats {
        let mut device = self.device();
        report(device.flush(MergeBreak::Sync));
        std::mem::take(&mut device.stats)
    }

    /// Waits until everything drawn so far is done. Only timing needs this.
    pub fn finish(&self) -> Result<()> {
        self.enter()?.wait()
    }

    /// Lends out `glow`, with the queue sent and the current target, viewport and state applied.
    ///
    /// Whatever `calls` binds or enables, the library's next draw is right. Finish with GL before
    /// calling the library from inside, and leave its objects alive and their sizes unchanged.
    pub fn with_raw<T>(&self, calls: impl FnOnce(&glow::Context) -> T) -> Result<T> {
        /// Resets even if `calls` panics: the sizes of pixel slices count on GL's packing.
        struct Reset<'a>(&'a Context);
        impl Drop for Reset<'_> {
            fn drop(&mut self) {
                report(self.0.enter().map(|mut device| device.gl.reset()));
            }
        }

        let raw = {
            let mut device = self.enter()?;
            device.check_blend()?;
            device.bind_target_for_draws(u8::MAX);
            device.gl.set_program(None);
            device.gl.set_vertex_array(None);
            device.gl.raw.clone()
        };
        let _reset = Reset(self);
        Ok(calls(&raw))
    }

    /// Whether a lost context has come back since this was last asked.
    #[cfg(feature = "window")]
    pub(crate) fn take_restored(&self) -> bool {
        self.enter().is_ok_and(|mut device| std::mem::take(&mut device.restored))
    }

    /// Fails if GL has recorded an error, which is a bug here or in the program's raw calls.
    #[cfg(any(test, feature = "window"))]
    pub(crate) fn check_errors(&self) -> Result<()> {
        use glow::HasContext;

        const CONTEXT_LOST_WEBGL: u32 = 0x9242;
        // SAFETY: the context is current.
        match unsafe { self.enter()?.gl.get_error() } {
            glow::NO_ERROR | CONTEXT_LOST_WEBGL => Ok(()),
            code => fail!(Context, "GL reported error {code:#06x}."),
        }
    }

    /// The device, for work that leaves GL alone.
    #[inline]
    pub(super) fn device(&self) -> RefMut<'_, Device> {
        self.0.borrow_mut()
    }

    /// The device, with its context current and its queue sent.
    pub(super) fn enter(&self) -> Result<RefMut<'_, Device>> {
        let mut device = self.device();
        device.sync()?;
        Ok(device)
    }

    /// Deletes what nobody owns. If GL may not be called now, the next `sync` does it.
    pub(super) fn sweep(&self) {
        if let Ok(mut device) = self.0.try_borrow_mut()
            && !device.unowned.is_empty()
        {
            device.sync().ok();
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
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Context {}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("size", &self.size()).finish_non_exhaustive()
    }
}
