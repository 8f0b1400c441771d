//! Keyframe animation.

use std::sync::Arc;

/// One animation of a model, such as a walk cycle.
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(alias("animation", "AnimationClip"))]
pub struct Clip {
    /// The clip's name, which may be empty.
    pub name: String,
    /// The properties that it animates.
    pub tracks: Vec<Track>,
}

impl Clip {
    /// Returns the time of the last keyframe, in seconds.
    pub fn duration(&self) -> f32 {
        let ends = self.tracks.iter().filter_map(|track| track.times.last());
        ends.copied().fold(0.0, f32::max)
    }
}

/// The keyframes of one property of one node.
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(alias = "channel")]
pub struct Track {
    /// The index of the node that it animates.
    pub node: usize,
    /// Which property of the node it animates.
    pub property: TrackProperty,
    /// How values between keyframes are computed.
    pub interpolation: Interpolation,
    /// The time of each keyframe, in seconds. There is at least one, and they never decrease.
    pub times: Arc<[f32]>,
    /// The numbers of each keyframe's value, one keyframe after another.
    pub values: Arc<[f32]>,
}

/// The property that a [`Track`] animates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum TrackProperty {
    /// The position, as three numbers.
    #[default]
    Position,
    /// The rotation, as a quaternion's x, y, z and w.
    Rotation,
    /// The scale, as three numbers.
    Scale,
    /// The node's `morph_weights`, with one number for each.
    MorphWeights,
}

/// How a [`Track`] computes the values between its keyframes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Interpolation {
    /// Each value holds until the next keyframe.
    Step,
    /// The value changes at an even pace. A rotation takes the shorter arc.
    #[default]
    Linear,
    /// The value follows a cubic Hermite spline. Each keyframe has three values: the tangent before
    /// it, the value itself, and the tangent after it. Tangents are in units per second.
    CubicSpline,
}
