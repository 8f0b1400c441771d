//! What a program can ask of its window or canvas.

use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use super::cursor::CursorShape;
use super::host::native::NativeWindow;
use super::shared::Shared;
use crate::input::{Area, Claim};

/// A program's window or canvas, from [`App::window`](crate::App::window). Clones share it.
///
/// A screenshot run has no window, and there these calls do nothing.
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
    pub(super) native: Option<Rc<NativeWindow>>,
}

impl Window {
    /// Changes the mouse cursor over the window.
    pub fn set_cursor(&self, shape: CursorShape) {
        if let Some(native) = &self.native {
            native.set_cursor(shape);
        }
    }

    /// Hides the cursor and holds it in place, or lets it go. Read the mouse from
    /// [`Input::motion`](crate::Input::motion).
    ///
    /// Escape and switching to another window end the lock. Where the system refuses it for now,
    /// as a browser does before any input, it begins with the user's next click.
    #[doc(alias("requestPointerLock", "grab", "capture", "GLFW_CURSOR_DISABLED"))]
    pub fn set_pointer_lock(&self, locked: bool) {
        if let Some(native) = &self.native {
            native.set_pointer_lock(locked);
        }
    }

    /// Fills the screen, or goes back to a window. Escape goes back too.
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
        let extensions: Vec<_> = extensions.iter().map(|it| it.trim_start_matches('.')).collect();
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

    /// Gives a user interface the input that it claims, until the next frame ends. Call it in
    /// every frame that shows the interface.
    pub fn claim(&self, claim: Claim) {
        self.shared.input.borrow_mut().claim = claim;
        self.shared.claim_renewed.set(true);
    }

    /// Asks for text input with the caret at this place. `None`, or a frame with no call, ends it.
    ///
    /// Meanwhile input methods (IME) and pasting work, and a phone shows its keyboard.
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
        const LONGEST: Duration = Duration::from_millis(i32::MAX as u64);
        if delay.is_zero() {
            self.shared.redraw.request_redraw();
        } else if let Some(native) = &self.native {
            native.request_redraw_after(delay.min(LONGEST));
        }
    }
}

impl fmt::Debug for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Window").finish_non_exhaustive()
    }
}
