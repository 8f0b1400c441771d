//! Translates winit's input events into calls of the `InputTracker`.

use std::rc::Rc;

use glam::{Vec2, vec2};
use winit::dpi::PhysicalPosition;
use winit::event::{Ime, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{ModifiersState, PhysicalKey};

use super::files;
use super::window::NativeWindow;
use crate::app::shared::Shared;
use crate::input::tracker::{PIXELS_PER_NOTCH, single_character};
use crate::input::{Button, InputEvent, Key, Modifiers, TouchPhase};

/// Records the input that `event` holds, if any.
pub(super) fn record(event: WindowEvent, scale: f64, window: &NativeWindow, shared: &Rc<Shared>) {
    let logical = |at: PhysicalPosition<f64>| vec2(at.x as f32, at.y as f32) / scale as f32;
    match event {
        WindowEvent::CursorMoved { position, .. } => {
            shared.record_input().move_pointer(logical(position));
        }
        WindowEvent::CursorLeft { .. } => shared.record_input().leave_window(),
        WindowEvent::MouseInput { state, button, .. } => {
            let button = match button {
                MouseButton::Left => Button::Left,
                MouseButton::Middle => Button::Middle,
                MouseButton::Right => Button::Right,
                _ => return,
            };
            shared.record_input().set_button(button, state.is_pressed());
            if !state.is_pressed() && window.lock_pending.get() {
                window.set_pointer_lock(true);
            }
        }
        WindowEvent::MouseWheel { delta, .. } => {
            let notches = match delta {
                MouseScrollDelta::LineDelta(x, y) => Vec2::new(x, y),
                MouseScrollDelta::PixelDelta(pixels) => logical(pixels) / PIXELS_PER_NOTCH,
            };
            shared.record_input().scroll(notches);
        }
        WindowEvent::PinchGesture { delta, .. } => shared.record_input().pinch(1.0 + delta as f32),
        WindowEvent::Touch(touch) => {
            shared.record_input().touch(
                touch.id,
                touch_phase(touch.phase),
                logical(touch.location),
            );
        }
        WindowEvent::ModifiersChanged(new) => {
            shared.record_input().set_modifiers(modifiers(new.state()))
        }
        // Synthetic presses are the keys that were already down when the window took focus.
        WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
            record_key(&event, window, shared);
        }
        WindowEvent::Ime(Ime::Preedit(text, _)) => {
            shared.record_input().emit_text_event(InputEvent::Composition(text));
        }
        WindowEvent::Ime(Ime::Commit(text)) => shared.record_input().type_text(&text),
        WindowEvent::DroppedFile(path) if path.is_dir() => {
            let receiver = shared.clone();
            shared.spawn(async move { files::deliver_folder(path, &receiver).await });
        }
        WindowEvent::DroppedFile(path) => shared.record_input().drop_file(path),
        WindowEvent::Focused(focused) => {
            if !focused && window.is_pointer_locked() {
                window.set_pointer_lock(false);
            }
            shared.record_input().set_focus(focused);
        }
        _ => {}
    }
}

fn record_key(event: &KeyEvent, window: &NativeWindow, shared: &Shared) {
    let key = match event.physical_key {
        // winit's codes have the same names as the DOM's.
        PhysicalKey::Code(code) => Key::from_code(&format!("{code:?}")),
        PhysicalKey::Unidentified(_) => Key::Unidentified,
    };
    if !event.state.is_pressed() {
        shared.record_input().release_key(key);
        return;
    }
    // As in a browser, Escape ends a pointer lock or fullscreen and does not reach the program.
    if key == Key::Escape && (window.is_pointer_locked() || window.is_fullscreen()) {
        window.set_pointer_lock(false);
        window.set_fullscreen(false);
        return;
    }
    let character = event.logical_key.to_text().and_then(single_character);
    let character = character.filter(|character| !character.is_control());
    let mut input = shared.record_input();
    let shortcut = input.press_key(key, character, event.repeat);
    if let Some(text) = &event.text
        && !input.modifiers().is_shortcut()
    {
        input.type_text(text);
    }

    let is_paste = shortcut == Some('v') || (key == Key::Insert && input.modifiers().shift);
    if is_paste
        && window.text_caret.get().is_some()
        && let Some(text) = window.clipboard_text()
    {
        input.emit_text_event(InputEvent::Paste(text));
    }
}

fn modifiers(state: ModifiersState) -> Modifiers {
    Modifiers {
        shift: state.shift_key(),
        control: state.control_key(),
        alt: state.alt_key(),
        super_key: state.super_key(),
        command: if cfg!(target_os = "macos") { state.super_key() } else { state.control_key() },
    }
}

fn touch_phase(phase: winit::event::TouchPhase) -> TouchPhase {
    match phase {
        winit::event::TouchPhase::Started => TouchPhase::Started,
        winit::event::TouchPhase::Moved => TouchPhase::Moved,
        winit::event::TouchPhase::Ended => TouchPhase::Ended,
        winit::event::TouchPhase::Cancelled => TouchPhase::Cancelled,
    }
}
