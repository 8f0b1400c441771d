//! Single input events.

use std::path::PathBuf;

use glam::Vec2;

use super::key::{Button, Key, Modifiers};

/// One thing that the user did. Positions are logical pixels from the top left corner.
///
/// ```
/// use mini3d::InputEvent;
/// use mini3d::prelude::*;
///
/// fn edit(line: &mut String, input: &Input) {
///     for event in &input.events {
///         match event {
///             InputEvent::Text(text) => line.push_str(text),
///             InputEvent::Key { key: Key::Backspace, down: true, .. } => _ = line.pop(),
///             _ => {}
///         }
///     }
/// }
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum InputEvent {
    /// The mouse moved to this position.
    #[doc(alias = "mousemove")]
    PointerMoved(Vec2),
    /// The mouse left the window, with no button held.
    PointerLeft,
    /// The mouse moved this far while the pointer was locked.
    Motion(Vec2),
    /// A mouse button went down or up.
    Button {
        /// Which button.
        button: Button,
        /// Whether it went down.
        down: bool,
        /// Where the mouse was.
        position: Vec2,
        /// The modifiers held.
        modifiers: Modifiers,
    },
    /// A button or a single finger went down and up again without dragging.
    Click {
        /// Which button. A finger counts as the left one.
        button: Button,
        /// Where it went down.
        position: Vec2,
        /// The modifiers held.
        modifiers: Modifiers,
    },
    /// The wheel rotated, or two fingers slid over a trackpad.
    Wheel {
        /// How far, with Y positive away from the user. On a trackpad, 100 logical pixels count as
        /// one notch.
        notches: Vec2,
        /// The modifiers held.
        modifiers: Modifiers,
    },
    /// Two fingers spread by this factor on a trackpad.
    Pinch(f32),
    /// A finger touched, moved over or left the screen.
    Touch {
        /// Identifies the finger for as long as it stays down.
        id: u64,
        /// What it did.
        phase: TouchPhase,
        /// Where it is.
        position: Vec2,
    },
    /// A key went down, repeated or went up.
    Key {
        /// Its position on the keyboard.
        key: Key,
        /// What it stands for in the user's layout, if that is a character.
        character: Option<char>,
        /// Whether it went down or repeated.
        down: bool,
        /// Whether this is the system's auto-repeat of a held key.
        repeat: bool,
        /// The modifiers held.
        modifiers: Modifiers,
    },
    /// Text was typed, with keys or through an input method (IME).
    Text(String),
    /// The unfinished text of an input method, which replaces the one before. An empty one ends
    /// the composition, and the finished text follows as [`Text`](Self::Text).
    #[doc(alias("preedit", "ime"))]
    Composition(String),
    /// The user pressed the shortcut that copies.
    Copy,
    /// The user pressed the shortcut that cuts.
    Cut,
    /// The user pasted this text during text input. On the desktop it needs the feature `egui`.
    Paste(String),
    /// A file was dropped on the window, or chosen in a file picker.
    Dropped(PathBuf),
    /// The window gained or lost the keyboard focus. Before a loss, all keys and buttons go up.
    Focus(bool),
}

/// What a finger did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TouchPhase {
    /// It touched the screen.
    Started,
    /// It moved.
    Moved,
    /// It was lifted.
    Ended,
    /// The system took it over, for example to scroll the page.
    Cancelled,
}

impl InputEvent {
    /// If this is a key that was pressed with Control, or with Command on Apple's systems, its
    /// lower-case character. On a layout with no Latin letters, it is the US layout's letter.
    pub fn shortcut(&self) -> Option<char> {
        let &Self::Key { key, character, down: true, modifiers, .. } = self else {
            return None;
        };
        if !modifiers.command || !modifiers.is_shortcut() {
            return None;
        }
        let latin = character.filter(char::is_ascii).or(key.letter());
        latin.map(|character| character.to_ascii_lowercase())
    }
}
