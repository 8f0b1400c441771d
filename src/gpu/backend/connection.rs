//! One GL context and what is known about it. Calling GL takes a [`Gl`](super::Gl).

use std::rc::Rc;

use super::capabilities::{Capabilities, InternalLimits};
use super::quirks::Quirks;
use crate::error::{Result, fail};
use crate::gpu::state::{Rect, RenderState};
use crate::platform::{Backend, Driver};

/// The one call that glow lacks. Desktop GL 3.3 needs it to restart strips.
type RestartIndex = unsafe extern "system" fn(u32);

/// When the library may call GL.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// Always: the context is the library's own.
    Owned,
    /// Now: the context is a host's, who has lent it out.
    InScope,
    /// Not now: the context is a host's.
    OutsideScope,
    /// Never again: the host has its context back.
    Detached,
}

pub struct Connection {
    pub driver: Rc<Driver>,
    pub caps: Capabilities,
    pub internal_limits: InternalLimits,
    pub quirks: Quirks,
    pub access: Access,
    /// Whether the context can be lost, so that resources must keep their data.
    pub can_be_lost: bool,
    /// The bytes sent to buffers and textures since this was last reset.
    pub bytes_uploaded: u64,
    /// How many more objects can be made before one fails.
    #[cfg(test)]
    pub fail_after: std::cell::Cell<Option<u32>>,
    pub(super) raw: Rc<glow::Context>,
    pub(super) restart_index: Option<RestartIndex>,
    pub(super) bound: Bound,
    pub(super) helpers: Helpers,
    pub(super) unflushed_vertices: u64,
    pub(super) running_queries: Vec<(u32, glow::Query)>,
    /// How often the context had come back when `raw` was made.
    restorations: u32,
}

/// What GL holds. `None` is "unknown", so the next request goes through.
#[derive(Default)]
pub(super) struct Bound {
    pub state: Option<RenderState>,
    pub viewport: Option<Rect>,
    pub restart: Option<Option<u32>>,
    pub objects: BoundObjects,
}

#[derive(Default)]
pub(super) struct BoundObjects {
    pub framebuffer: Option<glow::Framebuffer>,
    pub program: Option<glow::Program>,
    pub vertex_array: Option<glow::VertexArray>,
    pub unit: Option<u32>,
    pub textures: [Option<glow::Texture>; 32],
    /// The units that may have a sampler object, a bit each.
    pub samplers: u32,
    /// Each with the offset and length of its range.
    pub blocks: [Option<(glow::Buffer, u32, u32)>; 24],
}

/// GL objects for the library's own work, each made when it is first needed.
#[derive(Default)]
pub(super) struct Helpers {
    /// For the calls that need some vertex array bound and must not disturb a mesh's.
    pub vertex_array: Option<glow::VertexArray>,
    pub copy_program: Option<glow::Program>,
    pub copy_uniforms: [Option<glow::UniformLocation>; 2],
    /// The two ends of a blit between mipmap levels.
    pub framebuffers: [Option<glow::Framebuffer>; 2],
}

impl Connection {
    /// # Safety
    /// The driver's context must be current, and `load` must give its functions.
    #[cfg(not(target_arch = "wasm32"))]
    pub unsafe fn from_loader(
        driver: Rc<Driver>,
        mut load: impl FnMut(&std::ffi::CStr) -> *const std::ffi::c_void,
    ) -> Self {
        let backend = driver.backend();
        let address = match backend {
            Backend::Gl => load(c"glPrimitiveRestartIndex"),
            _ => std::ptr::null(),
        };
        // SAFETY: the caller vouches for the loader and the context; a null pointer becomes `None`.
        unsafe {
            let restart_index =
                std::mem::transmute::<*const std::ffi::c_void, Option<RestartIndex>>(address);
            let raw = glow::Context::from_loader_function_cstr(load);
            Self::new(raw, driver, backend, restart_index)
        }
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub fn open(driver: Rc<Driver>) -> Result<Self> {
        driver.make_current()?;
        // SAFETY: the context was just made current, and these are its own functions.
        Ok(unsafe { Self::from_loader(driver.clone(), |name| driver.proc_address(name)) })
    }

    #[cfg(target_arch = "wasm32")]
    pub fn open(driver: Rc<Driver>) -> Result<Self> {
        if driver.is_lost() {
            fail!(Context, "The WebGL context is lost; try again once it is restored.");
        }
        let raw = glow::Context::from_webgl2_context(driver.webgl().clone());
        // SAFETY: a WebGL context is always current.
        Ok(unsafe { Self::new(raw, driver, Backend::WebGl, None) })
    }

    /// # Safety
    /// The context must be current.
    unsafe fn new(
        raw: glow::Context,
        driver: Rc<Driver>,
        backend: Backend,
        restart_index: Option<RestartIndex>,
    ) -> Self {
        // SAFETY: the caller vouches that the context is current.
        let (caps, internal_limits) = unsafe { Capabilities::query(&raw, backend) };
        Self {
            quirks: Quirks::of(backend, &caps.renderer),
            restorations: driver.restorations(),
            driver,
            caps,
            internal_limits,
            access: Access::Owned,
            can_be_lost: backend == Backend::WebGl,
            bytes_uploaded: 0,
            #[cfg(test)]
            fail_after: Default::default(),
            raw: Rc::new(raw),
            restart_index,
            bound: Bound::default(),
            helpers: Helpers::default(),
            unflushed_vertices: 0,
            running_queries: Vec::new(),
        }
    }

    #[inline]
    pub fn check_access(&self) -> Result<()> {
        match self.access {
            Access::Owned | Access::InScope => Ok(()),
            _ => fail!(Context, "This context is a host's; use it only inside `Context::scope`."),
        }
    }

    /// Whether the context was lost and has come back empty.
    #[inline]
    pub fn was_restored(&self) -> bool {
        self.can_be_lost && self.driver.restorations() != self.restorations
    }

    /// Starts afresh in a restored context. No object of the old one may be used afterwards.
    pub fn reopen(&mut self) -> Result<()> {
        let fresh = Self::open(self.driver.clone())?;
        *self = Self {
            access: self.access,
            can_be_lost: self.can_be_lost,
            #[cfg(test)]
            fail_after: self.fail_after.clone(),
            ..fresh
        };
        Ok(())
    }

    /// Swaps the context for an empty one, as a browser does when it restores a lost one.
    #[cfg(all(test, not(target_arch = "wasm32")))]
    pub fn simulate_loss(&mut self) {
        self.driver = Rc::new(Driver::headless().unwrap());
        self.restorations = self.driver.restorations() + 1;
    }
}
