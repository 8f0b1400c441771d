//! Compiling and linking shader text.

use glow::HasContext;

use super::gl::Gl;
use crate::error::Result;
use crate::glsl::{Dialect, Stage};
use crate::platform::Backend;

/// A program that the driver may still be working on.
pub struct PendingLink {
    program: glow::Program,
    shaders: Vec<(Stage, glow::Shader)>,
}

/// Why the driver refused a program, in its own words.
pub enum LinkFailure {
    Compile(Stage, String),
    Link(String),
}

impl Gl<'_> {
    /// The GLSL that this driver takes.
    pub fn dialect(&self) -> Dialect {
        if self.backend() == Backend::Gl { Dialect::Gl330 } else { Dialect::Es300 }
    }
}

impl PendingLink {
    /// Hands the driver both stages, the varyings that transform feedback is to write, and the
    /// locations that attributes must have.
    /// Gives `None` while the context is lost.
    pub fn start(
        gl: &Gl,
        source: &dyn Fn(Stage) -> String,
        captured: &[&str],
        locations: &[(&str, u32)],
    ) -> Result<Option<Self>> {
        let stages =
            [(Stage::Vertex, glow::VERTEX_SHADER), (Stage::Fragment, glow::FRAGMENT_SHADER)];
        // SAFETY: the context is current, and every object is one that it has just made.
        unsafe {
            let Some(program) = gl.created(gl.create_program())? else {
                return Ok(None);
            };
            let mut shaders = Vec::new();
            for (stage, kind) in stages {
                if let Ok(shader) = gl.create_shader(kind) {
                    gl.shader_source(shader, &source(stage));
                    gl.compile_shader(shader);
                    gl.attach_shader(program, shader);
                    shaders.push((stage, shader));
                }
            }
            for &(name, location) in locations {
                gl.bind_attrib_location(program, location, name);
            }
            if !captured.is_empty() {
                gl.transform_feedback_varyings(program, captured, glow::INTERLEAVED_ATTRIBS);
            }
            gl.link_program(program);
            Ok(Some(Self { program, shaders }))
        }
    }

    /// Whether the driver is known to be still at work, so that `finish` would wait.
    pub fn is_busy(&self, gl: &Gl) -> bool {
        // SAFETY: the context is current, and has the extension.
        gl.internal_limits().parallel_compile
            && !unsafe { gl.get_program_completion_status(self.program) }
    }

    /// Waits for the program. Gives `None` if the context has been lost.
    pub fn finish(self, gl: &Gl) -> Result<Option<glow::Program>, LinkFailure> {
        // SAFETY: the context is current, and the objects are its own.
        let result = unsafe {
            // Each question waits for the driver, so the stages are asked only after a failure.
            if gl.get_program_link_status(self.program) {
                Ok(Some(self.program))
            } else if gl.is_lost() {
                Ok(None)
            } else {
                Err(self.failure(gl))
            }
        };
        match result {
            Ok(Some(_)) => self.delete_shaders(gl),
            _ => self.cancel(gl),
        }
        result
    }

    /// The log of the first stage that did not compile, or else that of the link.
    fn failure(&self, gl: &Gl) -> LinkFailure {
        // SAFETY: the context is current, and the objects are its own.
        unsafe {
            for &(stage, shader) in &self.shaders {
                if !gl.get_shader_compile_status(shader) {
                    return LinkFailure::Compile(stage, gl.get_shader_info_log(shader));
                }
            }
            LinkFailure::Link(gl.get_program_info_log(self.program))
        }
    }

    pub fn cancel(self, gl: &Gl) {
        self.delete_shaders(gl);
        // SAFETY: the context is current, and the object is its own.
        unsafe { gl.delete_program(self.program) }
    }

    /// GL keeps attached shaders until their program is deleted.
    fn delete_shaders(&self, gl: &Gl) {
        for &(_, shader) in &self.shaders {
            // SAFETY: the context is current, and the object is its own.
            unsafe { gl.delete_shader(shader) }
        }
    }
}
