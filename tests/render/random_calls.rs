//! The safe API, called at random with hostile values, neither panics nor makes GL complain.

use fastrand::Rng;
use mini3d::glow::NO_ERROR;
use mini3d::prelude::TextureFormat::*;
use mini3d::prelude::*;

use crate::support::{test, *};

const FORMATS: [TextureFormat; 14] = [
    Rgba8,
    Rgba8,
    R8,
    Rgb8,
    Srgba8,
    LuminanceAlpha,
    Rgba16F,
    Rgb16F,
    R32F,
    Rgba8Ui,
    R32I,
    Depth16,
    Depth32F,
    Depth24Stencil8,
];
const SEMANTICS: [VertexSemantic; 3] =
    [VertexSemantic::Position, VertexSemantic::Color, VertexSemantic::Custom("a_id")];
const NAMES: [&str; 10] =
    ["u", "u[1]", "u[99999999999999999999]", "m", "t", "t[1]", "Block", "a_color", "", "\0["];

pub struct Monkey<'a> {
    gl: &'a Context,
    rng: Rng,
    shaders: [Shader; 5],
    meshes: Vec<Mesh>,
    textures: Vec<Texture>,
    buffers: Vec<Buffer>,
    targets: Vec<RenderTarget>,
}

/// Adds to a list that stays short, which also drops resources at random moments.
fn keep<T>(rng: &mut Rng, list: &mut Vec<T>, item: T) {
    if list.len() == 5 {
        list.swap_remove(rng.usize(..5));
    }
    list.push(item);
}

fn pick<T: Clone>(rng: &mut Rng, list: &[T]) -> T {
    list[rng.usize(..list.len())].clone()
}

fn number(rng: &mut Rng) -> u32 {
    pick(rng, &[0, 1, 1, 2, 2, 2, 2, 2, 3, 4, 4, 1 << 20, 1 << 31, u32::MAX])
}

fn small(rng: &mut Rng) -> u32 {
    if rng.u32(..4) == 0 { number(rng) } else { 0 }
}

fn float(rng: &mut Rng) -> f32 {
    pick(rng, &[0.0, 1.0, -1.0, 0.3, -0.6, 1e30, f32::NAN, f32::INFINITY, f32::NEG_INFINITY])
}

fn floats(rng: &mut Rng) -> Vec<f32> {
    (0..pick(rng, &[0, 1, 4, 4, 8, 12, 12, 16])).map(|_| float(rng)).collect()
}

fn vector(rng: &mut Rng) -> Vec4 {
    Vec4::from([(); 4].map(|()| float(rng)))
}

fn rect(rng: &mut Rng) -> Rect {
    Rect::new(small(rng) as i32, small(rng) as i32, number(rng), number(rng))
}

fn maybe<T>(rng: &mut Rng, make: impl FnOnce(&mut Rng) -> T) -> Option<T> {
    (rng.u32(..3) == 0).then(|| make(rng))
}

fn filter(rng: &mut Rng) -> Filter {
    pick(rng, &[Filter::Auto, Filter::Auto, Filter::Nearest, Filter::Linear])
}

fn texture_options(rng: &mut Rng) -> TextureOptions {
    let options = maybe(rng, |rng| TextureOptions {
        flip_y: rng.bool(),
        premultiply_alpha: rng.u32(..4) == 0,
        min_filter: filter(rng),
        mipmaps: pick(rng, &[Mipmaps::Auto, Mipmaps::Off, Mipmaps::Linear]),
        anisotropy: number(rng),
        compare: maybe(rng, |_| Compare::Less),
        ..Default::default()
    });
    options.unwrap_or_default()
}

impl<'a> Monkey<'a> {
    pub fn new(gl: &'a Context) -> Self {
        let vertex = "in vec4 a_position, a_color; uniform mat4 m; out vec4 v;
            void main() { v = a_color; gl_Position = m * a_position; }";
        let mut shaders = [
            ("uniform vec4 u[2];", "v + u[1]"),
            ("uniform sampler2D t[2];", "texture(t[1], v.xy)"),
            ("uniform highp sampler2DShadow t;", "vec4(texture(t, v.xyz))"),
            ("uniform highp usampler2DArray t;", "vec4(texture(t, v.xyz))"),
            ("uniform Block { vec4 b; }; uniform samplerCube t;", "texture(t, b.xyz)"),
        ]
        .map(|(uniforms, value)| {
            shader(gl, vertex, &format!("in vec4 v; {uniforms} void main() {{ color = {value}; }}"))
        });
        shaders[0].capture_varyings(&["v"]).unwrap();
        Self {
            gl,
            rng: Rng::with_seed(8),
            shaders,
            meshes: vec![quad(gl), Mesh::without_attributes(gl, 3)],
            textures: vec![empty(gl, (2, 2), Rgba8)],
            buffers: vec![Buffer::new(gl, &[Vec4::ONE]).unwrap()],
            targets: vec![rgba_target(gl, 2, 2)],
        }
    }

    /// Makes random calls, and counts those of each kind that were accepted.
    pub fn run(&mut self, steps: u32) -> [u32; 5] {
        let calls = [
            Self::texture_call,
            Self::target_call,
            Self::mesh_call,
            Self::shader_call,
            Self::draw_call,
        ];
        let mut accepted = [0; 5];
        for step in 0..steps {
            let kind = self.rng.usize(..calls.len());
            accepted[kind] += u32::from(calls[kind](self).is_ok());
            // Not at every step, because asking sends the queue.
            if step % 5 == 0 {
                const CONTEXT_LOST_WEBGL: u32 = 0x9242;
                let error = gl_error(self.gl);
                assert!(
                    [NO_ERROR, CONTEXT_LOST_WEBGL].contains(&error),
                    "{error:#x} by step {step}"
                );
            }
        }
        accepted
    }

    fn texture_call(&mut self) -> Result<()> {
        let (gl, rng) = (self.gl, &mut self.rng);
        let (texture, format) = (pick(rng, &self.textures), pick(rng, &FORMATS));
        let (width, height, layers) = (number(rng), number(rng), number(rng));
        let kinds = [
            (2, 2).into(),
            (2, 2).into(),
            (width, height).into(),
            TextureKind::Cube { size: width },
            TextureKind::D3 { width, height, depth: layers },
            TextureKind::Array { width, height, layers },
        ];
        let (kind, options, bytes) =
            (pick(rng, &kinds), texture_options(rng), vec![9u8; pick(rng, &[0, 1, 4, 8, 16])]);
        let made = match rng.u32(..7) {
            0 | 1 => Texture::empty(gl, kind, format, options)?,
            2 => Texture::from_pixels(gl, kind, format, &bytes, options)?,
            3 => Texture::from_pixels(gl, kind, format, &floats(rng), options)?,
            4 => return texture.write(rect(rng), small(rng), &bytes),
            5 => return texture.write_level(number(rng), &bytes),
            _ => return texture.set_options(options),
        };
        keep(rng, &mut self.textures, made);
        Ok(())
    }

    fn target_call(&mut self) -> Result<()> {
        let (gl, rng) = (self.gl, &mut self.rng);
        let target = Some(pick(rng, &self.targets)).filter(|_| rng.u32(..4) > 0);
        match rng.u32(..9) {
            0 | 1 => {
                let textures: Vec<_> =
                    (0..rng.u32(..4)).map(|_| pick(rng, &self.textures)).collect();
                let parts = textures.iter().map(|texture| Attachment {
                    texture,
                    layer: small(rng),
                    level: small(rng),
                });
                let parts: Vec<_> = parts.collect();
                let options = TargetOptions { samples: number(rng), depth_buffer: rng.bool() };
                keep(rng, &mut self.targets, RenderTarget::from_textures(gl, parts, options)?);
            }
            2 => gl.set_target(target.as_ref())?,
            3 => gl.set_viewport(maybe(rng, rect)),
            4 => gl.clear_with(ClearOptions {
                color: maybe(rng, vector),
                attachment: maybe(rng, |rng| number(rng) as usize),
                depth: maybe(rng, float),
                stencil: maybe(rng, |rng| rng.u8(..)),
            }),
            5 => {
                let (from, to, color) =
                    (maybe(rng, rect), maybe(rng, rect), Some(small(rng) as usize));
                let (color, depth) = (color.filter(|_| rng.u32(..4) > 0), rng.u32(..3) == 0);
                gl.blit(
                    target.as_ref(),
                    BlitOptions { from, to, color, depth, filter: filter(rng) },
                )?;
            }
            6 => drop(
                gl.read_region::<Vec4>(rect(rng), small(rng) as usize)
                    .or(gl.read_pixels().map(|_| vec![]))?,
            ),
            _ => {
                use BlendFactor::*;
                let factors =
                    [One, SrcAlphaSaturate, ConstantColor, OneMinusConstantAlpha, DstAlpha];
                gl.set_state(RenderState {
                    depth_test: maybe(rng, |_| Compare::Less),
                    blend: maybe(rng, |rng| Blend {
                        constant: vector(rng),
                        ..Blend::new(pick(rng, &factors), pick(rng, &factors))
                    }),
                    scissor: maybe(rng, rect),
                    stencil: maybe(rng, |rng| Stencil {
                        reference: rng.u8(..),
                        ..Default::default()
                    }),
                    polygon_offset: maybe(rng, |rng| PolygonOffset {
                        factor: float(rng),
                        units: float(rng),
                    }),
                    rasterizer_discard: rng.u32(..8) == 0,
                    ..Default::default()
                });
            }
        }
        Ok(())
    }

    fn mesh_call(&mut self) -> Result<()> {
        let (gl, rng) = (self.gl, &mut self.rng);
        let index = rng.usize(..self.meshes.len());
        let mesh = &mut self.meshes[index];
        match rng.u32(..8) {
            0 => {
                let types = [AttribType::F32, AttribType::F32, AttribType::U8Norm, AttribType::I16];
                let format = (0..rng.u32(..3)).fold(VertexFormat::new(), |format, _| {
                    format.with_typed_attrib(pick(rng, &SEMANTICS), number(rng), pick(rng, &types))
                });
                keep(rng, &mut self.meshes, Mesh::new(gl, format));
                return Ok(());
            }
            1 => *mesh = mesh_of(gl, VertexSemantic::Position, &[(); 3].map(|()| vector(rng))),
            2 => mesh.set_vertex_data(pick(rng, &SEMANTICS), &floats(rng))?,
            3 => mesh.set_vertices(&floats(rng))?,
            4 => mesh.set_indices(&(0..rng.u32(..5)).map(|_| number(rng)).collect::<Vec<_>>())?,
            5 => keep(rng, &mut self.buffers, mesh.buffer().clone()),
            6 => {
                let buffer = Buffer::new(gl, &floats(rng))?;
                keep(rng, &mut self.buffers, buffer);
            }
            _ => {
                let buffer = pick(rng, &self.buffers);
                buffer.read::<Vec2>()?;
                buffer.write(small(rng) as usize, &floats(rng))?;
            }
        }
        if rng.u32(..5) > 0 { mesh.upload() } else { Ok(()) }
    }

    fn shader_call(&mut self) -> Result<()> {
        let rng = &mut self.rng;
        let (index, name) = (rng.usize(..self.shaders.len()), pick(rng, &NAMES));
        let shader = &mut self.shaders[index];
        match rng.u32(..6) {
            0 => shader.set_uniform(name, floats(rng)),
            1 => shader.set_uniform("t", pick(rng, &self.textures)),
            2 => shader.set_uniform(name, pick(rng, &self.buffers)),
            3 => shader.set_uniform(name, vec![pick(rng, &self.textures); rng.usize(..4)]),
            4 => shader.set_attribute(name, floats(rng)),
            _ => shader.map_attribute_semantic(pick(rng, &SEMANTICS), name),
        }
    }

    fn draw_call(&mut self) -> Result<()> {
        let rng = &mut self.rng;
        let [mesh, attributes, instances] =
            [(); 3].map(|()| &self.meshes[rng.usize(..self.meshes.len())]);
        let (index, capture) =
            (rng.usize(..self.shaders.len()), maybe(rng, |rng| pick(rng, &self.buffers)));
        let options = DrawOptions {
            range: maybe(rng, |rng| small(rng)..number(rng)),
            primitive: maybe(rng, |rng| {
                pick(rng, &[Primitive::Points, Primitive::LineLoop, Primitive::Lines])
            }),
            attributes: maybe(rng, |_| attributes),
            instances: maybe(rng, |_| instances),
            // Billions of instances are legal, and would only take long.
            instance_count: maybe(rng, |rng| pick(rng, &[0, 1, 3, 1 << 31, u32::MAX])),
            divisor: pick(rng, &[0, 1, 1, 2, u32::MAX]),
            capture: capture.as_ref(),
        };
        let options = if rng.bool() { options } else { DrawOptions::default() };
        (0..pick(rng, &[1, 1, 20])).try_for_each(|_| {
            self.shaders[index].set_uniform("m", Mat4::IDENTITY * float(rng))?;
            mesh.render_with(&self.shaders[index], options.clone())
        })
    }
}

#[test]
fn hostile_calls_cause_no_panic_and_no_gl_error() {
    let gl = context(2, 2);
    gl.set_explaining(true);
    let steps = option_env!("MINI3D_MONKEY_STEPS").map_or(10_000, |steps| steps.parse().unwrap());
    let accepted = Monkey::new(&gl).run(steps);
    assert!(accepted.iter().all(|&count| count > 100), "too much was refused: {accepted:?}");
}
