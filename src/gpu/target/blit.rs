//! Copying from one target to another.

use super::entry::{blit, select_read_buffer};
use crate::error::{Result, fail};
use crate::glsl::Scalar;
use crate::gpu::device::Device;
use crate::gpu::handle::TargetId;
use crate::gpu::texture::Class;
use crate::gpu::{Context, Filter, Rect, RenderTarget, TextureKind};

/// What [`Context::blit`] copies. The default is all the colour, stretched to fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlitOptions {
    /// The part of the source, or all of it.
    pub from: Option<Rect>,
    /// The part of the current target, or all of it.
    pub to: Option<Rect>,
    /// The source's colour texture with this index goes to the current target's first.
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
        let mut device = self.enter()?;
        let source = source.map_or(device.screen.id(), |source| source.id);
        let target = device.current_target();

        let (ours, theirs) = (&device.targets[target], &device.targets[source]);
        if ours.images().any(|a| theirs.images().any(|b| a.texture.id == b.texture.id)) {
            fail!(Target, "A blit cannot copy a texture to itself; `set_target` to another first.");
        }
        let from = options.from.unwrap_or(Rect::of_size(theirs.size));
        let to = options.to.unwrap_or(Rect::of_size(ours.size));
        for (rect, size @ (width, height)) in [(from, theirs.size), (to, ours.size)] {
            if !rect.fits(size) {
                fail!(Target, "{rect:?} is outside its target, which is {width} × {height}.");
            }
        }
        let filter = options.color.map(|index| device.color_filter(source, index, options.filter));
        let filter = filter.transpose()?;
        if options.depth {
            device.check_depth_blit(source, from == to)?;
        }
        if [from, to].iter().any(|rect| rect.width == 0 || rect.height == 0) {
            return Ok(());
        }

        device.clear_if_expired(source);
        if options.depth {
            device.blit_depth(source, from, to);
        }
        match options.color.zip(filter) {
            Some((index, filter)) => device.blit_color(source, index, from, to, filter),
            None => Ok(()),
        }
    }
}

impl Device {
    /// GL's filter for a blit of colour, if the two formats allow one.
    fn color_filter(&self, source: TargetId, index: usize, filter: Filter) -> Result<u32> {
        let target = &self.targets[self.current_target()];
        let (Some(from), Some(to)) =
            (self.targets[source].colors.get(index), target.colors.first())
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
        let flat = matches!(self.textures[to.texture.id].kind, TextureKind::D2 { .. });
        if target.samples > 1 && (!flat || to.level > 0) {
            fail!(Target, "A blit cannot go to a multisampled layer or mipmap; draw it.");
        }
        match (filter, from.format.shader_scalar()) {
            (Filter::Auto | Filter::Linear, Scalar::Float) => Ok(glow::LINEAR),
            (Filter::Linear, _) => {
                fail!(Texture, "{:?} cannot be filtered; use `Filter::Nearest`.", from.format)
            }
            _ => Ok(glow::NEAREST),
        }
    }

    fn check_depth_blit(&self, source: TargetId, same_rect: bool) -> Result<()> {
        let (from, to) = (&self.targets[source], &self.targets[self.current_target()]);
        if from.depth_format.is_none() || from.depth_format != to.depth_format {
            fail!(
                Target,
                "A blit of depth needs one depth format on both sides, not {:?} and {:?}.",
                from.depth_format,
                to.depth_format
            );
        }
        if to.samples > 1 {
            fail!(
                Target,
                "Depth cannot be copied to a multisampled target; set its `samples` to 1."
            );
        }
        if from.samples > 1 && !same_rect {
            fail!(Target, "Multisampled depth can be copied only to the same rectangle.");
        }
        Ok(())
    }

    fn blit_depth(&mut self, source: TargetId, from: Rect, to: Rect) {
        let target = self.current_target();
        self.bind_for_writing(target, 1);
        self.gl.set_plain_state(self.state.scissor);
        self.gl.set_framebuffers(self.targets[source].drawn, self.targets[target].drawn);
        blit(&self.gl, from, to, glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT, glow::NEAREST);
    }

    fn blit_color(
        &mut self,
        source: TargetId,
        index: usize,
        from: Rect,
        to: Rect,
        filter: u32,
    ) -> Result<()> {
        let (target, scissor) = (self.current_target(), self.state.scissor);
        self.resolve(source);
        self.bind_for_writing(target, 1);
        self.gl.set_plain_state(scissor);
        self.gl.set_framebuffers(self.targets[source].resolved, self.targets[target].resolved);
        select_read_buffer(&self.gl, index);
        self.targets[target].select_resolved(&self.gl);
        blit(&self.gl, from, to, glow::COLOR_BUFFER_BIT, filter);

        // WebGL cannot blit into samples, and a window has them by default. So the copy went to
        // the target's texture, and is drawn from there.
        if self.targets[target].samples > 1 {
            self.bind_for_writing(target, 1);
            self.gl.set_viewport(to);
            self.draw_picture(target, to, false)?;
        }
        Ok(())
    }
}
