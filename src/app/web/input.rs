//! What winit leaves out on a page: dropped files, a trackpad's pinch, a restored context, and
//! keeping the page still under the pointer.

use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use wasm_bindgen::JsCast;
use web_sys::{DragEvent, HtmlCanvasElement, KeyboardEvent, WheelEvent};

use crate::app::events::PIXELS_PER_NOTCH;
use crate::app::handle::Shared;
use crate::input::tracker::Event;
use crate::platform::keep_dropped;

type Handler = fn(&web_sys::Event, &Shared);

pub(super) fn attach(canvas: &HtmlCanvasElement, shared: &Rc<Shared>) -> Vec<EventListener> {
    let prevent: Handler = |event, _| event.prevent_default();
    let handlers: [(&str, Handler); 7] = [
        ("contextmenu", prevent),
        ("dragover", prevent),
        ("drop", on_drop),
        ("keydown", on_key),
        ("mousedown", on_mouse_down),
        ("webglcontextrestored", |_, shared| shared.request_redraw()),
        ("wheel", on_wheel),
    ];
    let listen = |(name, handler): (&'static str, Handler)| {
        // Capturing listeners run before winit's.
        let phase = match name {
            "wheel" => EventListenerPhase::Capture,
            _ => EventListenerPhase::Bubble,
        };
        let options = EventListenerOptions { phase, passive: false };
        let shared = shared.clone();
        EventListener::new_with_options(canvas, name, options, move |event| handler(event, &shared))
    };
    handlers.into_iter().map(listen).collect()
}

fn on_drop(event: &web_sys::Event, shared: &Shared) {
    event.prevent_default();
    let transfer = event.unchecked_ref::<DragEvent>().data_transfer();
    if let Some(list) = transfer.and_then(|transfer| transfer.files()) {
        let files = (0..list.length()).filter_map(|index| list.get(index));
        for path in keep_dropped(files.collect()) {
            shared.record(Event::Dropped(path));
        }
    }
}

/// Keys that would scroll the page do not. Every shortcut of the browser's still works.
fn on_key(event: &web_sys::Event, _: &Shared) {
    let event: &KeyboardEvent = event.unchecked_ref();
    let code = event.code();
    let scrolls =
        ["Arrow", "Page", "Home", "End", "Space"].iter().any(|start| code.starts_with(start));
    if scrolls && !(event.ctrl_key() || event.alt_key() || event.meta_key()) {
        event.prevent_default();
    }
}

/// A press gives the canvas the keyboard, but neither selects text nor starts to scroll.
fn on_mouse_down(event: &web_sys::Event, _: &Shared) {
    event.prevent_default();
    if let Some(canvas) = event.target() {
        let options = web_sys::FocusOptions::new();
        options.set_prevent_scroll(true);
        _ = canvas.unchecked_ref::<HtmlCanvasElement>().focus_with_options(&options);
    }
}

fn on_wheel(event: &web_sys::Event, shared: &Shared) {
    event.prevent_default();
    let wheel: &WheelEvent = event.unchecked_ref();
    // Browsers report a trackpad's pinch as the wheel with Control, in small steps. The clamp
    // tames a real wheel's large ones.
    if wheel.ctrl_key() {
        event.stop_immediate_propagation();
        let step = (-wheel.delta_y() as f32 / PIXELS_PER_NOTCH).clamp(-0.2, 0.2);
        shared.record(Event::Pinch(step.exp()));
    }
}
