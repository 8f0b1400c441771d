//! Messages on the page, for those who do not have the console open.

use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::dom::page;

const STYLE: &str = "position:fixed;left:0;right:0;top:0;z-index:2147483647;max-height:80%;\
    overflow:auto;margin:0;padding:1em 1.25em;white-space:pre-wrap;background:#2b1115;\
    color:#ffd9dc;border-bottom:2px solid #e5484d;font:14px/1.5 ui-monospace,monospace";

/// Adds a message, as text, to the banner of this CSS class. With no page, it does nothing.
pub(crate) fn add_banner(class: &str, message: &str) {
    _ = try_add_banner(class, message);
}

fn try_add_banner(class: &str, message: &str) -> Option<()> {
    let (_, document) = page().ok()?;
    if let Some(banner) = document.query_selector(&format!(".{class}")).ok()? {
        return banner.append_with_str_2("\n\n", message).ok();
    }
    let banner: HtmlElement = document.create_element("pre").ok()?.unchecked_into();
    banner.set_class_name(class);
    banner.set_attribute("role", "alert").ok()?;
    banner.style().set_css_text(STYLE);
    banner.set_text_content(Some(message));
    document.body()?.append_with_node_1(&banner).ok()
}
