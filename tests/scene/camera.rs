//! Transforms, cameras and orbit controls.

use std::f32::consts::{FRAC_PI_2, PI};

use mini3d::prelude::*;

use crate::support::test;

#[track_caller]
fn assert_close(found: Vec3, wanted: Vec3) {
    assert!(found.abs_diff_eq(wanted, 1e-4), "found {found}, wanted {wanted}");
}

fn cameras() -> [Camera; 2] {
    [Camera::default(), Camera::orthographic(3.0, 0.1, 100.0)]
}

fn projected(camera: &Camera, point: Vec3) -> Vec3 {
    camera.view_projection().project_point3(point)
}

/// The default controls after a second of `input`.
fn after(input: Input) -> (OrbitControls, Camera) {
    let (mut orbit, mut camera) = (OrbitControls::default(), Camera::default());
    assert!(orbit.update(&mut camera, &input, 1.0));
    (orbit, camera)
}

#[test]
fn a_transform_scales_then_rotates_then_translates() {
    let transform = Transform {
        position: Vec3::Z,
        rotation: Quat::from_rotation_z(FRAC_PI_2),
        scale: Vec3::new(2.0, 3.0, 4.0),
    };
    assert_close(transform.matrix().transform_point3(Vec3::ONE), Vec3::new(-3.0, 2.0, 5.0));
}

#[test]
fn the_normal_matrix_points_as_the_inverse_transpose_does() {
    let rotation = Quat::from_rotation_y(1.0);
    let turned = |scale| Transform { rotation, scale, ..Default::default() };
    for scale in [Vec3::new(1.0, 5.0, 0.2), Vec3::new(-2.0, 1.0, 1.0)] {
        let wanted = Mat3::from_mat4(turned(scale).matrix()).inverse().transpose() * Vec3::ONE;
        for size in [1.0, 1e-25, 1e25] {
            let found = turned(scale * size).normal_matrix() * Vec3::ONE;
            assert_close(found.normalize(), wanted.normalize());
        }
    }
    assert_close(turned(Vec3::new(1.0, 0.0, 1.0)).normal_matrix() * Vec3::ONE, Vec3::Y);
}

#[test]
fn both_lenses_map_their_view_to_the_clip_cube() {
    let mut wide = Camera::perspective(FRAC_PI_2, 1.0, 9.0);
    wide.set_size((200, 100));
    assert_close(projected(&wide, Vec3::new(2.0, 1.0, 4.0)), Vec3::new(1.0, 1.0, -1.0));
    assert_close(projected(&wide, Vec3::new(-18.0, 9.0, -4.0)), Vec3::new(-1.0, 1.0, 1.0));
    let flat = Camera { aspect: 2.0, ..Camera::orthographic(4.0, 1.0, 9.0) };
    assert_close(projected(&flat, Vec3::new(4.0, -2.0, 0.0)), Vec3::new(1.0, -1.0, 0.0));
}

#[test]
fn a_camera_can_look_anywhere() {
    for position in [Vec3::new(3.0, 2.0, -1.0), Vec3::Y, Vec3::NEG_Y] {
        let mut camera = Camera { position, ..Default::default() };
        camera.look_at(Vec3::ZERO);
        assert_close(camera.forward(), -position.normalize());
        assert!((camera.rotation * Vec3::X).y.abs() < 1e-6, "the horizon is level");
    }
}

#[test]
fn a_ray_goes_through_its_pixel() {
    for mut camera in cameras() {
        camera.set_size((800, 600));
        camera.look_at(Vec3::new(1.0, 2.0, 0.0));
        let ray = camera.ray(Vec2::new(600.0, 450.0), Vec2::new(800.0, 600.0));
        assert_close(projected(&camera, ray.at(3.0)).with_z(0.0), Vec3::new(0.5, -0.5, 0.0));
    }
}

#[test]
fn controls_frame_a_box_of_any_size_in_a_window_of_any_shape() {
    for (size, aspect) in [(1e-20, 0.3), (1.0, 1.0), (1e20, 3.0)] {
        let mut cube = Geometry::cube(size);
        cube.transform(Mat4::from_translation(Vec3::splat(5.0 * size)));
        for camera in cameras() {
            let reach = |orbit: &OrbitControls| {
                let mut camera = Camera { aspect, ..camera };
                orbit.place(&mut camera);
                let corners = cube.positions.iter().map(|&corner| projected(&camera, corner).abs());
                let reach = corners.fold(Vec3::ZERO, Vec3::max);
                assert!(reach.z < 1.0, "the near or far plane cuts the box");
                reach.x.max(reach.y)
            };
            let mut orbit = OrbitControls::new(cube.bounds());
            assert!((0.5..1.0).contains(&reach(&orbit)), "{}", reach(&orbit));
            orbit.close_in(&Camera { aspect, ..camera }, cube.positions.iter().copied());
            assert!((reach(&orbit) - 0.9).abs() < 1e-3, "{}", reach(&orbit));
        }
    }
}

#[test]
fn a_drag_rotates_and_stops_at_the_poles() {
    let start = OrbitControls::default();
    let (orbit, camera) = after(Input { drag: Vec2::new(150.0, 6000.0), ..Default::default() });
    assert_eq!((orbit.yaw, orbit.pitch), (start.yaw - PI / 4.0, FRAC_PI_2));
    assert_close(camera.forward(), Vec3::NEG_Y);
}

#[test]
fn a_pan_keeps_the_target_under_the_pointer() {
    let moved = Vec2::new(200.0, 150.0);
    let shifted = Input { drag: moved, keys_down: vec![Key::ShiftLeft], ..Default::default() };
    for input in [Input { pan: moved, ..Default::default() }, shifted] {
        let (_, camera) = after(input);
        assert_close(projected(&camera, Vec3::ZERO).with_z(0.0), Vec3::new(0.5, -0.5, 0.0));
    }
}

#[test]
fn the_wheel_a_pinch_and_keys_zoom_and_rotate() {
    assert_eq!(after(Input { pinch: 2.0, ..Default::default() }).0.radius, 0.5);
    assert_eq!(after(Input { wheel: Vec2::NEG_Y, ..Default::default() }).0.radius, 1.15);
    assert!(after(Input { wheel: Vec2::Y * 1e6, ..Default::default() }).1.near > 0.0);
    let (orbit, _) = after(Input {
        keys_down: vec![Key::ArrowLeft],
        characters_down: vec!['+'],
        ..Default::default()
    });
    assert!(orbit.radius < 0.5 && orbit.yaw == OrbitControls::default().yaw + FRAC_PI_2);
    assert!(!OrbitControls::default().update(&mut Camera::default(), &Input::default(), 1.0));
}

#[test]
fn zoom_follows_the_character_and_not_the_key() {
    // On a German keyboard `-` is where a US one has `/`, and `ß` where it has `-`.
    let typed =
        |key, text: &str| Input { keys_down: vec![key], text: text.into(), ..Default::default() };
    assert!(after(typed(Key::Slash, "-")).0.radius > 1.0);
    assert!(!OrbitControls::default().update(&mut Camera::default(), &typed(Key::Minus, "ß"), 1.0));
}

#[test]
fn what_is_under_the_pointer_stays_there_while_zooming() {
    let pointer = vec2(700.0, 100.0);
    let fingers = [pointer - 30.0, pointer + 30.0].map(|position| Touch { id: 0, position });
    let wheel = Input { pointer: Some(pointer), wheel: Vec2::Y * 5.0, ..Default::default() };
    let pinch = Input { touches: fingers.into(), pinch: 0.5, ..Default::default() };
    for input in [wheel, pinch] {
        for mut camera in cameras() {
            let mut orbit = OrbitControls::default();
            orbit.update(&mut camera, &Input::default(), 0.0);
            let point = camera.ray(pointer, input.size).at(3.0);
            assert!(orbit.update(&mut camera, &input, 0.0));
            let pixel = camera.world_to_screen(point, input.size).unwrap();
            assert!(pixel.abs_diff_eq(pointer, 0.01), "{pixel}");
        }
    }
}

#[test]
fn any_axis_can_be_up() {
    for up in [Vec3::Z, Vec3::NEG_Y, Vec3::X, vec3(1.0, 2.0, 3.0)] {
        let mut camera = Camera { up, position: vec3(3.0, -2.0, 1.0), ..Default::default() };
        let assert_upright = |camera: &Camera| {
            let above = projected(camera, up * 0.1);
            assert!(above.x.abs() < 1e-5 && above.y > 0.0, "{up} shows at {above}");
        };
        camera.look_at(Vec3::ZERO);
        assert_upright(&camera);

        let mut orbit = OrbitControls::default();
        orbit.update(&mut camera, &Input { drag: vec2(90.0, 20.0), ..Default::default() }, 0.0);
        assert_upright(&camera);
        assert!((camera.position.angle_between(up) + orbit.pitch - FRAC_PI_2).abs() < 1e-4);
    }
}

#[test]
fn the_default_camera_shows_as_much_on_an_upright_phone() {
    let side = vec3(2.0, 0.0, 0.0);
    let mut phone = Camera::default();
    phone.set_size((390, 844));
    assert_close(projected(&phone, side), projected(&Camera::default(), side));

    let exact = Camera { aspect: 0.5, ..Camera::perspective(FRAC_PI_2, 1.0, 9.0) };
    assert!((projected(&exact, Vec3::Y * 5.0).y - 1.0).abs() < 1e-5);
}

#[test]
fn world_to_screen_and_the_frustum_agree_with_the_matrices() {
    let mut random = fastrand::Rng::with_seed(3);
    let size = vec2(300.0, 500.0);
    let endless = Camera::perspective(1.0, 0.5, f32::INFINITY);
    for camera in cameras().into_iter().chain([endless, Camera::perspective(1.0, 2.0, 6.0)]) {
        let mut camera = Camera { aspect: size.x / size.y, ..camera };
        camera.look_at(vec3(0.5, 0.3, 0.0));
        let mut seen = 0;
        for _ in 0..1000 {
            let point =
                (vec3(random.f32(), random.f32(), random.f32()) - 0.5) * vec3(6.0, 6.0, 14.0);
            let clip = camera.view_projection() * point.extend(1.0);
            let is_inside = clip.truncate().abs().max_element() <= clip.w;
            assert_eq!(camera.frustum().contains(point), is_inside);
            if is_inside {
                let pixel = (vec2(clip.x, -clip.y) / clip.w + 1.0) / 2.0 * size;
                assert!(camera.world_to_screen(point, size).unwrap().abs_diff_eq(pixel, 0.01));
                seen += 1;
            }
        }
        assert!(seen > 20);
        assert_eq!(camera.world_to_screen(camera.position - camera.forward(), size), None);
    }
}

#[test]
fn boxes_and_spheres_are_in_view_if_any_part_is() {
    let frustum = Camera::perspective(FRAC_PI_2, 1.0, 9.0).frustum();
    let cube = |centre: Vec3, half: f32| Bounds { min: centre - half, max: centre + half };
    assert!(frustum.intersects(cube(Vec3::ZERO, 100.0)), "it surrounds the view");
    assert!(frustum.intersects(cube(Vec3::X * 6.9, 1.0)));
    assert!(!frustum.intersects(cube(Vec3::X * 7.1, 1.0)));
    assert!(!frustum.intersects(cube(Vec3::Z * 6.0, 1.0)), "it is behind");
    assert!(!frustum.intersects(Bounds::EMPTY));
    assert!(frustum.intersects_sphere(Vec3::X * 6.4, 1.0));
    assert!(!frustum.intersects_sphere(Vec3::X * 6.5, 1.0));
}

fn holding(keys: &[Key]) -> Input {
    Input { keys_down: keys.into(), ..Default::default() }
}

#[test]
fn keys_fly_at_one_speed_in_any_direction() {
    let fly = FlyControls { speed: 2.0, ..Default::default() };
    for (keys, step) in [
        (&[Key::W][..], Vec3::NEG_Z),
        (&[Key::S, Key::D], vec3(1.0, 0.0, 1.0).normalize()),
        (&[Key::ArrowLeft, Key::ShiftLeft], Vec3::NEG_X * 3.0),
        (&[Key::Q], Vec3::NEG_Y),
    ] {
        let mut camera = Camera { position: Vec3::ZERO, ..Default::default() };
        assert!(fly.update(&mut camera, &holding(keys), 0.5));
        assert_close(camera.position, step);
    }
    assert!(!fly.update(&mut Camera::default(), &Input::default(), 0.5));
    assert!(fly.update(&mut Camera::default(), &holding(&[Key::W]), 0.0), "it needs more frames");
}

#[test]
fn a_locked_pointer_looks_around_and_stops_at_the_poles() {
    let fly = FlyControls { sensitivity: FRAC_PI_2, ..Default::default() };
    let locked = |motion| Input { pointer_locked: true, motion, ..Default::default() };
    let mut camera = Camera { up: Vec3::Z, position: Vec3::ZERO, ..Default::default() };
    camera.look_at(Vec3::Y);
    for (motion, forward) in [
        (Vec2::X, Vec3::X),
        (Vec2::NEG_Y * 9.0, Vec3::Z),
        (Vec2::X, Vec3::Z),
        (Vec2::Y, Vec3::NEG_Y),
    ] {
        fly.update(&mut camera, &locked(motion), 0.0);
        assert_close(camera.forward(), forward);
    }
    assert!(!fly.update(&mut camera, &Input { motion: Vec2::X, ..Default::default() }, 0.0));
}

#[test]
fn walking_keeps_its_height_and_its_speed() {
    let walk = FlyControls { walk: true, speed: 1.0, ..Default::default() };
    let mut camera = Camera { position: Vec3::Y, ..Default::default() };
    camera.look_at(Vec3::X * 0.1);
    walk.update(&mut camera, &holding(&[Key::W, Key::Space]), 1.0);
    assert_close(camera.position, vec3(1.0, 1.0, 0.0));
    walk.update(&mut camera, &Input { pinch: 2.0, ..Default::default() }, 0.0);
    assert_close(camera.position, vec3(2.5, 1.0, 0.0));
}

/// Warnings come once in a process, so this runs itself as a process of its own.
#[cfg(not(target_arch = "wasm32"))]
#[test]
fn a_camera_warns_once_of_degrees_and_of_a_bad_near_plane() {
    if let Ok(case) = std::env::var("CAMERA_CASE") {
        let camera = match &*case {
            "degrees" => Camera::perspective(45.0, 0.1, 100.0),
            "zero" => Camera::perspective(1.0, 0.0, 100.0),
            "swapped" => Camera::perspective(1.0, 100.0, 0.1),
            _ => Camera::orthographic(45.0, -1.0, 1.0),
        };
        assert_eq!(camera.view_projection(), camera.view_projection());
        return;
    }
    for (case, explain, wanted) in [
        ("degrees", "1", &["[fov-degrees]"][..]),
        ("degrees", "0", &[]),
        ("zero", "1", &["[near-far]"]),
        ("swapped", "1", &["[near-far]"]),
        ("correct", "1", &[]),
    ] {
        let output = std::process::Command::new(std::env::current_exe().unwrap())
            .args(["a_camera_warns_once", "--nocapture"])
            .envs([("CAMERA_CASE", case), ("MINI3D_EXPLAIN", explain)])
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&output.stderr);
        let codes: Vec<_> = printed.split(' ').filter(|word| word.starts_with('[')).collect();
        assert_eq!(codes, wanted, "{case}: {printed}");
    }
}
