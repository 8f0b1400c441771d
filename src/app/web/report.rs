//! Puts errors and panics on the page and in the console.

use std::panic;
use std::sync::Once;

use crate::error::Error;
use crate::platform::page;

const STYLE: &str = "position:fixed;left:0;right:0;top:0;z-index:2147483647;max-height:80%;\
    overflow:auto;margin:0;padding:1em 1.25em;white-space:pre-wrap;background:#2b1115;\
    color:#ffd9dc;border-bottom:2px solid #e5484d;font:14px/1.5 ui-monospace,monospace";

pub(super) fn show_error(error: Error) {
    show(&error.to_string());
}

pub(super) fn show_panics() {
    static HOOKED: Once = Once::new();
    HOOKED.call_once(|| {
        let earlier_hook = panic::take_hook();
        // Nothing unwinds here, so later panics are only echoes of the first.
        let first = Once::new();
        panic::set_hook(Box::new(move |panic| {
            first.call_once(|| show(&format!("The program {panic}")));
            earlier_hook(panic);
        }));
    });
}

fn show(message: &str) {
    web_sys::console::error_1(&message.into());
    // With no page to write on, the console has to do.
    _ = add_to_page(message);
}

fn add_to_page(message: &str) -> Option<()> {
    let (_, document) = page().ok()?;
    let banner = document.create_element("pre").ok()?;
    let banner: web_sys::HtmlElement = wasm_bindgen::JsCast::unchecked_into(banner);
    banner.set_class_name("mini3d-error");
    banner.set_attribute("role", "alert").ok()?;
    banner.style().set_css_text(STYLE);
    banner.set_text_content(Some(message));
    document.body()?.append_with_node_1(&banner).ok()
}
