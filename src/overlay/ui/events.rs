//! Converts the library's input events to egui's.

use std::collections::VecDeque;

use egui::{Event, ImeEvent, PointerButton, Pos2};
use glam::Vec2;

use crate::input::tracker::PIXELS_PER_NOTCH;
use crate::{Button, Input, InputEvent, Key, Modifiers, TouchPhase};

/// Converts events, and keeps the state that lasts from one to the next.
#[derive(Default)]
pub(crate) struct EventTranslator {
    /// Events that egui has not had yet.
    queue: VecDeque<Event>,
    /// The finger that acts as the mouse.
    pointing_finger: Option<u64>,
    modifiers: egui::Modifiers,
    unfocused: bool,
}

impl EventTranslator {
    /// A frame's input, for an egui whose point is `zoom` logical pixels.
    pub fn translate(&mut self, input: &Input, zoom: f32) -> egui::RawInput {
        let mut events = Vec::new();
        if input.pointer_locked {
            events.push(Event::PointerGone);
        } else {
            for event in &input.all_events {
                self.push(event, zoom, &mut events);
            }
        }
        self.set_modifiers(input.modifiers, &mut events);
        self.queue.extend(events);

        // egui finds the pressed widget from the pointer's last state in a frame, so it would miss
        // a quick tap or flick on a slider. What follows a press therefore waits for the next
        // frame.
        let is_press = |event: &Event| matches!(event, Event::PointerButton { pressed: true, .. });
        let first_press = self.queue.iter().position(is_press);
        let count = first_press.map_or(self.queue.len(), |index| index + 1);
        let events = self.queue.drain(..count).collect();
        egui::RawInput { events, focused: !self.unfocused, ..Default::default() }
    }

    /// Whether events are left for another frame.
    pub fn has_backlog(&self) -> bool {
        !self.queue.is_empty()
    }

    fn push(&mut self, event: &InputEvent, zoom: f32, events: &mut Vec<Event>) {
        let to_points = |pixels: Vec2| egui::pos2(pixels.x, pixels.y) / zoom;
        let translated = match *event {
            InputEvent::PointerMoved(position) => Event::PointerMoved(to_points(position)),
            InputEvent::PointerLeft => Event::PointerGone,
            InputEvent::Button { button, down, position, modifiers } => Event::PointerButton {
                pos: to_points(position),
                button: match button {
                    Button::Left => PointerButton::Primary,
                    Button::Middle => PointerButton::Middle,
                    Button::Right => PointerButton::Secondary,
                },
                pressed: down,
                modifiers: self.set_modifiers(modifiers, events),
            },
            InputEvent::Wheel { notches, modifiers } => Event::MouseWheel {
                unit: egui::MouseWheelUnit::Point,
                delta: to_points(notches * PIXELS_PER_NOTCH).to_vec2(),
                phase: egui::TouchPhase::Move,
                source: egui::MouseWheelSource::Unknown,
                modifiers: self.set_modifiers(modifiers, events),
            },
            InputEvent::Pinch(factor) => Event::Zoom(factor),
            InputEvent::Touch { id, phase, position } => {
                return self.push_touch(id, phase, to_points(position), events);
            }
            InputEvent::Key { key, character, down, repeat, modifiers } => {
                let physical_key = physical_key_of(key);
                let typed = character.and_then(|typed| egui::Key::from_name(&typed.to_string()));
                // A shortcut follows the keyboard layout. If that has no Latin letters, it follows
                // the key's position.
                let Some(key) = typed.or(physical_key) else { return };
                let modifiers = self.set_modifiers(modifiers, events);
                Event::Key { key, physical_key, pressed: down, repeat, modifiers }
            }
            InputEvent::Text(ref text) => Event::Text(text.clone()),
            InputEvent::Composition(ref text) => {
                Event::Ime(ImeEvent::Preedit { text: text.clone(), active_range_chars: None })
            }
            InputEvent::Copy => Event::Copy,
            InputEvent::Cut => Event::Cut,
            InputEvent::Paste(ref text) => Event::Paste(text.replace("\r\n", "\n")),
            InputEvent::Focus(focused) => {
                self.unfocused = !focused;
                Event::WindowFocused(focused)
            }
            InputEvent::Motion(_) | InputEvent::Click { .. } | InputEvent::Dropped(_) => return,
        };
        events.push(translated);
    }

    /// egui uses touches only for gestures, and needs a mouse for everything else.
    fn push_touch(&mut self, id: u64, phase: TouchPhase, pos: Pos2, events: &mut Vec<Event>) {
        events.push(Event::Touch {
            device_id: egui::TouchDeviceId(0),
            id: id.into(),
            phase: match phase {
                TouchPhase::Started => egui::TouchPhase::Start,
                TouchPhase::Moved => egui::TouchPhase::Move,
                TouchPhase::Ended => egui::TouchPhase::End,
                TouchPhase::Cancelled => egui::TouchPhase::Cancel,
            },
            pos,
            force: None,
        });
        if phase == TouchPhase::Started {
            self.pointing_finger.get_or_insert(id);
        }
        if self.pointing_finger != Some(id) {
            return;
        }
        let (button, modifiers) = (PointerButton::Primary, self.modifiers);
        let press = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
        match phase {
            TouchPhase::Started => events.extend([Event::PointerMoved(pos), press(pos, true)]),
            TouchPhase::Moved => events.push(Event::PointerMoved(pos)),
            TouchPhase::Ended | TouchPhase::Cancelled => {
                self.pointing_finger = None;
                events.extend([press(pos, false), Event::PointerGone]);
            }
        }
    }

    /// Converts the modifiers, and adds an event if they have changed.
    fn set_modifiers(&mut self, held: Modifiers, events: &mut Vec<Event>) -> egui::Modifiers {
        let modifiers = egui::Modifiers {
            alt: held.alt,
            ctrl: held.control,
            shift: held.shift,
            mac_cmd: held.command && !held.control,
            command: held.command,
        };
        if modifiers != self.modifiers {
            self.modifiers = modifiers;
            events.push(Event::ModifiersChanged(modifiers));
        }
        modifiers
    }
}

/// Both libraries know keys by their names on the web.
fn physical_key_of(key: Key) -> Option<egui::Key> {
    egui::Key::from_name(&format!("{key:?}"))
}
