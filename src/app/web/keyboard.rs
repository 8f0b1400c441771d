//! The keys, while the canvas or its hidden text field has the focus.

use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{Event, EventTarget, KeyboardEvent};

use super::canvas::Canvas;
use super::listen::{Listeners, property};
use crate::app::shared::Shared;
use crate::input::tracker::single_character;
use crate::input::{Key, Modifiers};

/// The `keyCode` of a key that an input method is handling.
const IME_KEY_CODE: u32 = 229;

pub(super) fn listen(listeners: &mut Listeners, target: &EventTarget) {
    listeners.add(target, "keydown", on_down);
    listeners.add(target, "keyup", on_up);
    listeners.add(target, "focus", |_, _, shared| shared.record().set_focus(true));
    listeners.add(target, "blur", |_, canvas, shared| {
        if !canvas.is_moving_focus.get() {
            shared.record().set_focus(false);
        }
    });
}

/// The modifiers of a key's or a pointer's event, which both name them alike.
pub(super) fn modifiers(event: &Event, canvas: &Canvas) -> Modifiers {
    let is_held = |name| property(event, name).is_truthy();
    Modifiers {
        shift: is_held("shiftKey"),
        control: is_held("ctrlKey"),
        alt: is_held("altKey"),
        super_key: is_held("metaKey"),
        command: is_held(if canvas.is_apple { "metaKey" } else { "ctrlKey" }),
    }
}

fn key_of(event: &KeyboardEvent) -> Key {
    // A phone's keyboard gives no place for Enter and Backspace, only their names.
    let code = event.code();
    Key::from_code(&if code.is_empty() { event.key() } else { code })
}

fn on_down(event: &Event, canvas: &Canvas, shared: &Rc<Shared>) {
    let modifiers = modifiers(event, canvas);
    let event: &KeyboardEvent = event.unchecked_ref();
    let mut input = shared.record();
    // An input method can stay switched on over a canvas, where it has nowhere to write.
    let is_in_text_field = event.target().as_ref() != Some(canvas.element.as_ref());
    if is_in_text_field && (event.is_composing() || event.key_code() == IME_KEY_CODE) {
        return;
    }
    let key = key_of(event);
    let text = event.key();
    let character = single_character(&text);
    input.set_modifiers(modifiers);
    let shortcut = input.press_key(key, character, event.repeat());
    let types = character.is_some() && !modifiers.is_shortcut();
    if types {
        input.type_text(&text);
    }

    // The browser keeps its shortcuts, but neither scrolls nor starts Firefox's Quick Find.
    let is_used = if input.is_pointer_locked() {
        character.is_some() || moves_caret(&text) || key == Key::Tab
    } else if input.claim.keys {
        let edits = matches!(shortcut, Some('a' | 'y' | 'z')) || key == Key::Tab;
        types || edits || moves_caret(&text)
    } else {
        let is_plain = !modifiers.is_shortcut() && !modifiers.alt;
        let is_alt_shortcut = modifiers.alt && !modifiers.control && !canvas.is_apple;
        (types && !is_alt_shortcut) || (is_plain && moves_caret(&text))
    };
    // What the hidden field would type as well has been recorded already.
    if is_used || (types && is_in_text_field) {
        event.prevent_default();
    }
}

/// Whether the key with this name moves a text's caret, or else scrolls the page.
fn moves_caret(name: &str) -> bool {
    ["Arrow", "Page", "Home", "End", "Backspace"].iter().any(|start| name.starts_with(start))
}

fn on_up(event: &Event, canvas: &Canvas, shared: &Rc<Shared>) {
    let key = key_of(event.unchecked_ref());
    let mut input = shared.record();
    input.set_modifiers(modifiers(event, canvas));
    // macOS reports no release of another key while Command is held.
    let is_command = matches!(key, Key::SuperLeft | Key::SuperRight);
    input.release_keys(|held| held == key || (is_command && !held.is_modifier()));
}
