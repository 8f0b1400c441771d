//! What the browser says of a canvas: its size, its pixel ratio, whether it can be seen, and when
//! to draw. Each change wakes the frame loop, which then reads it here.

use std::cell::Cell;
use std::rc::Rc;

use gloo_events::EventListener;
use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{
    IntersectionObserver, IntersectionObserverEntry, ResizeObserver, ResizeObserverBoxOptions,
    ResizeObserverEntry, ResizeObserverOptions, ResizeObserverSize,
};

use super::canvas::Canvas;
use crate::app::redraw::RedrawHandle;
use crate::app::view::View;
use crate::error::Result;
use crate::platform::{dom_error, page};

#[derive(Default)]
struct Observed {
    view_changed: Cell<bool>,
    device_pixels: Cell<Option<(u32, u32)>>,
    hidden: Cell<bool>,
    /// The time of an animation frame that has begun, in seconds.
    frame: Cell<Option<f64>>,
}

pub(super) struct Display {
    window: web_sys::Window,
    observed: Rc<Observed>,
    redraw: RedrawHandle,
    resizes: ResizeObserver,
    intersections: IntersectionObserver,
    _observer_callbacks: [Closure<dyn Fn(Array)>; 2],
    on_frame: Closure<dyn Fn(f64)>,
    frame_request: Option<i32>,
    /// Device pixels per CSS pixel, when last looked at.
    ratio: f64,
    _on_new_ratio: Option<EventListener>,
}

impl Display {
    pub fn watch(canvas: &Canvas, redraw: &RedrawHandle) -> Result<Self> {
        let observed = Rc::new(Observed::default());
        let observer = |note: fn(&Observed, JsValue)| {
            let observed = observed.clone();
            let redraw = redraw.clone();
            Closure::<dyn Fn(Array)>::new(move |entries: Array| {
                note(&observed, entries.pop());
                observed.view_changed.set(true);
                redraw.wake_loop();
            })
        };
        let on_resize =
            observer(|observed, entry| observed.device_pixels.set(device_pixels(entry)));
        let resizes = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).map_err(dom_error)?;
        let options = ResizeObserverOptions::new();
        if counts_device_pixels().unwrap_or(false) {
            options.set_box(ResizeObserverBoxOptions::DevicePixelContentBox);
        }
        resizes.observe_with_options(&canvas.element, &options);

        let on_intersection = observer(|observed, entry| {
            observed
                .hidden
                .set(!entry.unchecked_ref::<IntersectionObserverEntry>().is_intersecting());
        });
        let intersections = IntersectionObserver::new(on_intersection.as_ref().unchecked_ref())
            .map_err(dom_error)?;
        intersections.observe(&canvas.element);

        let on_frame = Closure::new({
            let observed = observed.clone();
            let redraw = redraw.clone();
            move |milliseconds: f64| {
                observed.frame.set(Some(milliseconds / 1000.0));
                redraw.wake_loop();
            }
        });
        Ok(Self {
            window: page()?.0,
            observed,
            redraw: redraw.clone(),
            resizes,
            intersections,
            _observer_callbacks: [on_resize, on_intersection],
            on_frame,
            frame_request: None,
            ratio: 0.0,
            _on_new_ratio: None,
        })
    }

    /// The view of the canvas, if it may have changed since this was last asked.
    pub fn take_view(&mut self, canvas: &Canvas) -> Option<View> {
        let ratio = self.window.device_pixel_ratio();
        if self.ratio != ratio {
            self.ratio = ratio;
            self._on_new_ratio = self.listen_for_ratio_other_than(ratio);
            self.observed.view_changed.set(true);
        }
        if !self.observed.view_changed.take() {
            return None;
        }
        let mut view = canvas.view();
        view.hidden = self.observed.hidden.get();
        // The browser's own count is exact, but ignores a ratio that developer tools emulate.
        if let Some((width, height)) = self.observed.device_pixels.get()
            && width.abs_diff(view.size.0) <= 1
            && height.abs_diff(view.size.1) <= 1
        {
            view.size = (width, height);
        }
        Some(view)
    }

    /// There is no event for the pixel ratio, but there is one when a media query stops matching.
    fn listen_for_ratio_other_than(&self, ratio: f64) -> Option<EventListener> {
        // The browser writes the number, because Rust would add its tables to every program.
        let ratio = String::from(js_sys::JSON::stringify(&ratio.into()).ok()?);
        let query = self.window.match_media(&format!("(resolution: {ratio}dppx)")).ok()??;
        let redraw = self.redraw.clone();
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

    /// The time of the requested frame in seconds, once it has come.
    pub fn take_frame(&mut self) -> Option<f64> {
        let time = self.observed.frame.take()?;
        self.frame_request = None;
        Some(time)
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.resizes.disconnect();
        self.intersections.disconnect();
        if let Some(request) = self.frame_request {
            _ = self.window.cancel_animation_frame(request);
        }
    }
}

/// Safari does not, and throws when asked to.
fn counts_device_pixels() -> Result<bool, JsValue> {
    use js_sys::Reflect;

    let class = Reflect::get(&js_sys::global(), &"ResizeObserverEntry".into())?;
    Reflect::has(&Reflect::get(&class, &"prototype".into())?, &"devicePixelContentBoxSize".into())
}

fn device_pixels(entry: JsValue) -> Option<(u32, u32)> {
    let sizes = entry.unchecked_ref::<ResizeObserverEntry>().device_pixel_content_box_size();
    (!sizes.is_undefined()).then(|| {
        let size: ResizeObserverSize = sizes.get(0).unchecked_into();
        (size.inline_size() as u32, size.block_size() as u32)
    })
}
