//! Copying pixels between framebuffers and textures.

use glow::HasContext;

use super::gl::Gl;
use super::link::{LinkFailure, PendingLink};
use crate::error::{Result, fail};
use crate::glsl::{Dialect, Stage};
use crate::gpu::state::Rect;

/// How colours are stretched.
#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
pub enum Filtering {
    Nearest = glow::NEAREST,
    Linear = glow::LINEAR,
}

/// A copy of colour from the bound read framebuffer to the bound draw framebuffer.
pub struct Blit {
    pub from: Rect,
    pub to: Rect,
    pub filtering: Filtering,
    /// Whether the source, and whether the destination, is sRGB.
    pub srgb: [bool; 2],
}

impl Gl<'_> {
    /// Copies `buffers` between the bound framebuffers, as the driver does it.
    pub fn blit_raw(&self, from: Rect, to: Rect, buffers: u32, filtering: Filtering) {
        let corners = |rect: Rect| {
            let [x, y, width, height] = rect.to_gl();
            [x, y, x + width, y + height]
        };
        let [from_x0, from_y0, from_x1, from_y1] = corners(from);
        let [to_x0, to_y0, to_x1, to_y1] = corners(to);
        // SAFETY: the context is current.
        unsafe {
            self.blit_framebuffer(
                from_x0,
                from_y0,
                from_x1,
                from_y1,
                to_x0,
                to_y0,
                to_x1,
                to_y1,
                buffers,
                filtering as u32,
            )
        }
    }

    /// Copies colour, and converts and filters sRGB in linear light on every driver.
    pub fn blit_color(&mut self, blit: Blit) -> Result<()> {
        // The first test lets a page leave out what only macOS needs.
        if cfg!(target_arch = "wasm32")
            || !self.quirks().copies_skip_srgb
            || blit.srgb == [false; 2]
        {
            self.blit_raw(blit.from, blit.to, glow::COLOR_BUFFER_BIT, blit.filtering);
            return Ok(());
        }
        // Sampling and drawing do convert, so the texels go unchanged into a texture to be drawn.
        let target = glow::TEXTURE_2D;
        let format = if blit.srgb[0] { glow::SRGB8_ALPHA8 } else { glow::RGBA8 };
        let [x, y, width, height] = blit.from.to_gl();
        // SAFETY: the context is current, and the texture is one that it has just made.
        unsafe {
            let texture = self.created(self.create_texture())?;
            self.edit_texture(target, texture);
            self.set_srgb_encoding(false);
            self.copy_tex_image_2d(target, 0, format, x, y, width, height, 0);
            self.set_srgb_encoding(true);
            for name in [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER] {
                self.tex_parameter_i32(target, name, blit.filtering as i32);
            }
            for name in [glow::TEXTURE_WRAP_S, glow::TEXTURE_WRAP_T] {
                self.tex_parameter_i32(target, name, glow::CLAMP_TO_EDGE as i32);
            }
            self.set_viewport(blit.to);
            let whole = Rect::of_size((blit.from.width, blit.from.height));
            let drawn = self.draw_texture(texture, whole, blit.filtering, false);
            if let Some(texture) = texture {
                self.delete_texture(texture);
            }
            self.forget_objects();
            drawn
        }
    }

    /// Fills the viewport of the bound framebuffer with a part of a complete 2D texture.
    /// `Filtering::Linear` takes the texture's own filter.
    pub fn draw_texture(
        &mut self,
        texture: Option<glow::Texture>,
        part: Rect,
        filtering: Filtering,
        opaque: bool,
    ) -> Result<()> {
        let Some(program) = self.copy_program()? else {
            return Ok(());
        };
        self.set_spare_vertex_array()?;
        self.set_texture(0, glow::TEXTURE_2D, texture);
        self.set_sampler(0, None);
        self.set_program(Some(program));
        let [x, y, width, height] = part.to_gl().map(|number| number as f32);
        // SAFETY: the context is current, and the draw reads no attributes.
        unsafe {
            // Each lookup makes an object in glow's web back end, so the locations are kept.
            let [u_part, u_switches] = &self.0.helpers.copy_uniforms;
            self.uniform_4_f32(u_part.as_ref(), x, y, width, height);
            let filtered = filtering == Filtering::Linear;
            self.uniform_2_i32(u_switches.as_ref(), filtered.into(), opaque.into());
            self.draw_arrays(glow::TRIANGLES, 0, 3);
        }
        Ok(())
    }

    fn copy_program(&mut self) -> Result<Option<glow::Program>> {
        if self.0.helpers.copy_program.is_some() {
            return Ok(self.0.helpers.copy_program);
        }
        let header = match self.dialect() {
            Dialect::Gl330 => "#version 330 core\n",
            Dialect::Es300 => {
                "#version 300 es\nprecision highp float;\nprecision highp sampler2D;\n"
            }
        };
        let source = |stage| match stage {
            Stage::Vertex => [header, include_str!("../../../shaders_glsl/copy.vert")].concat(),
            Stage::Fragment => [header, include_str!("../../../shaders_glsl/copy.frag")].concat(),
        };
        let program =
            match PendingLink::start(self, &source, &[], &[])?.map(|link| link.finish(self)) {
                Some(Ok(Some(program))) => program,
                None | Some(Ok(None)) => return Ok(None),
                Some(Err(LinkFailure::Compile(_, log) | LinkFailure::Link(log))) => {
                    fail!(Context, "The GL driver refused the library's own shader: {log}")
                }
            };
        // SAFETY: the context is current, and the program is linked.
        let locate = |name| unsafe { self.get_uniform_location(program, name) };
        self.0.helpers.copy_uniforms = ["u_part", "u_switches"].map(locate);
        self.0.helpers.copy_program = Some(program);
        Ok(Some(program))
    }

    /// Binds two framebuffers that belong to no target, one for reading and one for drawing.
    pub fn set_spare_framebuffers(&mut self) -> Result<()> {
        for end in 0..2 {
            if self.0.helpers.framebuffers[end].is_none() {
                // SAFETY: the context is current.
                self.0.helpers.framebuffers[end] =
                    self.created(unsafe { self.create_framebuffer() })?;
            }
        }
        let [from, to] = self.0.helpers.framebuffers;
        self.set_framebuffers(from, to);
        Ok(())
    }
}
