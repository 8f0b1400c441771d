//! Joining a shader's attributes to a mesh's, and caching the result in GL.

use glow::HasContext;
use rustc_hash::FxHashMap;

use super::{Draw, Inputs};
use crate::error::{Result, fail};
use crate::geometry::{Attrib, AttribType, VertexSemantic};
use crate::glsl::{self, Scalar, Type};
use crate::gpu::device::Device;
use crate::gpu::gl::Gl;
use crate::gpu::handle::{BufferId, ProgramId};
use crate::gpu::shader::{ProgramEntry, shape_of};

/// The vertex arrays of one mesh, by their inputs and the shader's variant.
#[derive(Default)]
pub(in crate::gpu) struct VertexArrays(FxHashMap<(Inputs, Option<usize>), VertexArray>);

#[derive(Clone, Copy)]
pub(super) struct VertexArray {
    pub object: Option<glow::VertexArray>,
    /// The locations of the attributes that take their constant, a bit each.
    pub constants: u32,
}

/// Where an attribute reads from. A mesh, its instances and merged uniforms all come down to these.
struct Pointer {
    location: u32,
    columns: u32,
    /// Whether the shader reads integers.
    integer: bool,
    buffer: BufferId,
    stride: usize,
    divisor: u32,
    attrib: Attrib,
}

impl VertexArrays {
    fn delete_where(&mut self, gl: &Gl, doomed: impl Fn(&Inputs) -> bool) {
        for (_, vertex_array) in self.0.extract_if(|key, _| doomed(&key.0)) {
            // SAFETY: the context is current, and the object is its own.
            vertex_array.object.inspect(|&object| unsafe { gl.delete_vertex_array(object) });
        }
    }

    pub fn delete_all(&mut self, gl: &Gl) {
        self.delete_where(gl, |_| true);
    }
}

impl Device {
    #[inline]
    pub(super) fn vertex_array(
        &mut self,
        draw: &Draw,
        variant: Option<usize>,
    ) -> Result<VertexArray> {
        match self.buffers[draw.vertices].vertex_arrays.0.get(&(draw.inputs, variant)) {
            Some(&vertex_array) => Ok(vertex_array),
            None => self.add_vertex_array(draw, variant),
        }
    }

    #[cold]
    fn add_vertex_array(&mut self, draw: &Draw, variant: Option<usize>) -> Result<VertexArray> {
        self.gl.driver.make_current()?;
        let program = &self.programs[draw.inputs.program];
        let (mut pointers, constants) =
            self.match_attributes(program, draw.vertices, &draw.inputs)?;
        if let Some(variant) = variant {
            pointers.extend(merged_pointers(program, variant, self.queue.stream));
        }

        let gl = &mut self.gl;
        // SAFETY: the context is current.
        let object = gl.created(unsafe { gl.create_vertex_array() })?;
        gl.set_vertex_array(object);
        pointers.iter().for_each(|pointer| pointer.set(gl, self.buffers[pointer.buffer].object));
        if let Some(indices) = draw.inputs.indices {
            // SAFETY: the context is current, and the buffer is its own.
            unsafe { gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, self.buffers[indices].object) };
        }
        for (buffer, _) in draw.inputs.streams() {
            self.buffers[buffer].feeds_others = true;
        }
        let vertex_array = VertexArray { object, constants };
        self.buffers[draw.vertices].vertex_arrays.0.insert((draw.inputs, variant), vertex_array);
        Ok(vertex_array)
    }

    /// The pointers for the attributes that the meshes have, and the locations of the rest.
    fn match_attributes(
        &self,
        program: &ProgramEntry,
        vertices: BufferId,
        inputs: &Inputs,
    ) -> Result<(Vec<Pointer>, u32)> {
        let streams = [(vertices, 0)].into_iter().chain(inputs.streams());
        let (mut pointers, mut constants) = (Vec::new(), 0);
        for (attribute, declared) in program.attributes.iter().zip(program.source.attributes()) {
            let Some(location) = attribute.location else {
                continue;
            };
            let find = |wanted: &dyn Fn(VertexSemantic) -> bool| {
                streams.clone().find_map(|(buffer, divisor)| {
                    let mut attribs = self.buffers[buffer].format.attribs().iter();
                    Some((buffer, divisor, *attribs.find(|attrib| wanted(attrib.semantic))?))
                })
            };
            let name = &declared.name;
            let semantic = attribute.semantic(name);
            let by_name =
                find(&|it| matches!(it, VertexSemantic::Custom(custom) if custom == name));
            let found = by_name.filter(|_| attribute.mapped.is_none());
            match found.or_else(|| find(&|it| Some(it) == semantic)) {
                Some((buffer, divisor, attrib)) => {
                    check_fit(declared, attrib)?;
                    let (scalar, columns, _) = shape_of(declared);
                    let (integer, stride) =
                        (scalar != Scalar::Float, self.buffers[buffer].format.stride());
                    pointers.push(Pointer {
                        location,
                        columns,
                        integer,
                        buffer,
                        stride,
                        divisor,
                        attrib,
                    });
                }
                None if attribute.constant.is_some() && location < 32 => constants |= 1 << location,
                None => fail!(
                    Mesh,
                    "The shader reads attribute `{name}` from {}, but the mesh has only {}. Add it \
                     to the mesh, choose another with `map_attribute_semantic`, or give it a \
                     constant with `set_attribute`.",
                    semantic
                        .map_or(format!("Custom({name:?})"), |semantic| format!("{semantic:?}")),
                    streams
                        .map(|it| self.buffers[it.0].format.summary())
                        .collect::<Vec<_>>()
                        .join(" and ")
                ),
            }
        }
        Ok((pointers, constants))
    }

    /// Whether every mesh that has been drawn with a shader could be drawn with `edited`.
    #[cfg(all(feature = "hot-reload", not(target_arch = "wasm32")))]
    pub fn check_meshes_fit(&self, id: ProgramId, edited: &ProgramEntry) -> Result<()> {
        for (vertices, buffer) in &self.buffers {
            for (inputs, _) in buffer.vertex_arrays.0.keys().filter(|key| key.0.program == id) {
                self.match_attributes(edited, vertices, inputs)?;
            }
        }
        Ok(())
    }

    pub fn forget_vertex_arrays_of_program(&mut self, id: ProgramId) {
        self.forget_vertex_arrays(|inputs| inputs.program == id);
    }

    pub fn forget_vertex_arrays_of_buffer(&mut self, id: BufferId) {
        self.buffers[id].vertex_arrays.delete_all(&self.gl);
        if self.buffers[id].feeds_others {
            self.forget_vertex_arrays(|inputs| inputs.streams().any(|it| it.0 == id));
        }
    }

    fn forget_vertex_arrays(&mut self, doomed: impl Fn(&Inputs) -> bool) {
        self.buffers.values_mut().for_each(|it| it.vertex_arrays.delete_where(&self.gl, &doomed));
        self.gl.forget_objects();
    }
}

fn check_fit(declared: &glsl::Variable, attrib: Attrib) -> Result<()> {
    use AttribType::{I8, I16, I32, U8, U16, U32};
    let (name, ty, (scalar, columns, rows)) = (&declared.name, declared.ty, shape_of(declared));
    let Attrib { semantic, components, .. } = attrib;
    if if columns == 1 { components > 4 } else { components != columns * rows } {
        fail!(Mesh, "Attribute `{name}` is {ty}, but {semantic:?} has {components} components.");
    }
    match (scalar, attrib.ty) {
        (Scalar::Float, _) | (Scalar::Int, I8 | I16 | I32) | (Scalar::Uint, U8 | U16 | U32) => {
            Ok(())
        }
        (_, stored) => fail!(
            Mesh,
            "Attribute `{name}` is {ty}, but {semantic:?} is stored as {stored:?}; `int` takes I8, \
             I16 or I32, and `uint` U8, U16 or U32."
        ),
    }
}

/// The pointers into the rows of a merged draw.
fn merged_pointers(program: &ProgramEntry, variant: usize, buffer: BufferId) -> Vec<Pointer> {
    let variant = &program.variants[variant];
    let uniforms = program.uniforms_in(variant.varying);
    let stride = uniforms.clone().map(|uniform| 4 * uniform.width()).sum();
    let mut end = 0;
    let pointers = uniforms.zip(&variant.merged).filter_map(|(uniform, merged)| {
        let Type::Data { scalar, columns, .. } = uniform.ty else {
            return None;
        };
        let ty = match scalar {
            Scalar::Float => AttribType::F32,
            Scalar::Uint => AttribType::U32,
            Scalar::Int | Scalar::Bool => AttribType::I32,
        };
        let components = uniform.width() as u32;
        let attrib = Attrib { semantic: VertexSemantic::Custom(""), components, ty, offset: end };
        end += attrib.bytes();
        let (location, integer) = (merged.location, scalar != Scalar::Float);
        Some(Pointer {
            location,
            columns: columns.into(),
            integer,
            buffer,
            stride,
            divisor: 1,
            attrib,
        })
    });
    pointers.collect()
}

impl Pointer {
    fn set(&self, gl: &Gl, buffer: Option<glow::Buffer>) {
        let Attrib { components, ty, offset, .. } = self.attrib;
        let normalized = ty != ty.stored() && ty != AttribType::F16;
        let gl_type = match ty.stored() {
            _ if ty == AttribType::F16 => glow::HALF_FLOAT,
            AttribType::I8 => glow::BYTE,
            AttribType::U8 => glow::UNSIGNED_BYTE,
            AttribType::I16 => glow::SHORT,
            AttribType::U16 => glow::UNSIGNED_SHORT,
            AttribType::I32 => glow::INT,
            AttribType::U32 => glow::UNSIGNED_INT,
            _ => glow::FLOAT,
        };
        let (rows, stride) = ((components / self.columns) as i32, self.stride as i32);
        // SAFETY: the context is current, the vertex array is bound, and each column lies inside
        // the stride. A mesh with no buffer has no vertices, so it is never drawn.
        unsafe {
            gl.bind_buffer(glow::ARRAY_BUFFER, buffer);
            for column in 0..self.columns {
                let at = self.location + column;
                let offset = offset as i32 + column as i32 * rows * ty.bytes() as i32;
                gl.enable_vertex_attrib_array(at);
                gl.vertex_attrib_divisor(at, self.divisor);
                match self.integer {
                    true => gl.vertex_attrib_pointer_i32(at, rows, gl_type, stride, offset),
                    false => {
                        gl.vertex_attrib_pointer_f32(at, rows, gl_type, normalized, stride, offset)
                    }
                }
            }
        }
    }
}
