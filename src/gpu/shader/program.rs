//! All that a shader is: its source, what the user has set, and the GL programs made from it.

use glow::HasContext;

use super::link::{LinkOptions, Linked, link};
use super::{Uniforms, Variant};
use crate::error::{Result, fail};
use crate::geometry::VertexSemantic;
use crate::glsl::{self, Scalar, Type};
use crate::gpu::gl::Gl;
use crate::gpu::handle::{BufferId, Owned};

pub(in crate::gpu) struct ProgramEntry {
    pub source: glsl::Program,
    pub uniforms: Uniforms,
    /// In the order of `source.attributes()`.
    pub attributes: Vec<Attribute>,
    /// In the order of `source.blocks()`.
    pub blocks: Vec<Block>,
    /// The varyings that transform feedback writes, as indices into `source.varyings()`.
    pub captured: Vec<usize>,
    /// The program as the user wrote it. `None` while the context is lost.
    pub plain: Option<Linked>,
    pub variants: Vec<Variant>,
    /// The uniform behind each `Uniform::bit`.
    pub mergeable: Vec<usize>,
    /// The attribute locations that `plain` leaves unused, a bit each.
    pub free_locations: u32,
    /// Whether all of `mergeable` fit in those, which is usual and saves counting for each draw.
    pub room_for_all: bool,
    /// What each texture unit is for: an index into `uniforms.list`, and one into its `textures`.
    pub units: Vec<(usize, usize)>,
    /// Whether the uniforms that must be set have been.
    pub ready: bool,
    #[cfg(all(feature = "hot-reload", not(target_arch = "wasm32")))]
    pub(super) watch: Option<super::reload::Watch>,
}

#[derive(Clone, Default)]
pub(in crate::gpu) struct Attribute {
    /// What `map_attribute_semantic` said.
    pub mapped: Option<VertexSemantic>,
    /// The value for meshes that lack it, column by column.
    pub constant: Option<[[u32; 4]; 4]>,
    /// `None` if the program does not read it.
    pub location: Option<u32>,
}

impl Attribute {
    /// What it has been mapped to, or else what its name usually means.
    pub fn semantic(&self, name: &str) -> Option<VertexSemantic> {
        self.mapped.or_else(|| VertexSemantic::usual_for(name))
    }
}

#[derive(Clone, Default)]
pub(in crate::gpu) struct Block {
    pub buffer: Option<Owned<BufferId>>,
    /// Its binding point and its size in bytes. `None` if the program does not read it.
    pub active: Option<(u32, usize)>,
}

/// The kind of number, the columns and the rows of an attribute, varying or output.
pub(in crate::gpu) fn shape_of(variable: &glsl::Variable) -> (Scalar, u32, u32) {
    let len = variable.array_len.unwrap_or(1).min(1 << 16) as u32;
    match variable.ty {
        Type::Data { scalar, columns, rows } => (scalar, u32::from(columns) * len, rows.into()),
        Type::Sampler { scalar, .. } => (scalar, 0, 0),
    }
}

impl ProgramEntry {
    pub fn new(source: glsl::Program) -> Result<Self> {
        Ok(Self {
            uniforms: Uniforms::new(source.uniforms())?,
            attributes: vec![Attribute::default(); source.attributes().len()],
            blocks: vec![Block::default(); source.blocks().len()],
            source,
            captured: Vec::new(),
            plain: None,
            variants: Vec::new(),
            mergeable: Vec::new(),
            free_locations: 0,
            room_for_all: false,
            units: Vec::new(),
            ready: false,
            #[cfg(all(feature = "hot-reload", not(target_arch = "wasm32")))]
            watch: None,
        })
    }

    /// Makes the plain program. On an error, nothing has changed.
    pub fn link(&mut self, gl: &mut Gl) -> Result<()> {
        let varyings = self.source.varyings();
        let captured: Vec<&str> = self.captured.iter().map(|&i| &*varyings[i].gl_name).collect();
        let options = LinkOptions { captured: &captured, ..LinkOptions::default() };
        let Some(object) = link(gl, &self.source, &options)? else {
            return Ok(());
        };
        let plain = Linked::new(gl, object, &self.source, &self.uniforms);

        let samplers =
            plain.locations.iter().map(|&(index, _)| (index, &self.uniforms.list[index]));
        let units: Vec<_> = samplers
            .filter(|(_, uniform)| matches!(uniform.ty, Type::Sampler { .. }))
            .flat_map(|(index, uniform)| uniform.range.clone().map(move |slot| (index, slot)))
            .collect();
        // SAFETY: the context is current, and the program is linked.
        let block_sizes: Vec<_> = unsafe {
            let size = |i| {
                gl.get_active_uniform_block_parameter_i32(object, i, glow::UNIFORM_BLOCK_DATA_SIZE)
            };
            let blocks = self.source.blocks().iter();
            blocks
                .map(|block| gl.get_uniform_block_index(object, &block.gl_name).map(size))
                .collect()
        };
        let limits = [
            ("samplers", units.len(), gl.caps.max_samplers),
            ("uniform blocks", block_sizes.iter().flatten().count(), gl.caps.max_uniform_blocks),
        ];
        if let Some((what, count, limit)) = limits.into_iter().find(|it| it.1 > it.2 as usize) {
            plain.delete(gl);
            fail!(Limit, "The shader has {count} {what}, and this device's limit is {limit}.");
        }

        self.delete(gl);
        gl.forget_objects();
        self.forget_objects();
        self.units = units;
        let mut bindings = 0..;
        for (block, size) in self.blocks.iter_mut().zip(block_sizes) {
            // Drivers differ in whether they count the padding that std140 puts at the end.
            block.active = size
                .and_then(|size| Some((bindings.next()?, (size as usize).next_multiple_of(16))));
        }
        self.note_active_uniforms(&plain);
        self.note_attributes(gl, object);
        self.room_for_all = false;
        self.room_for_all = self.has_room_for(self.uniforms.list.iter().map(|it| it.bit).sum());
        self.assign_bindings(gl, &plain);
        self.plain = Some(plain);
        Ok(())
    }

    fn note_active_uniforms(&mut self, plain: &Linked) {
        self.uniforms.list.iter_mut().for_each(|it| (it.active, it.bit) = (false, 0));
        self.mergeable.clear();
        for &(index, _) in &plain.locations {
            let uniform = &mut self.uniforms.list[index];
            uniform.active = true;
            if false && self.mergeable.len() < 64 {
                uniform.bit = 1 << self.mergeable.len();
                self.mergeable.push(index);
            }
        }
    }

    fn note_attributes(&mut self, gl: &Gl, object: glow::Program) {
        self.free_locations = u32::MAX >> (32 - gl.caps.max_attributes);
        for (attribute, declared) in self.attributes.iter_mut().zip(self.source.attributes()) {
            // SAFETY: the context is current, and the program is linked.
            attribute.location = unsafe { gl.get_attrib_location(object, &declared.gl_name) };
            let (_, columns, _) = shape_of(declared);
            // On ES, even an attribute that is never read keeps the location that it declares.
            let first = attribute.location.or(declared.location);
            for location in first.iter().flat_map(|&first| first..first + columns) {
                self.free_locations &= !1u32.checked_shl(location).unwrap_or(0);
            }
        }
    }

    /// Points a GL program's samplers and blocks at this shader's units and binding points.
    pub(super) fn assign_bindings(&self, gl: &mut Gl, linked: &Linked) {
        gl.set_program(Some(linked.object));
        // SAFETY: the context is current, and the program is in use.
        unsafe {
            for (index, location) in &linked.locations {
                let units = (0..).zip(&self.units).filter(|(_, unit)| unit.0 == *index);
                let units: Vec<i32> = units.map(|(unit, _)| unit).collect();
                if !units.is_empty() {
                    gl.uniform_1_i32_slice(Some(location), &units);
                }
            }
            for (block, declared) in self.blocks.iter().zip(self.source.blocks()) {
                let index = gl.get_uniform_block_index(linked.object, &declared.gl_name);
                if let Some((index, (binding, _))) = index.zip(block.active) {
                    gl.uniform_block_binding(linked.object, index, binding);
                }
            }
        }
    }

    /// Refuses a buffer that is not the size of its block.
    pub fn check_block(&self, index: usize, len: usize) -> Result<()> {
        match self.blocks[index].active {
            Some((_, size)) if size != len => fail!(
                Uniform,
                "Uniform block `{}` takes {size} bytes, but the buffer has {len}. In the std140 \
                 layout, a vec3, each array element and the block itself are padded to 16 bytes.",
                self.source.blocks()[index].name
            ),
            _ => Ok(()),
        }
    }

    /// The bytes that transform feedback writes for each vertex.
    pub fn captured_stride(&self) -> u64 {
        let shapes = self.captured.iter().map(|&index| shape_of(&self.source.varyings()[index]));
        shapes.map(|(_, columns, rows)| u64::from(4 * columns * rows)).sum()
    }

    pub fn forget_objects(&mut self) {
        self.plain = None;
        self.variants.clear();
    }

    pub fn delete(&self, gl: &Gl) {
        let variants = self.variants.iter().filter_map(|variant| variant.linked.as_ref());
        self.plain.iter().chain(variants).for_each(|linked| linked.delete(gl));
    }
}
