//! Turns what a window or canvas reports into one [`Input`] per frame.
//!
//! Each event is given to the user interface or to the scene as it arrives, by the current
//! [`Claim`]. Only the scene's events reach the summary.

use std::mem;
use std::path::PathBuf;

use glam::Vec2;

use super::claim::Claim;
use super::event::{InputEvent, TouchPhase};
use super::key::{Button, Key, Modifiers};
use super::summary::{Input, Touch};

/// How many logical pixels of smooth scrolling count as one notch of a wheel.
pub(crate) const PIXELS_PER_NOTCH: f32 = 100.0;
/// A mouse that moves further than this from its press, in logical pixels, is dragging.
const MOUSE_SLOP: f32 = 4.0;
/// The same for a finger, which is less steady.
const FINGER_SLOP: f32 = 10.0;
/// The most events kept for a program that takes no frames. Older ones are forgotten.
const MOST_EVENTS: usize = 32_768;

/// Who gets an event.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Scene,
    Ui,
}

#[derive(Default)]
pub(crate) struct Tracker {
    /// The next frame's input so far.
    input: Input,
    pub claim: Claim,
    /// The mouse or the scene's first finger, even over the user interface.
    pointer: Option<Vec2>,
    ui_buttons: Vec<Button>,
    ui_fingers: Vec<u64>,
    /// A press that is a click unless it moves, and its position.
    possible_click: Option<(Button, Vec2)>,
    /// Every key that is down, with its character. Shortcuts and claimed keys are among them.
    held_keys: Vec<(Key, Option<char>)>,
}

impl Tracker {
    /// Hands over this frame's input, and keeps only what is still held.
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
        for &(key, character) in &self.held_keys {
            if input.key_down(key) {
                input.characters_down.extend(character);
            }
        }
        input
    }

    /// Whether a held key may be moving something, which a modifier alone does not.
    pub fn is_steering(&self) -> bool {
        self.input.keys_down.iter().any(|key| !key.is_modifier())
    }

    pub fn set_focus(&mut self, focused: bool) {
        // The releases will go to another window.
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
impl Tracker {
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
        self.cancel_click_if_far(position, MOUSE_SLOP);
        let input = &mut self.input;
        input.motion += step;
        if input.button_down(Button::Right) || input.button_down(Button::Middle) {
            input.pan += step;
        } else if input.button_down(Button::Left) {
            input.drag += step;
        }
    }

    /// Movement of the mouse itself, which counts only while the pointer is locked.
    pub fn move_locked_pointer(&mut self, step: Vec2) {
        if self.is_pointer_locked() {
            self.input.motion += step;
            self.emit(InputEvent::Motion(step), Owner::Scene);
        }
    }

    pub fn leave(&mut self) {
        // A drag goes on outside the window.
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
            (Owner::Ui, false) => self.ui_buttons.retain(|&held| held != button),
            (Owner::Scene, true) => self.press(button, position),
            (Owner::Scene, false) => self.release(button),
        }
    }

    /// Lets go of every button, with no click.
    pub fn release_buttons(&mut self) {
        self.possible_click = None;
        for button in [Button::Left, Button::Middle, Button::Right] {
            self.set_button(button, false);
        }
    }

    pub fn turn_wheel(&mut self, notches: Vec2) {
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
        self.possible_click = Some((button, position));
        if !self.input.button_down(button) {
            self.input.buttons_down.push(button);
            self.input.buttons_pressed.push(button);
        }
    }

    fn release(&mut self, button: Button) {
        self.input.buttons_down.retain(|&held| held != button);
        self.input.buttons_released.push(button);
        if let Some((pressed, position)) = self.possible_click.take()
            && pressed == button
        {
            let modifiers = self.input.modifiers;
            self.emit(InputEvent::Click { button, position, modifiers }, Owner::Scene);
        }
    }

    fn cancel_click_if_far(&mut self, position: Vec2, slop: f32) {
        self.possible_click.take_if(|(_, start)| start.distance(position) > slop);
    }
}

/// Fingers.
impl Tracker {
    pub fn touch(&mut self, id: u64, phase: TouchPhase, position: Vec2) {
        // Further fingers go where the first one went.
        let is_claimed = !self.ui_fingers.is_empty() || self.claim.covers(position);
        if phase == TouchPhase::Started && self.input.touches.is_empty() && is_claimed {
            self.ui_fingers.push(id);
        }
        let owner = if self.ui_fingers.contains(&id) { Owner::Ui } else { Owner::Scene };
        self.emit(InputEvent::Touch { id, phase, position }, owner);

        let index = self.input.touches.iter().position(|touch| touch.id == id);
        match (phase, index) {
            (TouchPhase::Started, None) if owner == Owner::Scene => self.add_finger(id, position),
            (TouchPhase::Started | TouchPhase::Moved, Some(index)) => {
                self.move_finger(index, position);
            }
            (TouchPhase::Started | TouchPhase::Moved, None) => {}
            (_, Some(index)) => self.remove_finger(index, phase),
            (_, None) => self.ui_fingers.retain(|&finger| finger != id),
        }
        // The last position stays, so that a tap within one frame has a place.
        if let Some(first) = self.input.touches.first() {
            self.pointer = Some(first.position);
        }
    }

    fn add_finger(&mut self, id: u64, position: Vec2) {
        self.input.touches.push(Touch { id, position });
        if self.input.touches.len() == 1 {
            self.press(Button::Left, position);
        } else {
            self.possible_click = None;
        }
    }

    fn move_finger(&mut self, index: usize, to: Vec2) {
        self.cancel_click_if_far(to, FINGER_SLOP);
        let input = &mut self.input;
        let from = mem::replace(&mut input.touches[index].position, to);
        if input.touches.len() == 1 {
            input.drag += to - from;
        } else if index < 2 {
            let other = input.touches[1 - index].position;
            input.pan += (to - from) / 2.0;
            input.pinch *= to.distance(other).max(1.0) / from.distance(other).max(1.0);
        }
    }

    fn remove_finger(&mut self, index: usize, phase: TouchPhase) {
        self.input.touches.remove(index);
        if phase == TouchPhase::Cancelled {
            self.possible_click = None;
        }
        if self.input.touches.is_empty() && self.input.button_down(Button::Left) {
            self.release(Button::Left);
        }
    }
}

/// Keys and text.
impl Tracker {
    #[cfg(not(target_arch = "wasm32"))]
    pub fn modifiers(&self) -> Modifiers {
        self.input.modifiers
    }

    pub fn set_modifiers(&mut self, modifiers: Modifiers) {
        self.input.modifiers = modifiers;
    }

    /// Returns the character of the shortcut that the key completes, if it does.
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
        if !self.held_keys.iter().any(|&(held, _)| held == key) {
            self.held_keys.push((key, character));
        }

        // A browser acts on its own shortcuts. In a game, Control is a key like any other.
        let is_shortcut =
            modifiers.is_shortcut() && !key.is_modifier() && !self.is_pointer_locked();
        if owner == Owner::Scene && !is_shortcut {
            self.summarise_key_press(key, repeat);
        }
        shortcut
    }

    fn summarise_key_press(&mut self, key: Key, repeat: bool) {
        if repeat {
            self.input.keys_repeated.push(key);
        } else {
            self.input.keys_pressed.push(key);
        }
        if !self.input.key_down(key) {
            self.input.keys_down.push(key);
        }
    }

    /// Lets go of the held keys that `is_released` chooses.
    pub fn release_keys(&mut self, is_released: impl Fn(Key) -> bool) {
        while let Some(index) = self.held_keys.iter().position(|&(key, _)| is_released(key)) {
            self.release_held_key(index);
        }
    }

    fn release_held_key(&mut self, index: usize) {
        let (key, character) = self.held_keys.remove(index);
        let mut owner = self.key_owner();
        if self.input.key_down(key) {
            self.input.keys_down.retain(|&held| held != key);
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
        self.edit_text(InputEvent::Text(text));
    }

    /// Passes on a composition or a paste, which have no summary.
    pub fn edit_text(&mut self, event: InputEvent) {
        self.emit(event, self.key_owner());
    }

    fn key_owner(&self) -> Owner {
        if self.claim.keys { Owner::Ui } else { Owner::Scene }
    }
}

fn push_bounded(events: &mut Vec<InputEvent>, event: InputEvent) {
    if events.len() == MOST_EVENTS {
        events.clear();
    }
    events.push(event);
}

/// The one character of `text`. Anything longer is the name of a key, such as "Enter".
pub(crate) fn single_character(text: &str) -> Option<char> {
    let mut characters = text.chars();
    characters.next().filter(|_| characters.next().is_none())
}
