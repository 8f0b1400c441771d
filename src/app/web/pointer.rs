//! The mouse, fingers and wheel on a canvas. None of them moves the page, unless asked to.

use std::rc::Rc;

use glam::{Vec2, vec2};
use wasm_bindgen::JsCast;
use web_sys::{Event, EventTarget, PointerEvent, WheelEvent};

use super::canvas::Canvas;
use super::keyboard::modifiers;
use super::listen::{Listeners, prevent_default, property};
use crate::app::shared::Shared;
use crate::input::tracker::PIXELS_PER_NOTCH;
use crate::input::{Button, TouchPhase};

pub(super) fn listen(listeners: &mut Listeners, canvas: &EventTarget, capture_wheel: bool) {
    listeners.add(canvas, "contextmenu", prevent_default);
    // A press neither selects text nor starts to scroll.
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
            shared.record().leave();
        }
    });
    listeners.add(canvas, "wheel", if capture_wheel { on_wheel } else { on_shared_wheel });
}

fn on_down(event: &Event, canvas: &Canvas, shared: &Rc<Shared>) {
    canvas.focus();
    // A drag goes on outside the canvas. This fails for a locked pointer and a script's event.
    _ = canvas.element.set_pointer_capture(event.unchecked_ref::<PointerEvent>().pointer_id());
    record(event, TouchPhase::Started, canvas, shared);
}

fn record(event: &Event, phase: TouchPhase, canvas: &Canvas, shared: &Shared) {
    let mut input = shared.record();
    input.set_modifiers(modifiers(event, canvas));
    let position = canvas.to_picture(vector(event, "clientX", "clientY"));
    let event: &PointerEvent = event.unchecked_ref();
    if is_finger(event) {
        return input.touch(event.pointer_id() as u64, phase, position);
    }
    if phase == TouchPhase::Cancelled {
        return input.release_buttons();
    }
    input.move_pointer(position);
    if phase == TouchPhase::Moved {
        input.move_locked_pointer(vector(event, "movementX", "movementY"));
    }
    // While one button is held, another's press or release comes as a move.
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

/// Two properties by name, because web-sys rounds them to whole CSS pixels.
fn vector(event: &Event, x: &str, y: &str) -> Vec2 {
    let read = |name| property(event, name).as_f64().unwrap_or(0.0) as f32;
    vec2(read(x), read(y))
}

/// Leaves the wheel to the page, unless it zooms or the page cannot be meant.
fn on_shared_wheel(event: &Event, canvas: &Canvas, shared: &Rc<Shared>) {
    let is_zooming = event.unchecked_ref::<WheelEvent>().ctrl_key();
    let is_fullscreen = canvas.document.fullscreen_element().is_some();
    if is_zooming || is_fullscreen || shared.input.borrow().is_pointer_locked() {
        on_wheel(event, canvas, shared);
    }
}

fn on_wheel(event: &Event, canvas: &Canvas, shared: &Rc<Shared>) {
    event.prevent_default();
    let mut input = shared.record();
    input.set_modifiers(modifiers(event, canvas));
    let ratio = canvas.window.device_pixel_ratio() as f32;
    let event: &WheelEvent = event.unchecked_ref();
    // Firefox counts in lines only for a listener that reads the mode first.
    let mode = event.delta_mode();
    let delta = -vec2(event.delta_x() as f32, event.delta_y() as f32);
    let ticks = vector(event, "wheelDeltaX", "wheelDeltaY");
    let notches =
        vec2(notches(mode, delta.x, ticks.x, ratio), notches(mode, delta.y, ticks.y, ratio));
    if event.ctrl_key() && !input.is_pointer_locked() {
        // Browsers report a trackpad's pinch as the wheel with Control, in small steps. The clamp
        // tames a real wheel's large ones.
        input.pinch(js_sys::Math::exp(notches.y.clamp(-0.2, 0.2).into()) as f32);
    } else {
        input.turn_wheel(notches);
    }
}

/// How far a wheel turned about one axis.
///
/// A notch's `delta` is how far the page would scroll, which differs between engines and settings.
/// The older `wheelDelta`, here `ticks`, is 120 for a notch in all of them.
fn notches(mode: u32, delta: f32, ticks: f32, pixel_ratio: f32) -> f32 {
    // A trackpad has no notches, and its `wheelDelta` is just three times its pixels.
    let is_trackpad = mode == WheelEvent::DOM_DELTA_PIXEL && (ticks - 3.0 * delta).abs() < 3.0;
    if !is_trackpad {
        // Chromium divides by the page's zoom, which on a plain screen is the pixel ratio.
        for scale in [1.0, pixel_ratio] {
            let count = (ticks * scale / 120.0).round();
            if count != 0.0 && (count * 120.0 / scale - ticks).abs() < 1.0 {
                return count;
            }
        }
    }
    match mode {
        WheelEvent::DOM_DELTA_PIXEL => delta / PIXELS_PER_NOTCH,
        WheelEvent::DOM_DELTA_LINE => delta / 3.0,
        _ => delta,
    }
}
