//! The GL side of a texture.

use glow::{HasContext, PixelUnpackData};

use super::format::TextureFormat;
use super::kind::TextureKind;
use super::mipmaps::{self, Patch};
use super::options::TextureOptions;
use crate::asset::Mipmaps;
use crate::error::{Result, fail};
use crate::gpu::backend::{Capabilities, Gl};
use crate::gpu::resource::table::Resource;
use crate::gpu::state::Rect;

pub struct TextureEntry {
    pub object: Option<glow::Texture>,
    pub kind: TextureKind,
    pub format: TextureFormat,
    /// With every `Auto` decided.
    pub options: TextureOptions,
    /// Goes up whenever the texels change.
    pub version: u64,
    /// False once the GPU or the program may write to it, which `version` cannot follow.
    pub is_tracked: bool,
    mipmaps: MipmapState,
    /// Each written level, for a context that can be lost. Words, as WebGL wants floats aligned.
    copies: Vec<Option<Vec<u32>>>,
}

/// Whether the smaller levels match level 0. They are updated when next sampled, so that many
/// writes cost one update.
enum MipmapState {
    Fresh,
    /// Out of date in these parts. The function comes along so that only programs that write to
    /// textures carry its code.
    Patched(Vec<Patch>, fn(&TextureEntry, &mut Gl, Patch) -> Result<()>),
    Stale,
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
        Ok(Self::unchecked(kind, format, options.resolve(format, caps)?))
    }

    /// For the library's own textures, which the device is known to allow. No option may be `Auto`.
    pub fn unchecked(kind: TextureKind, format: TextureFormat, options: TextureOptions) -> Self {
        Self {
            object: None,
            kind,
            format,
            options,
            version: 0,
            is_tracked: true,
            mipmaps: MipmapState::Stale,
            copies: Vec::new(),
        }
    }

    /// A texture that will be made of these compressed levels, largest first.
    pub fn compressed(
        kind: TextureKind,
        format: TextureFormat,
        levels: &[&[u8]],
        options: TextureOptions,
        caps: &Capabilities,
    ) -> Result<Self> {
        let mut entry = Self::new(kind, format, options, caps)?;
        kind.check_compressed(format, levels, caps)?;
        entry.copies =
            levels.iter().map(|level| Some(bytemuck::pod_collect_to_vec(level))).collect();
        entry.mipmaps = MipmapState::Manual;
        Ok(entry)
    }

    /// Makes the GL object, with level 0 holding `pixels` or blank.
    pub(in crate::gpu::resource) fn create_with(
        &mut self,
        gl: &mut Gl,
        pixels: Option<&[u8]>,
    ) -> Result<()> {
        // SAFETY: the context is current.
        self.object = gl.created(unsafe { gl.create_texture() })?;
        self.send_options(gl);
        if self.format.compression().is_some() {
            return self.send_compressed(gl);
        }
        let len = self.level_bytes(0);
        let blank;
        let sent = match pixels {
            // WebGL blanks new textures; other drivers hand out whatever was in their memory.
            None if !cfg!(target_arch = "wasm32") => {
                blank = self.blank_level()?;
                Some(&bytemuck::cast_slice(&blank)[..len])
            }
            pixels => pixels,
        };
        self.send(gl, self.whole(0), sent, true);
        gl.check_allocation(len)?;
        pixels.map_or(Ok(()), |pixels| self.keep(gl, self.whole(0), pixels))
    }

    fn blank_level(&self) -> Result<Vec<u32>> {
        let mut words = zeroed_words(self.level_bytes(0))?;
        if self.format.blank() != 0 {
            words.fill(self.format.blank());
        }
        Ok(words)
    }

    pub fn send_options(&self, gl: &mut Gl) {
        let target = self.kind.gl_target();
        gl.edit_texture(target, self.object);
        self.options.for_each_parameter(gl.caps(), |name, value| {
            // SAFETY: the context is current, and the texture is bound.
            unsafe { gl.tex_parameter_i32(target, name, value) }
        });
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

    /// Overwrites a rectangle of level 0.
    pub fn write(&mut self, gl: &mut Gl, rect: Rect, layer: u32, pixels: &[u8]) -> Result<()> {
        if pixels.is_empty() {
            return Ok(());
        }
        if let MipmapState::Fresh = self.mipmaps {
            self.mipmaps = MipmapState::Patched(Vec::new(), Self::blit_patch);
        }
        if let MipmapState::Patched(patches, _) = &mut self.mipmaps
            && !mipmaps::add_patch(patches, Patch { rect, layer }, self.kind)
        {
            self.mipmaps = MipmapState::Stale;
        }
        self.version += 1;
        let origin = [rect.x as u32, rect.y as u32, layer];
        let region = Region { level: 0, origin, extent: [rect.width, rect.height, 1] };
        self.send(gl, region, Some(pixels), false);
        self.keep(gl, region, pixels)
    }

    pub fn write_level(&mut self, gl: &mut Gl, level: u32, pixels: &[u8]) -> Result<()> {
        self.prepare_level(gl, level)?;
        self.send(gl, self.whole(level), Some(pixels), false);
        self.keep(gl, self.whole(level), pixels)
    }

    /// Makes sure that a level exists, and notes that all of it is about to change.
    pub fn prepare_level(&mut self, gl: &mut Gl, level: u32) -> Result<()> {
        self.version += 1;
        if level > 0 {
            self.update_mipmaps(gl)?;
            self.mipmaps = MipmapState::Manual;
        } else if !matches!(self.mipmaps, MipmapState::Manual) {
            self.mipmaps = MipmapState::Stale;
        }
        Ok(())
    }

    /// Notes that the GPU writes to a level, which then comes back blank from a lost context.
    pub fn note_drawn(&mut self, gl: &mut Gl, level: u32) -> Result<()> {
        if let Some(copy) = self.copies.get_mut(level as usize) {
            *copy = None;
        }
        self.prepare_level(gl, level)
    }

    /// Whether the smaller levels lag behind level 0.
    #[inline]
    pub fn has_stale_mipmaps(&self) -> bool {
        matches!(self.mipmaps, MipmapState::Patched(..) | MipmapState::Stale)
    }

    /// Brings the smaller levels up to date. This can change any binding and any state.
    pub fn update_mipmaps(&mut self, gl: &mut Gl) -> Result<()> {
        if !self.has_stale_mipmaps() {
            return Ok(());
        }
        if let MipmapState::Patched(patches, blit) =
            std::mem::replace(&mut self.mipmaps, MipmapState::Fresh)
        {
            return patches.into_iter().try_for_each(|patch| blit(self, gl, patch));
        }
        gl.edit_texture(self.kind.gl_target(), self.object);
        // SAFETY: the context is current, and `resolve` allowed mipmaps for this format.
        unsafe { gl.generate_mipmap(self.kind.gl_target()) };

        let is_flat = !matches!(self.kind, TextureKind::D3 { .. });
        let filtered_wrongly = self.format == TextureFormat::Srgba8 && gl.quirks().copies_skip_srgb;
        if !cfg!(target_arch = "wasm32") && filtered_wrongly && is_flat {
            let [width, height, layers] = self.kind.extent(0);
            for layer in 0..layers {
                self.blit_patch(gl, Patch { rect: Rect::of_size((width, height)), layer })?;
            }
        }
        Ok(())
    }

    fn blit_patch(&self, gl: &mut Gl, patch: Patch) -> Result<()> {
        mipmaps::blit_patch(gl, self.object, self.kind, self.format, patch)
    }

    fn whole(&self, level: u32) -> Region {
        Region { level, origin: [0; 3], extent: self.kind.extent(level) }
    }

    pub fn level_bytes(&self, level: u32) -> usize {
        self.format.bytes_of(self.kind.extent(level)) as usize
    }

    /// Uploads a region; with `allocate`, as a new level.
    fn send(&self, gl: &mut Gl, region: Region, pixels: Option<&[u8]>, allocate: bool) {
        let target = self.kind.gl_target();
        gl.edit_texture(target, self.object);
        gl.count_upload(pixels.map_or(0, <[u8]>::len));
        let layout = self.format.stored_as(gl.quirks()).layout();
        let internal = layout.internal as i32;
        let (format, ty) = (layout.transfer, layout.transfer_type);
        let level = region.level as i32;
        let [x, y, z] = region.origin.map(|number| number as i32);
        let [w, h, d] = region.extent.map(|number| number as i32);
        let layer_bytes = w as usize * h as usize * self.format.transfer_bytes();
        assert!(pixels.is_none_or(|pixels| pixels.len() == layer_bytes * d as usize));

        // SAFETY: the context is current, rows are tightly packed, and the length was just checked.
        unsafe {
            if matches!(self.kind, TextureKind::D3 { .. } | TextureKind::Array { .. }) {
                let data = PixelUnpackData::Slice(pixels);
                if allocate {
                    gl.tex_image_3d(target, level, internal, w, h, d, 0, format, ty, data);
                } else {
                    gl.tex_sub_image_3d(target, level, x, y, z, w, h, d, format, ty, data);
                }
                return;
            }
            for layer in 0..d as usize {
                let target = self.kind.image_target(z as u32 + layer as u32);
                let data = pixels.map(|pixels| &pixels[layer * layer_bytes..][..layer_bytes]);
                let data = PixelUnpackData::Slice(data);
                if allocate {
                    gl.tex_image_2d(target, level, internal, w, h, 0, format, ty, data);
                } else {
                    gl.tex_sub_image_2d(target, level, x, y, w, h, format, ty, data);
                }
            }
        }
    }

    /// Uploads the levels that `compressed` gave.
    fn send_compressed(&mut self, gl: &mut Gl) -> Result<()> {
        let target = self.kind.gl_target();
        let internal = self.format.layout().internal as i32;
        for (level, copy) in (0..).zip(self.copies.iter().flatten()) {
            let bytes = &bytemuck::cast_slice(copy)[..self.level_bytes(level)];
            let [w, h, d] = self.kind.extent(level).map(|number| number as i32);
            let level = level as i32;
            gl.count_upload(bytes.len());
            // SAFETY: the context is current, the texture is bound, and each size is its slice's.
            unsafe {
                gl.tex_parameter_i32(target, glow::TEXTURE_MAX_LEVEL, level);
                if let TextureKind::Array { .. } = self.kind {
                    let size = bytes.len() as i32;
                    gl.compressed_tex_image_3d(target, level, internal, w, h, d, 0, size, bytes);
                    continue;
                }
                for (layer, bytes) in (0..).zip(bytes.chunks(bytes.len() / d as usize)) {
                    let (target, size) = (self.kind.image_target(layer), bytes.len() as i32);
                    gl.compressed_tex_image_2d(target, level, internal, w, h, 0, size, bytes);
                }
            }
        }
        if !gl.can_be_lost() {
            self.copies.clear();
        }
        gl.check_allocation(self.level_bytes(0))
    }

    /// Copies pixels into main memory, if the context can be lost.
    fn keep(&mut self, gl: &Gl, region: Region, pixels: &[u8]) -> Result<()> {
        if !gl.can_be_lost() {
            return Ok(());
        }
        gl.start_upload(pixels.len());
        let level = region.level as usize;
        let level_bytes = self.level_bytes(region.level);
        self.copies.resize(self.copies.len().max(level + 1), None);
        let copy = match &mut self.copies[level] {
            Some(copy) => copy,
            none => none.insert(zeroed_words(level_bytes)?),
        };
        let copy: &mut [u8] = bytemuck::cast_slice_mut(copy);
        let texel = self.format.transfer_bytes();
        let [width, height, _] = self.kind.extent(region.level).map(|side| side as usize);
        let [x, y, z] = region.origin.map(|number| number as usize);
        let row_texels = region.extent[0] as usize;
        let first = (z * height + y) * width + x;
        // Whole rows lie in one piece, and narrower ones are all in one layer.
        let piece = if row_texels == width { pixels.len() } else { row_texels * texel };
        for (row, bytes) in pixels.chunks_exact(piece).enumerate() {
            copy[(first + row * width) * texel..][..piece].copy_from_slice(bytes);
        }
        Ok(())
    }
}

fn zeroed_words(bytes: usize) -> Result<Vec<u32>> {
    let Ok(words) = bytemuck::try_zeroed_vec(bytes.div_ceil(4)) else {
        fail!(Limit, "There is not enough memory for a texture of {} MiB.", bytes >> 20);
    };
    Ok(words)
}

impl Resource for TextureEntry {
    type Parts = ();

    fn create(&mut self, gl: &mut Gl, _: &()) -> Result<()> {
        self.create_with(gl, None)?;
        if self.format.compression().is_some() {
            return Ok(());
        }
        let before = std::mem::replace(&mut self.mipmaps, MipmapState::Stale);
        let levels = if let MipmapState::Manual = before { self.kind.levels() } else { 1 };
        for level in 0..levels {
            self.prepare_level(gl, level)?;
            if let Some(Some(copy)) = self.copies.get(level as usize) {
                let pixels = &bytemuck::cast_slice(copy)[..self.level_bytes(level)];
                self.send(gl, self.whole(level), Some(pixels), false);
            }
        }
        Ok(())
    }

    fn delete(&mut self, gl: &Gl) {
        if let Some(object) = self.object.take() {
            // SAFETY: the context is current, and the object is its own.
            unsafe { gl.delete_texture(object) }
        }
    }

    fn forget(&mut self) {
        self.object = None;
    }

    fn exists(&self) -> bool {
        self.object.is_some()
    }
}
