//! Observes a canvas's size, pixel ratio and visibility, and the browser's animation frames.
//!
//! The browser's callbacks only note a change and wake the frame loop, which then reads it here.

use std::cell::Cell;
use std::rc::Rc;

use gloo_events::EventListener;
use js_sys::{Array, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{
    IntersectionObserver, IntersectionObserverEntry, ResizeObserver, ResizeObserverBoxOptions,
    ResizeObserverEntry, ResizeObserverOptions, ResizeObserverSize,
};

use super::canvas::Canvas;
use super::listeners::property;
use crate::app::redraw::RedrawHandle;
use crate::app::window_state::WindowState;
use crate::error::Result;
use crate::platform::dom_error;

/// What the callbacks have noted.
struct Observed {
    state_changed: Cell<bool>,
    /// The canvas's size in physical pixels, if the browser reports that.
    physical_size: Cell<Option<(u32, u32)>>,
    hidden: Cell<bool>,
    /// The time of an animation frame that has begun, in seconds.
    frame_time: Cell<Option<f64>>,
    redraw: RedrawHandle,
}

type Callback = Closure<dyn Fn(JsValue)>;

pub(super) struct CanvasObserver {
    window: web_sys::Window,
    observed: Rc<Observed>,
    resize_observer: ResizeObserver,
    _on_resize: Callback,
    intersection_observer: IntersectionObserver,
    _on_intersection: Callback,
    on_frame: Callback,
    /// The id of the pending `requestAnimationFrame`.
    frame_request: Option<i32>,
    /// `devicePixelRatio`, when it was last read.
    pixel_ratio: f64,
    _on_ratio_change: Option<EventListener>,
}

impl CanvasObserver {
    pub fn new(canvas: &Canvas, redraw: &RedrawHandle) -> Result<Self> {
        let observed = Rc::new(Observed {
            state_changed: Cell::new(false),
            physical_size: Cell::new(None),
            hidden: Cell::new(false),
            frame_time: Cell::new(None),
            redraw: redraw.clone(),
        });

        let on_resize = callback(&observed, note_resize);
        let resize_observer =
            ResizeObserver::new(on_resize.as_ref().unchecked_ref()).map_err(dom_error)?;
        let options = ResizeObserverOptions::new();
        if can_observe_physical_size(&canvas.window) {
            options.set_box(ResizeObserverBoxOptions::DevicePixelContentBox);
        }
        resize_observer.observe_with_options(&canvas.element, &options);

        let on_intersection = callback(&observed, note_intersection);
        let intersection_observer =
            IntersectionObserver::new(on_intersection.as_ref().unchecked_ref())
                .map_err(dom_error)?;
        intersection_observer.observe(&canvas.element);

        Ok(Self {
            window: canvas.window.clone(),
            on_frame: callback(&observed, note_frame),
            observed,
            resize_observer,
            _on_resize: on_resize,
            intersection_observer,
            _on_intersection: on_intersection,
            frame_request: None,
            pixel_ratio: 0.0,
            _on_ratio_change: None,
        })
    }

    /// The canvas's state, if it may have changed since the last call.
    pub fn take_state(&mut self, canvas: &Canvas) -> Option<WindowState> {
        let pixel_ratio = self.window.device_pixel_ratio();
        if self.pixel_ratio != pixel_ratio {
            self.pixel_ratio = pixel_ratio;
            self._on_ratio_change = self.listen_for_ratio_change();
            self.observed.state_changed.set(true);
        }
        if !self.observed.state_changed.take() {
            return None;
        }
        let mut state = canvas.state();
        state.hidden = self.observed.hidden.get();
        // The observed size is exact where ours is rounded. But it ignores a pixel ratio that
        // developer tools emulate, so it counts only if the two nearly agree.
        if let Some((width, height)) = self.observed.physical_size.get()
            && width.abs_diff(state.size.0) <= 1
            && height.abs_diff(state.size.1) <= 1
        {
            state.size = (width, height);
        }
        Some(state)
    }

    /// There is no event for the pixel ratio, but there is one when a media query stops matching.
    fn listen_for_ratio_change(&self) -> Option<EventListener> {
        // The browser formats the number, because Rust would add large tables to the download.
        let ratio = String::from(js_sys::JSON::stringify(&self.pixel_ratio.into()).ok()?);
        let Ok(Some(query)) = self.window.match_media(&format!("(resolution: {ratio}dppx)")) else {
            return None;
        };
        let redraw = self.observed.redraw.clone();
        Some(EventListener::new(&query, "change", move |_| redraw.wake_loop()))
    }

    pub fn request_frame(&mut self) -> Result<()> {
        if self.frame_request.is_none() {
            let callback = self.on_frame.as_ref().unchecked_ref();
            let request = self.window.request_animation_frame(callback).map_err(dom_error)?;
            self.frame_request = Some(request);
        }
        Ok(())
    }

    /// The time of the requested frame in seconds, once that frame has begun.
    pub fn take_frame_time(&mut self) -> Option<f64> {
        let time = self.observed.frame_time.take()?;
        self.frame_request = None;
        Some(time)
    }
}

impl Drop for CanvasObserver {
    fn drop(&mut self) {
        self.resize_observer.disconnect();
        self.intersection_observer.disconnect();
        if let Some(request) = self.frame_request {
            _ = self.window.cancel_animation_frame(request);
        }
    }
}

/// A JavaScript function that passes its argument to `note`, and then wakes the frame loop.
fn callback(observed: &Rc<Observed>, note: fn(&Observed, JsValue)) -> Callback {
    let observed = observed.clone();
    Closure::new(move |argument| {
        note(&observed, argument);
        observed.redraw.wake_loop();
    })
}

fn note_resize(observed: &Observed, entries: JsValue) {
    let latest: ResizeObserverEntry = entries.unchecked_into::<Array>().pop().unchecked_into();
    let sizes = latest.device_pixel_content_box_size();
    if !sizes.is_undefined() {
        let size: ResizeObserverSize = sizes.get(0).unchecked_into();
        observed.physical_size.set(Some((size.inline_size() as u32, size.block_size() as u32)));
    }
    observed.state_changed.set(true);
}

fn note_intersection(observed: &Observed, entries: JsValue) {
    let latest: IntersectionObserverEntry =
        entries.unchecked_into::<Array>().pop().unchecked_into();
    observed.hidden.set(!latest.is_intersecting());
    observed.state_changed.set(true);
}

fn note_frame(observed: &Observed, milliseconds: JsValue) {
    observed.frame_time.set(milliseconds.as_f64().map(|time| time / 1000.0));
}

/// Safari cannot, and throws an exception when it is asked to.
fn can_observe_physical_size(window: &web_sys::Window) -> bool {
    let prototype = property(&property(window, "ResizeObserverEntry"), "prototype");
    Reflect::has(&prototype, &"devicePixelContentBoxSize".into()).unwrap_or(false)
}
