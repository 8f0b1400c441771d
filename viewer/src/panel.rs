//! The panel of controls, and the status line that shows progress and errors.

use std::path::PathBuf;

use mini3d::Clip;
use mini3d::egui::{Align2, CollapsingHeader, ComboBox, ProgressBar, ScrollArea, Slider, Ui};
use mini3d::prelude::*;

use crate::files;
use crate::loader::Loader;
use crate::settings::{Lighting, Settings, Up};
use crate::stage::{Player, Stage};
use crate::subject::Subject;

const WIDTH: f32 = 230.0;
const MARGIN: f32 = 8.0;
/// The height that is left for the panel's title bar, its margins and the status line.
const RESERVED_HEIGHT: f32 = 110.0;
/// In a narrower window the panel would hide the model, so it starts collapsed.
const MIN_WIDTH_TO_START_OPEN: f32 = 700.0;

/// What the user asked for that the panel cannot do itself.
pub enum Request {
    PickFiles,
    PickFolder,
    Load(PathBuf),
    ResetCamera,
}

pub struct Panel<'a> {
    pub loader: &'a Loader,
    pub stage: Option<&'a mut Stage>,
    pub settings: &'a mut Settings,
    pub request: Option<Request>,
}

impl Panel<'_> {
    pub fn show(&mut self, ui: &mut Ui) {
        let screen = ui.max_rect().size();
        let title = self.stage.as_ref().map_or("Viewer".into(), |stage| files::name(&stage.path));
        egui::Window::new(title)
            .id(egui::Id::unique("panel"))
            .default_pos([MARGIN, MARGIN])
            .default_open(screen.x >= MIN_WIDTH_TO_START_OPEN)
            .default_size([WIDTH, screen.y - 4.0 * MARGIN])
            .resizable(false)
            .show(ui, |ui| {
                ui.set_width(WIDTH);
                let height = screen.y - RESERVED_HEIGHT;
                ScrollArea::vertical().max_height(height).show(ui, |ui| self.sections(ui));
            });
        self.status(ui, screen.x);
    }

    fn sections(&mut self, ui: &mut Ui) {
        self.files(ui);
        section(ui, "View", true, |ui| self.view(ui));
        section(ui, "Environment", false, |ui| environment(ui, self.settings));
        let Some(Stage { path, subject, shown_parts, player }) = &mut self.stage else {
            return;
        };
        match subject {
            Subject::Model(model) => {
                if !model.clips().is_empty() {
                    section(ui, "Animation", true, |ui| animation(ui, model.clips(), player));
                }
                section(ui, "Parts", false, |ui| parts(ui, model, shown_parts));
                section(ui, "Statistics", true, |ui| table(ui, &model_statistics(model)));
            }
            Subject::Terrain(terrain) => {
                section(ui, "Statistics", true, |ui| table(ui, &map_statistics(terrain.map())));
            }
        }
        if !subject.warnings().is_empty() {
            section(ui, "Warnings", true, |ui| {
                for warning in subject.warnings() {
                    ui.colored_label(ui.visuals().warn_fg_color, files::shorten(warning, path));
                }
            });
        }
    }

    fn files(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            if ui.button("Open files…").clicked() {
                self.request = Some(Request::PickFiles);
            }
            if ui.button("Open folder…").clicked() {
                self.request = Some(Request::PickFolder);
            }
        });
        let choices = &self.loader.choices;
        if choices.len() > 1 {
            let shown = self.stage.as_ref().map(|stage| &stage.path);
            let summary = format!("{} files", choices.len());
            ComboBox::from_id_salt("file").selected_text(summary).show_ui(ui, |ui| {
                for path in choices {
                    if ui.selectable_label(shown == Some(path), files::name(path)).clicked() {
                        self.request = Some(Request::Load(path.clone()));
                    }
                }
            });
        }
    }

    fn view(&mut self, ui: &mut Ui) {
        let settings = &mut *self.settings;
        let is_terrain = matches!(self.stage, Some(Stage { subject: Subject::Terrain(_), .. }));
        ui.horizontal(|ui| {
            ui.checkbox(&mut settings.wireframe, "Wireframe");
            ui.add_enabled(!is_terrain, egui::Checkbox::new(&mut settings.normals, "Normals"));
            ui.checkbox(&mut settings.grid, "Grid");
        });
        ui.horizontal(|ui| {
            let mut resets_camera = ui.button("Reset camera").clicked();
            if !is_terrain {
                ui.label("Up:");
                for up in [Up::X, Up::Y, Up::Z] {
                    resets_camera |=
                        ui.selectable_value(&mut settings.up, up, format!("{up:?}")).changed();
                }
            }
            if resets_camera {
                self.request = Some(Request::ResetCamera);
            }
        });
    }

    /// This is a window of its own, so that it shows while the panel is collapsed.
    fn status(&self, ui: &mut Ui, screen_width: f32) {
        let (loading, error) = (self.loader.current(), &self.loader.error);
        if loading.is_none() && error.is_none() && self.stage.is_some() {
            return;
        }
        egui::Window::new("Status")
            .title_bar(false)
            .auto_sized()
            .anchor(Align2::CENTER_BOTTOM, [0.0, -MARGIN])
            .show(ui, |ui| {
                ui.set_width((screen_width - 4.0 * MARGIN).clamp(1.0, 480.0));
                if let Some(loading) = loading {
                    let text = format!("Loading {}", files::name(&loading.path));
                    ui.add(ProgressBar::new(loading.progress.fraction()).text(text));
                } else if let Some(error) = error {
                    ui.colored_label(egui::Color32::LIGHT_RED, error);
                } else {
                    ui.label("Drop a model, a folder or a height map here.");
                }
            });
    }
}

fn section(ui: &mut Ui, title: &str, open: bool, contents: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(title).default_open(open).show_unindented(ui, contents);
}

fn environment(ui: &mut Ui, settings: &mut Settings) {
    ui.horizontal(|ui| {
        ui.selectable_value(&mut settings.lighting, Lighting::Studio, "Studio");
        ui.selectable_value(&mut settings.lighting, Lighting::Daylight, "Daylight");
        if settings.panorama.is_some() {
            ui.selectable_value(&mut settings.lighting, Lighting::Panorama, "Panorama");
        }
    });
    ui.checkbox(&mut settings.shows_sky, "Show it behind the model");
    ui.add(Slider::new(&mut settings.exposure, 0.125..=8.0).logarithmic(true).text("Exposure"));
    ui.weak("Open an .hdr file to light with a panorama.");
}

fn animation(ui: &mut Ui, clips: &[Clip], player: &mut Player) {
    let name = |clip: Option<usize>| match clip {
        Some(index) => name_or_number(&clips[index].name, "Clip", index),
        None => "Rest pose".into(),
    };
    ComboBox::from_id_salt("clip").selected_text(name(player.clip)).truncate().show_ui(ui, |ui| {
        for clip in [None].into_iter().chain((0..clips.len()).map(Some)) {
            if ui.selectable_value(&mut player.clip, clip, name(clip)).changed() {
                player.time = 0.0;
            }
        }
    });
    let Some(clip) = player.clip else { return };
    ui.horizontal(|ui| {
        ui.checkbox(&mut player.playing, "Play");
        // A slider rounds the value that it is given, which would disturb the playing clip.
        let mut time = player.time;
        let scrubber = Slider::new(&mut time, 0.0..=clips[clip].duration())
            .clamping(egui::SliderClamping::Edits)
            .fixed_decimals(2)
            .suffix(" s");
        if ui.add(scrubber).changed() {
            player.time = time;
            player.playing = false;
        }
    });
}

fn parts(ui: &mut Ui, model: &mut Model, shown: &mut [bool]) {
    let mut changed = false;
    ui.horizontal(|ui| {
        for (text, show) in [("Show all", true), ("Hide all", false)] {
            if ui.button(text).clicked() {
                shown.fill(show);
                changed = true;
            }
        }
    });
    let row_height = ui.spacing().interact_size.y;
    let list = ScrollArea::both().id_salt("parts").max_height(180.0).auto_shrink([false, true]);
    list.show_rows(ui, row_height, shown.len(), |ui, rows| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for index in rows {
            let part = &model.parts()[index];
            let mut name = name_or_number(&part.name, "Part", index);
            let material = part.material.and_then(|index| model.materials().get(index));
            if let Some(material) = material.filter(|material| !material.name.is_empty()) {
                name += &format!(" ({})", material.name);
            }
            changed |= ui.checkbox(&mut shown[index], name).changed();
        }
    });
    if changed {
        let mut flags = shown.iter();
        model.show_parts(|_| flags.next() == Some(&true));
    }
}

fn name_or_number(name: &str, kind: &str, index: usize) -> String {
    if name.is_empty() { format!("{kind} {}", index + 1) } else { name.into() }
}

fn table(ui: &mut Ui, rows: &[(&str, String)]) {
    egui::Grid::new("statistics").num_columns(2).show(ui, |ui| {
        for (name, value) in rows {
            ui.label(*name);
            ui.add(egui::Label::new(value).wrap());
            ui.end_row();
        }
    });
}

fn model_statistics(model: &Model) -> Vec<(&'static str, String)> {
    let vertices: usize = model.parts().iter().map(|part| part.geometry.positions.len()).sum();
    vec![
        ("Triangles", model.data().triangle_count().to_string()),
        ("Vertices", vertices.to_string()),
        ("Parts", model.parts().len().to_string()),
        ("Materials", model.materials().len().to_string()),
        ("Images", model.data().images.len().to_string()),
        ("Size", model.bounds().size().to_array().map(rounded).join(" × ")),
    ]
}

fn map_statistics(map: &HeightMap) -> Vec<(&'static str, String)> {
    let (columns, rows) = map.size();
    let (lowest, highest) = map.range().into_inner();
    vec![
        ("Samples", format!("{columns} × {rows}")),
        ("Heights", format!("{} to {}", rounded(lowest), rounded(highest))),
        ("Voids", map.voids().to_string()),
    ]
}

/// To four significant digits.
fn rounded(value: f32) -> String {
    format!("{value:.3e}").parse().unwrap_or(value).to_string()
}
