//! A program's uniforms: their names and their present values.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::uniform::{Uniform, UniformSet};
use crate::error::{Error, Result, fail};
use crate::glsl::{self, Scalar, Type, Usage};
use crate::gpu::resource::ownership::{Owned, TextureId};
use crate::gpu::resource::sampler::SamplerId;

/// Four times what any device gives a program.
const MAX_WORDS: usize = 1 << 18;

/// A texture, and the sampler object that overrides its own options.
#[derive(Clone)]
pub struct SampledTexture {
    pub texture: Owned<TextureId>,
    pub sampler: Option<SamplerId>,
}

/// Built from the source's declarations, so that optimised-out uniforms are checked like the
/// rest, and so that it does not depend on a context that may be lost.
pub struct Uniforms {
    /// In the order of `glsl::Program::uniforms`.
    pub list: Vec<Uniform>,
    by_name: FxHashMap<Box<str>, usize>,
    /// The numbers of every data uniform, as bits. A family's lie together, and arrays come last.
    pub words: Vec<u32>,
    /// Where in `words` the arrays start. They change less often, so draws copy them separately.
    pub arrays_start: usize,
    /// One for each element of each sampler uniform.
    pub textures: Vec<Option<SampledTexture>>,
    /// What has changed since the program's last draw was recorded.
    pub changed: UniformSet,
}

/// A program's words as they were at one draw.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    /// Starts with the words before `arrays_start`.
    pub non_arrays: &'a [u32],
    /// Starts with the rest.
    pub arrays: &'a [u32],
    pub arrays_start: usize,
}

impl<'a> Values<'a> {
    /// A part of `Uniforms::words` that lies wholly before or after `arrays_start`.
    #[inline]
    pub fn get(self, range: Range<usize>) -> &'a [u32] {
        match range.start.checked_sub(self.arrays_start) {
            Some(start) => &self.arrays[start..start + range.len()],
            None => &self.non_arrays[range],
        }
    }
}

impl Uniforms {
    pub fn new(declared: &[glsl::Uniform], usage: &Usage) -> Result<Self> {
        let unplaced = |declared: &glsl::Uniform| Uniform {
            name: declared.name.as_str().into(),
            ty: declared.ty,
            range: 0..0,
            bit: 0,
            is_set: declared.initial.is_some(),
        };
        let list: Vec<_> = declared.iter().map(unplaced).collect();
        let mut uniforms = Self {
            by_name: list.iter().map(|uniform| uniform.name.clone()).zip(0..).collect(),
            list,
            words: Vec::new(),
            arrays_start: 0,
            textures: Vec::new(),
            changed: 0,
        };
        for arrays in [false, true] {
            uniforms.arrays_start = uniforms.words.len();
            let families = usage.families.iter().filter(|it| it.dimensions.is_empty() != arrays);
            for &index in families.flat_map(|family| &family.members) {
                let glsl::Uniform { ty, array_len, initial, .. } = &declared[index];
                let range =
                    uniforms.allocate(index, array_len.unwrap_or(1).saturating_mul(ty.words()))?;
                if let Some(initial) = initial {
                    uniforms.words[range].copy_from_slice(initial);
                }
            }
        }
        Ok(uniforms)
    }

    /// Gives a uniform the next `len` words or textures.
    fn allocate(&mut self, index: usize, len: usize) -> Result<Range<usize>> {
        let uniform = &mut self.list[index];
        let start = if uniform.ty.is_sampler() { self.textures.len() } else { self.words.len() };
        if len > MAX_WORDS - start {
            fail!(Limit, "With `{}`, the shader's uniforms are past 1 MiB.", uniform.name);
        }
        uniform.range = start..start + len;
        if uniform.ty.is_sampler() {
            self.textures.resize(start + len, None);
        } else {
            self.words.resize(start + len, 0);
        }
        Ok(uniform.range.clone())
    }

    /// Appends a uniform like `other` that no program reads, and returns its index.
    #[cfg(all(feature = "hot-reload", not(target_arch = "wasm32")))]
    pub fn add_unused(&mut self, other: &Uniform) -> Result<usize> {
        let index = self.list.len();
        self.by_name.insert(other.name.clone(), index);
        self.list.push(Uniform { name: other.name.clone(), range: 0..0, bit: 0, ..*other });
        self.allocate(index, other.range.len())?;
        Ok(index)
    }

    /// The uniform and the element that a name such as `u_color` or `u_weights[2]` means.
    #[inline]
    pub fn find(&self, name: &str) -> Option<(usize, usize)> {
        if let Some(&index) = self.by_name.get(name) {
            return Some((index, 0));
        }
        self.find_element(name)
    }

    fn find_element(&self, name: &str) -> Option<(usize, usize)> {
        let (array, element) = name.strip_suffix(']')?.rsplit_once('[')?;
        Some((*self.by_name.get(array)?, element.parse().ok()?))
    }

    /// Sets numbers, from element `first` of a uniform on.
    // Inlined for each type of value, so that it compares and copies a known number of words.
    #[inline(always)]
    pub fn set_words(&mut self, index: usize, first: usize, ty: Type, words: &[u32]) -> Result<()> {
        let uniform = &mut self.list[index];
        uniform.check_type(ty, words.len())?;
        let stored = &mut self.words[uniform.place(first, words.len())?];
        // With no early exit, the comparison of a matrix is a few vector instructions.
        let difference = stored.iter().zip(words).fold(0, |bits, (old, new)| bits | (old ^ new));
        if difference != 0 {
            self.changed |= uniform.bit;
            stored.copy_from_slice(words);
            if let Type::Data { scalar: Scalar::Bool, .. } = uniform.ty {
                stored.iter_mut().for_each(|word| *word = u32::from(*word != 0));
            }
        }
        uniform.is_set |= !words.is_empty();
        Ok(())
    }

    /// Puts a texture that fits a sampler uniform in one of its places among `textures`.
    #[inline]
    pub fn set_texture(
        &mut self,
        index: usize,
        slot: usize,
        texture: &Owned<TextureId>,
        sampler: Option<SamplerId>,
    ) {
        let uniform = &mut self.list[index];
        let stored = &mut self.textures[slot];
        if stored.as_ref().is_none_or(|old| old.texture.id != texture.id || old.sampler != sampler)
        {
            self.changed |= uniform.bit;
            *stored = Some(SampledTexture { texture: texture.clone(), sampler });
        }
        uniform.is_set = true;
    }

    #[cold]
    pub fn unknown(&self, name: &str, blocks: &[glsl::Block]) -> Error {
        let is_member = |uniform: &&Uniform| {
            uniform.name.strip_prefix(name).is_some_and(|rest| rest.starts_with(['.', '[']))
        };
        let message = if blocks.iter().any(|block| block.name == name) {
            format!("`{name}` is a uniform block; pass it a `&Buffer`.")
        } else if let Some(member) = self.list.iter().find(is_member) {
            format!("`{name}` is a struct; set its members, such as `{}`.", member.name)
        } else {
            let mut declared: Vec<&str> = self.list.iter().map(|uniform| &*uniform.name).collect();
            for block in blocks {
                declared.push(&block.name);
            }
            unknown_name("uniform", name, &declared)
        };
        Error::UnknownUniform(message)
    }
}

/// Says that a name is not declared, and which one may have been meant.
pub fn unknown_name(what: &str, name: &str, declared: &[&str]) -> String {
    const MAX_LISTED: usize = 12;
    // The edit distance takes time in proportion to the name's length.
    let name: String = name.chars().take(256).collect();
    let lowercase = name.to_ascii_lowercase();
    let distance = |other: &str| strsim::osa_distance(&lowercase, &other.to_ascii_lowercase());
    let hint = match declared.iter().min_by_key(|other| distance(other)) {
        None => "it declares none.".into(),
        Some(near) if distance(near) <= near.len() / 2 => format!("did you mean `{near}`?"),
        Some(_) if declared.len() <= MAX_LISTED => {
            format!("it declares `{}`.", declared.join("`, `"))
        }
        Some(near) => format!("the nearest is `{near}`."),
    };
    format!("Shader has no {what} `{name}`; {hint}")
}
