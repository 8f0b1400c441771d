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
use mini3d::{Clip, Node, Part, Track, TrackProperty};

const RINGS: usize = 30;
const TREES: usize = 200;

fn main() -> Result<()> {
    let assets = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets").into();
    mini3d::run(Config { assets, ..Config::new("Walkabout") }, walkabout)
}

async fn walkabout(mut app: App) -> Result<()> {
    let gl = app.gl();
    let lighthouse = Model::load(&gl, &app.assets(), "lighthouse/lighthouse.obj").await?;
    let robot = Model::from_data(&gl, robot()?).await?;
    let shape = |geometry, color| Model::new(&gl, geometry, matte(color));
    let lawn = shape(Geometry::plane(Vec2::splat(900.0), [90, 90])?, vec3(0.17, 0.32, 0.07))?;
    let trunk = shape(Geometry::cylinder(0.15, 2.0, 7)?, vec3(0.2, 0.11, 0.05))?;
    let crown = shape(Geometry::cone(1.1, 3.0, 9)?, vec3(0.06, 0.24, 0.09))?;
    // Without normals, a shape is shaded flat.
    let faceted = Geometry { normals: Vec::new(), ..Geometry::sphere(0.4, [6, 4])? };
    let rock = shape(faceted, Vec3::ONE)?;
    let gold = Material { metallic: 1.0, roughness: 0.3, ..matte(vec3(1.0, 0.72, 0.2)) };
    let ring = Model::new(&gl, Geometry::torus(0.3, 0.08, [20, 8])?, gold)?;

    let light =
        Light { fog_distance: 110.0, shadow_distance: 60.0, ..Light::sun(vec3(-1.0, 1.0, 0.7)) };
    let controls = FlyControls { speed: 4.0, walk: true, ..Default::default() };
    let mut overlay = Overlay::new(&gl);
    let mut pose = robot.pose();
    let mut game = Game::new();

    while let Some(frame) = app.next_frame().await {
        let input = frame.input();
        if input.clicked(Button::Left).is_some() {
            app.window().set_pointer_lock(true);
        }
        if input.key_pressed(Key::R) {
            game = Game::new();
        }
        controls.update(&mut game.camera, input, frame.delta());
        let player = game.camera.position.with_y(0.0);
        game.rings.retain(|ring| ring.distance(player) > 1.2);

        let is_walking = game.move_robot(player, frame.delta());
        pose.play(if is_walking { "walk" } else { "wave" }, 0.3)?;
        pose.advance(frame.delta());

        let mut list = DrawList::new();
        list.add(lawn.at(Transform::IDENTITY));
        let raised = Mat4::from_translation(Vec3::Y * 5.1);
        list.add(lighthouse.at(raised * lighthouse.bounds().fit_matrix(14.0)));
        list.add(robot.at(game.robot).pose(&pose));
        for index in 0..TREES {
            // A number from 0 to 1 that looks random.
            let variety = (index as f32 * 0.61).fract();
            let place = Transform::at(scatter(index, TREES, 12.0, 70.0));
            let tree = Transform { scale: Vec3::splat(0.8 + variety * 0.8), ..place }.matrix();
            let autumn = vec4(1.0 + 4.0 * variety.powi(4), 1.0, 1.0 - variety, 1.0);
            list.add(trunk.at(tree));
            list.add(crown.at(tree * Mat4::from_translation(Vec3::Y * 2.3)).tint(autumn));
            let stone = Mat4::from_rotation_y(1.0) * tree * Mat4::from_rotation_x(index as f32);
            list.add(rock.at(stone).tint(Vec3::splat(0.2 + 0.3 * variety).extend(1.0)));
        }
        let rotation = Quat::from_rotation_y(frame.time() * 2.0) * Quat::from_rotation_x(TAU / 4.0);
        for &place in &game.rings {
            list.add(ring.at(Transform { rotation, ..Transform::at(place + Vec3::Y) }));
        }
        gl.clear(vec4(0.0, 0.0, 0.0, 1.0));
        light.render_sky(&gl, &game.camera)?;
        list.render(&game.camera, &light)?;

        let score = format!("{} of {RINGS} rings", RINGS - game.rings.len());
        let background = Some(vec4(0.0, 0.0, 0.0, 0.4));
        let style = TextStyle { size: 22.0, background, ..Default::default() };
        overlay.text(vec2(16.0, 16.0), score, style);
        overlay.render_2d(frame.scale())?;
    }
    Ok(())
}

struct Game {
    /// The player's eyes.
    camera: Camera,
    robot: Transform,
    /// The rings that are still to be collected.
    rings: Vec<Vec3>,
}

impl Game {
    fn new() -> Self {
        Self {
            camera: Camera { position: vec3(0.0, 1.6, 24.0), ..Default::default() },
            robot: Transform::at(vec3(0.6, 0.0, 19.0)),
            rings: (0..RINGS).map(|index| scatter(index, RINGS, 9.0, 26.0)).collect(),
        }
    }

    /// The robot walks to the nearest ring. When it is there, or the player is far behind, it faces
    /// the player and waits. Returns whether it is walking.
    fn move_robot(&mut self, player: Vec3, seconds: f32) -> bool {
        let distance = |place: Vec3| place.distance(self.robot.position);
        let nearest =
            self.rings.iter().copied().min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        let goal = nearest.filter(|&ring| distance(ring) > 0.8 && distance(player) < 9.0);

        let direction = goal.unwrap_or(player) - self.robot.position;
        let facing = Quat::from_rotation_y(direction.x.atan2(direction.z));
        self.robot.rotation = self.robot.rotation.rotate_towards(facing, 6.0 * seconds);
        if goal.is_some() {
            self.robot.position += direction.normalize() * 2.2 * seconds;
        }
        goal.is_some()
    }
}

fn matte(color: Vec3) -> Material {
    Material { base_color: color.extend(1.0), roughness: 0.8, ..Default::default() }
}

/// One of `count` places between two radii, on a spiral like that of a sunflower's seeds.
fn scatter(index: usize, count: usize, inner: f32, outer: f32) -> Vec3 {
    let distance = inner + (outer - inner) * (index as f32 / count as f32).powf(0.7);
    Quat::from_rotation_y(index as f32 * 2.4) * Vec3::X * distance
}

/// A character made by hand. One from a glTF file comes with its nodes and clips.
fn robot() -> Result<ModelData> {
    let colors = [vec3(0.9, 0.25, 0.03), Vec3::splat(0.6), Vec3::splat(0.02)];
    let [orange, steel, black] = [0, 1, 2];
    let mut data = ModelData::from_parts(Vec::new(), colors.map(matte).into());
    let root = 0;

    // Adds a capsule that hangs from its joint, and returns the index of its node.
    let mut piece = |parent, joint: Vec3, radius: f32, length: f32, material| -> Result<usize> {
        let mut capsule = Geometry::capsule(radius, length, [14, 5])?;
        capsule.transform(Mat4::from_translation(Vec3::NEG_Y * length / 2.0));
        data.nodes.push(Node {
            parent: Some(parent),
            parts: vec![data.parts.len()],
            transform: Transform::at(joint),
            ..Default::default()
        });
        data.parts.push(Part { material: Some(material), ..capsule.into() });
        Ok(data.nodes.len() - 1)
    };
    let body = piece(root, vec3(0.0, 0.95, 0.0), 0.22, 0.25, orange)?;
    let head = piece(body, vec3(0.0, 0.4, 0.0), 0.2, 0.03, steel)?;
    for side in [-1.0, 1.0] {
        piece(head, vec3(side * 0.07, 0.03, 0.17), 0.035, 0.03, black)?; // an eye
    }
    let right_arm = piece(body, vec3(-0.28, 0.05, 0.0), 0.06, 0.38, steel)?;
    let left_arm = piece(body, vec3(0.28, 0.05, 0.0), 0.06, 0.38, steel)?;
    let right_leg = piece(body, vec3(-0.11, -0.4, 0.0), 0.08, 0.47, steel)?;
    let left_leg = piece(body, vec3(0.11, -0.4, 0.0), 0.08, 0.47, steel)?;

    let walk = vec![
        swing(right_arm, Vec3::X, 0.6, -0.6),
        swing(left_arm, Vec3::X, -0.6, 0.6),
        swing(right_leg, Vec3::X, -0.6, 0.6),
        swing(left_leg, Vec3::X, 0.6, -0.6),
    ];
    let wave = vec![swing(left_arm, Vec3::Z, 2.1, 2.8), swing(head, Vec3::Z, 0.1, -0.1)];
    data.clips.push(Clip { name: "walk".into(), tracks: walk });
    data.clips.push(Clip { name: "wave".into(), tracks: wave });
    Ok(data)
}

/// Rotates a node around `axis` from one angle to another and back, in 0.7 seconds.
fn swing(node: usize, axis: Vec3, from: f32, to: f32) -> Track {
    let rotations = [from, to, from].map(|angle| Quat::from_axis_angle(axis, angle).to_array());
    Track {
        node,
        property: TrackProperty::Rotation,
        times: [0.0, 0.35, 0.7].into(),
        values: rotations.as_flattened().into(),
        ..Default::default()
    }
}
