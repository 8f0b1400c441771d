//! A desktop window.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use glam::Vec2;
use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::dpi::{LogicalPosition, LogicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::window::{CursorGrabMode, CursorIcon, Fullscreen, Window};

use super::files;
use crate::app::config::Config;
use crate::app::cursor::CursorShape;
use crate::app::shared::Shared;
use crate::error::Result;
use crate::gpu::Context;
use crate::input::Area;
use crate::platform::{Driver, Surface};

pub(in crate::app) struct NativeWindow {
    surface: Rc<Surface<Window>>,
    shared: Rc<Shared>,
    /// The size at which the surface was last shown.
    shown_size: Cell<(u32, u32)>,
    transparent: bool,
    vsync: bool,
    cursor: Cell<CursorShape>,
    /// The system refused a pointer lock, which is tried again at the next click.
    pub lock_pending: Cell<bool>,
    pub text_caret: Cell<Option<Area>>,
    /// The deadline of `request_redraw_after`.
    pub redraw_at: Cell<Option<Instant>>,
    /// Whether a file picker is open.
    is_picking: Rc<Cell<bool>>,
    #[cfg(feature = "egui")]
    clipboard: super::clipboard::Clipboard,
}

impl NativeWindow {
    pub fn open(
        event_loop: &ActiveEventLoop,
        config: &Config,
        shared: &Rc<Shared>,
    ) -> Result<(Self, Driver)> {
        let attributes = Window::default_attributes()
            .with_title(printable(&config.title))
            .with_inner_size(LogicalSize::<u32>::from(config.size))
            .with_transparent(config.transparent);
        let surface = Rc::new(Surface::open(event_loop, attributes)?);
        let driver = surface.driver()?;
        surface.set_vsync(config.vsync);
        let window = Self {
            surface,
            shared: shared.clone(),
            shown_size: Cell::new((0, 0)),
            transparent: config.transparent,
            vsync: config.vsync,
            cursor: Cell::default(),
            lock_pending: Cell::new(false),
            text_caret: Cell::new(None),
            redraw_at: Cell::new(None),
            is_picking: Rc::default(),
            #[cfg(feature = "egui")]
            clipboard: Default::default(),
        };
        Ok((window, driver))
    }

    pub fn winit(&self) -> &Window {
        &self.surface.window
    }

    /// Copies the screen of `gl` to the back buffer.
    pub fn copy_screen(&self, gl: &Context, size: (u32, u32)) -> Result<()> {
        let (width, height) = size;
        if self.shown_size.get() != size {
            self.shown_size.set(size);
            // Mesa keeps the back buffer that it already holds, at the old size, until a swap.
            self.surface.resize(size)?;
            gl.present(width, height, self.transparent)?;
            self.surface.swap_buffers()?;
        }
        gl.present(width, height, self.transparent)
    }

    pub fn swap_buffers(&self) -> Result<()> {
        if self.vsync {
            self.winit().pre_present_notify();
        }
        self.surface.swap_buffers()
    }

    pub fn is_minimized(&self) -> bool {
        // On X11 asking takes a round trip to the server, so a window with the focus skips it.
        !self.winit().has_focus() && self.winit().is_minimized() == Some(true)
    }

    pub fn set_title(&self, title: &str) {
        self.winit().set_title(&printable(title));
    }

    pub fn set_cursor(&self, shape: CursorShape) {
        if self.cursor.get() != shape {
            self.cursor.set(shape);
            let icon: CursorIcon = shape.css_name().parse().unwrap_or_default();
            self.winit().set_cursor(icon);
            self.update_cursor_visibility();
        }
    }

    fn update_cursor_visibility(&self) {
        let is_hidden = self.cursor.get() == CursorShape::Hidden || self.is_pointer_locked();
        self.winit().set_cursor_visible(!is_hidden);
    }

    pub fn is_pointer_locked(&self) -> bool {
        self.shared.input.borrow().is_pointer_locked()
    }

    pub fn set_pointer_lock(&self, wanted: bool) {
        self.lock_pending.set(false);
        if wanted == self.is_pointer_locked() {
            return;
        }
        let window = self.winit();
        if wanted {
            // X11 can only confine the cursor, and macOS can only lock it.
            let grab = |mode| window.set_cursor_grab(mode).is_ok();
            let is_grabbed = window.has_focus()
                && (grab(CursorGrabMode::Locked) || grab(CursorGrabMode::Confined));
            if !is_grabbed {
                self.lock_pending.set(true);
                return;
            }
        } else {
            _ = window.set_cursor_grab(CursorGrabMode::None);
        }
        self.shared.record_input().set_pointer_locked(wanted);
        self.update_cursor_visibility();
    }

    /// Records a movement of the mouse itself, which winit reports wherever the cursor is.
    pub fn record_raw_motion(&self, motion: Vec2) {
        if !self.is_pointer_locked() {
            return;
        }
        // During winit's kind of grab, an X server sends each movement twice.
        let handle = self.winit().window_handle().map(|handle| handle.as_raw());
        let is_x11 = matches!(handle, Ok(RawWindowHandle::Xlib(_) | RawWindowHandle::Xcb(_)));
        self.shared.record_input().move_locked_pointer(if is_x11 { motion / 2.0 } else { motion });
    }

    pub fn set_fullscreen(&self, fullscreen: bool) {
        if fullscreen != self.is_fullscreen() {
            self.winit().set_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)));
        }
    }

    pub fn is_fullscreen(&self) -> bool {
        self.winit().fullscreen().is_some()
    }

    pub fn set_text_input(&self, caret: Option<Area>) {
        let before = self.text_caret.replace(caret);
        if before.is_some() != caret.is_some() {
            self.winit().set_ime_allowed(caret.is_some());
        }
        if let Some(Area { min, max }) = caret
            && before != caret
        {
            let size = LogicalSize::new(max.x - min.x, max.y - min.y);
            self.winit().set_ime_cursor_area(LogicalPosition::new(min.x, min.y), size);
        }
    }

    pub fn end_text_input(&self) {
        self.set_text_input(None);
    }

    #[cfg(feature = "egui")]
    pub fn set_clipboard(&self, text: &str) {
        self.clipboard.set_text(text);
    }

    #[cfg(feature = "egui")]
    pub fn clipboard_text(&self) -> Option<String> {
        self.clipboard.text()
    }

    #[cfg(not(feature = "egui"))]
    pub fn clipboard_text(&self) -> Option<String> {
        None
    }

    pub fn request_redraw_after(&self, delay: Duration) {
        let wanted = Instant::now() + delay;
        let earliest = self.redraw_at.get().map_or(wanted, |other| other.min(wanted));
        self.redraw_at.set(Some(earliest));
    }

    pub fn pick_files(&self, extensions: &[&str]) {
        let Some(mut dialog) = self.new_dialog() else { return };
        if !extensions.is_empty() {
            // Linux's filters are case-sensitive, and cameras write extensions in capitals.
            let mut spellings = Vec::new();
            for &extension in extensions {
                spellings.push(extension.to_owned());
                spellings.push(extension.to_ascii_uppercase());
            }
            dialog = dialog.add_filter(extensions.join(", "), &spellings);
        }
        let choice = dialog.pick_files();
        let shared = self.shared.clone();
        self.finish_picking(async move {
            for file in choice.await.unwrap_or_default() {
                shared.record_input().drop_file(file.into());
            }
        });
    }

    pub fn pick_folder(&self) {
        let Some(dialog) = self.new_dialog() else { return };
        let choice = dialog.pick_folder();
        let shared = self.shared.clone();
        self.finish_picking(async move {
            if let Some(folder) = choice.await {
                files::deliver_folder(folder.into(), &shared).await;
            }
        });
    }

    /// `None` while another one is open.
    fn new_dialog(&self) -> Option<rfd::AsyncFileDialog> {
        if self.is_picking.get() {
            return None;
        }
        self.is_picking.set(true);
        self.set_pointer_lock(false);
        Some(rfd::AsyncFileDialog::new().set_parent(self.winit()))
    }

    /// Runs `delivery` as a task, and then allows another picker.
    fn finish_picking(&self, delivery: impl Future<Output = ()> + 'static) {
        let is_picking = self.is_picking.clone();
        self.shared.spawn(async move {
            delivery.await;
            is_picking.set(false);
        });
    }
}

/// winit panics on a title with a NUL, and Wayland drops a client whose message passes 4 kB.
fn printable(title: &str) -> String {
    const MAX_CHARACTERS: usize = 250;
    let control_to_space = |character: char| if character.is_control() { ' ' } else { character };
    title.chars().take(MAX_CHARACTERS).map(control_to_space).collect()
}
