//! Puts errors and panics on the page and in the console.

use std::panic;
use std::sync::Once;

use crate::error::Error;
use crate::platform::add_banner;

pub(super) fn show_error(error: Error) {
    show(&error.to_string());
}

pub(super) fn show_panics() {
    static HOOKED: Once = Once::new();
    HOOKED.call_once(|| {
        let earlier_hook = panic::take_hook();
        // wasm does not unwind, so a panic leaves cells borrowed and causes more panics. Only the
        // first is shown.
        let first = Once::new();
        panic::set_hook(Box::new(move |panic| {
            first.call_once(|| show(&format!("The program {panic}")));
            earlier_hook(panic);
        }));
    });
}

fn show(message: &str) {
    web_sys::console::error_1(&message.into());
    add_banner("mini3d-error", message);
}
