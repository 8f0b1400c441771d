//! A program with controls at fixed places, for `xtask/tests/gui.rs`.
//!
//! Its title has, as `name=value;` pairs, the controls' values and what has reached the scene.

use mini3d::egui::{Color32, Rect, Slider, TextEdit, pos2};
use mini3d::prelude::*;

fn main() -> Result<()> {
    let config = Config { size: (320, 240), redraw: Redraw::OnDemand, ..Config::new("gui") };
    mini3d::run(config, report)
}

async fn report(mut app: App) -> Result<()> {
    let mut gui = Gui::new(&app);
    let mut level = 0;
    let mut name = String::new();
    let mut hidden = false;
    // The input that has reached the scene.
    let mut drag = Vec2::ZERO;
    let mut wheel = 0.0;
    let mut typed = String::new();
    let row = |y: f32| Rect::from_min_max(pos2(10.0, y), pos2(110.0, y + 20.0));

    while let Some(frame) = app.next_frame().await {
        let input = frame.input();
        drag += input.drag;
        wheel += input.wheel.y;
        typed += &input.text;
        if input.key_pressed(Key::H) {
            hidden = !hidden;
        }

        app.gl().clear(vec4(0.0, 1.0, 0.0, 1.0));
        let mut editing = false;
        if !hidden {
            gui.show(&frame, |ui| {
                egui::Panel::left("panel").exact_size(120.0).resizable(false).show(ui, |ui| {
                    ui.put(row(10.0), Slider::new(&mut level, 0..=4).show_value(false));
                    editing = ui.put(row(50.0), TextEdit::singleline(&mut name)).has_focus();
                    ui.painter().rect_filled(row(100.0), 0.0, Color32::RED);
                });
                egui::Window::new("Window").fixed_pos([200.0, 150.0]).auto_sized().show(ui, |ui| {
                    ui.label("A label");
                });
            })?;
        }
        let frames = frame.index();
        app.set_title(format!(
            "level={level};name={name};editing={editing};hidden={hidden};drag={},{};\
             wheeled={};typed={typed};frames={frames}",
            drag.x,
            drag.y,
            wheel != 0.0,
        ));
    }
    Ok(())
}
