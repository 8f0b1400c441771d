//! Turns what a window or canvas reports into one [`Input`] per frame.
//!
//! As each event arrives, the current [`Claim`] decides whether it belongs to the user interface or
//! to the scene. Every event goes into `Input::all_events`, and the scene's also fill the other
//! fields.

use std::mem;
use std::path::PathBuf;

use glam::Vec2;

use super::claim::Claim;
use super::event::{InputEvent, TouchPhase};
use super::key::{Button, Key, Modifiers};
use super::state::{Input, Touch};

/// How many logical pixels of smooth scrolling count as one notch of a wheel.
pub(crate) const PIXELS_PER_NOTCH: f32 = 100.0;
/// A mouse that moves further than this from its press, in logical pixels, is dragging.
const MOUSE_DRAG_THRESHOLD: f32 = 4.0;
/// The same for a finger, which is less steady.
const FINGER_DRAG_THRESHOLD: f32 = 10.0;
/// A list of this many events is emptied, so that it cannot grow while a program takes no frames.
const MAX_EVENTS: usize = 32_768;

/// Who gets an event.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Scene,
    Ui,
}

/// A press that becomes a click if it is released without being dragged.
#[derive(Clone, Copy)]
struct PendingClick {
    button: Button,
    position: Vec2,
}

#[derive(Clone, Copy)]
struct HeldKey {
    key: Key,
    /// What it typed when it went down.
    character: Option<char>,
}

#[derive(Default)]
pub(crate) struct InputTracker {
    /// The next frame's input so far.
    input: Input,
    pub claim: Claim,
    /// Where the mouse or the scene's first finger is, even over the user interface.
    pointer: Option<Vec2>,
    /// The held buttons that belong to the user interface.
    ui_buttons: Vec<Button>,
    /// The ids of the fingers that belong to the user interface.
    ui_fingers: Vec<u64>,
    pending_click: Option<PendingClick>,
    /// Every key that is down, including shortcuts and claimed keys.
    held_keys: Vec<HeldKey>,
}

impl InputTracker {
    /// Returns this frame's input, and starts the next frame's with what is still held.
    pub fn take_frame(&mut self, size: Vec2) -> Input {
        let next = Input {
            size,
            pointer_locked: self.input.pointer_locked,
            touches: self.input.touches.clone(),
            buttons_down: self.input.buttons_down.clone(),
            modifiers: self.input.modifiers,
            keys_down: self.input.keys_down.clone(),
            ..Input::default()
        };
        let mut input = mem::replace(&mut self.input, next);
        input.size = size;
        if self.pointer_owner() == Owner::Scene {
            input.pointer = self.position();
        }
        for held in &self.held_keys {
            if input.key_down(held.key)
                && let Some(character) = held.character
            {
                input.characters_down.push(character);
            }
        }
        input
    }

    /// Whether the scene has a held key other than a modifier. Such a key may be moving something.
    pub fn has_held_key(&self) -> bool {
        self.input.keys_down.iter().any(|key| !key.is_modifier())
    }

    pub fn set_focus(&mut self, focused: bool) {
        // The release events will go to another window, so release everything now.
        if !focused {
            self.input.modifiers = Modifiers::default();
            self.release_keys(|_| true);
            self.release_buttons();
        }
        self.emit(InputEvent::Focus(focused), Owner::Scene);
    }

    pub fn drop_file(&mut self, path: PathBuf) {
        self.input.dropped_files.push(path.clone());
        self.emit(InputEvent::Dropped(path), Owner::Scene);
    }

    fn emit(&mut self, event: InputEvent, owner: Owner) {
        if owner == Owner::Scene {
            push_bounded(&mut self.input.events, event.clone());
        }
        push_bounded(&mut self.input.all_events, event);
    }
}

/// The mouse.
impl InputTracker {
    pub fn is_pointer_locked(&self) -> bool {
        self.input.pointer_locked
    }

    pub fn set_pointer_locked(&mut self, locked: bool) {
        // The movement towards the click that locks must not rotate a camera.
        if locked && !self.input.pointer_locked {
            self.input.motion = Vec2::ZERO;
        }
        self.input.pointer_locked = locked;
    }

    pub fn move_pointer(&mut self, position: Vec2) {
        // X11 moves the pointer along with a finger, whose movement is already counted.
        let is_touching = !self.input.touches.is_empty() || !self.ui_fingers.is_empty();
        if is_touching || self.is_pointer_locked() {
            return;
        }
        let step = position - self.pointer.unwrap_or(position);
        self.pointer = Some(position);
        let owner = self.pointer_owner();
        self.emit(InputEvent::PointerMoved(position), owner);
        if owner == Owner::Ui {
            return;
        }
        self.cancel_click_if_far(position, MOUSE_DRAG_THRESHOLD);
        let input = &mut self.input;
        input.motion += step;
        if input.button_down(Button::Right) || input.button_down(Button::Middle) {
            input.pan += step;
        } else if input.button_down(Button::Left) {
            input.drag += step;
        }
    }

    /// Records a movement of the mouse itself, which counts only while the pointer is locked.
    pub fn move_locked_pointer(&mut self, step: Vec2) {
        if self.is_pointer_locked() {
            self.input.motion += step;
            self.emit(InputEvent::Motion(step), Owner::Scene);
        }
    }

    pub fn leave_window(&mut self) {
        // A drag continues outside the window.
        if self.input.buttons_down.is_empty() && self.ui_buttons.is_empty() {
            self.pointer = None;
            self.emit(InputEvent::PointerLeft, Owner::Scene);
        }
    }

    pub fn set_button(&mut self, button: Button, down: bool) {
        let was_down = self.input.button_down(button) || self.ui_buttons.contains(&button);
        if down == was_down {
            return;
        }
        let owner = self.pointer_owner();
        let position = self.position().unwrap_or_default();
        let modifiers = self.input.modifiers;
        self.emit(InputEvent::Button { button, down, position, modifiers }, owner);
        match (owner, down) {
            (Owner::Ui, true) => self.ui_buttons.push(button),
            (Owner::Ui, false) => remove(&mut self.ui_buttons, button),
            (Owner::Scene, true) => self.press(button, position),
            (Owner::Scene, false) => self.release(button),
        }
    }

    /// Releases every button, without a click.
    pub fn release_buttons(&mut self) {
        self.pending_click = None;
        for button in [Button::Left, Button::Middle, Button::Right] {
            self.set_button(button, false);
        }
    }

    pub fn scroll(&mut self, notches: Vec2) {
        let owner = self.pointer_owner();
        self.emit(InputEvent::Wheel { notches, modifiers: self.input.modifiers }, owner);
        if owner == Owner::Scene {
            self.input.wheel += notches;
        }
    }

    pub fn pinch(&mut self, factor: f32) {
        // macOS documents that a pinch may be NaN.
        if factor.is_nan() || factor <= 0.0 {
            return;
        }
        let owner = self.pointer_owner();
        self.emit(InputEvent::Pinch(factor), owner);
        if owner == Owner::Scene {
            self.input.pinch *= factor;
        }
    }

    fn position(&self) -> Option<Vec2> {
        if self.is_pointer_locked() { Some(self.input.size / 2.0) } else { self.pointer }
    }

    /// Whoever got a press keeps the pointer until all buttons are up.
    fn pointer_owner(&self) -> Owner {
        if !self.ui_buttons.is_empty() {
            return Owner::Ui;
        }
        let is_free = self.input.buttons_down.is_empty() && !self.is_pointer_locked();
        let is_covered = self.pointer.is_some_and(|position| self.claim.covers(position));
        if is_free && is_covered { Owner::Ui } else { Owner::Scene }
    }

    fn press(&mut self, button: Button, position: Vec2) {
        self.pending_click = Some(PendingClick { button, position });
        if !self.input.button_down(button) {
            self.input.buttons_down.push(button);
            self.input.buttons_pressed.push(button);
        }
    }

    fn release(&mut self, button: Button) {
        remove(&mut self.input.buttons_down, button);
        self.input.buttons_released.push(button);
        let pending_click = self.pending_click.take();
        if let Some(PendingClick { button: pressed, position }) = pending_click
            && pressed == button
        {
            let modifiers = self.input.modifiers;
            self.emit(InputEvent::Click { button, position, modifiers }, Owner::Scene);
        }
    }

    fn cancel_click_if_far(&mut self, position: Vec2, threshold: f32) {
        if self.pending_click.is_some_and(|click| click.position.distance(position) > threshold) {
            self.pending_click = None;
        }
    }
}

/// Fingers.
impl InputTracker {
    pub fn touch(&mut self, id: u64, phase: TouchPhase, position: Vec2) {
        // Further fingers have the same owner as the first.
        let is_claimed = !self.ui_fingers.is_empty() || self.claim.covers(position);
        if phase == TouchPhase::Started && self.input.touches.is_empty() && is_claimed {
            self.ui_fingers.push(id);
        }
        let owner = if self.ui_fingers.contains(&id) { Owner::Ui } else { Owner::Scene };
        self.emit(InputEvent::Touch { id, phase, position }, owner);

        let index = self.input.touches.iter().position(|touch| touch.id == id);
        let has_lifted = matches!(phase, TouchPhase::Ended | TouchPhase::Cancelled);
        match index {
            Some(index) if has_lifted => self.remove_finger(index, phase),
            Some(index) => self.move_finger(index, position),
            None if has_lifted => remove(&mut self.ui_fingers, id),
            None if phase == TouchPhase::Started && owner == Owner::Scene => {
                self.add_finger(id, position);
            }
            None => {}
        }
        // After the last finger has lifted its position stays, so that a quick tap has one.
        if let Some(first) = self.input.touches.first() {
            self.pointer = Some(first.position);
        }
    }

    fn add_finger(&mut self, id: u64, position: Vec2) {
        self.input.touches.push(Touch { id, position });
        if self.input.touches.len() == 1 {
            self.press(Button::Left, position);
        } else {
            self.pending_click = None;
        }
    }

    fn move_finger(&mut self, index: usize, to: Vec2) {
        self.cancel_click_if_far(to, FINGER_DRAG_THRESHOLD);
        let input = &mut self.input;
        let from = mem::replace(&mut input.touches[index].position, to);
        if input.touches.len() == 1 {
            input.drag += to - from;
        } else if index < 2 {
            // The first two fingers pan by their midpoint and pinch by their distance. That counts
            // as at least a pixel, so that fingers that meet do not divide by zero.
            let other = input.touches[1 - index].position;
            input.pan += (to - from) / 2.0;
            input.pinch *= to.distance(other).max(1.0) / from.distance(other).max(1.0);
        }
    }

    fn remove_finger(&mut self, index: usize, phase: TouchPhase) {
        self.input.touches.remove(index);
        if phase == TouchPhase::Cancelled {
            self.pending_click = None;
        }
        if self.input.touches.is_empty() && self.input.button_down(Button::Left) {
            self.release(Button::Left);
        }
    }
}

/// Keys and text.
impl InputTracker {
    #[cfg(not(target_arch = "wasm32"))]
    pub fn modifiers(&self) -> Modifiers {
        self.input.modifiers
    }

    pub fn set_modifiers(&mut self, modifiers: Modifiers) {
        self.input.modifiers = modifiers;
    }

    /// Records a key press. If it is a shortcut, such as Control+Z, returns its character.
    pub fn press_key(&mut self, key: Key, character: Option<char>, repeat: bool) -> Option<char> {
        let modifiers = self.input.modifiers;
        let event = InputEvent::Key { key, character, down: true, repeat, modifiers };
        let shortcut = event.shortcut();
        let owner = self.key_owner();
        self.emit(event, owner);
        match shortcut {
            Some('c') => self.emit(InputEvent::Copy, owner),
            Some('x') => self.emit(InputEvent::Cut, owner),
            _ => {}
        }
        if !self.held_keys.iter().any(|held| held.key == key) {
            self.held_keys.push(HeldKey { key, character });
        }

        // A shortcut is not also a key press, because a browser acts on it. Under a pointer lock it
        // is, because games use Control as a key like any other.
        let is_shortcut =
            modifiers.is_shortcut() && !key.is_modifier() && !self.is_pointer_locked();
        if owner == Owner::Scene && !is_shortcut {
            self.add_scene_key(key, repeat);
        }
        shortcut
    }

    fn add_scene_key(&mut self, key: Key, repeat: bool) {
        if repeat {
            self.input.keys_repeated.push(key);
        } else {
            self.input.keys_pressed.push(key);
        }
        if !self.input.key_down(key) {
            self.input.keys_down.push(key);
        }
    }

    /// Releases the held keys for which `should_release` is true.
    pub fn release_keys(&mut self, should_release: fn(Key) -> bool) {
        while let Some(held) = self.held_keys.iter().find(|held| should_release(held.key)) {
            self.release_key(held.key);
        }
    }

    /// Releases `key`, if it is held.
    pub fn release_key(&mut self, key: Key) {
        let Some(index) = self.held_keys.iter().position(|held| held.key == key) else { return };
        let character = self.held_keys.remove(index).character;
        let mut owner = self.key_owner();
        // The scene gets the release of a key that it saw go down, even if keys are claimed now.
        if self.input.key_down(key) {
            remove(&mut self.input.keys_down, key);
            self.input.keys_released.push(key);
            owner = Owner::Scene;
        }
        let modifiers = self.input.modifiers;
        self.emit(InputEvent::Key { key, character, down: false, repeat: false, modifiers }, owner);
    }

    pub fn type_text(&mut self, text: &str) {
        let text: String = text.chars().filter(|character| !character.is_control()).collect();
        if text.is_empty() {
            return;
        }
        if self.key_owner() == Owner::Scene {
            self.input.text += &text;
        }
        self.emit_text_event(InputEvent::Text(text));
    }

    /// Records typed, composed or pasted text as an event, without adding it to `Input::text`.
    pub fn emit_text_event(&mut self, event: InputEvent) {
        self.emit(event, self.key_owner());
    }

    fn key_owner(&self) -> Owner {
        if self.claim.keys { Owner::Ui } else { Owner::Scene }
    }
}

fn remove<T: PartialEq>(list: &mut Vec<T>, item: T) {
    list.retain(|other| *other != item);
}

fn push_bounded(events: &mut Vec<InputEvent>, event: InputEvent) {
    if events.len() == MAX_EVENTS {
        events.clear();
    }
    events.push(event);
}

/// The one character of `text`. Anything longer is the name of a key, such as "Enter".
pub(crate) fn single_character(text: &str) -> Option<char> {
    let mut characters = text.chars();
    let first = characters.next()?;
    characters.next().is_none().then_some(first)
}
