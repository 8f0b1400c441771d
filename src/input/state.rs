//! Pointer, touch and key state, as plain data.

use std::path::PathBuf;

use glam::Vec2;

use super::event::InputEvent;
use super::key::{Button, Key, Modifiers};

/// The keys and buttons that are held, and what the user has done since the previous frame.
///
/// Positions and distances are in logical (CSS) pixels, with Y down from the top left corner, so
/// a gesture has the same effect on every screen. Multiply by the frame's scale for physical
/// pixels.
///
/// What a user interface has [claimed](crate::Claim) is left out.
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
    /// Where the mouse or the first finger is. It is `None` outside the window and over a claimed
    /// area. While the pointer is locked, it is the middle of the window.
    #[doc(alias("offsetX", "cursor", "mouse"))]
    pub pointer: Option<Vec2>,
    /// Whether the pointer is locked. Then `motion` is its only movement.
    pub pointer_locked: bool,
    /// How far the mouse moved, with or without a button. A locked pointer can move without limit.
    #[doc(alias("movementX", "delta"))]
    pub motion: Vec2,
    /// How far the pointer moved with the left button down, or one finger alone.
    pub drag: Vec2,
    /// How far the pointer moved with the right or middle button down, or two fingers together.
    pub pan: Vec2,
    /// Notches of the wheel. Y is positive away from the user, which usually zooms in.
    #[doc(alias = "scroll")]
    pub wheel: Vec2,
    /// The factor by which two fingers spread, on a screen or a trackpad. It is 1 if they did not.
    pub pinch: f32,
    /// The fingers on the screen, oldest first.
    pub touches: Vec<Touch>,
    /// The mouse buttons held. A finger counts as the left one.
    pub buttons_down: Vec<Button>,
    /// The buttons that went down, even if they are up again.
    pub buttons_pressed: Vec<Button>,
    /// The buttons that went up.
    pub buttons_released: Vec<Button>,
    /// The modifier keys held.
    pub modifiers: Modifiers,
    /// The keys held. One that went down with Control or Super is a [shortcut](Self::shortcut),
    /// and counts here and in the lists below only while the pointer is locked.
    pub keys_down: Vec<Key>,
    /// The keys that went down, even if they are up again. Repeats do not count.
    pub keys_pressed: Vec<Key>,
    /// The keys that the system repeated because they are held.
    pub keys_repeated: Vec<Key>,
    /// The keys that went up.
    pub keys_released: Vec<Key>,
    /// What the held keys typed when they went down, by the user's layout.
    pub characters_down: Vec<char>,
    /// The characters typed, by the user's layout and with repeats.
    pub text: String,
    /// Files that were dropped on the window or chosen in a file picker, as paths that
    /// [`Assets::load`](crate::Assets::load) reads. A folder arrives as the files in it.
    pub dropped_files: Vec<PathBuf>,
    /// The events that the fields above sum up, in order.
    pub events: Vec<InputEvent>,
    /// All events, including the claimed ones. The user interface that claimed them reads this.
    pub all_events: Vec<InputEvent>,
}

/// One finger on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Touch {
    /// Identifies the finger for as long as it stays down.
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
            pointer_locked: false,
            motion: Vec2::ZERO,
            drag: Vec2::ZERO,
            pan: Vec2::ZERO,
            wheel: Vec2::ZERO,
            pinch: 1.0,
            touches: Vec::new(),
            buttons_down: Vec::new(),
            buttons_pressed: Vec::new(),
            buttons_released: Vec::new(),
            modifiers: Modifiers::default(),
            keys_down: Vec::new(),
            keys_pressed: Vec::new(),
            keys_repeated: Vec::new(),
            keys_released: Vec::new(),
            characters_down: Vec::new(),
            text: String::new(),
            dropped_files: Vec::new(),
            events: Vec::new(),
            all_events: Vec::new(),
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

    /// Whether `key` went down or repeated since the last frame, as it does in a text field.
    pub fn key_pressed_or_repeated(&self, key: Key) -> bool {
        self.key_pressed(key) || self.keys_repeated.contains(&key)
    }

    /// Whether a key that types `character` is held, wherever the user's layout has it.
    pub fn character_down(&self, character: char) -> bool {
        self.characters_down.contains(&character)
    }

    /// Whether `character` was pressed with Control, or with Command on Apple's systems.
    pub fn shortcut(&self, character: char) -> bool {
        let wanted = Some(character.to_ascii_lowercase());
        self.events.iter().any(|event| event.shortcut() == wanted)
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

    /// Where `button` was clicked since the last frame: pressed and released without dragging.
    /// A tap counts as a click of the left button.
    #[doc(alias("click", "tap"))]
    pub fn clicked(&self, button: Button) -> Option<Vec2> {
        for event in self.events.iter().rev() {
            if let InputEvent::Click { button: clicked, position, .. } = *event
                && clicked == button
            {
                return Some(position);
            }
        }
        None
    }

    /// The pointer in normalised device coordinates: from -1 to 1, with Y up.
    pub fn pointer_ndc(&self) -> Option<Vec2> {
        self.pointer.map(|position| self.to_ndc(position))
    }

    /// Converts a position in logical pixels, such as a click's, to normalised device coordinates.
    pub fn to_ndc(&self, position: Vec2) -> Vec2 {
        let from_centre = position / self.size * 2.0 - 1.0;
        from_centre * Vec2::new(1.0, -1.0)
    }
}
