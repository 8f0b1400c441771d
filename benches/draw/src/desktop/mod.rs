//! The desktop: a GL 3.3 context from EGL for each contender.

#[cfg(feature = "peers")]
mod glium;
#[cfg(feature = "peers")]
mod miniquad;
#[cfg(feature = "peers")]
mod three_d;

use std::rc::Rc;

use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
use glutin::prelude::*;
use mini3d::glow::{self, HasContext};
use mini3d::{Error, Result};

use crate::draws::Named;
use crate::scene::Scene;

pub const HEADER: &str = "#version 330 core\n";

pub fn print(line: &str) {
    println!("{line}");
}

pub fn peers(scene: &Rc<Scene>) -> Result<Vec<Named>> {
    if !scene.is_simple() {
        return Ok(Vec::new());
    }
    Ok(vec![
        #[cfg(feature = "peers")]
        ("miniquad", Box::new(miniquad::Miniquad::new(scene.clone())?)),
        #[cfg(feature = "peers")]
        ("glium", Box::new(glium::Glium::new(scene.clone())?)),
        #[cfg(feature = "peers")]
        ("three-d", Box::new(three_d::ThreeD::new(scene.clone())?)),
    ])
}

/// A context that mini3d has no part in. It is current when new.
pub struct Plain {
    pub gl: glow::Context,
    context: PossiblyCurrentContext,
}

impl Plain {
    pub fn new() -> Result<Self> {
        Self::on_first_device().map_err(Error::Other)
    }

    fn on_first_device() -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
        let device = Device::query_devices()?.next().ok_or("EGL lists no device")?;
        let template = ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty());
        let api = ContextApi::OpenGl(Some(Version::new(3, 3)));
        let attributes = ContextAttributesBuilder::new().with_context_api(api).build(None);
        unsafe {
            let display = Display::with_device(&device, None)?;
            let config = display.find_configs(template.with_api(Api::OPENGL).build())?.next();
            let config = config.ok_or("EGL has no OpenGL config")?;
            let context =
                display.create_context(&config, &attributes)?.make_current_surfaceless()?;
            let gl =
                glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
            Ok(Self { gl, context })
        }
    }

    pub fn make_current(&self) -> Result<()> {
        if self.context.is_current() {
            return Ok(());
        }
        self.context.make_current_surfaceless().map_err(Error::other)
    }

    pub fn renderer(&self) -> String {
        unsafe {
            [glow::RENDERER, glow::VERSION].map(|it| self.gl.get_parameter_string(it)).join(", ")
        }
    }

    #[cfg(feature = "peers")]
    fn function(&self, name: &str) -> *const std::ffi::c_void {
        let name = std::ffi::CString::new(name).expect("GL's names have no NUL");
        glutin::display::GetGlDisplay::display(&self.context).get_proc_address(&name)
    }
}
