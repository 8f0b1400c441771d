//! Drawing inside someone else's window.

#[cfg_attr(target_arch = "wasm32", path = "web.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "desktop.rs")]
mod bindings;
mod host_state;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use host_state::HostState;

use super::context::report;
use super::device::Device;
use super::gl::Gl;
use super::{Blend, Context, Rect, RenderState};
use crate::error::{Result, fail};
use crate::platform::Driver;

/// How an adopted context's screen is made and shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AdoptOptions {
    /// Samples per pixel, 4 by default, or as many as the device has.
    pub samples: u32,
    /// Lets the host's picture show through the alpha of ours, which is taken as premultiplied.
    pub transparent: bool,
}

impl Default for AdoptOptions {
    fn default() -> Self {
        Self { samples: 4, transparent: false }
    }
}

/// What a device knows when its context is a host's.
pub(super) struct Guest {
    pub in_scope: bool,
    transparent: bool,
    detached: bool,
}

impl Context {
    /// Wraps the GL 3.3 or ES 3.0 context of a host such as egui or SDL, given its function loader.
    ///
    /// Use the result, and all that is made from it, inside [`scope`](Self::scope). None of it is
    /// `Send`, so a callback that must be, as egui's, finds it in a `thread_local!`.
    ///
    /// # Safety
    /// `loader` must give that context's functions. The context must be current on this thread
    /// now, and throughout each call of `scope` and [`detach`](Self::detach).
    #[cfg(not(target_arch = "wasm32"))]
    pub unsafe fn adopt(
        mut loader: impl FnMut(&std::ffi::CStr) -> *const std::ffi::c_void,
        options: AdoptOptions,
    ) -> Result<Self> {
        // SAFETY: the caller vouches for the loader and the context.
        let gl = unsafe {
            let backend = bindings::identify(&mut loader)?;
            Gl::from_loader(Rc::new(Driver::adopted(backend)), loader)
        };
        Ok(Self::as_guest(gl, options))
    }

    /// Wraps the WebGL2 context of a host such as egui.
    ///
    /// Use the result, and all that is made from it, inside [`scope`](Self::scope).
    ///
    /// # Safety
    /// The host must leave the library's objects alone, and not use the context during a `scope`.
    #[cfg(target_arch = "wasm32")]
    pub unsafe fn adopt(
        webgl: web_sys::WebGl2RenderingContext,
        options: AdoptOptions,
    ) -> Result<Self> {
        Ok(Self::as_guest(Gl::load(Rc::new(Driver::adopted(webgl)))?, options))
    }

    fn as_guest(gl: Gl, AdoptOptions { samples, transparent }: AdoptOptions) -> Self {
        let guest = Guest { in_scope: false, transparent, detached: false };
        Self::from_device(Device::new(gl, samples, Some(guest)))
    }

    /// Lets `work` use an adopted context, and gives the host its GL state back afterwards.
    ///
    /// The screen is as large as the host's viewport and starts clear. If `work` draws to it, it
    /// is copied into that viewport of the host's framebuffer, within the host's scissor rectangle.
    pub fn scope<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let scope = Scope::begin(self)?;
        let viewport = scope.host.viewport();
        {
            let mut device = self.enter()?;
            device.resize_screen(viewport.width, viewport.height)?;
            let screen = device.screen.id();
            device.targets[screen].expired = true;
        }
        let value = work()?;
        self.enter()?.show_in_host(&scope.host)?;
        Ok(value)
    }

    /// Deletes all of the library's objects from an adopted context, which is then unusable.
    ///
    /// Only a host that keeps its context needs this: dropping cannot do it, as it happens outside
    /// a scope. Resources dropped earlier are deleted in the next scope.
    pub fn detach(&self) -> Result<()> {
        let _scope = Scope::begin(self)?;
        let mut device = self.enter()?;
        device.delete_all();
        device.guest.iter_mut().for_each(|guest| guest.detached = true);
        Ok(())
    }
}

/// Restores the host's state when dropped, after an error or a panic too.
struct Scope<'a> {
    context: &'a Context,
    host: HostState,
}

impl<'a> Scope<'a> {
    fn begin(context: &'a Context) -> Result<Self> {
        let mut device = context.device();
        match &mut device.guest {
            None => fail!(Context, "Only a context from `Context::adopt` has scopes."),
            Some(Guest { detached: true, .. }) => fail!(Context, "The context has been detached."),
            Some(Guest { in_scope: true, .. }) => fail!(Context, "Scopes cannot be nested."),
            Some(guest) => guest.in_scope = true,
        }
        let host = HostState::save(&device.gl);
        device.gl.reset();
        Ok(Self { context, host })
    }
}

impl Drop for Scope<'_> {
    fn drop(&mut self) {
        let mut device = self.context.device();
        if device.guest.as_ref().is_some_and(|guest| !guest.detached) {
            report(device.sync());
        }
        self.host.restore(&device.gl);
        device.guest.iter_mut().for_each(|guest| guest.in_scope = false);
    }
}

impl Device {
    fn show_in_host(&mut self, host: &HostState) -> Result<()> {
        let screen = self.screen.id();
        if self.targets[screen].expired {
            return Ok(());
        }
        self.resolve(screen);
        let transparent = self.guest.as_ref().is_some_and(|guest| guest.transparent);
        let blend = transparent.then_some(Blend::PREMULTIPLIED);
        self.gl.set_state(&RenderState {
            blend,
            scissor: host.scissor(),
            ..RenderState::default()
        });
        self.gl.set_viewport(host.viewport());
        self.gl.forget_objects();
        host.bind_framebuffer(&self.gl);
        self.gl.set_srgb_encoding(false);
        self.draw_picture(screen, Rect::of_size(self.targets[screen].size), !transparent)
    }
}
