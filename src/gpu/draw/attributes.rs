//! Matching a program's attributes to those of meshes.

use glow::HasContext;

use super::command::Sources;
use crate::error::{Error, Result, fail};
use crate::geometry::{Attrib, AttribType, VertexSemantic};
use crate::glsl::{self, Scalar};
use crate::gpu::backend::Gl;
use crate::gpu::resource::{BufferEntry, BufferId, ProgramEntry, Table, shape_of};

/// Where one attribute reads from.
#[derive(Clone, Copy)]
pub struct AttribPointer {
    pub location: u32,
    pub columns: u32,
    /// Whether the shader reads integers.
    pub integer: bool,
    pub buffer: BufferId,
    pub stride: usize,
    pub divisor: u32,
    pub attrib: Attrib,
}

/// A pointer for each attribute that the program reads from a buffer, and the locations of those
/// that take their constant, a bit each.
pub fn match_attributes(
    program: &ProgramEntry,
    sources: &Sources,
    buffers: &Table<BufferId, BufferEntry>,
) -> Result<(Vec<AttribPointer>, u32)> {
    let find = |wanted: &dyn Fn(VertexSemantic) -> bool| {
        sources.streams().find_map(|(buffer, divisor)| {
            let mut attribs = buffers[buffer].format.attribs().iter();
            Some((buffer, divisor, *attribs.find(|attrib| wanted(attrib.semantic))?))
        })
    };
    let mut pointers = Vec::new();
    let mut constants = 0;
    for (attribute, declared) in program.attributes.iter().zip(program.source.attributes()) {
        let Some(location) = attribute.location else {
            continue;
        };
        let name = &declared.name;
        let semantic = attribute.semantic(name);
        let by_name = find(&|it| matches!(it, VertexSemantic::Custom(custom) if custom == name));
        let by_name = by_name.filter(|_| attribute.mapped.is_none());
        match by_name.or_else(|| find(&|it| Some(it) == semantic)) {
            Some((buffer, divisor, attrib)) => {
                check_fit(declared, attrib)?;
                let (scalar, columns, _) = shape_of(declared);
                let integer = scalar != Scalar::Float;
                let stride = buffers[buffer].format.stride();
                pointers.push(AttribPointer {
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
            None => {
                let formats = sources.streams().map(|(buffer, _)| buffers[buffer].format.summary());
                return Err(missing(name, semantic, &formats.collect::<Vec<_>>()));
            }
        }
    }
    Ok((pointers, constants))
}

fn missing(name: &str, semantic: Option<VertexSemantic>, formats: &[String]) -> Error {
    let wanted = semantic.map_or(format!("Custom({name:?})"), |semantic| format!("{semantic:?}"));
    Error::MissingAttribute(format!(
        "The shader reads attribute `{name}` from {wanted}, but the mesh has only {}. Add it to the \
         mesh, choose another with `map_attribute_semantic`, or give it a constant with \
         `set_attribute`.",
        formats.join(" and ")
    ))
}

fn check_fit(declared: &glsl::Variable, attrib: Attrib) -> Result<()> {
    use AttribType::{I8, I16, I32, U8, U16, U32};
    let (name, ty, (scalar, columns, rows)) = (&declared.name, declared.ty, shape_of(declared));
    let Attrib { semantic, components, .. } = attrib;
    let fits = if columns == 1 { components <= 4 } else { components == columns * rows };
    if !fits {
        fail!(
            AttributeType,
            "Attribute `{name}` is {ty}, but {semantic:?} has {components} components."
        );
    }
    match (scalar, attrib.ty) {
        (Scalar::Float, _) | (Scalar::Int, I8 | I16 | I32) | (Scalar::Uint, U8 | U16 | U32) => {
            Ok(())
        }
        (_, stored) => fail!(
            AttributeType,
            "Attribute `{name}` is {ty}, but {semantic:?} is stored as {stored:?}; `int` takes I8, \
             I16 or I32, and `uint` U8, U16 or U32."
        ),
    }
}

impl AttribPointer {
    pub fn set(&self, gl: &Gl, buffer: Option<glow::Buffer>) {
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
        let rows = (components / self.columns) as i32;
        let stride = self.stride as i32;
        // SAFETY: the context is current, the vertex array is bound, and each column lies inside
        // the stride. A mesh with no buffer has no vertices, so it is never drawn.
        unsafe {
            gl.bind_buffer(glow::ARRAY_BUFFER, buffer);
            for column in 0..self.columns {
                let at = self.location + column;
                let offset = offset as i32 + column as i32 * rows * ty.bytes() as i32;
                gl.enable_vertex_attrib_array(at);
                gl.vertex_attrib_divisor(at, self.divisor);
                if self.integer {
                    gl.vertex_attrib_pointer_i32(at, rows, gl_type, stride, offset);
                } else {
                    gl.vertex_attrib_pointer_f32(at, rows, gl_type, normalized, stride, offset);
                }
            }
        }
    }
}
