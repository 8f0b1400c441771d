//! Listening to the DOM's events.

use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsValue;
use web_sys::{Event, EventTarget};

use super::canvas::Canvas;
use crate::app::shared::Shared;

/// A plain function, so that all listeners share the code of one closure.
pub(super) type Handler = fn(&Event, &Canvas, &Rc<Shared>);

/// A set of event listeners, which are removed when this is dropped.
pub(super) struct Listeners {
    canvas: Rc<Canvas>,
    shared: Rc<Shared>,
    active: Vec<EventListener>,
}

impl Listeners {
    pub fn new(canvas: &Rc<Canvas>, shared: &Rc<Shared>) -> Self {
        Self { canvas: canvas.clone(), shared: shared.clone(), active: Vec::new() }
    }

    pub fn add(&mut self, target: &EventTarget, name: &'static str, handler: Handler) {
        let canvas = self.canvas.clone();
        let shared = self.shared.clone();
        let callback = move |event: &Event| handler(event, &canvas, &shared);
        let options = EventListenerOptions::enable_prevent_default();
        self.active.push(EventListener::new_with_options(target, name, options, callback));
    }
}

pub(super) fn prevent_default(event: &Event, _: &Canvas, _: &Rc<Shared>) {
    event.prevent_default();
}

/// Reads a property by name, or gives `undefined`. It is for those that web-sys lacks or rounds,
/// and those that not every browser has.
pub(super) fn property(object: &JsValue, name: &str) -> JsValue {
    js_sys::Reflect::get(object, &name.into()).unwrap_or_default()
}
