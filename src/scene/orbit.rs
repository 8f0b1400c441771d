//! Orbit controls, which rotate a camera around a point by mouse, touch and keys.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::ops::RangeInclusive;

use glam::{Mat3, Quat, Vec2, Vec3};

use crate::{Bounds, Camera, Input, Key, Projection};

/// How much one notch of the wheel magnifies.
const ZOOM_PER_NOTCH: f32 = 1.15;
/// A held arrow key acts as a drag of this many window heights per second.
const KEY_DRAG_SPEED: f32 = 0.5;
/// A held key acts as this many notches of the wheel per second.
const KEY_ZOOM_SPEED: f32 = 8.0;
/// The range of `radius` that zooming can reach, in multiples of the bounds' radius.
const ZOOM_RANGE: RangeInclusive<f32> = 1e-4..=1e3;
/// The near plane is at least this fraction of the distance to the target, to keep depth precise.
const MIN_NEAR_FRACTION: f32 = 0.01;
/// The near and far planes are this many radii of the bounds from their centre.
const DEPTH_MARGIN: f32 = 1.05;
/// The fraction of the picture that `close_in` fills.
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
/// the target in place, set it again after [`update`](Self::update) and call
/// [`place`](Self::place).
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
    /// The zoom level: a sphere of this radius around the target just fits the picture.
    #[doc(alias = "distance")]
    pub radius: f32,
    /// The camera's angle around [`Camera::up`], in radians. At 0 it looks from +Z, or from -Y if
    /// +Z is up; at π/2 it looks from +X.
    #[doc(alias = "azimuth")]
    pub yaw: f32,
    /// Its angle above the horizon, in radians.
    #[doc(alias = "elevation")]
    pub pitch: f32,
    /// The range within which the user can change `pitch`. The default is -π/2 to π/2.
    pub pitch_range: RangeInclusive<f32>,
    /// The bounding box of all that is drawn, which the near and far planes are fitted to. In
    /// perspective, the near plane stays at least a hundredth of the distance to the target away.
    pub bounds: Bounds,
}

impl Default for OrbitControls {
    /// Frames a sphere of radius 1 at the origin, from a little to the right and above.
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

    /// Centres on `bounds` and zooms until they fit from any angle. `yaw` and `pitch` do not
    /// change.
    #[doc(alias = "fit")]
    pub fn frame(&mut self, bounds: Bounds) {
        self.bounds = bounds;
        self.target = bounds.center();
        self.radius = self.scene_radius();
    }

    /// Pans and zooms until `points` nearly fill what `camera` sees from the current angles.
    /// That is closer than [`frame`](Self::frame), which leaves room to rotate.
    pub fn close_in(&mut self, camera: &Camera, points: impl IntoIterator<Item = Vec3>) {
        // How much each side of the view spreads per unit of depth.
        let slope = match camera.lens {
            Projection::Perspective { .. } => camera.half_view() * FILL,
            Projection::Orthographic { .. } => Vec2::ZERO,
        };
        // Each side of the view is moved in until it touches a point. `low` and `high` are where
        // the four sides then cross the plane of the target.
        let (mut low, mut high) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        let to_view = Mat3::from_quat(self.rotation(camera).conjugate());
        for point in points {
            let point = to_view * (point - self.target);
            low = low.min(point.truncate() - slope * point.z);
            high = high.max(point.truncate() + slope * point.z);
        }
        let size = (high - low) / FILL;
        let height = size.y.max(size.x / camera.aspect);
        let radius = self.radius * (height / self.view_height(camera));
        // No points, or a single one, give no size to zoom to.
        if radius.is_normal() && radius > 0.0 {
            self.target += self.rotation(camera) * low.midpoint(high).extend(0.0);
            self.radius = radius;
        }
    }

    /// Applies one frame's `input`, where `delta` is the frame's duration in seconds. Then it sets
    /// the aspect ratio of `camera` from the window, and [places](Self::place) it.
    ///
    /// Returns whether the user is moving the camera. An on-demand loop should then ask for another
    /// frame, so that a held key keeps working.
    pub fn update(&mut self, camera: &mut Camera, input: &Input, delta: f32) -> bool {
        let before = self.pose();
        let size = input.size.max(Vec2::ONE);
        camera.aspect = size.x / size.y;

        let held = |key| f32::from(input.key_down(key));
        let arrows = Vec2::new(
            held(Key::ArrowRight) - held(Key::ArrowLeft),
            held(Key::ArrowDown) - held(Key::ArrowUp),
        );
        // From here on, gestures are in window heights.
        let drag = input.drag / size.y + arrows * KEY_DRAG_SPEED * delta;
        let mut pan = input.pan / size.y;
        if input.key_down(Key::ShiftLeft) || input.key_down(Key::ShiftRight) {
            pan += drag;
        } else if drag != Vec2::ZERO {
            self.rotate(drag);
        }

        let focus = zoom_focus(input).map_or(Vec2::ZERO, |focus| (focus - size / 2.0) / size.y);
        self.zoom(camera, input.pinch * ZOOM_PER_NOTCH.powf(input.wheel.y), focus);
        self.zoom(camera, ZOOM_PER_NOTCH.powf(key_notches(input, delta)), Vec2::ZERO);

        // Whatever is at the target's depth stays under the pointer.
        self.move_target(camera, -pan * self.view_height(camera));

        self.place(camera);
        let is_zoom_held = ['+', '=', '-'].iter().any(|&it| input.character_down(it));
        arrows != Vec2::ZERO || is_zoom_held || self.pose() != before
    }

    /// Sets the position, rotation, near plane and far plane of `camera`, and the height of an
    /// orthographic one. It uses the aspect ratio that the camera has.
    pub fn place(&self, camera: &mut Camera) {
        let distance = self.distance(camera);
        camera.rotation = self.rotation(camera);
        camera.position = self.target - camera.forward() * distance;

        let depth = (self.bounds.center() - camera.position).dot(camera.forward());
        let margin = self.scene_radius() * DEPTH_MARGIN;
        camera.near = depth - margin;
        camera.far = depth + margin;
        match camera.lens {
            Projection::Perspective { .. } => {
                camera.near = camera.near.max(distance * MIN_NEAR_FRACTION);
                camera.far = camera.far.max(camera.near * 2.0);
            }
            Projection::Orthographic { .. } => {
                let height = self.view_height(camera) / camera.widening();
                camera.lens = Projection::Orthographic { height };
            }
        }
    }

    /// All that the user can change.
    fn pose(&self) -> (Vec3, f32, f32, f32) {
        (self.target, self.radius, self.yaw, self.pitch)
    }

    /// A drag across the window's height rotates by half a turn.
    fn rotate(&mut self, drag: Vec2) {
        self.yaw = (self.yaw - drag.x * PI) % TAU;
        // Unlike `clamp`, this does not panic if the range is empty or NaN.
        let (lowest, highest) = (*self.pitch_range.start(), *self.pitch_range.end());
        self.pitch = (self.pitch + drag.y * PI).max(lowest).min(highest);
    }

    /// Magnifies by `factor` around `focus`, which is in window heights from the picture's centre.
    fn zoom(&mut self, camera: &Camera, factor: f32, focus: Vec2) {
        if factor == 1.0 {
            return;
        }
        let height_before = self.view_height(camera);
        let min_radius = self.scene_radius() * ZOOM_RANGE.start();
        let max_radius = self.scene_radius() * ZOOM_RANGE.end();
        self.radius = (self.radius / factor).max(min_radius).min(max_radius);
        self.move_target(camera, focus * (height_before - self.view_height(camera)));
    }

    /// Moves the target to the right and down in the picture, by `offset` world units.
    fn move_target(&mut self, camera: &Camera, offset: Vec2) {
        self.target += self.rotation(camera) * Vec3::new(offset.x, -offset.y, 0.0);
    }

    fn rotation(&self, camera: &Camera) -> Quat {
        camera.up_rotation() * Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(-self.pitch)
    }

    /// The distance from the camera to the target.
    fn distance(&self, camera: &Camera) -> f32 {
        match camera.lens {
            Projection::Perspective { .. } => {
                // The sphere touches the two sides of the view that are closer together.
                let half_angle = camera.half_view().min_element().atan();
                self.radius / half_angle.sin()
            }
            Projection::Orthographic { .. } => 2.0 * self.scene_radius(),
        }
    }

    /// The height of the view at the target, in world units.
    fn view_height(&self, camera: &Camera) -> f32 {
        match camera.lens {
            Projection::Perspective { .. } => 2.0 * camera.half_view().y * self.distance(camera),
            Projection::Orthographic { .. } => 2.0 * self.radius / camera.aspect.min(1.0),
        }
    }

    /// The radius of the bounds. If they are empty or a single point, it is a usable stand-in.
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

/// How many notches of the wheel the `+` and `-` keys are worth in this frame. It goes by
/// characters, because they are on different keys in each keyboard layout.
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
    held * KEY_ZOOM_SPEED * delta + tapped.map(direction).sum::<f32>()
}
