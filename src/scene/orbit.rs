//! Rotating a camera around a point, by mouse, fingers and keys.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::ops::RangeInclusive;

use glam::{Mat3, Quat, Vec2, Vec3};

use crate::{Bounds, Camera, Input, Key, Projection};

/// How much one notch of the wheel magnifies.
const ZOOM_PER_NOTCH: f32 = 1.15;
/// A held key acts as a drag of this many window heights a second.
const KEY_DRAG: f32 = 0.5;
/// A held key acts as this many notches a second.
const KEY_NOTCHES: f32 = 8.0;
/// How far the user can zoom in and out, as a share of the bounds' radius.
const ZOOM_RANGE: RangeInclusive<f32> = 1e-4..=1e3;
/// The near plane is at least this share of the distance to the target, to keep depth precise.
const NEAREST: f32 = 0.01;
/// The share of the picture that `close_in` fills.
const FILL: f32 = 0.9;

/// Moves a [`Camera`] around a target, and keeps its near and far planes around the scene.
///
/// | To | Mouse | Fingers | Keys |
/// |---|---|---|---|
/// | rotate | left drag | one | arrows |
/// | pan | right or middle drag, or Shift and drag | two | Shift and arrows |
/// | zoom | wheel | pinch | `+` and `-` |
///
/// The wheel and a pinch zoom towards the pointer, which moves the target as a pan does. To hold
/// the target in place, set it again after [`update`](Self::update) and call [`place`](Self::place).
///
/// ```
/// use mini3d::prelude::*;
///
/// let bounds = Geometry::torus(5000.0, 800.0, [24, 8])?.bounds();
/// let mut camera = Camera::default();
/// let mut orbit = OrbitControls::new(bounds);
///
/// # let (input, delta) = (&Input::default(), 0.0);
/// orbit.update(&mut camera, input, delta); // each frame: `frame.input(), frame.delta()`
/// assert!(camera.view_projection().project_point3(bounds.max).abs().max_element() < 1.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias("arcball", "trackball"))]
pub struct OrbitControls {
    /// The point that the camera looks at and rotates around.
    pub target: Vec3,
    /// The zoom: a ball of this radius around the target just fits the picture.
    #[doc(alias = "distance")]
    pub radius: f32,
    /// The camera's angle around [`Camera::up`], in radians. At 0 it looks from +Z, or from -Y if
    /// +Z is up; at π/2 it looks from +X.
    #[doc(alias = "azimuth")]
    pub yaw: f32,
    /// Its angle above the horizon, in radians.
    #[doc(alias = "elevation")]
    pub pitch: f32,
    /// How low and how high the user can take `pitch`. By default, to both poles.
    pub pitch_range: RangeInclusive<f32>,
    /// The box around all that is drawn. The near and far planes stay outside it.
    pub bounds: Bounds,
}

impl Default for OrbitControls {
    /// Frames a ball of radius 1 at the origin, from a little to the right and above.
    fn default() -> Self {
        Self {
            target: Vec3::ZERO,
            radius: 1.0,
            yaw: 0.6,
            pitch: 0.35,
            pitch_range: -FRAC_PI_2..=FRAC_PI_2,
            bounds: Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE },
        }
    }
}

impl OrbitControls {
    /// Controls that frame `bounds`, from a little to the right and above.
    pub fn new(bounds: Bounds) -> Self {
        let mut orbit = Self::default();
        orbit.frame(bounds);
        orbit
    }

    /// Centres on `bounds` and zooms until they fit, whatever their size. The angles stay.
    #[doc(alias = "fit")]
    pub fn frame(&mut self, bounds: Bounds) {
        self.bounds = bounds;
        self.target = bounds.center();
        self.radius = self.scene_radius();
    }

    /// Pans and zooms until `points` nearly fill what `camera` sees from the present angles.
    /// That is closer than [`frame`](Self::frame), which leaves room to rotate.
    pub fn close_in(&mut self, camera: &Camera, points: impl IntoIterator<Item = Vec3>) {
        let is_flat = matches!(camera.lens, Projection::Orthographic { .. });
        let slope = if is_flat { Vec2::ZERO } else { camera.half_view() * FILL };
        // Where the four sides of the view cross the target's depth, when each just touches a point.
        let (mut low, mut high) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        let to_view = Mat3::from_quat(self.rotation(camera).conjugate());
        for point in points.into_iter().map(|point| to_view * (point - self.target)) {
            low = low.min(point.truncate() - slope * point.z);
            high = high.max(point.truncate() + slope * point.z);
        }
        let half_size = (high - low) / 2.0 / FILL;
        let half_height = half_size.y.max(half_size.x / camera.aspect);
        let radius = self.radius * (2.0 * half_height / self.distance_and_height(camera).1);
        if radius.is_normal() && radius > 0.0 {
            self.target += self.rotation(camera) * low.midpoint(high).extend(0.0);
            self.radius = radius;
        }
    }

    /// Follows `delta` seconds of `input`, then places `camera` and gives it the window's aspect.
    ///
    /// Returns whether the user moved it. An on-demand loop should then ask for another frame,
    /// so that a held key keeps working.
    pub fn update(&mut self, camera: &mut Camera, input: &Input, delta: f32) -> bool {
        let before = (self.target, self.radius, self.yaw, self.pitch);
        let size = input.size.max(Vec2::ONE);
        camera.aspect = size.x / size.y;

        let held = |key| f32::from(input.key_down(key));
        let arrows = Vec2::new(
            held(Key::ArrowRight) - held(Key::ArrowLeft),
            held(Key::ArrowDown) - held(Key::ArrowUp),
        );
        // From here on, gestures are in window heights.
        let drag = input.drag / size.y + arrows * KEY_DRAG * delta;
        let mut pan = input.pan / size.y;
        if input.key_down(Key::ShiftLeft) || input.key_down(Key::ShiftRight) {
            pan += drag;
        } else if drag != Vec2::ZERO {
            self.yaw = (self.yaw - drag.x * PI) % TAU;
            let (lowest, highest) = self.pitch_range.clone().into_inner();
            self.pitch = (self.pitch + drag.y * PI).max(lowest).min(highest);
        }

        let focus = zoom_focus(input);
        let from_centre = focus.map_or(Vec2::ZERO, |focus| (focus - size / 2.0) / size.y);
        self.zoom(camera, input.pinch * ZOOM_PER_NOTCH.powf(input.wheel.y), from_centre);
        self.zoom(camera, ZOOM_PER_NOTCH.powf(key_notches(input, delta)), Vec2::ZERO);

        // What is at the target's depth stays under the pointer.
        let (_, height) = self.distance_and_height(camera);
        self.target += self.rotation(camera) * Vec3::new(-pan.x, pan.y, 0.0) * height;

        self.place(camera);
        let is_held =
            arrows != Vec2::ZERO || ['+', '=', '-'].iter().any(|&it| input.character_down(it));
        is_held || before != (self.target, self.radius, self.yaw, self.pitch)
    }

    /// Sets the position, rotation, near and far planes of `camera`, and an orthographic one's
    /// height, for the aspect that it has.
    pub fn place(&self, camera: &mut Camera) {
        let (distance, seen) = self.distance_and_height(camera);
        let widening = camera.widening();
        camera.rotation = self.rotation(camera);
        camera.position = self.target - camera.forward() * distance;

        let depth = (self.bounds.center() - camera.position).dot(camera.forward());
        let margin = self.scene_radius() * 1.05;
        camera.near = depth - margin;
        camera.far = depth + margin;
        match &mut camera.lens {
            Projection::Perspective { .. } => {
                camera.near = camera.near.max(distance * NEAREST);
                camera.far = camera.far.max(camera.near * 2.0);
            }
            Projection::Orthographic { height } => *height = seen / widening,
        }
    }

    /// Magnifies by `factor` around a point of the picture, given in window heights from its centre.
    fn zoom(&mut self, camera: &Camera, factor: f32, from_centre: Vec2) {
        if factor == 1.0 {
            return;
        }
        let (_, height_before) = self.distance_and_height(camera);
        let scene = self.scene_radius();
        let (least, most) = (scene * ZOOM_RANGE.start(), scene * ZOOM_RANGE.end());
        self.radius = (self.radius / factor).max(least).min(most);

        let (_, height) = self.distance_and_height(camera);
        let aside = Vec3::new(from_centre.x, -from_centre.y, 0.0) * (height_before - height);
        self.target += self.rotation(camera) * aside;
    }

    fn rotation(&self, camera: &Camera) -> Quat {
        camera.up_rotation() * Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(-self.pitch)
    }

    /// How far from the target the camera stands, and how much it sees there from bottom to top.
    fn distance_and_height(&self, camera: &Camera) -> (f32, f32) {
        match camera.lens {
            Projection::Perspective { .. } => {
                let half = camera.half_view();
                let distance = self.radius / half.min_element().atan().sin();
                (distance, 2.0 * half.y * distance)
            }
            Projection::Orthographic { .. } => {
                (2.0 * self.scene_radius(), 2.0 * self.radius / camera.aspect.min(1.0))
            }
        }
    }

    /// The radius of the bounds. A single point, or nothing, still needs a scale.
    fn scene_radius(&self) -> f32 {
        let radius = self.bounds.radius();
        if radius.is_normal() { radius } else { self.bounds.center().abs().max_element().max(1.0) }
    }
}

/// The point between two fingers, or else the pointer.
fn zoom_focus(input: &Input) -> Option<Vec2> {
    match input.touches[..] {
        [first, second, ..] => Some(first.position.midpoint(second.position)),
        _ => input.pointer,
    }
}

/// Goes by characters, because `+` and `-` are on different keys in each layout.
fn key_notches(input: &Input, delta: f32) -> f32 {
    let direction = |character: char| match character {
        // On many layouts `=` is the `+` key without Shift.
        '+' | '=' => 1.0,
        '-' => -1.0,
        _ => 0.0,
    };
    let held: f32 = input.characters_down.iter().copied().map(direction).sum();
    // A tap can be over before the frame begins.
    let tapped = input.text.chars().filter(|&character| !input.character_down(character));
    held * KEY_NOTCHES * delta + tapped.map(direction).sum::<f32>()
}
