//! A small game: follow a robot around a park and collect the rings. It shows mouse-look, clips
//! that cross-fade, and hundreds of shadowed objects in one `DrawList`.
//!
//! Controls:
//! - Click: look with the mouse, until Escape
//! - Drag: look around
//! - `W` `A` `S` `D`: walk
//! - `R`: start again

use std::f32::consts::TAU;

use mini3d::prelude::*;
use mini3d::{Clip, Node, Track, TrackProperty};

const RINGS: usize = 30;
const START: Vec3 = vec3(0.0, 1.6, 24.0);

fn main() -> Result<()> {
    let assets = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets").into();
    mini3d::run(Config { assets, ..Config::new("Walkabout") }, walkabout)
}

async fn walkabout(mut app: App) -> Result<()> {
    let gl = app.gl();
    let lighthouse = Model::load(&gl, &app.assets(), "lighthouse/lighthouse.obj").await?;
    let robot = Model::from_data(&gl, robot()?).await?;
    let shape = |geometry, color| Model::new(&gl, geometry, paint(color));
    let lawn = shape(Geometry::plane(Vec2::splat(900.0), [90, 90])?, vec3(0.17, 0.32, 0.07))?;
    let trunk = shape(Geometry::cylinder(0.15, 2.0, 7)?, vec3(0.2, 0.11, 0.05))?;
    let crown = shape(Geometry::cone(1.1, 3.0, 9)?, vec3(0.06, 0.24, 0.09))?;
    let rock =
        shape(Geometry { normals: Vec::new(), ..Geometry::sphere(0.4, [6, 4])? }, Vec3::ONE)?;
    let gold = Material { metallic: 1.0, roughness: 0.3, ..paint(vec3(1.0, 0.72, 0.2)) };
    let ring = Model::new(&gl, Geometry::torus(0.3, 0.08, [20, 8])?, gold)?;

    let light =
        Light { fog_distance: 110.0, shadow_distance: 60.0, ..Light::sun(vec3(-1.0, 1.0, 0.7)) };
    let controls = FlyControls { speed: 4.0, walk: true, ..Default::default() };
    let mut overlay = Overlay::new(&gl);
    let mut pose = robot.pose();
    let new_game = || {
        let rings: Vec<Vec3> = (0..RINGS).map(|index| scatter(index, RINGS, 9.0, 26.0)).collect();
        let guide = Transform::at(vec3(0.6, 0.0, 19.0));
        (Camera { position: START, ..Default::default() }, guide, rings)
    };
    let (mut camera, mut guide, mut rings) = new_game();

    while let Some(frame) = app.next_frame().await {
        let input = frame.input();
        if input.clicked(Button::Left).is_some() {
            app.window().set_pointer_lock(true);
        }
        if input.key_pressed(Key::R) {
            (camera, guide, rings) = new_game();
        }
        controls.update(&mut camera, input, frame.delta());
        let player = camera.position.with_y(0.0);
        rings.retain(|ring| ring.distance(player) > 1.2);

        // The robot leads the way to the nearest ring, and waves when it has to wait.
        let from_guide = |place: &Vec3| place.distance(guide.position);
        let next = rings.iter().min_by(|a, b| from_guide(a).total_cmp(&from_guide(b)));
        let goal = next.filter(|ring| from_guide(ring) > 0.8 && from_guide(&player) < 9.0);
        let towards = *goal.unwrap_or(&player) - guide.position;
        let facing = Quat::from_rotation_y(towards.x.atan2(towards.z));
        guide.rotation = guide.rotation.rotate_towards(facing, 6.0 * frame.delta());
        if goal.is_some() {
            guide.position += towards.normalize() * 2.2 * frame.delta();
        }
        pose.play(if goal.is_some() { "walk" } else { "wave" }, 0.3)?;
        pose.advance(frame.delta());

        let mut list = DrawList::new();
        list.add(lawn.at(Transform::IDENTITY));
        list.add(
            lighthouse
                .at(Mat4::from_translation(Vec3::Y * 5.1) * lighthouse.bounds().fit_matrix(14.0)),
        );
        list.add(robot.at(guide).pose(&pose));
        for index in 0..200 {
            let variety = (index as f32 * 0.61).fract();
            let place = Transform::at(scatter(index, 200, 12.0, 70.0));
            let tree = Transform { scale: Vec3::splat(0.8 + variety * 0.8), ..place }.matrix();
            let autumn = vec4(1.0 + 4.0 * variety.powi(4), 1.0, 1.0 - variety, 1.0);
            list.add(trunk.at(tree));
            list.add(crown.at(tree * Mat4::from_translation(Vec3::Y * 2.3)).tint(autumn));
            let stone = Mat4::from_rotation_y(1.0) * tree * Mat4::from_rotation_x(index as f32);
            list.add(rock.at(stone).tint(Vec3::splat(0.2 + 0.3 * variety).extend(1.0)));
        }
        let rotation = Quat::from_rotation_y(frame.time() * 2.0) * Quat::from_rotation_x(TAU / 4.0);
        for &place in &rings {
            list.add(ring.at(Transform { rotation, ..Transform::at(place + Vec3::Y) }));
        }
        gl.clear(Vec4::W);
        light.render_sky(&gl, &camera)?;
        list.render(&camera, &light)?;

        let score = format!("{} of {RINGS} rings", RINGS - rings.len());
        let style = TextStyle { size: 22.0, background: Some(Vec4::W * 0.4), ..Default::default() };
        overlay.text(vec2(16.0, 16.0), score, style);
        overlay.render_2d(frame.scale())?;
    }
    Ok(())
}

fn paint(color: Vec3) -> Material {
    Material { base_color: color.extend(1.0), roughness: 0.8, ..Default::default() }
}

/// Spreads `count` places evenly over a ring of the lawn, as the seeds of a sunflower are.
fn scatter(index: usize, count: usize, inner: f32, outer: f32) -> Vec3 {
    let distance = inner + (outer - inner) * (index as f32 / count as f32).powf(0.7);
    Quat::from_rotation_y(index as f32 * 2.4) * Vec3::X * distance
}

/// A character made by hand. One from a glTF file comes with its nodes and clips.
fn robot() -> Result<ModelData> {
    let (orange, steel, dark) = (vec3(0.9, 0.25, 0.03), Vec3::splat(0.6), Vec3::splat(0.02));
    let mut data = ModelData::from_parts(Vec::new(), [orange, steel, dark].map(paint).into());
    // Each piece is a capsule that hangs from its joint, and gives the index of its node.
    let mut piece = |parent, joint: Vec3, radius: f32, length: f32, material| -> Result<usize> {
        let mut capsule = Geometry::capsule(radius, length, [14, 5])?;
        capsule.transform(Mat4::from_translation(Vec3::NEG_Y * length / 2.0));
        let (parent, parts) = (Some(parent), vec![data.parts.len()]);
        data.parts.push(Part { material: Some(material), ..capsule.into() });
        data.nodes.push(Node {
            parent,
            parts,
            transform: Transform::at(joint),
            ..Default::default()
        });
        Ok(data.nodes.len() - 1)
    };
    let body = piece(0, vec3(0.0, 0.95, 0.0), 0.22, 0.25, 0)?;
    let head = piece(body, vec3(0.0, 0.4, 0.0), 0.2, 0.03, 1)?;
    let mut limbs = Vec::new();
    for side in [-1.0, 1.0] {
        piece(head, vec3(side * 0.07, 0.03, 0.17), 0.035, 0.03, 2)?;
        limbs.push(piece(body, vec3(side * 0.28, 0.05, 0.0), 0.06, 0.38, 1)?);
        limbs.push(piece(body, vec3(side * 0.11, -0.4, 0.0), 0.08, 0.47, 1)?);
    }

    let swing = |node, axis: Vec3, [from, to]: [f32; 2]| Track {
        node,
        property: TrackProperty::Rotation,
        times: [0.0, 0.35, 0.7].into(),
        values: [from, to, from]
            .iter()
            .flat_map(|&it| Quat::from_axis_angle(axis, it).to_array())
            .collect(),
        ..Default::default()
    };
    let strides = limbs.iter().zip([0.6, -0.6, -0.6, 0.6]);
    let walk = strides.map(|(&limb, angle)| swing(limb, Vec3::X, [angle, -angle])).collect();
    let wave = vec![swing(limbs[2], Vec3::Z, [2.1, 2.8]), swing(head, Vec3::Z, [0.1, -0.1])];
    data.clips.push(Clip { name: "walk".into(), tracks: walk });
    data.clips.push(Clip { name: "wave".into(), tracks: wave });
    Ok(data)
}
