use glam::{Vec2, vec2};

use super::TouchPhase::{Cancelled, Ended, Moved, Started};
use super::tracker::InputTracker;
use super::{Area, Button, Claim, Input, InputEvent, Key, Modifiers};

const SIZE: Vec2 = vec2(200.0, 100.0);
const CONTROL: Modifiers =
    Modifiers { shift: false, control: true, alt: false, super_key: false, command: true };

/// The input of a frame in which `act` happens.
fn frame<T>(tracker: &mut InputTracker, act: impl FnOnce(&mut InputTracker) -> T) -> Input {
    act(tracker);
    tracker.take_frame(SIZE)
}

/// Presses `button` at the first of `path`, moves along it, and releases.
fn drag(tracker: &mut InputTracker, button: Button, path: &[[f32; 2]]) -> Input {
    tracker.move_pointer(path[0].into());
    tracker.set_button(button, true);
    for &position in path {
        tracker.move_pointer(position.into());
    }
    tracker.set_button(button, false);
    tracker.take_frame(SIZE)
}

/// A tracker whose left half is claimed.
fn with_panel() -> InputTracker {
    let mut tracker = InputTracker::default();
    let panel = Area { min: Vec2::ZERO, max: vec2(100.0, 100.0) };
    tracker.claim = Claim { areas: vec![panel], keys: false };
    tracker
}

#[test]
fn only_movement_with_a_button_down_drags_even_outside_the_window() {
    let input = frame(&mut InputTracker::default(), |user| {
        user.move_pointer(vec2(0.0, 0.0));
        user.move_pointer(vec2(10.0, 10.0));
        user.set_button(Button::Left, true);
        user.move_pointer(vec2(30.0, 15.0));
        user.leave_window();
        user.move_pointer(vec2(230.0, 15.0));
        user.set_button(Button::Left, false);
        user.set_button(Button::Right, true);
        user.move_pointer(vec2(150.0, 25.0));
    });
    assert_eq!((input.drag, input.pan), (vec2(220.0, 5.0), vec2(-80.0, 10.0)));
    assert_eq!(input.motion, vec2(150.0, 25.0));
    assert!(input.button_pressed(Button::Left) && !input.button_down(Button::Left));
    assert_eq!(input.pointer_ndc(), Some(vec2(0.5, 0.5)));
}

#[test]
fn a_click_may_tremble_but_a_drag_that_comes_back_is_none() {
    let tracker = &mut InputTracker::default();
    let trembling = drag(tracker, Button::Right, &[[50.0, 50.0], [52.0, 51.0]]);
    assert_eq!(trembling.clicked(Button::Right), Some(vec2(50.0, 50.0)));
    assert_eq!(trembling.clicked(Button::Left), None);
    let returning = drag(tracker, Button::Left, &[[50.0, 50.0], [70.0, 50.0], [50.0, 50.0]]);
    assert_eq!(returning.clicked(Button::Left), None);

    tracker.set_button(Button::Left, true);
    let interrupted = frame(tracker, |user| user.set_focus(false));
    assert_eq!(interrupted.buttons_released, [Button::Left]);
    assert_eq!(interrupted.clicked(Button::Left), None);
}

#[test]
fn only_a_single_finger_that_is_lifted_taps() {
    let at = vec2(5.0, 6.0);
    let tap = |touches: &[_]| {
        let mut tracker = InputTracker::default();
        for &(id, phase) in touches {
            tracker.touch(id, phase, at);
        }
        tracker.take_frame(SIZE).clicked(Button::Left)
    };
    assert_eq!(tap(&[(1, Started), (1, Ended)]), Some(at));
    assert_eq!(tap(&[(1, Started), (1, Cancelled)]), None);
    assert_eq!(tap(&[(1, Started), (2, Started), (2, Ended), (1, Ended)]), None);
}

#[test]
fn a_drag_belongs_to_where_it_started() {
    let tracker = &mut with_panel();
    let from_panel = drag(tracker, Button::Left, &[[50.0, 50.0], [150.0, 50.0]]);
    assert_eq!((from_panel.drag, from_panel.motion), (Vec2::ZERO, Vec2::ZERO));
    assert!(from_panel.events.is_empty() && from_panel.buttons_pressed.is_empty());
    assert_eq!(from_panel.all_events.len(), 5);

    let from_scene = drag(tracker, Button::Left, &[[150.0, 50.0], [50.0, 50.0]]);
    assert_eq!(from_scene.drag, vec2(-100.0, 0.0));

    let over_panel = frame(tracker, |user| {
        user.scroll(Vec2::Y);
        user.pinch(2.0);
    });
    assert_eq!((over_panel.pointer, over_panel.wheel, over_panel.pinch), (None, Vec2::ZERO, 1.0));
}

#[test]
fn a_finger_is_claimed_in_the_frame_in_which_it_lands() {
    let tracker = &mut with_panel();
    let on_panel = frame(tracker, |user| {
        user.touch(1, Started, vec2(50.0, 50.0));
        user.touch(1, Moved, vec2(150.0, 50.0));
        user.touch(1, Ended, vec2(150.0, 50.0));
    });
    assert!(on_panel.events.is_empty() && on_panel.drag == Vec2::ZERO);
    let beside = frame(tracker, |user| {
        user.touch(1, Started, vec2(150.0, 50.0));
        user.touch(1, Moved, vec2(50.0, 50.0));
    });
    assert_eq!(beside.drag, vec2(-100.0, 0.0));
}

#[test]
fn claimed_keys_stay_out_of_the_summary_and_an_earlier_key_is_still_released() {
    let tracker = &mut InputTracker::default();
    frame(tracker, |user| user.press_key(Key::W, Some('w'), false));
    tracker.claim.keys = true;
    let input = frame(tracker, |user| {
        user.press_key(Key::A, Some('a'), false);
        user.type_text("a");
        user.release_key(Key::W);
    });
    assert!(input.keys_down.is_empty() && input.text.is_empty());
    assert_eq!(input.keys_released, [Key::W]);
    assert!(input.all_events.contains(&InputEvent::Text("a".into())));
}

#[test]
fn a_locked_pointer_stays_in_the_middle_and_only_moves_relatively() {
    let tracker = &mut with_panel();
    frame(tracker, |user| user.move_pointer(vec2(5.0, 5.0)));
    let input = frame(tracker, |user| {
        user.move_pointer(vec2(150.0, 5.0));
        user.move_locked_pointer(vec2(7.0, 7.0));
        user.set_pointer_locked(true);
        user.set_button(Button::Left, true);
        user.move_pointer(vec2(9.0, 9.0));
        user.move_locked_pointer(vec2(900.0, -3.0));
        user.set_button(Button::Left, false);
    });
    assert_eq!((input.motion, input.drag), (vec2(900.0, -3.0), Vec2::ZERO));
    assert_eq!(input.pointer, Some(SIZE / 2.0));
    assert_eq!(input.clicked(Button::Left), Some(SIZE / 2.0));
}

#[test]
fn keys_are_found_by_their_dom_and_winit_codes() {
    for (code, key) in [
        ("KeyA", Key::A),
        ("F1", Key::F1),
        ("NumpadEnter", Key::Enter),
        ("Numpad1", Key::Numpad1),
        ("NumpadAdd", Key::NumpadAdd),
        ("MetaLeft", Key::SuperLeft),
        ("SuperRight", Key::SuperRight),
        ("CapsLock", Key::CapsLock),
        ("AudioVolumeMute", Key::AudioVolumeMute),
        ("", Key::Unidentified),
    ] {
        assert_eq!(Key::from_code(code), key);
    }
}

#[test]
fn a_key_is_pressed_once_then_repeats_and_is_held_until_focus_leaves() {
    let tracker = &mut InputTracker::default();
    // On a German keyboard, this key types a plus.
    let key = Key::BracketRight;
    assert!(frame(tracker, |user| user.press_key(key, Some('+'), false)).key_pressed(key));
    let repeated = frame(tracker, |user| user.press_key(key, Some('+'), true));
    assert!(repeated.key_down(key) && repeated.character_down('+') && tracker.has_held_key());
    assert!(repeated.key_pressed_or_repeated(key) && !repeated.key_pressed(key));

    let unfocused = frame(tracker, |user| user.set_focus(false));
    assert_eq!(unfocused.keys_released, [key]);
    assert!(!unfocused.character_down('+'));
    tracker.press_key(Key::CapsLock, None, false);
    assert!(!tracker.has_held_key());
}

#[test]
fn a_shortcut_is_no_key_press_unless_the_pointer_is_locked() {
    let tracker = &mut InputTracker::default();
    tracker.set_modifiers(CONTROL);
    let input = frame(tracker, |user| {
        user.press_key(Key::ControlLeft, None, false);
        // German, then Russian.
        user.press_key(Key::Y, Some('z'), false);
        user.press_key(Key::C, Some('с'), false);
    });
    assert_eq!(input.keys_pressed, [Key::ControlLeft]);
    assert!(input.characters_down.is_empty() && input.events.contains(&InputEvent::Copy));
    assert!(input.shortcut('z') && input.shortcut('C') && !input.shortcut('y'));

    tracker.set_pointer_locked(true);
    assert!(frame(tracker, |user| user.press_key(Key::D, Some('d'), false)).key_down(Key::D));
    assert!(!Modifiers { alt: true, ..CONTROL }.is_shortcut(), "AltGr types");
}

#[test]
fn one_finger_drags_and_two_pan_and_pinch_without_a_jump_between() {
    let tracker = &mut InputTracker::default();
    let one = frame(tracker, |user| {
        user.touch(7, Started, vec2(40.0, 50.0));
        user.touch(7, Moved, vec2(50.0, 50.0));
    });
    assert_eq!((one.drag, one.pinch), (vec2(10.0, 0.0), 1.0));

    let two = frame(tracker, |user| {
        user.touch(8, Started, vec2(70.0, 50.0));
        user.touch(7, Moved, vec2(40.0, 60.0));
        user.touch(8, Moved, vec2(80.0, 60.0));
    });
    assert_eq!((two.drag, two.pan), (Vec2::ZERO, vec2(0.0, 10.0)));
    assert!((two.pinch - 2.0).abs() < 1e-5);

    let last = frame(tracker, |user| {
        user.touch(7, Ended, vec2(40.0, 60.0));
        user.touch(8, Moved, vec2(81.0, 60.0));
        user.touch(8, Ended, vec2(81.0, 60.0));
    });
    assert_eq!((last.drag, last.pan), (vec2(1.0, 0.0), Vec2::ZERO));
    assert_eq!(last.buttons_released, [Button::Left]);
}

#[test]
fn fingers_that_meet_and_a_nan_from_the_trackpad_leave_the_pinch_usable() {
    let input = frame(&mut InputTracker::default(), |user| {
        user.touch(1, Started, vec2(5.0, 5.0));
        user.touch(2, Started, vec2(5.0, 5.0));
        user.touch(2, Moved, vec2(9.0, 5.0));
        user.pinch(f32::NAN);
    });
    assert_eq!(input.pinch, 4.0);
}

#[test]
fn events_do_not_pile_up_for_a_program_that_takes_no_frames() {
    let input = frame(&mut InputTracker::default(), |user| {
        for x in 0..100_000 {
            user.move_pointer(vec2(x as f32, 0.0));
        }
    });
    assert!(input.all_events.len() <= 32_768);
    assert_eq!(input.events.last(), Some(&InputEvent::PointerMoved(vec2(99_999.0, 0.0))));
}
