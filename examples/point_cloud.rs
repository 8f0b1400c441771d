//! A million points from a simulated survey flight, coloured by height, with Z up. The points are
//! uploaded once; the grid, the trajectory and the labels are drawn again in every frame.
//!
//! Controls:
//! - Drag: rotate the camera
//! - Scroll or pinch: zoom
//! - Click or tap: pick a point
//! - `R`: reset the camera

use std::f32::consts::PI;

use mini3d::prelude::*;
use mini3d::{Grid, PointCloud};

const POINTS: u32 = 1_000_000;
/// The side of the surveyed square, in metres.
const SIDE: f32 = 200.0;
const FLIGHT_HEIGHT: f32 = 60.0;

fn main() -> Result<()> {
    mini3d::run(Config { redraw: Redraw::OnDemand, ..Config::new("Point cloud") }, point_cloud)
}

async fn point_cloud(mut app: App) -> Result<()> {
    let gl = app.gl();
    let points = (0..POINTS).map(scanned_point);
    let mut cloud = PointCloud::new(&gl, points.map(|point| (point, height_color(point.z))))?;
    let trajectory: Vec<Vec3> = (0..=600).map(|step| flight_path(step as f32 / 600.0)).collect();

    let bounds = Bounds { min: vec3(-125.0, -125.0, 0.0), max: vec3(125.0, 125.0, FLIGHT_HEIGHT) };
    let target = vec3(0.0, 0.0, 8.0);
    let home = OrbitControls { target, radius: 135.0, pitch: 0.55, ..OrbitControls::new(bounds) };
    let mut orbit = home.clone();
    let mut camera = Camera { up: Vec3::Z, ..Default::default() };
    let mut overlay = Overlay::new(&gl);
    let mut picked = None;

    let orange = vec3(1.0, 0.55, 0.2);
    let label_style = TextStyle {
        background: Some(vec4(0.0, 0.0, 0.0, 0.7)),
        anchor: vec2(0.5, 1.0),
        offset: vec2(0.0, -12.0),
        ..Default::default()
    };

    while let Some(frame) = app.next_frame().await {
        let input = frame.input();
        if input.key_pressed(Key::R) {
            orbit = home.clone();
        }
        orbit.update(&mut camera, input, frame.delta());
        if let Some(pixel) = input.clicked(Button::Left) {
            picked = cloud.pick(&camera, pixel, input.size, 4.0);
        }

        gl.clear(vec4(0.06, 0.07, 0.1, 1.0));
        cloud.point_size = 2.0 * frame.scale();
        cloud.render(&camera)?;

        overlay.grid(Grid { up: Vec3::Z, size: 240.0, cells: 12, ..Default::default() });
        overlay.axes(Transform::at(vec3(-120.0, -120.0, 0.0)), 40.0);
        overlay.polyline(&trajectory, Stroke::new(orange, 3.0));
        for (progress, name) in [(0.0, "Start"), (1.0, "End")] {
            overlay.point(flight_path(progress), Stroke::new(orange, 10.0));
            overlay.text(flight_path(progress), name, label_style);
        }
        if let Some(index) = picked {
            let point = cloud.positions()[index];
            overlay.point(point, Stroke { width: 8.0, depth_test: false, ..Default::default() });
            overlay.text(point, format_args!("Point {index}\n{point:.1} m"), label_style);
        }
        overlay.text(vec2(12.0, 10.0), format_args!("{POINTS} points. Click one."), Vec3::ONE);
        overlay.render(&camera, frame.scale())?;
    }
    Ok(())
}

/// A point on a volcano among hills, at a place that `index` chooses.
fn scanned_point(index: u32) -> Vec3 {
    // The R2 sequence, which scatters points evenly.
    let scatter = |step: f64| (f64::from(index) * step).fract() as f32 - 0.5;
    let place = vec2(scatter(0.754_877_666_246_693), scatter(0.569_840_290_998_053)) * SIDE;

    let from_vent = place - vec2(-15.0, 20.0);
    let gullies = 1.0 + 0.07 * (from_vent.to_angle() * 13.0 + from_vent.length() / 9.0).sin();
    let volcano = 36.0 * (-(from_vent.length() * gullies - 16.0).abs() / 28.0).exp();
    let hills = 4.0 * (place.x / 17.0 + (place.y / 23.0).sin()).sin() * (place.y / 13.0).cos();
    place.extend(4.0 + volcano + hills)
}

/// A ramp from blue through green to yellow.
fn height_color(height: f32) -> Vec3 {
    let ramp =
        [vec3(0.2, 0.1, 0.45), vec3(0.1, 0.5, 0.6), vec3(0.35, 0.8, 0.4), vec3(1.0, 0.9, 0.2)];
    let place = (height / 14.0).clamp(0.0, 2.999);
    ramp[place as usize].lerp(ramp[place as usize + 1], place.fract())
}

/// Where the aircraft is, as `progress` goes from 0 to 1.
fn flight_path(progress: f32) -> Vec3 {
    let sweep = (progress * 5.0 * PI).cos();
    vec3(80.0 * sweep, 160.0 * progress - 80.0, FLIGHT_HEIGHT)
}
