//! The GL side of a render target.

use glow::HasContext;
use slotmap::SlotMap;

use super::{ClearOptions, TargetOptions};
use crate::error::{Result, fail};
use crate::glsl::Scalar;
use crate::gpu::device::Device;
use crate::gpu::gl::{Gl, MAX_BYTES};
use crate::gpu::handle::{Owned, Resource, TargetId, TextureId};
use crate::gpu::texture::{Class, TextureEntry};
use crate::gpu::{Rect, TextureFormat, TextureKind};

/// One layer and level of a texture.
pub(in crate::gpu) struct Image {
    pub texture: Owned<TextureId>,
    pub format: TextureFormat,
    pub layer: u32,
    pub level: u32,
}

pub(in crate::gpu) struct TargetEntry {
    pub size: (u32, u32),
    pub viewport: Option<Rect>,
    pub colors: Vec<Image>,
    pub(super) depth: Option<Image>,
    /// The format of the depth texture or buffer.
    pub(super) depth_format: Option<TextureFormat>,
    pub(super) samples: u32,
    /// The framebuffer that holds the textures.
    pub(super) resolved: Option<glow::Framebuffer>,
    /// The one that is drawn to. Without multisampling it is the same one.
    pub(super) drawn: Option<glow::Framebuffer>,
    renderbuffers: Vec<glow::Renderbuffer>,
    /// Which colour attachments `drawn` writes to, a bit each.
    draw_buffers: u8,
    /// Whether the textures lack something that was drawn.
    unresolved: bool,
    /// Whether the picture has been presented, so that its next use starts by clearing it.
    pub(in crate::gpu) expired: bool,
}

impl Device {
    pub(super) fn add_target(
        &mut self,
        images: Vec<Image>,
        options: TargetOptions,
    ) -> Result<Owned<TargetId>> {
        let size = self.check_images(&images, options.samples)?;
        let (mut depths, colors): (Vec<_>, Vec<_>) =
            images.into_iter().partition(|image| image.format.class() == Class::Depth);
        let most = self.gl.caps.max_color_attachments;
        if depths.len() > 1 {
            fail!(Target, "A render target has one depth texture, not {}.", depths.len());
        }
        if colors.len() > most as usize {
            fail!(Limit, "{} colour textures are past this device's {most}.", colors.len());
        }
        let depth = depths.pop();
        let own_depth = options.depth_buffer.then_some(TextureFormat::Depth24Stencil8);
        let target = TargetEntry {
            size,
            viewport: None,
            colors,
            depth_format: depth.as_ref().map(|depth| depth.format).or(own_depth),
            depth,
            samples: options.samples.max(1),
            resolved: None,
            drawn: None,
            renderbuffers: Vec::new(),
            draw_buffers: 0,
            unresolved: false,
            expired: false,
        };
        for image in target.images() {
            self.textures[image.texture.id].prepare_level(&mut self.gl, image.level);
        }
        let owned = self.unowned.claim(self.targets.insert(target), Resource::Target);
        self.targets[owned.id].create(&mut self.gl, &self.textures)?;
        Ok(owned)
    }

    /// The size of a target made of these images, if WebGL would accept them.
    fn check_images(&self, images: &[Image], samples: u32) -> Result<(u32, u32)> {
        let caps = &self.gl.caps;
        if samples > caps.max_samples {
            fail!(Limit, "{samples} samples are past this device's {}.", caps.max_samples);
        }
        let mut size = None;
        for (index, &Image { ref texture, format, layer, level }) in images.iter().enumerate() {
            let entry = &self.textures[texture.id];
            entry.check_level(level)?;
            let [width, height, layers] = entry.kind.extent(level);
            if layer >= layers {
                fail!(Target, "The texture has layers 0 to {}, not {layer}.", layers - 1);
            }
            if let Some(why) = format.not_drawable(caps) {
                fail!(Unsupported, "{format:?} cannot be drawn to: {why}.");
            }
            if samples > 1 && format.shader_scalar() != Scalar::Float {
                fail!(Target, "{format:?} cannot be multisampled; set `samples` to 1.");
            }
            let same =
                |it: &Image| (it.texture.id, it.layer, it.level) == (texture.id, layer, level);
            if images[..index].iter().any(same) {
                fail!(
                    Target,
                    "The render target lists one texture twice; each output needs its own."
                );
            }
            let first = *size.get_or_insert((width, height));
            if first != (width, height) {
                fail!(
                    Target,
                    "A render target's textures must be of one size, but the first is {} × {} and \
                     another {width} × {height}.",
                    first.0,
                    first.1
                );
            }
        }
        let Some((width, height)) = size else {
            fail!(Target, "A render target needs at least one texture.");
        };
        if u64::from(width) * u64::from(height) * u64::from(samples) * 4 > MAX_BYTES as u64 {
            fail!(Limit, "{width} × {height} pixels of {samples} samples are past 2 GiB.");
        }
        Ok((width, height))
    }

    /// Binds a target to be changed, in the colour attachments whose bits are set in `outputs`.
    pub fn bind_for_writing(&mut self, id: TargetId, outputs: u8) {
        self.clear_if_expired(id);
        let target = &mut self.targets[id];
        target.unresolved = target.samples > 1;
        for image in target.images() {
            self.textures[image.texture.id].drawn_to(&mut self.gl, image.level);
        }
        target.bind(&mut self.gl, outputs);
    }

    /// Binds the current target, with the user's viewport and state.
    pub fn bind_target_for_draws(&mut self, outputs: u8) {
        let id = self.current_target();
        self.bind_for_writing(id, outputs);
        self.gl.set_viewport(self.targets[id].viewport());
        self.gl.set_state(&self.state);
    }

    /// Brings a multisampled target's textures up to date.
    pub fn resolve(&mut self, id: TargetId) {
        let (gl, target) = (&mut self.gl, &mut self.targets[id]);
        if !std::mem::take(&mut target.unresolved) {
            return;
        }
        gl.set_plain_state(None);
        gl.set_framebuffers(target.drawn, target.resolved);
        let all = Rect::of_size(target.size);
        // A blit copies one attachment to all that are drawn to, so they go one at a time.
        for index in 0..target.colors.len() {
            select_read_buffer(gl, index);
            select_draw_buffers(gl, 1 << index);
            blit(gl, all, all, glow::COLOR_BUFFER_BIT, glow::NEAREST);
        }
        if target.depth.is_some() {
            blit(gl, all, all, glow::DEPTH_BUFFER_BIT, glow::NEAREST);
        }
    }
}

impl TargetEntry {
    pub fn viewport(&self) -> Rect {
        self.viewport.unwrap_or(Rect::of_size(self.size))
    }

    pub fn images(&self) -> impl Iterator<Item = &Image> {
        self.colors.iter().chain(&self.depth)
    }

    /// WebGL refuses a draw that leaves a selected attachment unwritten, so `outputs` selects.
    pub(super) fn bind(&mut self, gl: &mut Gl, outputs: u8) {
        gl.set_framebuffer(self.drawn);
        let outputs = outputs & ((1u32 << self.colors.len()) - 1) as u8;
        if std::mem::replace(&mut self.draw_buffers, outputs) != outputs {
            select_draw_buffers(gl, outputs);
        }
    }

    /// Selects the first texture of `resolved`, which must be bound for drawing.
    pub(super) fn select_resolved(&self, gl: &Gl) {
        if self.samples > 1 {
            select_draw_buffers(gl, 1);
        }
    }

    pub fn create(
        &mut self,
        gl: &mut Gl,
        textures: &SlotMap<TextureId, TextureEntry>,
    ) -> Result<()> {
        let depth_point = match self.depth_format {
            Some(TextureFormat::Depth24Stencil8) => glow::DEPTH_STENCIL_ATTACHMENT,
            _ => glow::DEPTH_ATTACHMENT,
        };
        let color_points = glow::COLOR_ATTACHMENT0..;

        self.resolved = self.new_framebuffer(gl)?;
        self.drawn = self.resolved;
        let colors = self.colors.iter().zip(color_points.clone());
        for (image, point) in colors.chain(self.depth.iter().zip([depth_point])) {
            attach(gl, point, &textures[image.texture.id], image);
        }
        if self.samples > 1 {
            self.check_complete(gl)?;
            self.drawn = self.new_framebuffer(gl)?;
            for (index, point) in (0..self.colors.len()).zip(color_points) {
                self.add_renderbuffer(gl, point, self.colors[index].format)?;
            }
        }
        let own_depth = self.depth_format.filter(|_| self.samples > 1 || self.depth.is_none());
        if let Some(format) = own_depth {
            self.add_renderbuffer(gl, depth_point, format)?;
        }
        self.check_complete(gl)?;

        // New renderbuffers hold anything, outside WebGL; the textures keep what they have.
        let blank = ClearOptions::all(glam::Vec4::ZERO);
        self.bind(gl, u8::MAX);
        gl.set_plain_state(None);
        if self.samples > 1 {
            self.clear(gl, blank);
        } else if own_depth.is_some() {
            self.clear(gl, ClearOptions { color: None, ..blank });
        }
        Ok(())
    }

    fn new_framebuffer(&mut self, gl: &mut Gl) -> Result<Option<glow::Framebuffer>> {
        // SAFETY: the context is current.
        let framebuffer = gl.created(unsafe { gl.create_framebuffer() })?;
        gl.set_framebuffer(framebuffer);
        self.draw_buffers = u8::from(!self.colors.is_empty());
        if self.colors.is_empty() {
            // GL 3.3 calls a framebuffer incomplete if it selects an attachment that it lacks.
            select_draw_buffers(gl, 0);
            // SAFETY: the context is current.
            unsafe { gl.read_buffer(glow::NONE) };
        }
        Ok(framebuffer)
    }

    fn add_renderbuffer(&mut self, gl: &Gl, point: u32, format: TextureFormat) -> Result<()> {
        let [.., width, height] = Rect::of_size(self.size).to_gl();
        let samples = if self.samples > 1 { self.samples as i32 } else { 0 };
        let (kind, internal) = (glow::RENDERBUFFER, format.layout().internal);
        // SAFETY: the context is current, and the framebuffer is bound.
        unsafe {
            let renderbuffer = gl.created(gl.create_renderbuffer())?;
            self.renderbuffers.extend(renderbuffer);
            gl.bind_renderbuffer(kind, renderbuffer);
            gl.renderbuffer_storage_multisample(kind, samples, internal, width, height);
            gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, point, kind, renderbuffer);
        }
        Ok(())
    }

    fn check_complete(&self, gl: &Gl) -> Result<()> {
        // SAFETY: the context is current.
        let status = unsafe { gl.check_framebuffer_status(glow::FRAMEBUFFER) };
        if status != glow::FRAMEBUFFER_COMPLETE && !gl.driver.is_lost() {
            // SAFETY: the context is current. This takes the error of a refused renderbuffer.
            unsafe { gl.get_error() };
            let formats: Vec<_> = self.images().map(|image| image.format).collect();
            fail!(
                Unsupported,
                "This device cannot draw to {formats:?} with {} samples (status {status:#06x}); \
                 try fewer samples, a smaller size or other formats.",
                self.samples
            );
        }
        Ok(())
    }

    pub fn forget_objects(&mut self) {
        (self.resolved, self.drawn, self.unresolved) = (None, None, false);
        self.renderbuffers.clear();
    }

    pub fn delete(&self, gl: &Gl) {
        let framebuffers = [self.resolved, self.drawn.filter(|&it| Some(it) != self.resolved)];
        // SAFETY: the context is current, and the objects are its own.
        unsafe {
            framebuffers.into_iter().flatten().for_each(|it| gl.delete_framebuffer(it));
            self.renderbuffers.iter().for_each(|&it| gl.delete_renderbuffer(it));
        }
    }
}

fn attach(gl: &Gl, point: u32, texture: &TextureEntry, image: &Image) {
    let (framebuffer, level) = (glow::FRAMEBUFFER, image.level as i32);
    // SAFETY: the context is current, and `check_images` found the layer and level in range.
    unsafe {
        if let TextureKind::D2 { .. } | TextureKind::Cube { .. } = texture.kind {
            let target = texture.image_target(image.layer);
            gl.framebuffer_texture_2d(framebuffer, point, target, texture.object, level);
        } else {
            let layer = image.layer as i32;
            gl.framebuffer_texture_layer(framebuffer, point, texture.object, level, layer);
        }
    }
}

fn select_draw_buffers(gl: &Gl, outputs: u8) {
    let buffers: [u32; 8] = std::array::from_fn(|index| match outputs >> index & 1 {
        0 => glow::NONE,
        _ => glow::COLOR_ATTACHMENT0 + index as u32,
    });
    let count = (u8::BITS - outputs.leading_zeros()).max(1);
    // SAFETY: the context is current, and each attachment is at its own index, as ES demands.
    unsafe { gl.draw_buffers(&buffers[..count as usize]) }
}

pub(super) fn select_read_buffer(gl: &Gl, index: usize) {
    // SAFETY: the context is current.
    unsafe { gl.read_buffer(glow::COLOR_ATTACHMENT0 + index as u32) }
}

/// Copies between the bound framebuffers.
pub(super) fn blit(gl: &Gl, from: Rect, to: Rect, buffers: u32, filter: u32) {
    let ([a, b, c, d], [x, y, w, h]) = (from.to_gl(), to.to_gl());
    // SAFETY: the context is current.
    unsafe { gl.blit_framebuffer(a, b, a + c, b + d, x, y, x + w, y + h, buffers, filter) }
}
