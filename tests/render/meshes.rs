//! Vertex formats, indices, primitives and instances.

use mini3d::bytemuck::{Pod, Zeroable};
use mini3d::glam::Mat2;
use mini3d::prelude::VertexSemantic::{Color, Custom, Position, Uv2};
use mini3d::prelude::*;

use crate::support::{test, *};

const COVER: [[f32; 2]; 3] = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]];

/// A shader whose colour is an expression of the attributes that are declared.
fn colored(gl: &Context, declarations: &str, expression: &str) -> Shader {
    let vertex = format!(
        "in vec4 a_position; {declarations} out vec4 v;
         void main() {{ v = {expression}; gl_Position = a_position; }}"
    );
    shader(gl, &vertex, "in vec4 v; void main() { color = v; }")
}

/// A triangle over the screen, with one more attribute.
fn cover<T: Element>(gl: &Context, semantic: VertexSemantic, ty: AttribType, value: T) -> Mesh {
    let components = (size_of::<T>() / size_of::<T::Scalar>()) as u32;
    let format =
        VertexFormat::new().with_typed_attrib(semantic, components, ty).with_attrib(Position, 2);
    let mut mesh = Mesh::new(gl, format);
    mesh.set_vertex_data(Position, &COVER).unwrap();
    mesh.set_vertex_data(semantic, &[value; 3]).unwrap();
    mesh.upload().unwrap();
    mesh
}

/// The target as text, top row first, with `#` for what was drawn.
fn drawn(gl: &Context) -> String {
    let picture = gl.read_pixels().unwrap();
    let rows = picture.rows().map(|row| row.map(|it| if it[3] > 0 { '#' } else { '.' }).collect());
    rows.collect::<Vec<String>>().join(" ")
}

#[test]
fn attributes_are_found_by_usual_name_custom_name_or_mapping() {
    let gl = context(1, 1);
    let green = Vec3::Y;
    for (declaration, name, semantic, mapped) in [
        ("in vec4 aVertexColor;", "aVertexColor", Color, false),
        ("layout(location = 7) in vec4 a_tint;", "a_tint", Custom("a_tint"), false),
        ("in vec4 a_color;", "a_color", Custom("a_color"), false),
        ("in vec4 a_color;", "a_color", Uv2, true),
    ] {
        let mut shader = colored(&gl, declaration, name);
        if mapped {
            cover(&gl, Color, AttribType::F32, Vec3::X).render(&shader).unwrap();
            shader.map_attribute_semantic(semantic, name).unwrap();
        }
        gl.clear(Vec4::ZERO);
        cover(&gl, semantic, AttribType::F32, green).render(&shader).unwrap();
        assert_eq!(pixel(&gl, 0, 0), GREEN, "{declaration}");
    }
}

#[test]
fn every_attribute_type_reaches_the_shader() {
    use AttribType::*;
    let gl = context(1, 1);
    let check = |mesh: Mesh, ty: &str, expression: &str| {
        gl.clear(Vec4::ZERO);
        mesh.render(&colored(&gl, &format!("in {ty} a_color;"), &format!("vec4({expression}, 1)")))
            .unwrap();
        assert_near(pixel(&gl, 0, 0), [255, 51, 0, 255]);
    };
    check(cover(&gl, Color, U8Norm, [255u8, 51, 0]), "vec3", "a_color");
    check(cover(&gl, Color, U16Norm, [65535u16, 13107, 0]), "vec3", "a_color");
    check(cover(&gl, Color, I8Norm, [-127i8, -25, 0]), "vec3", "-a_color");
    check(cover(&gl, Color, I16Norm, [-32767i16, -6553, 0]), "vec3", "-a_color");
    check(cover(&gl, Color, F16, [0x3c00u16, 0x3266, 0]), "vec3", "a_color");
    check(cover(&gl, Color, U8, [5u8, 1, 0]), "vec3", "a_color / 5.0");
    check(cover(&gl, Color, U16, [5u16, 1, 0]), "uvec3", "vec3(a_color) / 5.0");
    check(cover(&gl, Color, I8, [-5i8, -1, 0]), "ivec3", "vec3(a_color) / -5.0");
    check(cover(&gl, Color, I32, [-5i32, -1, 0]), "ivec3", "vec3(a_color) / -5.0");
    check(
        cover(&gl, Color, U32, [u32::MAX; 3]),
        "uvec3",
        "vec3(a_color % uvec3(2, 2, 1)) * vec3(1, 0.2, 1)",
    );
    check(
        cover(&gl, Color, F32, [0.0, 0.0, 0.0, 1.0, 0.2, 0.0, 0.0, 0.0, 0.0]),
        "mat3",
        "a_color[1]",
    );
}

#[test]
fn a_users_own_vertices_draw_and_can_be_changed_in_each_way() {
    #[derive(Clone, Copy, Pod, Zeroable)]
    #[bytemuck(crate = "mini3d::bytemuck")]
    #[repr(C)]
    struct Vertex([f32; 2], Rgba);

    let gl = context(1, 1);
    let shader = colored(&gl, "in vec4 a_color;", "a_color");
    let format = VertexFormat::new().with_attrib(Position, 2).with_typed_attrib(
        Color,
        4,
        AttribType::U8Norm,
    );
    let mut mesh = Mesh::new(&gl, format);
    let seen = |mesh: &mut Mesh| {
        mesh.upload().unwrap();
        gl.clear(Vec4::ZERO);
        mesh.render(&shader).unwrap();
        pixel(&gl, 0, 0)
    };
    mesh.set_vertices(&COVER.map(|position| Vertex(position, RED))).unwrap();
    assert_eq!(seen(&mut mesh), RED);
    for rgba in [GREEN, BLUE] {
        mesh.set_vertex_data(Color, &[rgba; 3]).unwrap();
        assert_eq!(seen(&mut mesh), rgba);
    }
    mesh.buffer().write(0, &COVER.map(|position| Vertex(position, WHITE))).unwrap();
    assert_eq!(seen(&mut mesh), WHITE);
    mesh.set_vertex_data(Position, &COVER).unwrap();
    assert_eq!(seen(&mut mesh), WHITE, "setting one attribute keeps what was written to the other");

    mesh.set_vertex_data(Position, &[[9.0, 9.0]; 6]).unwrap();
    mesh.set_vertex_data(Color, &[RED; 6]).unwrap();
    assert_eq!((seen(&mut mesh), mesh.vertex_count()), (CLEAR, 6));
}

#[test]
fn indices_work_on_both_sides_of_16_bits() {
    let gl = context(1, 1);
    let shader = flat(&gl);
    for largest in [65_534, 65_535, 65_536] {
        let mut positions = vec![[9.0f32; 2]; largest as usize - 2];
        positions.extend(COVER);
        let mut mesh = mesh_of(&gl, Position, &positions);
        mesh.set_triangles(&[0, 0, 0, largest - 2, largest - 1, largest]).unwrap();
        mesh.upload().unwrap();
        for (range, seen) in [(0..3, CLEAR), (3..6, WHITE)] {
            gl.clear(Vec4::ZERO);
            mesh.render_with(&shader, DrawOptions { range: Some(range), ..Default::default() })
                .unwrap();
            assert_eq!(pixel(&gl, 0, 0), seen, "{largest}");
        }
    }
}

#[test]
fn each_primitive_joins_vertices_in_its_way() {
    use Primitive::*;
    let gl = context(5, 5);
    let shader = flat(&gl);
    // The centres of the corner pixels for points and lines, and the screen's corners for triangles.
    let corners = |r: f32| mesh_of(&gl, Position, &[[-r, -r], [r, -r], [r, r], [-r, r]]);
    let probe = |mesh: &Mesh, primitive, places: [(i32, i32); 4]| {
        gl.clear(Vec4::ZERO);
        mesh.render_with(&shader, DrawOptions { primitive: Some(primitive), ..Default::default() })
            .unwrap();
        places.map(|(x, y)| u8::from(pixel(&gl, x, y) == WHITE))
    };
    let sides = [(2, 0), (4, 2), (2, 4), (0, 2)];
    assert_eq!(probe(&corners(0.8), Points, sides), [0, 0, 0, 0]);
    assert_eq!(drawn(&gl), "#...# ..... ..... ..... #...#");
    assert_eq!(probe(&corners(0.8), Lines, sides), [1, 0, 1, 0]);
    assert_eq!(probe(&corners(0.8), LineStrip, sides), [1, 1, 1, 0]);
    assert_eq!(probe(&corners(0.8), LineLoop, sides), [1, 1, 1, 1]);
    assert_eq!(probe(&corners(1.0), Triangles, sides), [1, 1, 0, 0]);
    assert_eq!(probe(&corners(1.0), TriangleStrip, sides), [1, 1, 1, 0]);
    assert_eq!(probe(&corners(1.0), TriangleFan, sides), [1, 1, 1, 1]);
}

#[test]
fn the_restart_index_splits_a_strip_at_either_width() {
    let gl = context(3, 1);
    let shader = flat(&gl);
    for unused in [0, 70_000] {
        let mut positions = vec![[0.0f32; 2]; unused as usize];
        positions.extend([-1.0, -0.34, 0.34, 1.0].iter().flat_map(|&x| [[x, -1.0], [x, 1.0]]));
        let mut mesh = mesh_of(&gl, Position, &positions);
        let indices =
            [0, 1, 2, 3, Mesh::RESTART, 4, 5, 6, 7].map(|it: u32| it.saturating_add(unused));
        mesh.set_primitive(Primitive::TriangleStrip);
        mesh.set_indices(&indices).unwrap();
        mesh.upload().unwrap();
        gl.clear(Vec4::ZERO);
        mesh.render(&shader).unwrap();
        assert_eq!(drawn(&gl), "#.#");
    }
}

#[test]
fn points_take_their_size_and_need_no_attributes() {
    let gl = context(6, 4);
    let vertex = "void main() {
        gl_Position = vec4(float(gl_VertexID) * 4.0 / 3.0 - 2.0, 0, 0, 1);
        gl_PointSize = 2.0;
    }";
    let shader = shader(&gl, vertex, "void main() { color = vec4(gl_PointCoord, 0, 1); }");
    let mut points = Mesh::without_attributes(&gl, 3);
    points.set_primitive(Primitive::Points);
    points.render_with(&shader, DrawOptions { range: Some(1..3), ..Default::default() }).unwrap();
    assert_eq!(drawn(&gl), "...... ##..## ##..## ......");
    assert_near(pixel(&gl, 0, 2), [64, 64, 0, 255]);
}

#[test]
fn a_constant_stands_in_only_for_an_attribute_that_the_mesh_lacks() {
    let gl = context(3, 1);
    let mut shader = colored(
        &gl,
        "in vec4 a_color; in mat2 a_m; in uint a_n;",
        "a_color * a_m[1].y * float(a_n)",
    );
    shader.set_attribute("a_m", Mat2::from_diagonal(Vec2::new(9.0, 0.5))).unwrap();
    shader.set_attribute("a_n", 2u32).unwrap();
    let (bare, blue) = (quad(&gl), cover(&gl, Color, AttribType::F32, Vec3::Z));
    for (x, mesh, constant) in [(0, &bare, Vec3::X), (1, &blue, Vec3::X), (2, &bare, Vec3::Y)] {
        gl.set_viewport(Some(Rect::new(x, 0, 1, 1)));
        shader.set_attribute("a_color", constant).unwrap();
        mesh.render(&shader).unwrap();
    }
    shader.set_attribute("a_color", Vec3::ONE).unwrap();
    assert_eq!(pixels(&gl), [RED, BLUE, GREEN]);
}

#[test]
fn instances_bring_matrices_and_colours() {
    let gl = context(4, 1);
    let vertex = "in vec4 a_position; in mat4 a_model; in vec4 a_color; out vec4 v;
        void main() { v = a_color; gl_Position = a_model * a_position; }";
    let shader = shader(&gl, vertex, "in vec4 v; void main() { color = v; }");
    let format = VertexFormat::new().with_attrib(Custom("a_model"), 16).with_attrib(Color, 4);
    let mut instances = Mesh::new(&gl, format);
    let place =
        |x| Mat4::from_translation(Vec3::X * x) * Mat4::from_scale(Vec3::new(0.25, 1.0, 1.0));
    instances.set_vertex_data(Custom("a_model"), &[-0.75, 0.25, 0.75].map(place)).unwrap();
    instances.set_vertex_data(Color, &[RED, GREEN, BLUE].map(color)).unwrap();
    instances.upload().unwrap();

    let (quad, all) =
        (quad(&gl), DrawOptions { instances: Some(&instances), ..Default::default() });
    quad.render_with(&shader, DrawOptions { instance_count: Some(2), ..all.clone() }).unwrap();
    assert_eq!(pixels(&gl), [RED, CLEAR, GREEN, CLEAR]);
    quad.render_with(&shader, all).unwrap();
    assert_eq!(pixels(&gl), [RED, CLEAR, GREEN, BLUE]);
}

#[test]
fn a_divisor_shares_one_vertex_among_instances() {
    let gl = context(4, 1);
    let vertex = "in vec2 a_position; in vec4 a_color; out vec4 v; void main() {
        v = a_color;
        gl_Position = vec4(a_position.x * 0.25 - 0.75 + 0.5 * float(gl_InstanceID), a_position.y, 0, 1);
    }";
    let shader = shader(&gl, vertex, "in vec4 v; void main() { color = v; }");
    let colors = mesh_of(&gl, Color, &[RED, GREEN].map(color));
    let options = DrawOptions { instances: Some(&colors), divisor: 2, ..Default::default() };
    quad(&gl).render_with(&shader, options).unwrap();
    assert_eq!(pixels(&gl), [RED, RED, GREEN, GREEN]);
}

#[test]
fn attributes_can_come_from_a_second_mesh() {
    let gl = context(1, 1);
    let vertex = "in vec4 a_position, aVertexColor; out vec4 v;
        void main() { v = aVertexColor; gl_Position = a_position; }";
    let shader = shader(&gl, vertex, "in vec4 v; void main() { color = v; }");
    assert_eq!(shader.attribute_name(Color).as_deref(), Some("aVertexColor"));
    assert_eq!(shader.attribute_name(VertexSemantic::Normal), None);
    let corners = [-1.0, -1.0, 3.0, -1.0, -1.0, 3.0];
    let triangle = Mesh::from_attributes(&gl, &[(Position, 2, &corners)], None).unwrap();
    for rgba in [RED, GREEN] {
        let colors = mesh_of(&gl, Color, &[color(rgba); 3]);
        let options = DrawOptions { attributes: Some(&colors), ..Default::default() };
        triangle.render_with(&shader, options).unwrap();
        assert_eq!(pixels(&gl), [rgba]);
    }
}

#[test]
fn a_plane_is_lifted_by_a_texture_in_the_vertex_shader() {
    let gl = context(3, 4);
    let vertex = "in vec3 a_position; in vec2 a_uv; uniform sampler2D u_heights; void main() {
        float height = a_position.z > 0.0 ? texture(u_heights, a_uv).r : 0.0;
        gl_Position = vec4(a_position.x, height * 2.0 - 1.0, 0, 1);
    }";
    let mut shader = shader(&gl, vertex, "void main() { color = vec4(1); }");
    let options = TextureOptions { wrap: [Wrap::Clamp; 3], ..Default::default() };
    let heights =
        Texture::from_pixels(&gl, (3, 1), TextureFormat::R32F, &[0.25, 1.0, 0.5], options);
    shader.set_uniform("u_heights", heights.unwrap()).unwrap();
    let plane = Geometry::plane(Vec2::new(2.0, 7.0), [30, 1]).unwrap();
    Mesh::from_geometry(&gl, &plane).unwrap().render(&shader).unwrap();
    assert_eq!(drawn(&gl), ".#. .#. .## ###");
}

#[test]
fn geometry_without_indices_draws_its_vertices_in_order() {
    let gl = context(1, 1);
    let corners = vec![Vec3::new(-1.0, -1.0, 0.0), Vec3::new(1.0, -1.0, 0.0), Vec3::Y];
    let mut triangle = Geometry { positions: corners, ..Default::default() };
    let point = Geometry {
        positions: vec![Vec3::ZERO],
        primitive: Primitive::Points,
        ..Default::default()
    };
    let plain = triangle.clone();
    triangle.generate_normals(1.0).unwrap();
    for geometry in [plain, triangle, point] {
        gl.clear(Vec4::ZERO);
        Mesh::from_geometry(&gl, &geometry).unwrap().render(&flat(&gl)).unwrap();
        assert_eq!(pixels(&gl), [WHITE]);
    }
}
