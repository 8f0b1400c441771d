//! Refusing the draws that GL would refuse, or draw black.

use super::command::{Call, Draw};
use crate::error::{Result, fail};
use crate::gpu::backend::Capabilities;
use crate::gpu::resource::{Class, FramebufferEntry, ProgramEntry, Resources, shape_of};
use crate::gpu::state::{BlendFactor, RenderState};

#[inline]
pub fn check_call(call: &Call) -> Result<()> {
    if let Some(count) = call.instances.filter(|&count| count > i32::MAX as u32) {
        fail!(Limit, "{count} instances are past GL's limit of {}.", i32::MAX);
    }
    if call.restarts && call.vertices_per_primitive().is_some() {
        fail!(
            IndexOutOfRange,
            "Index {} is out of range: it restarts strips, fans and loops, but these are {:?}.",
            u32::MAX,
            call.primitive
        );
    }
    Ok(())
}

pub fn check_textures(
    program: &ProgramEntry,
    target: &FramebufferEntry,
    resources: &Resources,
) -> Result<()> {
    for unit in &program.units {
        let uniform = &program.uniforms.list[unit.uniform];
        let Some(sampled) = &program.uniforms.textures[unit.slot] else {
            continue;
        };
        let options = resources.options_of(sampled.texture.id, sampled.sampler);
        uniform.check_comparison(options.compare.is_some())?;
        if target.has_texture(sampled.texture.id) {
            fail!(
                FeedbackLoop,
                "`{}` samples a texture of the target that is being drawn to; draw to another \
                 target, or set the sampler to another texture first.",
                uniform.name
            );
        }
    }
    Ok(())
}

pub fn check_blocks(program: &ProgramEntry, resources: &Resources) -> Result<()> {
    for (index, block) in program.blocks.iter().enumerate() {
        if block.active.is_none() {
            continue;
        }
        let Some(source) = &block.source else {
            let name = &program.source.blocks()[index].name;
            fail!(
                UnsetUniform,
                "Uniform block `{name}` was never set; give `set_uniform` a `&Buffer`."
            );
        };
        program.check_block(index, source, resources.buffers[source.buffer.id].len)?;
    }
    Ok(())
}

pub fn check_capture(Draw { sources, call, .. }: &Draw, resources: &Resources) -> Result<()> {
    let Some(capture) = call.capture else {
        return Ok(());
    };
    let program = &resources.programs[sources.program];
    if program.captured.is_empty() {
        fail!(Draw, "The shader captures nothing; call `capture_varyings` first.");
    }
    if sources.indices.is_some() {
        fail!(Draw, "WebGL cannot capture an indexed draw; use a mesh without indices.");
    }
    let Some(corners) = call.vertices_per_primitive() else {
        fail!(Draw, "WebGL cannot capture a {:?}; use Points, Lines or Triangles.", call.primitive);
    };
    let blocks = program.blocks.iter().filter_map(|block| Some(block.source.as_ref()?.buffer.id));
    if blocks.chain(sources.buffers()).any(|read| read == capture) {
        fail!(
            FeedbackLoop,
            "A draw cannot capture into a buffer that it reads; use two and swap them."
        );
    }
    let vertices = Call { count: call.count - call.count % corners, ..*call }.vertices();
    let stride = program.captured_stride();
    let len = resources.buffers[capture].len as u64;
    // An empty buffer may have no GL object, which is refused even if nothing is written.
    if vertices.saturating_mul(stride) > len || len == 0 {
        fail!(Draw, "{vertices} vertices of {stride} bytes do not fit the capture buffer's {len}.");
    }
    Ok(())
}

pub fn check_blend(
    state: &RenderState,
    target: &FramebufferEntry,
    caps: &Capabilities,
) -> Result<()> {
    use BlendFactor::{ConstantAlpha, ConstantColor, OneMinusConstantAlpha, OneMinusConstantColor};
    let Some(blend) = &state.blend else {
        return Ok(());
    };
    let uses = |a, b| [blend.color.src, blend.color.dst].iter().any(|&it| it == a || it == b);
    if uses(ConstantColor, OneMinusConstantColor) && uses(ConstantAlpha, OneMinusConstantAlpha) {
        fail!(Draw, "WebGL cannot blend with the constant colour and the constant alpha at once.");
    }
    if !caps.float32_blending && target.colors.iter().any(|it| it.format.class() == Class::Float32)
    {
        fail!(Unsupported, "This device cannot blend into 32-bit floats; use a 16-bit format.");
    }
    Ok(())
}

/// Returns the colour attachments that the program writes to, a bit each.
pub fn check_outputs(
    program: &ProgramEntry,
    target: &FramebufferEntry,
    state: &RenderState,
) -> Result<u8> {
    if state.rasterizer_discard {
        return Ok(0);
    }
    let colors = &target.colors;
    let mut written = 0;
    for output in program.source.outputs() {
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
