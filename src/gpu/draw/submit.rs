//! The one place where draws reach GL.

use glow::HasContext;

use super::Draw;
use super::queue::{Queue, Run};
use super::rows::next_value;
use super::vertex_array::VertexArray;
use crate::error::Result;
use crate::geometry::Primitive;
use crate::glsl::Scalar;
use crate::gpu::MergeBreak;
use crate::gpu::device::Device;
use crate::gpu::gl::Gl;
use crate::gpu::shader::{bits, shape_of};

/// Shorter runs cost less than the upload and the change of program that merging takes.
const MIN_RUN: u32 = 8;

/// With more vertices a draw, the call costs nothing beside them, so a variant is not worth making.
const MAX_VERTICES: u32 = 8192;

impl Device {
    /// Sends the queue, whose last run ended because of `why`. The context must be active.
    pub fn submit(&mut self, why: MergeBreak) -> Result<()> {
        // State and target are the same for all, so they are bound again only for other outputs.
        let (mut singles, mut bound) = (std::mem::take(&mut self.queue.singles), None);
        let last = self.queue.run.take().map(|run| (run, why));
        let sent = singles.iter().chain(&last).try_for_each(|(run, why)| {
            if bound.replace(run.outputs) != Some(run.outputs) {
                self.bind_target_for_draws(run.outputs);
            }
            self.submit_run(run, *why)
        });
        singles.clear();
        self.queue.singles = singles;
        sent
    }

    fn submit_run(&mut self, run: &Run, why: MergeBreak) -> Result<()> {
        let draw = &run.draw;
        let vertices = u64::from(draw.count) * u64::from(draw.instance_count.unwrap_or(1));
        let vertices = vertices.saturating_mul(run.len.into());
        self.stats.draws_requested += u64::from(run.len);
        self.stats.vertices = self.stats.vertices.saturating_add(vertices);
        self.stats.issue(1, why);
        if vertices == 0 {
            self.stats.issue(run.len - 1, MergeBreak::NoGain);
            return Ok(());
        }

        self.bind_textures_and_blocks(run);
        self.gl.set_restart(draw.restarts.then_some(if draw.wide_indices {
            u32::MAX
        } else {
            0xffff
        }));
        match self.choose_variant(run) {
            Ok(variant) => self.draw_merged(run, variant)?,
            Err(why) => {
                self.stats.issue(run.len - 1, why);
                self.draw_each(run);
            }
        }
        self.gl.pace(vertices, why == MergeBreak::Full);
        Ok(())
    }

    fn choose_variant(&mut self, run: &Run) -> Result<usize, MergeBreak> {
        let draw = &run.draw;
        if !self.queue.merging {
            return Err(MergeBreak::Off);
        }
        if draw.instance_count.is_some() || draw.capture.is_some() {
            return Err(MergeBreak::Special);
        }
        if run.len < MIN_RUN || draw.count > MAX_VERTICES {
            return Err(MergeBreak::NoGain);
        }
        let (program, varying) = (&mut self.programs[draw.inputs.program], self.queue.rows.varying);
        loop {
            if let Some(variant) = program.find_variant(varying) {
                return Ok(variant);
            }
            if !program.add_variant(&mut self.gl, varying) {
                return Err(MergeBreak::NoVariant);
            }
            self.stats.programs_linked += 1;
        }
    }

    fn bind_textures_and_blocks(&mut self, Run { draw, textures, .. }: &Run) {
        let program = &self.programs[draw.inputs.program];
        // Last to first, because making mipmaps takes over unit 0.
        for unit in (0..program.units.len()).rev() {
            if let Some(texture) = self.queue.textures[textures + unit] {
                let texture = &mut self.textures[texture];
                texture.refresh_mipmaps(&mut self.gl);
                self.gl.set_texture(unit as u32, texture.kind.gl_target(), texture.object);
            }
        }
        if let Some(capture) = draw.capture {
            self.gl.release_buffer(self.buffers[capture].object);
        }
        for block in &program.blocks {
            if let Some(((binding, _), buffer)) = block.active.zip(block.buffer.as_ref()) {
                self.gl.set_block(binding, self.buffers[buffer.id].object);
            }
        }
    }

    fn bind_attributes(&mut self, draw: &Draw, vertex_array: VertexArray) {
        let (gl, program) = (&mut self.gl, &self.programs[draw.inputs.program]);
        gl.set_vertex_array(vertex_array.object);
        // Constant attributes belong to the context, not to the vertex array.
        for first in bits(vertex_array.constants.into()) {
            let mut attributes = program.attributes.iter().zip(program.source.attributes());
            let Some((attribute, declared)) =
                attributes.find(|it| it.0.location == Some(first as u32))
            else {
                continue;
            };
            let (scalar, columns, _) = shape_of(declared);
            let locations = first as u32..first as u32 + columns;
            for (at, words) in locations.zip(attribute.constant.unwrap_or_default()) {
                set_constant(gl, at, scalar, words);
            }
        }
    }

    fn draw_merged(&mut self, run: &Run, variant: usize) -> Result<()> {
        let draw = &run.draw;
        let Queue { rows, words, stream, .. } = &mut self.queue;
        let program = &self.programs[draw.inputs.program];
        rows.widen(program, program.variants[variant].varying, run.len, &words[run.words..]);
        self.buffers[*stream].store(
            &self.gl,
            bytemuck::cast_slice(&rows.words),
            glow::STREAM_DRAW,
        )?;
        let vertex_array = self.vertex_array(draw, Some(variant))?;
        self.bind_attributes(draw, vertex_array);

        let program = &mut self.programs[draw.inputs.program];
        let (uniforms, first) = (&program.uniforms, &self.queue.words[run.words..]);
        if let Some(linked) = &mut program.variants[variant].linked {
            self.gl.set_program(Some(linked.object));
            linked.send(&self.gl, uniforms, |uniform| &first[uniform.range.clone()]);
            issue(&self.gl, draw, Some(run.len));
        }
        Ok(())
    }

    fn draw_each(&mut self, run: &Run) {
        let draw = &run.draw;
        self.bind_attributes(draw, run.vertex_array);
        let (gl, program) = (&mut self.gl, &mut self.programs[draw.inputs.program]);
        let (uniforms, first) = (&program.uniforms, &self.queue.words[run.words..]);
        let Some(linked) = &mut program.plain else {
            return;
        };
        gl.set_program(Some(linked.object));

        // A single draw has no rows; those in the queue may be a later run's.
        let varying = if run.len > 1 { self.queue.rows.varying } else { 0 };
        let mut rows = &self.queue.rows.words[..];
        for _ in 0..run.len {
            linked.send(gl, uniforms, |uniform| next_value(&mut rows, varying, first, uniform));
            match draw.capture {
                Some(buffer) => capture(gl, draw, self.buffers[buffer].object),
                None => issue(gl, draw, draw.instance_count),
            }
        }
    }
}

fn set_constant(gl: &Gl, location: u32, scalar: Scalar, words: [u32; 4]) {
    let [x, y, z, w] = words;
    let float = f32::from_bits;
    // SAFETY: the context is current, and the location is within its limit.
    unsafe {
        match scalar {
            Scalar::Float => {
                gl.vertex_attrib_4_f32(location, float(x), float(y), float(z), float(w))
            }
            Scalar::Uint => gl.vertex_attrib_4_u32(location, x, y, z, w),
            _ => gl.vertex_attrib_4_i32(location, x as i32, y as i32, z as i32, w as i32),
        }
    }
}

fn mode(primitive: Primitive) -> u32 {
    match primitive {
        Primitive::Points => glow::POINTS,
        Primitive::Lines => glow::LINES,
        Primitive::LineStrip => glow::LINE_STRIP,
        Primitive::LineLoop => glow::LINE_LOOP,
        Primitive::Triangles => glow::TRIANGLES,
        Primitive::TriangleStrip => glow::TRIANGLE_STRIP,
        Primitive::TriangleFan => glow::TRIANGLE_FAN,
    }
}

fn capture(gl: &Gl, draw: &Draw, buffer: Option<glow::Buffer>) {
    // SAFETY: the context is current, and `check_capture` found room in the buffer.
    unsafe {
        gl.bind_buffer_base(glow::TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
        gl.begin_transform_feedback(mode(draw.primitive));
        issue(gl, draw, draw.instance_count);
        gl.end_transform_feedback();
        gl.bind_buffer_base(glow::TRANSFORM_FEEDBACK_BUFFER, 0, None);
    }
}

#[inline]
fn issue(gl: &Gl, draw: &Draw, instances: Option<u32>) {
    let (mode, first, count) = (mode(draw.primitive), draw.first as i32, draw.count as i32);
    let (ty, size) =
        if draw.wide_indices { (glow::UNSIGNED_INT, 4) } else { (glow::UNSIGNED_SHORT, 2) };
    // SAFETY: the context is current. The range, every index and the number of instances were
    // checked against the buffers, which cannot change size without sending this draw first.
    unsafe {
        match (draw.inputs.indices, instances.map(|count| count as i32)) {
            (None, None) => gl.draw_arrays(mode, first, count),
            (None, Some(n)) => gl.draw_arrays_instanced(mode, first, count, n),
            (Some(_), None) => gl.draw_elements(mode, count, ty, first * size),
            (Some(_), Some(n)) => gl.draw_elements_instanced(mode, count, ty, first * size, n),
        }
    }
}
