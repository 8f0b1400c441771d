//! A hidden `<textarea>`, which takes the focus during text input.
//!
//! A browser offers input methods, pasting and a phone's keyboard only to such an element.

use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, CompositionEvent, Event, HtmlElement};

use super::canvas::Canvas;
use super::keyboard;
use super::listeners::{Listeners, property};
use crate::app::shared::Shared;
use crate::input::{Area, InputEvent, Key};

/// Safari on a phone zooms in on a field whose font is under 16 pixels.
const STYLE: &str = "position:fixed;width:1px;padding:0;border:0;opacity:0;font-size:16px;\
    resize:none;pointer-events:none";

pub(super) struct TextField {
    element: HtmlElement,
    _listeners: Listeners,
}

impl TextField {
    pub fn new(canvas: &Rc<Canvas>, shared: &Rc<Shared>) -> Option<Self> {
        let element: HtmlElement =
            canvas.document.create_element("textarea").ok()?.unchecked_into();
        element.style().set_css_text(STYLE);
        element.set_tab_index(-1);
        for attribute in ["autocapitalize", "autocomplete", "autocorrect"] {
            element.set_attribute(attribute, "off").ok()?;
        }
        canvas.document.body()?.append_with_node_1(&element).ok()?;

        let mut listeners = Listeners::new(canvas, shared);
        keyboard::listen(&mut listeners, &element);
        listeners.add(&element, "beforeinput", on_before_input);
        listeners.add(&element, "compositionupdate", |event, _, shared| {
            shared.record_input().emit_text_event(InputEvent::Composition(composed_text(event)));
        });
        listeners.add(&element, "compositionend", on_composition_end);
        listeners.add(&element, "paste", on_paste);
        Some(Self { element, _listeners: listeners })
    }

    /// Moves the field to the caret, where an input method shows its choices, and passes the focus
    /// to it. With no caret, passes the focus back.
    pub fn set_caret(&self, caret: Option<Area>, canvas: &Canvas) {
        if let Some(Area { min, max }) = caret {
            let corner = canvas.corner() + min;
            let height = max.y - min.y;
            for (name, pixels) in [("left", corner.x), ("top", corner.y), ("height", height)] {
                _ = self.element.style().set_property(name, &format!("{}px", pixels as i32));
            }
        }
        let target: &HtmlElement = if caret.is_some() { &self.element } else { &canvas.element };
        let before = canvas.keyboard_target.replace(target.clone());
        // Do not take the focus from a user who is typing somewhere else on the page.
        let had_focus = canvas.document.active_element().as_ref() == Some(before.as_ref());
        if had_focus && before != *target {
            canvas.focus();
        }
    }
}

impl Drop for TextField {
    fn drop(&mut self) {
        self.element.remove();
    }
}

/// Records edits that have no key event, such as those of a phone's keyboard or an emoji picker.
fn on_before_input(event: &Event, _: &Canvas, shared: &Rc<Shared>) {
    let event: &web_sys::InputEvent = event.unchecked_ref();
    let mut input = shared.record_input();
    match event.input_type().as_str() {
        "insertText" => input.type_text(&event.data().unwrap_or_default()),
        "deleteContentBackward" => {
            input.press_key(Key::Backspace, None, false);
            input.release_key(Key::Backspace);
        }
        // Enter has a key event of its own. The field must only stay empty.
        "insertLineBreak" => {}
        _ => return,
    }
    event.prevent_default();
}

fn on_composition_end(event: &Event, _: &Canvas, shared: &Rc<Shared>) {
    let mut input = shared.record_input();
    input.emit_text_event(InputEvent::Composition(String::new()));
    input.type_text(&composed_text(event));
    // A composition cannot be cancelled, so its text is in the field and must be removed.
    _ = js_sys::Reflect::set(&property(event, "target"), &"value".into(), &"".into());
}

fn composed_text(event: &Event) -> String {
    event.unchecked_ref::<CompositionEvent>().data().unwrap_or_default()
}

fn on_paste(event: &Event, _: &Canvas, shared: &Rc<Shared>) {
    event.prevent_default();
    if let Some(data) = event.unchecked_ref::<ClipboardEvent>().clipboard_data()
        && let Ok(text) = data.get_data("text/plain")
    {
        shared.record_input().emit_text_event(InputEvent::Paste(text));
    }
}
