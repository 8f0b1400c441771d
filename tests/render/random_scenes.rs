//! The picture never changes: random programs draw the same with and without the queue.

use fastrand::Rng;
use mini3d::bytemuck::cast_slice;
use mini3d::glam::{BVec2, Mat2};
use mini3d::prelude::*;

use crate::support::{test, *};

/// Uniforms of every sort, some read in both stages, and `gl_InstanceID`, which must stay 0.
const UNIFORMS: &str = "uniform vec4 u_color; uniform mat2 u_turn; uniform highp int u_shift;
    uniform bvec2 u_flags; uniform float u_list[2]; uniform sampler2D u_map, u_mask;
    struct Light { vec3 color; float gains[2]; }; uniform Light u_lights[2];
    struct Material { float gain; highp uint bits; }; uniform Material u_material;
    uniform Block { vec4 tint; };";
const VERTEX: &str =
    "in vec3 a_position; in vec4 a_color; uniform vec3 u_offset; out vec4 v; void main() {
    vec3 p = a_position * 0.3 + u_offset + float(gl_InstanceID) * 0.2;
    p.x += float(gl_VertexID) * 0.01 * u_lights[gl_VertexID & 1].gains[1] + texture(u_mask, p.xy).r * 0.1;
    gl_Position = vec4(u_turn * p.xy + float(u_shift) * 0.01, p.z, 1.0 + u_color.a * p.x * 0.3);
    gl_PointSize = 3.0;
    v = vec4(u_flags.x ? a_position : a_color.rgb, u_list[0]);
}";
const FRAGMENTS: [&str; 2] = [
    "color = u_color * v + texture(u_map, v.xy) * u_material.gain + tint * 0.2;
     color.rgb *= u_lights[int(gl_FragCoord.y) & 1].color + texelFetch(u_mask, ivec2(1, 0), 0).rgb;",
    "if (u_flags.y && int(gl_FragCoord.x) % 3 == u_shift) discard;
     color = vec4(u_turn * v.xy, float(u_material.bits >> 24) / 255.0, u_list[1]) + u_color * 0.3;",
];

/// How many inputs `set_one_of` knows, and how many of the first can vary within a merged call.
const INPUTS: u32 = 15;
const MERGEABLE: u32 = 12;
const MESHES: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Merged,
    Queued,
    /// Each draw is sent before the next call, as plain GL would have it.
    Immediate,
}

struct Scene<'a> {
    gl: &'a Context,
    rng: Rng,
    shaders: &'a mut [Shader; 2],
    meshes: Vec<Mesh>,
    texture: Texture,
    spare_textures: [Texture; 5],
    block: Buffer,
    target: RenderTarget,
    seen: Vec<Vec<Rgba>>,
}

impl Scene<'_> {
    fn vector(&mut self) -> Vec4 {
        Vec4::from([(); 4].map(|()| self.rng.f32()))
    }

    fn set_one_of(&mut self, which: usize, uniform: u32) {
        let (v, bits) = (self.vector(), self.rng.u32(..));
        let shader = &mut self.shaders[which];
        match uniform {
            0 => shader.set_uniform("u_offset", v.truncate() * 1.6 - 0.8),
            1 => shader.set_uniform("u_color", v),
            2 => shader.set_uniform("u_turn", Mat2::from_angle(v.x * 6.0)),
            3 => shader.set_uniform("u_shift", bits as i32 % 3),
            4 => shader.set_uniform("u_flags", BVec2::new(v.x > 0.5, v.y > 0.5)),
            5 => shader.set_uniform("u_material.gain", v.x),
            6 => shader.set_uniform("u_material.bits", bits),
            7 => shader.set_uniform("u_list", [v.x, v.y]),
            8 => shader.set_uniform(&format!("u_lights[{}].color", bits % 2), v.truncate()),
            9 => shader.set_uniform(&format!("u_lights[{}].gains[1]", bits % 2), v.x),
            10 => shader.set_uniform("u_map", &self.spare_textures[bits as usize % 5]),
            11 => shader.set_uniform("u_mask", &self.spare_textures[bits as usize % 2]),
            12 => shader.set_attribute("a_color", v),
            13 => shader.set_uniform("u_map", &self.texture),
            _ => shader.set_uniform("Block", &self.block),
        }
        .unwrap();
    }

    fn new_mesh(&mut self) -> Mesh {
        let count = self.rng.usize(6..12);
        let positions: Vec<_> = (0..count).map(|_| self.vector().truncate() * 2.0 - 1.0).collect();
        let mut mesh = mesh_of(self.gl, VertexSemantic::Position, &positions);
        if self.rng.bool() {
            let colors: Vec<_> = (0..count).map(|_| self.vector()).collect();
            let positions = (VertexSemantic::Position, 3, cast_slice(&positions));
            let colors = (VertexSemantic::Color, 4, cast_slice(&colors));
            mesh = Mesh::from_attributes(self.gl, &[colors, positions], None).unwrap();
        }
        if self.rng.bool() {
            mesh.set_indices(&[5, 1, 3, 0, 2, 4, 1, 2, 3]).unwrap();
            mesh.upload().unwrap();
        }
        mesh
    }

    fn interrupt(&mut self, which: usize, mesh: usize) {
        let (gl, v) = (self.gl, self.vector());
        let texel = (v * 255.0).as_u8vec4().to_array();
        match self.rng.u32(..14) {
            0 => gl.set_state(RenderState {
                depth_test: self.rng.bool().then_some(Compare::LessEqual),
                blend: [None, Some(Blend::ALPHA), Some(Blend::PREMULTIPLIED)][self.rng.usize(..3)],
                cull: (self.rng.u32(..4) == 0).then_some(Face::Back),
                ..Default::default()
            }),
            1 => gl.set_target(self.rng.bool().then_some(&self.target)).unwrap(),
            2 => gl.set_viewport(self.rng.bool().then_some(Rect::new(3, 5, 20, 24))),
            3 => gl.clear_with(ClearOptions { depth: Some(1.0), ..Default::default() }),
            4 => self.texture.write(Rect::new(1, 0, 1, 1), 0, &[texel]).unwrap(),
            5 => self.texture = texture_of(gl, (2, 1), &[RED, texel]),
            6 => self.block.write(0, &[v]).unwrap(),
            7 => self.meshes[mesh] = self.new_mesh(),
            8 => self.meshes[mesh].buffer().write(1, &[v.truncate()]).unwrap(),
            9 => self.seen.push(pixels(gl)),
            10 => {
                let indices = [4, 0, 2, 1, 5, 3].map(|index| (index + self.rng.u32(..2)) % 6);
                self.meshes[mesh].set_indices(&indices).unwrap();
                self.meshes[mesh].upload().unwrap();
            }
            11 => {
                let state = gl.state();
                gl.set_state(RenderState { color_write: [false; 4], ..state });
                gl.set_state(state);
            }
            _ => {
                let uniform = self.rng.u32(..INPUTS);
                self.set_one_of(which, uniform);
            }
        }
    }

    fn draw_run(&mut self, mode: Mode) {
        use Primitive::*;
        let (mut which, mut mesh) = (self.rng.usize(..2), self.rng.usize(..MESHES));
        let scattered = self.rng.u32(..6) == 0;
        let mixed = self.rng.u32(..3) > 0;
        let varying: Vec<u32> = (0..MERGEABLE).filter(|_| self.rng.u32(..4) > 0).collect();
        let instance_count = (self.rng.u32(..10) == 0).then_some(2);
        let primitives =
            [Triangles, Triangles, TriangleStrip, TriangleFan, Lines, LineStrip, LineLoop, Points];
        let primitive = self.rng.choice(primitives);
        for _ in 0..self.rng.u32(1..80) {
            let mut range = None;
            if mixed {
                mesh = self.rng.usize(..MESHES);
                range = self.rng.bool().then(|| self.rng.u32(..2)..self.rng.u32(2..=6));
            }
            if scattered {
                which = self.rng.usize(..2);
                let uniform = self.rng.u32(MERGEABLE..INPUTS);
                self.set_one_of(which, uniform);
            }
            varying.iter().for_each(|&uniform| self.set_one_of(which, uniform));
            let options = DrawOptions { instance_count, primitive, range, ..Default::default() };
            self.meshes[mesh].render_with(&self.shaders[which], options).unwrap();
            if mode == Mode::Immediate {
                self.gl.finish().unwrap();
            }
            if self.rng.u32(..40) == 0 {
                self.interrupt(which, mesh);
            }
        }
        self.interrupt(which, mesh);
    }
}

/// Every picture that one random program reads back, and its statistics.
fn play(
    gl: &Context,
    shaders: &mut [Shader; 2],
    seed: u64,
    mode: Mode,
) -> (Vec<Vec<Rgba>>, FrameStats) {
    gl.set_merging(mode == Mode::Merged);
    gl.set_state(RenderState::default());
    gl.set_viewport(None);
    gl.clear(Vec4::ZERO);
    let mut scene = Scene {
        gl,
        rng: Rng::with_seed(seed),
        shaders,
        meshes: Vec::new(),
        texture: texture_of(gl, (2, 1), &[GREEN, BLUE]),
        spare_textures: [RED, WHITE, BLACK, GREEN, CLEAR]
            .map(|texel| texture_of(gl, (2, 1), &[BLUE, texel])),
        block: Buffer::new(gl, &[Vec4::ONE]).unwrap(),
        target: rgba_target(gl, 32, 32),
        seen: Vec::new(),
    };
    for which in 0..2 {
        for name in ["u_lights[0]", "u_lights[1]"] {
            scene.shaders[which].set_uniform(&format!("{name}.color"), Vec3::ONE).unwrap();
            scene.shaders[which].set_uniform(&format!("{name}.gains"), [1.0; 2]).unwrap();
        }
        (0..INPUTS).for_each(|uniform| scene.set_one_of(which, uniform));
    }
    scene.meshes = (0..MESHES).map(|_| scene.new_mesh()).collect();
    (0..12).for_each(|_| scene.draw_run(mode));
    for target in [Some(&scene.target), None] {
        gl.set_target(target).unwrap();
        scene.seen.push(pixels(gl));
    }
    (scene.seen, gl.take_stats())
}

#[test]
fn random_programs_draw_the_same_pixels_merged_queued_and_immediate() {
    let gl = context(32, 32);
    let mut shaders = FRAGMENTS.map(|body| {
        shader(
            &gl,
            &format!("{UNIFORMS} {VERTEX}"),
            &format!("{UNIFORMS} in vec4 v; void main() {{ {body} }}"),
        )
    });
    let (mut requested, mut issued) = (0, 0);
    for seed in 0..16 {
        let (wanted, _) = play(&gl, &mut shaders, seed, Mode::Immediate);
        assert!(wanted.concat().iter().any(|&pixel| pixel != CLEAR));
        assert!(play(&gl, &mut shaders, seed, Mode::Queued).0 == wanted, "queued, seed {seed}");
        let (merged, stats) = play(&gl, &mut shaders, seed, Mode::Merged);
        assert!(merged == wanted, "merged, seed {seed}");
        (requested, issued) = (requested + stats.draws_requested, issued + stats.draws_issued);
    }
    // A seed gives other programs where `usize` has 32 bits, so the share differs by platform.
    let saved = requested - issued;
    assert!(saved * 4 > requested, "too little merged to prove anything: {saved} of {requested}");
}
