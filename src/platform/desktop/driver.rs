//! One GL context, whichever system made it.

use std::ffi::{CStr, c_void};
use std::fmt::Display;
use std::rc::Rc;

use crate::error::{Error, Result, fail};
use crate::platform::backend::Backend;

/// One GL context, released on drop.
pub(crate) struct Driver {
    backend: Backend,
    /// `None` when the context was adopted from a host program.
    native: Option<Rc<dyn NativeContext>>,
}

/// A context of EGL, GLX, CGL or WGL.
pub(super) trait NativeContext {
    /// It asks the system which context is current, because other code may have switched it.
    fn make_current(&self) -> Result<()>;
    fn proc_address(&self, name: &CStr) -> *const c_void;
}

impl Driver {
    /// Represents a context that a host program creates, makes current and releases.
    pub(crate) fn adopted(backend: Backend) -> Self {
        Self { backend, native: None }
    }

    /// Takes over `native`, and makes it current.
    pub(super) fn owned(backend: Backend, native: Rc<dyn NativeContext>) -> Result<Self> {
        native.make_current()?;
        Ok(Self { backend, native: Some(native) })
    }

    pub(crate) fn backend(&self) -> Backend {
        self.backend
    }

    pub(crate) fn make_current(&self) -> Result<()> {
        match &self.native {
            Some(native) => native.make_current(),
            None => Ok(()),
        }
    }

    /// The address of a GL function, or null. The context must be current.
    pub(crate) fn proc_address(&self, name: &CStr) -> *const c_void {
        match &self.native {
            Some(native) => native.proc_address(name),
            None => std::ptr::null(),
        }
    }

    /// Only a browser takes a context away.
    pub(crate) fn is_lost(&self) -> bool {
        false
    }

    /// How often the context has come back after being lost.
    pub(crate) fn restorations(&self) -> u32 {
        0
    }
}

/// The backends to try, best first. `MINI3D_BACKEND` can force one.
pub(super) fn wanted_backends() -> Result<&'static [Backend]> {
    let name = std::env::var_os("MINI3D_BACKEND").unwrap_or_default();
    Ok(match name.to_ascii_lowercase().to_str() {
        Some("") => &[Backend::Gl, Backend::Gles],
        Some("gl") => &[Backend::Gl],
        Some("gles") => &[Backend::Gles],
        _ => fail!(Context, "MINI3D_BACKEND is {name:?}; use `gl` or `gles`"),
    })
}

/// The version and profile that `backend` asks glutin for.
#[cfg(any(window, not(target_os = "macos")))]
pub(super) fn context_attributes(backend: Backend) -> glutin::context::ContextAttributesBuilder {
    use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};

    let builder = ContextAttributesBuilder::new();
    match backend {
        Backend::Gl => builder
            .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
            .with_profile(GlProfile::Core),
        _ => builder.with_context_api(ContextApi::Gles(Some(Version::new(3, 0)))),
    }
}

/// The error for when none of `backends` is available, which says what to install.
pub(super) fn no_driver_error(backends: &[Backend], cause: impl Display) -> Error {
    let wanted = match backends {
        [Backend::Gl] => "OpenGL 3.3",
        [Backend::Gles] => "OpenGL ES 3.0",
        _ => "OpenGL 3.3 or OpenGL ES 3.0",
    };
    // If one backend is forced, the other may work. macOS and most Windows drivers lack OpenGL ES.
    let is_forced = wanted_backends().is_ok_and(|wanted| wanted.len() == 1);
    let advice = if is_forced {
        "MINI3D_BACKEND asks for it: unset that variable to use what this machine has."
    } else if cfg!(target_os = "macos") {
        "Every Mac has OpenGL, but a virtual machine may need its graphics acceleration turned on."
    } else if cfg!(windows) {
        "Install the graphics card's driver, or put Mesa's opengl32.dll beside the program."
    } else {
        "Install Mesa, which works without a GPU: `apt install libegl1 libgl1-mesa-dri` \
         (Debian, Ubuntu) or `dnf install mesa-libEGL mesa-dri-drivers` (Fedora)."
    };
    Error::Context(format!("No driver gives {wanted}: {cause}.\n{advice}"))
}

pub(super) fn make_current_error(cause: impl Display) -> Error {
    Error::Context(format!("Cannot make the GL context current: {cause}"))
}

#[cfg(test)]
mod tests {
    use glow::HasContext;

    use super::*;

    fn functions(driver: &Driver) -> glow::Context {
        // SAFETY: a new driver's context is current.
        unsafe { glow::Context::from_loader_function_cstr(|name| driver.proc_address(name)) }
    }

    fn two_contexts_take_turns() -> Result<()> {
        let first = Driver::headless()?;
        let gl = functions(&first);
        assert_eq!(gl.version().is_embedded, first.backend() == Backend::Gles);
        // SAFETY: a context is current at each call, and both come from one driver.
        unsafe {
            gl.enable(glow::BLEND);
            let second = Driver::headless()?;
            assert!(!gl.is_enabled(glow::BLEND));
            first.make_current()?;
            drop(second);
            assert!(gl.is_enabled(glow::BLEND));
        }
        Ok(())
    }

    #[test]
    fn contexts_take_turns_on_many_threads_at_once() {
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| two_contexts_take_turns().unwrap());
            }
        });
    }
}
