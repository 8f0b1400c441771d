//! The generated `main`, which the driver runs. It zeroes the outputs, initialises the globals and
//! then calls the shader's own `main`, which has been renamed.

use std::fmt::Write;

use super::full_type::{ArraySize, FullType};
use super::rewriter::Rewriter;
use crate::glsl::diagnostic::{ParseResult, bail};
use crate::glsl::interface::Variable;
use crate::glsl::interner::sym;
use crate::glsl::names;
use crate::glsl::stage::Stage;
use crate::glsl::types::{Scalar, Type};

const FLOAT: Type = Type::vector(Scalar::Float, 1);
const VEC4: Type = Type::vector(Scalar::Float, 4);

impl Rewriter<'_> {
    /// Emits `main`, and adds the globals that it needs to `declarations`.
    pub(super) fn emit_entry_point(&mut self, declarations: &mut String) -> ParseResult {
        if !self.entry_point.has_user_main {
            bail!(self.line, "there is no `void main()`");
        }
        self.emit_code(format_args!("void main() {{"))?;
        self.emit(sym!("@setup"));
        if self.stage == Stage::Vertex {
            self.emit_code(format_args!("gl_Position = vec4(0);"))?;
            self.interface.varyings.push(built_in_variable("gl_Position", VEC4));
            self.interface.varyings.push(built_in_variable("gl_PointSize", FLOAT));
        } else {
            self.declare_built_in_output(declarations)?;
            self.assign_output_locations();
        }
        if self.entry_point.uses_point_coord {
            // The built-in is `mediump`, and would lower the precision of whatever is made from it.
            declarations.push_str("vec2 m3dPointCoord;");
            self.emit_code(format_args!("m3dPointCoord = gl_PointCoord;"))?;
        }
        self.emit_deferred(0);
        self.emit_code(format_args!("{}main();", names::PREFIX))?;
        for i in 0..self.entry_point.frag_data_len {
            self.emit_code(format_args!("m3dOutputs[{i}] = m3dFragData[{i}];"))?;
        }
        self.emit_code(format_args!("}}"))
    }

    /// Declares and zeroes the variable that stands for `gl_FragColor` or `gl_FragData`.
    fn declare_built_in_output(&mut self, declarations: &mut String) -> ParseResult {
        let len = self.entry_point.frag_data_len;
        let uses_frag_data = len > 0;
        let uses_frag_color = self.entry_point.uses_frag_color;
        if !uses_frag_color && !uses_frag_data {
            return Ok(());
        }
        if (uses_frag_color && uses_frag_data) || !self.interface.outputs.is_empty() {
            bail!(self.line, "use only one of `gl_FragColor`, `gl_FragData` and `out` variables");
        }

        let name = if uses_frag_color { "gl_FragColor" } else { "gl_FragData" };
        let mut output = built_in_variable(name, VEC4);
        let mut ty = FullType::of(VEC4);
        output.location = Some(0);
        declarations.push_str("layout(location = 0) out vec4 ");
        if uses_frag_color {
            declarations.push_str("m3dFragColor;");
        } else {
            // A loop may index `gl_FragData` but not an output, so it is copied at the end.
            let _ = write!(declarations, "m3dOutputs[{len}]; vec4 m3dFragData[{len}];");
            output.array_len = Some(len);
            ty.array = ArraySize::Known(len);
        }
        self.emit_zeroing(&output.gl_name, ty)?;
        self.interface.outputs.push(output);
        Ok(())
    }

    /// Gives each colour output that has no location the lowest that is free.
    fn assign_output_locations(&mut self) {
        let outputs = &mut self.interface.outputs;
        for unassigned in &self.entry_point.unassigned_outputs {
            let location = first_free_location(outputs, location_count(&outputs[unassigned.index]));
            outputs[unassigned.index].location = Some(location);
            let layout = self.interner.intern_fmt(format_args!("layout(location = {location})"));
            self.out[unassigned.placeholder].symbol = layout;
        }
    }
}

#[inline(never)]
fn built_in_variable(name: &str, ty: Type) -> Variable {
    let gl_name = names::alias(name).unwrap_or(name).into();
    Variable { name: name.into(), gl_name, ty, array_len: None, location: None }
}

/// An array takes one location for each element.
fn location_count(output: &Variable) -> u32 {
    output.array_len.unwrap_or(1) as u32
}

/// The first of the lowest `count` locations in a row that none of `outputs` takes.
fn first_free_location(outputs: &[Variable], count: u32) -> u32 {
    let mut candidate = 0;
    'search: loop {
        for output in outputs {
            let Some(start) = output.location else { continue };
            let end = start + location_count(output);
            if candidate < end && start < candidate + count {
                candidate = end;
                continue 'search;
            }
        }
        return candidate;
    }
}
