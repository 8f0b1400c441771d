//! Shows an OBJ, STL or PLY model with its materials and textures: a lighthouse, a file named on
//! the command line, or one dropped on the window. With the feature `gltf` it shows glTF too.
//!
//! Controls:
//! - Drag: rotate the camera
//! - Right-drag or two fingers: pan
//! - Scroll or pinch: zoom
//! - `W`: show the wireframe
//! - `N`: show the normals
//! - `O`: switch between perspective and orthographic
//! - `F`: frame the model again
//! - Drop a model and its files: show it

use std::env;
use std::path::{self, Path, PathBuf};

use mini3d::prelude::*;
use mini3d::{LoadOptions, Progress, Warning};

const BACKDROP_VERTEX: &str = include_str!("../shaders_glsl/obj_viewer_backdrop.vert");
const BACKDROP_FRAGMENT: &str = include_str!("../shaders_glsl/obj_viewer_backdrop.frag");
const NORMALS_VERTEX: &str = include_str!("../shaders_glsl/obj_viewer_normals.vert");
const NORMALS_FRAGMENT: &str = include_str!("../shaders_glsl/obj_viewer_normals.frag");

const MODELS: [&str; 5] = ["obj", "stl", "ply", "gltf", "glb"];
/// The files that a model may name, which can be dropped after it.
const COMPANIONS: [&str; 9] = ["mtl", "bin", "png", "jpg", "jpeg", "tga", "bmp", "gif", "webp"];

fn main() -> Result<()> {
    let file = env::args_os().nth(1).map(path::absolute).transpose()?;
    let file = file.unwrap_or("lighthouse/lighthouse.obj".into());
    let assets = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets").into();
    let config = Config { assets, redraw: Redraw::OnDemand, ..Config::new("Model viewer") };
    mini3d::run(config, |app| obj_viewer(app, file))
}

async fn obj_viewer(mut app: App, mut file: PathBuf) -> Result<()> {
    let gl = app.gl();
    let screen = Mesh::from_geometry(&gl, &Geometry::screen_quad())?;
    let mut backdrop = Shader::new(&gl, BACKDROP_VERTEX, BACKDROP_FRAGMENT)?;
    let mut normals = Shader::new(&gl, NORMALS_VERTEX, NORMALS_FRAGMENT)?;
    let mut overlay = Overlay::new(&gl);

    let mut camera = Camera::default();
    let mut orbit = OrbitControls::default();
    let mut shows_wireframe = false;
    let mut shows_normals = false;
    let mut loading = Some(Loading::start(&app, &file));
    let mut model: Option<Model> = None;
    let mut message = String::new();

    while let Some(frame) = app.next_frame().await {
        let input = frame.input();
        if let Some(path) = file_to_load(&input.dropped_files, &file) {
            loading = Some(Loading::start(&app, path));
        }
        let mut needs_framing = input.key_pressed(Key::F);
        if let Some(Loading { path, task, .. }) = &mut loading
            && let Some(outcome) = task.take()
        {
            message = describe(path, &outcome);
            if let Ok(loaded) = outcome {
                file = path.clone();
                model = Some(loaded);
                needs_framing = true;
            }
            loading = None;
        }

        shows_wireframe ^= input.key_pressed(Key::W);
        shows_normals ^= input.key_pressed(Key::N);
        if input.key_pressed(Key::O) {
            camera.lens = match camera.lens {
                Projection::Perspective { .. } => Projection::Orthographic { height: 1.0 },
                _ => Camera::default().lens,
            };
        }
        if needs_framing && let Some(model) = &model {
            camera.set_size(frame.size());
            orbit.frame(model.bounds());
            orbit.close_in(&camera, model.at(Transform::IDENTITY).positions());
        }
        let is_moving = orbit.update(&mut camera, input, frame.delta());
        if is_moving || loading.is_some() {
            app.request_redraw();
        }

        gl.clear(vec4(0.0, 0.0, 0.0, 1.0));
        // The backdrop has a progress bar, which a negative value hides.
        let progress = loading.as_ref().map_or(-1.0, |loading| loading.progress.fraction());
        backdrop.set_uniform("u_progress", progress)?;
        screen.render(&backdrop)?;

        if loading.is_none()
            && let Some(model) = &model
        {
            if shows_normals {
                model.render_with(&mut normals, &camera, Transform::IDENTITY)?;
            } else {
                model.render(&camera, Transform::IDENTITY)?;
            }
            if shows_wireframe {
                model.render_wireframe(&camera, Transform::IDENTITY, vec4(0.0, 0.05, 0.1, 0.7))?;
            }
        }
        let style = TextStyle { wrap_width: Some(input.size.x - 24.0), ..Default::default() };
        let status = if loading.is_some() { "Loading…" } else { &message };
        overlay.text(vec2(12.0, 12.0), status, style);
        overlay.render_2d(frame.scale())?;
    }
    Ok(())
}

/// A model that is being loaded. Frames go on meanwhile.
struct Loading {
    path: PathBuf,
    task: Task<Result<Model>>,
    progress: Progress,
}

impl Loading {
    fn start(app: &App, path: &Path) -> Self {
        let options = LoadOptions::default();
        let progress = options.progress.clone();
        let task = app.spawn(Model::load_with(&app.gl(), &app.assets(), path, options));
        Self { path: path.into(), task, progress }
    }
}

/// The model among the dropped files. A material or texture alone reloads the model that is shown.
fn file_to_load<'a>(dropped: &'a [PathBuf], shown: &'a PathBuf) -> Option<&'a PathBuf> {
    if let Some(model) = dropped.iter().find(|path| has_extension(path, &MODELS)) {
        Some(model)
    } else if dropped.iter().any(|path| has_extension(path, &COMPANIONS)) {
        Some(shown)
    } else {
        dropped.first()
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// The model's size and first few warnings, or the reason why there is no model.
fn describe(path: &Path, outcome: &Result<Model>) -> String {
    let name = path.file_name().unwrap_or_default().display();
    let text = match outcome {
        Ok(model) => {
            let mut lines = vec![format!("{name}: {} triangles", model.data().triangle_count())];
            lines.extend(model.warnings().iter().take(4).map(Warning::to_string));
            lines.join("\n")
        }
        Err(error) => error.to_string(),
    };
    // The folder is left out: it is long, and in a browser it is not a real one.
    match path.to_string_lossy().strip_suffix(&name.to_string()) {
        Some(folder) => text.replace(folder, ""),
        None => text,
    }
}
