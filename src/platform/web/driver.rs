//! One WebGL2 context.

use std::cell::Cell;
use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{
    EventTarget, HtmlCanvasElement, WebGl2RenderingContext, WebGlContextAttributes,
    WebglLoseContext,
};

use super::dom::{dom_error, page};
use crate::error::{Result, fail};

/// One WebGL2 context, released on drop unless it was adopted from a host program.
pub(crate) struct Driver {
    webgl: WebGl2RenderingContext,
    restorations: Rc<Cell<u32>>,
    _on_restored: Option<EventListener>,
    /// Cancels `webglcontextlost`, which asks the browser to restore the context. It is `None` for
    /// an adopted context, where the host decides that.
    on_lost: Option<EventListener>,
}

impl Driver {
    /// Creates a context on a canvas that is not part of the page.
    pub(crate) fn headless() -> Result<Self> {
        let (_, document) = page()?;
        let canvas = document.create_element("canvas").map_err(dom_error)?;
        Self::on_canvas(canvas.unchecked_ref(), false, false)
    }

    /// With `preserve`, the picture can still be read from the canvas after it has been shown.
    pub(crate) fn on_canvas(
        canvas: &HtmlCanvasElement,
        transparent: bool,
        preserve: bool,
    ) -> Result<Self> {
        // Depth and multisampling belong to the library's own framebuffer.
        let attributes = WebGlContextAttributes::new();
        attributes.set_alpha(transparent);
        attributes.set_antialias(false);
        attributes.set_depth(false);
        attributes.set_preserve_drawing_buffer(preserve);
        let Ok(Some(webgl)) = canvas.get_context_with_context_options("webgl2", &attributes) else {
            fail!(
                Context,
                "This browser gives no WebGL2 context. Use a current browser with hardware \
                 acceleration turned on, and a canvas that has no other kind of context."
            );
        };
        let mut driver = Self::adopted(webgl.unchecked_into());
        driver.on_lost = Some(EventListener::new_with_options(
            canvas,
            "webglcontextlost",
            EventListenerOptions::enable_prevent_default(),
            |event| event.prevent_default(),
        ));
        Ok(driver)
    }

    /// Represents a context that a host program creates and releases.
    pub(crate) fn adopted(webgl: WebGl2RenderingContext) -> Self {
        let restorations = Rc::new(Cell::new(0));
        let mut on_restored = None;
        if let Some(canvas) = webgl.canvas() {
            let count = restorations.clone();
            let canvas: &EventTarget = canvas.unchecked_ref();
            on_restored = Some(EventListener::new(canvas, "webglcontextrestored", move |_| {
                count.set(count.get() + 1);
            }));
        }
        Self { webgl, restorations, _on_restored: on_restored, on_lost: None }
    }

    /// WebGL has no current context: every call names its own.
    pub(crate) fn make_current(&self) -> Result<()> {
        Ok(())
    }

    pub(crate) fn webgl(&self) -> &WebGl2RenderingContext {
        &self.webgl
    }

    pub(crate) fn is_lost(&self) -> bool {
        self.webgl.is_context_lost()
    }

    /// How often the context has come back after being lost.
    pub(crate) fn restorations(&self) -> u32 {
        self.restorations.get()
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        let is_owned = self.on_lost.is_some();
        // The listener would ask for the context back.
        self.on_lost = None;
        // Chromium allows only 16 contexts, so do not wait for the garbage collector to free one.
        if is_owned && let Ok(Some(extension)) = self.webgl.get_extension("WEBGL_lose_context") {
            extension.unchecked_ref::<WebglLoseContext>().lose_context();
        }
    }
}
