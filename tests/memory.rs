//! Drawing allocates nothing, and dropped resources leave nothing behind.

#![cfg(not(target_arch = "wasm32"))]

#[path = "render/support.rs"]
mod support;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::num::NonZeroU32;

use mini3d::glow::{self, HasContext};
use mini3d::prelude::*;
use support::{test, *};

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
    static LIVE_BYTES: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: it only counts, and leaves the work to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        LIVE_BYTES.set(LIVE_BYTES.get() + layout.size() as isize);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get() - layout.size() as isize);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn textured(gl: &Context) -> Shader {
    let declarations = "uniform sampler2D u_map; uniform mat4 u_m; uniform vec4 u_list[2];
        uniform Block { vec4 tint; };";
    painter(gl, declarations, "u_m * texture(u_map, uv) + u_list[1] + tint")
}

#[test]
fn setting_uniforms_and_drawing_allocate_nothing_once_warm() {
    let gl = context(4, 4);
    // It is on in every debug build.
    gl.set_explaining(true);
    let (mut shader, meshes) = (textured(&gl), [quad(&gl), quad(&gl)]);
    let textures = [RED, GREEN].map(|texel| texture_of(&gl, (1, 1), &[texel]));
    let block = Buffer::new(&gl, &[Vec4::ZERO]).unwrap();
    let mut frame = |number: usize| {
        gl.clear(Vec4::ZERO);
        for step in 0..300 {
            // A hundred that merge, and then draws that cannot, with a streamed write each.
            let other = step % 2;
            shader.set_uniform("u_m", Mat4::IDENTITY * (number + step) as f32).unwrap();
            shader.set_uniform("u_map", &textures[other]).unwrap();
            shader.set_uniform("u_list[1]", Vec4::splat(other as f32)).unwrap();
            shader.set_uniform("Block", &block).unwrap();
            if step >= 100 {
                block.write(0, &[Vec4::splat(step as f32)]).unwrap();
            }
            meshes[other].render(&shader).unwrap();
        }
        assert_eq!(gl.take_stats().draws_issued, 201);
    };
    frame(0);
    let before = ALLOCATIONS.get();
    (1..4).for_each(frame);
    assert_eq!(ALLOCATIONS.get(), before);
}

/// Counts the GL objects whose names are up to `highest`.
fn objects(gl: &Context, highest: u32) -> usize {
    assert_eq!(gl_error(gl), glow::NO_ERROR);
    let names = (1..=highest).filter_map(NonZeroU32::new);
    // SAFETY: `with_raw` makes the context current, and any name may be asked about.
    let count = |raw: &glow::Context, name| unsafe {
        // glow cannot ask about a vertex array, but binding one that does not exist is an error.
        raw.bind_vertex_array(Some(glow::NativeVertexArray(name)));
        let exists = [
            raw.is_buffer(glow::NativeBuffer(name)),
            raw.is_texture(glow::NativeTexture(name)),
            raw.is_program(glow::NativeProgram(name)),
            raw.is_shader(glow::NativeShader(name)),
            raw.is_framebuffer(glow::NativeFramebuffer(name)),
            raw.is_renderbuffer(glow::NativeRenderbuffer(name)),
            raw.get_error() == glow::NO_ERROR,
        ];
        exists.into_iter().filter(|&exists| exists).count()
    };
    gl.with_raw(|raw| names.map(|name| count(raw, name)).sum()).unwrap()
}

/// `MINI3D_ROUNDS=100000` makes this the long soak test. It prints the process's memory on Linux.
#[test]
fn creating_drawing_and_dropping_leaves_objects_and_memory_flat() {
    let rounds = std::env::var("MINI3D_ROUNDS").map_or(200, |rounds| rounds.parse().unwrap());
    let gl = context(4, 4);
    // Long-lived partners, in whose caches the short-lived resources could pile up.
    let (mut old_shader, old_mesh) = (flat(&gl), quad(&gl));
    let mut round = || {
        let (mut shader, mesh) = (textured(&gl), quad(&gl));
        let instances = mesh_of(&gl, VertexSemantic::Color, &[Vec4::ONE]);
        let color = empty(&gl, (4, 4), TextureFormat::Rgba8);
        let options = TargetOptions { samples: 4, ..Default::default() };
        gl.set_target(Some(&RenderTarget::from_textures(&gl, [&color], options).unwrap())).unwrap();
        for step in 0..40 {
            old_shader.set_uniform("u_color", Vec4::splat(step as f32)).unwrap();
            mesh.render(&old_shader).unwrap();
        }
        let options = DrawOptions { instances: Some(&instances), ..Default::default() };
        old_mesh.render_with(&old_shader, options).unwrap();
        gl.set_target(None).unwrap();
        shader.set_uniform("u_map", color).unwrap();
        shader.set_uniform("u_m", Mat4::IDENTITY).unwrap();
        shader.set_uniform("u_list", Vec4::ZERO).unwrap();
        shader.set_uniform("Block", Buffer::new(&gl, &[Vec4::ZERO]).unwrap()).unwrap();
        old_mesh.render(&shader).unwrap();
    };
    let report = |when| {
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        status
            .lines()
            .filter(|line| line.starts_with("VmRSS"))
            .for_each(|line| eprintln!("{when} {line}"));
    };

    (0..20).for_each(|_| round());
    report("warm");
    let (objects_before, bytes_before) = (objects(&gl, 1000), LIVE_BYTES.get());
    (0..rounds).for_each(|_| round());
    // What the last draws use is deleted when they are sent.
    gl.finish().unwrap();
    assert_eq!(LIVE_BYTES.get(), bytes_before);
    assert_eq!(objects(&gl, 1000 + 8 * rounds), objects_before);
    report("done");
}
