//! A texture that a shader reads as one long list of words.

use glow::{HasContext, PixelUnpackData};

use crate::error::Result;
use crate::glsl::TEXTURE_WIDTH;
use crate::gpu::backend::Gl;

const ROW_WORDS: usize = 4 * TEXTURE_WIDTH;
const TARGET: u32 = glow::TEXTURE_2D;
const FORMAT: u32 = glow::RGBA_INTEGER;
const TYPE: u32 = glow::UNSIGNED_INT;

#[derive(Default)]
pub struct WordTexture {
    pub object: Option<glow::Texture>,
    rows: usize,
}

impl WordTexture {
    /// Makes the texture hold `words`, of which it already holds the first `held`.
    pub fn upload(&mut self, gl: &mut Gl, words: &[u32], mut held: usize) -> Result<()> {
        let width = TEXTURE_WIDTH as i32;
        if self.object.is_none() {
            // SAFETY: the context is current.
            self.object = gl.created(unsafe { gl.create_texture() })?;
        }
        gl.edit_texture(TARGET, self.object);
        let rows = words.len().div_ceil(ROW_WORDS).max(1);
        if rows > self.rows {
            self.rows = rows.next_power_of_two();
            held = 0;
            let internal = glow::RGBA32UI as i32;
            let height = self.rows as i32;
            let nothing = PixelUnpackData::Slice(None);
            // SAFETY: the context is current, and the texture is bound.
            unsafe {
                gl.tex_parameter_i32(TARGET, glow::TEXTURE_MIN_FILTER, glow::NEAREST as i32);
                gl.tex_parameter_i32(TARGET, glow::TEXTURE_MAG_FILTER, glow::NEAREST as i32);
                gl.tex_image_2d(TARGET, 0, internal, width, height, 0, FORMAT, TYPE, nothing);
            }
        }

        let first_row = held / ROW_WORDS;
        let new = &words[first_row * ROW_WORDS..];
        gl.count_upload(size_of_val(new));
        let whole_rows = new.len() / ROW_WORDS;
        let (body, tail) = new.split_at(whole_rows * ROW_WORDS);
        write_rows(gl, first_row, TEXTURE_WIDTH, body);
        write_rows(gl, first_row + whole_rows, tail.len() / 4, tail);
        Ok(())
    }

    pub fn delete(&mut self, gl: &Gl) {
        if let Some(object) = std::mem::take(self).object {
            // SAFETY: the context is current, and the object is its own.
            unsafe { gl.delete_texture(object) }
        }
    }
}

/// Writes `words` into the bound texture from row `y` on, as rows of `width` texels.
fn write_rows(gl: &Gl, y: usize, width: usize, words: &[u32]) {
    let texels = words.len() / 4;
    if texels == 0 {
        return;
    }
    let [y, width, height] = [y, width, texels / width].map(|number| number as i32);
    let data = PixelUnpackData::Slice(Some(bytemuck::cast_slice(words)));
    // SAFETY: the context is current, and the slice has four words for each texel.
    unsafe { gl.tex_sub_image_2d(TARGET, 0, 0, y, width, height, FORMAT, TYPE, data) };
}
