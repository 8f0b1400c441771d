//! Pointer, touch and key state, as plain data.

mod key;
#[cfg(feature = "window")]
pub(crate) mod tracker;

use std::path::PathBuf;

use glam::Vec2;
pub use key::{Button, Key};

/// What the user holds now, and what they did since the last frame.
///
/// Positions and distances are in logical (CSS) pixels, with Y down from the top left corner, so
/// a gesture has the same effect on every screen. Multiply by the frame's scale for real pixels.
///
/// ```
/// use mini3d::prelude::*;
///
/// let input = Input { keys_down: vec![Key::W], drag: Vec2::new(12.0, 0.0), ..Default::default() };
/// assert!(input.key_down(Key::W) && !input.key_pressed(Key::W));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    /// The size of the window or canvas, in the same logical pixels.
    pub size: Vec2,
    /// Where the mouse or the first finger is, or `None` when it is outside.
    #[doc(alias("offsetX", "cursor", "mouse"))]
    pub pointer: Option<Vec2>,
    /// How far the pointer moved with the left button down, or one finger alone.
    pub drag: Vec2,
    /// How far it moved with the right or middle button down, or two fingers together.
    pub pan: Vec2,
    /// Notches of the wheel. Y is positive away from the user, which usually zooms in.
    #[doc(alias = "scroll")]
    pub wheel: Vec2,
    /// The factor by which two fingers spread, on a screen or a trackpad: 1 if they did not.
    pub pinch: f32,
    /// The fingers on the screen, oldest first.
    pub touches: Vec<Touch>,
    /// The mouse buttons held. A finger counts as the left one.
    pub buttons_down: Vec<Button>,
    /// The buttons that went down, even if they are up again.
    pub buttons_pressed: Vec<Button>,
    /// The buttons that went up.
    pub buttons_released: Vec<Button>,
    /// The keys held.
    pub keys_down: Vec<Key>,
    /// The keys that went down, even if they are up again. Repeats do not count.
    pub keys_pressed: Vec<Key>,
    /// The keys that went up.
    pub keys_released: Vec<Key>,
    /// The characters typed, by the user's layout and with repeats.
    pub text: String,
    /// Files dropped on the window, as paths that [`Assets::load`](crate::Assets::load) reads.
    /// In a browser, files that were dropped together share a folder.
    pub dropped_files: Vec<PathBuf>,
}

/// One finger on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Touch {
    /// The same for as long as the finger stays down.
    pub id: u64,
    /// Where it is.
    pub position: Vec2,
}

impl Default for Input {
    /// No input, in a window of the default size.
    fn default() -> Self {
        Self {
            size: Vec2::new(800.0, 600.0),
            pointer: None,
            drag: Vec2::ZERO,
            pan: Vec2::ZERO,
            wheel: Vec2::ZERO,
            pinch: 1.0,
            touches: Vec::new(),
            buttons_down: Vec::new(),
            buttons_pressed: Vec::new(),
            buttons_released: Vec::new(),
            keys_down: Vec::new(),
            keys_pressed: Vec::new(),
            keys_released: Vec::new(),
            text: String::new(),
            dropped_files: Vec::new(),
        }
    }
}

impl Input {
    /// Whether `key` is held.
    pub fn key_down(&self, key: Key) -> bool {
        self.keys_down.contains(&key)
    }

    /// Whether `key` went down since the last frame.
    #[doc(alias = "keydown")]
    pub fn key_pressed(&self, key: Key) -> bool {
        self.keys_pressed.contains(&key)
    }

    /// Whether `button` is held.
    pub fn button_down(&self, button: Button) -> bool {
        self.buttons_down.contains(&button)
    }

    /// Whether `button` went down since the last frame.
    #[doc(alias = "mousedown")]
    pub fn button_pressed(&self, button: Button) -> bool {
        self.buttons_pressed.contains(&button)
    }

    /// The pointer in normalised device coordinates: from -1 to 1, with Y up.
    pub fn pointer_ndc(&self) -> Option<Vec2> {
        let from_centre = self.pointer? / self.size * 2.0 - 1.0;
        Some(from_centre * Vec2::new(1.0, -1.0))
    }
}
