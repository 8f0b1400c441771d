//! Mouse, touch and wheel events on a canvas. By default none of them moves the page.

use std::rc::Rc;

use glam::{Vec2, vec2};
use wasm_bindgen::JsCast;
use web_sys::{Event, EventTarget, PointerEvent, WheelEvent};

use super::canvas::Canvas;
use super::keyboard::modifiers;
use super::listeners::{Listeners, prevent_default, property};
use crate::app::shared::Shared;
use crate::input::tracker::PIXELS_PER_NOTCH;
use crate::input::{Button, TouchPhase};

/// The `wheelDelta` of one notch.
const TICKS_PER_NOTCH: f32 = 120.0;
/// The lines that one notch scrolls.
const LINES_PER_NOTCH: f32 = 3.0;
/// The most notches of one event that count towards a pinch.
const MAX_PINCH_STEP: f32 = 0.2;

pub(super) fn listen(listeners: &mut Listeners, canvas: &EventTarget, capture_wheel: bool) {
    listeners.add(canvas, "contextmenu", prevent_default);
    // This keeps a press from selecting text or starting to scroll.
    listeners.add(canvas, "mousedown", prevent_default);
    listeners.add(canvas, "pointerdown", on_down);
    listeners.add(canvas, "pointermove", |event, canvas, shared| {
        record(event, TouchPhase::Moved, canvas, shared);
    });
    listeners.add(canvas, "pointerup", |event, canvas, shared| {
        record(event, TouchPhase::Ended, canvas, shared);
    });
    listeners.add(canvas, "pointercancel", |event, canvas, shared| {
        record(event, TouchPhase::Cancelled, canvas, shared);
    });
    listeners.add(canvas, "pointerleave", |event, _, shared| {
        if !is_finger(event.unchecked_ref()) {
            shared.record_input().leave_window();
        }
    });
    listeners.add(canvas, "wheel", if capture_wheel { on_wheel } else { on_uncaptured_wheel });
}

fn on_down(event: &Event, canvas: &Canvas, shared: &Rc<Shared>) {
    canvas.focus();
    // Capturing lets a drag continue outside the canvas. It fails, harmlessly, for a locked pointer
    // and for an event that a script made.
    _ = canvas.element.set_pointer_capture(event.unchecked_ref::<PointerEvent>().pointer_id());
    record(event, TouchPhase::Started, canvas, shared);
}

fn record(event: &Event, phase: TouchPhase, canvas: &Canvas, shared: &Shared) {
    let mut input = shared.record_input();
    input.set_modifiers(modifiers(event, canvas));
    let position = canvas.to_picture(vector(event, "clientX", "clientY"));
    let event: &PointerEvent = event.unchecked_ref();
    if is_finger(event) {
        input.touch(event.pointer_id() as u64, phase, position);
        return;
    }
    if phase == TouchPhase::Cancelled {
        input.release_buttons();
        return;
    }
    input.move_pointer(position);
    if phase == TouchPhase::Moved {
        input.move_locked_pointer(vector(event, "movementX", "movementY"));
    }
    // While one button is held, another's press or release comes as a move. So `button` says which
    // one changed, and its bit in `buttons` says whether it is down.
    let (button, bit) = match event.button() {
        0 => (Button::Left, 1),
        1 => (Button::Middle, 4),
        2 => (Button::Right, 2),
        _ => return,
    };
    input.set_button(button, event.buttons() & bit != 0);
}

/// A pen counts as the mouse.
fn is_finger(event: &PointerEvent) -> bool {
    event.pointer_type() == "touch"
}

/// Reads two properties by name, because web-sys would round them to whole CSS pixels.
fn vector(event: &Event, x: &str, y: &str) -> Vec2 {
    let read = |name| property(event, name).as_f64().unwrap_or(0.0) as f32;
    vec2(read(x), read(y))
}

/// Lets the wheel scroll the page, except in a pinch, in fullscreen and under a pointer lock.
fn on_uncaptured_wheel(event: &Event, canvas: &Canvas, shared: &Rc<Shared>) {
    let is_zooming = event.unchecked_ref::<WheelEvent>().ctrl_key();
    let is_fullscreen = canvas.document.fullscreen_element().is_some();
    if is_zooming || is_fullscreen || shared.input.borrow().is_pointer_locked() {
        on_wheel(event, canvas, shared);
    }
}

fn on_wheel(event: &Event, canvas: &Canvas, shared: &Rc<Shared>) {
    event.prevent_default();
    let mut input = shared.record_input();
    input.set_modifiers(modifiers(event, canvas));
    let ratio = canvas.window.device_pixel_ratio() as f32;
    let event: &WheelEvent = event.unchecked_ref();
    // Firefox reports lines only to a listener that reads the mode before the deltas.
    let mode = event.delta_mode();
    let delta = -vec2(event.delta_x() as f32, event.delta_y() as f32);
    let ticks = vector(event, "wheelDeltaX", "wheelDeltaY");
    let notches =
        vec2(notches(mode, delta.x, ticks.x, ratio), notches(mode, delta.y, ticks.y, ratio));
    if event.ctrl_key() && !input.is_pointer_locked() {
        // Browsers report a trackpad's pinch as the wheel with Control, in small steps. The clamp
        // keeps a real wheel's large steps from zooming too fast.
        let step = notches.y.clamp(-MAX_PINCH_STEP, MAX_PINCH_STEP);
        input.pinch(js_sys::Math::exp(step.into()) as f32);
    } else {
        input.scroll(notches);
    }
}

/// How many notches a wheel moved along one axis.
///
/// A notch's `delta` is how far the page would scroll, which differs between engines and settings.
/// The older `wheelDelta`, here `ticks`, is 120 for a notch in all of them.
fn notches(mode: u32, delta: f32, ticks: f32, pixel_ratio: f32) -> f32 {
    // A trackpad has no notches, and its `wheelDelta` is just three times its pixels.
    let is_trackpad = mode == WheelEvent::DOM_DELTA_PIXEL && (ticks - 3.0 * delta).abs() < 3.0;
    if !is_trackpad {
        // Chromium divides `wheelDelta` by the page's zoom. On a low-density screen that equals the
        // pixel ratio, so see whether either scale gives a whole number of notches.
        for scale in [1.0, pixel_ratio] {
            let count = (ticks * scale / TICKS_PER_NOTCH).round();
            if count != 0.0 && (count * TICKS_PER_NOTCH / scale - ticks).abs() < 1.0 {
                return count;
            }
        }
    }
    match mode {
        WheelEvent::DOM_DELTA_PIXEL => delta / PIXELS_PER_NOTCH,
        WheelEvent::DOM_DELTA_LINE => delta / LINES_PER_NOTCH,
        _ => delta,
    }
}
