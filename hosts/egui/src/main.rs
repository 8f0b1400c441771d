//! An egui program with a mini3d picture between its widgets. `cargo run` in this folder opens it.

use eframe::egui;
use mini3d_egui_host::{Settings, attach, detach, shape};

fn main() -> eframe::Result {
    let viewport = egui::ViewportBuilder::default().with_inner_size([900.0, 600.0]);
    eframe::run_native(
        "mini3d in egui",
        eframe::NativeOptions { viewport, ..Default::default() },
        Box::new(|creation| {
            let loader = creation.get_proc_address.as_deref().ok_or("eframe is not using GL")?;
            // SAFETY: eframe has its context current now, while it paints, and in `on_exit`.
            unsafe { attach(loader, Default::default()) }?;
            Ok(Box::new(Host::default()))
        }),
    )
}

#[derive(Default)]
struct Host {
    settings: Settings,
}

impl eframe::App for Host {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let settings = &mut self.settings;
        egui::Panel::left("settings").show(ui, |ui| {
            ui.heading("mini3d in egui");
            ui.add(egui::Slider::new(&mut settings.moons, 0..=40).text("Moons"));
            ui.horizontal(|ui| {
                ui.color_edit_button_rgb(&mut settings.light);
                ui.label("Light");
            });
        });
        egui::CentralPanel::default().show(ui, |ui| {
            let (rect, response) = ui.allocate_exact_size(ui.available_size(), egui::Sense::drag());
            settings.angle += response.drag_delta().x * 0.01;
            ui.painter().add(shape(rect, *settings));
        });
        egui::Window::new("On top").default_pos([260.0, 40.0]).show(ui, |ui| {
            ui.label("Drag the picture to turn it.");
        });
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        if let Err(error) = detach() {
            eprintln!("{error}");
        }
    }
}
