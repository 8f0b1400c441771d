//! What the contenders draw.

use mini3d::prelude::*;

pub const SIZE: (u32, u32) = (1280, 720);
pub const FONT_SIZE: f32 = 14.0;

#[derive(Clone, Copy)]
pub enum Kind {
    /// Short, separate lines, as in a vector field. Each takes two points.
    Segments { width: f32 },
    /// One trajectory through the points.
    Curve { width: f32 },
    /// A text at each point.
    Labels,
}

pub struct Scene {
    pub name: String,
    pub kind: Kind,
    pub points: Vec<Vec3>,
}

impl Scene {
    pub fn all() -> Vec<Self> {
        let mut scenes = Vec::new();
        for count in [100_000, 1000] {
            scenes.extend([segments(count, 1.5), segments(count, 4.0), curve(count, 3.0)]);
            scenes.push(labels(count / 10));
        }
        scenes
    }
}

pub fn camera() -> Camera {
    let mut camera = Camera::default();
    camera.set_size(SIZE);
    camera
}

pub fn label(index: usize) -> String {
    format!("node {index}")
}

/// Returns a generator of points that fill the camera's view.
fn random_points() -> impl FnMut() -> Vec3 {
    let mut random = fastrand::Rng::with_seed(1);
    move || (vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0) * vec3(2.8, 1.6, 1.0)
}

fn segments(count: usize, width: f32) -> Scene {
    let mut random_point = random_points();
    let ends = (0..count).flat_map(|_| {
        let start = random_point();
        [start, start + random_point().normalize() * 0.06]
    });
    let name = format!("{count} segments {width} px wide");
    Scene { name, kind: Kind::Segments { width }, points: ends.collect() }
}

/// A Lissajous curve, in steps of a few pixels.
fn curve(count: usize, width: f32) -> Scene {
    let points = (0..=count).map(|step| {
        let time = step as f32 / 150.0;
        vec3(2.8 * time.sin(), 1.6 * (1.37 * time).cos(), (0.71 * time).sin())
    });
    let name = format!("{count} joined steps {width} px wide");
    Scene { name, kind: Kind::Curve { width }, points: points.collect() }
}

fn labels(count: usize) -> Scene {
    let points = std::iter::repeat_with(random_points()).take(count).collect();
    Scene { name: format!("{count} labels"), kind: Kind::Labels, points }
}
