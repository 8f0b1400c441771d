//! The names of keys, modifiers and mouse buttons.

/// A mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Button {
    /// The main button, or a finger.
    Left,
    /// The wheel, pressed.
    Middle,
    /// The button that opens menus.
    Right,
}

/// The modifier keys that are held, on either side of the keyboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers {
    /// Shift.
    #[doc(alias = "shiftKey")]
    pub shift: bool,
    /// Control.
    #[doc(alias = "ctrlKey")]
    pub control: bool,
    /// Alt, or Option on an Apple keyboard.
    #[doc(alias = "altKey")]
    pub alt: bool,
    /// The Windows key, or Command on an Apple keyboard.
    #[doc(alias = "metaKey")]
    pub super_key: bool,
    /// The key of this system's shortcuts: Command on Apple's systems, and Control elsewhere.
    pub command: bool,
}

impl Modifiers {
    /// Whether a key that is pressed with these modifiers is a shortcut, and so types nothing.
    pub fn is_shortcut(self) -> bool {
        // Windows reports AltGr, which types characters, as Control and Alt.
        self.super_key || (self.control && !self.alt)
    }
}

/// Defines `Key` and the table of its names from one list.
macro_rules! keys {
    ($($name:ident)*) => {
        /// A position on the keyboard, named after the US layout. So W, A, S and D stay together
        /// on every layout. For what the keys typed, see [`Input::text`](crate::Input::text).
        ///
        /// Both Enter keys are `Enter`. A key with no name here is `Unidentified`.
        #[doc(alias = "KeyCode")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[expect(missing_docs, reason = "each name says it all")]
        pub enum Key { $($name),* }

        const KEYS: &[Key] = &[$(Key::$name),*];
        /// The names of `KEYS` in one string, which makes a smaller download than a table.
        const NAMES: &str = concat!($(stringify!($name), " "),*);
    };
}

keys! {
    A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
    Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 F13 F14 F15 F16 F17 F18 F19 F20 F21 F22 F23 F24
    ArrowUp ArrowDown ArrowLeft ArrowRight PageUp PageDown Home End
    Space Enter Escape Tab Backspace Delete Insert ContextMenu PrintScreen Pause Help
    Minus Equal Comma Period Slash Backslash Semicolon Quote Backquote BracketLeft BracketRight
    IntlBackslash IntlRo IntlYen Convert NonConvert KanaMode Lang1 Lang2
    Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
    NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadComma NumpadEqual
    ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight SuperLeft SuperRight
    CapsLock NumLock ScrollLock
    MediaPlayPause MediaStop MediaTrackNext MediaTrackPrevious
    AudioVolumeDown AudioVolumeUp AudioVolumeMute
    Unidentified
}

impl Key {
    /// Whether the key only changes what other keys do, as Shift and Caps Lock do.
    pub fn is_modifier(self) -> bool {
        use Key::*;
        let is_lock = matches!(self, CapsLock | NumLock | ScrollLock);
        let is_left = matches!(self, ShiftLeft | ControlLeft | AltLeft | SuperLeft);
        let is_right = matches!(self, ShiftRight | ControlRight | AltRight | SuperRight);
        is_lock || is_left || is_right
    }

    /// The lower-case letter that the key types on a US keyboard.
    pub(super) fn letter(self) -> Option<char> {
        // The letters are the first variants, in alphabetical order.
        let index = self as u8;
        (index <= Key::Z as u8).then(|| char::from(b'a' + index))
    }

    /// The key with this `KeyboardEvent.code`.
    pub(crate) fn from_code(code: &str) -> Self {
        let name = match code {
            "NumpadEnter" => "Enter",
            "MetaLeft" | "OSLeft" => "SuperLeft",
            "MetaRight" | "OSRight" => "SuperRight",
            _ => code.strip_prefix("Key").unwrap_or(code),
        };
        for (&key, key_name) in KEYS.iter().zip(NAMES.split(' ')) {
            if key_name == name {
                return key;
            }
        }
        Key::Unidentified
    }
}
