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

/// Points along the flag and up it.
const COLUMNS: usize = 46;
const ROWS: usize = 31;
/// The seconds in one step. It is fixed, so the flag flies the same at any frame rate.
const STEP: f32 = 1.0 / 480.0;

fn main() -> Result<()> {
    mini3d::run(Config::new("Cloth"), cloth)
}

async fn cloth(mut app: App) -> Result<()> {
    let gl = app.gl();

    let mut silk = Shader::new(&gl, SILK_VERTEX, SILK_FRAGMENT)?;
    let sky = Shader::new(&gl, SCREEN_VERTEX, SKY_FRAGMENT)?;
    let screen = Mesh::from_geometry(&gl, &Geometry::screen_quad())?;

    let mut grid = Geometry::plane(Vec2::new(3.0, 2.0), [COLUMNS as u32 - 1, ROWS as u32 - 1])?;
    grid.positions = grid.positions.iter().map(|flat| Vec3::new(flat.x, -flat.z, 0.0)).collect();
    let mut flag = Mesh::from_geometry(&gl, &grid)?;
    let mut cloth = Cloth::new(grid.positions);
    cloth.advance(3.1); // so that it is already flying

    // The pole is a ball, cut at its equator and pulled apart.
    let mut pole = Geometry::sphere(0.035, [16, 9])?;
    for point in &mut pole.positions {
        *point += Vec3::new(-1.52, if point.y > 0.0 { 1.1 } else { -8.0 }, 0.0);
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
        brass.iter().try_for_each(|part| part.render(&silk))?;

        overlay.text(vec2(12.0, 10.0), "Drag: rotate  Scroll: zoom  R: reset", Vec3::ONE);
        overlay.render_2d(frame.scale())?;
    }
    Ok(())
}

/// A grid of points joined by threads, row after row. The first column is tied to the pole.
struct Cloth {
    points: Vec<Vec3>,
    /// Where the points were one step ago, which stands for their speed (Verlet integration).
    before: Vec<Vec3>,
    /// Two points, and the distance between them at rest.
    threads: Vec<(usize, usize, f32)>,
    time: f32,
    /// Seconds that have passed but are not yet simulated.
    owed: f32,
}

impl Cloth {
    fn new(points: Vec<Vec3>) -> Self {
        // Threads to neighbours resist stretching, diagonal ones shearing, and long ones folding.
        let mut threads = Vec::new();
        for (right, up) in [(1, 0), (0, 1), (1, 1), (-1, 1), (3, 0), (0, 3)] {
            for a in 0..(ROWS - up) * COLUMNS {
                let column = (a % COLUMNS).wrapping_add_signed(right);
                if column < COLUMNS {
                    let b = (a / COLUMNS + up) * COLUMNS + column;
                    threads.push((a, b, points[a].distance(points[b])));
                }
            }
        }
        Self { before: points.clone(), points, threads, time: 0.0, owed: 0.0 }
    }

    fn advance(&mut self, seconds: f32) {
        self.owed += seconds;
        while self.owed >= STEP {
            self.owed -= STEP;
            self.time = (self.time + STEP) % 600.0; // a large f32 would swallow the step
            self.step();
        }
    }

    fn step(&mut self) {
        for (index, normal) in self.normals().into_iter().enumerate() {
            let (point, moved) = (self.points[index], self.points[index] - self.before[index]);
            let gust = wave(self.time * 1.7 - point.x * 0.95 - point.y * 0.45);
            let wind = Vec3::new(5.0 + wave(self.time * 0.2), 0.4, gust * 3.8) - moved / STEP;
            // Air pushes hard against the cloth's face, and drags a little along it.
            let force = normal * normal.dot(wind) * 12.0 + wind * 1.4 + Vec3::NEG_Y * 4.0;
            self.before[index] = point;
            self.points[index] += moved + force * STEP * STEP;
        }
        for &(a, b, length) in &self.threads {
            let span = self.points[b] - self.points[a];
            // Half the stretch for each end, near enough, with no square root.
            let pull = span * (0.5 - length * length / (span.length_squared() + length * length));
            self.points[a] += pull;
            self.points[b] -= pull;
        }
        for tied in (0..self.points.len()).step_by(COLUMNS) {
            self.points[tied] = self.before[tied];
        }
    }

    /// Taken two points to each side, which smooths over wrinkles as fine as the grid.
    fn normals(&self) -> Vec<Vec3> {
        let at = |x: usize, y: usize| self.points[y.min(ROWS - 1) * COLUMNS + x.min(COLUMNS - 1)];
        let normal = |index: usize| {
            let (x, y) = (index % COLUMNS, index / COLUMNS);
            let along = at(x + 2, y) - at(x.saturating_sub(2), y);
            along.cross(at(x, y + 2) - at(x, y.saturating_sub(2))).normalize_or_zero()
        };
        (0..self.points.len()).map(normal).collect()
    }
}

/// Like a sine with a period of 1. The last bit of `sin` varies by platform, and cloth is chaotic.
fn wave(turns: f32) -> f32 {
    let x = turns - turns.floor() - 0.5;
    16.0 * x * (x.abs() - 0.5)
}
