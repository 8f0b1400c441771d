//! Carrying a shader's settings over to its edited version.

use super::entry::ProgramEntry;
use super::uniform::Uniform;
use super::uniforms::Uniforms;
use crate::error::{Result, fail};

impl ProgramEntry {
    /// Takes over all that the user had set on the shader before it was edited.
    pub fn inherit(&mut self, old: &Self) -> Result<()> {
        for (index, uniform) in old.uniforms.list.iter().enumerate() {
            // A value that only an initialiser gave is the edit's to change.
            if uniform.is_set && !old.holds_initial_value(index) {
                self.inherit_uniform(uniform, &old.uniforms)?;
            }
        }
        for (attribute, declared) in old.attributes.iter().zip(old.source.attributes()) {
            let mut attributes = self.source.attributes().iter();
            if let Some(index) = attributes.position(|new| new.name == declared.name) {
                self.attributes[index] = attribute.clone();
            }
        }
        for (block, declared) in old.blocks.iter().zip(old.source.blocks()) {
            let mut blocks = self.source.blocks().iter();
            if let Some(index) = blocks.position(|new| new.name == declared.name) {
                self.blocks[index] = block.clone();
            }
        }
        Ok(())
    }

    fn holds_initial_value(&self, uniform: usize) -> bool {
        let declared = self.source.uniforms().get(uniform);
        let initial = declared.and_then(|declared| declared.initial.as_deref());
        let range = self.uniforms.list[uniform].range.clone();
        initial.is_some_and(|initial| *initial == self.uniforms.words[range])
    }

    /// Copies the value of `old`, which is one of `old_uniforms`.
    fn inherit_uniform(&mut self, old: &Uniform, old_uniforms: &Uniforms) -> Result<()> {
        let index = match self.uniforms.find(&old.name) {
            Some((index, _)) => index,
            // The program goes on setting a uniform that the edit removed, so it stays, unused.
            None => self.uniforms.add_unused(old)?,
        };
        let new = &mut self.uniforms.list[index];
        if new.ty != old.ty || new.range.len() < old.range.len() {
            fail!(
                Shader,
                "The edit makes `{}` {}, but the running program sets it as {}.",
                old.name,
                new.declared(),
                old.declared()
            );
        }
        new.is_set = true;
        let from = old.range.clone();
        let to = new.range.start..new.range.start + from.len();
        if old.ty.is_sampler() {
            self.uniforms.textures[to].clone_from_slice(&old_uniforms.textures[from]);
        } else {
            self.uniforms.words[to].copy_from_slice(&old_uniforms.words[from]);
        }
        Ok(())
    }
}
