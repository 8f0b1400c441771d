//! A context that draws to a window.

use std::ffi::{CStr, c_void};
use std::num::NonZeroU32;
use std::rc::Rc;

use glutin::config::{Config, ConfigTemplateBuilder};
use glutin::context::PossiblyCurrentContext;
use glutin::display::{Display, GetGlDisplay};
use glutin::error::ErrorKind;
use glutin::prelude::*;
use glutin::surface::{SurfaceAttributesBuilder, WindowSurface};
use raw_window_handle::{HasWindowHandle, RawWindowHandle};

use super::driver::{Driver, Native, attributes, no_driver, not_current};
use crate::error::Result;
use crate::platform::backend::Backend;

/// A window with its GL surface and context. The fields drop in the order that drivers need.
pub(crate) struct Surface<W> {
    pub(super) context: PossiblyCurrentContext,
    pub(super) surface: glutin::surface::Surface<WindowSurface>,
    backend: Backend,
    pub(crate) window: W,
}

impl<W: HasWindowHandle + 'static> Surface<W> {
    /// Gives `window` a context of the first of `backends` that the driver has.
    pub(super) fn new(
        window: W,
        config: &Config,
        (width, height): (u32, u32),
        backends: &[Backend],
    ) -> Result<Self> {
        let handle = window.window_handle();
        let handle = handle.map_err(|error| no_driver(backends, error))?.as_raw();
        let display = config.display();
        // A shader's output reaches the screen unconverted, as it reaches a canvas.
        let linear = SurfaceAttributesBuilder::<WindowSurface>::new().with_srgb(Some(false)).build(
            handle,
            at_least_one(width),
            at_least_one(height),
        );
        // SAFETY: the window outlives the surface and the context, by the order of the fields.
        let surface = unsafe { display.create_window_surface(config, &linear) }
            .map_err(|error| no_driver(backends, error))?;

        let mut cause = ErrorKind::NotFound.into();
        for &backend in backends {
            let attributes = attributes(backend).build(Some(handle));
            // SAFETY: as above.
            match unsafe { display.create_context(config, &attributes) } {
                Ok(context) => {
                    return Ok(Self {
                        context: context.treat_as_possibly_current(),
                        surface,
                        backend,
                        window,
                    });
                }
                Err(error) => cause = error,
            }
        }
        Err(no_driver(backends, cause))
    }

    /// The context, made current. It keeps the window alive.
    pub(crate) fn driver(self: &Rc<Self>) -> Result<Driver> {
        let driver = Driver::owning(self.backend, self.clone())?;
        // With no graphics driver, Windows gives its own OpenGL 1.1 whatever was asked for.
        if driver.proc_address(c"glVertexAttribDivisor").is_null() {
            return Err(no_driver(&[self.backend], "this one is older"));
        }
        Ok(driver)
    }
}

impl<W> Native for Surface<W> {
    fn make_current(&self) -> Result<()> {
        if self.context.is_current() {
            return Ok(());
        }
        self.context.make_current(&self.surface).map_err(not_current)
    }

    fn proc_address(&self, name: &CStr) -> *const c_void {
        self.context.display().get_proc_address(name)
    }
}

impl<W> Drop for Surface<W> {
    fn drop(&mut self) {
        if self.context.is_current() {
            _ = self.context.make_not_current_in_place();
        }
    }
}

/// The plainest 8-bit format: depth and multisampling belong to the library's own framebuffer.
///
/// # Safety
///
/// `window` must be a live window.
pub(super) unsafe fn choose_config(
    display: &Display,
    window: Option<RawWindowHandle>,
    transparent: bool,
) -> glutin::error::Result<Config> {
    let mut template = ConfigTemplateBuilder::new()
        .with_alpha_size(if transparent { 8 } else { 0 })
        .with_depth_size(0)
        .with_stencil_size(0);
    if cfg!(target_os = "macos") {
        // Elsewhere this would rule out every format on a desktop with no compositor.
        template = template.with_transparency(transparent);
    }
    if let Some(window) = window {
        template = template.compatible_with_native_window(window);
    }
    let rgb8 = glutin::config::ColorBufferType::Rgb { r_size: 8, g_size: 8, b_size: 8 };
    // SAFETY: the caller vouches for the window.
    unsafe { display.find_configs(template.build()) }?
        .min_by_key(|config| {
            (
                !config.hardware_accelerated(),
                config.num_samples(),
                config.color_buffer_type() != Some(rgb8),
                transparent != config.supports_transparency().unwrap_or(transparent),
                config.depth_size(),
            )
        })
        .ok_or_else(|| ErrorKind::BadConfig.into())
}

pub(super) fn at_least_one(pixels: u32) -> NonZeroU32 {
    NonZeroU32::new(pixels).unwrap_or(NonZeroU32::MIN)
}
