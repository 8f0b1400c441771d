//! Drawing the cascades into one depth texture, two to a row.

use super::cascades::Cascades;
use crate::scene::restore::draw_into;
use crate::{Camera, ClearOptions, Compare, Context, Rect, RenderState, RenderTarget, Result};
use crate::{Texture, TextureFormat, TextureOptions, Wrap};

/// A context's shadow map. It grows as needed.
#[derive(Default)]
struct Atlas(Option<RenderTarget>);

/// Calls `draw` with the camera of each cascade, and gives the texture that it drew to.
pub(crate) fn render_shadows(
    gl: &Context,
    cascades: &Cascades,
    mut draw: impl FnMut(&Camera) -> Result<()>,
) -> Result<Texture> {
    let (side, count) = (cascades.resolution, cascades.squares.len().max(1) as u32);
    let target = atlas(gl, side * count.min(2), side * count.div_ceil(2))?;
    draw_into(gl, &target, || {
        for (index, &square) in (0..).zip(&cascades.squares) {
            let tile = Rect::new(index % 2 * side as i32, index / 2 * side as i32, side, side);
            let solid = RenderState { depth_test: Some(Compare::Less), ..Default::default() };
            gl.set_viewport(Some(tile));
            gl.set_state(RenderState { scissor: Some(tile), ..solid });
            gl.clear_with(ClearOptions { depth: Some(1.0), ..Default::default() });
            gl.set_state(solid);
            draw(&cascades.camera(square))?;
        }
        Ok(target.texture().clone())
    })
}

fn atlas(gl: &Context, width: u32, height: u32) -> Result<RenderTarget> {
    let atlas = gl.shared(|_| Ok(Atlas::default()))?;
    let Atlas(kept) = &mut *atlas.borrow_mut();
    let (old_width, old_height) = kept.as_ref().map_or((0, 0), RenderTarget::size);
    if let Some(target) = kept.as_ref().filter(|_| old_width >= width && old_height >= height) {
        return Ok(target.clone());
    }
    let size = (width.max(old_width), height.max(old_height));
    let compare = Some(Compare::LessEqual);
    let options = TextureOptions { compare, wrap: [Wrap::Clamp; 3], ..Default::default() };
    let depths = Texture::empty(gl, size, TextureFormat::Depth24, options)?;
    Ok(kept.insert(RenderTarget::from_textures(gl, [&depths], Default::default())?).clone())
}
