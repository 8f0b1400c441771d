//! Mountains by the sea, from a height map of a million samples. Drag, scroll or use the arrows to
//! look around and `WASD` to travel; `Space` shows the triangles.
//!
//! `cargo run --example terrain IMAGE` shows a grey image of your own instead.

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

/// The side of our own height map, and of the texture that holds a map's shadows.
const SAMPLES: u32 = 1025;
/// How close the camera comes to the ground, on a terrain that is 100 across.
const CLEARANCE: f32 = 0.2;

fn main() -> Result<()> {
    mini3d::run(Config { size: (1024, 576), ..Config::new("Terrain") }, terrain)
}

async fn terrain(mut app: App) -> Result<()> {
    let gl = app.gl();
    let shader = |vertex, fragment| Shader::new(&gl, vertex, &format!("{COMMON}{fragment}"));
    let target = |size| RenderTarget::new(&gl, size, TextureFormat::Rgba8, Default::default());
    let quad = Mesh::from_geometry(&gl, &Geometry::screen_quad())?;
    let canvas = target((SAMPLES, SAMPLES))?;

    let path = std::env::args_os().nth(1);
    let has_sea = path.is_none();
    let mut terrain = match path {
        Some(path) => {
            let map = HeightMap::decode(&app.load(path).await?)?;
            Terrain::new(&gl, &map, TerrainOptions::default())?
        }
        None => {
            // A shader paints our own map, with sixteen bits of height in red and green.
            gl.set_target(Some(&canvas))?;
            quad.render(&shader(QUAD_SHADER, LANDSCAPE_SHADER)?)?;
            let picture = gl.read_pixels()?;
            let heights = picture.pixels().map(|it| f32::from(u16::from_be_bytes([it[0], it[1]])));
            let map = HeightMap::from_floats((SAMPLES, SAMPLES), Vec::from_iter(heights))?;
            Terrain::new(&gl, &map, TerrainOptions { size: None, heights: Some(-1.5..=13.0) })?
        }
    };
    let bounds = terrain.bounds();

    let mut survey = shader(QUAD_SHADER, SURVEY_SHADER)?;
    survey.set_uniform("u_Heights", &terrain.map().to_texture(&gl)?)?;
    survey.set_uniform("u_Corner", bounds.min)?;
    survey.set_uniform("u_Size", bounds.size())?;

    let reflection = target((512, 288))?;
    let mut ground = shader(Terrain::VERTEX_SHADER, GROUND_SHADER)?;
    ground.set_uniform("u_Survey", canvas.texture())?;
    ground.set_uniform("u_HasSea", has_sea)?;
    let mut sky = shader(QUAD_SHADER, SKY_SHADER)?;
    let mut water = shader(SEA_VERTEX_SHADER, SEA_SHADER)?;
    water.set_uniform("u_Survey", canvas.texture())?;
    water.set_uniform("u_Reflection", reflection.texture())?;
    let sea = Mesh::from_geometry(&gl, &Geometry::plane(Vec2::splat(4000.0), [16, 16])?)?;

    let mut camera = Camera::perspective(40_f32.to_radians(), 1.0, 3000.0);
    let mut orbit = OrbitControls { pitch_range: -0.3..=1.5, ..OrbitControls::new(bounds) };
    if has_sea {
        (orbit.target, orbit.radius) = (Vec3::new(6.0, 3.5, -3.0), 18.0);
        (orbit.yaw, orbit.pitch) = (1.0, -0.01);
    } else {
        (orbit.radius, orbit.pitch) = (orbit.radius * 0.65, 0.55);
    }
    let mut wireframe = false;
    gl.set_state(RenderState { depth_test: Some(Compare::LessEqual), ..Default::default() });

    while let Some(frame) = app.next_frame().await {
        // The sun stands still, so shadows are worked out once, and again if the context was lost.
        if frame.index() == 0 || frame.context_restored() {
            gl.set_target(Some(&canvas))?;
            gl.clear(Vec4::ZERO);
            quad.render(&survey)?;
        }
        let input = frame.input();
        wireframe ^= input.key_pressed(Key::Space);
        let held = |key| f32::from(input.key_down(key));
        let walk = Vec3::new(held(Key::D) - held(Key::A), 0.0, held(Key::S) - held(Key::W));
        orbit.target += Quat::from_rotation_y(orbit.yaw) * walk * orbit.radius * frame.delta();
        orbit.target = orbit.target.clamp(bounds.min, bounds.max);
        orbit.radius = orbit.radius.clamp(CLEARANCE, 100.0);
        orbit.update(&mut camera, input, frame.delta());

        // The camera and what it looks at stay over the ground and the sea.
        let floor = |at: Vec3| terrain.height_at(at.x, at.z).unwrap_or(0.0).max(0.0) + CLEARANCE;
        orbit.target.y = orbit.target.y.max(floor(orbit.target));
        camera.position.y = camera.position.y.max(floor(camera.position));
        camera.look_at(orbit.target);
        camera.near = (camera.position.y - floor(camera.position) + CLEARANCE) / 8.0;
        camera.far = 3000.0;

        let mut draw_land_and_sky = |terrain: &mut Terrain, camera: &Camera| {
            gl.clear(Vec4::ONE);
            terrain.render_with(&mut ground, camera)?;
            let from_origin = Camera { position: Vec3::ZERO, ..*camera };
            sky.set_uniform("u_ClipToWorld", from_origin.view_projection().inverse())?;
            quad.render(&sky)
        };
        if has_sea {
            // The sea mirrors what a camera sees from as far beneath it.
            let mirror = Vec3::new(1.0, -1.0, 1.0);
            let mut beneath = Camera { position: camera.position * mirror, ..camera };
            beneath.look_at(orbit.target * mirror);
            gl.set_target(Some(&reflection))?;
            draw_land_and_sky(&mut terrain, &beneath)?;
        }
        gl.set_target(None)?;
        draw_land_and_sky(&mut terrain, &camera)?;
        if has_sea {
            water.set_uniform("u_ViewProjection", camera.view_projection())?;
            water.set_uniform("u_Eye", camera.position)?;
            water.set_uniform("u_Time", frame.time())?;
            sea.render(&water)?;
        }
        if wireframe {
            terrain.render_wireframe(&camera, Vec4::new(0.05, 0.05, 0.1, 1.0))?;
        }
    }
    Ok(())
}
