//! Sharing the page's one thread with the browser.

use wasm_bindgen::JsValue;

/// A page has one thread, so this only lets the browser paint before `work` runs.
pub(in crate::platform) async fn run_in_background<T>(work: impl FnOnce() -> T) -> T {
    yield_now().await;
    work()
}

/// Lets the browser paint and handle events before continuing.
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
