//! `Gui`: joins egui to a program's window.

use std::fmt;
use std::time::Duration;

use egui::load::SizedTexture;
use egui::{CursorIcon, OutputCommand, Ui};

use super::cursor::CursorShape;
use super::frame::Frame;
use super::handle::App;
use super::window::Window;
use crate::error::{Result, fail};
use crate::gpu::{Context, Rect, Texture};
use crate::overlay::ui::{Canvas, EventTranslator, Requests, to_area};

/// Sliders, buttons and text fields from [`egui`], over the picture of a [`run`](crate::run) program.
///
/// The pointer and keys that the controls use are left out of [`Frame::input`].
///
/// ```
/// use mini3d::prelude::*;
///
/// async fn shade(mut app: App) -> Result<()> {
///     let mut gui = Gui::new(&app);
///     let mut grey = 0.5;
///     while let Some(frame) = app.next_frame().await {
///         app.gl().clear(Vec3::splat(grey).extend(1.0));
///         gui.window(&frame, "Settings", |ui| ui.add(egui::Slider::new(&mut grey, 0.0..=1.0)))?;
///     }
///     Ok(())
/// }
/// ```
#[doc(alias("dat.gui", "lil-gui", "imgui", "slider"))]
pub struct Gui {
    gl: Context,
    window: Window,
    canvas: Canvas,
    translator: EventTranslator,
    cursor: CursorIcon,
    last_frame: Option<u64>,
}

impl Gui {
    /// Controls for the window of `app`.
    pub fn new(app: &App) -> Self {
        let canvas = Canvas::new(&app.gl());
        // In a browser these shortcuts already zoom the page.
        canvas.context().options_mut(|options| options.zoom_with_keyboard = false);
        // For requests from other threads. `answer` passes on those that have a delay.
        let redraw = app.redraw_handle();
        canvas.context().set_request_repaint_callback(move |request| {
            if request.delay.is_zero() {
                redraw.request_redraw();
            }
        });
        Self {
            gl: app.gl(),
            window: app.window(),
            canvas,
            translator: EventTranslator::default(),
            cursor: CursorIcon::Default,
            last_frame: None,
        }
    }

    /// egui's context, for its style, fonts and images.
    pub fn context(&self) -> &egui::Context {
        self.canvas.context()
    }

    /// [`show`](Self::show) with `contents` in one small window, which the user can move and fold.
    pub fn window<R>(
        &mut self,
        frame: &Frame,
        title: &str,
        mut contents: impl FnMut(&mut Ui) -> R,
    ) -> Result<()> {
        self.show(frame, |ui| egui::Window::new(title).auto_sized().show(ui, &mut contents))
    }

    /// Runs `contents` with a `Ui` that covers the window, and paints the result. Call it once a
    /// frame, after drawing the scene.
    ///
    /// egui may call `contents` more than once to settle its layout; only one call gets the input.
    pub fn show<R>(&mut self, frame: &Frame, mut contents: impl FnMut(&mut Ui) -> R) -> Result<()> {
        if self.last_frame.replace(frame.index()) == Some(frame.index()) {
            fail!(
                Draw,
                "The Gui was shown twice in one frame; call `show` once, and put each \
                 `egui::Window` or panel inside it."
            );
        }
        let zoom = self.context().zoom_factor();
        let input = self.translator.translate(frame.input(), zoom);
        let requests = with_whole_viewport(&self.gl, || {
            self.canvas.run(input, frame.time().into(), frame.scale(), &mut |ui| drop(contents(ui)))
        })?;
        self.answer(requests);
        Ok(())
    }

    /// See [`Canvas::add_texture`].
    pub fn add_texture(&mut self, texture: &Texture) -> SizedTexture {
        self.canvas.add_texture(texture)
    }

    /// Lets go of a texture from [`add_texture`](Self::add_texture).
    pub fn remove_texture(&mut self, texture: SizedTexture) {
        self.canvas.remove_texture(texture);
    }

    fn answer(&mut self, Requests { platform, claim, repaint_delay }: Requests) {
        self.window.claim(claim);
        let zoom = self.context().zoom_factor();
        self.window.set_text_input(platform.ime.map(|ime| to_area(ime.cursor_rect, zoom)));
        // Only on a change, so that the program can choose the cursor over its scene.
        if self.cursor != platform.cursor_icon {
            self.cursor = platform.cursor_icon;
            self.window.set_cursor(cursor_shape(self.cursor));
        }
        for command in platform.commands {
            if let OutputCommand::CopyText(text) = command {
                self.window.set_clipboard(&text);
            }
        }
        if self.translator.has_backlog() {
            self.window.request_redraw_after(Duration::ZERO);
        } else if repaint_delay < Duration::MAX {
            self.window.request_redraw_after(repaint_delay);
        }
    }
}

impl fmt::Debug for Gui {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gui").finish_non_exhaustive()
    }
}

/// The scene may have been drawn in a part of the window, such as beside a panel.
fn with_whole_viewport<T>(gl: &Context, draw: impl FnOnce() -> T) -> T {
    let (viewport, (width, height)) = (gl.viewport(), gl.size());
    if viewport == Rect::new(0, 0, width, height) {
        return draw();
    }
    gl.set_viewport(None);
    let result = draw();
    gl.set_viewport(Some(viewport));
    result
}

fn cursor_shape(icon: CursorIcon) -> CursorShape {
    match icon {
        CursorIcon::Default => CursorShape::Default,
        CursorIcon::None => CursorShape::Hidden,
        CursorIcon::ContextMenu => CursorShape::ContextMenu,
        CursorIcon::Help => CursorShape::Help,
        CursorIcon::PointingHand => CursorShape::Pointer,
        CursorIcon::Progress => CursorShape::Progress,
        CursorIcon::Wait => CursorShape::Wait,
        CursorIcon::Cell => CursorShape::Cell,
        CursorIcon::Crosshair => CursorShape::Crosshair,
        CursorIcon::Text => CursorShape::Text,
        CursorIcon::VerticalText => CursorShape::VerticalText,
        CursorIcon::Alias => CursorShape::Alias,
        CursorIcon::Copy => CursorShape::Copy,
        CursorIcon::Move => CursorShape::Move,
        CursorIcon::NoDrop => CursorShape::NoDrop,
        CursorIcon::NotAllowed => CursorShape::NotAllowed,
        CursorIcon::Grab => CursorShape::Grab,
        CursorIcon::Grabbing => CursorShape::Grabbing,
        CursorIcon::AllScroll => CursorShape::AllScroll,
        CursorIcon::ResizeHorizontal => CursorShape::EwResize,
        CursorIcon::ResizeNeSw => CursorShape::NeswResize,
        CursorIcon::ResizeNwSe => CursorShape::NwseResize,
        CursorIcon::ResizeVertical => CursorShape::NsResize,
        CursorIcon::ResizeEast => CursorShape::EResize,
        CursorIcon::ResizeSouthEast => CursorShape::SeResize,
        CursorIcon::ResizeSouth => CursorShape::SResize,
        CursorIcon::ResizeSouthWest => CursorShape::SwResize,
        CursorIcon::ResizeWest => CursorShape::WResize,
        CursorIcon::ResizeNorthWest => CursorShape::NwResize,
        CursorIcon::ResizeNorth => CursorShape::NResize,
        CursorIcon::ResizeNorthEast => CursorShape::NeResize,
        CursorIcon::ResizeColumn => CursorShape::ColResize,
        CursorIcon::ResizeRow => CursorShape::RowResize,
        CursorIcon::ZoomIn => CursorShape::ZoomIn,
        CursorIcon::ZoomOut => CursorShape::ZoomOut,
    }
}
