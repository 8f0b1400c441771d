//! Refusing the draws that GL would refuse, or draw black. This runs once for each run of draws.

use super::Draw;
use crate::error::{Result, fail};
use crate::geometry::Primitive;
use crate::gpu::BlendFactor;
use crate::gpu::device::Device;
use crate::gpu::shader::shape_of;
use crate::gpu::texture::Class;

impl Device {
    /// Returns the colour attachments that the draw writes to, a bit each.
    pub(super) fn check(&mut self, draw: &Draw) -> Result<u8> {
        let program = &mut self.programs[draw.inputs.program];
        if !program.ready {
            program.uniforms.check_set()?;
            program.ready = true;
        }
        if let Some(count) = draw.instance_count.filter(|&count| count > i32::MAX as u32) {
            fail!(Limit, "{count} instances are past GL's limit of {}.", i32::MAX);
        }
        if draw.restarts
            && matches!(draw.primitive, Primitive::Points | Primitive::Lines | Primitive::Triangles)
        {
            fail!(
                Mesh,
                "Index {} is out of range: it restarts strips, fans and loops, but these are {:?}.",
                u32::MAX,
                draw.primitive
            );
        }
        self.check_bindings(draw)?;
        self.check_capture(draw)?;
        self.check_blend()?;
        self.check_outputs(draw)
    }

    fn check_bindings(&self, draw: &Draw) -> Result<()> {
        let program = &self.programs[draw.inputs.program];
        let target = self.target.as_ref().map(|target| &self.targets[target.id]);
        for &(index, slot) in &program.units {
            let uniform = &program.uniforms.list[index];
            let Some(texture) = &program.uniforms.textures[slot] else {
                continue;
            };
            uniform.check_texture(&self.textures[texture.id], true)?;
            if target.is_some_and(|it| it.images().any(|image| image.texture.id == texture.id)) {
                fail!(
                    Draw,
                    "`{}` samples a texture of the target that is being drawn to; draw to another \
                     target, or set the sampler to another texture first.",
                    uniform.name
                );
            }
        }
        for (index, block) in program.blocks.iter().enumerate().filter(|it| it.1.active.is_some()) {
            let Some(buffer) = &block.buffer else {
                let name = &program.source.blocks()[index].name;
                fail!(
                    Uniform,
                    "Uniform block `{name}` was never set; give `set_uniform` a `&Buffer`."
                );
            };
            program.check_block(index, self.buffers[buffer.id].len)?;
        }
        Ok(())
    }

    fn check_capture(&self, draw: &Draw) -> Result<()> {
        let Some(capture) = draw.capture else {
            return Ok(());
        };
        let program = &self.programs[draw.inputs.program];
        if program.captured.is_empty() {
            fail!(Draw, "The shader captures nothing; call `capture_varyings` first.");
        }
        let corners = match draw.primitive {
            _ if draw.inputs.indices.is_some() => {
                fail!(Draw, "WebGL cannot capture an indexed draw; use a mesh without indices.")
            }
            Primitive::Points => 1,
            Primitive::Lines => 2,
            Primitive::Triangles => 3,
            other => {
                fail!(Draw, "WebGL cannot capture a {other:?}; use Points, Lines or Triangles.")
            }
        };
        let blocks = program.blocks.iter().filter_map(|block| Some(block.buffer.as_ref()?.id));
        let streams = draw.inputs.streams().map(|(buffer, _)| buffer);
        if blocks.chain(streams).chain([draw.vertices]).any(|read| read == capture) {
            fail!(
                Draw,
                "A draw cannot capture into a buffer that it reads; use two and swap them."
            );
        }
        let vertices =
            u64::from(draw.count / corners * corners) * u64::from(draw.instance_count.unwrap_or(1));
        let (stride, len) = (program.captured_stride(), self.buffers[capture].len as u64);
        // An empty buffer may have no GL object, which is refused even if nothing is written.
        if vertices.saturating_mul(stride) > len || len == 0 {
            fail!(
                Draw,
                "{vertices} vertices of {stride} bytes do not fit the capture buffer's {len}."
            );
        }
        Ok(())
    }

    pub fn check_blend(&self) -> Result<()> {
        use BlendFactor::*;
        let Some(blend) = &self.state.blend else {
            return Ok(());
        };
        let uses = |a, b| [blend.color.src, blend.color.dst].iter().any(|&it| it == a || it == b);
        if uses(ConstantColor, OneMinusConstantColor) && uses(ConstantAlpha, OneMinusConstantAlpha)
        {
            fail!(
                Draw,
                "WebGL cannot blend with the constant colour and the constant alpha at once."
            );
        }
        let mut colors = self.targets[self.current_target()].colors.iter();
        if !self.gl.caps.float32_blending && colors.any(|it| it.format.class() == Class::Float32) {
            fail!(Unsupported, "This device cannot blend into 32-bit floats; use a 16-bit format.");
        }
        Ok(())
    }

    fn check_outputs(&self, draw: &Draw) -> Result<u8> {
        if self.state.rasterizer_discard {
            return Ok(0);
        }
        let colors = &self.targets[self.current_target()].colors;
        let mut written = 0;
        for output in self.programs[draw.inputs.program].source.outputs() {
            let (scalar, count, _) = shape_of(output);
            let first = output.location.unwrap_or(0) as usize;
            for (index, image) in colors.iter().enumerate().skip(first).take(count as usize) {
                if scalar != image.format.shader_scalar() {
                    fail!(
                        Draw,
                        "The shader's output `{}` is {}, which cannot be written to {:?}; integer \
                         formats take ivec or uvec, and all others vec.",
                        output.name,
                        output.ty,
                        image.format
                    );
                }
                written |= 1 << index;
            }
        }
        Ok(written)
    }
}
