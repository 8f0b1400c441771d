//! What the browser says of a canvas: its size, its pixel ratio, whether it can be seen, and when
//! to draw. Each piece of news wakes the frame loop, which then comes to ask.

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
use crate::app::handle::Shared;
use crate::app::window_loop::View;
use crate::error::Result;
use crate::platform::{dom_error, page};

#[derive(Default)]
struct News {
    view_changed: Cell<bool>,
    device_pixels: Cell<Option<(u32, u32)>>,
    hidden: Cell<bool>,
    /// The time of an animation frame that has begun, in seconds.
    frame: Cell<Option<f64>>,
}

pub(super) struct Display {
    window: web_sys::Window,
    news: Rc<News>,
    shared: Rc<Shared>,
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
    pub fn watch(canvas: &Canvas, shared: &Rc<Shared>) -> Result<Self> {
        let news = Rc::new(News::default());
        let observer = |note: fn(&News, JsValue)| {
            let (news, shared) = (news.clone(), shared.clone());
            Closure::<dyn Fn(Array)>::new(move |entries: Array| {
                note(&news, entries.pop());
                news.view_changed.set(true);
                shared.wake_loop();
            })
        };
        let on_resize = observer(|news, entry| news.device_pixels.set(device_pixels(entry)));
        let resizes = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).map_err(dom_error)?;
        let options = ResizeObserverOptions::new();
        if counts_device_pixels().unwrap_or(false) {
            options.set_box(ResizeObserverBoxOptions::DevicePixelContentBox);
        }
        resizes.observe_with_options(&canvas.element, &options);

        let on_intersection = observer(|news, entry| {
            news.hidden.set(!entry.unchecked_ref::<IntersectionObserverEntry>().is_intersecting());
        });
        let intersections = IntersectionObserver::new(on_intersection.as_ref().unchecked_ref())
            .map_err(dom_error)?;
        intersections.observe(&canvas.element);

        let on_frame = Closure::new({
            let (news, shared) = (news.clone(), shared.clone());
            move |milliseconds: f64| {
                news.frame.set(Some(milliseconds / 1000.0));
                shared.wake_loop();
            }
        });
        Ok(Self {
            window: page()?.0,
            news,
            shared: shared.clone(),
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
        if std::mem::replace(&mut self.ratio, ratio) != ratio {
            self._on_new_ratio = self.listen_for_ratio_other_than(ratio);
            self.news.view_changed.set(true);
        }
        self.news.view_changed.take().then(|| {
            let mut view = canvas.view();
            // The browser's own count is exact, but ignores a ratio that developer tools emulate.
            let near = |&(width, height): &(u32, u32)| {
                width.abs_diff(view.size.0) <= 1 && height.abs_diff(view.size.1) <= 1
            };
            view.size = self.news.device_pixels.get().filter(near).unwrap_or(view.size);
            View { hidden: self.news.hidden.get(), ..view }
        })
    }

    /// There is no event for the pixel ratio, but there is one when a media query stops matching.
    fn listen_for_ratio_other_than(&self, ratio: f64) -> Option<EventListener> {
        // The browser writes the number, because Rust would add its tables to every program.
        let ratio = String::from(js_sys::JSON::stringify(&ratio.into()).ok()?);
        let query = self.window.match_media(&format!("(resolution: {ratio}dppx)")).ok()??;
        let shared = self.shared.clone();
        Some(EventListener::new(&query, "change", move |_| shared.wake_loop()))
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
        self.news.frame.take().inspect(|_| self.frame_request = None)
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
