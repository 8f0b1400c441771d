//! Drawing inside someone else's window.

use std::rc::Rc;

use super::context::{Context, report};
use crate::error::{Result, fail};
use crate::gpu::backend::{Access, Connection, Filtering, Gl, HostState};
use crate::gpu::device::{Current, Device, Screen};
use crate::gpu::state::{Blend, Rect, RenderState};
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
        let connection = unsafe {
            let backend = crate::gpu::backend::identify(&mut loader)?;
            Connection::from_loader(Rc::new(Driver::adopted(backend)), loader)
        };
        Ok(Self::as_guest(connection, options))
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
        Ok(Self::as_guest(Connection::open(Rc::new(Driver::adopted(webgl)))?, options))
    }

    fn as_guest(mut connection: Connection, options: AdoptOptions) -> Self {
        connection.access = Access::OutsideScope;
        let AdoptOptions { samples, transparent: is_transparent } = options;
        Self::from_device(Device::new(
            connection,
            Screen { samples, is_transparent, ..Screen::default() },
        ))
    }

    /// Lets `work` use an adopted context, and gives the host its GL state back afterwards.
    ///
    /// The screen is as large as the host's viewport and starts clear. If `work` draws to it, it
    /// is copied into that viewport of the host's framebuffer, within the host's scissor rectangle.
    pub fn scope<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let scope = Scope::begin(self)?;
        let viewport = scope.host.viewport();
        self.resize_screen(viewport.width, viewport.height)?;
        self.with_gl(|Current { resources, screen, .. }| {
            resources.framebuffers[screen].needs_clear = true;
            Ok(())
        })?;
        let value = work()?;
        let is_transparent = self.device().screen.is_transparent;
        self.with_gl(|current| show_in_host(current, &scope.host, is_transparent))?;
        Ok(value)
    }

    /// Deletes all of the library's objects from an adopted context, which is then unusable.
    ///
    /// Only a host that keeps its context needs this: dropping cannot do it, as it happens outside
    /// a scope. Resources dropped earlier are deleted in the next scope.
    pub fn detach(&self) -> Result<()> {
        let mut scope = Scope::begin(self)?;
        self.device().delete_objects()?;
        scope.access_after = Access::Detached;
        Ok(())
    }
}

/// Restores the host's state when dropped, after an error or a panic too.
struct Scope<'a> {
    context: &'a Context,
    host: HostState,
    access_after: Access,
}

impl<'a> Scope<'a> {
    fn begin(context: &'a Context) -> Result<Self> {
        let connection = &mut context.device().connection;
        match connection.access {
            Access::Owned => fail!(Context, "Only a context from `Context::adopt` has scopes."),
            Access::Detached => fail!(Context, "The context has been detached."),
            Access::InScope => fail!(Context, "Scopes cannot be nested."),
            Access::OutsideScope => connection.access = Access::InScope,
        }
        let mut gl = Gl::enter(connection)?;
        let host = HostState::save(&gl);
        gl.reset();
        Ok(Self { context, host, access_after: Access::OutsideScope })
    }
}

impl Drop for Scope<'_> {
    fn drop(&mut self) {
        let mut device = self.context.device();
        if self.access_after != Access::Detached {
            report(device.enter().map(drop));
        }
        report(Gl::enter(&mut device.connection).map(|gl| self.host.restore(&gl)));
        device.connection.access = self.access_after;
    }
}

fn show_in_host(current: Current, host: &HostState, is_transparent: bool) -> Result<()> {
    let Current { mut gl, resources, screen, .. } = current;
    let screen = &mut resources.framebuffers[screen];
    if screen.needs_clear {
        return Ok(());
    }
    screen.resolve(&mut gl);
    let blend = is_transparent.then_some(Blend::PREMULTIPLIED);
    gl.set_state(&RenderState { blend, scissor: host.scissor(), ..RenderState::default() });
    gl.set_viewport(host.viewport());
    gl.forget_objects();
    host.bind_framebuffer(&gl);
    gl.set_srgb_encoding(false);
    let texture = resources.textures[screen.first.id].object;
    gl.draw_texture(texture, Rect::of_size(screen.size), Filtering::Nearest, !is_transparent)
}
