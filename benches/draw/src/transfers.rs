//! Making shaders, and moving meshes and pixels to and from the GPU, beside raw glow.

use std::hint::black_box;

use bench_common::{Filter, report};
use fastrand::Rng;
use mini3d::bytemuck::cast_slice;
use mini3d::glow::{self, HasContext};
use mini3d::prelude::*;

use crate::ours::vertex_format;
use crate::raw;
use crate::raw_context::{GLSL_VERSION, RawContext};
use crate::scene::{Recipe, Scene, Vertex, interleave};
use crate::timing::{Timed, race, table_row};

/// How much data the jobs handle.
struct Workload {
    shader_functions: usize,
    plane_segments: u32,
    texture_side: u32,
}

const WORKLOADS: [Workload; 2] = [
    Workload { shader_functions: 0, plane_segments: 4, texture_side: 16 },
    Workload { shader_functions: 100, plane_segments: 700, texture_side: 2048 },
];

pub fn run(filter: &Filter) -> Result<()> {
    report!("\n| Job | mini3d, ms | Raw glow, ms, and × mini3d's |\n|---|---|---|");
    for Workload { shader_functions, plane_segments, texture_side: side } in WORKLOADS {
        let raw = RawContext::new()?;
        raw::bind_new_framebuffer(&raw.gl, (side, side))?;
        let bench = Bench { filter, gl: Context::headless(side, side)?, raw };
        let plane = Geometry::plane(Vec2::ONE, [plane_segments; 2])?;
        bench.make_shaders(shader_functions)?;
        bench.upload_meshes(&plane)?;
        bench.update_positions(&plane)?;
        bench.upload_textures(side)?;
        bench.read_back(side)?;
    }
    Ok(())
}

struct Job<'a> {
    work: &'a mut dyn FnMut() -> Result<()>,
    /// Makes the job's context current, and waits for the GPU.
    finish: &'a dyn Fn() -> Result<()>,
}

impl Timed for Job<'_> {
    fn make_current(&mut self) -> Result<()> {
        (self.finish)()
    }

    fn work(&mut self) -> Result<()> {
        (self.work)()?;
        (self.finish)()
    }
}

/// A context for each of the two contenders.
struct Bench<'a> {
    filter: &'a Filter,
    gl: Context,
    raw: RawContext,
}

impl Bench<'_> {
    /// Times two closures that do the same job, one in mini3d and one in glow, and prints a row.
    fn compare(
        &self,
        title: &str,
        mut ours: impl FnMut() -> Result<()>,
        mut theirs: impl FnMut(&glow::Context) -> Result<()>,
    ) -> Result<()> {
        if !self.filter.matches(title) {
            return Ok(());
        }
        let finish_raw = || {
            self.raw.make_current()?;
            raw::wait(&self.raw.gl);
            Ok(())
        };
        let times = race(&mut [
            &mut Job { work: &mut ours, finish: &|| self.gl.finish() },
            &mut Job { work: &mut || theirs(&self.raw.gl), finish: &finish_raw },
        ])?;
        report!("{}", table_row(title, &["mini3d", "raw glow"], &times));
        Ok(())
    }

    fn make_shaders(&self, functions: usize) -> Result<()> {
        let [vertex, fragment] = lengthened_shader(functions);
        let lines = vertex.lines().count() + fragment.lines().count();
        // Every shader differs from all before it, in this run or another, so no cache can answer.
        let unique_sources = |random: &mut Rng| {
            let number = format!("{:.7}", random.f32());
            [vertex.replace("UNIQUE", &number), fragment.replace("UNIQUE", &number)]
        };
        let now = web_time::SystemTime::UNIX_EPOCH.elapsed().map_err(Error::other)?;
        let mut our_random = Rng::with_seed(now.as_millis() as u64);
        let mut their_random = our_random.fork();
        self.compare(
            &format!("Make a shader of {lines} lines"),
            || {
                let [vertex, fragment] = unique_sources(&mut our_random);
                Shader::new(&self.gl, &vertex, &fragment).map(drop)
            },
            |gl| {
                let program = black_box(raw::Program::new(gl, unique_sources(&mut their_random))?);
                unsafe { gl.delete_program(program.handle) };
                Ok(())
            },
        )
    }

    fn upload_meshes(&self, geometry: &Geometry) -> Result<()> {
        let count = geometry.positions.len();
        let upload_raw = |gl: &glow::Context, vertices: &[Vertex]| {
            raw::Mesh::new(gl, vertices, cast_slice(&geometry.indices))?.delete(gl);
            Ok(())
        };
        self.compare(
            &format!("Upload a mesh of {count} vertices, by attribute"),
            || self.upload_by_attribute(geometry).map(drop),
            |gl| upload_raw(gl, &interleave(geometry)),
        )?;

        let vertices = interleave(geometry);
        self.compare(
            &format!("Upload a mesh of {count} vertices, interleaved"),
            || {
                let mut mesh = Mesh::new(&self.gl, vertex_format());
                mesh.set_vertices(&vertices)?;
                mesh.set_triangles(&geometry.indices)?;
                mesh.upload()
            },
            |gl| upload_raw(gl, &vertices),
        )
    }

    fn upload_by_attribute(&self, geometry: &Geometry) -> Result<Mesh> {
        let mut mesh = Mesh::new(&self.gl, vertex_format());
        mesh.set_vertex_data(VertexSemantic::Position, &geometry.positions)?;
        mesh.set_vertex_data(VertexSemantic::Normal, &geometry.normals)?;
        mesh.set_triangles(&geometry.indices)?;
        mesh.upload()?;
        Ok(mesh)
    }

    fn update_positions(&self, geometry: &Geometry) -> Result<()> {
        let mut mesh = self.upload_by_attribute(geometry)?;
        let mut vertices = interleave(geometry);
        self.raw.make_current()?;
        raw::upload_buffer(&self.raw.gl, glow::ARRAY_BUFFER, cast_slice(&vertices))?;
        self.compare(
            &format!("Update the positions of a mesh of {} vertices", vertices.len()),
            || {
                mesh.set_vertex_data(VertexSemantic::Position, &geometry.positions)?;
                mesh.upload()
            },
            |gl| {
                for (vertex, &position) in vertices.iter_mut().zip(&geometry.positions) {
                    vertex.position = position;
                }
                unsafe {
                    gl.buffer_sub_data_u8_slice(glow::ARRAY_BUFFER, 0, cast_slice(&vertices))
                };
                Ok(())
            },
        )
    }

    /// Times uploading a texture, updating all of it, and updating a small part.
    fn upload_textures(&self, side: u32) -> Result<()> {
        const PATCH_SIDE: u32 = 16;
        let size = (side, side);
        let pixels: Vec<u8> = (0..4 * side * side).map(|index| index as u8).collect();
        let upload =
            |options| Texture::from_pixels(&self.gl, size, TextureFormat::Rgba8, &pixels, options);
        let no_mipmaps = TextureOptions { mipmaps: Mipmaps::Off, ..Default::default() };
        self.compare(
            &format!("Upload a texture of {side} × {side}"),
            || upload(no_mipmaps).map(drop),
            |gl| {
                let texture = raw::upload_texture(gl, size, Some(&pixels))?;
                unsafe { gl.delete_texture(texture) };
                Ok(())
            },
        )?;

        let texture = upload(no_mipmaps)?;
        self.raw.make_current()?;
        raw::upload_texture(&self.raw.gl, size, Some(&pixels))?;
        self.compare(
            &format!("Update a texture of {side} × {side}"),
            || texture.write(Rect::new(0, 0, side, side), 0, &pixels),
            |gl| {
                raw::write_texture(gl, side, &pixels);
                Ok(())
            },
        )?;

        let mipmapped = upload(TextureOptions::default())?;
        let patch = &pixels[..(4 * PATCH_SIDE * PATCH_SIDE) as usize];
        self.compare(
            &format!("Write {PATCH_SIDE} × {PATCH_SIDE} texels and the mipmaps of {side} × {side}"),
            || {
                mipmapped.write(Rect::new(0, 0, PATCH_SIDE, PATCH_SIDE), 0, patch)?;
                // Like a draw, this brings the mipmaps up to date.
                black_box(mipmapped.raw());
                Ok(())
            },
            |gl| {
                // As in tutorials, all mipmaps are generated again.
                raw::write_texture(gl, PATCH_SIDE, patch);
                unsafe { gl.generate_mipmap(glow::TEXTURE_2D) };
                Ok(())
            },
        )
    }

    fn read_back(&self, side: u32) -> Result<()> {
        self.compare(
            &format!("Read back {side} × {side}"),
            || self.gl.read_region::<u8>(Rect::new(0, 0, side, side), 0).map(drop),
            |gl| {
                black_box(raw::read_pixels(gl, (side, side)));
                Ok(())
            },
        )
    }
}

/// The scenes' shader with a chain of functions added. In both stages, the word `UNIQUE` must
/// still be replaced by a number.
fn lengthened_shader(functions: usize) -> [String; 2] {
    let [vertex, fragment] = Scene::new(Recipe::of(0), &[]).sources(GLSL_VERSION, 0);
    let mut chain = "float f0(float x) { return x * UNIQUE; }\n".to_owned();
    for index in 1..=functions {
        let body = format!("float y = f{}(x);\n return y * y + x;", index - 1);
        chain += &format!("float f{index}(float x) {{\n {body}\n}}\n");
    }
    let vertex = vertex.replace("* a_normal", "* a_normal * UNIQUE");
    let fragment = fragment.replace("void main", &format!("{chain}void main"));
    let fragment = fragment.replace("* light", &format!("* f{functions}(light)"));
    [vertex, fragment]
}
