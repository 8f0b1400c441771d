//! The GL side of a texture.

use std::collections::BTreeMap;

use glow::{HasContext, PixelUnpackData};

use super::{Mipmaps, TextureFormat, TextureKind, TextureOptions};
use crate::error::{Result, fail};
use crate::gpu::gl::Gl;
use crate::gpu::{Capabilities, Rect};

pub(in crate::gpu) struct TextureEntry {
    pub object: Option<glow::Texture>,
    pub kind: TextureKind,
    pub format: TextureFormat,
    /// With every `Auto` decided.
    pub options: TextureOptions,
    mips: Mips,
    /// The written levels, for a context that can be lost. Words, as WebGL wants floats aligned.
    kept: BTreeMap<u32, Vec<u32>>,
}

/// How the smaller levels stand to level 0.
#[derive(Clone, Copy, PartialEq)]
enum Mips {
    /// They are made when next sampled, so that many writes cost one update.
    Stale,
    Fresh,
    /// The user has written or drawn to one.
    Manual,
}

/// A box of texels in one level.
#[derive(Clone, Copy)]
struct Region {
    level: u32,
    origin: [u32; 3],
    extent: [u32; 3],
}

impl TextureEntry {
    pub fn new(
        kind: TextureKind,
        format: TextureFormat,
        options: TextureOptions,
        caps: &Capabilities,
    ) -> Result<Self> {
        kind.check(format, caps)?;
        let options = options.resolve(format, caps)?;
        Ok(Self { object: None, kind, format, options, mips: Mips::Stale, kept: BTreeMap::new() })
    }

    pub(super) fn create(&mut self, gl: &mut Gl, pixels: Option<&[u8]>) -> Result<()> {
        // SAFETY: the context is current.
        self.object = gl.created(unsafe { gl.create_texture() })?;
        self.send_options(gl);
        let len = self.level_bytes(0);
        let mut blank = Vec::new();
        let sent = match pixels {
            // WebGL blanks new textures; other drivers hand out whatever was in their memory.
            None if !gl.can_be_lost() => {
                blank = bytemuck::try_zeroed_vec(len.div_ceil(4)).unwrap_or(blank);
                if blank.is_empty() {
                    fail!(Limit, "There is not enough memory for a texture of {} MiB.", len >> 20);
                }
                if self.format.blank() != 0 {
                    blank.fill(self.format.blank());
                }
                Some(&bytemuck::cast_slice(&blank)[..len])
            }
            pixels => pixels,
        };
        self.send(gl, self.whole(0), sent, true);
        gl.check_allocation(len)?;
        pixels.inspect(|pixels| self.keep(gl, self.whole(0), pixels));
        Ok(())
    }

    pub(super) fn send_options(&self, gl: &mut Gl) {
        let target = self.kind.gl_target();
        gl.edit_texture(target, self.object);
        let TextureOptions { wrap: [s, t, r], compare, anisotropy, .. } = self.options;
        let [min, mag] = self.options.gl_filters();
        let parameters = [
            (glow::TEXTURE_MIN_FILTER, Some(min)),
            (glow::TEXTURE_MAG_FILTER, Some(mag)),
            (glow::TEXTURE_WRAP_S, Some(s as u32)),
            (glow::TEXTURE_WRAP_T, Some(t as u32)),
            (glow::TEXTURE_WRAP_R, Some(r as u32)),
            (glow::TEXTURE_COMPARE_MODE, Some(compare.map_or(0, |_| glow::COMPARE_REF_TO_TEXTURE))),
            (glow::TEXTURE_COMPARE_FUNC, compare.map(|compare| compare as u32)),
            (glow::TEXTURE_MAX_ANISOTROPY, (gl.caps.max_anisotropy > 1).then_some(anisotropy)),
        ];
        for (name, value) in parameters {
            // SAFETY: the context is current, and the texture is bound.
            value.inspect(|&value| unsafe { gl.tex_parameter_i32(target, name, value as i32) });
        }
    }

    pub fn check_level(&self, level: u32) -> Result<()> {
        if level > 0 && self.options.mipmaps == Mipmaps::Off {
            fail!(Texture, "The texture has no mipmaps, so no level {level}; set `mipmaps`.");
        }
        if level >= self.kind.levels() {
            fail!(Texture, "The texture has levels 0 to {}, not {level}.", self.kind.levels() - 1);
        }
        Ok(())
    }

    pub(super) fn write(&mut self, gl: &mut Gl, rect: Rect, layer: u32, pixels: &[u8]) {
        let origin = [rect.x as u32, rect.y as u32, layer];
        self.write_region(
            gl,
            Region { level: 0, origin, extent: [rect.width, rect.height, 1] },
            pixels,
        );
    }

    pub fn write_level(&mut self, gl: &mut Gl, level: u32, pixels: &[u8]) {
        self.write_region(gl, self.whole(level), pixels);
    }

    fn write_region(&mut self, gl: &mut Gl, region: Region, pixels: &[u8]) {
        if !pixels.is_empty() {
            self.prepare_level(gl, region.level);
            self.send(gl, region, Some(pixels), false);
            self.keep(gl, region, pixels);
        }
    }

    /// Makes sure that a level exists and notes that it is about to change.
    pub fn prepare_level(&mut self, gl: &mut Gl, level: u32) {
        if level > 0 {
            self.generate_mipmaps(gl);
            self.mips = Mips::Manual;
        } else if self.mips == Mips::Fresh {
            self.mips = Mips::Stale;
        }
    }

    /// Notes that the GPU writes to a level, which then comes back blank from a lost context.
    pub fn drawn_to(&mut self, gl: &mut Gl, level: u32) {
        self.prepare_level(gl, level);
        self.kept.remove(&level);
    }

    pub fn refresh_mipmaps(&mut self, gl: &mut Gl) {
        if self.options.mipmaps != Mipmaps::Off {
            self.generate_mipmaps(gl);
        }
    }

    fn generate_mipmaps(&mut self, gl: &mut Gl) {
        if self.mips == Mips::Stale {
            self.mips = Mips::Fresh;
            gl.edit_texture(self.kind.gl_target(), self.object);
            // SAFETY: the context is current, and `resolve` allowed mipmaps for this format.
            unsafe { gl.generate_mipmap(self.kind.gl_target()) }
        }
    }

    fn whole(&self, level: u32) -> Region {
        Region { level, origin: [0; 3], extent: self.kind.extent(level) }
    }

    fn level_bytes(&self, level: u32) -> usize {
        self.kind.extent(level).iter().product::<u32>() as usize * self.format.transfer_bytes()
    }

    /// Uploads a region; with `allocate`, as a new level.
    fn send(&self, gl: &mut Gl, region: Region, pixels: Option<&[u8]>, allocate: bool) {
        let target = self.kind.gl_target();
        gl.edit_texture(target, self.object);
        let layout = self.format.layout();
        let (internal, format, ty) =
            (layout.internal as i32, layout.transfer, layout.transfer_type);
        let level = region.level as i32;
        let ([x, y, z], [w, h, d]) =
            (region.origin.map(|n| n as i32), region.extent.map(|n| n as i32));
        let layer_bytes = w as usize * h as usize * self.format.transfer_bytes();
        assert!(pixels.is_none_or(|pixels| pixels.len() == layer_bytes * d as usize));

        // SAFETY: the context is current, rows are tightly packed, and the length was just checked.
        unsafe {
            if matches!(self.kind, TextureKind::D3 { .. } | TextureKind::Array { .. }) {
                let data = PixelUnpackData::Slice(pixels);
                return match allocate {
                    true => gl.tex_image_3d(target, level, internal, w, h, d, 0, format, ty, data),
                    false => gl.tex_sub_image_3d(target, level, x, y, z, w, h, d, format, ty, data),
                };
            }
            for layer in 0..d as usize {
                let target = self.image_target(z as u32 + layer as u32);
                let data = pixels.map(|pixels| &pixels[layer * layer_bytes..][..layer_bytes]);
                let data = PixelUnpackData::Slice(data);
                match allocate {
                    true => gl.tex_image_2d(target, level, internal, w, h, 0, format, ty, data),
                    false => gl.tex_sub_image_2d(target, level, x, y, w, h, format, ty, data),
                }
            }
        }
    }

    /// What GL calls a layer of a 2D texture or a cube map.
    pub fn image_target(&self, layer: u32) -> u32 {
        match self.kind {
            TextureKind::Cube { .. } => glow::TEXTURE_CUBE_MAP_POSITIVE_X + layer,
            kind => kind.gl_target(),
        }
    }

    fn keep(&mut self, gl: &Gl, region: Region, pixels: &[u8]) {
        if !gl.can_be_lost() {
            return;
        }
        let (words, texel) =
            (self.level_bytes(region.level).div_ceil(4), self.format.transfer_bytes());
        let kept = self.kept.entry(region.level).or_insert_with(|| vec![0; words]);
        let kept: &mut [u8] = bytemuck::cast_slice_mut(kept);
        let [width, height, _] = self.kind.extent(region.level).map(|n| n as usize);
        let ([x, y, z], [w, h, _]) =
            (region.origin.map(|n| n as usize), region.extent.map(|n| n as usize));
        for (index, row) in pixels.chunks_exact(w * texel).enumerate() {
            let start = ((z + index / h) * height + y + index % h) * width + x;
            kept[start * texel..][..row.len()].copy_from_slice(row);
        }
    }

    pub fn forget_objects(&mut self) {
        self.object = None;
    }

    pub fn restore(&mut self, gl: &mut Gl) -> Result<()> {
        self.create(gl, None)?;
        let manual = std::mem::replace(&mut self.mips, Mips::Stale) == Mips::Manual;
        let levels = if manual { self.kind.levels() } else { 1 };
        for level in 0..levels {
            self.prepare_level(gl, level);
            if let Some(kept) = self.kept.get(&level) {
                let pixels = &bytemuck::cast_slice(kept)[..self.level_bytes(level)];
                self.send(gl, self.whole(level), Some(pixels), false);
            }
        }
        Ok(())
    }

    pub fn delete(&self, gl: &Gl) {
        // SAFETY: the context is current, and the object is its own.
        self.object.inspect(|&object| unsafe { gl.delete_texture(object) });
    }
}
