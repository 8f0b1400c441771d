//! The page, and the errors of its DOM.

use wasm_bindgen::{JsCast, JsValue};

use crate::error::{Error, Result};

/// The page's window and document.
pub(crate) fn page() -> Result<(web_sys::Window, web_sys::Document)> {
    web_sys::window()
        .and_then(|window| window.document().map(|document| (window, document)))
        .ok_or_else(|| Error::Context("mini3d needs a page, and cannot run in a worker".into()))
}

/// The text of something that JavaScript threw.
pub(super) fn thrown_text(thrown: &JsValue) -> String {
    match thrown.dyn_ref::<js_sys::Error>() {
        Some(error) => error.message().into(),
        None => thrown.as_string().unwrap_or_default(),
    }
}

/// An exception from the DOM, as an error.
pub(crate) fn dom_error(thrown: JsValue) -> Error {
    Error::Context(format!("The browser refused: {}", thrown_text(&thrown)))
}
