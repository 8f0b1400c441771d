//! A texture that a shader reads as one long list of words.

use glow::{HasContext, PixelUnpackData};

use crate::error::Result;
use crate::glsl::TEXTURE_WIDTH;
use crate::gpu::backend::Gl;

const ROW_WORDS: usize = 4 * TEXTURE_WIDTH;

#[derive(Default)]
pub struct WordTexture {
    pub object: Option<glow::Texture>,
    rows: usize,
}

impl WordTexture {
    /// Makes the texture hold `words`, of which it already holds the first `held`.
    pub fn upload(&mut self, gl: &mut Gl, words: &[u32], mut held: usize) -> Result<()> {
        let target = glow::TEXTURE_2D;
        let (format, ty) = (glow::RGBA_INTEGER, glow::UNSIGNED_INT);
        let width = TEXTURE_WIDTH as i32;
        if self.object.is_none() {
            // SAFETY: the context is current.
            self.object = gl.created(unsafe { gl.create_texture() })?;
        }
        gl.edit_texture(target, self.object);
        let rows = words.len().div_ceil(ROW_WORDS).max(1);
        if rows > self.rows {
            self.rows = rows.next_power_of_two();
            held = 0;
            let (internal, height) = (glow::RGBA32UI as i32, self.rows as i32);
            let nothing = PixelUnpackData::Slice(None);
            // SAFETY: the context is current, and the texture is bound.
            unsafe {
                gl.tex_parameter_i32(target, glow::TEXTURE_MIN_FILTER, glow::NEAREST as i32);
                gl.tex_parameter_i32(target, glow::TEXTURE_MAG_FILTER, glow::NEAREST as i32);
                gl.tex_image_2d(target, 0, internal, width, height, 0, format, ty, nothing);
            }
        }

        let first_row = held / ROW_WORDS;
        let new = &words[first_row * ROW_WORDS..];
        gl.count_upload(size_of_val(new));
        let whole_rows = new.len() / ROW_WORDS;
        let (body, tail) = new.split_at(whole_rows * ROW_WORDS);
        let parts =
            [(first_row, TEXTURE_WIDTH, body), (first_row + whole_rows, tail.len() / 4, tail)];
        for (y, width, words) in parts.into_iter().filter(|part| part.2.len() >= 4) {
            let height = (words.len() / 4 / width) as i32;
            let data = PixelUnpackData::Slice(Some(bytemuck::cast_slice(words)));
            // SAFETY: the context is current, and the slice has four words for each texel.
            unsafe {
                gl.tex_sub_image_2d(target, 0, 0, y as i32, width as i32, height, format, ty, data)
            };
        }
        Ok(())
    }

    pub fn delete(&mut self, gl: &Gl) {
        if let Some(object) = std::mem::take(self).object {
            // SAFETY: the context is current, and the object is its own.
            unsafe { gl.delete_texture(object) }
        }
    }
}
