//! All that a shader is: its source, what the user has set, and the GL program made from it.

use std::panic::Location;

use glow::HasContext;

use super::linked::{Linked, locate};
use super::uniform::{OVERFLOW_BIT, UniformSet};
use super::uniforms::Uniforms;
use crate::error::{Result, fail};
use crate::geometry::VertexSemantic;
use crate::glsl::{self, Edits, Scalar, Stage, Type, Usage};
use crate::gpu::backend::{Gl, LinkFailure, PendingLink};
use crate::gpu::resource::ownership::{BufferId, Owned};
use crate::gpu::resource::table::Resource;

pub struct ProgramEntry {
    pub source: glsl::Program,
    /// The line of Rust that made it from strings.
    pub origin: Option<&'static Location<'static>>,
    pub usage: Usage,
    pub uniforms: Uniforms,
    /// In the order of `source.attributes()`.
    pub attributes: Vec<Attribute>,
    /// How often a constant attribute has changed.
    pub constants_version: u64,
    /// In the order of `source.blocks()`.
    pub blocks: Vec<Block>,
    /// The varyings that transform feedback writes, as indices into `source.varyings()`.
    pub captured: Vec<usize>,
    /// Whether the vertex stage writes `gl_PointSize`. A default is added only for drawing points,
    /// since on Direct3D it costs a geometry shader.
    pub writes_point_size: bool,
    /// `None` while the context is lost.
    pub linked: Option<Linked>,
    /// What each texture unit is for.
    pub units: Vec<Unit>,
    /// Which bits of a `UniformSet` stand for what.
    pub bits: UniformBits,
    /// Whether the uniforms that must be set have been.
    pub is_ready: bool,
    #[cfg(all(feature = "hot-reload", not(target_arch = "wasm32")))]
    pub watch: Option<super::watch::Watch>,
}

#[derive(Clone, Default)]
pub struct Attribute {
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
pub struct Block {
    pub source: Option<BlockSource>,
    /// Its binding point and its size in bytes. `None` if the program does not read it.
    pub active: Option<(u32, usize)>,
}

/// The bytes that a uniform block reads.
#[derive(Clone)]
pub struct BlockSource {
    pub buffer: Owned<BufferId>,
    pub offset: usize,
    /// `None` for all that follows.
    pub len: Option<usize>,
}

/// One element of a sampler uniform that the program reads.
#[derive(Clone, Copy)]
pub struct Unit {
    /// An index into `uniforms.list`.
    pub uniform: usize,
    /// An index into `uniforms.textures`.
    pub slot: usize,
}

/// The meaning of each bit that a family has been given.
#[derive(Default)]
pub struct UniformBits {
    /// The index into `usage.families` for each bit, lowest first.
    pub families: Vec<usize>,
    pub non_arrays: UniformSet,
    pub arrays: UniformSet,
    pub samplers: UniformSet,
    /// Those that can differ between the draws of a merged batch.
    pub mergeable: UniformSet,
}

/// The kind of number, the columns and the rows of an attribute, varying or output.
pub fn shape_of(variable: &glsl::Variable) -> (Scalar, u32, u32) {
    let len = variable.array_len.unwrap_or(1).min(1 << 16) as u32;
    match variable.ty {
        Type::Data { scalar, columns, rows } => (scalar, u32::from(columns) * len, rows.into()),
        Type::Sampler { scalar, .. } => (scalar, 0, 0),
    }
}

impl ProgramEntry {
    pub fn new(source: glsl::Program) -> Result<Self> {
        let usage = Usage::of(&source);
        Ok(Self {
            uniforms: Uniforms::new(source.uniforms(), &usage)?,
            attributes: vec![Attribute::default(); source.attributes().len()],
            constants_version: 0,
            blocks: vec![Block::default(); source.blocks().len()],
            writes_point_size: source.mentions(Stage::Vertex, "gl_PointSize"),
            source,
            origin: None,
            usage,
            captured: Vec::new(),
            linked: None,
            units: Vec::new(),
            bits: UniformBits::default(),
            is_ready: false,
            #[cfg(all(feature = "hot-reload", not(target_arch = "wasm32")))]
            watch: None,
        })
    }

    /// Hands the driver the program with these changes to its stages. With `same_locations`, it
    /// can use the present program's vertex arrays.
    pub fn start_link(
        &self,
        gl: &Gl,
        mut edits: [Edits; 2],
        captured: &[&str],
        same_locations: bool,
    ) -> Result<Option<PendingLink>> {
        if self.writes_point_size {
            edits[Stage::Vertex as usize].setup.push_str("gl_PointSize = 1.0;");
        }
        let source = |stage| self.source.translate(stage, gl.dialect(), &edits[stage as usize]);
        let mut locations = Vec::new();
        if same_locations {
            for (declared, attribute) in self.source.attributes().iter().zip(&self.attributes) {
                if let Some(location) = attribute.location {
                    locations.push((&*declared.gl_name, location));
                }
            }
        }
        PendingLink::start(gl, &source, captured, &locations)
    }

    /// Readies a variant of this program for drawing, with the same units and binding points.
    pub fn prepare_variant(&self, gl: &mut Gl, object: glow::Program) -> Linked {
        self.bind_inputs(gl, object, locate(gl, object, &self.source))
    }

    /// Points a GL program's samplers and blocks at this shader's units and binding points.
    fn bind_inputs(
        &self,
        gl: &mut Gl,
        object: glow::Program,
        locations: Vec<Option<glow::UniformLocation>>,
    ) -> Linked {
        gl.set_program(Some(object));
        // SAFETY: the context is current, and the program is in use.
        unsafe {
            let mut first = 0;
            for elements in self.units.chunk_by(|a, b| a.uniform == b.uniform) {
                let units: Vec<i32> = (first..).take(elements.len()).collect();
                if let Some(location) = &locations[elements[0].uniform] {
                    gl.uniform_1_i32_slice(Some(location), &units);
                }
                first += elements.len() as i32;
            }
            for (block, declared) in self.blocks.iter().zip(self.source.blocks()) {
                let index = gl.get_uniform_block_index(object, &declared.gl_name);
                if let Some((index, (binding, _))) = index.zip(block.active) {
                    gl.uniform_block_binding(object, index, binding);
                }
            }
        }
        Linked::new(object, locations, &self.uniforms)
    }

    /// The elements of sampler uniforms that the program reads.
    fn find_units(
        &self,
        gl: &Gl,
        object: glow::Program,
        active: impl Fn(usize) -> bool,
    ) -> Vec<Unit> {
        let mut units = Vec::new();
        for (uniform, declared) in self.source.uniforms().iter().enumerate() {
            if !declared.ty.is_sampler() || !active(uniform) {
                continue;
            }
            for (element, slot) in self.uniforms.list[uniform].range.clone().enumerate() {
                // A driver may drop the end of an array that is never read.
                let name = format!("{}[{element}]", declared.gl_name);
                // SAFETY: the context is current, and the program is linked.
                if element > 0 && unsafe { gl.get_uniform_location(object, &name) }.is_none() {
                    break;
                }
                units.push(Unit { uniform, slot });
            }
        }
        units
    }

    /// The size of each block that the program reads.
    fn block_sizes(&self, gl: &Gl, object: glow::Program) -> Vec<Option<usize>> {
        // SAFETY: the context is current, and the program is linked.
        let size = |block: &glsl::Block| unsafe {
            let index = gl.get_uniform_block_index(object, &block.gl_name)?;
            let name = glow::UNIFORM_BLOCK_DATA_SIZE;
            let size = gl.get_active_uniform_block_parameter_i32(object, index, name) as usize;
            // Drivers differ in whether they count the padding that std140 puts at the end.
            Some(size.next_multiple_of(16))
        };
        self.source.blocks().iter().map(size).collect()
    }

    /// Gives a bit to each family that has an active member.
    fn assign_bits(&mut self, active: impl Fn(usize) -> bool) {
        self.bits = UniformBits::default();
        for (index, family) in self.usage.families.iter().enumerate() {
            let mut bit = 0;
            if family.members.iter().any(|&member| active(member)) {
                bit = (1 << self.bits.families.len()).min(OVERFLOW_BIT);
                if bit != OVERFLOW_BIT {
                    self.bits.families.push(index);
                    self.bits.mergeable |= if family.mergeable { bit } else { 0 };
                }
            }
            match family.ty {
                Type::Sampler { .. } => self.bits.samplers |= bit,
                _ if family.dimensions.is_empty() => self.bits.non_arrays |= bit,
                _ => self.bits.arrays |= bit,
            }
            for &member in &family.members {
                self.uniforms.list[member].bit = if active(member) { bit } else { 0 };
            }
        }
    }

    /// The bytes that transform feedback writes for each vertex.
    pub fn captured_stride(&self) -> u64 {
        let shapes = self.captured.iter().map(|&index| shape_of(&self.source.varyings()[index]));
        shapes.map(|(_, columns, rows)| u64::from(4 * columns * rows)).sum()
    }
}

impl Resource for ProgramEntry {
    type Parts = ();

    /// Links the program, in place of any earlier one. On an error, nothing has changed.
    fn create(&mut self, gl: &mut Gl, _: &()) -> Result<()> {
        let varyings = self.source.varyings();
        let captured: Vec<&str> = self.captured.iter().map(|&at| &*varyings[at].gl_name).collect();
        let link = self.start_link(gl, Default::default(), &captured, false)?;
        let object = match link.map(|link| link.finish(gl)) {
            Some(Ok(Some(object))) => object,
            None | Some(Ok(None)) => return Ok(()),
            Some(Err(LinkFailure::Link(log))) => return Err(self.source.link_error(&log)),
            Some(Err(LinkFailure::Compile(stage, log))) => {
                return Err(self.source.compile_error(stage, gl.dialect(), &log));
            }
        };
        let locations = locate(gl, object, &self.source);
        let active = |uniform: usize| locations[uniform].is_some();
        let units = self.find_units(gl, object, active);
        let block_sizes = self.block_sizes(gl, object);
        let limits = [
            ("samplers", units.len(), gl.caps().max_samplers),
            ("uniform blocks", block_sizes.iter().flatten().count(), gl.caps().max_uniform_blocks),
        ];
        let exceeded = limits.into_iter().find(|&(_, count, limit)| count > limit as usize);
        if let Some((what, count, limit)) = exceeded {
            // SAFETY: the context is current, and the object is its own.
            unsafe { gl.delete_program(object) };
            fail!(Limit, "The shader has {count} {what}, and this device's limit is {limit}.");
        }

        self.delete(gl);
        gl.forget_objects();
        self.units = units;
        let mut bindings = 0..;
        for (block, size) in self.blocks.iter_mut().zip(block_sizes) {
            block.active = size.and_then(|size| Some((bindings.next()?, size)));
        }
        for (attribute, declared) in self.attributes.iter_mut().zip(self.source.attributes()) {
            // SAFETY: the context is current, and the program is linked.
            attribute.location = unsafe { gl.get_attrib_location(object, &declared.gl_name) };
        }
        self.assign_bits(active);
        self.linked = Some(self.bind_inputs(gl, object, locations));
        Ok(())
    }

    fn delete(&mut self, gl: &Gl) {
        if let Some(linked) = self.linked.take() {
            linked.delete(gl);
        }
    }

    fn forget(&mut self) {
        self.linked = None;
    }

    fn exists(&self) -> bool {
        self.linked.is_some()
    }
}
