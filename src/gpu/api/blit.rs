//! Copying from one target to another.

use super::context::Context;
use super::render_target::RenderTarget;
use crate::asset::{Filter, Mipmaps};
use crate::error::{Result, fail};
use crate::glsl::Scalar;
use crate::gpu::backend::{Blit, Filtering};
use crate::gpu::device::Current;
use crate::gpu::draw::Event;
use crate::gpu::resource::{
    Class, FramebufferEntry, FramebufferId, TextureFormat, TextureKind, select_read_buffer,
};
use crate::gpu::state::Rect;

/// What [`Context::blit`] copies. The default is all the colour, stretched to fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlitOptions {
    /// The part of the source to copy. `None` is all of it.
    pub from: Option<Rect>,
    /// The part of the current target to copy to. `None` is all of it.
    pub to: Option<Rect>,
    /// Which colour texture of the source is copied to the target's first. `None` copies no colour.
    pub color: Option<usize>,
    /// Whether depth and stencil are copied.
    pub depth: bool,
    /// How colour is stretched.
    pub filter: Filter,
}

impl Default for BlitOptions {
    fn default() -> Self {
        Self { from: None, to: None, color: Some(0), depth: false, filter: Filter::Auto }
    }
}

impl Context {
    /// Copies from a target, or with `None` from the screen, to the current target.
    #[doc(alias = "blitFramebuffer", alias = "copyTexImage2D", alias = "copyTexSubImage2D")]
    pub fn blit(&self, source: Option<&RenderTarget>, options: BlitOptions) -> Result<()> {
        let source =
            source.map(|source| source.handle.within(self, "render target")).transpose()?;
        let mut device = self.device();
        let source = source.map_or(device.screen.id(), |source| source.id);
        blit(&mut device.enter()?, source, options)?;
        if options.color.is_some() {
            device.notify(Event::Blitted(source));
        }
        Ok(())
    }
}

fn blit(current: &mut Current, source: FramebufferId, options: BlitOptions) -> Result<()> {
    let to_target = &current.resources.framebuffers[current.target];
    let from_target = &current.resources.framebuffers[source];
    if to_target.images().any(|image| from_target.has_texture(image.texture.id)) {
        fail!(
            FeedbackLoop,
            "A blit cannot copy a texture to itself; `set_target` to another first."
        );
    }
    let from = options.from.unwrap_or(Rect::of_size(from_target.size));
    let to = options.to.unwrap_or(Rect::of_size(to_target.size));
    for (rect, size @ (width, height)) in [(from, from_target.size), (to, to_target.size)] {
        if !rect.fits(size) {
            fail!(Target, "{rect:?} is outside its target, which is {width} × {height}.");
        }
    }
    let filtering =
        options.color.map(|index| color_filtering(current, source, index, options.filter));
    let filtering = filtering.transpose()?;
    if options.depth {
        check_depth_blit(from_target, to_target, from == to)?;
    }
    if [from, to].iter().any(|rect| rect.width == 0 || rect.height == 0) {
        return Ok(());
    }

    current.resources.clear_if_needed(&mut current.gl, source)?;
    if options.depth {
        blit_depth(current, source, from, to)?;
    }
    match options.color.zip(filtering) {
        Some((index, filtering)) => blit_color(current, source, index, [from, to], filtering),
        None => Ok(()),
    }
}

/// The filter for a blit of colour, if the two formats allow one.
fn color_filtering(
    current: &Current,
    source: FramebufferId,
    index: usize,
    filter: Filter,
) -> Result<Filtering> {
    let framebuffers = &current.resources.framebuffers;
    let target = &framebuffers[current.target];
    let (Some(from), Some(to)) = (framebuffers[source].colors.get(index), target.colors.first())
    else {
        fail!(Target, "The source lacks colour texture {index}, or the target has none.");
    };
    // ES 3.0 converts neither to nor from floats and integers.
    let family = |class| {
        if class == Class::Float32 { Class::Float16 } else { class }
    };
    if family(from.format.class()) != family(to.format.class()) {
        fail!(Target, "A blit cannot turn {:?} into {:?}; draw it.", from.format, to.format);
    }
    let is_2d = matches!(current.resources.textures[to.texture.id].kind, TextureKind::D2 { .. });
    if target.samples > 1 && (!is_2d || to.level > 0) {
        fail!(Target, "A blit cannot go to a multisampled layer or mipmap; draw it.");
    }
    match (filter, from.format.shader_scalar()) {
        (Filter::Auto | Filter::Linear, Scalar::Float) => Ok(Filtering::Linear),
        (Filter::Linear, _) => {
            fail!(Texture, "{:?} cannot be filtered; use `Filter::Nearest`.", from.format)
        }
        _ => Ok(Filtering::Nearest),
    }
}

fn check_depth_blit(from: &FramebufferEntry, to: &FramebufferEntry, same_rect: bool) -> Result<()> {
    if from.depth_format.is_none() || from.depth_format != to.depth_format {
        fail!(
            Target,
            "A blit of depth needs one depth format on both sides, not {:?} and {:?}.",
            from.depth_format,
            to.depth_format
        );
    }
    if to.samples > 1 {
        fail!(Target, "Depth cannot be copied to a multisampled target; set its `samples` to 1.");
    }
    if from.samples > 1 && !same_rect {
        fail!(Target, "Multisampled depth can be copied only to the same rectangle.");
    }
    Ok(())
}

fn blit_depth(current: &mut Current, source: FramebufferId, from: Rect, to: Rect) -> Result<()> {
    let Current { gl, resources, target, state, .. } = current;
    resources.bind_for_writing(gl, *target, 1)?;
    gl.set_plain_state(state.scissor);
    gl.set_framebuffers(
        resources.framebuffers[source].drawn,
        resources.framebuffers[*target].drawn,
    );
    gl.blit_raw(from, to, glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT, Filtering::Nearest);
    Ok(())
}

fn blit_color(
    current: &mut Current,
    source: FramebufferId,
    index: usize,
    [from, to]: [Rect; 2],
    filtering: Filtering,
) -> Result<()> {
    let Current { gl, resources, target, state, .. } = current;
    resources.framebuffers[source].resolve(gl);
    resources.bind_for_writing(gl, *target, 1)?;
    let from_target = &resources.framebuffers[source];
    let to_target = &resources.framebuffers[*target];
    gl.set_plain_state(state.scissor);
    gl.set_framebuffers(from_target.resolved, to_target.resolved);
    select_read_buffer(gl, index);
    to_target.select_resolved(gl);
    let srgb = [&from_target.colors[index], &to_target.colors[0]]
        .map(|image| image.format == TextureFormat::Srgba8);
    gl.blit_color(Blit { from, to, filtering, srgb })?;
    if to_target.samples == 1 {
        return Ok(());
    }

    // WebGL cannot blit into samples, and a window has them by default. So the copy went to the
    // target's texture, and is drawn from there.
    let texture = &mut resources.textures[to_target.colors[0].texture.id];
    if texture.options.mipmaps != Mipmaps::Off {
        // Without its mipmaps the texture would read as black.
        texture.update_mipmaps(gl)?;
    }
    let object = texture.object;
    resources.bind_for_writing(gl, *target, 1)?;
    gl.set_plain_state(state.scissor);
    gl.set_viewport(to);
    gl.draw_texture(object, to, Filtering::Nearest, false)
}
