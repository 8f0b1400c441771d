//! winit's events, in the library's own terms.

use glam::{Vec2, vec2};
use winit::dpi::PhysicalPosition;
use winit::event::{MouseButton, MouseScrollDelta, TouchPhase, WindowEvent};
use winit::keyboard::PhysicalKey;

use crate::input::tracker::{Event, PIXELS_PER_NOTCH};
use crate::input::{Button, Key, Touch};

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
            // winit names its codes as the DOM does.
            if let PhysicalKey::Code(code) = event.physical_key
                && let Some(key) = Key::from_code(&format!("{code:?}"))
            {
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
