//! What a program can ask of its window or canvas.

use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use super::cursor::CursorShape;
use super::os::window::NativeWindow;
use super::shared::Shared;
use crate::input::{Area, Claim};

/// A program's window or canvas, from [`App::window`](crate::App::window). Clones share it.
///
/// While taking a screenshot on the desktop there is no window, and these calls do nothing.
///
/// ```
/// use mini3d::prelude::*;
///
/// async fn mouse_look(mut app: App) -> Result<()> {
///     let mut angles = Vec2::ZERO;
///     while let Some(frame) = app.next_frame().await {
///         let input = frame.input();
///         if input.pointer_locked {
///             angles -= input.motion * 0.002;
///         } else if input.clicked(Button::Left).is_some() {
///             app.window().set_pointer_lock(true);
///         }
///     }
///     Ok(())
/// }
/// ```
#[derive(Clone)]
pub struct Window {
    pub(super) shared: Rc<Shared>,
    /// `None` for a screenshot on the desktop.
    pub(super) native: Option<Rc<NativeWindow>>,
}

impl Window {
    #[cfg(not(target_arch = "wasm32"))]
    pub(super) fn headless() -> Self {
        Self { shared: Rc::new(Shared::new()), native: None }
    }

    /// Changes the mouse cursor over the window.
    pub fn set_cursor(&self, shape: CursorShape) {
        if let Some(native) = &self.native {
            native.set_cursor(shape);
        }
    }

    /// Hides the cursor and keeps it in the window, or releases it. Read the mouse's movement from
    /// [`Input::motion`](crate::Input::motion).
    ///
    /// Escape and switching to another window end the lock. If the system refuses the lock, as a
    /// browser does before any input, it begins at the user's next click.
    #[doc(alias("requestPointerLock", "grab", "capture", "GLFW_CURSOR_DISABLED"))]
    pub fn set_pointer_lock(&self, locked: bool) {
        if let Some(native) = &self.native {
            native.set_pointer_lock(locked);
        }
    }

    /// Enters or leaves fullscreen. Escape also leaves it.
    ///
    /// A browser allows it only just after input, and otherwise does it at the user's next click.
    #[doc(alias = "requestFullscreen")]
    pub fn set_fullscreen(&self, fullscreen: bool) {
        if let Some(native) = &self.native {
            native.set_fullscreen(fullscreen);
        }
    }

    /// Whether the window fills the screen.
    pub fn is_fullscreen(&self) -> bool {
        self.native.as_ref().is_some_and(|native| native.is_fullscreen())
    }

    /// Opens the system's file picker, and returns at once. The chosen files arrive in a later
    /// frame's [`Input::dropped_files`](crate::Input::dropped_files).
    ///
    /// It offers files with these `extensions`, such as `["obj", "mtl"]`, or with `[]` all files.
    /// A browser opens it only just after input, and otherwise at the user's next click.
    #[doc(alias("dialog", "open", "rfd"))]
    pub fn pick_files(&self, extensions: &[&str]) {
        let extensions: Vec<&str> =
            extensions.iter().map(|extension| extension.trim_start_matches('.')).collect();
        if let Some(native) = &self.native {
            native.pick_files(&extensions);
        }
    }

    /// Like [`pick_files`](Self::pick_files), for all the files in one folder and below it.
    pub fn pick_folder(&self) {
        if let Some(native) = &self.native {
            native.pick_folder();
        }
    }

    /// Reserves some input for a user interface, and leaves it out of the next frame's
    /// [`Input`](crate::Input). Call it in every frame that shows the interface.
    pub fn claim(&self, claim: Claim) {
        self.shared.input.borrow_mut().claim = claim;
        self.shared.claim_renewed.set(true);
    }

    /// Turns on text input, with the caret at this place. `None` turns it off, and so does a frame
    /// in which this is not called.
    ///
    /// While it is on, input methods (IME) and pasting work, and a phone shows its keyboard.
    #[doc(alias = "ime")]
    pub fn set_text_input(&self, caret: Option<Area>) {
        self.shared.text_input_renewed.set(true);
        if let Some(native) = &self.native {
            native.set_text_input(caret);
        }
    }

    /// Copies `text` to the clipboard. A browser allows it just after input, on HTTPS or localhost.
    #[cfg(feature = "egui")]
    pub fn set_clipboard(&self, text: &str) {
        if let Some(native) = &self.native {
            native.set_clipboard(text);
        }
    }

    /// Asks an on-demand loop for a frame after `delay`. Of several requests, the earliest counts.
    #[doc(alias = "setTimeout")]
    pub fn request_redraw_after(&self, delay: Duration) {
        // Both a browser's timer and `Instant` overflow long before `Duration::MAX`.
        const MAX_DELAY: Duration = Duration::from_millis(i32::MAX as u64);
        if delay.is_zero() {
            self.shared.redraw.request_redraw();
        } else if let Some(native) = &self.native {
            native.request_redraw_after(delay.min(MAX_DELAY));
        }
    }
}

impl fmt::Debug for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Window").finish_non_exhaustive()
    }
}
