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

/// A key, named for its place on a US keyboard, so that W, A, S and D stay together on every
/// layout. [`Input::text`](crate::Input::text) has what the keys typed.
#[doc(alias = "KeyCode")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each name says it all")]
#[rustfmt::skip]
pub enum Key {
    A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
    Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
    F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
    ArrowUp, ArrowDown, ArrowLeft, ArrowRight, PageUp, PageDown, Home, End,
    Space, Enter, Escape, Tab, Backspace, Delete, Insert,
    Minus, Equal, Comma, Period, Slash, Backslash, Semicolon, Quote, Backquote,
    BracketLeft, BracketRight,
    ShiftLeft, ShiftRight, ControlLeft, ControlRight, AltLeft, AltRight,
}
