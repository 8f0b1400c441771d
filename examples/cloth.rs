//! A silk flag in a gusty wind. The cloth is simulated on the CPU, and its mesh gets new positions
//! and normals every frame.
//!
//! Controls:
//! - Drag: rotate the camera
//! - Scroll or pinch: zoom
//! - `R`: reset the camera

use mini3d::prelude::*;

const SILK_VERTEX: &str = include_str!("../shaders_glsl/cloth.vert");
const SILK_FRAGMENT: &str = include_str!("../shaders_glsl/cloth.frag");
const SCREEN_VERTEX: &str = include_str!("../shaders_glsl/screen.vert");
const SKY_FRAGMENT: &str = include_str!("../shaders_glsl/cloth_sky.frag");

/// The number of points along the flag, and from its bottom to its top.
const COLUMNS: usize = 46;
const ROWS: usize = 31;
/// The seconds in one step. It is fixed, so the flag moves the same at any frame rate.
const STEP: f32 = 1.0 / 480.0;
const GRAVITY: Vec3 = Vec3::new(0.0, -4.0, 0.0);

fn main() -> Result<()> {
    mini3d::run(Config::new("Cloth"), cloth)
}

async fn cloth(mut app: App) -> Result<()> {
    let gl = app.gl();

    let mut silk = Shader::new(&gl, SILK_VERTEX, SILK_FRAGMENT)?;
    let sky = Shader::new(&gl, SCREEN_VERTEX, SKY_FRAGMENT)?;
    let screen = Mesh::from_geometry(&gl, &Geometry::screen_quad())?;

    let mut grid = Geometry::plane(Vec2::new(3.0, 2.0), [COLUMNS as u32 - 1, ROWS as u32 - 1])?;
    // A plane lies on the ground, so stand it up.
    for position in &mut grid.positions {
        *position = Vec3::new(position.x, -position.z, 0.0);
    }
    let mut flag = Mesh::from_geometry(&gl, &grid)?;
    let mut cloth = Cloth::new(grid.positions);
    cloth.advance(3.1); // The flag is already flying in the first frame.

    // The pole is a sphere whose two halves are pulled apart.
    let mut pole = Geometry::sphere(0.035, [16, 9])?;
    for point in &mut pole.positions {
        let end = if point.y > 0.0 { 1.1 } else { -8.0 };
        *point += Vec3::new(-1.52, end, 0.0);
    }
    let mut knob = Geometry::sphere(0.08, [24, 12])?;
    knob.transform(Mat4::from_translation(Vec3::new(-1.52, 1.16, 0.0)));
    let brass = [Mesh::from_geometry(&gl, &pole)?, Mesh::from_geometry(&gl, &knob)?];

    let mut camera = Camera::perspective(35_f32.to_radians(), 1.0, 100.0);
    let home = OrbitControls {
        target: Vec3::new(-0.1, -0.1, 0.0),
        radius: 1.55,
        yaw: 0.25,
        pitch: -0.15,
        ..OrbitControls::new(Bounds { min: Vec3::splat(-8.0), max: Vec3::splat(8.0) })
    };
    let mut orbit = home.clone();
    let mut overlay = Overlay::new(&gl);

    while let Some(frame) = app.next_frame().await {
        if frame.input().key_pressed(Key::R) {
            orbit = home.clone();
        }
        orbit.update(&mut camera, frame.input(), frame.delta());

        // The texture coordinates and the indices stay as they are.
        cloth.advance(frame.delta());
        flag.set_vertex_data(VertexSemantic::Position, &cloth.points)?;
        flag.set_vertex_data(VertexSemantic::Normal, &cloth.normals())?;
        flag.upload()?;

        gl.clear(Vec4::ZERO);
        gl.set_state(RenderState::default());
        screen.render(&sky)?;

        gl.set_state(RenderState { depth_test: Some(Compare::Less), ..Default::default() });
        silk.set_uniform("u_ViewProjection", camera.view_projection())?;
        silk.set_uniform("u_Eye", camera.position)?;
        silk.set_uniform("u_Dyed", true)?;
        flag.render(&silk)?;
        silk.set_uniform("u_Dyed", false)?;
        for part in &brass {
            part.render(&silk)?;
        }

        overlay.text(vec2(12.0, 10.0), "Drag: rotate  Scroll: zoom  R: reset", Vec3::ONE);
        overlay.render_2d(frame.scale())?;
    }
    Ok(())
}

/// A grid of points, row after row, simulated by Verlet integration with distance constraints.
/// The first column is tied to the pole.
struct Cloth {
    points: Vec<Vec3>,
    /// Where the points were one step ago. The difference is their velocity.
    previous: Vec<Vec3>,
    constraints: Vec<Constraint>,
    time: f32,
    /// Seconds that have passed but are not yet simulated.
    unsimulated: f32,
}

/// Keeps the points with the indices `a` and `b` at a distance.
struct Constraint {
    a: usize,
    b: usize,
    rest_length: f32,
}

impl Cloth {
    fn new(points: Vec<Vec3>) -> Self {
        // Constraints between neighbours resist stretching, diagonal ones resist shearing, and
        // long ones resist folding.
        let mut constraints = Vec::new();
        for (right, up) in [(1, 0), (0, 1), (1, 1), (-1, 1), (3, 0), (0, 3)] {
            for row in 0..ROWS - up {
                for column in 0..COLUMNS {
                    if let Some(other_column) = column.checked_add_signed(right)
                        && other_column < COLUMNS
                    {
                        let a = row * COLUMNS + column;
                        let b = (row + up) * COLUMNS + other_column;
                        let rest_length = points[a].distance(points[b]);
                        constraints.push(Constraint { a, b, rest_length });
                    }
                }
            }
        }
        Self { previous: points.clone(), points, constraints, time: 0.0, unsimulated: 0.0 }
    }

    fn advance(&mut self, seconds: f32) {
        self.unsimulated += seconds;
        while self.unsimulated >= STEP {
            self.unsimulated -= STEP;
            // The time wraps, because adding a small step to a large `f32` would not change it.
            self.time = (self.time + STEP) % 600.0;
            self.apply_forces();
            self.satisfy_constraints();
        }
    }

    fn apply_forces(&mut self) {
        for (index, normal) in self.normals().into_iter().enumerate() {
            let point = self.points[index];
            let last_move = point - self.previous[index];
            let gust = wave(self.time * 1.7 - point.x * 0.95 - point.y * 0.45);
            let wind = Vec3::new(5.0 + wave(self.time * 0.2), 0.4, gust * 3.8);
            let airflow = wind - last_move / STEP;
            // Air pushes hard against the cloth's face, and drags a little along it.
            let pressure = normal * normal.dot(airflow) * 12.0;
            let drag = airflow * 1.4;
            self.previous[index] = point;
            self.points[index] += last_move + (pressure + drag + GRAVITY) * STEP * STEP;
        }
    }

    fn satisfy_constraints(&mut self) {
        for &Constraint { a, b, rest_length } in &self.constraints {
            let span = self.points[b] - self.points[a];
            // Each end moves by half of the stretch. This approximation needs no square root.
            let rest_squared = rest_length * rest_length;
            let pull = span * (0.5 - rest_squared / (span.length_squared() + rest_squared));
            self.points[a] += pull;
            self.points[b] -= pull;
        }
        for tied in (0..self.points.len()).step_by(COLUMNS) {
            self.points[tied] = self.previous[tied];
        }
    }

    /// Each normal uses the points two places away, which smooths out the finest wrinkles.
    fn normals(&self) -> Vec<Vec3> {
        let at = |x: usize, y: usize| self.points[y.min(ROWS - 1) * COLUMNS + x.min(COLUMNS - 1)];
        let mut normals = Vec::with_capacity(self.points.len());
        for y in 0..ROWS {
            for x in 0..COLUMNS {
                let right = at(x + 2, y) - at(x.saturating_sub(2), y);
                let up = at(x, y + 2) - at(x, y.saturating_sub(2));
                normals.push(right.cross(up).normalize_or_zero());
            }
        }
        normals
    }
}

/// A wave like a sine, with a period of 1. `sin` itself differs between platforms in its last bit,
/// and the simulation would magnify that into a different picture.
fn wave(phase: f32) -> f32 {
    let x = phase - phase.floor() - 0.5;
    16.0 * x * (x.abs() - 0.5)
}
