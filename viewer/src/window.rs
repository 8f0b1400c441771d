//! The viewer's window, and its frame loop.

use std::path::PathBuf;

use mini3d::prelude::*;
use mini3d::{Grid, ThumbnailOptions};

use crate::files::{self, COMPANIONS, IMAGES, MODELS, PANORAMAS, SURVEYS};
use crate::loader::{Loaded, Loader};
use crate::panel::{Panel, Request};
use crate::settings::{Settings, Up};
use crate::stage::Stage;

/// Shows the first of `paths`, and returns when the window is closed.
pub fn open(paths: Vec<PathBuf>, panorama: Option<PathBuf>, up: Up) -> Result<()> {
    let config =
        Config { size: (1100, 720), redraw: Redraw::OnDemand, ..Config::new("mini3d-view") };
    mini3d::run(config, async move |mut app| {
        let mut viewer = Viewer::new(&app, up);
        if let Some(path) = panorama {
            viewer.loader.load_panorama(&app, &path);
        }
        if let Some(first) = paths.first() {
            viewer.loader.load_subject(&app, first);
        }
        viewer.loader.choices = paths;
        while let Some(frame) = app.next_frame().await {
            viewer.update(&app, &frame);
            viewer.draw(&app, &frame)?;
            viewer.show_panel(&app, &frame)?;
        }
        Ok(())
    })
}

struct Viewer {
    loader: Loader,
    stage: Option<Stage>,
    settings: Settings,
    camera: Camera,
    orbit: OrbitControls,
    overlay: Overlay,
    gui: Gui,
}

impl Viewer {
    fn new(app: &App, up: Up) -> Self {
        Self {
            loader: Loader::default(),
            stage: None,
            settings: Settings { up, ..Default::default() },
            camera: Camera::default(),
            orbit: OrbitControls::default(),
            overlay: Overlay::new(&app.gl()),
            gui: Gui::new(app),
        }
    }

    fn update(&mut self, app: &App, frame: &Frame) {
        let input = frame.input();
        self.camera.set_size(frame.size());
        self.loader.open(app, &input.dropped_files);
        for (path, loaded) in self.loader.take_finished() {
            match loaded {
                Loaded::Panorama(panorama) => self.settings.set_panorama(panorama),
                Loaded::Subject(subject) => {
                    app.set_title(format!("{} – mini3d-view", files::name(&path)));
                    self.stage = Some(Stage::new(path, subject));
                    self.reset_camera();
                }
            }
        }

        self.settings.wireframe ^= input.key_pressed(Key::W);
        self.settings.normals ^= input.key_pressed(Key::N);
        if input.key_pressed(Key::R) {
            self.reset_camera();
        }
        let mut is_changing = self.orbit.update(&mut self.camera, input, frame.delta());
        if let Some(stage) = &mut self.stage {
            stage.player.playing ^= input.key_pressed(Key::Space);
            is_changing |= stage.advance(frame.delta());
        }
        if is_changing || self.loader.current().is_some() {
            app.request_redraw();
        }
    }

    fn reset_camera(&mut self) {
        let Some(Stage { subject, .. }) = &self.stage else { return };
        let bounds = subject.bounds(self.settings.up);
        self.orbit = OrbitControls { pitch: subject.pitch(), ..OrbitControls::new(bounds) };
        self.orbit.close_in(&self.camera, subject.outline(self.settings.up));
        // The near and far planes leave room for the grid, and for animations to move about.
        let room = Vec3::splat(2.0 * bounds.radius());
        self.orbit.bounds = Bounds { min: bounds.min - room, max: bounds.max + room };
    }

    fn draw(&mut self, app: &App, frame: &Frame) -> Result<()> {
        let gl = app.gl();
        gl.clear(ThumbnailOptions::default().background);
        if self.settings.shows_sky {
            self.settings.light().render_sky(&gl, &self.camera)?;
        }
        let Some(stage) = &mut self.stage else { return Ok(()) };
        // A model that this device cannot draw does not end the program.
        if let Err(error) = stage.render(&gl, &self.camera, &self.settings) {
            self.loader.error = Some(error.to_string());
        }
        let bounds = stage.subject.bounds(self.settings.up);
        if self.settings.grid {
            let center = bounds.center().with_y(bounds.min.y);
            let size = 3.0 * bounds.radius();
            let stroke = Stroke::new(vec4(1.0, 1.0, 1.0, 0.25), 1.0);
            self.overlay.grid(Grid { center, size, stroke, ..Default::default() });
            let corner = center - vec3(size, 0.0, size) / 2.0;
            let file_axes = Mat4::from_translation(corner) * self.settings.up.matrix();
            self.overlay.axes(file_axes, size / 5.0);
        }
        self.overlay.render(&self.camera, frame.scale())
    }

    fn show_panel(&mut self, app: &App, frame: &Frame) -> Result<()> {
        let mut panel = Panel {
            loader: &self.loader,
            stage: self.stage.as_mut(),
            settings: &mut self.settings,
            request: None,
        };
        self.gui.show(frame, |ui| panel.show(ui))?;
        match panel.request {
            Some(Request::PickFiles) => {
                let kinds = [&MODELS[..], &IMAGES, &SURVEYS, &COMPANIONS, &PANORAMAS];
                app.window().pick_files(&kinds.concat());
            }
            Some(Request::PickFolder) => app.window().pick_folder(),
            Some(Request::Load(path)) => self.loader.load_subject(app, &path),
            Some(Request::ResetCamera) => self.reset_camera(),
            None => {}
        }
        Ok(())
    }
}
