//! A model's textures as a tutorial's shader expects them: bottom row first, and not decoded.

use super::maps::{Layer, Slot};
use crate::scene::restore::draw_into;
use crate::{Context, Mesh, Rect, RenderTarget, Result, Shader, TargetOptions, Texture};
use crate::{TextureFormat, TextureOptions};

const VERTEX_SHADER: &str = include_str!("../../../shaders_glsl/model_copy.vert");
const FRAGMENT_SHADER: &str = include_str!("../../../shaders_glsl/model_copy.frag");

/// What stands in for a map that a material lacks.
struct Blanks {
    white: Texture,
    flat: Texture,
}

struct CopyShader(Shader);

/// The texture for a slot. A copy is made the first time.
pub(super) fn plain_map(gl: &Context, slot: Slot, layer: Option<&Layer>) -> Result<Texture> {
    let Some(Layer { source, .. }) = layer else {
        return blank(gl, slot);
    };
    let Some(options) = source.options else {
        return Ok(source.texture.clone());
    };
    if let Some(plain) = source.plain.get() {
        return Ok(plain.clone());
    }
    let plain = copy(gl, &source.texture, options)?;
    Ok(source.plain.get_or_init(|| plain).clone())
}

fn blank(gl: &Context, slot: Slot) -> Result<Texture> {
    let blanks = gl.shared(|gl| {
        let of_texel = |texel: [u8; 4]| {
            Texture::from_pixels(gl, (1, 1), TextureFormat::Rgba8, &texel, Default::default())
        };
        Ok(Blanks { white: of_texel([255; 4])?, flat: of_texel([128, 128, 255, 255])? })
    })?;
    let Blanks { white, flat } = &*blanks.borrow();
    Ok(if slot == Slot::Normal { flat } else { white }.clone())
}

fn copy(gl: &Context, texture: &Texture, options: TextureOptions) -> Result<Texture> {
    let shader = gl.shared(|gl| Shader::new(gl, VERTEX_SHADER, FRAGMENT_SHADER).map(CopyShader))?;
    let CopyShader(shader) = &mut *shader.borrow_mut();
    shader.set_uniform("u_source", texture)?;
    shader.set_uniform("u_isSrgb", options.srgb)?;

    let size @ (width, height) = texture.size();
    let no_depth = TargetOptions { depth_buffer: false, ..Default::default() };
    let target = RenderTarget::new(gl, size, TextureFormat::Rgba8, no_depth)?;
    // Pixels that are uploaded survive a lost context, and those that are only drawn do not.
    let pixels: Vec<u8> = draw_into(gl, &target, || {
        Mesh::without_attributes(gl, 3).render(shader)?;
        gl.read_region(Rect::new(0, 0, width, height), 0)
    })?;
    let options = TextureOptions { srgb: false, ..options };
    Texture::from_pixels(gl, size, TextureFormat::Rgba8, &pixels, options)
}
