//! Lines: their width, joins, clipping and depth.

use mini3d::Grid;
use mini3d::prelude::*;

use crate::stage::*;
use crate::support::{test, *};

/// Vertices snap to as little as a sixteenth of a pixel.
const TOLERANCE: f32 = 0.08;

/// How much of the pixel at `point` a line of `width` along `path` covers.
fn coverage(point: Vec2, path: &[Vec2], width: f32) -> f32 {
    let distances = path.windows(2).map(|ends| {
        let along = ends[1] - ends[0];
        let share = (point - ends[0]).dot(along) / along.length_squared().max(1e-9);
        point.distance(ends[0] + along * share.clamp(0.0, 1.0))
    });
    (width / 2.0 + 0.5 - distances.fold(f32::INFINITY, f32::min)).clamp(0.0, 1.0)
}

fn white(width: f32) -> Stroke {
    Stroke { width, ..Default::default() }
}

#[test]
fn a_line_has_its_width_and_round_ends_at_any_scale_and_with_multisampling() {
    let (gl, mut overlay) = stage();
    let ends = [vec2(6.0, 8.3), vec2(25.0, 21.0)];
    for (samples, scale) in [(1, 1.0), (1, 2.0), (4, 1.5)] {
        let options = TargetOptions { samples, ..Default::default() };
        let target = RenderTarget::new(&gl, (SIDE, SIDE), TextureFormat::Rgba8, options).unwrap();
        gl.set_target(Some(&target)).unwrap();
        overlay.line(ends[0], ends[1], white(5.0));
        overlay.render_2d(scale).unwrap();
        let ends = ends.map(|end| end * scale);
        assert_red(&take_picture(&gl), TOLERANCE, |point| coverage(point, &ends, 5.0 * scale));
    }
}

#[test]
fn a_hairline_fades_instead_of_breaking_up() {
    let (gl, mut overlay) = stage();
    let ends = [vec2(4.0, 10.0), vec2(60.0, 30.0)];
    overlay.line(ends[0], ends[1], white(0.25));
    overlay.render_2d(1.0).unwrap();
    assert_red(&take_picture(&gl), TOLERANCE, |point| 0.25 * coverage(point, &ends, 1.0));
}

#[test]
fn joins_of_a_transparent_line_are_blended_once() {
    let (gl, mut overlay) = stage();
    let glass = Stroke::new(vec4(1.0, 1.0, 1.0, 0.5), 8.0);
    let corners = [vec2(8.0, 8.0), vec2(56.0, 12.0), vec2(50.0, 55.0), vec2(20.0, 40.0)];
    overlay.polyline(&corners, glass);
    overlay.render_2d(1.0).unwrap();
    assert_red(&take_picture(&gl), TOLERANCE, |point| 0.5 * coverage(point, &corners, 8.0));

    let closed = [&corners[..], &corners[..1]].concat();
    overlay.polygon(&corners, glass);
    overlay.render_2d(1.0).unwrap();
    assert_red(&take_picture(&gl), TOLERANCE, |point| 0.5 * coverage(point, &closed, 8.0));
}

#[test]
fn a_curve_of_segments_shorter_than_its_width_is_smooth() {
    let (gl, mut overlay) = stage();
    let arc: Vec<Vec2> = (0..60).map(|i| Vec2::from_angle(i as f32 / 20.0) * 24.0 + 32.0).collect();
    overlay.polyline(&arc, white(6.0));
    overlay.render_2d(1.0).unwrap();
    assert_red(&take_picture(&gl), 2.0 * TOLERANCE, |point| coverage(point, &arc, 6.0));
}

#[test]
fn a_transparent_circle_has_no_seam() {
    let (gl, mut overlay) = stage();
    overlay.circle(Vec3::ZERO, Vec3::Z, 24.0, Stroke::new(vec4(1.0, 1.0, 1.0, 0.5), 8.0));
    overlay.render(&Camera::orthographic(SIZE.y, 1.0, 100.0), 1.0).unwrap();
    let ring = |point: Vec2| (4.5 - (point.distance(SIZE / 2.0) - 24.0).abs()).clamp(0.0, 1.0);
    assert_red(&take_picture(&gl), TOLERANCE, |point| 0.5 * ring(point));
}

#[test]
fn a_loop_smaller_than_its_stroke_is_a_dot() {
    let (gl, mut overlay) = stage();
    overlay.circle(Vec3::ZERO, Vec3::Z, 1e-3, Stroke { depth_test: false, ..white(6.0) });
    overlay.render(&Camera::default(), 1.0).unwrap();
    assert_near(pixel(&gl, 32, 32), WHITE);
}

#[test]
fn a_line_from_behind_the_eye_keeps_its_place_and_width() {
    let (gl, mut overlay) = stage();
    let camera = Camera::default();
    let (ahead, behind) = (vec3(0.3, -0.2, -20.0), vec3(0.3, -0.2, 500.0));
    let on_screen =
        [ahead, vec3(0.3, -0.2, 4.8)].map(|it| camera.world_to_screen(it, SIZE).unwrap());
    for path in [[ahead, behind], [behind, ahead]] {
        overlay.polyline(&path, white(4.0));
        overlay.line(behind, behind + Vec3::X, white(4.0));
        overlay.render(&camera, 1.0).unwrap();
        assert_red(&take_picture(&gl), TOLERANCE, |point| coverage(point, &on_screen, 4.0));
    }
}

#[test]
fn numbers_that_are_not_finite_leave_gaps() {
    let (gl, mut overlay) = stage();
    let left = [vec2(5.0, 10.0), vec2(20.0, 10.0)];
    let right = [vec2(40.0, 10.0), vec2(60.0, 10.0)];
    overlay.polyline(&[left[0], left[1], Vec2::NAN, right[0], right[1]], white(2.0));
    overlay.polygon(&[Vec2::INFINITY, Vec2::ONE], white(2.0));
    overlay.polygon::<Vec2>(&[], white(2.0));
    overlay.line(Vec2::ZERO, SIZE, white(f32::NAN));
    overlay.wire_box(Bounds::EMPTY, Mat4::IDENTITY, white(2.0));
    overlay.render_2d(1.0).unwrap();
    let wanted = |point| coverage(point, &left, 2.0) + coverage(point, &right, 2.0);
    assert_red(&take_picture(&gl), TOLERANCE, wanted);
    assert_error(overlay.render_2d(0.0), "frame.scale()");
}

#[test]
fn the_nearer_of_two_lines_wins_in_any_order() {
    let (gl, mut overlay) = stage();
    let near = (vec3(-1.0, 0.0, 1.0), vec3(1.0, 0.0, 1.0), Vec3::X);
    let far = (Vec3::NEG_Y, Vec3::Y, Vec3::Y);
    for order in [[near, far], [far, near]] {
        for (from, to, color) in order {
            overlay.line(from, to, Stroke::new(color, 4.0));
        }
        overlay.render(&Camera::default(), 1.0).unwrap();
        assert_eq!(take_picture(&gl)[(32, 32)].0, RED);
    }
}

#[test]
fn a_surface_hides_lines_behind_it_but_not_those_on_it_or_on_top() {
    let (gl, mut overlay) = stage();
    gl.set_state(RenderState { depth_test: Some(Compare::Less), ..Default::default() });
    for camera in [Camera::default(), Camera::orthographic(4.0, 0.1, 100.0)] {
        let matrix = camera.view_projection();
        let mut slope = flat(&gl);
        slope.set_uniform("u_matrix", matrix * Mat4::from_rotation_x(-1.0)).unwrap();
        slope.set_uniform("u_color", color(BLUE)).unwrap();
        for (z, depth_test, wanted) in
            [(0.0, true, WHITE), (-1.5, true, BLUE), (-1.5, false, WHITE)]
        {
            fill(&gl, &slope);
            overlay.line(
                vec3(-1.0, 0.0, z),
                vec3(1.0, 0.0, z),
                Stroke { depth_test, ..white(4.4) },
            );
            overlay.render_matrix(matrix, 1.0).unwrap();
            let picture = take_picture(&gl);
            assert_eq!([30, 33].map(|y| picture[(32, y)].0), [wanted; 2], "{z}, {depth_test}");
        }
    }
}

#[test]
fn an_arrow_has_its_head_at_the_tip() {
    let (gl, mut overlay) = stage();
    let (tail, tip) = (vec2(4.0, 32.0), vec2(60.0, 32.0));
    overlay.arrow(tail, tip, white(4.0));
    overlay.render_2d(1.0).unwrap();
    let picture = take_picture(&gl);
    assert_eq!([26, 32, 37].map(|y| picture[(48, y)].0), [WHITE; 3]);
    assert_eq!([26, 32, 37].map(|y| picture[(16, y)].0), [BLACK, WHITE, BLACK]);
}

#[test]
fn a_grid_a_box_and_axes_lie_where_they_are_asked_for() {
    let (gl, mut overlay) = stage();
    // One unit is one pixel.
    let matrix = Camera::orthographic(SIZE.y, -100.0, 100.0).view_projection();

    let stroke = white(2.0);
    overlay.grid(Grid { up: Vec3::Z, size: 40.0, cells: 4, stroke, ..Default::default() });
    overlay.render_matrix(matrix, 1.0).unwrap();
    let picture = take_picture(&gl);
    let columns: Vec<u32> = (0..SIDE).filter(|&x| picture[(x, 17)][0] > 128).collect();
    assert_eq!(columns, [11, 12, 21, 22, 31, 32, 41, 42, 51, 52]);

    let bounds = Bounds { min: Vec3::ZERO, max: vec3(10.0, 5.0, 1.0) };
    overlay.wire_box(bounds, Mat4::from_scale(Vec3::splat(2.0)), stroke);
    overlay.render_matrix(matrix, 1.0).unwrap();
    let picture = take_picture(&gl);
    assert_eq!(ink_box(&picture), (vec2(31.0, 21.0), vec2(53.0, 33.0)));
    assert_eq!(picture[(42, 27)].0, BLACK);

    overlay.axes(Mat4::IDENTITY, 30.0);
    overlay.render_matrix(matrix, 1.0).unwrap();
    let picture = take_picture(&gl);
    assert_near(picture[(45, 32)].0, [242, 64, 64, 255]);
    assert_near(picture[(32, 19)].0, [77, 204, 64, 255]);
}

#[test]
fn the_viewport_and_scissor_apply_and_the_state_is_kept() {
    let (gl, mut overlay) = stage();
    let scissor = Some(Rect::new(0, 0, 48, 64));
    let state = RenderState { scissor, cull: Some(Face::Front), ..Default::default() };
    gl.set_state(state);
    gl.set_viewport(Some(Rect::new(32, 0, 32, 32)));
    overlay.line(vec2(0.0, 4.0), vec2(32.0, 4.0), white(2.0));
    overlay.render_2d(1.0).unwrap();
    assert_eq!(gl.state(), state);
    assert_eq!(ink_box(&take_picture(&gl)), (vec2(32.0, 35.0), vec2(48.0, 37.0)));
}

#[test]
fn many_segments_take_few_draws_and_the_last_one_shows() {
    let (gl, mut overlay) = stage();
    for index in 0..140_000 {
        overlay.line(vec2(-50.0, 0.0), vec2(-60.0, 0.0), white(1.0 + (index % 5) as f32));
    }
    overlay.point(vec2(10.0, 10.0), white(6.0));
    overlay.render_2d(1.0).unwrap();
    assert_eq!(gl.take_stats().draws_issued, 2);
    assert_red(&take_picture(&gl), TOLERANCE, |point| coverage(point, &[vec2(10.0, 10.0); 2], 6.0));

    overlay.render_2d(1.0).unwrap();
    assert_eq!(ink(&take_picture(&gl)), 0.0);
}
