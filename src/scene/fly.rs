//! Fly controls, which move a camera freely, as in a first-person game.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec2, Vec3};

use crate::{Camera, Input, Key};

/// How many times as fast the camera moves while Shift is held.
const SHIFT_FACTOR: f32 = 3.0;
/// A notch of the wheel moves as far as a key does in this many seconds.
const SECONDS_PER_NOTCH: f32 = 0.25;
/// A pan across the window's height, or a pinch that doubles the gap between the fingers, moves as
/// far as a key does in this many seconds.
const SECONDS_PER_GESTURE: f32 = 1.5;

/// Moves a [`Camera`] freely, with keys and the mouse or with fingers.
///
/// | To | Mouse and keys | Fingers |
/// |---|---|---|
/// | look around | left drag, or any movement while the pointer is locked | one |
/// | go forward and back | W and S, up and down arrows, wheel | pinch |
/// | go left and right | A and D, left and right arrows, right drag | two |
/// | go up and down | E or Space, and Q; right drag | two |
/// | go faster | Shift | |
///
/// The controls keep no position or rotation of their own, so you can also move the camera yourself
/// at any time.
///
/// ```
/// use mini3d::prelude::*;
///
/// let mut camera = Camera::default();
/// let fly = FlyControls { speed: 4.0, ..Default::default() };
///
/// # let (input, delta) = (&Input { keys_down: vec![Key::W], ..Default::default() }, 0.5);
/// fly.update(&mut camera, input, delta); // each frame: `frame.input(), frame.delta()`
/// assert_eq!(camera.position, vec3(0.0, 0.0, 3.0));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias("PointerLockControls", "FirstPersonControls", "WASD", "mouselook"))]
pub struct FlyControls {
    /// The speed in world units per second. The default is 2.5.
    pub speed: f32,
    /// How far the camera rotates, in radians for each pixel that the pointer moves. The default is
    /// 0.003.
    pub sensitivity: f32,
    /// Whether the camera stays at its height, wherever it looks. The default is `false`.
    pub walk: bool,
}

impl Default for FlyControls {
    fn default() -> Self {
        Self { speed: 2.5, sensitivity: 0.003, walk: false }
    }
}

impl FlyControls {
    /// Moves `camera` by one frame's `input`, where `delta` is the frame's duration in seconds. It
    /// also sets the camera's aspect ratio from the window.
    ///
    /// Returns whether the user is moving the camera. An on-demand loop should then ask for another
    /// frame, so that a held key keeps working.
    pub fn update(&self, camera: &mut Camera, input: &Input, delta: f32) -> bool {
        let size = input.size.max(Vec2::ONE);
        camera.aspect = size.x / size.y;

        let look = if input.pointer_locked { input.motion } else { input.drag };
        if look != Vec2::ZERO {
            rotate(camera, look * self.sensitivity);
        }

        // In both of these, x is to the right, y is upwards and z is forwards.
        let mut keys = held_direction(input);
        let mut gestures = gesture_seconds(input, size.y);

        let right = camera.rotation * Vec3::X;
        let up = camera.unit_up();
        let mut forward = camera.forward();
        if self.walk {
            forward = up.cross(right).normalize_or_zero();
            keys.y = 0.0;
            gestures.y = 0.0;
        }
        let in_world = |amounts: Vec3| right * amounts.x + up * amounts.y + forward * amounts.z;
        let is_fast = input.key_down(Key::ShiftLeft) || input.key_down(Key::ShiftRight);
        let speed = self.speed * if is_fast { SHIFT_FACTOR } else { 1.0 };
        // Normalising keeps two keys together from being faster than one.
        let key_seconds = in_world(keys).normalize_or_zero() * delta;
        let step = (key_seconds + in_world(gestures)) * speed;
        if step.is_finite() {
            camera.position += step;
        }
        look != Vec2::ZERO || keys != Vec3::ZERO || gestures != Vec3::ZERO
    }
}

/// How far the wheel, a pan and a pinch move the camera, in seconds of holding a key.
fn gesture_seconds(input: &Input, window_height: f32) -> Vec3 {
    let pan = input.pan / window_height;
    let gestures = Vec3::new(-pan.x, pan.y, input.pinch.log2()) * SECONDS_PER_GESTURE;
    gestures + Vec3::new(0.0, 0.0, input.wheel.y * SECONDS_PER_NOTCH)
}

/// The direction that the held keys ask for. Each component is -1, 0 or 1.
fn held_direction(input: &Input) -> Vec3 {
    let held = |keys: &[Key]| f32::from(keys.iter().any(|&key| input.key_down(key)));
    Vec3::new(
        held(&[Key::D, Key::ArrowRight]) - held(&[Key::A, Key::ArrowLeft]),
        held(&[Key::E, Key::Space]) - held(&[Key::Q]),
        held(&[Key::W, Key::ArrowUp]) - held(&[Key::S, Key::ArrowDown]),
    )
}

/// Rotates to the right and down by these angles, with a level horizon, and stops at the poles.
fn rotate(camera: &mut Camera, angles: Vec2) {
    let rotation = camera.up_rotation().conjugate() * camera.rotation;
    let right = rotation * Vec3::X;
    let up = rotation * Vec3::Y;
    let forward = rotation * Vec3::NEG_Z;
    // The yaw comes from `right`, because `forward` says nothing of it at a pole.
    let yaw = (-right.z).atan2(right.x) - angles.x;
    let pitch = (forward.y.atan2(up.y) - angles.y).clamp(-FRAC_PI_2, FRAC_PI_2);
    if yaw.is_finite() && pitch.is_finite() {
        camera.rotation =
            camera.up_rotation() * Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch);
    }
}
