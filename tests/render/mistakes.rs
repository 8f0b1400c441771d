//! One test for each mistake: the message names it, and the context still draws afterwards.

use mini3d::image::{self, RgbaImage};
use mini3d::prelude::TextureFormat::*;
use mini3d::prelude::VertexSemantic::{Color, Custom, Normal, Position};
use mini3d::prelude::*;

use crate::support::{test, *};

macro_rules! mistakes {
    ($($name:ident: |$gl:ident| $mistake:expr => $message:expr;)+) => {$(
        #[test]
        fn $name() {
            let checked = context(1, 1);
            let $gl: &Context = &checked;
            #[allow(clippy::redundant_closure_call)]
            assert_error((|| -> Result<_> { $mistake })(), $message);
            $gl.set_target(None).unwrap();
            $gl.set_state(RenderState::default());
            fill_at($gl, GREEN, 0.0);
            assert_eq!(pixel($gl, 0, 0), GREEN);
        }
    )+};
}

fn lit(gl: &Context) -> Mesh {
    Mesh::new(gl, VertexFormat::new().with_attrib(Position, 3).with_attrib(Normal, 3))
}

fn triangle(gl: &Context) -> Mesh {
    mesh_of(gl, Position, &[Vec3::ZERO; 3])
}

fn reading(gl: &Context, attribute: &str) -> Shader {
    shader(
        gl,
        &format!("in {attribute} a; void main() {{ gl_Position = vec4(a[0]); }}"),
        "void main() {}",
    )
}

fn sampling(gl: &Context, sampler: &str, at: &str) -> Shader {
    painter(
        gl,
        &format!("uniform highp {sampler} u_map;"),
        &format!("vec4(texture(u_map, {at}(0)))"),
    )
}

fn with_block(gl: &Context) -> Shader {
    painter(gl, "uniform Light { vec3 a; vec3 b; };", "vec4(a + b, 1)")
}

fn capturing(gl: &Context) -> Shader {
    let mut shader = flat(gl);
    shader.capture_varyings(&["gl_Position"]).unwrap();
    shader
}

fn capture(mesh: &Mesh, shader: &Shader, buffer: &Buffer) -> Result<()> {
    mesh.render_with(shader, DrawOptions { capture: Some(buffer), ..Default::default() })
}

fn filtered(gl: &Context, format: TextureFormat) -> Result<Texture> {
    Texture::empty(
        gl,
        (2, 2),
        format,
        TextureOptions { mag_filter: Filter::Linear, ..Default::default() },
    )
}

fn target(gl: &Context, textures: &[Texture], samples: u32) -> Result<RenderTarget> {
    RenderTarget::from_textures(gl, textures, TargetOptions { samples, ..Default::default() })
}

fn png(width: u32) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    image::GrayImage::new(width, 1).write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

mistakes! {
    misspelt_uniform: |gl| flat(gl).set_uniform("u_matrx", Mat4::IDENTITY)
        => "Shader has no uniform `u_matrx`; did you mean `u_matrix`?";
    unknown_uniform: |gl| flat(gl).set_uniform("time", 1.0) => "it declares `u_matrix`, `u_color`";
    mistyped_uniform: |gl| flat(gl).set_uniform("u_color", Vec3::ONE) => "`u_color` is vec4, but was given vec3";
    mistyped_unused_uniform: |gl| painter(gl, "uniform float u;", "vec4(1)").set_uniform("u", 1)
        => "is float, but was given int; use `f32`";
    too_few_numbers: |gl| flat(gl).set_uniform("u_matrix", [0.0; 9]) => "is mat4, but was given float[9]";
    index_past_an_array: |gl| painter(gl, "uniform vec4 u[2];", "u[1]").set_uniform("u[2]", Vec4::ONE)
        => "`u` is vec4[2], but was given 1 of them, starting at index 2";
    whole_struct: |gl| painter(gl, "struct S { vec4 c; }; uniform S s;", "s.c").set_uniform("s", Vec4::ONE)
        => "`s` is a struct; set its members, such as `s.c`";
    texture_unit_for_a_sampler: |gl| sampling(gl, "sampler2D", "vec2").set_uniform("u_map", 0)
        => "pass the `&Texture` itself";
    matrix_never_set: |gl| quad(gl).render(&painter(gl, "uniform mat4 u_m;", "u_m[0]"))
        => "Uniform `u_m`, a mat4, was never set";
    sampler_never_set: |gl| quad(gl).render(&sampling(gl, "sampler2D", "vec2"))
        => "Uniform `u_map`, a sampler2D, was never set";
    sampler_of_another_kind: |gl| sampling(gl, "samplerCube", "vec3").set_uniform("u_map", empty(gl, (1, 1), R8))
        => "is samplerCube, but was given a D2 { width: 1, height: 1 } of R8, which needs a sampler2D";
    float_sampler_for_integers: |gl| sampling(gl, "sampler2D", "vec2").set_uniform("u_map", empty(gl, (1, 1), R8Ui))
        => "which needs a usampler2D";
    shadow_sampler_without_compare: |gl| {
        let mut shader = sampling(gl, "sampler2DShadow", "vec3");
        shader.set_uniform("u_map", empty(gl, (1, 1), Depth24))?;
        quad(gl).render(&shader)
    } => "set `TextureOptions::compare`";
    block_never_set: |gl| quad(gl).render(&with_block(gl)) => "Uniform block `Light` was never set";
    block_of_the_wrong_size: |gl| with_block(gl).set_uniform("Light", Buffer::new(gl, &[Vec3::ONE; 2])?)
        => "`Light` takes 32 bytes, but the buffer has 24";

    misspelt_attribute: |gl| flat(gl).map_attribute_semantic(Position, "a_Position")
        => "Shader has no attribute `a_Position`; did you mean `a_position`?";
    attribute_that_the_mesh_lacks: |gl| triangle(gl).render(&reading(gl, "vec4"))
        => "reads attribute `a` from Custom(\"a\"), but the mesh has only [Position]";
    floats_for_an_integer_attribute: |gl| mesh_of(gl, Custom("a"), &[Vec4::ZERO]).render(&reading(gl, "ivec4"))
        => "is ivec4, but Custom(\"a\") is stored as F32";
    vector_for_a_matrix_attribute: |gl| mesh_of(gl, Custom("a"), &[Vec4::ZERO]).render(&reading(gl, "mat4"))
        => "is mat4, but Custom(\"a\") has 4 components";
    semantic_not_in_the_format: |gl| lit(gl).set_vertex_data(Color, &[0.0; 3])
        => "has [Position, Normal], but no Color";
    ragged_vertex_data: |gl| lit(gl).set_vertex_data(Normal, &[0.0; 4]) => "4 numbers are not a multiple";
    vectors_of_the_wrong_size: |gl| lit(gl).set_vertex_data(Normal, &[Vec2::ZERO; 3])
        => "Normal has 3 components, but each element of the data has 2";
    vertices_of_the_wrong_size: |gl| lit(gl).set_vertices(&[Vec4::ZERO; 3]) => "takes 24 bytes";
    attribute_without_data: |gl| lit(gl).upload() => "Position is in the vertex format but was given no data";
    attributes_of_unequal_length: |gl| {
        let mut mesh = lit(gl);
        mesh.set_vertex_data(Position, &[Vec3::ZERO; 3])?;
        mesh.set_vertex_data(Normal, &[Vec3::Z; 2])?;
        mesh.upload()
    } => "Position has 3 vertices but Normal has 2";
    index_out_of_range: |gl| {
        let mut mesh = triangle(gl);
        mesh.set_triangles(&[0, 1, 3])?;
        mesh.upload()
    } => "Index 3 is out of range: the mesh has 3 vertices";
    restart_in_a_list: |gl| {
        let mut mesh = triangle(gl);
        mesh.set_triangles(&[0, 1, u32::MAX])?;
        mesh.upload()?;
        mesh.render(&flat(gl))
    } => "Index 4294967295 is out of range";
    half_a_triangle: |gl| triangle(gl).set_triangles(&[0, 1]) => "three indices each, but there are 2";
    draw_before_upload: |gl| lit(gl).render(&flat(gl)) => "call `upload` before drawing";
    draw_after_a_change_without_upload: |gl| {
        let mut mesh = triangle(gl);
        mesh.set_vertex_data(Position, &[Vec3::X; 3])?;
        mesh.render(&flat(gl))
    } => "call `upload` before drawing";
    range_out_of_bounds: |gl| quad(gl).render_with(&flat(gl), DrawOptions { range: Some(3..9), ..Default::default() })
        => "The range 3..9 is outside the mesh, which has 6 indices";
    too_few_second_attributes: |gl| {
        let options = DrawOptions { attributes: Some(&triangle(gl)), ..Default::default() };
        quad(gl).render_with(&flat(gl), options)
    } => "The mesh has 4 vertices, but `attributes` has only 3";
    more_instances_than_data: |gl| {
        let instances = triangle(gl);
        let options = DrawOptions { instances: Some(&instances), instance_count: Some(4), ..Default::default() };
        quad(gl).render_with(&flat(gl), options)
    } => "4 instances were asked for, but there is data for 3";
    shader_of_another_context: |gl| quad(gl).render(&flat(&context(1, 1))) => "The shader belongs to another context";
    texture_of_another_context: |gl| {
        sampling(gl, "sampler2D", "vec2").set_uniform("u_map", empty(&context(1, 1), (1, 1), R8))
    } => "The texture belongs to another context";

    buffer_write_out_of_bounds: |gl| Buffer::new(gl, &[0u32; 2])?.write(1, &[0u32; 2])
        => "Bytes 4..12 are outside the buffer, which has 8";
    misspelt_varying: |gl| flat(gl).capture_varyings(&["gl_position"]) => "did you mean `gl_Position`?";
    capture_without_varyings: |gl| capture(&triangle(gl), &flat(gl), &Buffer::new(gl, &[0u8; 48])?)
        => "call `capture_varyings` first";
    capture_into_nothing: |gl| {
        let (mut shader, empty) = (flat(gl), lit(gl));
        shader.capture_varyings(&["gl_Position"])?;
        let options = DrawOptions { capture: Some(empty.buffer()), range: Some(0..2), ..Default::default() };
        triangle(gl).render_with(&shader, options)
    } => "do not fit the capture buffer's 0";
    capture_into_too_little: |gl| capture(&triangle(gl), &capturing(gl), &Buffer::new(gl, &[0u8; 47])?)
        => "3 vertices of 16 bytes do not fit the capture buffer's 47";
    capture_into_the_source: |gl| {
        let mesh = mesh_of(gl, Position, &[Vec4::ZERO; 3]);
        capture(&mesh, &capturing(gl), mesh.buffer())
    } => "cannot capture into a buffer that it reads";
    capture_of_an_indexed_draw: |gl| capture(&quad(gl), &capturing(gl), &Buffer::new(gl, &[0u8; 96])?)
        => "cannot capture an indexed draw";

    not_an_image: |gl| Texture::decode(gl, b"<!DOCTYPE html><title>404</title>", Default::default())
        => "not a PNG, JPEG, TGA, BMP or GIF image; they start with \"<!DOCTYPE html><\"";
    truncated_image: |gl| Texture::decode(gl, &png(64)[..45], Default::default()) => "Bad image";
    oversized_image: |gl| Texture::decode(gl, &png(40_000), Default::default()) => "The image is 40000 × 1, and the limit";
    oversized_texture: |gl| Texture::empty(gl, (1, 1 << 20), R8, Default::default()) => "past this device's limit";
    too_few_pixels: |gl| Texture::from_pixels(gl, (2, 2), Rgb8, &[0u8; 11], Default::default())
        => "take 12 numbers, but there are 11";
    pixels_of_the_wrong_type: |gl| Texture::from_pixels(gl, (1, 1), R32F, &[0u8; 4], Default::default())
        => "R32F takes pixels of f32, but these are u8";
    texture_write_out_of_bounds: |gl| empty(gl, (2, 2), R8).write(Rect::new(1, 0, 2, 1), 0, &[0u8; 2])
        => "is outside the texture";
    filtering_integers: |gl| filtered(gl, R8Ui) => "R8Ui cannot be filtered; use `Filter::Nearest`";
    filtering_depth: |gl| filtered(gl, Depth24) => "Depth24 cannot be filtered without `compare`";
    five_cube_faces: |gl| Texture::cube(gl, vec![RgbaImage::new(1, 1); 5], Default::default())
        => "A cube map takes six images, and fewer were given";
    unequal_cube_faces: |gl| Texture::cube(gl, [2, 2, 2, 4, 2, 2].map(|n| RgbaImage::new(n, n)), Default::default())
        => "Cube face -Y is 4 × 4, but all six must be 2 × 2";

    empty_screen: |gl| Context::headless(0, 4) => "A screen of 0 × 4 is impossible";
    target_without_textures: |gl| target(gl, &[], 1) => "needs at least one texture";
    target_of_two_sizes: |gl| target(gl, &[empty(gl, (2, 2), R8), empty(gl, (2, 3), Depth16)], 1)
        => "the first is 2 × 2 and another 2 × 3";
    target_of_an_undrawable_format: |gl| target(gl, &[empty(gl, (1, 1), Rgb32F)], 1) => "Rgb32F cannot be drawn to";
    multisampled_integers: |gl| target(gl, &[empty(gl, (1, 1), R8Ui)], 4) => "R8Ui cannot be multisampled";
    sampling_the_target: |gl| {
        let (target, mut shader) = (rgba_target(gl, 1, 1), sampling(gl, "sampler2D", "vec2"));
        shader.set_uniform("u_map", target.texture())?;
        gl.set_target(Some(&target))?;
        quad(gl).render(&shader)
    } => "`u_map` samples a texture of the target that is being drawn to";
    floats_into_an_integer_target: |gl| {
        gl.set_target(Some(&target(gl, &[empty(gl, (1, 1), R32Ui)], 1)?))?;
        quad(gl).render(&flat(gl))
    } => "output `color` is vec4, which cannot be written to R32Ui";
    both_blend_constants: |gl| {
        let blend = Some(Blend::new(BlendFactor::ConstantColor, BlendFactor::ConstantAlpha));
        gl.set_state(RenderState { blend, ..Default::default() });
        quad(gl).render(&flat(gl))
    } => "the constant colour and the constant alpha at once";
    read_out_of_bounds: |gl| gl.read_region::<u8>(Rect::new(0, 0, 2, 1), 0) => "is outside the target, which is 1 × 1";
    read_as_the_wrong_type: |gl| gl.read_region::<f32>(Rect::new(0, 0, 1, 1), 0) => "use `read_region::<[u8; 4]>`";
    blit_to_itself: |gl| gl.blit(None, Default::default()) => "cannot copy a texture to itself";
    scope_of_an_own_context: |gl| gl.scope(|| Ok(())) => "Only a context from `Context::adopt`";
}
