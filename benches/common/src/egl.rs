//! An OpenGL 3.3 context with no window, for the contenders that cannot make their own.

use std::error::Error as StdError;
use std::ffi::{CString, c_void};

use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use mini3d::{Error, Result};

pub struct EglContext(PossiblyCurrentContext);

impl EglContext {
    /// Creates a context on the first device that EGL lists, and makes it current.
    pub fn new() -> Result<Self> {
        create_context().map(Self).map_err(Error::Other)
    }

    pub fn is_current(&self) -> bool {
        self.0.is_current()
    }

    pub fn make_current(&self) -> Result<()> {
        if self.is_current() {
            return Ok(());
        }
        self.0.make_current_surfaceless().map_err(Error::other)
    }

    /// The address of a GL function, or null.
    pub fn proc_address(&self, name: &str) -> *const c_void {
        let name = CString::new(name).expect("GL's names contain no NUL");
        self.0.display().get_proc_address(&name)
    }
}

fn create_context() -> Result<PossiblyCurrentContext, Box<dyn StdError + Send + Sync>> {
    let device = Device::query_devices()?.next().ok_or("EGL lists no device")?;
    let template = ConfigTemplateBuilder::new()
        .with_surface_type(ConfigSurfaceTypes::empty())
        .with_api(Api::OPENGL)
        .build();
    let api = ContextApi::OpenGl(Some(Version::new(3, 3)));
    let attributes = ContextAttributesBuilder::new().with_context_api(api).build(None);
    // SAFETY: these calls are unsafe for the native handles that they may be given, and get none.
    unsafe {
        let display = Display::with_device(&device, None)?;
        let config = display.find_configs(template)?.next().ok_or("EGL has no OpenGL config")?;
        Ok(display.create_context(&config, &attributes)?.make_current_surfaceless()?)
    }
}
