//! The names of keys and mouse buttons.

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

/// Defines `Key` and the table of its names from one list.
macro_rules! keys {
    ($($name:ident)*) => {
        /// A key, named for its place on a US keyboard, so that W, A, S and D stay together on
        /// every layout. [`Input::text`](crate::Input::text) has what the keys typed.
        #[doc(alias = "KeyCode")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[expect(missing_docs, reason = "each name says it all")]
        pub enum Key { $($name),* }

        #[cfg(feature = "window")]
        const KEYS: &[(&str, Key)] = &[$((stringify!($name), Key::$name)),*];
    };
}

keys! {
    A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
    Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
    ArrowUp ArrowDown ArrowLeft ArrowRight PageUp PageDown Home End
    Space Enter Escape Tab Backspace Delete Insert
    Minus Equal Comma Period Slash Backslash Semicolon Quote Backquote BracketLeft BracketRight
    ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight
}

#[cfg(feature = "window")]
impl Key {
    /// The key with this `KeyboardEvent.code`.
    pub(crate) fn from_code(code: &str) -> Option<Self> {
        let name = match code {
            "NumpadEnter" => "Enter",
            "NumpadSubtract" => "Minus",
            _ => code.strip_prefix("Key").unwrap_or(code),
        };
        KEYS.iter().find(|(known, _)| *known == name).map(|&(_, key)| key)
    }
}
