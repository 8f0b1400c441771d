//! Converting animations to clips.

use std::sync::Arc;

use super::accessor::Accessor;
use super::buffers::Document;
use super::fault::{Within, invalid, item};
use super::scene::Tree;
use super::schema;
use crate::asset::model::{Clip, Interpolation, Node, Track, TrackProperty};
use crate::asset::warning::Report;
use crate::error::Result;

struct Reader<'a> {
    document: &'a Document<'a>,
    tree: &'a Tree,
    nodes: &'a [Node],
    /// The numbers of each accessor that has been read. Many tracks share their times.
    cache: Vec<Option<Arc<[f32]>>>,
}

/// A track that cannot be played is left out, with a warning.
pub fn clips(
    document: &Document,
    tree: &Tree,
    nodes: &[Node],
    report: &mut Report,
) -> Result<Vec<Clip>> {
    let cache = vec![None; document.root.accessors.len()];
    let mut reader = Reader { document, tree, nodes, cache };
    let mut clips = Vec::new();
    for (index, json) in document.root.animations.iter().enumerate() {
        let mut tracks = Vec::with_capacity(json.channels.len());
        for (number, channel) in json.channels.iter().enumerate() {
            let track =
                reader.track(json, channel).within("channel", number).within("animation", index)?;
            let Some(track) = track else { continue };
            match track.check(&nodes[track.node]) {
                Ok(()) => tracks.push(track),
                Err(fault) => {
                    report.warn(0, &format!("animation {index} {fault}; that track is left out"))
                }
            }
        }
        clips.push(Clip { name: json.name.clone().unwrap_or_default(), tracks });
    }
    Ok(clips)
}

impl Reader<'_> {
    /// Returns `None` for a channel that changes nothing that is drawn, or that an extension
    /// defines.
    fn track(
        &mut self,
        animation: &schema::Animation,
        channel: &schema::Channel,
    ) -> Result<Option<Track>> {
        let Some(node) = channel.target.node else {
            return Ok(None);
        };
        let node = *item(&self.tree.new_indices, "node", node)?;
        let property = match &*channel.target.path {
            "translation" => TrackProperty::Position,
            "rotation" => TrackProperty::Rotation,
            "scale" => TrackProperty::Scale,
            "weights" if !self.nodes[node].morph_weights.is_empty() => TrackProperty::MorphWeights,
            _ => return Ok(None),
        };
        let keyframes = item(&animation.samplers, "sampler", channel.sampler)?;
        let interpolation = match &*keyframes.interpolation {
            "STEP" => Interpolation::Step,
            "CUBICSPLINE" => Interpolation::CubicSpline,
            _ => Interpolation::Linear,
        };
        let times = self.numbers(keyframes.input)?;
        let values = self.numbers(keyframes.output)?;
        Ok(Some(Track { node, property, interpolation, times, values }))
    }

    fn numbers(&mut self, index: usize) -> Result<Arc<[f32]>> {
        let budget = &self.document.budget;
        if let Some(Some(numbers)) = self.cache.get(index) {
            // They take no more memory, but checking each track takes time, which needs a bound
            // too.
            budget.spend(numbers.len(), 1)?;
            return Ok(numbers.clone());
        }
        let accessor = Accessor::new(self.document, index)?;
        let rows = &accessor.all_rows();
        let numbers = match accessor.width {
            1 => accessor.floats::<1>(rows, budget).map(Vec::into_flattened),
            3 => accessor.floats::<3>(rows, budget).map(Vec::into_flattened),
            4 => accessor.floats::<4>(rows, budget).map(Vec::into_flattened),
            width => invalid!("accessor {index}: no keyframe has {width} numbers"),
        };
        let numbers: Arc<[f32]> = numbers.within("accessor", index)?.into();
        self.cache[index] = Some(numbers.clone());
        Ok(numbers)
    }
}
