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
use super::files::deliver_picked;
use super::listeners::{Listeners, property};
use super::text_field::TextField;
use crate::app::cursor::CursorShape;
use crate::app::shared::Shared;
use crate::error::Result;
use crate::gpu::Context;
use crate::input::Area;

/// `TextField::set_caret`, as a closure that owns the field.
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
    /// Behind `dyn`, the code of `TextField` is linked only into programs that create one.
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

    pub fn copy_screen(&self, gl: &Context, size: (u32, u32)) -> Result<()> {
        self.canvas.present(gl, size)
    }

    /// A browser swaps the buffers by itself.
    pub fn swap_buffers(&self) -> Result<()> {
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
        // A program may ask in every frame, but a refused lock is tried again only at a click.
        let was_pending = canvas.lock_pending.get();
        canvas.lock_pending.set(wanted && !is_locked);
        if is_locked && !wanted {
            call(&canvas.document, "exitPointerLock", &JsValue::UNDEFINED);
        } else if wanted && !is_locked && !was_pending {
            self.lock_listeners.get_or_init(|| self.listen_for_lock());
            request_pointer_lock(canvas);
        }
    }

    fn listen_for_lock(&self) -> Listeners {
        let mut listeners = Listeners::new(&self.canvas, &self.shared);
        listeners.add(&self.canvas.document, "pointerlockchange", |_, canvas, shared| {
            canvas.lock_pending.set(false);
            shared.record_input().set_pointer_locked(has_pointer_lock(canvas));
        });
        listeners.add(&self.canvas.element, "click", |_, canvas, _| {
            if canvas.lock_pending.get() {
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
            call(&self.canvas.document, "exitFullscreen", &JsValue::UNDEFINED);
            return;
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

    /// If the canvas fills the page, the whole page goes fullscreen, with the controls over it.
    fn fullscreen_element(&self) -> Element {
        if self.canvas.fills_page
            && let Some(page) = self.canvas.document.document_element()
        {
            return page;
        }
        self.canvas.element.clone().into()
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

    /// Runs an `action` that needs user activation. If the page has none, the action waits for the
    /// next click, for as long as the returned listener is kept.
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
            self.end_text_input();
            return;
        }
        let move_caret = self.move_caret.get_or_init(|| self.create_text_field());
        move_caret(caret, &self.canvas);
    }

    fn create_text_field(&self) -> Box<MoveCaret> {
        match TextField::new(&self.canvas, &self.shared) {
            Some(field) => Box::new(move |caret, canvas| field.set_caret(caret, canvas)),
            None => Box::new(|_, _| {}),
        }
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
        let deadline = now + milliseconds;
        if self.timer_due.get().is_some_and(|due| due <= deadline) {
            return;
        }
        self.timer_due.set(Some(deadline));
        let due = self.timer_due.clone();
        let redraw = self.shared.redraw.clone();
        let callback = Closure::<dyn Fn()>::new(move || {
            due.set(None);
            redraw.request_redraw();
        });
        let function = callback.as_ref().unchecked_ref();
        let timeout = milliseconds as i32;
        let id = window.set_timeout_with_callback_and_timeout_and_arguments_0(function, timeout);
        if let Ok(id) = id {
            let timer = Timer { window: window.clone(), id, _callback: callback };
            self.timer.set(Some(Box::new(timer)));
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

/// Calls a method, and does nothing if the browser lacks or refuses it, as phones often do.
fn call(object: &JsValue, method: &str, argument: &JsValue) {
    if let Some(method) = property(object, method).dyn_ref::<Function>()
        && let Ok(result) = method.call1(object, argument)
    {
        // This handles the promise, so that a refusal is not reported as an uncaught error.
        drop(JsFuture::from(Promise::resolve(&result)));
    }
}
