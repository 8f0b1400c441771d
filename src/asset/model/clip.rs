//! Keyframe animation.

use std::sync::Arc;

/// One animation, such as a walk.
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(alias("animation", "AnimationClip"))]
pub struct Clip {
    /// Its name. It may be empty.
    pub name: String,
    /// What it changes.
    pub tracks: Vec<Track>,
}

impl Clip {
    /// The time of its last keyframe, in seconds.
    pub fn duration(&self) -> f32 {
        let ends = self.tracks.iter().filter_map(|track| track.times.last());
        ends.copied().fold(0.0, f32::max)
    }
}

/// The keyframes of one property of one node.
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(alias = "channel")]
pub struct Track {
    /// The index of the node.
    pub node: usize,
    /// What it changes there.
    pub property: TrackProperty,
    /// How it gets from one keyframe to the next.
    pub interpolation: Interpolation,
    /// The time of each keyframe, in seconds. There is at least one, and they never decrease.
    pub times: Arc<[f32]>,
    /// The numbers of each keyframe's value, one keyframe after another.
    pub values: Arc<[f32]>,
}

/// What a [`Track`] changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum TrackProperty {
    /// Three numbers.
    #[default]
    Position,
    /// A quaternion: x, y, z and w.
    Rotation,
    /// Three numbers.
    Scale,
    /// One number for each of the node's `morph_weights`.
    MorphWeights,
}

/// How a [`Track`] gets from one keyframe to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Interpolation {
    /// It jumps.
    Step,
    /// At an even pace, and along the shorter arc for a rotation.
    #[default]
    Linear,
    /// Along a Hermite spline. Each keyframe has three values: the tangent before it, the value
    /// itself, and the tangent after it. Tangents are per second.
    CubicSpline,
}
