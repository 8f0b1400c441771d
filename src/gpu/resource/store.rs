//! All resources of one context, and the work that involves several kinds.

use glam::Vec4;

use super::buffer::BufferEntry;
use super::framebuffer::{ClearOptions, FramebufferEntry};
use super::ownership::{
    AnyId, BufferId, ExtraId, FramebufferId, Owned, ProgramId, TextureId, Unowned,
};
use super::program::ProgramEntry;
use super::sampler::{SamplerEntry, SamplerId};
use super::table::{Extra, Table};
use super::texture::{TextureEntry, TextureOptions};
use crate::error::Result;
use crate::gpu::backend::Gl;

#[derive(Default)]
pub struct Resources {
    pub buffers: Table<BufferId, BufferEntry>,
    pub textures: Table<TextureId, TextureEntry>,
    /// One for each set of options that has been asked for, kept for good. There are few.
    pub samplers: Table<SamplerId, SamplerEntry>,
    pub programs: Table<ProgramId, ProgramEntry>,
    pub framebuffers: Table<FramebufferId, FramebufferEntry>,
    pub extras: Table<ExtraId, Box<dyn Extra>>,
    pub unowned: Unowned,
    /// Whether something other than a program failed to come back when a lost context did.
    pub is_incomplete: bool,
    /// The render target that was drawn to last. If it is multisampled, its textures lag behind.
    last_written: Option<FramebufferId>,
}

impl Resources {
    pub fn add_texture(
        &mut self,
        gl: &mut Gl,
        mut texture: TextureEntry,
        pixels: Option<&[u8]>,
    ) -> Result<Owned<TextureId>> {
        let created = texture.create_with(gl, pixels);
        // It is owned even after an error, so that dropping it deletes what was made.
        let owned = self.unowned.claim(self.textures.insert(texture), AnyId::Texture);
        created.map(|()| owned)
    }

    pub fn add_framebuffer(
        &mut self,
        gl: &mut Gl,
        framebuffer: FramebufferEntry,
    ) -> Result<Owned<FramebufferId>> {
        for image in framebuffer.images() {
            let texture = &mut self.textures[image.texture.id];
            texture.is_tracked = false;
            texture.prepare_level(gl, image.level)?;
        }
        let id = self.framebuffers.add(framebuffer, gl, &self.textures)?;
        Ok(self.unowned.claim(id, AnyId::Framebuffer))
    }

    pub fn add_extra(&mut self, gl: &mut Gl, extra: impl Extra) -> Result<Owned<ExtraId>> {
        let id = self.extras.add(Box::new(extra), gl, &())?;
        Ok(self.unowned.claim(id, AnyId::Extra))
    }

    /// The extra resource that `add_extra` made of a `T`.
    pub fn extra<T: Extra>(&mut self, id: ExtraId) -> &mut T {
        let extra: &mut dyn std::any::Any = &mut *self.extras[id];
        extra.downcast_mut().expect("a handle knows the kind of its resource")
    }

    /// The sampler object with these resolved options.
    pub fn sampler(&mut self, gl: &mut Gl, options: TextureOptions) -> Result<SamplerId> {
        match self.samplers.iter().find(|(_, sampler)| sampler.options == options) {
            Some((id, _)) => Ok(id),
            None => self.samplers.add(SamplerEntry { object: None, options }, gl, &()),
        }
    }

    /// How a texture is sampled through a sampler object, or through none.
    #[inline]
    pub fn options_of(&self, texture: TextureId, sampler: Option<SamplerId>) -> &TextureOptions {
        match sampler {
            Some(sampler) => &self.samplers[sampler].options,
            None => &self.textures[texture].options,
        }
    }

    pub fn delete(&mut self, gl: &mut Gl, id: AnyId) {
        match id {
            AnyId::Buffer(id) => self.buffers.delete(id, gl),
            AnyId::Texture(id) => self.textures.delete(id, gl),
            AnyId::Extra(id) => self.extras.delete(id, gl),
            AnyId::Program(id) => {
                // GL keeps a program alive for as long as it is in use.
                gl.set_program(None);
                self.programs.delete(id, gl);
            }
            AnyId::Framebuffer(id) => {
                self.last_written.take_if(|last| *last == id);
                self.framebuffers.delete(id, gl);
            }
        }
        gl.forget_objects();
    }

    /// Deletes every GL object, for a context that lives on without the library.
    pub fn delete_objects(&mut self, gl: &Gl) {
        self.buffers.delete_objects(gl);
        self.textures.delete_objects(gl);
        self.samplers.delete_objects(gl);
        self.programs.delete_objects(gl);
        self.framebuffers.delete_objects(gl);
        self.extras.delete_objects(gl);
    }

    /// Makes everything again in a context that has come back empty, and gives the first error.
    pub fn restore(&mut self, gl: &mut Gl) -> Result<()> {
        self.buffers.forget_objects();
        self.textures.forget_objects();
        self.samplers.forget_objects();
        self.programs.forget_objects();
        self.framebuffers.forget_objects();
        self.extras.forget_objects();
        let mut outcome = self.restore_missing(gl);
        // A shader that fails has a mistake in it, so only a draw with it tries it again.
        self.programs.restore(gl, &(), &mut outcome);
        outcome
    }

    /// Makes whatever a restored context lacks, apart from programs, and gives the first error.
    pub fn restore_missing(&mut self, gl: &mut Gl) -> Result<()> {
        let mut outcome = Ok(());
        self.buffers.restore(gl, &(), &mut outcome);
        self.textures.restore(gl, &(), &mut outcome);
        self.samplers.restore(gl, &(), &mut outcome);
        self.framebuffers.restore(gl, &self.textures, &mut outcome);
        self.extras.restore(gl, &(), &mut outcome);
        self.is_incomplete = outcome.is_err();
        outcome
    }

    /// Brings the textures of the target that was drawn to last up to date, unless it is `next`.
    pub fn leave_target(&mut self, gl: &mut Gl, next: FramebufferId) {
        if let Some(last) = self.last_written.take_if(|last| *last != next) {
            self.framebuffers[last].resolve(gl);
        }
    }

    /// Binds a framebuffer to be changed, in the colour attachments whose bits are in `outputs`.
    pub fn bind_for_writing(&mut self, gl: &mut Gl, id: FramebufferId, outputs: u8) -> Result<()> {
        self.leave_target(gl, id);
        self.clear_if_needed(gl, id)?;
        let framebuffer = &mut self.framebuffers[id];
        // Nothing can sample the screen, so it is resolved only to be shown or read.
        self.last_written = (!framebuffer.is_screen).then_some(id);
        for image in framebuffer.images() {
            self.textures[image.texture.id].note_drawn(gl, image.level)?;
        }
        framebuffer.bind_for_writing(gl, outputs);
        Ok(())
    }

    /// Clears a screen that has been shown, as WebGL clears its canvas. This is put off until the
    /// screen is next used, so that a program's own clear can replace it, and so that a frame
    /// without draws shows the picture again.
    pub fn clear_if_needed(&mut self, gl: &mut Gl, id: FramebufferId) -> Result<()> {
        if std::mem::take(&mut self.framebuffers[id].needs_clear) {
            self.bind_for_writing(gl, id, u8::MAX)?;
            gl.set_plain_state(None);
            self.framebuffers[id].clear(gl, ClearOptions::all(Vec4::ZERO));
        }
        Ok(())
    }
}
