//! A context with no display on Linux and the BSDs: an EGL device and no surface.

use std::ffi::{CStr, c_void};
use std::rc::Rc;
use std::sync::{LazyLock, OnceLock};

use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{AsRawContext, RawContext};
use glutin::error::{ErrorKind, Result as EglResult};
use glutin::prelude::*;

use super::driver::{Driver, Native, attributes, no_driver, not_current};
use crate::error::Result;
use crate::platform::backend::Backend;

/// A device, and its display once that has been opened.
type DeviceAndDisplay = (Device, OnceLock<EglResult<Display>>);

/// GPUs first, then Mesa's software renderer. Displays are shared by the whole process and
/// never closed, because closing one would end every thread's contexts on it.
static DEVICES: LazyLock<EglResult<Vec<DeviceAndDisplay>>> = LazyLock::new(|| {
    let mut devices: Vec<DeviceAndDisplay> =
        Device::query_devices()?.map(|device| (device, OnceLock::new())).collect();
    devices.sort_by_key(|(device, _)| device.extensions().contains("EGL_MESA_device_software"));
    Ok(devices)
});

pub(super) fn create(backends: &[Backend]) -> Result<Driver> {
    let devices = DEVICES
        .as_ref()
        .map_err(|error| no_driver(backends, format!("EGL did not load ({error})")))?;
    let mut cause = "EGL lists no device".to_owned();
    for (device, display) in devices {
        // SAFETY: no native display is passed, so there is none to outlive.
        let display = display.get_or_init(|| unsafe { Display::with_device(device, None) });
        for &backend in backends {
            let display = display.clone();
            match display.and_then(|display| Surfaceless::new(display, backend)) {
                Ok(native) => return Driver::owning(backend, Rc::new(native)),
                Err(error) => cause = error.to_string(),
            }
        }
    }
    Err(no_driver(backends, cause))
}

struct Surfaceless {
    context: PossiblyCurrentContext,
    display: Display,
}

impl Surfaceless {
    fn new(display: Display, backend: Backend) -> EglResult<Self> {
        let template = ConfigTemplateBuilder::new()
            .with_surface_type(ConfigSurfaceTypes::empty())
            .with_depth_size(0)
            .with_stencil_size(0)
            .with_api(match backend {
                Backend::Gl => Api::OPENGL,
                _ => Api::GLES3,
            });
        // SAFETY: the template names no native window.
        let config = unsafe { display.find_configs(template.build()) }?.next();
        let config = config.ok_or(ErrorKind::BadConfig)?;
        // SAFETY: nor do the attributes.
        let context = unsafe { display.create_context(&config, &attributes(backend).build(None)) }?;
        let context = context.treat_as_possibly_current();
        Ok(Self { context, display })
    }

    /// One call into EGL, where glutin's `is_current` makes two.
    fn is_current(&self) -> bool {
        // SAFETY: `eglGetCurrentContext` has no preconditions.
        let current = unsafe { self.display.egl().GetCurrentContext() };
        self.context.raw_context() == RawContext::Egl(current)
    }
}

impl Native for Surfaceless {
    fn make_current(&self) -> Result<()> {
        if self.is_current() {
            return Ok(());
        }
        self.context.make_current_surfaceless().map_err(not_current)
    }

    fn proc_address(&self, name: &CStr) -> *const c_void {
        self.display.get_proc_address(name)
    }
}

impl Drop for Surfaceless {
    fn drop(&mut self) {
        // EGL frees a context only once it is no longer current.
        if self.is_current() {
            _ = self.context.make_not_current_in_place();
        }
    }
}
