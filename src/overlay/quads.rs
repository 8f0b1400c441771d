//! Draws many quads by vertex pulling: each has a record in a texture, which its vertex shader
//! finds by `gl_VertexID`. Instancing would be slower, because instances of only four vertices
//! leave most of a GPU idle.

use bytemuck::Pod;

use crate::error::fail;
use crate::{Context, DrawOptions, Mesh, Rect, Result, Shader, Texture, TextureFormat};

/// A record is two texels. `overlay_quad.glsl` has the same numbers.
type Record = [u32; 8];
const RECORDS_PER_ROW: usize = 1024;
const ROW_TEXELS: u32 = 2 * RECORDS_PER_ROW as u32;
/// Keeps the index buffer within 3 MiB.
const QUADS_PER_DRAW: usize = 1 << 17;

/// Compiles a shader whose vertex stage can use what `overlay_quad.glsl` declares.
pub(super) fn quad_shader(
    gl: &Context,
    defines: &str,
    vertex: &str,
    fragment: &str,
) -> Result<Shader> {
    let header = format!("#version 300 es\nprecision highp float;\n{defines}\n");
    let pulling = include_str!("../../shaders_glsl/overlay_quad.glsl");
    Shader::new(gl, &format!("{header}{pulling}{vertex}"), &format!("{header}{fragment}"))
}

/// Records on the GPU, and the indices that make a quad of each.
pub(super) struct Quads {
    records: Texture,
    indices: Mesh,
    count: usize,
}

impl Quads {
    pub fn new(gl: &Context) -> Result<Self> {
        Ok(Self { records: record_texture(gl, 1)?, indices: quad_indices(gl, 1)?, count: 0 })
    }

    /// Replaces the records.
    pub fn upload<T: Pod>(&mut self, gl: &Context, records: &[T]) -> Result<()> {
        const { assert!(size_of::<T>() == size_of::<Record>()) };
        self.reserve(gl, records.len())?;
        self.count = records.len();

        let full_rows = records.len() / RECORDS_PER_ROW;
        let (in_full_rows, in_last_row) = records.split_at(full_rows * RECORDS_PER_ROW);
        let full_rect = Rect::new(0, 0, ROW_TEXELS, full_rows as u32);
        let last_rect = Rect::new(0, full_rows as i32, 2 * in_last_row.len() as u32, 1);
        for (rect, part) in [(full_rect, in_full_rows), (last_rect, in_last_row)] {
            if !part.is_empty() {
                self.records.write(rect, 0, bytemuck::cast_slice::<T, u32>(part))?;
            }
        }
        Ok(())
    }

    /// Grows the texture and the indices to hold `count` records.
    fn reserve(&mut self, gl: &Context, count: usize) -> Result<()> {
        let rows = count.div_ceil(RECORDS_PER_ROW);
        if rows > self.records.size().1 as usize {
            let max_rows = gl.capabilities().max_texture_size as usize;
            if rows > max_rows {
                let limit = max_rows * RECORDS_PER_ROW;
                fail!(
                    Limit,
                    "The overlay has {count} segments or glyphs, and this device's limit is \
                     {limit}; call `render` after each part."
                );
            }
            self.records = record_texture(gl, rows.next_power_of_two().min(max_rows) as u32)?;
        }
        let quads = count.min(QUADS_PER_DRAW);
        if 4 * quads > self.indices.vertex_count() as usize {
            self.indices = quad_indices(gl, quads.next_power_of_two() as u32)?;
        }
        Ok(())
    }

    /// Draws a quad for each record.
    pub fn draw(&self, shader: &mut Shader) -> Result<()> {
        shader.set_uniform("u_records", &self.records)?;
        for first in (0..self.count).step_by(QUADS_PER_DRAW) {
            let quads = (self.count - first).min(QUADS_PER_DRAW) as u32;
            shader.set_uniform("u_first_record", first as i32)?;
            let options = DrawOptions { range: Some(0..6 * quads), ..Default::default() };
            self.indices.render_with(shader, options)?;
        }
        Ok(())
    }
}

fn record_texture(gl: &Context, rows: u32) -> Result<Texture> {
    Texture::empty(gl, (ROW_TEXELS, rows), TextureFormat::Rgba32Ui, Default::default())
}

fn quad_indices(gl: &Context, quads: u32) -> Result<Mesh> {
    let two_triangles = |quad: u32| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner);
    let indices: Vec<u32> = (0..quads).flat_map(two_triangles).collect();
    let mut mesh = Mesh::without_attributes(gl, 4 * quads);
    mesh.set_triangles(&indices)?;
    mesh.upload()?;
    Ok(mesh)
}
