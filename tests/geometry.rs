//! Shapes, and the algorithms on plain geometry.

use std::f32::consts::{PI, TAU};

use mini3d::prelude::*;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

fn area(geometry: &Geometry) -> f32 {
    geometry.triangles().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

fn volume(geometry: &Geometry) -> f32 {
    geometry.triangles().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

#[track_caller]
fn assert_near(actual: f32, expected: f32) {
    assert!((actual - expected).abs() <= 0.01 * expected.abs(), "{actual} is not {expected}");
}

#[track_caller]
fn assert_normals_face_front(geometry: &Geometry) {
    for (corners, [a, b, c]) in geometry.indices.chunks(3).zip(geometry.triangles()) {
        for &vertex in corners {
            let normal = geometry.normals[vertex as usize];
            assert!(normal.is_normalized());
            assert!(normal.dot((b - a).cross(c - a).normalize()) > 0.95);
        }
    }
}

fn solids() -> [Geometry; 3] {
    [
        Geometry::cube(2.0),
        Geometry::sphere(2.0, [64, 32]).unwrap(),
        Geometry::torus(3.0, 1.0, [64, 32]).unwrap(),
    ]
}

#[test]
fn solids_have_their_area_and_volume() {
    let expected = [(24.0, 8.0), (16.0 * PI, 32.0 / 3.0 * PI), (3.0 * TAU * TAU, 3.0 * TAU * PI)];
    for (solid, (surface, content)) in solids().iter().zip(expected) {
        assert_near(area(solid), surface);
        assert_near(volume(solid), content);
        assert_normals_face_front(solid);
    }
}

#[test]
fn flat_shapes_lie_as_documented() {
    let plane = Geometry::plane(Vec2::new(4.0, 2.0), [3, 5]).unwrap();
    assert_eq!((plane.positions.len(), plane.indices.len()), (4 * 6, 3 * 5 * 6));
    assert_eq!(plane.bounds().size(), Vec3::new(4.0, 0.0, 2.0));
    assert_eq!((plane.positions[0], plane.uvs[0]), (Vec3::new(-2.0, 0.0, 1.0), Vec2::ZERO));
    assert_eq!(plane.normals[0], Vec3::Y);
    assert_normals_face_front(&plane);

    let quad = Geometry::screen_quad();
    assert_eq!((quad.positions[3], quad.uvs[3]), (Vec3::new(1.0, 1.0, 0.0), Vec2::ONE));
    assert_eq!(area(&quad), 4.0);
    assert_normals_face_front(&quad);
}

#[test]
fn absurd_segment_counts_are_refused() {
    assert!(matches!(Geometry::plane(Vec2::ONE, [0, 1]), Err(Error::Mesh(_))));
    assert!(matches!(Geometry::sphere(1.0, [2, 9]), Err(Error::Mesh(_))));
    assert!(matches!(Geometry::torus(1.0, 0.1, [u32::MAX; 2]), Err(Error::Limit(_))));
}

#[test]
fn wireframes_have_each_edge_once_across_seams() {
    for solid in solids() {
        let lines = solid.wireframe().unwrap();
        assert_eq!(lines.primitive, Primitive::Lines);
        assert_eq!(lines.indices.len() / 2, solid.triangles().count() * 3 / 2);
    }
}

#[test]
fn strips_and_fans_give_front_facing_triangles() {
    let mut quad = Geometry::screen_quad();
    for (primitive, indices) in [
        (Primitive::TriangleStrip, vec![0, 1, 2, 3]),
        (Primitive::TriangleStrip, vec![0, 1, 2, u32::MAX, 2, 1, 3]),
        (Primitive::TriangleFan, vec![0, 1, 3, 2]),
    ] {
        (quad.primitive, quad.indices) = (primitive, indices);
        let normals: Vec<_> = quad.triangles().map(|[a, b, c]| (b - a).cross(c - a)).collect();
        assert_eq!(normals, [Vec3::Z * 4.0; 2]);
    }
}

#[test]
fn a_mirroring_transform_also_reverses_the_winding() {
    for mut solid in solids() {
        let before = volume(&solid);
        solid.transform(Mat4::from_rotation_x(1.0) * Mat4::from_scale(Vec3::new(-2.0, 1.0, 1.0)));
        assert_near(volume(&solid), 2.0 * before);
        assert_normals_face_front(&solid);
    }
}

#[test]
fn fit_centres_and_scales_uniformly() {
    let mut slab = Geometry::cube(1.0);
    slab.transform(
        Mat4::from_translation(Vec3::splat(9.0)) * Mat4::from_scale(Vec3::new(8.0, 4.0, 2.0)),
    );
    slab.fit(2.0);
    let max = Vec3::new(1.0, 0.5, 0.25);
    assert_eq!(slab.bounds(), Bounds { min: -max, max });
    let rotated = slab.bounds().transformed(Mat4::from_rotation_z(PI / 2.0));
    assert!(rotated.max.abs_diff_eq(Vec3::new(0.5, 1.0, 0.25), 1e-6));
    assert_eq!(Bounds::EMPTY.fit_matrix(1.0), Mat4::IDENTITY);
}

#[test]
fn a_box_has_eight_distinct_corners() {
    let bounds = Bounds { min: vec3(0.0, 2.0, 4.0), max: vec3(1.0, 3.0, 5.0) };
    for x in [0.0, 1.0] {
        for y in [2.0, 3.0] {
            for z in [4.0, 5.0] {
                assert!(bounds.corners().contains(&vec3(x, y, z)));
            }
        }
    }
}

#[test]
fn generated_normals_are_sharp_on_a_box_and_smooth_on_a_ball() {
    for solid in solids() {
        for scale in [1e-12, 1.0, 1e12] {
            let mut rebuilt = solid.clone();
            rebuilt.transform(Mat4::from_scale(Vec3::splat(scale)));
            rebuilt.generate_normals(1.0).unwrap();
            assert_eq!(rebuilt.indices, solid.indices);
            for vertex in solid.indices.iter().map(|&vertex| vertex as usize) {
                assert!(rebuilt.normals[vertex].abs_diff_eq(solid.normals[vertex], 0.01));
            }
        }
    }
}

#[test]
fn the_crease_angle_runs_from_facets_to_no_creases() {
    let mut cube = Geometry::cube(2.0);
    cube.generate_normals(PI).unwrap();
    for (position, normal) in cube.positions.iter().zip(&cube.normals) {
        assert!(normal.abs_diff_eq(position.normalize(), 1e-3));
    }
    let mut ring = Geometry::torus(3.0, 1.0, [5, 5]).unwrap();
    ring.generate_normals(0.0).unwrap();
    assert_eq!(ring.positions.len(), 5 * 5 * 4);
    assert_normals_face_front(&ring);
}

#[test]
fn tangents_follow_u_and_split_at_a_mirror() {
    for mut solid in solids() {
        solid.generate_tangents().unwrap();
        for (tangent, normal) in solid.tangents.iter().zip(&solid.normals) {
            assert!(tangent.truncate().is_normalized() && tangent.w == 1.0);
            assert!(tangent.truncate().dot(*normal).abs() < 1e-5);
        }
    }
    let mut plane = Geometry::plane(Vec2::ONE, [2, 1]).unwrap();
    plane.uvs.iter_mut().for_each(|uv| uv.x = (uv.x - 0.5).abs());
    plane.generate_tangents().unwrap();
    assert_eq!(plane.positions.len(), 8);
    for (corner, &vertex) in plane.indices.iter().enumerate() {
        let side = if corner < 6 { -1.0 } else { 1.0 };
        assert_eq!(plane.tangents[vertex as usize], Vec4::new(side, 0.0, 0.0, side));
    }
}

#[test]
fn scrambled_winding_is_oriented_outwards() {
    let mut random = fastrand::Rng::with_seed(1);
    for share in [0.0, 0.5, 1.0] {
        for mut solid in solids() {
            let before = volume(&solid);
            solid.indices.chunks_mut(3).filter(|_| random.f32() < share).for_each(<[u32]>::reverse);
            solid.normals.iter_mut().for_each(|normal| *normal = -*normal);
            solid.orient_outwards().unwrap();
            assert_near(volume(&solid), before);
            assert_normals_face_front(&solid);
        }
    }
    let mut sheet = Geometry::plane(Vec2::ONE, [4, 4]).unwrap();
    sheet.indices[..3].reverse();
    sheet.orient_outwards().unwrap();
    assert_eq!(sheet.normals[0], Vec3::Y);
    assert_normals_face_front(&sheet);
}

#[test]
fn broken_geometry_is_named() {
    let mut cube = Geometry::cube(1.0);
    cube.indices[4] = 24;
    let message = cube.generate_normals(1.0).unwrap_err().to_string();
    assert_eq!(message, "Geometry has 24 positions, but `indices[4]` is 24");
    cube.uvs.pop();
    assert!(cube.wireframe().unwrap_err().to_string().contains("24 positions but 23 uvs"));
}

#[test]
fn any_geometry_gives_an_error_or_unit_normals() {
    use Primitive::*;
    let mut random = fastrand::Rng::with_seed(2);
    let odd = [0.0, 1.0, -1.0, 1e-40, 3e38, f32::NAN, f32::INFINITY];
    for _ in 0..3000 {
        let mut shape = Geometry::cube(1.0);
        let number = odd[random.usize(..odd.len())];
        shape.primitive = [Triangles, TriangleStrip, TriangleFan, Lines][random.usize(..4)];
        for _ in 0..random.usize(..5) {
            match random.u8(..6) {
                0 => shape.positions[random.usize(..24)][random.usize(..3)] = number,
                1 => shape.normals[random.usize(..24)] = Vec3::splat(number),
                2 => shape.uvs.truncate(random.usize(..48)),
                3 => shape.indices.truncate(random.usize(30..40)),
                4 => shape.indices[random.usize(..30)] = random.u32(..26),
                _ => shape.indices[random.usize(..30)] = u32::MAX,
            }
        }
        shape.clone().fit(number);
        shape.clone().transform(Mat4::from_scale(Vec3::new(number, -1.0, 1.0)));
        let _ = (shape.wireframe(), shape.generate_tangents(), shape.orient_outwards());
        if shape.generate_normals(number).is_ok() {
            assert!(shape.normals.iter().all(|normal| normal.is_normalized()));
        }
    }
}

#[test]
fn round_solids_are_closed_and_have_their_area_and_volume() {
    let shapes = [
        (Geometry::cylinder(2.0, 3.0, 64), 20.0 * PI, 12.0 * PI, 3.0),
        (Geometry::cone(3.0, 4.0, 64), 24.0 * PI, 12.0 * PI, 4.0),
        (Geometry::capsule(3.0, 2.0, [64, 16]), 48.0 * PI, 54.0 * PI, 8.0),
    ];
    for (shape, surface, content, height) in shapes {
        let mut shape = shape.unwrap();
        assert_near(area(&shape), surface);
        assert_near(volume(&shape), content);
        assert_near(shape.bounds().max.y, height / 2.0);
        assert_normals_face_front(&shape);
        let edges = shape.wireframe().unwrap().indices.len() / 2;
        assert_eq!(edges * 2, shape.indices.len(), "each edge has two triangles");
        shape.generate_tangents().unwrap();
        let is_mirrored = |&vertex: &u32| shape.tangents[vertex as usize].w < 0.0;
        assert!(!shape.indices.iter().any(is_mirrored));
    }
    assert!(matches!(Geometry::cone(1.0, 1.0, 2), Err(Error::Mesh(_))));
    assert!(matches!(Geometry::cylinder(1.0, 1.0, u32::MAX), Err(Error::Limit(_))));
    assert!(matches!(Geometry::capsule(1.0, 1.0, [3, u32::MAX]), Err(Error::Limit(_))));
}

#[test]
fn geometry_with_no_indices_uses_its_vertices_in_order() {
    let cube = Geometry::cube(2.0);
    let soup = Geometry {
        positions: cube.triangles().flatten().collect(),
        uvs: cube.indices.iter().map(|&vertex| cube.uvs[vertex as usize]).collect(),
        ..Default::default()
    };
    assert_near(volume(&soup), 8.0);
    assert_eq!(soup.wireframe().unwrap().indices.len(), 18 * 2);
    assert!(soup.hit(Ray { origin: Vec3::Z * 5.0, direction: Vec3::NEG_Z }).is_some());

    let mut mirrored = soup.clone();
    mirrored.transform(Mat4::from_scale(vec3(-1.0, 1.0, 1.0)));
    assert_near(volume(&mirrored), 8.0);

    let mut inside_out = soup.clone();
    inside_out.positions.reverse();
    inside_out.orient_outwards().unwrap();
    assert_near(volume(&inside_out), 8.0);

    let mut lit = soup;
    lit.generate_normals(1.0).unwrap();
    lit.generate_tangents().unwrap();
    assert_near(area(&lit), 24.0);
    assert_normals_face_front(&lit);

    let positions = Geometry::screen_quad().positions;
    let strip = Geometry { primitive: Primitive::TriangleStrip, positions, ..Default::default() };
    assert_eq!(area(&strip), 4.0);
}

#[test]
fn tangents_ignore_the_winding_and_handle_huge_fans() {
    let mut quad = Geometry::screen_quad();
    quad.indices.reverse();
    quad.generate_tangents().unwrap();
    assert_eq!(quad.tangents, [vec4(1.0, 0.0, 0.0, 1.0); 4]);

    let mut drum = Geometry::cylinder(1.0, 0.0, 20_000).unwrap();
    drum.generate_tangents().unwrap();
    let centre_of_top = drum.indices[drum.indices.len() - 3];
    assert!(drum.tangents[centre_of_top as usize].abs_diff_eq(vec4(1.0, 0.0, 0.0, 1.0), 1e-2));
}

#[test]
fn rays_hit_boxes_planes_and_spheres() {
    let cube = Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE };
    let down = |x, z| Ray { origin: vec3(x, 0.0, z), direction: Vec3::NEG_Z };
    assert_eq!(cube.hit(down(0.5, 5.0)), Some(4.0));
    assert_eq!(cube.hit(down(1.0, 5.0)), Some(4.0), "along a face");
    assert_eq!(cube.hit(down(0.0, 0.0)), Some(0.0), "from inside");
    assert_eq!(cube.hit(down(1.1, 5.0)), None);
    assert_eq!(cube.hit(down(0.0, -2.0)), None);
    assert_eq!(cube.hit(down(f32::NAN, 5.0)), None);
    assert_eq!(Bounds::EMPTY.hit(down(0.0, 5.0)), None);

    assert_eq!(down(9.0, 5.0).hit_plane(Vec3::Z, Vec3::Z), Some(4.0));
    assert_eq!(down(9.0, 5.0).hit_plane(Vec3::ZERO, Vec3::X), None);
    assert_eq!(down(3.0, 9.0).hit_sphere(Vec3::ZERO, 5.0), Some(5.0));
    assert_eq!(down(3.0, -9.0).hit_sphere(Vec3::ZERO, 5.0), None);
    assert_eq!(down(6.0, 9.0).hit_sphere(Vec3::ZERO, 5.0), None);
}

#[test]
fn a_ray_hits_the_nearest_triangle_even_through_a_vertex() {
    for radius in [1e-15, 1.0, 1e15] {
        let ball = Geometry::sphere(radius, [12, 6]).unwrap();
        for &outward in &ball.normals {
            let hit =
                ball.hit(Ray { origin: outward * radius * 3.0, direction: -outward }).unwrap();
            assert_near(hit.distance, 2.0 * radius);
            assert!(hit.normal.dot(outward) > 0.9);
        }
    }

    let quad = Geometry::screen_quad();
    let model = Mat4::from_translation(Vec3::Z) * Mat4::from_scale(Vec3::splat(4.0));
    let ray = Ray { origin: vec3(2.0, -1.0, -2.0), direction: Vec3::Z };
    let hit = quad.hit(ray.transformed(model.inverse())).unwrap();
    assert_eq!((hit.distance, hit.point, hit.triangle), (3.0, vec3(0.5, -0.25, 0.0), 0));
    let uv: Vec2 = (0..3).map(|n| quad.uvs[hit.vertices[n] as usize] * hit.weights[n]).sum();
    assert_eq!(uv, vec2(0.75, 0.375));
    assert_eq!(quad.hit(ray), None);
}
