//! Setting a shader's inputs without disturbing the draws that are already queued.

use super::program::shape_of;
use super::value::{Collected, Kind};
use super::{ProgramEntry, unknown_name};
use crate::error::{Error, Result, fail};
use crate::glsl::{Scalar, Type};
use crate::gpu::device::Device;
use crate::gpu::handle::ProgramId;
use crate::gpu::{Buffer, Context, MergeBreak, Texture};

impl Device {
    pub(super) fn set_uniform(
        &mut self,
        context: &Context,
        id: ProgramId,
        name: &str,
        kind: Kind,
        value: &Collected,
    ) -> Result<()> {
        if let Kind::Data(ty) = kind {
            return self.set_words(id, name, ty, &value.words);
        }
        let program = &self.programs[id];
        let Some((index, first)) = program.uniforms.find(name) else {
            return match (kind, program.source.blocks().iter().position(|it| it.name == name)) {
                (Kind::Buffer, Some(block)) => self.set_block(context, id, block, &value.buffers),
                _ => Err(program.uniforms.unknown(name, program.source.blocks())),
            };
        };
        match kind {
            Kind::Texture => self.set_textures(context, id, index, first, &value.textures),
            _ => Err(program.uniforms.list[index].mistyped("a buffer, which is for a block")),
        }
    }

    /// Inlined for each type of value, so that it compares and copies a known number of words.
    #[inline(always)]
    pub(super) fn set_words(
        &mut self,
        id: ProgramId,
        name: &str,
        ty: Type,
        words: &[u32],
    ) -> Result<()> {
        let program = &mut self.programs[id];
        let Some((index, first)) = program.uniforms.find(name) else {
            return Err(program.uniforms.unknown(name, program.source.blocks()));
        };
        let uniform = &program.uniforms.list[index];
        uniform.check_type(ty, words.len())?;
        let stored = &mut program.uniforms.words[uniform.place(first, words.len())?];
        let alters_run = self.queue.continues(id)
            && !self.queue.varies(uniform)
            && uniform.active
            && stored != words;
        stored.copy_from_slice(words);
        if let Type::Data { scalar: Scalar::Bool, .. } = uniform.ty {
            stored.iter_mut().for_each(|word| *word = u32::from(*word != 0));
        }
        let (ends_run, was_set) = (alters_run && !self.queue.vary(program, uniform), uniform.set);
        if !was_set && !words.is_empty() {
            self.note_set(id, index)?;
        }
        if ends_run { self.end_run(MergeBreak::Uniform) } else { Ok(()) }
    }

    #[cold]
    fn note_set(&mut self, id: ProgramId, index: usize) -> Result<()> {
        // Waiting draws need the initialiser's value, which only GL holds.
        if self.programs[id].uniforms.list[index].has_initializer && self.queue.uses(id) {
            self.flush(MergeBreak::Uniform)?;
        }
        self.programs[id].uniforms.list[index].set = true;
        Ok(())
    }

    fn set_textures(
        &mut self,
        context: &Context,
        id: ProgramId,
        index: usize,
        first: usize,
        textures: &[Texture],
    ) -> Result<()> {
        let uniforms = &self.programs[id].uniforms;
        let uniform = &uniforms.list[index];
        let Type::Sampler { .. } = uniform.ty else {
            return Err(uniform.mistyped("a texture"));
        };
        let place = uniform.place(first, textures.len())?;
        let mut same = true;
        for (texture, old) in textures.iter().zip(&uniforms.textures[place.clone()]) {
            let new = texture.handle.within(context, "texture")?.id;
            uniform.check_texture(&self.textures[new], false)?;
            same &= old.as_ref().is_some_and(|old| old.id == new);
        }
        if !same && uniform.active && self.queue.continues(id) {
            self.end_run(MergeBreak::Binding)?;
        }
        let uniforms = &mut self.programs[id].uniforms;
        for (texture, slot) in textures.iter().zip(place) {
            let texture = texture.handle.within(context, "texture")?;
            if !std::mem::replace(&mut uniforms.list[index].set, true) {
                uniforms.fill_family(index, texture);
            }
            uniforms.textures[slot] = Some(texture.clone());
        }
        Ok(())
    }

    fn set_block(
        &mut self,
        context: &Context,
        id: ProgramId,
        index: usize,
        buffers: &[Buffer],
    ) -> Result<()> {
        let [buffer] = buffers else {
            fail!(Uniform, "A uniform block takes one buffer, not {}.", buffers.len());
        };
        let buffer = buffer.handle.within(context, "buffer")?;
        let program = &self.programs[id];
        program.check_block(index, self.buffers[buffer.id].len)?;
        if program.blocks[index].buffer.as_ref().is_none_or(|old| old.id != buffer.id) {
            self.flush_program(id)?;
            self.programs[id].blocks[index].buffer = Some(buffer.clone());
        }
        Ok(())
    }

    pub(super) fn set_constant(
        &mut self,
        id: ProgramId,
        name: &str,
        kind: Kind,
        words: &[u32],
    ) -> Result<()> {
        let program = &self.programs[id];
        let index = program.find_attribute(name)?;
        let declared = &program.source.attributes()[index];
        let (scalar, columns, rows) = shape_of(declared);
        let fits = match columns {
            1 => (1..=4).contains(&words.len()),
            _ => columns <= 4 && words.len() == (columns * rows) as usize,
        };
        if !fits || !matches!(kind, Kind::Data(Type::Data { scalar: given, .. }) if given == scalar)
        {
            fail!(Mesh, "Attribute `{name}` is {}; give it a value of that type.", declared.ty);
        }
        // As in GL, what is not given is 0, 0, 0, 1.
        let one = if scalar == Scalar::Float { 1f32.to_bits() } else { 1 };
        let mut constant = [[0, 0, 0, one]; 4];
        for (column, given) in constant.iter_mut().zip(words.chunks(words.len() / columns as usize))
        {
            column[..given.len()].copy_from_slice(given);
        }
        if program.attributes[index].constant != Some(constant) {
            self.flush_program(id)?;
            self.programs[id].attributes[index].constant = Some(constant);
        }
        Ok(())
    }

    fn flush_program(&mut self, id: ProgramId) -> Result<()> {
        if self.queue.uses(id) { self.flush(MergeBreak::Binding) } else { Ok(()) }
    }
}

impl ProgramEntry {
    pub(super) fn find_attribute(&self, name: &str) -> Result<usize> {
        let names = self.source.attributes().iter().map(|attribute| &*attribute.name);
        let index = names.clone().position(|declared| declared == name);
        index.ok_or_else(|| Error::Mesh(unknown_name("attribute", name, names)))
    }
}
