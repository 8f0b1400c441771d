//! Point clouds.

use mini3d::PointCloud;
use mini3d::prelude::*;

use crate::stage::*;
use crate::support::{test, *};

#[test]
fn a_point_is_a_disc_of_its_size() {
    let (gl, _) = stage();
    let mut cloud = PointCloud::new(&gl, [(Vec3::ZERO, Vec3::X)]).unwrap();
    cloud.point_size = 10.0;
    cloud.render(&Camera::default()).unwrap();
    assert_red(&take_picture(&gl), 0.0, |point| f32::from(point.distance(SIZE / 2.0) < 5.0));
    assert_eq!(gl.state(), RenderState::default());
}

#[test]
fn the_nearest_point_is_seen_and_picked() {
    let (gl, _) = stage();
    let behind_the_eye = Vec3::Z * 9.0;
    let points = [
        (Vec3::NAN, Vec3::Z),
        (behind_the_eye, Vec3::Z),
        (Vec3::Z, Vec3::X),
        (Vec3::ZERO, Vec3::Y),
    ];
    let cloud = PointCloud::new(&gl, points).unwrap();
    let camera = Camera::default();
    cloud.render(&camera).unwrap();
    assert_eq!(pixel(&gl, 32, 32), RED);
    assert_eq!(cloud.pick(&camera, vec2(35.0, 32.0), SIZE, 4.0), Some(2));
    assert_eq!(cloud.pick(&camera, vec2(37.0, 32.0), SIZE, 4.0), None);
    assert_eq!(cloud.bounds(), Bounds { min: Vec3::ZERO, max: behind_the_eye });
}

#[test]
fn the_transform_moves_what_is_drawn_picked_and_bounded() {
    let (gl, _) = stage();
    let mut cloud = PointCloud::new(&gl, [(Vec3::X, Vec3::X)]).unwrap();
    cloud.transform = Transform { scale: Vec3::splat(10.0), ..Transform::at(Vec3::Y * 20.0) };
    // One unit is one pixel.
    let camera = Camera::orthographic(SIZE.y, 1.0, 9.0);
    cloud.render(&camera).unwrap();
    assert_eq!(ink_box(&take_picture(&gl)), (vec2(41.0, 11.0), vec2(43.0, 13.0)));
    assert_eq!(cloud.pick(&camera, vec2(42.0, 12.0), SIZE, 1.0), Some(0));
    assert_eq!(cloud.bounds().center(), vec3(10.0, 20.0, 0.0));
}

#[test]
fn an_empty_cloud_draws_nothing() {
    let (gl, _) = stage();
    PointCloud::new(&gl, []).unwrap().render(&Camera::default()).unwrap();
    assert_eq!(ink(&take_picture(&gl)), 0.0);
}
