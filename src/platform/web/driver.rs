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

/// One WebGL2 context, released on drop unless it is a host's.
pub(crate) struct Driver {
    webgl: WebGl2RenderingContext,
    restorations: Rc<Cell<u32>>,
    _on_restored: Option<EventListener>,
    /// Asks for a lost context back. `None` when the context is a host's, who decides that.
    on_lost: Option<EventListener>,
}

impl Driver {
    /// A context on a canvas that is in no page.
    pub(crate) fn headless() -> Result<Self> {
        let canvas = page()?.1.create_element("canvas").map_err(dom_error)?;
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

    /// Stands for a context that a host made and releases.
    pub(crate) fn adopted(webgl: WebGl2RenderingContext) -> Self {
        let restorations = Rc::new(Cell::new(0));
        let count = restorations.clone();
        let on_restored = webgl.canvas().map(|canvas| {
            let canvas: &EventTarget = canvas.unchecked_ref();
            EventListener::new(canvas, "webglcontextrestored", move |_| {
                count.set(count.get() + 1);
            })
        });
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
        // Chromium keeps 16 contexts alive, and the garbage collector is in no hurry.
        if self.on_lost.take().is_some()
            && let Ok(Some(extension)) = self.webgl.get_extension("WEBGL_lose_context")
        {
            extension.unchecked_ref::<WebglLoseContext>().lose_context();
        }
    }
}
