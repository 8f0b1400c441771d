//! Shows an OBJ model with its materials and textures: a lighthouse, a file named on the command
//! line, or one dropped on the window. Drag to turn, right-drag to pan and scroll to zoom.
//! W toggles the wireframe, N the normals and O the perspective, and F frames the model again.

use std::env;
use std::path::{self, Path, PathBuf};

use mini3d::obj::{LoadOptions, Progress};
use mini3d::prelude::*;

const BACKDROP_VERTEX: &str = include_str!("../shaders_glsl/obj_viewer_backdrop.vert");
const BACKDROP_FRAGMENT: &str = include_str!("../shaders_glsl/obj_viewer_backdrop.frag");
const NORMALS_VERTEX: &str = include_str!("../shaders_glsl/obj_viewer_normals.vert");
const NORMALS_FRAGMENT: &str = include_str!("../shaders_glsl/obj_viewer_normals.frag");

fn main() -> Result<()> {
    let file = env::args_os().nth(1).map(path::absolute).transpose()?;
    let file = file.unwrap_or("lighthouse/lighthouse.obj".into());
    let assets = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets").into();
    let config = Config { assets, redraw: Redraw::OnDemand, ..Config::new("OBJ viewer") };
    mini3d::run(config, |app| obj_viewer(app, file))
}

async fn obj_viewer(mut app: App, file: PathBuf) -> Result<()> {
    let gl = app.gl();
    let screen = Mesh::from_geometry(&gl, &Geometry::screen_quad())?;
    let mut backdrop = Shader::new(&gl, BACKDROP_VERTEX, BACKDROP_FRAGMENT)?;
    let mut normals = Shader::new(&gl, NORMALS_VERTEX, NORMALS_FRAGMENT)?;

    let (mut camera, mut orbit) = (Camera::default(), OrbitControls::default());
    let (mut shows_wireframe, mut shows_normals) = (false, false);
    let mut loading = Some(Loading::start(&app, &file));
    let mut model: Option<Model> = None;

    while let Some(frame) = app.next_frame().await {
        let input = frame.input();
        // In a browser, a model's MTL file and textures are dropped together with it.
        let is_obj =
            |file: &&PathBuf| file.extension().is_some_and(|it| it.eq_ignore_ascii_case("obj"));
        let any = input.dropped_files.first().filter(|_| loading.is_none());
        if let Some(file) = input.dropped_files.iter().find(is_obj).or(any) {
            loading = Some(Loading::start(&app, file));
        }
        if let Some(Loading { name, task, .. }) = &mut loading
            && let Some(outcome) = task.take()
        {
            match outcome {
                Ok(loaded) => {
                    loaded.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
                    app.set_title(describe(name, &loaded));
                    camera.set_size(frame.size());
                    frame_model(&mut orbit, &camera, &loaded);
                    model = Some(loaded);
                }
                Err(error) if model.is_none() => return Err(error),
                Err(error) => app.set_title(error.to_string()),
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
        if let Some(model) = model.as_ref().filter(|_| input.key_pressed(Key::F)) {
            frame_model(&mut orbit, &camera, model);
        }
        orbit.update(&mut camera, input, frame.delta());

        // The offset pushes faces back a little, so that the wireframe is not half hidden in them.
        let polygon_offset = Some(PolygonOffset { factor: 1.0, units: 1.0 });
        gl.set_state(RenderState { polygon_offset, ..Default::default() });
        gl.clear(Vec4::W);
        backdrop.set_uniform("u_progress", loading.as_ref().map_or(-1.0, Loading::fraction))?;
        screen.render(&backdrop)?;

        if loading.is_some() {
            app.request_redraw();
        } else if let Some(model) = &model {
            if shows_normals {
                model.render_with(&mut normals, &camera, Transform::IDENTITY)?;
            } else {
                model.render(&camera, Transform::IDENTITY)?;
            }
            if shows_wireframe {
                let ink = Vec4::new(0.0, 0.05, 0.1, 0.7);
                model.render_wireframe(&camera, Transform::IDENTITY, ink)?;
            }
        }
    }
    Ok(())
}

/// A model on its way. Frames go on meanwhile.
struct Loading {
    name: String,
    task: Task<Result<Model>>,
    progress: Progress,
}

impl Loading {
    fn start(app: &App, file: &Path) -> Self {
        let name = file.file_name().unwrap_or_default().display().to_string();
        app.set_title(format!("Loading {name}…"));
        let options = LoadOptions::default();
        let progress = options.progress.clone();
        let task = app.spawn(Model::load_with(&app.gl(), &app.assets(), file, options));
        Self { name, task, progress }
    }

    fn fraction(&self) -> f32 {
        self.progress.fraction()
    }
}

fn frame_model(orbit: &mut OrbitControls, camera: &Camera, model: &Model) {
    orbit.frame(model.bounds());
    let positions = model.parts().iter().flat_map(|part| &part.geometry.positions);
    orbit.close_in(camera, positions.copied());
}

fn describe(name: &str, model: &Model) -> String {
    let triangles: usize = model.parts().iter().map(|part| part.geometry.triangles().count()).sum();
    let note = match model.warnings() {
        [] => "W wireframe, N normals, or drop a file".into(),
        [first, ..] => first.message.clone(),
    };
    format!("{name}: {triangles} triangles – {note}")
}
