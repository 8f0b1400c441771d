//! Setting a program's blocks, constants and captures, and checking that it has what it reads.

use super::entry::{BlockSource, ProgramEntry, shape_of};
use super::uniform::BINDINGS_BIT;
use super::uniforms::unknown_name;
use crate::error::{Error, Result, fail};
use crate::glsl::{Scalar, Type};
use crate::gpu::backend::Gl;
use crate::gpu::resource::table::Resource;
use crate::platform::warn;

impl ProgramEntry {
    /// The uniform and the element that a name means.
    #[inline]
    pub fn find_uniform(&self, name: &str) -> Result<(usize, usize)> {
        self.uniforms.find(name).ok_or_else(|| self.uniforms.unknown(name, self.source.blocks()))
    }

    pub fn find_attribute(&self, name: &str) -> Result<usize> {
        let attributes = self.source.attributes();
        let declared: Vec<&str> = attributes.iter().map(|attribute| &*attribute.name).collect();
        let index = declared.iter().position(|&declared| declared == name);
        index.ok_or_else(|| Error::UnknownAttribute(unknown_name("attribute", name, &declared)))
    }

    /// `buffer_len` is the length of the source's whole buffer.
    pub fn set_block(&mut self, name: &str, source: BlockSource, buffer_len: usize) -> Result<()> {
        let Some(index) = self.source.blocks().iter().position(|block| block.name == name) else {
            let (uniform, _) = self.find_uniform(name)?;
            return Err(self.uniforms.list[uniform].mistyped("a buffer, which is for a block"));
        };
        self.check_block(index, &source, buffer_len)?;
        let place = |source: &BlockSource| (source.buffer.id, source.offset);
        let block = &mut self.blocks[index];
        if block.source.as_ref().map(place) != Some(place(&source)) {
            self.uniforms.changed |= BINDINGS_BIT;
        }
        block.source = Some(source);
        Ok(())
    }

    /// Refuses a source that is too short for its block.
    pub fn check_block(&self, index: usize, source: &BlockSource, buffer_len: usize) -> Result<()> {
        let len = buffer_len.saturating_sub(source.offset).min(source.len.unwrap_or(usize::MAX));
        match self.blocks[index].active {
            Some((_, size)) if len < size => fail!(
                Uniform,
                "Uniform block `{}` takes {size} bytes, but the buffer has {len}. In the std140 \
                 layout, a vec3, each array element and the block itself are padded to 16 bytes.",
                self.source.blocks()[index].name
            ),
            _ => Ok(()),
        }
    }

    /// Gives an attribute a value of type `ty`, or of no number type if that is `None`.
    pub fn set_constant(&mut self, name: &str, ty: Option<Type>, words: &[u32]) -> Result<()> {
        let index = self.find_attribute(name)?;
        let declared = &self.source.attributes()[index];
        let (scalar, columns, rows) = shape_of(declared);
        let fits = match columns {
            1 => (1..=4).contains(&words.len()),
            _ => columns <= 4 && words.len() == (columns * rows) as usize,
        };
        if !fits || !matches!(ty, Some(Type::Data { scalar: given, .. }) if given == scalar) {
            fail!(
                AttributeType,
                "Attribute `{name}` is {}; give it a value of that type.",
                declared.ty
            );
        }
        // As in GL, what is not given is 0, 0, 0, 1.
        let one = if scalar == Scalar::Float { 1f32.to_bits() } else { 1 };
        let mut constant = [[0, 0, 0, one]; 4];
        let given_columns = words.chunks(words.len() / columns as usize);
        for (column, given) in constant.iter_mut().zip(given_columns) {
            column[..given.len()].copy_from_slice(given);
        }
        if self.attributes[index].constant.replace(constant) != Some(constant) {
            self.uniforms.changed |= BINDINGS_BIT;
            self.constants_version += 1;
        }
        Ok(())
    }

    /// Links the program again, to capture these outputs. On an error, nothing has changed.
    pub fn link_capturing(&mut self, gl: &mut Gl, names: &[&str]) -> Result<()> {
        let varyings = self.source.varyings();
        let declared: Vec<&str> = varyings.iter().map(|varying| &*varying.name).collect();
        let mut captured = Vec::new();
        for name in names {
            let Some(index) = declared.iter().position(|declared| declared == name) else {
                return Err(Error::Shader(unknown_name("vertex output", name, &declared)));
            };
            captured.push(index);
        }
        let before = std::mem::replace(&mut self.captured, captured);
        // Captured vertices are mostly points.
        self.writes_point_size = true;
        let linked = self.create(gl, &());
        if linked.is_err() {
            self.captured = before;
        }
        linked
    }

    /// Refuses a matrix or sampler that is always read and was never set, and warns of the rest.
    pub fn check_uniforms_set(&self) -> Result<()> {
        let mut unset = Vec::new();
        for family in &self.usage.families {
            let members = family.members.iter().map(|&index| &self.uniforms.list[index]);
            // Zero is a fair value for a number or a vector, but never for a matrix or a sampler.
            let is_required = !matches!(family.ty, Type::Data { columns: 1, .. });
            let partly_set = members.clone().any(|uniform| uniform.is_set);
            // An array of lights is often filled only as far as it is used.
            if partly_set && !is_required {
                continue;
            }
            for uniform in members.filter(|uniform| uniform.bit != 0 && !uniform.is_set) {
                let (name, ty) = (&uniform.name, uniform.ty);
                if is_required && family.always_read && !partly_set {
                    fail!(
                        UnsetUniform,
                        "Uniform `{name}`, a {ty}, was never set; call `set_uniform` first."
                    );
                }
                unset.push(format!("`{name}`"));
            }
        }
        for unit in self.units.iter().filter(|unit| self.uniforms.textures[unit.slot].is_none()) {
            let array = &self.uniforms.list[unit.uniform];
            if array.is_set {
                unset.push(format!("`{}[{}]`", array.name, unit.slot - array.range.start));
            }
        }
        if !unset.is_empty() {
            warn(&format!(
                "Drawing with uniforms that were never set, so are zero or black: {}.",
                unset.join(", ")
            ));
        }
        Ok(())
    }
}
