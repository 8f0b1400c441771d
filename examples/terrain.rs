//! Mountains by the sea, from a height map of a million samples. To see a map of your own, drop it
//! on the window or name it on the command line. GeoTIFF files need the `tiff` feature.
//!
//! Controls:
//! - Drag: look around
//! - Scroll: zoom
//! - `W` `A` `S` `D`: travel
//! - `Space`: show the triangles
//! - `R`: reset the camera
//! - Drop a height map: show it
//! - `O`: open a height map

use mini3d::prelude::*;

const QUAD_SHADER: &str = include_str!("../shaders_glsl/terrain_demo/quad.vert");
const LANDSCAPE_SHADER: &str = include_str!("../shaders_glsl/terrain_demo/landscape.frag");
const SURVEY_SHADER: &str = include_str!("../shaders_glsl/terrain_demo/survey.frag");
const GROUND_SHADER: &str = include_str!("../shaders_glsl/terrain_demo/ground.frag");
const SKY_SHADER: &str = include_str!("../shaders_glsl/terrain_demo/sky.frag");
const SEA_SHADER: &str = include_str!("../shaders_glsl/terrain_demo/sea.frag");
const SEA_VERTEX_SHADER: &str = include_str!("../shaders_glsl/terrain_demo/sea.vert");
/// Functions that the fragment shaders share.
const COMMON: &str = include_str!("../shaders_glsl/terrain_demo/common.glsl");

/// The side of the island's height map, and of the texture that holds its shadows.
const SAMPLES: u32 = 1025;
/// How close the camera comes to the ground, on a terrain that is 100 across.
const CLEARANCE: f32 = 0.2;

fn main() -> Result<()> {
    mini3d::run(Config { size: (1024, 576), ..Config::new("Terrain") }, terrain)
}

async fn terrain(mut app: App) -> Result<()> {
    let gl = app.gl();
    let mut overlay = Overlay::new(&gl);
    let mut loading: Option<Task<Result<Terrain>>> = None;

    // The island has shaders of its own. A map from a file gets the built-in one.
    let mut terrain;
    let mut island;
    let mut message;
    if let Some(file) = std::env::args_os().nth(1) {
        terrain = Terrain::load(&gl, &app.assets(), file).await?;
        island = None;
        message = describe(&terrain);
    } else {
        terrain = generate_island(&gl)?;
        island = Some(Island::new(&gl, &terrain)?);
        message = "Drop a height map here, or press O to open one.".into();
    }

    let mut camera = Camera::perspective(40_f32.to_radians(), 1.0, 3000.0);
    let mut orbit = first_view(&terrain, island.is_some());
    let mut shows_wireframe = false;
    gl.set_state(RenderState { depth_test: Some(Compare::LessEqual), ..Default::default() });

    while let Some(frame) = app.next_frame().await {
        let input = frame.input();
        if input.key_pressed(Key::O) {
            app.window().pick_files(&["png", "jpg", "tif", "tiff", "hgt"]);
        }
        if let Some(file) = input.dropped_files.first() {
            message = format!("Loading {}…", file.file_name().unwrap_or_default().display());
            loading = Some(app.spawn(Terrain::load(&gl, &app.assets(), file)));
        }
        match loading.as_mut().and_then(Task::take) {
            Some(Ok(loaded)) => {
                terrain = loaded;
                island = None;
                orbit = first_view(&terrain, false);
                message = describe(&terrain);
            }
            Some(Err(error)) => message = error.to_string(),
            None => {}
        }

        shows_wireframe ^= input.key_pressed(Key::Space);
        if input.key_pressed(Key::R) {
            orbit = first_view(&terrain, island.is_some());
        }
        travel(&mut camera, &mut orbit, &terrain, &frame);

        if let Some(island) = &mut island {
            island.render(&gl, &terrain, &camera, &frame)?;
        } else {
            terrain.light.shadows = true;
            gl.clear(terrain.light.fog_color.extend(1.0));
            terrain.render(&camera)?;
        }
        if shows_wireframe {
            terrain.render_wireframe(&camera, vec4(0.05, 0.05, 0.1, 1.0))?;
        }
        let style = TextStyle {
            anchor: vec2(0.0, 1.0),
            background: Some(vec4(0.0, 0.0, 0.0, 0.5)),
            wrap_width: Some(input.size.x - 24.0),
            ..Default::default()
        };
        overlay.text(vec2(12.0, input.size.y - 12.0), &message, style);
        overlay.render_2d(frame.scale())?;
    }
    Ok(())
}

fn describe(terrain: &Terrain) -> String {
    let (columns, rows) = terrain.map().size();
    let (lowest, highest) = terrain.map().range().into_inner();
    let mut lines = vec![format!("{columns} × {rows} samples, from {lowest} to {highest}.")];
    lines.extend(terrain.warnings().iter().map(|warning| warning.message.clone()));
    lines.join("\n")
}

fn first_view(terrain: &Terrain, is_island: bool) -> OrbitControls {
    let orbit = OrbitControls { pitch_range: -0.3..=1.5, ..OrbitControls::new(terrain.bounds()) };
    if is_island {
        let target = vec3(6.0, 3.5, -3.0);
        OrbitControls { target, radius: 18.0, yaw: 1.0, pitch: -0.01, ..orbit }
    } else {
        OrbitControls { radius: 42.0, pitch: 0.55, ..orbit }
    }
}

/// Moves the camera by the keys and the pointer.
fn travel(camera: &mut Camera, orbit: &mut OrbitControls, terrain: &Terrain, frame: &Frame) {
    let held = |key| f32::from(frame.input().key_down(key));
    let walk = vec3(held(Key::D) - held(Key::A), 0.0, held(Key::S) - held(Key::W));
    orbit.target += Quat::from_rotation_y(orbit.yaw) * walk * orbit.radius * frame.delta();
    orbit.target = orbit.target.clamp(terrain.bounds().min, terrain.bounds().max);
    orbit.radius = orbit.radius.clamp(CLEARANCE, 100.0);
    orbit.update(camera, frame.input(), frame.delta());

    // The camera and what it looks at stay above the ground and the sea.
    let floor = |at: Vec3| terrain.height_at(at.x, at.z).unwrap_or(0.0).max(0.0) + CLEARANCE;
    orbit.target.y = orbit.target.y.max(floor(orbit.target));
    camera.position.y = camera.position.y.max(floor(camera.position));
    camera.look_at(orbit.target);
    // The near plane follows the camera's height, which keeps depth precise at any zoom.
    camera.near = (camera.position.y - floor(camera.position) + CLEARANCE) / 8.0;
    camera.far = 3000.0;
}

/// A shader draws the island's height map, with the 16 bits of each height in red and green.
fn generate_island(gl: &Context) -> Result<Terrain> {
    let canvas = target(gl, (SAMPLES, SAMPLES))?;
    let quad = Mesh::from_geometry(gl, &Geometry::screen_quad())?;
    gl.set_target(Some(&canvas))?;
    quad.render(&shader(gl, QUAD_SHADER, LANDSCAPE_SHADER)?)?;
    let picture = gl.read_pixels()?;
    gl.set_target(None)?;

    let heights = picture.pixels().map(|pixel| f32::from(u16::from_be_bytes([pixel[0], pixel[1]])));
    let map = HeightMap::from_floats((SAMPLES, SAMPLES), Vec::from_iter(heights))?;
    Terrain::new(gl, &map, TerrainOptions { heights: Some(-1.5..=13.0), ..Default::default() })
}

/// The island's ground, sea and sky.
struct Island {
    quad: Mesh,
    sea: Mesh,
    /// Draws `shadows`, which the ground and the water then sample.
    survey: Shader,
    ground: Shader,
    sky: Shader,
    water: Shader,
    shadows: RenderTarget,
    reflection: RenderTarget,
}

impl Island {
    fn new(gl: &Context, terrain: &Terrain) -> Result<Self> {
        let mut island = Self {
            quad: Mesh::from_geometry(gl, &Geometry::screen_quad())?,
            sea: Mesh::from_geometry(gl, &Geometry::plane(Vec2::splat(4000.0), [16, 16])?)?,
            survey: shader(gl, QUAD_SHADER, SURVEY_SHADER)?,
            ground: shader(gl, Terrain::VERTEX_SHADER, GROUND_SHADER)?,
            sky: shader(gl, QUAD_SHADER, SKY_SHADER)?,
            water: shader(gl, SEA_VERTEX_SHADER, SEA_SHADER)?,
            shadows: target(gl, (SAMPLES, SAMPLES))?,
            reflection: target(gl, (512, 288))?,
        };
        island.survey.set_uniform("u_Heights", &terrain.map().to_texture(gl)?)?;
        island.survey.set_uniform("u_Corner", terrain.bounds().min)?;
        island.survey.set_uniform("u_Size", terrain.bounds().size())?;
        island.ground.set_uniform("u_Survey", island.shadows.texture())?;
        island.water.set_uniform("u_Survey", island.shadows.texture())?;
        island.water.set_uniform("u_Reflection", island.reflection.texture())?;
        Ok(island)
    }

    fn render(
        &mut self,
        gl: &Context,
        terrain: &Terrain,
        camera: &Camera,
        frame: &Frame,
    ) -> Result<()> {
        // The sun does not move, so shadows are drawn only once, and again if the context was lost.
        if frame.index() == 0 || frame.context_restored() {
            gl.set_target(Some(&self.shadows))?;
            gl.clear(Vec4::ZERO);
            self.quad.render(&self.survey)?;
        }
        // The sea reflects what a second camera sees, from as far below the sea as the first is
        // above it.
        let mirror = vec3(1.0, -1.0, 1.0);
        let mut beneath = Camera { position: camera.position * mirror, ..*camera };
        beneath.look_at((camera.position + camera.forward()) * mirror);

        for (target, camera) in [(Some(&self.reflection), &beneath), (None, camera)] {
            gl.set_target(target)?;
            gl.clear(Vec4::ONE);
            terrain.render_with(&mut self.ground, camera)?;
            let from_origin = Camera { position: Vec3::ZERO, ..*camera };
            self.sky.set_uniform("u_ClipToWorld", from_origin.view_projection().inverse())?;
            self.quad.render(&self.sky)?;
        }
        self.water.set_uniform("u_ViewProjection", camera.view_projection())?;
        self.water.set_uniform("u_Eye", camera.position)?;
        self.water.set_uniform("u_Time", frame.time())?;
        self.sea.render(&self.water)
    }
}

fn shader(gl: &Context, vertex: &str, fragment: &str) -> Result<Shader> {
    Shader::new(gl, vertex, &format!("{COMMON}{fragment}"))
}

fn target(gl: &Context, size: (u32, u32)) -> Result<RenderTarget> {
    RenderTarget::new(gl, size, TextureFormat::Rgba8, Default::default())
}
