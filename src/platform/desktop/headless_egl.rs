//! A context with no display on Linux and the BSDs: an EGL device and no surface.

use std::ffi::{CStr, c_void};
use std::rc::Rc;
use std::sync::{LazyLock, OnceLock};

use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{AsRawContext, RawContext};
use glutin::error::{ErrorKind, Result as EglResult};
use glutin::prelude::*;

use super::driver::{
    Driver, NativeContext, context_attributes, make_current_error, no_driver_error,
};
use crate::error::Result;
use crate::platform::backend::Backend;

/// A GPU or a software renderer.
struct EglDevice {
    device: Device,
    /// It is opened at its first use.
    display: OnceLock<EglResult<Display>>,
}

impl EglDevice {
    fn display(&self) -> EglResult<Display> {
        // SAFETY: no native display is passed, so there is none to outlive.
        self.display.get_or_init(|| unsafe { Display::with_device(&self.device, None) }).clone()
    }
}

/// GPUs first, then Mesa's software renderer. Displays are shared by the whole process and
/// never closed, because closing one would end every thread's contexts on it.
static DEVICES: LazyLock<EglResult<Vec<EglDevice>>> = LazyLock::new(|| {
    let mut devices: Vec<Device> = Device::query_devices()?.collect();
    devices.sort_by_key(|device| device.extensions().contains("EGL_MESA_device_software"));
    Ok(devices.into_iter().map(|device| EglDevice { device, display: OnceLock::new() }).collect())
});

pub(super) fn create(backends: &[Backend]) -> Result<Driver> {
    let devices = DEVICES
        .as_ref()
        .map_err(|error| no_driver_error(backends, format!("EGL did not load ({error})")))?;
    let mut cause = "EGL lists no device".to_owned();
    for device in devices {
        for &backend in backends {
            match Surfaceless::new(device, backend) {
                Ok(native) => return Driver::owned(backend, Rc::new(native)),
                Err(error) => cause = error.to_string(),
            }
        }
    }
    Err(no_driver_error(backends, cause))
}

struct Surfaceless {
    context: PossiblyCurrentContext,
    display: Display,
}

impl Surfaceless {
    fn new(device: &EglDevice, backend: Backend) -> EglResult<Self> {
        let display = device.display()?;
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
        let attributes = context_attributes(backend).build(None);
        // SAFETY: the attributes name no native window.
        let context = unsafe { display.create_context(&config, &attributes) }?;
        let context = context.treat_as_possibly_current();
        Ok(Self { context, display })
    }

    /// This makes one call into EGL, where glutin's `is_current` makes two.
    fn is_current(&self) -> bool {
        // SAFETY: `eglGetCurrentContext` has no preconditions.
        let current = unsafe { self.display.egl().GetCurrentContext() };
        self.context.raw_context() == RawContext::Egl(current)
    }
}

impl NativeContext for Surfaceless {
    fn make_current(&self) -> Result<()> {
        if self.is_current() {
            return Ok(());
        }
        self.context.make_current_surfaceless().map_err(make_current_error)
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
