//! winit's events, in the library's own terms.

use glam::{Vec2, vec2};
use winit::dpi::PhysicalPosition;
use winit::event::{MouseButton, MouseScrollDelta, TouchPhase, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use crate::input::tracker::Event;
use crate::input::{Button, Key, Touch};

/// How far browsers scroll for one notch of a wheel, in logical pixels.
pub(super) const PIXELS_PER_NOTCH: f32 = 100.0;

/// Passes the input that `event` holds, if any, to `record`.
pub(super) fn translate(event: WindowEvent, scale: f64, mut record: impl FnMut(Event)) {
    let logical = |at: PhysicalPosition<f64>| vec2(at.x as f32, at.y as f32) / scale as f32;
    match event {
        WindowEvent::CursorMoved { position, .. } => record(Event::PointerMoved(logical(position))),
        WindowEvent::CursorLeft { .. } => record(Event::PointerLeft),
        WindowEvent::MouseInput { state, button, .. } => {
            let button = match button {
                MouseButton::Left => Button::Left,
                MouseButton::Middle => Button::Middle,
                MouseButton::Right => Button::Right,
                _ => return,
            };
            record(Event::Button(button, state.is_pressed()));
        }
        WindowEvent::MouseWheel { delta, .. } => record(Event::Wheel(match delta {
            MouseScrollDelta::LineDelta(x, y) => Vec2::new(x, y),
            MouseScrollDelta::PixelDelta(pixels) => logical(pixels) / PIXELS_PER_NOTCH,
        })),
        WindowEvent::PinchGesture { delta, .. } => record(Event::Pinch(1.0 + delta as f32)),
        WindowEvent::Touch(touch) => record(match touch.phase {
            TouchPhase::Started | TouchPhase::Moved => {
                Event::Touch(Touch { id: touch.id, position: logical(touch.location) })
            }
            TouchPhase::Ended | TouchPhase::Cancelled => Event::TouchEnded(touch.id),
        }),
        // Synthetic presses are the keys that were already down when the window took focus.
        WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
            let down = event.state.is_pressed();
            if let Some(key) = key(event.physical_key) {
                record(Event::Key(key, down));
            }
            if let Some(text) = event.text.filter(|_| down) {
                record(Event::Text(text.into()));
            }
        }
        WindowEvent::DroppedFile(path) => record(Event::Dropped(path)),
        WindowEvent::Focused(false) => record(Event::FocusLost),
        _ => {}
    }
}

fn key(key: PhysicalKey) -> Option<Key> {
    macro_rules! table {
        ($($code:ident $letter:ident),*; $($same:ident)*) => {
            match key {
                $(PhysicalKey::Code(KeyCode::$code) => Some(Key::$letter),)*
                $(PhysicalKey::Code(KeyCode::$same) => Some(Key::$same),)*
                _ => None,
            }
        };
    }
    table! {
        KeyA A, KeyB B, KeyC C, KeyD D, KeyE E, KeyF F, KeyG G, KeyH H, KeyI I, KeyJ J, KeyK K,
        KeyL L, KeyM M, KeyN N, KeyO O, KeyP P, KeyQ Q, KeyR R, KeyS S, KeyT T, KeyU U, KeyV V,
        KeyW W, KeyX X, KeyY Y, KeyZ Z, NumpadEnter Enter, NumpadSubtract Minus;
        Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
        F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
        ArrowUp ArrowDown ArrowLeft ArrowRight PageUp PageDown Home End
        Space Enter Escape Tab Backspace Delete Insert
        Minus Equal Comma Period Slash Backslash Semicolon Quote Backquote BracketLeft BracketRight
        ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight
    }
}
