//! What a program can ask of its canvas.
//!
//! Each request makes its elements and listeners at its first use, so a program that never asks
//! does not download the code.

use std::any::Any;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::time::Duration;

use gloo_events::EventListener;
use js_sys::{Function, Promise};
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, HtmlInputElement};

use super::canvas::Canvas;
use super::drop::deliver_picked;
use super::listen::{Listeners, property};
use super::text_field::TextField;
use crate::app::cursor::CursorShape;
use crate::app::shared::Shared;
use crate::error::Result;
use crate::gpu::Context;
use crate::input::Area;

type MoveCaret = dyn Fn(Option<Area>, &Canvas);

pub(in crate::app) struct NativeWindow {
    canvas: Rc<Canvas>,
    shared: Rc<Shared>,
    lock_listeners: OnceCell<Listeners>,
    on_fullscreen_change: OnceCell<EventListener>,
    /// Requests that wait for the user's next click.
    deferred_fullscreen: Cell<Option<EventListener>>,
    deferred_picker: Cell<Option<EventListener>>,
    on_picked: Cell<Option<EventListener>>,
    /// Owns the `TextField`. Behind `dyn`, its code is linked only where one is made.
    move_caret: OnceCell<Box<MoveCaret>>,
    /// A `Timer`, behind `dyn` for the same reason.
    timer: Cell<Option<Box<dyn Any>>>,
    /// When the timer fires, in the milliseconds of `performance.now()`.
    timer_due: Rc<Cell<Option<f64>>>,
}

impl NativeWindow {
    pub(super) fn new(canvas: &Rc<Canvas>, shared: &Rc<Shared>) -> Self {
        Self {
            canvas: canvas.clone(),
            shared: shared.clone(),
            lock_listeners: OnceCell::new(),
            on_fullscreen_change: OnceCell::new(),
            deferred_fullscreen: Cell::new(None),
            deferred_picker: Cell::new(None),
            on_picked: Cell::new(None),
            move_caret: OnceCell::new(),
            timer: Cell::new(None),
            timer_due: Rc::default(),
        }
    }

    pub fn draw(&self, gl: &Context, size: (u32, u32)) -> Result<()> {
        self.canvas.present(gl, size)
    }

    /// A browser shows what was drawn by itself.
    pub fn swap(&self) -> Result<()> {
        Ok(())
    }

    pub fn set_title(&self, title: &str) {
        self.canvas.document.set_title(title);
    }

    pub fn set_cursor(&self, shape: CursorShape) {
        self.canvas.set_style("cursor", shape.css_name());
    }

    pub fn set_pointer_lock(&self, wanted: bool) {
        let canvas = &self.canvas;
        let is_locked = has_pointer_lock(canvas);
        let was_refused = canvas.lock_at_next_click.replace(wanted && !is_locked);
        if is_locked && !wanted {
            call(&canvas.document, "exitPointerLock", &JsValue::UNDEFINED);
        } else if wanted && !is_locked && !was_refused {
            self.lock_listeners.get_or_init(|| self.listen_for_lock());
            request_pointer_lock(canvas);
        }
    }

    fn listen_for_lock(&self) -> Listeners {
        let mut listeners = Listeners::new(&self.canvas, &self.shared);
        listeners.add(&self.canvas.document, "pointerlockchange", |_, canvas, shared| {
            canvas.lock_at_next_click.set(false);
            shared.record().set_pointer_locked(has_pointer_lock(canvas));
        });
        listeners.add(&self.canvas.element, "click", |_, canvas, _| {
            if canvas.lock_at_next_click.get() {
                request_pointer_lock(canvas);
            }
        });
        listeners
    }

    pub fn set_fullscreen(&self, wanted: bool) {
        self.deferred_fullscreen.set(None);
        if wanted == self.is_fullscreen() {
            return;
        }
        if !wanted {
            return call(&self.canvas.document, "exitFullscreen", &JsValue::UNDEFINED);
        }
        self.on_fullscreen_change.get_or_init(|| {
            let redraw = self.shared.redraw.clone();
            let on_change = move |_: &_| redraw.request_redraw();
            EventListener::new(&self.canvas.document, "fullscreenchange", on_change)
        });
        let element = self.fullscreen_element();
        let enter = move || call(&element, "requestFullscreen", &JsValue::UNDEFINED);
        self.deferred_fullscreen.set(self.after_user_input(enter));
    }

    pub fn is_fullscreen(&self) -> bool {
        self.canvas.document.fullscreen_element() == Some(self.fullscreen_element())
    }

    /// A canvas that fills the page takes the page along, with the controls that lie over it.
    fn fullscreen_element(&self) -> Element {
        let page = self.canvas.document.document_element().filter(|_| self.canvas.fills_page);
        page.unwrap_or_else(|| self.canvas.element.clone().into())
    }

    pub fn pick_files(&self, extensions: &[&str]) {
        let dotted: Vec<_> = extensions.iter().map(|extension| format!(".{extension}")).collect();
        self.pick("accept", &dotted.join(","));
    }

    pub fn pick_folder(&self) {
        self.pick("webkitdirectory", "");
    }

    /// Clicks a file input that has this attribute.
    fn pick(&self, attribute: &str, value: &str) {
        let Ok(element) = self.canvas.document.create_element("input") else { return };
        let element: HtmlInputElement = element.unchecked_into();
        element.set_type("file");
        element.set_multiple(true);
        _ = element.set_attribute(attribute, value);

        let picker = element.clone();
        let shared = self.shared.clone();
        let on_change = EventListener::once(&element, "change", move |_| {
            if let Some(files) = picker.files() {
                deliver_picked(&files, &shared);
            }
        });
        self.on_picked.set(Some(on_change));
        self.deferred_picker.set(self.after_user_input(move || element.click()));
    }

    /// Does what a browser allows only just after input: now if it may, or else at the next click,
    /// for as long as the returned listener is kept.
    fn after_user_input(&self, action: impl FnOnce() + 'static) -> Option<EventListener> {
        let activation = property(&self.canvas.window.navigator(), "userActivation");
        if property(&activation, "isActive") == JsValue::FALSE {
            return Some(EventListener::once(&self.canvas.element, "click", |_| action()));
        }
        action();
        None
    }

    pub fn set_text_input(&self, caret: Option<Area>) {
        if caret.is_none() {
            return self.end_text_input();
        }
        let move_caret =
            self.move_caret.get_or_init(|| match TextField::new(&self.canvas, &self.shared) {
                Some(field) => Box::new(move |caret, canvas| field.set_caret(caret, canvas)),
                None => Box::new(|_, _| {}),
            });
        move_caret(caret, &self.canvas);
    }

    pub fn end_text_input(&self) {
        if let Some(move_caret) = self.move_caret.get() {
            move_caret(None, &self.canvas);
        }
    }

    #[cfg(feature = "egui")]
    pub fn set_clipboard(&self, text: &str) {
        let clipboard = property(&self.canvas.window.navigator(), "clipboard");
        call(&clipboard, "writeText", &text.into());
    }

    pub fn request_redraw_after(&self, delay: Duration) {
        let window = &self.canvas.window;
        let now = window.performance().map_or(0.0, |clock| clock.now());
        let milliseconds = (delay.as_secs_f64() * 1000.0).ceil();
        if self.timer_due.get().is_some_and(|due| due <= now + milliseconds) {
            return;
        }
        self.timer_due.set(Some(now + milliseconds));
        let due = self.timer_due.clone();
        let redraw = self.shared.redraw.clone();
        let callback = Closure::<dyn Fn()>::new(move || {
            due.set(None);
            redraw.request_redraw();
        });
        let function = callback.as_ref().unchecked_ref();
        if let Ok(id) = window
            .set_timeout_with_callback_and_timeout_and_arguments_0(function, milliseconds as i32)
        {
            self.timer.set(Some(Box::new(Timer {
                window: window.clone(),
                id,
                _callback: callback,
            })));
        }
    }
}

/// A timeout, which is cancelled when this is dropped.
struct Timer {
    window: web_sys::Window,
    id: i32,
    _callback: Closure<dyn Fn()>,
}

impl Drop for Timer {
    fn drop(&mut self) {
        self.window.clear_timeout_with_handle(self.id);
    }
}

fn has_pointer_lock(canvas: &Canvas) -> bool {
    canvas.document.pointer_lock_element().as_ref() == Some(canvas.element.as_ref())
}

fn request_pointer_lock(canvas: &Canvas) {
    call(&canvas.element, "requestPointerLock", &JsValue::UNDEFINED);
}

/// Calls a method that a browser may lack or refuse, as a phone's does. Then nothing happens.
fn call(object: &JsValue, method: &str, argument: &JsValue) {
    if let Some(method) = property(object, method).dyn_ref::<Function>()
        && let Ok(result) = method.call1(object, argument)
    {
        // This handles the promise, so that a refusal is not reported as an uncaught error.
        drop(JsFuture::from(Promise::resolve(&result)));
    }
}
