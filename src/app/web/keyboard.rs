//! Key events, while the canvas or its hidden text field has the focus.

use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{Event, EventTarget, KeyboardEvent};

use super::canvas::Canvas;
use super::listeners::{Listeners, property};
use crate::app::shared::Shared;
use crate::input::tracker::single_character;
use crate::input::{Key, Modifiers};

/// The `keyCode` of a key that an input method is handling.
const IME_KEY_CODE: u32 = 229;

pub(super) fn listen(listeners: &mut Listeners, target: &EventTarget) {
    listeners.add(target, "keydown", on_down);
    listeners.add(target, "keyup", on_up);
    listeners.add(target, "focus", |_, _, shared| shared.record_input().set_focus(true));
    listeners.add(target, "blur", |_, canvas, shared| {
        if !canvas.is_moving_focus.get() {
            shared.record_input().set_focus(false);
        }
    });
}

/// The modifiers of a keyboard or pointer event. Both kinds have the same properties for them.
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
    // A phone's keyboard gives Enter and Backspace no `code`, only a `key`.
    let code = event.code();
    Key::from_code(&if code.is_empty() { event.key() } else { code })
}

fn on_down(event: &Event, canvas: &Canvas, shared: &Rc<Shared>) {
    let modifiers = modifiers(event, canvas);
    let event: &KeyboardEvent = event.unchecked_ref();
    let mut input = shared.record_input();
    // An input method's keys arrive as composition events, but only in the text field. Over the
    // canvas it can still be switched on, and there its keys count as usual.
    let is_in_text_field = event.target().as_ref() != Some(canvas.element.as_ref());
    if is_in_text_field && (event.is_composing() || event.key_code() == IME_KEY_CODE) {
        return;
    }
    let key = key_of(event);
    // This is the character that the key types, or else the key's name.
    let text = event.key();
    let character = single_character(&text);
    input.set_modifiers(modifiers);
    let shortcut = input.press_key(key, character, event.repeat());
    let types_text = character.is_some() && !modifiers.is_shortcut();
    if types_text {
        input.type_text(&text);
    }

    // The browser keeps its shortcuts, but must neither scroll nor start Firefox's Quick Find.
    let is_navigation = is_navigation_key(&text);
    let is_for_program = if input.is_pointer_locked() {
        character.is_some() || is_navigation || key == Key::Tab
    } else if input.claim.keys {
        // A text field also uses select all, redo, undo and Tab.
        let is_editing = matches!(shortcut, Some('a' | 'y' | 'z')) || key == Key::Tab;
        types_text || is_editing || is_navigation
    } else {
        let is_unmodified = !modifiers.is_shortcut() && !modifiers.alt;
        // Alt and a letter open a browser's menu, except on Apple's systems.
        let opens_menu = modifiers.alt && !modifiers.control && !canvas.is_apple;
        (types_text && !opens_menu) || (is_unmodified && is_navigation)
    };
    // The hidden text field would report the typed text a second time.
    if is_for_program || (types_text && is_in_text_field) {
        event.prevent_default();
    }
}

/// Whether the key with this name moves the caret in a text, or scrolls the page outside one.
fn is_navigation_key(name: &str) -> bool {
    ["Arrow", "Page", "Home", "End", "Backspace"].iter().any(|start| name.starts_with(start))
}

fn on_up(event: &Event, canvas: &Canvas, shared: &Rc<Shared>) {
    let key = key_of(event.unchecked_ref());
    let mut input = shared.record_input();
    input.set_modifiers(modifiers(event, canvas));
    // macOS does not report the release of other keys while Command is held.
    if matches!(key, Key::SuperLeft | Key::SuperRight) {
        input.release_keys(|held| !held.is_modifier());
    }
    input.release_key(key);
}
