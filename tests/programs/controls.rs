//! The probe's programs that use the window's controls, dropped files and other threads.

use std::path::PathBuf;
use std::time::Duration;

use mini3d::prelude::*;
use mini3d::{Area, Claim, CursorShape, InputEvent};

use crate::GREEN;

/// Does something to the window for each of a few keys, and keeps its state in the title.
pub async fn controls(mut app: App) -> Result<()> {
    let window = app.window();
    let mut total = Input::default();
    let mut clicks = Vec::new();
    let mut shortcuts = String::new();
    let mut has_panel = false;
    let mut field: Option<TextField> = None;

    while let Some(frame) = app.next_frame().await {
        let input = frame.input();
        if let Some(field) = &mut field {
            field.edit(&input.all_events);
        }
        if field.as_ref().is_some_and(|field| field.is_done) {
            field = None;
        }
        for key in &input.keys_pressed {
            match key {
                Key::L => window.set_pointer_lock(true),
                Key::F => window.set_fullscreen(!window.is_fullscreen()),
                Key::H => window.set_cursor(CursorShape::Crosshair),
                Key::D => window.request_redraw_after(Duration::from_secs(2)),
                Key::P => window.pick_files(&["obj", ".mtl"]),
                Key::U => has_panel = !has_panel,
                Key::T => field = Some(TextField::default()),
                _ => {}
            }
        }
        let corner = Area { min: Vec2::ZERO, max: Vec2::splat(100.0) };
        if has_panel || field.is_some() {
            window.claim(Claim { areas: vec![corner], keys: field.is_some() });
        }
        if field.is_some() {
            window.set_text_input(Some(corner));
        }

        if input.pointer_locked {
            total.motion += input.motion;
        }
        total.drag += input.drag;
        total.wheel += input.wheel;
        total.keys_repeated.extend(&input.keys_repeated);
        total.keys_repeated.dedup();
        clicks.extend(input.clicked(Button::Left).map(|at| at.to_array()));
        shortcuts.extend(input.events.iter().filter_map(InputEvent::shortcut));

        app.gl().clear(GREEN);
        let pairs = [
            ("frames", (frame.index() + 1).to_string()),
            ("locked", input.pointer_locked.to_string()),
            ("full", window.is_fullscreen().to_string()),
            ("motion", format!("{:.0}", total.motion)),
            ("drag", format!("{:.0}", total.drag)),
            ("wheel", format!("{:.2}", total.wheel.y)),
            ("clicks", format!("{clicks:.0?}")),
            ("held", format!("{:?}", input.keys_down)),
            ("typing", String::from_iter(&input.characters_down)),
            ("repeated", format!("{:?}", total.keys_repeated)),
            ("shortcuts", shortcuts.clone()),
            ("panel", has_panel.to_string()),
            ("field", field.as_ref().map_or("none".into(), TextField::shown)),
        ];
        app.set_title(pairs.map(|(name, value)| format!("{name}={value};")).concat());
    }
    Ok(())
}

/// A minimal text field. Enter closes it.
#[derive(Default)]
struct TextField {
    text: String,
    composition: String,
    is_done: bool,
}

impl TextField {
    fn edit(&mut self, events: &[InputEvent]) {
        for event in events {
            match event {
                InputEvent::Text(text) | InputEvent::Paste(text) => self.text += text,
                InputEvent::Composition(text) => self.composition.clone_from(text),
                InputEvent::Key { key: Key::Backspace, down: true, .. } => _ = self.text.pop(),
                InputEvent::Key { key: Key::Enter, down: true, .. } => self.is_done = true,
                _ => {}
            }
        }
    }

    fn shown(&self) -> String {
        format!("{}|{}", self.text, self.composition)
    }
}

/// Names each drop's files, and reads a file beside the latest OBJ file, as a model's loader does.
pub async fn read_drops(mut app: App) -> Result<()> {
    let mut model: Option<PathBuf> = None;
    app.set_title("names=;");
    while let Some(frame) = app.next_frame().await {
        let input = frame.input();
        if input.key_pressed(Key::P) {
            app.window().pick_files(&["obj", ".mtl"]);
        }
        if input.key_pressed(Key::O) {
            app.window().pick_folder();
        }
        let files = &input.dropped_files;
        if files.is_empty() {
            continue;
        }
        let is_model = |path: &&PathBuf| path.extension().is_some_and(|end| end == "obj");
        model = files.iter().find(is_model).cloned().or(model);
        let mut map = "missing".into();
        if let Some(model) = &model
            && let Ok(bytes) = app.load(model.with_file_name("maps/Häuschen.txt")).await
        {
            map = String::from_utf8_lossy(&bytes).into_owned();
        }
        let names = files.iter().filter_map(|path| path.file_name()?.to_str());
        app.set_title(format!("names={};map={map};", Vec::from_iter(names).join(",")));
    }
    Ok(())
}

/// Counts its frames, which only another thread or a page's `<input id="slider">` asks for.
pub async fn wait_for_wakes(mut app: App) -> Result<()> {
    let redraw = app.redraw_handle();
    #[cfg(not(target_arch = "wasm32"))]
    std::thread::spawn(move || {
        for _ in std::io::stdin().lines() {
            redraw.request_redraw();
        }
    });
    #[cfg(target_arch = "wasm32")]
    let _listener = {
        let document = web_sys::window().and_then(|window| window.document());
        let slider =
            document.and_then(|page| page.get_element_by_id("slider")).ok_or("no slider")?;
        gloo_events::EventListener::new(&slider, "input", move |_| redraw.request_redraw())
    };
    while let Some(frame) = app.next_frame().await {
        app.set_title(format!("frames={};", frame.index() + 1));
    }
    Ok(())
}

/// Awaits for ever in its second frame.
pub async fn get_stuck(mut app: App) -> Result<()> {
    app.next_frame().await;
    app.gl().clear(GREEN);
    app.request_redraw();
    app.next_frame().await;
    app.set_title("stuck=true;");
    std::future::pending().await
}

/// Takes longer after its loop than a program that is stuck is given.
pub async fn save_slowly(mut app: App) -> Result<()> {
    while app.next_frame().await.is_some() {
        app.gl().clear(GREEN);
    }
    background(|| std::thread::sleep(Duration::from_secs(1))).await;
    println!("saved");
    Ok(())
}
