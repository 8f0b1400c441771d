//! Carrying a shader's settings over to its edited version.

use super::entry::ProgramEntry;
use crate::error::{Result, fail};
use crate::glsl::{self, Type};

impl ProgramEntry {
    /// Takes over all that the user has set on the shader before its edit.
    pub fn inherit(&mut self, old: &Self) -> Result<()> {
        for (place, was) in old.uniforms.list.iter().enumerate().filter(|it| it.1.is_set) {
            // A value that only an initialiser gave is the edit's to change.
            let initial = old.source.uniforms().get(place).and_then(|it| it.initial.as_deref());
            if initial.is_some_and(|initial| *initial == old.uniforms.words[was.range.clone()]) {
                continue;
            }
            let index = self.uniforms.find(&was.name).map(|found| found.0);
            // The program goes on setting a uniform that the edit removed, so it stays, unused.
            let index = index.map_or_else(|| self.uniforms.add_unused(was), Ok)?;
            let now = &mut self.uniforms.list[index];
            if now.ty != was.ty || now.range.len() < was.range.len() {
                let (name, from, to) = (&was.name, was.declared(), now.declared());
                fail!(
                    Shader,
                    "The edit makes `{name}` {to}, but the running program sets it as {from}."
                );
            }
            now.is_set = true;
            let place = now.range.start..now.range.start + was.range.len();
            if let Type::Data { .. } = was.ty {
                self.uniforms.words[place].copy_from_slice(&old.uniforms.words[was.range.clone()]);
            } else {
                let textures = &old.uniforms.textures[was.range.clone()];
                self.uniforms.textures[place].clone_from_slice(textures);
            }
        }
        for (was, declared) in old.attributes.iter().zip(old.source.attributes()) {
            let same = |it: &glsl::Variable| it.name == declared.name;
            if let Some(index) = self.source.attributes().iter().position(same) {
                self.attributes[index] = was.clone();
            }
        }
        for (was, declared) in old.blocks.iter().zip(old.source.blocks()) {
            if let Some(index) = self.source.blocks().iter().position(|it| it.name == declared.name)
            {
                self.blocks[index] = was.clone();
            }
        }
        Ok(())
    }
}
