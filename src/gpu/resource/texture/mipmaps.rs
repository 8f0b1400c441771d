//! Updating parts of a texture's mipmaps by blits, each level from the one before.

use glow::HasContext;

use super::format::TextureFormat;
use super::kind::TextureKind;
use crate::error::Result;
use crate::gpu::backend::{Blit, Filtering, Gl};
use crate::gpu::state::Rect;

/// With more patches than this, those of a layer are joined into one.
const MAX_PATCHES: usize = 8;

/// A rectangle of level 0 that has changed.
#[derive(Clone, Copy, PartialEq)]
pub struct Patch {
    pub rect: Rect,
    pub layer: u32,
}

/// Adds a patch to a list, and says whether blitting them still beats making all mipmaps anew.
pub fn add_patch(patches: &mut Vec<Patch>, mut patch: Patch, kind: TextureKind) -> bool {
    if patches.len() >= MAX_PATCHES {
        let layer = patch.layer;
        for other in patches.extract_if(.., |other| other.layer == layer) {
            patch.rect = patch.rect.union(other.rect);
        }
    }
    if !patches.contains(&patch) {
        patches.push(patch);
    }
    // A chain of blits has a fixed cost of about this many texels.
    const OVERHEAD: u64 = 16_384;
    let cost =
        |patch: &Patch| u64::from(patch.rect.width) * u64::from(patch.rect.height) + OVERHEAD;
    let texels: u64 = kind.extent(0).map(u64::from).iter().product();
    // A 3D texture's levels mix its layers.
    !matches!(kind, TextureKind::D3 { .. }) && patches.iter().map(cost).sum::<u64>() < texels / 4
}

/// Carries a patch down through all levels, which must exist.
pub fn blit_patch(
    gl: &mut Gl,
    texture: Option<glow::Texture>,
    kind: TextureKind,
    format: TextureFormat,
    Patch { mut rect, layer }: Patch,
) -> Result<()> {
    let attach = |gl: &Gl, target, level, texture| {
        kind.attach(gl, target, glow::COLOR_ATTACHMENT0, texture, layer, level);
    };
    let whole = |level| {
        let [width, height, _] = kind.extent(level);
        Rect::of_size((width, height))
    };
    let srgb = [format == TextureFormat::Srgba8; 2];
    gl.set_spare_framebuffers()?;
    for level in 1..kind.levels() {
        let larger = whole(level - 1);
        let smaller = whole(level);
        rect = shrink(rect, larger, smaller);
        attach(gl, glow::READ_FRAMEBUFFER, level - 1, texture);
        attach(gl, glow::DRAW_FRAMEBUFFER, level, texture);
        let halves = larger.width == 2 * smaller.width && larger.height == 2 * smaller.height;
        let doubled = Rect::new(2 * rect.x, 2 * rect.y, 2 * rect.width, 2 * rect.height);
        // Where a side is odd, only a blit of the whole level puts the samples in the right places.
        let (from, to) = if halves { (doubled, rect) } else { (larger, smaller) };
        gl.set_plain_state((!halves).then_some(rect));
        gl.blit_color(Blit { from, to, filtering: Filtering::Linear, srgb })?;
    }
    // An attached texture could not be freed.
    for target in [glow::READ_FRAMEBUFFER, glow::DRAW_FRAMEBUFFER] {
        // SAFETY: the context is current, and a spare framebuffer is bound there.
        unsafe {
            gl.framebuffer_texture_2d(target, glow::COLOR_ATTACHMENT0, glow::TEXTURE_2D, None, 0)
        };
    }
    Ok(())
}

/// The texels of the `smaller` level that read from `rect` of the `larger` one.
fn shrink(rect: Rect, larger: Rect, smaller: Rect) -> Rect {
    let along = |start: i32, length: u32, larger: u32, smaller: u32| {
        // An odd side shifts the samples by up to a texel.
        let margin = larger % 2;
        let first = (start as u32 / 2).saturating_sub(margin).min(smaller - 1);
        let end = ((start as u32 + length).div_ceil(2) + margin).min(smaller);
        (first as i32, end - first)
    };
    let (x, width) = along(rect.x, rect.width, larger.width, smaller.width);
    let (y, height) = along(rect.y, rect.height, larger.height, smaller.height);
    Rect::new(x, y, width, height)
}
