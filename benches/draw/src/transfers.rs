//! Making shaders, and moving meshes and pixels to and from the GPU, beside raw glow.

use std::fmt::Write;
use std::hint::black_box;

use mini3d::bytemuck::cast_slice;
use mini3d::glow::{self, HasContext, PixelUnpackData};
use mini3d::prelude::*;

use crate::host::{self, HEADER, Plain};
use crate::ours::vertex_format;
use crate::raw;
use crate::scene::{Recipe, Scene};
use crate::timing::{Timed, race, row};

/// Races two closures that do the same job, one in mini3d and one in glow.
struct Bench<'a> {
    wanted: &'a dyn Fn(&str) -> bool,
    gl: Context,
    plain: Plain,
}

/// Some work, and what makes its context current and waits for it.
struct Job<'a>(&'a mut dyn FnMut() -> Result<()>, &'a dyn Fn() -> Result<()>);

impl Timed for Job<'_> {
    fn enter(&mut self) -> Result<()> {
        self.1()
    }

    fn work(&mut self) -> Result<()> {
        self.0().and_then(|()| self.1())
    }
}

pub fn run(wanted: &dyn Fn(&str) -> bool) -> Result<()> {
    host::print("\n| Job | mini3d, ms | Raw glow, ms, and × mini3d's |\n|---|---|---|");
    let bench = |size: (u32, u32)| -> Result<Bench> {
        let plain = Plain::new()?;
        raw::bind_new_target(&plain.gl, size)?;
        Ok(Bench { wanted, gl: Context::headless(size.0, size.1)?, plain })
    };
    for (functions, segments, side) in [(0, 4, 16), (100, 700, 2048)] {
        let bench = bench((side, side))?;
        bench.shaders(functions)?;
        bench.meshes(&Geometry::plane(Vec2::ONE, [segments; 2])?)?;
        bench.pixels(side)?;
    }
    Ok(())
}

impl Bench<'_> {
    fn race(
        &self,
        name: &str,
        mut ours: impl FnMut() -> Result<()>,
        mut theirs: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        if (self.wanted)(name) {
            let wait = || self.plain.make_current().map(|()| raw::wait(&self.plain.gl));
            let times = race(&mut [
                &mut Job(&mut ours, &|| self.gl.finish()),
                &mut Job(&mut theirs, &wait),
            ])?;
            host::print(&row(name, &["mini3d", "raw glow"], &times));
        }
        Ok(())
    }

    /// The cubes' shader with a chain of functions added. Each is new, or a cache would answer.
    fn shaders(&self, functions: usize) -> Result<()> {
        let [vertex, fragment] = Scene::new(Recipe::of(0), &[]).sources(HEADER, 0);
        let mut chain = "float f0(float x) { return x * SEED; }\n".to_owned();
        for n in 1..=functions {
            _ = writeln!(
                chain,
                "float f{n}(float x) {{\n float y = f{}(x);\n return y * y + x;\n}}",
                n - 1
            );
        }
        let fragment = fragment.replace("void main", &format!("{chain}void main"));
        let fragment = fragment.replace("* light", &format!("* f{functions}(light)"));
        let now = web_time::SystemTime::UNIX_EPOCH.elapsed().map_err(Error::other)?;
        let sources = |random: &mut fastrand::Rng| {
            let seed = format!("{:.7}", random.f32());
            [
                vertex.replace("* a_normal", &format!("* a_normal * {seed}")),
                fragment.replace("SEED", &seed),
            ]
        };
        let mut random = fastrand::Rng::with_seed(now.as_millis() as u64);
        let (mut other_random, gl) = (random.fork(), &self.plain.gl);
        self.race(
            &format!(
                "Make a shader of {} lines",
                vertex.lines().count() + fragment.lines().count()
            ),
            || {
                let [vertex, fragment] = sources(&mut random);
                Shader::new(&self.gl, &vertex, &fragment).map(drop)
            },
            || unsafe {
                let program = raw::link(gl, &sources(&mut other_random))?;
                black_box(
                    ["u_mvp", "u_rotation", "u_color"]
                        .map(|name| gl.get_uniform_location(program, name)),
                );
                gl.delete_program(program);
                Ok(())
            },
        )
    }

    fn meshes(&self, geometry: &Geometry) -> Result<()> {
        let (Geometry { positions, normals, indices, .. }, gl) = (geometry, &self.plain.gl);
        let weave = || -> Vec<_> { positions.iter().zip(normals).map(|(&a, &b)| [a, b]).collect() };
        let (mut woven, count) = (weave(), positions.len());
        let from_attributes = || {
            let mut mesh = Mesh::new(&self.gl, vertex_format());
            mesh.set_vertex_data(VertexSemantic::Position, positions)?;
            mesh.set_vertex_data(VertexSemantic::Normal, normals)?;
            mesh.set_triangles(indices)?;
            mesh.upload().map(|()| mesh)
        };
        let by_hand = |vertices: &[[Vec3; 2]]| unsafe {
            let (vertex_array, buffers) =
                raw::upload_mesh(gl, cast_slice(vertices), cast_slice(indices))?;
            gl.delete_vertex_array(vertex_array);
            buffers.into_iter().for_each(|buffer| gl.delete_buffer(buffer));
            Ok(())
        };
        self.race(
            &format!("Upload a mesh of {count} vertices, by attribute"),
            || from_attributes().map(drop),
            || by_hand(&weave()),
        )?;
        self.race(
            &format!("Upload a mesh of {count} vertices, interleaved"),
            || {
                let mut mesh = Mesh::new(&self.gl, vertex_format());
                mesh.set_vertices(&woven)?;
                mesh.set_triangles(indices)?;
                mesh.upload()
            },
            || by_hand(&woven),
        )?;

        let mut mesh = from_attributes()?;
        self.plain.make_current()?;
        raw::upload_buffer(gl, glow::ARRAY_BUFFER, cast_slice(&woven))?;
        self.race(
            &format!("Update the positions of a mesh of {count} vertices"),
            || {
                mesh.set_vertex_data(VertexSemantic::Position, positions)?;
                mesh.upload()
            },
            || {
                woven
                    .iter_mut()
                    .zip(positions)
                    .for_each(|(vertex, &position)| vertex[0] = position);
                unsafe { gl.buffer_sub_data_u8_slice(glow::ARRAY_BUFFER, 0, cast_slice(&woven)) };
                Ok(())
            },
        )
    }

    fn pixels(&self, side: u32) -> Result<()> {
        let (size, gl) = ((side, side), &self.plain.gl);
        let pixels: Vec<u8> = (0..4 * side * side).map(|n| n as u8).collect();
        let options = TextureOptions { mipmaps: Mipmaps::Off, ..Default::default() };
        let upload =
            || Texture::from_pixels(&self.gl, size, TextureFormat::Rgba8, &pixels, options);
        self.race(
            &format!("Upload a texture of {side} × {side}"),
            || upload().map(drop),
            || {
                raw::upload_texture(gl, size, Some(&pixels))
                    .map(|it| unsafe { gl.delete_texture(it) })
            },
        )?;

        let texture = upload()?;
        self.plain.make_current()?;
        raw::upload_texture(gl, size, Some(&pixels))?;
        self.race(
            &format!("Update a texture of {side} × {side}"),
            || texture.write(Rect::new(0, 0, side, side), 0, &pixels),
            || {
                let (side, ty, data) =
                    (side as i32, glow::UNSIGNED_BYTE, PixelUnpackData::Slice(Some(&pixels)));
                unsafe {
                    gl.tex_sub_image_2d(glow::TEXTURE_2D, 0, 0, 0, side, side, glow::RGBA, ty, data)
                };
                Ok(())
            },
        )?;

        // The raw way is the tutorials': all mipmaps are made again.
        let mipmapped = Texture::from_pixels(
            &self.gl,
            size,
            TextureFormat::Rgba8,
            &pixels,
            Default::default(),
        )?;
        let patch = &pixels[..4 * 16 * 16];
        self.race(
            &format!("Write 16 × 16 texels and the mipmaps of {side} × {side}"),
            || {
                mipmapped.write(Rect::new(0, 0, 16, 16), 0, patch)?;
                // Like a draw, this brings the mipmaps up to date.
                black_box(mipmapped.raw());
                Ok(())
            },
            || unsafe {
                let (ty, data) = (glow::UNSIGNED_BYTE, PixelUnpackData::Slice(Some(patch)));
                gl.tex_sub_image_2d(glow::TEXTURE_2D, 0, 0, 0, 16, 16, glow::RGBA, ty, data);
                gl.generate_mipmap(glow::TEXTURE_2D);
                Ok(())
            },
        )?;

        self.race(
            &format!("Read back {side} × {side}"),
            || self.gl.read_region::<u8>(Rect::new(0, 0, side, side), 0).map(drop),
            || {
                black_box(raw::read(gl, size));
                Ok(())
            },
        )
    }
}
