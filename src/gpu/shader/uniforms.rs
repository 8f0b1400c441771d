//! A shader's uniforms: their names, their values, and the checks on setting them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::unknown_name;
use crate::error::{Error, Result, fail};
use crate::glsl::{self, Scalar, Type};
use crate::gpu::handle::{Owned, TextureId};
use crate::gpu::texture::TextureEntry;
use crate::platform::warn;

/// Four times what any device gives a program.
const MAX_WORDS: usize = 1 << 18;

/// Built from the source's declarations, so that optimised-out uniforms are checked like the
/// rest, and so that it does not depend on a context that may be lost.
pub(in crate::gpu) struct Uniforms {
    pub list: Vec<Uniform>,
    by_name: FxHashMap<Box<str>, usize>,
    /// The numbers of every data uniform, as bits.
    pub words: Vec<u32>,
    /// One for each element of each sampler uniform.
    pub textures: Vec<Option<Owned<TextureId>>>,
}

pub(in crate::gpu) struct Uniform {
    pub name: Box<str>,
    pub ty: Type,
    /// Its place in `words`, or for a sampler in `textures`.
    pub range: Range<usize>,
    /// Whether the linked program reads it.
    pub active: bool,
    /// Its bit in sets of uniforms that vary per instance; zero if it cannot.
    pub bit: u64,
    pub set: bool,
    /// Whether its declaration gives it a value, which GL holds until it is set.
    pub has_initializer: bool,
    /// The first uniform whose name differs only in indices: `lights[0].map` for `lights[2].map`.
    family: usize,
}

impl Uniform {
    /// The words or textures in one element.
    #[inline]
    pub fn width(&self) -> usize {
        match self.ty {
            Type::Data { columns, rows, .. } => usize::from(columns * rows),
            Type::Sampler { .. } => 1,
        }
    }

    /// The type as it was declared.
    pub fn declared(&self) -> String {
        match self.range.len() / self.width() {
            1 => self.ty.to_string(),
            len => format!("{}[{len}]", self.ty),
        }
    }

    /// Refuses a value of another type. Flat numbers fit any shape that they fill.
    #[inline]
    pub fn check_type(&self, given: Type, words: usize) -> Result<()> {
        if given == self.ty { Ok(()) } else { self.check_conversion(given, words) }
    }

    fn check_conversion(&self, given: Type, words: usize) -> Result<()> {
        let advice = match (self.ty, given) {
            (
                Type::Data { scalar, columns, rows },
                Type::Data { scalar: from, columns: c, rows: r },
            ) => {
                let flat = (c, r) == (1, 1);
                // WebGL code sets a bool from an integer, and an int from a bool.
                let converts = scalar == from
                    || [scalar, from].contains(&Scalar::Bool)
                        && ![scalar, from].contains(&Scalar::Float);
                match converts {
                    true if (c, r) == (columns, rows) => return Ok(()),
                    true if flat && words.is_multiple_of(self.width()) => return Ok(()),
                    false if scalar == Scalar::Float => "; use `f32` numbers, such as 1.0",
                    false if scalar == Scalar::Uint => "; use `u32` numbers",
                    false if scalar == Scalar::Int => "; use `i32` numbers",
                    _ => "",
                }
            }
            _ => "; pass the `&Texture` itself, and the library picks the unit",
        };
        let given = match given {
            Type::Data { columns: 1, rows: 1, .. } if words > 1 => format!("{given}[{words}]"),
            _ => given.to_string(),
        };
        Err(self.mistyped(&format!("{given}{advice}")))
    }

    /// Refuses a texture that this sampler would read as black. A texture's `compare` option can
    /// change until it is drawn with, so that is held against it only when `drawing`.
    #[inline]
    pub fn check_texture(&self, texture: &TextureEntry, drawing: bool) -> Result<()> {
        let Type::Sampler { shape, scalar, shadow } = self.ty else {
            return Ok(());
        };
        let (kind, format) = (texture.kind, texture.format);
        if (shape, scalar) != (kind.shape(), format.shader_scalar()) {
            let needed = Type::Sampler {
                shape: kind.shape(),
                scalar: format.shader_scalar(),
                shadow: false,
            };
            return Err(self.mistyped(&format!("a {kind:?} of {format:?}, which needs a {needed}")));
        }
        match (shadow, texture.options.compare) {
            (true, None) if drawing => Err(self.mistyped(
                "a texture that does not compare; use a depth format and set `TextureOptions::compare`",
            )),
            (false, Some(_)) if drawing => Err(self.mistyped(
                "a texture that compares; use a shadow sampler, or unset `TextureOptions::compare`",
            )),
            _ => Ok(()),
        }
    }

    #[cold]
    pub fn mistyped(&self, given: &str) -> Error {
        Error::Uniform(format!(
            "Uniform `{}` is {}, but was given {given}.",
            self.name,
            self.declared()
        ))
    }

    /// Where `count` words or textures go, from element `first` on.
    #[inline]
    pub fn place(&self, first: usize, count: usize) -> Result<Range<usize>> {
        let start = first.saturating_mul(self.width()).saturating_add(self.range.start);
        if start >= self.range.end || count > self.range.end - start {
            return Err(self.overrun(first, count));
        }
        Ok(start..start + count)
    }

    #[cold]
    fn overrun(&self, first: usize, count: usize) -> Error {
        self.mistyped(&format!("{} of them, starting at index {first}", count / self.width()))
    }
}

impl Uniforms {
    pub fn new(declared: &[glsl::Uniform]) -> Result<Self> {
        let (mut list, mut families) = (Vec::new(), FxHashMap::default());
        let (mut words, mut textures) = (0usize, 0usize);
        for (index, declared) in declared.iter().enumerate() {
            let family: String = declared.name.split(['[', ']']).step_by(2).collect();
            let mut uniform = Uniform {
                name: declared.name.as_str().into(),
                ty: declared.ty,
                range: 0..0,
                active: false,
                bit: 0,
                set: false,
                has_initializer: declared.has_initializer,
                family: *families.entry(family).or_insert(index),
            };
            let end = if let Type::Data { .. } = declared.ty { &mut words } else { &mut textures };
            let size = declared.array_len.unwrap_or(1).saturating_mul(uniform.width());
            if size > MAX_WORDS - *end {
                fail!(Limit, "With `{}`, the shader's uniforms are past 1 MiB.", declared.name);
            }
            uniform.range = *end..*end + size;
            *end += size;
            list.push(uniform);
        }
        Ok(Self {
            by_name: list.iter().map(|uniform| uniform.name.clone()).zip(0..).collect(),
            list,
            words: vec![0; words],
            textures: vec![None; textures],
        })
    }

    /// Appends a uniform like `other` that no program reads, and returns its index.
    #[cfg(all(feature = "hot-reload", not(target_arch = "wasm32")))]
    pub fn add_unused(&mut self, other: &Uniform) -> usize {
        let (index, len) = (self.list.len(), other.range.len());
        let end = if let Type::Data { .. } = other.ty {
            self.words.resize(self.words.len() + len, 0);
            self.words.len()
        } else {
            self.textures.resize(self.textures.len() + len, None);
            self.textures.len()
        };
        let (name, range) = (other.name.clone(), end - len..end);
        self.by_name.insert(name.clone(), index);
        self.list.push(Uniform { name, range, active: false, bit: 0, family: index, ..*other });
        index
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

    #[cold]
    pub fn unknown(&self, name: &str, blocks: &[glsl::Block]) -> Error {
        let is_member = |it: &&Uniform| {
            it.name.strip_prefix(name).is_some_and(|rest| rest.starts_with(['.', '[']))
        };
        Error::Uniform(match self.list.iter().find(is_member) {
            _ if blocks.iter().any(|block| block.name == name) => {
                format!("`{name}` is a uniform block; pass it a `&Buffer`.")
            }
            Some(member) => {
                format!("`{name}` is a struct; set its members, such as `{}`.", member.name)
            }
            None => {
                let names = self.list.iter().map(|uniform| &*uniform.name);
                unknown_name("uniform", name, names.chain(blocks.iter().map(|block| &*block.name)))
            }
        })
    }

    /// Gives a texture to the elements of a sampler's family that have none, since WebGL wants
    /// one of the right kind behind each, whether or not the shader gets to it.
    pub fn fill_family(&mut self, index: usize, texture: &Owned<TextureId>) {
        let family = self.list[index].family;
        for member in self.list.iter().filter(|member| member.family == family) {
            for slot in &mut self.textures[member.range.clone()] {
                slot.get_or_insert_with(|| texture.clone());
            }
        }
    }

    /// Refuses to draw with a matrix or a sampler that was never set, and mentions other uniforms.
    pub fn check_set(&self) -> Result<()> {
        let mut given = vec![false; self.list.len()];
        for uniform in &self.list {
            given[uniform.family] |= uniform.set || uniform.has_initializer;
        }
        let mut zeros = Vec::new();
        for uniform in self.list.iter().filter(|it| it.active && !given[it.family]) {
            let (name, ty) = (&uniform.name, uniform.ty);
            if !matches!(ty, Type::Data { columns: 1, .. }) {
                fail!(
                    Uniform,
                    "Uniform `{name}`, a {ty}, was never set; call `set_uniform` first."
                );
            }
            zeros.push(format!("`{name}`"));
        }
        if !zeros.is_empty() {
            warn(&format!(
                "Drawing with uniforms that were never set, so are zero: {}.",
                zeros.join(", ")
            ));
        }
        Ok(())
    }
}
