//! A framebuffer with its textures, and a second one with samples if it is multisampled.

use glam::Vec4;
use glow::HasContext;

use super::options::{ClearOptions, TargetOptions};
use crate::error::{Result, fail};
use crate::glsl::Scalar;
use crate::gpu::backend::{Capabilities, Filtering, Gl, MAX_BYTES};
use crate::gpu::resource::ownership::{Owned, TextureId};
use crate::gpu::resource::table::{Resource, Table};
use crate::gpu::resource::texture::{Class, TextureEntry, TextureFormat};
use crate::gpu::state::Rect;

type Textures = Table<TextureId, TextureEntry>;

/// One layer and level of a texture.
#[derive(Clone)]
pub struct AttachedImage {
    pub texture: Owned<TextureId>,
    pub format: TextureFormat,
    pub layer: u32,
    pub level: u32,
}

pub struct FramebufferEntry {
    pub size: (u32, u32),
    pub viewport: Option<Rect>,
    /// The texture that the user listed first.
    pub first: Owned<TextureId>,
    pub colors: Vec<AttachedImage>,
    pub depth: Option<AttachedImage>,
    /// The format of the depth texture or buffer.
    pub depth_format: Option<TextureFormat>,
    pub samples: u32,
    pub is_screen: bool,
    /// Whether the picture has been presented, so that its next use starts by clearing it.
    pub needs_clear: bool,
    /// The framebuffer that holds the textures.
    pub resolved: Option<glow::Framebuffer>,
    /// The one that is drawn to. Without multisampling it is the same one.
    pub drawn: Option<glow::Framebuffer>,
    renderbuffers: Vec<glow::Renderbuffer>,
    /// Which colour attachments `drawn` writes to, a bit each.
    draw_buffers: u8,
    /// Whether the textures lack something that was drawn.
    unresolved: bool,
}

impl FramebufferEntry {
    pub fn new(
        images: Vec<AttachedImage>,
        options: TargetOptions,
        textures: &Textures,
        caps: &Capabilities,
    ) -> Result<Self> {
        let size = check_images(&images, options.samples, textures, caps)?;
        let first = images[0].texture.clone();
        let mut colors = Vec::new();
        let mut depths = Vec::new();
        for image in images {
            let list = if image.format.class() == Class::Depth { &mut depths } else { &mut colors };
            list.push(image);
        }
        if depths.len() > 1 {
            fail!(Target, "A render target has one depth texture, not {}.", depths.len());
        }
        let most = caps.max_color_attachments;
        if colors.len() > most as usize {
            fail!(Limit, "{} colour textures are past this device's {most}.", colors.len());
        }
        Ok(Self::unchecked(size, first, colors, depths.pop(), options))
    }

    /// The screen: one RGBA8 texture of this size, with depth and stencil.
    pub fn screen(texture: Owned<TextureId>, size: (u32, u32), samples: u32) -> Self {
        let format = TextureFormat::Rgba8;
        let color = AttachedImage { texture: texture.clone(), format, layer: 0, level: 0 };
        let options = TargetOptions { samples, depth_buffer: true };
        Self { is_screen: true, ..Self::unchecked(size, texture, vec![color], None, options) }
    }

    fn unchecked(
        size: (u32, u32),
        first: Owned<TextureId>,
        colors: Vec<AttachedImage>,
        depth: Option<AttachedImage>,
        options: TargetOptions,
    ) -> Self {
        let own_depth = options.depth_buffer.then_some(TextureFormat::Depth24Stencil8);
        Self {
            size,
            viewport: None,
            first,
            colors,
            depth_format: depth.as_ref().map(|depth| depth.format).or(own_depth),
            depth,
            samples: options.samples.max(1),
            is_screen: false,
            needs_clear: false,
            resolved: None,
            drawn: None,
            renderbuffers: Vec::new(),
            draw_buffers: 0,
            unresolved: false,
        }
    }

    pub fn viewport(&self) -> Rect {
        self.viewport.unwrap_or(Rect::of_size(self.size))
    }

    pub fn images(&self) -> impl Iterator<Item = &AttachedImage> {
        self.colors.iter().chain(&self.depth)
    }

    pub fn has_texture(&self, texture: TextureId) -> bool {
        self.images().any(|image| image.texture.id == texture)
    }

    pub(in crate::gpu::resource) fn bind_for_writing(&mut self, gl: &mut Gl, outputs: u8) {
        self.unresolved = self.samples > 1;
        self.bind(gl, outputs);
    }

    /// WebGL refuses a draw that leaves a selected attachment unwritten, so `outputs` selects.
    fn bind(&mut self, gl: &mut Gl, outputs: u8) {
        gl.set_framebuffer(self.drawn);
        let outputs = outputs & ((1u32 << self.colors.len()) - 1) as u8;
        if std::mem::replace(&mut self.draw_buffers, outputs) != outputs {
            select_draw_buffers(gl, outputs);
        }
    }

    /// Selects the first texture of `resolved`, which must be bound for drawing.
    pub fn select_resolved(&self, gl: &Gl) {
        if self.samples > 1 {
            select_draw_buffers(gl, 1);
        }
    }

    /// Brings a multisampled target's textures up to date.
    pub fn resolve(&mut self, gl: &mut Gl) {
        if !std::mem::take(&mut self.unresolved) {
            return;
        }
        gl.set_plain_state(None);
        gl.set_framebuffers(self.drawn, self.resolved);
        let all = Rect::of_size(self.size);
        // A blit copies one attachment to all that are drawn to, so they go one at a time.
        for index in 0..self.colors.len() {
            select_read_buffer(gl, index);
            select_draw_buffers(gl, 1 << index);
            gl.blit_raw(all, all, glow::COLOR_BUFFER_BIT, Filtering::Nearest);
        }
        if self.depth.is_some() {
            gl.blit_raw(all, all, glow::DEPTH_BUFFER_BIT, Filtering::Nearest);
        }
    }

    /// Tells a tiled GPU that it need not store the renderbuffers. A clear must come next.
    pub fn invalidate(&self, gl: &mut Gl) {
        // GL 3.3 lacks the call.
        if self.unresolved || gl.backend() == crate::platform::Backend::Gl {
            return;
        }
        let points = [glow::DEPTH_STENCIL_ATTACHMENT, glow::COLOR_ATTACHMENT0];
        let renderbuffers = if self.samples > 1 { &points[..] } else { &points[..1] };
        gl.set_framebuffer(self.drawn);
        // SAFETY: the context is current, and is ES 3.0 or WebGL2.
        unsafe { gl.invalidate_framebuffer(glow::FRAMEBUFFER, renderbuffers) }
    }

    /// The target must be bound with all attachments selected, in the plain state.
    pub fn clear(&self, gl: &Gl, options: ClearOptions) {
        let mut buffers = 0;
        // SAFETY: the context is current, and each attachment is cleared with its own type.
        unsafe {
            if let Some(color) = options.color {
                for (index, image) in (0..).zip(&self.colors) {
                    if options.attachment.is_some_and(|only| only != index as usize) {
                        continue;
                    }
                    match image.format.shader_scalar() {
                        Scalar::Int => {
                            gl.clear_buffer_i32_slice(glow::COLOR, index, color.as_ivec4().as_ref())
                        }
                        Scalar::Uint => {
                            gl.clear_buffer_u32_slice(glow::COLOR, index, color.as_uvec4().as_ref())
                        }
                        // One call for colour and depth together is the drivers' fast path.
                        _ if self.colors.len() == 1 => {
                            gl.clear_color(color.x, color.y, color.z, color.w);
                            buffers |= glow::COLOR_BUFFER_BIT;
                        }
                        _ => gl.clear_buffer_f32_slice(glow::COLOR, index, color.as_ref()),
                    }
                }
            }
            if let Some(depth) = options.depth {
                gl.clear_depth(depth.into());
                buffers |= glow::DEPTH_BUFFER_BIT;
            }
            if let Some(stencil) = options.stencil {
                gl.clear_stencil(stencil.into());
                buffers |= glow::STENCIL_BUFFER_BIT;
            }
            if buffers != 0 {
                gl.clear(buffers);
            }
        }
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
        let kind = glow::RENDERBUFFER;
        let internal = format.stored_as(gl.quirks()).layout().internal;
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
        if status != glow::FRAMEBUFFER_COMPLETE && !gl.is_lost() {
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
}

impl Resource for FramebufferEntry {
    type Parts = Textures;

    fn create(&mut self, gl: &mut Gl, textures: &Textures) -> Result<()> {
        let depth_point = match self.depth_format {
            Some(TextureFormat::Depth24Stencil8) => glow::DEPTH_STENCIL_ATTACHMENT,
            _ => glow::DEPTH_ATTACHMENT,
        };
        let color_points = glow::COLOR_ATTACHMENT0..;

        self.resolved = self.new_framebuffer(gl)?;
        self.drawn = self.resolved;
        let colors = self.colors.iter().zip(color_points.clone());
        for (image, point) in colors.chain(self.depth.iter().zip([depth_point])) {
            let TextureEntry { kind, object, .. } = textures[image.texture.id];
            if object.is_none() && !gl.is_lost() {
                fail!(Target, "A texture of the render target did not come back with the context.");
            }
            kind.attach(gl, glow::FRAMEBUFFER, point, object, image.layer, image.level);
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
        let blank = ClearOptions::all(Vec4::ZERO);
        self.bind(gl, u8::MAX);
        gl.set_plain_state(None);
        if self.samples > 1 {
            self.clear(gl, blank);
        } else if own_depth.is_some() {
            self.clear(gl, ClearOptions { color: None, ..blank });
        }
        Ok(())
    }

    fn delete(&mut self, gl: &Gl) {
        let multisampled = self.drawn.filter(|&drawn| Some(drawn) != self.resolved);
        // SAFETY: the context is current, and the objects are its own.
        unsafe {
            for framebuffer in self.resolved.into_iter().chain(multisampled) {
                gl.delete_framebuffer(framebuffer);
            }
            for &renderbuffer in &self.renderbuffers {
                gl.delete_renderbuffer(renderbuffer);
            }
        }
        self.forget();
    }

    fn forget(&mut self) {
        self.resolved = None;
        self.drawn = None;
        self.unresolved = false;
        self.renderbuffers.clear();
    }

    fn exists(&self) -> bool {
        self.resolved.is_some()
    }
}

/// The size of a target made of these images, if WebGL would accept them.
fn check_images(
    images: &[AttachedImage],
    samples: u32,
    textures: &Textures,
    caps: &Capabilities,
) -> Result<(u32, u32)> {
    if samples > caps.max_samples {
        fail!(Limit, "{samples} samples are past this device's {}.", caps.max_samples);
    }
    let mut size = None;
    for (index, &AttachedImage { ref texture, format, layer, level }) in images.iter().enumerate() {
        let entry = &textures[texture.id];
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
            |it: &AttachedImage| (it.texture.id, it.layer, it.level) == (texture.id, layer, level);
        if images[..index].iter().any(same) {
            fail!(Target, "The render target lists one texture twice; each output needs its own.");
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
    let Some(size) = size else {
        fail!(Target, "A render target needs at least one texture.");
    };
    check_target_size(size, samples)?;
    Ok(size)
}

/// Refuses a target whose buffers would be too large for GL's 32-bit sizes.
pub fn check_target_size((width, height): (u32, u32), samples: u32) -> Result<()> {
    let bytes = u64::from(width) * u64::from(height) * u64::from(samples.max(1)) * 4;
    if bytes > MAX_BYTES as u64 {
        fail!(Limit, "{width} × {height} pixels of {samples} samples are past 2 GiB.");
    }
    Ok(())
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

pub fn select_read_buffer(gl: &Gl, index: usize) {
    // SAFETY: the context is current.
    unsafe { gl.read_buffer(glow::COLOR_ATTACHMENT0 + index as u32) }
}
