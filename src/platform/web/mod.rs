//! The browser.

mod driver;
mod dropped;
mod files;

use wasm_bindgen::{JsCast, JsValue};

pub(crate) use driver::Driver;
#[cfg(feature = "window")]
pub(crate) use dropped::keep as keep_dropped;
pub(super) use files::read;

use crate::error::{Error, Result};

pub(super) async fn run_aside<T>(work: impl FnOnce() -> T) -> T {
    yield_now().await;
    work()
}

/// Lets the browser paint and handle events before going on.
pub(crate) async fn yield_now() {
    // A message comes back at once, where a timer takes 4 ms, or a second in a hidden tab.
    let Ok(channel) = web_sys::MessageChannel::new() else {
        return;
    };
    let received = js_sys::Promise::new(&mut |resolve, _| {
        channel.port1().set_onmessage(Some(&resolve));
    });
    if channel.port2().post_message(&JsValue::NULL).is_ok() {
        _ = wasm_bindgen_futures::JsFuture::from(received).await;
    }
    channel.port1().close();
}

pub(super) fn print_warning(message: &str) {
    web_sys::console::warn_1(&message.into());
}

/// The page's window and document.
pub(crate) fn page() -> Result<(web_sys::Window, web_sys::Document)> {
    web_sys::window()
        .and_then(|window| window.document().map(|document| (window, document)))
        .ok_or_else(|| Error::Context("mini3d needs a page, and cannot run in a worker".into()))
}

/// The text of something that JavaScript threw.
fn thrown_text(thrown: &JsValue) -> String {
    match thrown.dyn_ref::<js_sys::Error>() {
        Some(error) => error.message().into(),
        None => thrown.as_string().unwrap_or_default(),
    }
}

/// An exception from the DOM, as an error.
pub(crate) fn dom_error(thrown: JsValue) -> Error {
    Error::Context(format!("The browser refused: {}", thrown_text(&thrown)))
}
