//! A model's textures as a tutorial's shader expects them: with the bottom row first, and with
//! samples that are still sRGB. The built-in shader wants neither, so these are copies.

use super::textures::{MapTexture, Slot};
use crate::scene::restore::draw_into;
use crate::{Context, Mesh, Rect, RenderTarget, Result, Shader, TargetOptions, Texture};
use crate::{TextureFormat, TextureOptions};

const VERTEX_SHADER: &str = include_str!("../../../shaders_glsl/model_copy.vert");
const FRAGMENT_SHADER: &str = include_str!("../../../shaders_glsl/model_copy.frag");

/// What a shader gets for a map that the material lacks.
struct NeutralTextures {
    white: Texture,
    flat_normal: Texture,
}

struct CopyShader(Shader);

/// The texture for a slot. A copy is made the first time.
pub(super) fn texture_for_custom_shader(
    gl: &Context,
    slot: Slot,
    map: Option<&MapTexture>,
) -> Result<Texture> {
    let Some(MapTexture { shared, .. }) = map else {
        return neutral_texture(gl, slot);
    };
    let Some(options) = shared.options else {
        return Ok(shared.texture.clone());
    };
    if let Some(copy) = shared.custom_shader_copy.get() {
        return Ok(copy.clone());
    }
    let copy = make_copy(gl, &shared.texture, options)?;
    Ok(shared.custom_shader_copy.get_or_init(|| copy).clone())
}

fn neutral_texture(gl: &Context, slot: Slot) -> Result<Texture> {
    let textures = gl.shared(|gl| {
        let of_texel = |texel: [u8; 4]| {
            Texture::from_pixels(gl, (1, 1), TextureFormat::Rgba8, &texel, Default::default())
        };
        Ok(NeutralTextures {
            white: of_texel([255; 4])?,
            flat_normal: of_texel([128, 128, 255, 255])?,
        })
    })?;
    let NeutralTextures { white, flat_normal } = &*textures.borrow();
    Ok(if slot == Slot::Normal { flat_normal } else { white }.clone())
}

fn make_copy(gl: &Context, texture: &Texture, options: TextureOptions) -> Result<Texture> {
    let shader = gl.shared(|gl| Shader::new(gl, VERTEX_SHADER, FRAGMENT_SHADER).map(CopyShader))?;
    let CopyShader(shader) = &mut *shader.borrow_mut();
    shader.set_uniform("u_source", texture)?;
    shader.set_uniform("u_isSrgb", options.srgb)?;

    let size = texture.size();
    let no_depth = TargetOptions { depth_buffer: false, ..Default::default() };
    let target = RenderTarget::new(gl, size, TextureFormat::Rgba8, no_depth)?;
    // The pixels are read back and uploaded, because what is only drawn is lost with the context.
    let pixels: Vec<u8> = draw_into(gl, &target, || {
        Mesh::without_attributes(gl, 3).render(shader)?;
        gl.read_region(Rect::new(0, 0, size.0, size.1), 0)
    })?;
    let options = TextureOptions { srgb: false, ..options };
    Texture::from_pixels(gl, size, TextureFormat::Rgba8, &pixels, options)
}
