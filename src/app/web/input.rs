//! The DOM's events on a canvas, in the library's own terms. None of them moves the page.

use std::rc::Rc;

use glam::{Vec2, vec2};
use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{DragEvent, KeyboardEvent, PointerEvent, WheelEvent};

use super::canvas::Canvas;
use crate::app::handle::Shared;
use crate::input::tracker::{Event, PIXELS_PER_NOTCH};
use crate::input::{Button, Key, Touch};
use crate::platform::keep_dropped;

type Handler = fn(&web_sys::Event, &Canvas, &Shared);

/// Input flows for as long as the listeners are kept.
pub(super) fn listen(canvas: &Rc<Canvas>, shared: &Rc<Shared>) -> Vec<EventListener> {
    let prevent: Handler = |event, _, _| event.prevent_default();
    let handlers: [(&str, Handler); 14] = [
        ("blur", |_, _, shared| shared.record(Event::FocusLost)),
        ("contextmenu", prevent),
        ("dragover", prevent),
        ("drop", on_drop),
        ("keydown", on_key_down),
        ("keyup", |event, _, shared| record_key(event.unchecked_ref(), false, shared)),
        // A press neither selects text nor starts to scroll.
        ("mousedown", prevent),
        ("pointercancel", on_pointer_cancel),
        ("pointerdown", on_pointer_down),
        ("pointerleave", on_pointer_leave),
        ("pointermove", on_pointer),
        ("pointerup", on_pointer),
        ("webglcontextrestored", |_, _, shared| shared.request_redraw()),
        ("wheel", on_wheel),
    ];
    let listen = |(name, handler): (&'static str, Handler)| {
        let (target, canvas, shared) = (&canvas.element, canvas.clone(), shared.clone());
        let options = EventListenerOptions::enable_prevent_default();
        EventListener::new_with_options(target, name, options, move |event| {
            handler(event, &canvas, &shared);
        })
    };
    handlers.into_iter().map(listen).collect()
}

fn on_pointer_down(event: &web_sys::Event, canvas: &Canvas, shared: &Shared) {
    canvas.focus();
    // A drag goes on outside the canvas. Only an event that a script made up cannot be captured.
    _ = canvas.element.set_pointer_capture(event.unchecked_ref::<PointerEvent>().pointer_id());
    on_pointer(event, canvas, shared);
}

fn on_pointer(event: &web_sys::Event, canvas: &Canvas, shared: &Shared) {
    let event: &PointerEvent = event.unchecked_ref();
    let position = offset(event) - canvas.padding();
    if let Some(id) = finger(event) {
        return shared.record(match event.buttons() {
            0 => Event::TouchEnded(id),
            _ => Event::Touch(Touch { id, position }),
        });
    }
    shared.record(Event::PointerMoved(position));
    // While one button is held, another's press or release comes as a move.
    let (button, bit) = match event.button() {
        0 => (Button::Left, 1),
        1 => (Button::Middle, 4),
        2 => (Button::Right, 2),
        _ => return,
    };
    shared.record(Event::Button(button, event.buttons() & bit != 0));
}

fn on_pointer_leave(event: &web_sys::Event, _: &Canvas, shared: &Shared) {
    if finger(event.unchecked_ref()).is_none() {
        shared.record(Event::PointerLeft);
    }
}

fn on_pointer_cancel(event: &web_sys::Event, _: &Canvas, shared: &Shared) {
    shared.record(finger(event.unchecked_ref()).map_or(Event::FocusLost, Event::TouchEnded));
}

/// The id of the pointer if it is a finger. A pen counts as the mouse.
fn finger(event: &PointerEvent) -> Option<u64> {
    (event.pointer_type() == "touch").then(|| event.pointer_id() as u64)
}

/// Read by name, because web-sys rounds these to whole CSS pixels.
fn offset(event: &PointerEvent) -> Vec2 {
    let read = |name: &str| js_sys::Reflect::get(event, &name.into()).ok()?.as_f64();
    ["offsetX", "offsetY"].map(|name| read(name).unwrap_or(0.0) as f32).into()
}

fn on_wheel(event: &web_sys::Event, _: &Canvas, shared: &Shared) {
    event.prevent_default();
    let event: &WheelEvent = event.unchecked_ref();
    let per_notch = match event.delta_mode() {
        WheelEvent::DOM_DELTA_PIXEL => PIXELS_PER_NOTCH,
        WheelEvent::DOM_DELTA_LINE => 3.0,
        _ => 1.0,
    };
    let notches = -vec2(event.delta_x() as f32, event.delta_y() as f32) / per_notch;
    // Browsers report a trackpad's pinch as the wheel with Control, in small steps. The clamp
    // tames a real wheel's large ones.
    shared.record(match event.ctrl_key() {
        true => Event::Pinch(js_sys::Math::exp(notches.y.clamp(-0.2, 0.2).into()) as f32),
        false => Event::Wheel(notches),
    });
}

fn on_key_down(event: &web_sys::Event, _: &Canvas, shared: &Shared) {
    let event: &KeyboardEvent = event.unchecked_ref();
    // macOS never reports the release of a key that was pressed with Command.
    if event.meta_key() {
        return;
    }
    record_key(event, true, shared);
    // Other values name a key, such as "Enter". Windows reports AltGr as Control and Alt.
    let text = event.key();
    if text.chars().count() == 1 && (!event.ctrl_key() || event.alt_key()) {
        shared.record(Event::Text(text));
    }
    // Keys that would scroll the page do not. Every shortcut of the browser's still works.
    let code = event.code();
    let scrolls =
        ["Arrow", "Page", "Home", "End", "Space"].iter().any(|start| code.starts_with(start));
    if scrolls && !(event.ctrl_key() || event.alt_key()) {
        event.prevent_default();
    }
}

fn record_key(event: &KeyboardEvent, down: bool, shared: &Shared) {
    if let Some(key) = Key::from_code(&event.code()) {
        shared.record(Event::Key(key, down));
    }
}

fn on_drop(event: &web_sys::Event, _: &Canvas, shared: &Shared) {
    event.prevent_default();
    let transfer = event.unchecked_ref::<DragEvent>().data_transfer();
    if let Some(list) = transfer.and_then(|transfer| transfer.files()) {
        let files = (0..list.length()).filter_map(|index| list.get(index));
        for path in keep_dropped(files.collect()) {
            shared.record(Event::Dropped(path));
        }
    }
}
