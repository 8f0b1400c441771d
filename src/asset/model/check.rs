//! Checking that the pieces of a model fit together, so that drawing it needs no checks of its own.

use super::clip::{Interpolation, Track, TrackProperty};
use super::data::ModelData;
use super::node::Node;
use super::part::Part;
use crate::error::{Error, Result};

/// An error is the rest of a sentence that starts with the piece's name, such as "Part 3".
type Checked = Result<(), String>;

impl ModelData {
    /// Checks that every index is in range and that every list has the right length. The error
    /// names the first piece that is wrong. A model that was loaded from a file always passes.
    pub fn check(&self) -> Result<()> {
        if self.nodes.is_empty() && !self.parts.is_empty() {
            let advice = "add one that lists them, or use `ModelData::from_parts`";
            return Err(Error::Mesh(format!("The model has parts but no nodes; {advice}.")));
        }
        let node_count = self.nodes.len();
        check_each("Material", &self.materials, |_, material| {
            material.maps().try_for_each(|map| {
                in_range("image", map.image, self.images.len())?;
                in_range("uv set", map.uv_set.into(), 2)
            })
        })?;
        check_each("Part", &self.parts, |_, part| self.check_part(part))?;
        check_each("Skin", &self.skins, |_, skin| {
            let matrices = skin.inverse_bind_matrices.len();
            has_length("inverse bind matrices", matrices, skin.joints.len())?;
            skin.joints.iter().try_for_each(|&joint| in_range("node", joint, node_count))
        })?;
        let highest_joints: Vec<_> = self.parts.iter().map(Part::highest_joint).collect();
        check_each("Node", &self.nodes, |index, node| {
            self.check_node(index, node, &highest_joints)
        })?;
        check_each("Clip", &self.clips, |_, clip| {
            clip.tracks.iter().try_for_each(|track| {
                in_range("node", track.node, node_count)?;
                track.check(&self.nodes[track.node])
            })
        })?;
        check_each("Camera", &self.cameras, |_, camera| in_range("node", camera.node, node_count))?;
        check_each("Light", &self.lights, |_, light| in_range("node", light.node, node_count))
    }

    fn check_part(&self, part: &Part) -> Checked {
        if let Some(material) = part.material {
            in_range("material", material, self.materials.len())?;
        }
        let geometry = &part.geometry;
        let vertices = geometry.positions.len();
        // An attribute is either absent or has a value for every vertex.
        let attribute = |name, length| match length {
            0 => Ok(()),
            _ => has_length(name, length, vertices),
        };
        attribute("normals", geometry.normals.len())?;
        attribute("tangents", geometry.tangents.len())?;
        attribute("colours", geometry.colors.len())?;
        attribute("uvs", geometry.uvs.len())?;
        attribute("second uvs", part.second_uvs.len())?;
        attribute("joints", part.joints.len())?;
        has_length("weights", part.weights.len(), part.joints.len())?;
        for target in &part.morph_targets {
            attribute("morphed positions", target.positions.len())?;
            attribute("morphed normals", target.normals.len())?;
            attribute("morphed tangents", target.tangents.len())?;
        }
        let highest = geometry.indices.iter().copied().max();
        highest.map_or(Ok(()), |index| in_range("vertex", index as usize, vertices))
    }

    fn check_node(&self, index: usize, node: &Node, highest_joints: &[Option<u16>]) -> Checked {
        if let Some(parent) = node.parent.filter(|&parent| parent >= index) {
            return Err(format!("has parent {parent}, but a parent must come before its children"));
        }
        node.parts.iter().try_for_each(|&part| in_range("part", part, self.parts.len()))?;
        let Some(skin) = node.skin else {
            return Ok(());
        };
        in_range("skin", skin, self.skins.len())?;
        let mut joints = node.parts.iter().filter_map(|&part| highest_joints[part]);
        joints.try_for_each(|joint| in_range("joint", joint.into(), self.skins[skin].joints.len()))
    }
}

impl Track {
    /// Checks its keyframes against the `node` that it changes.
    pub(crate) fn check(&self, node: &Node) -> Checked {
        let times = &self.times;
        if times.is_empty() || !times.is_sorted() || !times.iter().all(|time| time.is_finite()) {
            return Err("has keyframe times that are missing, not finite or out of order".into());
        }
        if !self.values.iter().all(|value| value.is_finite()) {
            return Err("has a keyframe that is not finite".into());
        }
        let width = match self.property {
            TrackProperty::Position | TrackProperty::Scale => 3,
            TrackProperty::Rotation => 4,
            TrackProperty::MorphWeights => node.morph_weights.len(),
        };
        let per_keyframe = if self.interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let expected = times.len().saturating_mul(width * per_keyframe);
        has_length("numbers in a track", self.values.len(), expected)
    }
}

fn check_each<T>(kind: &str, items: &[T], check: impl Fn(usize, &T) -> Checked) -> Result<()> {
    items.iter().enumerate().try_for_each(|(index, item)| {
        check(index, item).map_err(|fault| Error::Mesh(format!("{kind} {index} {fault}.")))
    })
}

fn in_range(kind: &str, index: usize, count: usize) -> Checked {
    if index >= count {
        return Err(format!("uses {kind} {index}, but there are only {count}"));
    }
    Ok(())
}

fn has_length(name: &str, length: usize, expected: usize) -> Checked {
    if length != expected {
        return Err(format!("has {length} {name}, but needs {expected}"));
    }
    Ok(())
}
