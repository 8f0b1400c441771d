//! Moving a camera freely, as in a first-person game.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec2, Vec3};

use crate::{Camera, Input, Key};

/// How many times as fast the camera moves while Shift is held.
const SHIFT_FACTOR: f32 = 3.0;
/// A notch of the wheel moves as far as a key does in this many seconds.
const SECONDS_PER_NOTCH: f32 = 0.25;
/// So does a pan across the window's height, or a pinch to twice the width.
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
/// The camera holds the position and the direction, so you can also set those yourself at any time.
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
    /// Units of the world per second. The default is 2.5.
    pub speed: f32,
    /// Radians per pixel that the pointer moves. The default is 0.003.
    pub sensitivity: f32,
    /// Keeps the camera at its height, wherever it looks.
    pub walk: bool,
}

impl Default for FlyControls {
    fn default() -> Self {
        Self { speed: 2.5, sensitivity: 0.003, walk: false }
    }
}

impl FlyControls {
    /// Moves `camera` by `delta` seconds of `input`, and gives it the window's aspect.
    ///
    /// Returns whether the user moves it. An on-demand loop should then ask for another frame, so
    /// that a held key keeps working.
    pub fn update(&self, camera: &mut Camera, input: &Input, delta: f32) -> bool {
        let size = input.size.max(Vec2::ONE);
        camera.aspect = size.x / size.y;

        let look = if input.pointer_locked { input.motion } else { input.drag };
        if look != Vec2::ZERO {
            rotate(camera, look * self.sensitivity);
        }

        // Both of these are amounts to the right, upwards and forwards.
        let mut keys = held_direction(input);
        let mut gestures =
            Vec3::new(-input.pan.x / size.y, input.pan.y / size.y, input.pinch.log2());
        gestures *= SECONDS_PER_GESTURE;
        gestures.z += input.wheel.y * SECONDS_PER_NOTCH;

        let (right, up) = (camera.rotation * Vec3::X, camera.unit_up());
        let mut forward = camera.forward();
        if self.walk {
            forward = up.cross(right).normalize_or_zero();
            keys.y = 0.0;
            gestures.y = 0.0;
        }
        let in_world = |amounts: Vec3| right * amounts.x + up * amounts.y + forward * amounts.z;
        let is_fast = input.key_down(Key::ShiftLeft) || input.key_down(Key::ShiftRight);
        let speed = self.speed * if is_fast { SHIFT_FACTOR } else { 1.0 };
        let step = (in_world(keys).normalize_or_zero() * delta + in_world(gestures)) * speed;
        if step.is_finite() {
            camera.position += step;
        }
        look != Vec2::ZERO || keys != Vec3::ZERO || gestures != Vec3::ZERO
    }
}

/// What the held keys ask for: to the right, upwards and forwards.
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
    // Unlike the forward direction, the right one still tells the yaw at a pole.
    let right = rotation * Vec3::X;
    let yaw = (-right.z).atan2(right.x) - angles.x;
    let pitch = (rotation * Vec3::NEG_Z).y.atan2((rotation * Vec3::Y).y) - angles.y;
    let pitch = pitch.clamp(-FRAC_PI_2, FRAC_PI_2);
    if yaw.is_finite() && pitch.is_finite() {
        camera.rotation =
            camera.up_rotation() * Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch);
    }
}
