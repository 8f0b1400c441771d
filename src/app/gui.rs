//! `Gui`, which connects egui to a program's window.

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

/// Sliders, buttons and text fields from [`egui`], drawn over a program's picture.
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
    /// Creates the controls of the window of `app`.
    pub fn new(app: &App) -> Self {
        let canvas = Canvas::new(&app.gl());
        // In a browser these shortcuts already zoom the page.
        canvas.context().options_mut(|options| options.zoom_with_keyboard = false);
        // egui can ask for a frame from any thread. `apply` handles requests that have a delay.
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

    /// Like [`show`](Self::show), with `contents` in a small window that the user can move and
    /// collapse.
    pub fn window<R>(
        &mut self,
        frame: &Frame,
        title: &str,
        mut contents: impl FnMut(&mut Ui) -> R,
    ) -> Result<()> {
        self.show(frame, |ui| egui::Window::new(title).auto_sized().show(ui, &mut contents))
    }

    /// Runs `contents` with a `Ui` that covers the window, and paints the result. Call it after
    /// drawing the scene. It fails if it is called twice in one frame.
    ///
    /// egui may call `contents` more than once to settle its layout; only one call gets the input.
    pub fn show<R>(&mut self, frame: &Frame, mut contents: impl FnMut(&mut Ui) -> R) -> Result<()> {
        if self.last_frame == Some(frame.index()) {
            fail!(
                Draw,
                "The Gui was shown twice in one frame; call `show` once, and put each \
                 `egui::Window` or panel inside it."
            );
        }
        self.last_frame = Some(frame.index());
        let zoom = self.context().zoom_factor();
        let input = self.translator.translate(frame.input(), zoom);
        let requests = with_whole_viewport(&self.gl, || {
            self.canvas.run(input, frame.time().into(), frame.scale(), &mut |ui| drop(contents(ui)))
        })?;
        self.apply(requests);
        Ok(())
    }

    /// Makes `texture` available to `ui.image`. See [`Canvas::add_texture`].
    pub fn add_texture(&mut self, texture: &Texture) -> SizedTexture {
        self.canvas.add_texture(texture)
    }

    /// Releases a texture from [`add_texture`](Self::add_texture).
    pub fn remove_texture(&mut self, texture: SizedTexture) {
        self.canvas.remove_texture(texture);
    }

    /// Does what egui has asked of the window.
    fn apply(&mut self, Requests { platform, claim, repaint_delay }: Requests) {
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

/// Calls `draw` with a viewport that covers the target. The scene may use a smaller one, for
/// example beside a panel.
fn with_whole_viewport<T>(gl: &Context, draw: impl FnOnce() -> T) -> T {
    let viewport = gl.viewport();
    let (width, height) = gl.size();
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
