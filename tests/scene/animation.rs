//! Nodes, skins, morph targets and clips.

use mini3d::prelude::*;
use mini3d::{Clip, Interpolation, ModelInstance, MorphTarget, Node, Skin, Track, TrackProperty};

use crate::stage::*;
use crate::support::*;

/// A square that covers the bottom left quarter of the picture, `offset` away.
fn corner(offset: Vec3) -> Geometry {
    let mut square = Geometry::screen_quad();
    square.transform(Mat4::from_translation(offset) * Mat4::from_scale(Vec3::splat(0.5)));
    square.transform(Mat4::from_translation(vec3(-0.5, -0.5, 0.0)));
    square
}

fn clip(name: &str, property: TrackProperty, interpolation: Interpolation, values: &[f32]) -> Clip {
    let track =
        Track { node: 0, property, interpolation, times: [1.0, 3.0].into(), values: values.into() };
    Clip { name: name.into(), tracks: vec![track] }
}

fn slide(name: &str, from: f32, to: f32) -> Clip {
    clip(name, TrackProperty::Position, Interpolation::Linear, &[from, 0.0, 0.0, to, 0.0, 0.0])
}

fn x_of(pose: &Pose) -> f32 {
    pose.matrices()[0].w_axis.x
}

/// Checks that the built-in shader, a user's shader and rays all find just these quarters.
#[track_caller]
fn assert_covers(gl: &Context, instance: ModelInstance, wanted: [bool; 4]) {
    let colors = wanted.map(|is_covered| if is_covered { WHITE } else { BLACK });
    gl.clear(Vec4::W);
    instance.render(&camera()).unwrap();
    assert_quarters(quarters(gl), colors);

    let vertex = "in vec4 aPos; uniform mat4 mvp; void main() { gl_Position = mvp * aPos; }";
    let mut own = shader(gl, vertex, "void main() { color = vec4(1.0); }");
    gl.clear(Vec4::W);
    instance.render_with(&mut own, &camera()).unwrap();
    assert_quarters(quarters(gl), colors);

    let pixels = [vec2(4.0, 4.0), vec2(12.0, 4.0), vec2(4.0, 12.0), vec2(12.0, 12.0)];
    let hits = pixels.map(|pixel| instance.hit(camera().ray(pixel, Vec2::splat(16.0))).is_some());
    assert_eq!(hits, wanted);
}

awaiting! {
    async fn nodes_and_their_instances_place_shared_parts() {
        let gl = stage();
        let mut data = ModelData::new(corner(Vec3::ZERO), matte());
        data.nodes[0].transform.position = Vec3::X;
        let instances = vec![Mat4::IDENTITY, Mat4::from_translation(Vec3::NEG_X)];
        let transform = Transform::at(Vec3::Y);
        data.nodes.push(Node { parent: Some(0), parts: vec![0], transform, instances, ..Default::default() });
        let model = built(&gl, data).await;
        assert_covers(&gl, model.at(Transform::IDENTITY), [true, true, false, true]);
    }

    async fn a_skin_follows_its_joints_even_from_out_of_view() {
        let gl = stage();
        let mut data = ModelData::new(corner(Vec3::X * 50.0), matte());
        // More joints than uniforms could hold, and than one row of the texture does.
        data.nodes.resize(801, Node::default());
        let inverse_bind_matrices = vec![Mat4::from_translation(Vec3::X * -50.0); 800];
        data.skins.push(Skin { joints: (1..=800).collect(), inverse_bind_matrices });
        data.nodes[0].skin = Some(0);
        data.nodes[0].transform.position = Vec3::splat(99.0);
        data.parts[0].joints = vec![[0, 799, 0, 0]; 4];
        data.parts[0].weights = vec![vec4(0.75, 0.25, 0.0, 0.0); 4];
        let model = built(&gl, data).await;
        assert_covers(&gl, model.at(Transform::IDENTITY), [false, false, true, false]);

        let mut pose = model.pose();
        pose.transforms_mut()[800].position = vec3(4.0, 4.0, 0.0);
        assert_covers(&gl, model.at(Transform::IDENTITY).pose(&pose), [false, true, false, false]);

        let mut list = DrawList::new();
        list.extend([model.at(Transform::IDENTITY), model.at(Transform::IDENTITY).pose(&pose)]);
        gl.clear(Vec4::W);
        list.render(&camera(), &even()).unwrap();
        assert_quarters(quarters(&gl), [BLACK, WHITE, WHITE, BLACK]);
    }

    async fn morph_targets_move_positions_and_normals() {
        let gl = stage();
        let mut data = ModelData::new(corner(Vec3::X * 50.0), matte());
        let target = |offset| MorphTarget { positions: vec![offset; 4], ..Default::default() };
        let tilt = MorphTarget { normals: vec![Vec3::X * 0.75; 4], ..Default::default() };
        data.parts[0].morph_targets = vec![target(Vec3::X * -100.0), target(Vec3::Y), tilt];
        data.nodes[0].morph_weights = vec![0.5, 0.0, 0.0];
        let weights = [0.5, 0.0, 0.0, 0.5, 2.0, 2.0];
        data.clips.push(clip("rise", TrackProperty::MorphWeights, Interpolation::Linear, &weights));
        let mut model = built(&gl, data).await;
        assert_covers(&gl, model.at(Transform::IDENTITY), [false, false, true, false]);

        let mut pose = model.pose();
        pose.apply("rise", 2.0, 1.0).unwrap();
        assert_covers(&gl, model.at(Transform::IDENTITY).pose(&pose), [true, false, false, false]);
        model.light = sun(Vec3::X);
        gl.clear(Vec4::W);
        model.at(Transform::IDENTITY).pose(&pose).render(&camera()).unwrap();
        assert_near(quarters(&gl)[0], lit(0.6));
    }

    async fn keyframes_step_slide_curve_and_take_the_shorter_arc() {
        use {Interpolation::*, TrackProperty::*};
        let gl = stage();
        let along_x = |xs: &[f32]| xs.iter().flat_map(|&x| [x, 0.0, 0.0]).collect::<Vec<_>>();
        let rotations = [Quat::IDENTITY, -Quat::from_rotation_z(2.0)].map(|it| it.to_array());
        let clips = vec![
            clip("step", Position, Step, &along_x(&[2.0, 6.0])),
            slide("slide", 2.0, 6.0),
            clip("curve", Position, CubicSpline, &along_x(&[9.0, 2.0, 3.0, -1.0, 6.0, 9.0])),
            clip("turn", Rotation, Linear, rotations.as_flattened()),
        ];
        let mut pose = built(&gl, ModelData { clips, ..corner(Vec3::ZERO).into() }).await.pose();
        // Half way, a Hermite spline is off the middle by an eighth of its tangents' difference.
        // Here that is (3 + 1) × 2 seconds ÷ 8.
        for (clip, wanted) in [2.0, 4.0, 4.0 + 1.0].into_iter().enumerate() {
            for (time, wanted) in [(0.0, 2.0), (2.0, wanted), (7.0, 6.0)] {
                pose.apply(clip, time, 1.0).unwrap();
                assert_eq!(x_of(&pose), wanted, "clip {clip} at {time}");
            }
        }
        pose.apply("turn", 1.5, 1.0).unwrap();
        assert!(pose.transforms_mut()[0].rotation.angle_between(Quat::from_rotation_z(0.5)) < 2e-3);
    }

    async fn clips_loop_cross_fade_end_and_stop() {
        let gl = stage();
        let clips = vec![slide("walk", 0.0, 2.0), slide("stand", 8.0, 8.0)];
        let model = built(&gl, ModelData { clips, ..corner(Vec3::ZERO).into() }).await;
        let mut pose = model.pose();
        let after = |pose: &mut Pose, seconds| {
            pose.advance(seconds);
            x_of(pose)
        };
        pose.play("walk", 0.0).unwrap();
        assert_eq!(after(&mut pose, 2.0), 1.0);
        pose.play("walk", 1.0).unwrap();
        assert_eq!(after(&mut pose, 2.5), 0.5);
        pose.play("stand", 2.0).unwrap();
        assert_eq!(after(&mut pose, 0.5), 1.0 * 0.75 + 8.0 * 0.25);
        assert_eq!((after(&mut pose, 9.0), pose.clip(), pose.is_finished()), (8.0, Some(1), false));

        pose.play_once(0, 0.0).unwrap();
        assert_eq!((after(&mut pose, 4.0), pose.is_finished()), (2.0, true));
        pose.stop(1.0);
        assert_eq!([0.5, f32::NAN, 0.5].map(|seconds| after(&mut pose, seconds)), [1.0, 1.0, 0.0]);

        assert_error(pose.play("run", 0.0), r#"no clip "run"; its clips are ["walk", "stand"]"#);
        let other = built(&gl, ModelData::default()).await;
        let stranger = other.at(Transform::IDENTITY).pose(&pose);
        assert_error(stranger.render(&camera()), "The pose is for another model");
    }
}
