//! Redirects texture lookups to the sampler, or the layer, that the draw's slot names.
//!
//! GLSL ES 3.00 cannot index samplers by a variable, so each lookup becomes a call of a wrapper
//! that branches on the slot. All fragments of a primitive take the same branch, so the derivatives
//! that a lookup needs are still defined.

use std::fmt::Write;
use std::ops::Range;

use super::layout::{MergeRequest, MergedProgram};
use crate::glsl::interner::{Symbol, sym};
use crate::glsl::output::{Edits, sampler_precision};
use crate::glsl::program::Program;
use crate::glsl::stage::Dialect;
use crate::glsl::types::{SamplerShape, Scalar, Type};
use crate::glsl::usage::{Read, Usage};

/// Replaces each lookup among `reads` by a call of a wrapper, and declares the wrappers and their
/// samplers. `texture(map, uv)` becomes `m3dSampler3texture1(uv)`.
pub fn redirect_lookups(
    reads: &[&Read],
    program: &Program,
    usage: &Usage,
    request: &MergeRequest,
    dialect: Dialect,
    edits: &mut Edits,
) {
    let mut declared_families = Vec::new();
    let mut declared_wrappers = Vec::new();
    for read in reads {
        let Some(lookup) = &read.lookup else { continue };
        let wrapper = Wrapper {
            family: read.family,
            sampler: usage.families[read.family].ty,
            function: lookup.function,
            function_name: program.interner.text(lookup.function),
            arguments: lookup.arguments,
            request,
        };
        let name =
            format!("m3dSampler{}{}{}", read.family, wrapper.function_name, lookup.arguments);
        edits.replace(lookup.start, &name);
        // This removes the sampler and the comma after it.
        for position in read.start..read.end + 1 {
            edits.remove(position);
        }

        if !declared_families.contains(&read.family) {
            declared_families.push(read.family);
            wrapper.declare_samplers(dialect, &mut edits.declarations);
        }
        if !declared_wrappers.contains(&name) {
            wrapper.declare(&name, &mut edits.declarations);
            declared_wrappers.push(name);
        }
    }
}

/// A function that does what a texture function does, but takes no sampler.
struct Wrapper<'a> {
    family: usize,
    sampler: Type,
    function: Symbol,
    function_name: &'a str,
    /// How many arguments the call has after its sampler.
    arguments: usize,
    request: &'a MergeRequest<'a>,
}

const PARAMETER_NAMES: [&str; 3] = ["a", "b", "c"];

impl Wrapper<'_> {
    fn declare_samplers(&self, dialect: Dialect, out: &mut String) {
        let precision = sampler_precision(dialect);
        let array = if self.request.is_layered { "Array" } else { "" };
        for slot in 0..self.request.slots {
            let name = MergedProgram::slot_name(self.family, slot);
            let _ = write!(out, "uniform {precision} {}{array} {name};", self.sampler);
        }
    }

    fn declare(&self, name: &str, out: &mut String) {
        let Some([result, parameters @ ..]) = self.signature() else {
            return;
        };
        let _ = write!(out, "{result} {name}(");
        for (i, (ty, name)) in parameters.iter().zip(PARAMETER_NAMES).enumerate() {
            if i < self.arguments {
                let _ = write!(out, "{}{ty} {name}", if i == 0 { "" } else { ", " });
            }
        }
        let _ = write!(out, ") {{ {result} value; ");
        self.write_search(0..self.request.slots, out);
        out.push_str(" return value; }");
    }

    /// The type of the result, and then those of the parameters after the sampler. Only
    /// `textureGrad` has all three of those.
    fn signature(&self) -> Option<[Type; 4]> {
        let Type::Sampler { shape, scalar, .. } = self.sampler else {
            return None;
        };
        let (coordinate_len, gradient_len, size_len) = match shape {
            SamplerShape::D2 => (2, 2, 2),
            SamplerShape::Cube => (3, 3, 2),
            SamplerShape::D3 => (3, 3, 3),
            SamplerShape::Array => (3, 2, 3),
        };
        let floats = |len| Type::vector(Scalar::Float, len);
        let ints = |len| Type::vector(Scalar::Int, len);
        let texel = Type::vector(scalar, 4);
        let gradient = floats(gradient_len);
        Some(match self.function {
            sym!("textureSize") => [ints(size_len), ints(1), ints(1), ints(1)],
            sym!("texelFetch") => [texel, ints(coordinate_len), ints(1), ints(1)],
            sym!("textureGrad") => [texel, floats(coordinate_len), gradient, gradient],
            _ => [texel, floats(coordinate_len), floats(1), floats(1)],
        })
    }

    /// Writes a binary search among `slots` for the draw's own, which ends in its lookup.
    fn write_search(&self, slots: Range<usize>, out: &mut String) {
        if slots.len() == 1 {
            return self.write_lookup(slots.start, out);
        }
        let middle = slots.start + slots.len() / 2;
        let _ = write!(out, "if (m3dSlot < {middle}) {{ ");
        self.write_search(slots.start..middle, out);
        out.push_str(" } else { ");
        self.write_search(middle..slots.end, out);
        out.push_str(" }");
    }

    fn write_lookup(&self, slot: usize, out: &mut String) {
        let (first_argument, swizzle) = match self.function {
            _ if !self.request.is_layered => ("a", ""),
            sym!("textureSize") => ("a", ".xy"),
            sym!("texelFetch") => ("ivec3(a, m3dSlot)", ""),
            _ => ("vec3(a, m3dSlot)", ""),
        };
        let sampler = MergedProgram::slot_name(self.family, slot);
        let _ = write!(out, "value = {}({sampler}, {first_argument}", self.function_name);
        for name in PARAMETER_NAMES.iter().take(self.arguments).skip(1) {
            out.push_str(", ");
            out.push_str(name);
        }
        let _ = write!(out, "){swizzle};");
    }
}
