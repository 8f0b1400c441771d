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
fn a_mirroring_transform_keeps_the_outside_out() {
    for mut solid in solids() {
        let before = volume(&solid);
        solid.transform(Mat4::from_rotation_x(1.0) * Mat4::from_scale(Vec3::new(-2.0, 1.0, 1.0)));
        assert_near(volume(&solid), 2.0 * before);
        assert_normals_face_front(&solid);
    }
}

#[test]
fn fit_centres_and_scales_evenly() {
    let mut slab = Geometry::cube(1.0);
    slab.transform(
        Mat4::from_translation(Vec3::splat(9.0)) * Mat4::from_scale(Vec3::new(8.0, 4.0, 2.0)),
    );
    slab.fit(2.0);
    let max = Vec3::new(1.0, 0.5, 0.25);
    assert_eq!(slab.bounds(), Bounds { min: -max, max });
    let turned = slab.bounds().transformed(Mat4::from_rotation_z(PI / 2.0));
    assert!(turned.max.abs_diff_eq(Vec3::new(0.5, 1.0, 0.25), 1e-6));
    assert_eq!(Bounds::EMPTY.fit_matrix(1.0), Mat4::IDENTITY);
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
fn scrambled_winding_is_turned_outwards() {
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
