//! On the desktop, each peer has an OpenGL 3.3 context from EGL.

use bench_common::egl::EglContext;
use mini3d::Result;
use mini3d::glow::{self, HasContext};

pub const GLSL_VERSION: &str = "#version 330 core\n";

/// A context that mini3d has no part in. It is current when new.
pub struct RawContext {
    pub gl: glow::Context,
    pub egl: EglContext,
}

impl RawContext {
    pub fn new() -> Result<Self> {
        let egl = EglContext::new()?;
        let gl = unsafe { glow::Context::from_loader_function(|name| egl.proc_address(name)) };
        Ok(Self { gl, egl })
    }

    pub fn make_current(&self) -> Result<()> {
        self.egl.make_current()
    }

    pub fn renderer(&self) -> String {
        let string = |parameter| unsafe { self.gl.get_parameter_string(parameter) };
        format!("{}, {}", string(glow::RENDERER), string(glow::VERSION))
    }
}
