//! Folds a stream of events into one [`Input`] per frame.

use std::mem;
use std::path::PathBuf;

use glam::Vec2;

use super::{Button, Input, Key, Touch};

/// How far browsers scroll for one notch of a wheel, in logical pixels.
pub(crate) const PIXELS_PER_NOTCH: f32 = 100.0;

/// Something that the user did. Positions are in logical pixels, and `true` means down.
#[derive(Debug)]
pub(crate) enum Event {
    PointerMoved(Vec2),
    PointerLeft,
    Button(Button, bool),
    Wheel(Vec2),
    Pinch(f32),
    /// A finger landed or moved.
    Touch(Touch),
    TouchEnded(u64),
    Key(Key, bool),
    Text(String),
    Dropped(PathBuf),
    FocusLost,
}

impl Input {
    pub(crate) fn record(&mut self, event: Event) {
        match event {
            Event::PointerMoved(position) => self.move_pointer(position),
            // A drag goes on outside the window.
            Event::PointerLeft if !self.buttons_down.is_empty() => {}
            Event::PointerLeft => self.pointer = None,
            Event::Button(button, down) => self.set_button(button, down),
            Event::Wheel(notches) => self.wheel += notches,
            // macOS documents that a pinch may be NaN.
            Event::Pinch(factor) if factor > 0.0 => self.pinch *= factor,
            Event::Pinch(_) => {}
            Event::Touch(touch) => self.touch(touch),
            Event::TouchEnded(id) => {
                self.touches.retain(|touch| touch.id != id);
                // The last position stays, so that a tap within one frame has a place.
                self.pointer = self.first_finger().or(self.pointer);
                self.set_button(Button::Left, !self.touches.is_empty());
            }
            Event::Key(key, down) => {
                let changes = [&mut self.keys_released, &mut self.keys_pressed];
                switch(&mut self.keys_down, changes, key, down);
            }
            Event::Text(text) => self.text.extend(text.chars().filter(|c| !c.is_control())),
            Event::Dropped(path) => self.dropped_files.push(path),
            // The releases will go to another window.
            Event::FocusLost => {
                self.keys_released.append(&mut self.keys_down);
                self.buttons_released.append(&mut self.buttons_down);
            }
        }
    }

    /// Hands over this frame's input, and keeps only what is still held.
    pub(crate) fn take_frame(&mut self, size: Vec2) -> Input {
        let held = Input {
            pointer: self.pointer,
            touches: self.touches.clone(),
            buttons_down: self.buttons_down.clone(),
            keys_down: self.keys_down.clone(),
            ..Input::default()
        };
        Input { size, ..mem::replace(self, held) }
    }

    /// Whether a held key may be moving something, which a modifier alone does not.
    pub(crate) fn is_steering(&self) -> bool {
        use Key::{AltLeft, AltRight, ControlLeft, ControlRight, ShiftLeft, ShiftRight};
        self.keys_down.iter().any(|key| {
            !matches!(key, ShiftLeft | ShiftRight | ControlLeft | ControlRight | AltLeft | AltRight)
        })
    }

    fn move_pointer(&mut self, position: Vec2) {
        // X11 moves the pointer along with a finger, whose movement is already counted.
        if !self.touches.is_empty() {
            return;
        }
        let step = position - self.pointer.replace(position).unwrap_or(position);
        if self.button_down(Button::Right) || self.button_down(Button::Middle) {
            self.pan += step;
        } else if self.button_down(Button::Left) {
            self.drag += step;
        }
    }

    fn set_button(&mut self, button: Button, down: bool) {
        let changes = [&mut self.buttons_released, &mut self.buttons_pressed];
        switch(&mut self.buttons_down, changes, button, down);
    }

    fn touch(&mut self, touch: Touch) {
        if let Some(index) = self.touches.iter().position(|old| old.id == touch.id) {
            let from = mem::replace(&mut self.touches[index], touch).position;
            match (self.touches.len(), index) {
                (1, _) => self.drag += touch.position - from,
                (_, 0 | 1) => {
                    let other = self.touches[1 - index].position;
                    self.pan += (touch.position - from) / 2.0;
                    self.pinch *= touch.position.distance(other).max(1.0);
                    self.pinch /= from.distance(other).max(1.0);
                }
                _ => {}
            }
        } else {
            self.touches.push(touch);
            self.set_button(Button::Left, true);
        }
        self.pointer = self.first_finger();
    }

    fn first_finger(&self) -> Option<Vec2> {
        self.touches.first().map(|touch| touch.position)
    }
}

/// Moves `item` in or out of `held`, and notes a change in `[released, pressed]`.
fn switch<T: Copy + PartialEq>(held: &mut Vec<T>, changes: [&mut Vec<T>; 2], item: T, down: bool) {
    if held.contains(&item) == down {
        return;
    }
    held.retain(|&other| other != item);
    held.extend(down.then_some(item));
    changes[usize::from(down)].push(item);
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    fn frame(input: &mut Input, events: impl IntoIterator<Item = Event>) -> Input {
        events.into_iter().for_each(|event| input.record(event));
        input.take_frame(vec2(200.0, 100.0))
    }

    fn pointer(x: f32, y: f32) -> Event {
        Event::PointerMoved(vec2(x, y))
    }

    fn finger(id: u64, x: f32, y: f32) -> Event {
        let position = vec2(x, y);
        Event::Touch(Touch { id, position })
    }

    #[test]
    fn only_movement_with_a_button_down_drags_even_outside_the_window() {
        let events = [
            pointer(0.0, 0.0),
            pointer(10.0, 10.0),
            Event::Button(Button::Left, true),
            pointer(30.0, 15.0),
            Event::PointerLeft,
            pointer(230.0, 15.0),
            Event::Button(Button::Left, false),
            Event::Button(Button::Right, true),
            pointer(150.0, 25.0),
        ];
        let input = frame(&mut Input::default(), events);
        assert_eq!((input.drag, input.pan), (vec2(220.0, 5.0), vec2(-80.0, 10.0)));
        assert!(input.button_pressed(Button::Left) && !input.button_down(Button::Left));
        assert_eq!(input.pointer_ndc(), Some(vec2(0.5, 0.5)));
    }

    #[test]
    fn keys_are_found_by_their_dom_codes() {
        let codes = ["KeyA", "KeyF", "F1", "AltRight", "NumpadEnter", "Numpad1", ""];
        let keys = [Key::A, Key::F, Key::F1, Key::AltRight, Key::Enter];
        assert!(codes.into_iter().filter_map(Key::from_code).eq(keys));
    }

    #[test]
    fn a_key_is_pressed_once_and_held_until_focus_leaves() {
        let mut input = Input::default();
        assert!(frame(&mut input, [Event::Key(Key::W, true)]).key_pressed(Key::W));
        let repeated = frame(&mut input, [Event::Key(Key::W, true)]);
        assert!(repeated.key_down(Key::W) && !repeated.key_pressed(Key::W));
        assert!(input.is_steering());
        assert_eq!(frame(&mut input, [Event::FocusLost]).keys_released, [Key::W]);
        assert!(!frame(&mut input, [Event::Key(Key::ShiftLeft, true)]).is_steering());
    }

    #[test]
    fn one_finger_drags_and_two_pan_and_pinch_without_a_jump_between() {
        let mut input = Input::default();
        let one = frame(&mut input, [finger(7, 40.0, 50.0), finger(7, 50.0, 50.0)]);
        assert_eq!((one.drag, one.pinch), (vec2(10.0, 0.0), 1.0));

        let spread = [finger(8, 70.0, 50.0), finger(7, 40.0, 60.0), finger(8, 80.0, 60.0)];
        let two = frame(&mut input, spread);
        assert_eq!((two.drag, two.pan), (Vec2::ZERO, vec2(0.0, 10.0)));
        assert!((two.pinch - 2.0).abs() < 1e-5);

        let last = frame(&mut input, [Event::TouchEnded(7), finger(8, 81.0, 60.0)]);
        assert_eq!((last.drag, last.pan), (vec2(1.0, 0.0), Vec2::ZERO));
        assert_eq!(frame(&mut input, [Event::TouchEnded(8)]).buttons_released, [Button::Left]);
    }

    #[test]
    fn fingers_that_meet_and_a_nan_from_the_trackpad_leave_the_pinch_usable() {
        let events =
            [finger(1, 5.0, 5.0), finger(2, 5.0, 5.0), finger(2, 9.0, 5.0), Event::Pinch(f32::NAN)];
        assert_eq!(frame(&mut Input::default(), events).pinch, 4.0);
    }
}
