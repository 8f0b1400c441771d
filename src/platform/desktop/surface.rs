//! A context that draws to a window.

use std::ffi::{CStr, c_void};
use std::num::NonZeroU32;
use std::rc::Rc;

use glutin::config::{ColorBufferType, Config, ConfigTemplateBuilder};
use glutin::context::PossiblyCurrentContext;
use glutin::display::{Display, GetGlDisplay};
use glutin::error::ErrorKind;
use glutin::prelude::*;
use glutin::surface::{SurfaceAttributesBuilder, WindowSurface};
use raw_window_handle::{HasWindowHandle, RawWindowHandle};

use super::driver::{
    Driver, NativeContext, context_attributes, make_current_error, no_driver_error,
};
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
        let handle = handle.map_err(|error| no_driver_error(backends, error))?.as_raw();
        let display = config.display();
        // Without sRGB, a shader's output reaches the screen unconverted, as it reaches a canvas.
        let builder = SurfaceAttributesBuilder::<WindowSurface>::new().with_srgb(Some(false));
        let attributes = builder.build(handle, at_least_one(width), at_least_one(height));
        // SAFETY: the window outlives the surface and the context, by the order of the fields.
        let surface = unsafe { display.create_window_surface(config, &attributes) }
            .map_err(|error| no_driver_error(backends, error))?;

        let mut cause = ErrorKind::NotFound.into();
        for &backend in backends {
            let attributes = context_attributes(backend).build(Some(handle));
            // SAFETY: as above.
            match unsafe { display.create_context(config, &attributes) } {
                Ok(context) => {
                    let context = context.treat_as_possibly_current();
                    return Ok(Self { context, surface, backend, window });
                }
                Err(error) => cause = error,
            }
        }
        Err(no_driver_error(backends, cause))
    }

    /// Makes the context current, and returns a driver for it, which keeps the window alive.
    pub(crate) fn driver(self: &Rc<Self>) -> Result<Driver> {
        let driver = Driver::owned(self.backend, self.clone())?;
        // With no graphics driver, Windows gives its own OpenGL 1.1 whatever was asked for.
        if driver.proc_address(c"glVertexAttribDivisor").is_null() {
            return Err(no_driver_error(&[self.backend], "this one is older"));
        }
        Ok(driver)
    }
}

impl<W> NativeContext for Surface<W> {
    fn make_current(&self) -> Result<()> {
        if self.context.is_current() {
            return Ok(());
        }
        self.context.make_current(&self.surface).map_err(make_current_error)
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

/// Chooses the plainest 8-bit format. The library's own framebuffer has the depth and the samples.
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
    // SAFETY: the caller vouches for the window.
    let configs = unsafe { display.find_configs(template.build()) }?;
    let best = configs.min_by_key(|config| drawbacks(config, transparent));
    best.ok_or_else(|| ErrorKind::BadConfig.into())
}

/// What speaks against a format. The fields are compared in order, so the first matters most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Drawbacks {
    is_software: bool,
    samples: u8,
    is_not_rgb8: bool,
    has_wrong_transparency: bool,
    depth_bits: u8,
}

fn drawbacks(config: &Config, transparent: bool) -> Drawbacks {
    let rgb8 = ColorBufferType::Rgb { r_size: 8, g_size: 8, b_size: 8 };
    Drawbacks {
        is_software: !config.hardware_accelerated(),
        samples: config.num_samples(),
        is_not_rgb8: config.color_buffer_type() != Some(rgb8),
        has_wrong_transparency: config.supports_transparency() == Some(!transparent),
        depth_bits: config.depth_size(),
    }
}

pub(super) fn at_least_one(pixels: u32) -> NonZeroU32 {
    NonZeroU32::new(pixels).unwrap_or(NonZeroU32::MIN)
}
