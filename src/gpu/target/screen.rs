//! The screen: a render target of the library's own, which is copied to the window to be shown.
//!
//! That gives every platform the same buffers and multisampling, and keeps a half-drawn frame
//! safe while the program awaits something.

use glow::HasContext;

use super::entry::Image;
use super::{TargetOptions, picture_options};
use crate::error::Result;
use crate::glsl::{Program, Source};
use crate::gpu::device::Device;
use crate::gpu::gl::Gl;
use crate::gpu::handle::{Owned, TargetId};
use crate::gpu::shader::{Linked, ProgramEntry};
use crate::gpu::texture::TextureEntry;
use crate::gpu::{Context, Rect, TextureFormat};

pub(in crate::gpu) struct Screen {
    target: Option<Owned<TargetId>>,
    samples: u32,
    /// The program of `draw_picture`, made when first needed.
    copier: Option<Linked>,
}

impl Screen {
    pub fn new(samples: u32) -> Self {
        Self { target: None, samples, copier: None }
    }

    /// The null id until a host's context has had its first scope.
    pub fn id(&self) -> TargetId {
        self.target.as_ref().map(|target| target.id).unwrap_or_default()
    }

    pub fn forget_objects(&mut self) {
        self.copier = None;
    }

    pub fn delete(&mut self, gl: &Gl) {
        self.copier.take().inspect(|copier| copier.delete(gl));
    }
}

impl Device {
    /// Sizes outside what the device allows are clamped. As on a canvas, the picture is lost.
    pub fn resize_screen(&mut self, width: u32, height: u32) -> Result<()> {
        let caps = &self.gl.caps;
        let size = (width.clamp(1, caps.max_texture_size), height.clamp(1, caps.max_texture_size));
        let old = self.targets.get(self.screen.id());
        if old.is_some_and(|old| old.size == size) {
            return Ok(());
        }
        let viewport = old.and_then(|old| old.viewport);
        let samples = self.screen.samples.min(caps.max_samples);
        let format = TextureFormat::Rgba8;
        let entry = TextureEntry::new(size.into(), format, picture_options(), caps)?;
        let image = Image { texture: self.add_texture(entry, None)?, format, layer: 0, level: 0 };
        let target = self.add_target(vec![image], TargetOptions { samples, depth_buffer: true })?;
        self.targets[target.id].viewport = viewport;
        self.screen.target = Some(target);
        self.sync()
    }

    /// Fills the viewport of the bound framebuffer with a part of a target's first texture.
    pub fn draw_picture(&mut self, id: TargetId, part: Rect, opaque: bool) -> Result<()> {
        if self.screen.copier.is_none() {
            let vertex = Source::new("copy.vert", include_str!("../../../shaders_glsl/copy.vert"));
            let fragment =
                Source::new("copy.frag", include_str!("../../../shaders_glsl/copy.frag"));
            let mut program = ProgramEntry::new(Program::new(&vertex, &fragment)?)?;
            program.link(&mut self.gl)?;
            self.screen.copier = program.plain;
        }
        self.bind_spare_vertex_array()?;
        let Some(copier) = &self.screen.copier else {
            return Ok(());
        };
        // In the order of their declarations.
        let [(_, u_part), _, (_, u_opaque)] = &copier.locations[..] else {
            return Ok(());
        };
        let texture = &mut self.textures[self.targets[id].colors[0].texture.id];
        let gl = &mut self.gl;
        texture.refresh_mipmaps(gl);
        gl.set_texture(0, glow::TEXTURE_2D, texture.object);
        gl.set_program(Some(copier.object));
        let [x, y, width, height] = part.to_gl().map(|n| n as f32);
        // SAFETY: the context is current, and the draw reads no attributes.
        unsafe {
            gl.uniform_4_f32(Some(u_part), x, y, width, height);
            gl.uniform_1_i32(Some(u_opaque), opaque.into());
            gl.draw_arrays(glow::TRIANGLES, 0, 3);
        }
        Ok(())
    }
}

impl Context {
    pub(crate) fn resize_screen(&self, width: u32, height: u32) -> Result<()> {
        self.enter()?.resize_screen(width, height)
    }
}

/// What the frame loop needs.
#[cfg(feature = "window")]
impl Context {
    /// Copies the screen to the window or canvas, with black bars if their shapes differ.
    pub(crate) fn present(&self, width: u32, height: u32, transparent: bool) -> Result<()> {
        use crate::gpu::RenderState;
        use crate::platform::Backend;

        let mut device = self.enter()?;
        let id = device.screen.id();
        device.resolve(id);
        let Device { gl, targets, .. } = &mut *device;
        let screen = &targets[id];
        let (from, to) = (Rect::of_size(screen.size), letterbox(screen.size, (width, height)));
        let filter = if from == to { glow::NEAREST } else { glow::LINEAR };

        gl.set_plain_state(None);
        gl.set_framebuffers(screen.resolved, None);
        gl.set_srgb_encoding(false);
        // SAFETY: the context is current.
        unsafe {
            gl.clear_color(0.0, 0.0, 0.0, if transparent { 0.0 } else { 1.0 });
            if to != Rect::of_size((width, height)) {
                gl.clear(glow::COLOR_BUFFER_BIT);
            }
            super::entry::blit(gl, from, to, glow::COLOR_BUFFER_BIT, filter);
            // A compositor would show the desktop through the alpha of a surface that has one.
            // An opaque canvas has none.
            if !transparent && gl.caps.backend != Backend::WebGl {
                let color_write = [false, false, false, true];
                gl.set_state(&RenderState { color_write, ..RenderState::default() });
                gl.clear(glow::COLOR_BUFFER_BIT);
            }
        }
        gl.set_srgb_encoding(true);
        Ok(())
    }

    /// Has the screen cleared before its next use, and returns what the frame cost.
    pub(crate) fn end_frame(&self) -> crate::FrameStats {
        let stats = self.take_stats();
        let mut device = self.device();
        let id = device.screen.id();
        device.targets[id].expired = true;
        stats
    }

    /// What `present` would show, with its alpha as drawn.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn read_screen(&self) -> Result<image::RgbaImage> {
        let mut device = self.enter()?;
        let id = device.screen.id();
        device.read_picture(id)
    }

    /// Lets the picture outlive a lost context, for a program that will not draw again.
    pub(crate) fn keep_picture(&self) {
        crate::gpu::context::report(self.enter().and_then(|mut device| {
            if device.gl.can_be_lost() {
                let id = device.screen.id();
                let all = Rect::of_size(device.targets[id].size);
                let pixels = device.read::<u8>(id, all, 0)?;
                let Device { gl, targets, textures, .. } = &mut *device;
                textures[targets[id].colors[0].texture.id].write_level(gl, 0, &pixels);
            }
            Ok(())
        }));
    }
}

/// The largest rectangle of the picture's shape in the middle of the surface.
#[cfg(feature = "window")]
fn letterbox(picture: (u32, u32), surface: (u32, u32)) -> Rect {
    let [picture, surface] = [picture, surface].map(|size| glam::UVec2::from(size).as_vec2());
    let size = (picture * (surface / picture).min_element()).round();
    let corner = (surface - size) / 2.0;
    Rect::new(corner.x as i32, corner.y as i32, size.x as u32, size.y as u32)
}
