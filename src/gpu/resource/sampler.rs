//! Sampler objects, which override a texture's own options for sampling.

use glow::HasContext;

use super::table::Resource;
use super::texture::TextureOptions;
use crate::error::Result;
use crate::gpu::backend::Gl;

slotmap::new_key_type! {
    pub struct SamplerId;
}

pub struct SamplerEntry {
    pub object: Option<glow::Sampler>,
    /// With every `Auto` decided.
    pub options: TextureOptions,
}

impl Resource for SamplerEntry {
    type Parts = ();

    fn create(&mut self, gl: &mut Gl, _: &()) -> Result<()> {
        // SAFETY: the context is current.
        self.object = gl.created(unsafe { gl.create_sampler() })?;
        if let Some(object) = self.object {
            self.options.for_each_parameter(gl.caps(), |name, value| {
                // SAFETY: the context is current, and the object is its own.
                unsafe { gl.sampler_parameter_i32(object, name, value) }
            });
        }
        Ok(())
    }

    fn delete(&mut self, gl: &Gl) {
        if let Some(object) = self.object.take() {
            // SAFETY: the context is current, and the object is its own.
            unsafe { gl.delete_sampler(object) }
        }
    }

    fn forget(&mut self) {
        self.object = None;
    }

    fn exists(&self) -> bool {
        self.object.is_some()
    }
}
