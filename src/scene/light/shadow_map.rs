//! Drawing the cascades into one depth texture, two to a row.

use super::cascades::Cascades;
use crate::scene::restore::draw_into;
use crate::{
    Camera, ClearOptions, Compare, Context, Rect, RenderState, RenderTarget, Result, Texture,
    TextureFormat, TextureOptions, Wrap,
};

/// The shadows of one frame, once they are drawn.
pub(crate) struct ShadowMap {
    pub(super) cascades: Cascades,
    pub(super) texture: Texture,
}

/// The target that a context draws all shadows into. It grows as needed.
#[derive(Default)]
struct SharedTarget(Option<RenderTarget>);

impl ShadowMap {
    /// Calls `draw` once for each cascade, with its camera and with its viewport set.
    pub fn render(
        gl: &Context,
        cascades: Cascades,
        mut draw: impl FnMut(&Camera) -> Result<()>,
    ) -> Result<Self> {
        let side = cascades.resolution;
        let count = cascades.list.len().max(1) as u32;
        let target = target_of_at_least(gl, side * count.min(2), side * count.div_ceil(2))?;
        let state = RenderState { depth_test: Some(Compare::Less), ..Default::default() };
        draw_into(gl, &target, || {
            for (index, &cascade) in (0..).zip(&cascades.list) {
                let tile = Rect::new(index % 2 * side as i32, index / 2 * side as i32, side, side);
                gl.set_viewport(Some(tile));
                gl.set_state(RenderState { scissor: Some(tile), ..state });
                gl.clear_with(ClearOptions { depth: Some(1.0), ..Default::default() });
                gl.set_state(state);
                draw(&cascades.camera(cascade))?;
            }
            Ok(())
        })?;
        Ok(Self { cascades, texture: target.texture().clone() })
    }
}

fn target_of_at_least(gl: &Context, width: u32, height: u32) -> Result<RenderTarget> {
    let shared = gl.shared(|_| Ok(SharedTarget::default()))?;
    let SharedTarget(kept) = &mut *shared.borrow_mut();
    let (old_width, old_height) = kept.as_ref().map_or((0, 0), RenderTarget::size);
    if let Some(target) = kept
        && old_width >= width
        && old_height >= height
    {
        return Ok(target.clone());
    }
    let options = TextureOptions {
        compare: Some(Compare::LessEqual),
        wrap: [Wrap::Clamp; 3],
        ..Default::default()
    };
    let size = (width.max(old_width), height.max(old_height));
    let depths = Texture::empty(gl, size, TextureFormat::Depth24, options)?;
    let target = RenderTarget::from_textures(gl, [&depths], Default::default())?;
    *kept = Some(target.clone());
    Ok(target)
}
