//! The state of one instance's animation: where its nodes are, and which clips move them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::Mat4;

use super::keyframes::Keyframes;
use crate::{Clip, Error, ModelData, Result, TrackProperty, Transform};

/// At most this many clips cross-fade at once. Starting another drops the oldest.
const MAX_LAYERS: usize = 8;

/// The state of one instance's animation: where its nodes are, and which clips move them.
///
/// [`Model::pose`](crate::Model::pose) makes one.
///
/// ```
/// use mini3d::prelude::*;
/// use mini3d::{Clip, Track, TrackProperty};
///
/// // A glTF file comes with its clips. This one lifts a cube by 2 in one second.
/// let mut data = ModelData::from(Geometry::cube(1.0));
/// let lift = Track {
///     property: TrackProperty::Position,
///     times: [0.0, 1.0].into(),
///     values: [0.0, 0.0, 0.0, 0.0, 2.0, 0.0].into(),
///     ..Default::default()
/// };
/// data.clips.push(Clip { name: "Lift".into(), tracks: vec![lift] });
/// let gl = Context::headless(64, 64)?;
/// let cube = block_on(Model::from_data(&gl, data))?;
///
/// let mut pose = cube.pose();
/// pose.play("Lift", 0.0)?;
/// pose.advance(0.5); // in each frame: `frame.delta()`
/// let instance = cube.at(Transform::IDENTITY).pose(&pose);
/// instance.render(&Camera::default())?;
/// assert_eq!(instance.bounds().center(), Vec3::Y);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("AnimationMixer", "animation", "skeleton"))]
pub struct Pose {
    /// How fast clips play. The default is 1, and a negative speed plays them backwards.
    pub speed: f32,
    rig: Arc<Rig>,
    values: Values,
    /// The clips that are playing. Each one fades in over those before it.
    layers: Vec<Layer>,
    /// The cache of [`Self::matrices`].
    matrices: OnceLock<Vec<Mat4>>,
}

/// Names a clip of a model. A `&str` or a `usize` converts to this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClipRef<'a> {
    /// The first clip with this name.
    Name(&'a str),
    /// An index into [`Model::clips`](crate::Model::clips).
    Index(usize),
}

/// What all poses of a model share.
#[derive(Debug)]
struct Rig {
    parents: Vec<Option<usize>>,
    /// For each node, which of the morph weights are its own.
    weight_ranges: Vec<Range<usize>>,
    rest: Values,
    clips: Vec<Clip>,
    durations: Vec<f32>,
}

/// All that clips can change.
#[derive(Clone, Debug)]
struct Values {
    transforms: Vec<Transform>,
    weights: Vec<f32>,
}

/// A clip that is playing.
#[derive(Clone, Copy, Debug)]
struct Layer {
    /// `None` is the rest pose.
    clip: Option<usize>,
    loops: bool,
    time: f32,
    /// How far it has faded in, from 0 to 1.
    weight: f32,
    fade_seconds: f32,
}

impl Pose {
    pub(super) fn new(data: &ModelData) -> Self {
        let mut rest = Values { transforms: Vec::new(), weights: Vec::new() };
        let mut weight_ranges = Vec::new();
        for node in &data.nodes {
            let start = rest.weights.len();
            rest.transforms.push(node.transform);
            rest.weights.extend(&node.morph_weights);
            weight_ranges.push(start..rest.weights.len());
        }
        let rig = Rig {
            parents: data.nodes.iter().map(|node| node.parent).collect(),
            weight_ranges,
            rest: rest.clone(),
            clips: data.clips.clone(),
            durations: data.clips.iter().map(Clip::duration).collect(),
        };
        Self {
            speed: 1.0,
            rig: Arc::new(rig),
            values: rest,
            layers: Vec::new(),
            matrices: OnceLock::new(),
        }
    }

    /// Plays a clip in a loop, and cross-fades to it in `fade_seconds`.
    ///
    /// If it is looping already, nothing changes, so this can be called in every frame. It fails if
    /// the model has no such clip.
    #[doc(alias("crossFadeTo", "clipAction"))]
    pub fn play<'a>(&mut self, clip: impl Into<ClipRef<'a>>, fade_seconds: f32) -> Result<()> {
        let clip = Some(self.rig.find(clip.into())?);
        if !self.layers.last().is_some_and(|layer| layer.clip == clip && layer.loops) {
            self.start(clip, true, fade_seconds);
        }
        Ok(())
    }

    /// Plays a clip once from its start, and then holds its last frame.
    /// [`is_finished`](Self::is_finished) tells when it has ended.
    ///
    /// Each call starts the clip again. It fails if the model has no such clip.
    pub fn play_once<'a>(&mut self, clip: impl Into<ClipRef<'a>>, fade_seconds: f32) -> Result<()> {
        self.start(Some(self.rig.find(clip.into())?), false, fade_seconds);
        Ok(())
    }

    /// Fades to the rest pose, in which no clip plays.
    pub fn stop(&mut self, fade_seconds: f32) {
        if self.clip().is_some() {
            self.start(None, false, fade_seconds);
        }
    }

    /// Advances the clips and their fades. While a clip plays, this also undoes every change that
    /// was made by hand.
    #[doc(alias = "update")]
    pub fn advance(&mut self, seconds: f32) {
        let finite = |seconds: f32| if seconds.is_finite() { seconds } else { 0.0 };
        for layer in &mut self.layers {
            let duration = self.rig.duration(layer.clip);
            let time = layer.time + finite(seconds * self.speed);
            let wraps = layer.loops && duration > 0.0;
            layer.time = if wraps { time.rem_euclid(duration) } else { time.clamp(0.0, duration) };
            layer.weight = (layer.weight + finite(seconds.abs() / layer.fade_seconds)).min(1.0);
        }
        self.evaluate();
    }

    /// The index of the clip that was started last, unless it was stopped.
    pub fn clip(&self) -> Option<usize> {
        self.layers.last()?.clip
    }

    /// How many seconds into that clip the pose is.
    pub fn time(&self) -> f32 {
        self.layers.last().map_or(0.0, |layer| layer.time)
    }

    /// Whether no clip plays, or one that plays once has reached its end.
    pub fn is_finished(&self) -> bool {
        self.layers
            .last()
            .is_none_or(|layer| !layer.loops && layer.time >= self.rig.duration(layer.clip))
    }

    /// Samples a clip at `time`, in seconds, and moves only the nodes that it animates.
    ///
    /// A `weight` under 1 blends with the present pose. Use this to scrub, or to mix clips by hand.
    /// It fails if the model has no such clip.
    #[doc(alias("seek", "sample", "setTime"))]
    pub fn apply<'a>(
        &mut self,
        clip: impl Into<ClipRef<'a>>,
        time: f32,
        weight: f32,
    ) -> Result<()> {
        let mut applied = self.values.clone();
        self.rig.sample(self.rig.find(clip.into())?, time, &mut applied);
        self.values.blend_towards(&applied, weight);
        self.matrices = OnceLock::new();
        Ok(())
    }

    /// The transform of each node relative to its parent, to move nodes by hand.
    pub fn transforms_mut(&mut self) -> &mut [Transform] {
        self.matrices = OnceLock::new();
        &mut self.values.transforms
    }

    /// The weights of a node's morph targets. A node that does not exist has none.
    pub fn morph_weights(&self, node: usize) -> &[f32] {
        &self.values.weights[self.rig.weight_range(node)]
    }

    /// The weights of a node's morph targets, to set them by hand.
    #[doc(alias = "morphTargetInfluences")]
    pub fn morph_weights_mut(&mut self, node: usize) -> &mut [f32] {
        &mut self.values.weights[self.rig.weight_range(node)]
    }

    /// For each node, the matrix from its coordinates to the model's.
    pub fn matrices(&self) -> &[Mat4] {
        self.matrices.get_or_init(|| {
            let mut matrices: Vec<Mat4> = Vec::with_capacity(self.rig.parents.len());
            for (parent, transform) in self.rig.parents.iter().zip(&self.values.transforms) {
                let own = transform.matrix();
                matrices.push(parent.map_or(own, |parent| matrices[parent] * own));
            }
            matrices
        })
    }

    /// Whether both poses are for models with the same tree of nodes.
    pub(super) fn fits(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.rig, &other.rig) || self.rig.parents == other.rig.parents
    }

    fn start(&mut self, clip: Option<usize>, loops: bool, fade_seconds: f32) {
        if self.layers.len() == MAX_LAYERS {
            self.layers.remove(0);
        }
        let weight = if fade_seconds > 0.0 { 0.0 } else { 1.0 };
        self.layers.push(Layer { clip, loops, time: 0.0, weight, fade_seconds });
        self.evaluate();
    }

    /// Sets the values from the layers. With no layers, changes that were made by hand stay.
    fn evaluate(&mut self) {
        // A layer that has fully faded in hides those before it.
        let first_visible = self.layers.iter().rposition(|layer| layer.weight >= 1.0);
        self.layers.drain(..first_visible.unwrap_or(0));
        if !self.layers.is_empty() {
            self.values.transforms.copy_from_slice(&self.rig.rest.transforms);
            self.values.weights.copy_from_slice(&self.rig.rest.weights);
            self.matrices = OnceLock::new();
        }
        for layer in &self.layers {
            let sample_into = |values: &mut Values| {
                if let Some(clip) = layer.clip {
                    self.rig.sample(clip, layer.time, values);
                }
            };
            if layer.weight >= 1.0 {
                sample_into(&mut self.values);
            } else {
                let mut fading_in = self.rig.rest.clone();
                sample_into(&mut fading_in);
                self.values.blend_towards(&fading_in, layer.weight);
            }
        }
        // Once the rest pose has faded in, its layer is dropped, so that changes by hand stay
        // again.
        self.layers.retain(|layer| layer.clip.is_some() || layer.weight < 1.0);
    }
}

impl Rig {
    fn find(&self, clip: ClipRef) -> Result<usize> {
        let found = match clip {
            ClipRef::Name(name) => self.clips.iter().position(|clip| clip.name == name),
            ClipRef::Index(index) => (index < self.clips.len()).then_some(index),
        };
        found.ok_or_else(|| {
            let wanted = match clip {
                ClipRef::Name(name) => format!("{name:?}"),
                ClipRef::Index(index) => index.to_string(),
            };
            let names: Vec<_> = self.clips.iter().map(|clip| &clip.name).collect();
            Error::other(format!("The model has no clip {wanted}; its clips are {names:?}."))
        })
    }

    fn duration(&self, clip: Option<usize>) -> f32 {
        clip.map_or(0.0, |clip| self.durations[clip])
    }

    fn weight_range(&self, node: usize) -> Range<usize> {
        self.weight_ranges.get(node).cloned().unwrap_or_default()
    }

    /// Sets those of `values` that a clip has tracks for.
    fn sample(&self, clip: usize, time: f32, values: &mut Values) {
        for track in &self.clips[clip].tracks {
            let keyframes = Keyframes::new(track, time);
            let transform = &mut values.transforms[track.node];
            match track.property {
                TrackProperty::Position => transform.position = keyframes.vector(),
                TrackProperty::Rotation => transform.rotation = keyframes.rotation(),
                TrackProperty::Scale => transform.scale = keyframes.vector(),
                TrackProperty::MorphWeights => {
                    let range = self.weight_range(track.node);
                    let count = range.len();
                    for (target, weight) in values.weights[range].iter_mut().enumerate() {
                        *weight = keyframes.weight(target, count);
                    }
                }
            }
        }
    }
}

impl Values {
    fn blend_towards(&mut self, other: &Self, share: f32) {
        for (own, other) in self.transforms.iter_mut().zip(&other.transforms) {
            own.position = own.position.lerp(other.position, share);
            own.rotation = own.rotation.slerp(other.rotation, share);
            own.scale = own.scale.lerp(other.scale, share);
        }
        for (own, other) in self.weights.iter_mut().zip(&other.weights) {
            *own += (other - *own) * share;
        }
    }
}

impl<'a> From<&'a str> for ClipRef<'a> {
    fn from(name: &'a str) -> Self {
        Self::Name(name)
    }
}

impl<'a> From<&'a String> for ClipRef<'a> {
    fn from(name: &'a String) -> Self {
        Self::Name(name)
    }
}

impl From<usize> for ClipRef<'_> {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}
