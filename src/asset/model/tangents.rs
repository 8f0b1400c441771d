//! Tangents for the parts that have a normal map.

use std::mem;

use super::data::ModelData;
use super::part::Part;
use crate::error::Result;

impl ModelData {
    /// Gives MikkTSpace tangents to the parts that have a normal map and normals but no tangents.
    /// The loaders do this.
    pub fn generate_tangents(&mut self) -> Result<()> {
        self.parts_without_tangents().try_for_each(|(part, uv_set)| part.generate_tangents(uv_set))
    }

    /// Each with the uv set of its normal map.
    pub(crate) fn parts_without_tangents(&mut self) -> impl Iterator<Item = (&mut Part, u8)> {
        self.parts.iter_mut().filter_map(|part| {
            let uv_set = self.materials.get(part.material?)?.normal_map?.uv_set;
            let uvs = if uv_set == 0 { &part.geometry.uvs } else { &part.second_uvs };
            let is_possible =
                part.triangle_count() > 0 && !uvs.is_empty() && !part.geometry.normals.is_empty();
            (is_possible && part.geometry.tangents.is_empty()).then_some((part, uv_set))
        })
    }
}

impl Part {
    /// Generates the geometry's tangents, and copies the other attributes of vertices that split.
    pub(crate) fn generate_tangents(&mut self, uv_set: u8) -> Result<()> {
        let swap_uvs = |part: &mut Self| {
            if uv_set != 0 {
                mem::swap(&mut part.geometry.uvs, &mut part.second_uvs);
            }
        };
        swap_uvs(self);
        let outcome = self.geometry.generate_tangents_mapped().map(|sources| {
            append_copies(&mut self.second_uvs, &sources);
            append_copies(&mut self.joints, &sources);
            append_copies(&mut self.weights, &sources);
            for target in &mut self.morph_targets {
                append_copies(&mut target.positions, &sources);
                append_copies(&mut target.normals, &sources);
                append_copies(&mut target.tangents, &sources);
            }
        });
        swap_uvs(self);
        outcome
    }
}

fn append_copies<T: Copy>(values: &mut Vec<T>, sources: &[usize]) {
    for &source in sources {
        values.extend(values.get(source).copied());
    }
}
