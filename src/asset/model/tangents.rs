//! Tangents for the parts that have a normal map.

use std::mem;

use super::data::ModelData;
use super::part::Part;
use crate::error::Result;

impl ModelData {
    /// Generates MikkTSpace tangents for the parts that have a normal map, normals and texture
    /// coordinates, but no tangents. Loading a file already does this.
    ///
    /// It fails as [`Geometry::generate_tangents`](crate::Geometry::generate_tangents) does.
    pub fn generate_tangents(&mut self) -> Result<()> {
        self.parts_without_tangents().try_for_each(|(part, uv_set)| part.generate_tangents(uv_set))
    }

    /// The parts that need tangents, each with the uv set of its normal map.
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
        // The geometry takes its tangents from its own `uvs`.
        if uv_set != 0 {
            mem::swap(&mut self.geometry.uvs, &mut self.second_uvs);
        }
        let split_vertices = self.geometry.generate_tangents_mapped();
        if let Ok(originals) = &split_vertices {
            self.copy_other_attributes(originals);
        }
        if uv_set != 0 {
            mem::swap(&mut self.geometry.uvs, &mut self.second_uvs);
        }
        split_vertices.map(drop)
    }

    /// Appends a copy of each of these vertices to the attributes that are not the geometry's.
    fn copy_other_attributes(&mut self, vertices: &[usize]) {
        append_copies(&mut self.second_uvs, vertices);
        append_copies(&mut self.joints, vertices);
        append_copies(&mut self.weights, vertices);
        for target in &mut self.morph_targets {
            append_copies(&mut target.positions, vertices);
            append_copies(&mut target.normals, vertices);
            append_copies(&mut target.tangents, vertices);
        }
    }
}

fn append_copies<T: Copy>(values: &mut Vec<T>, sources: &[usize]) {
    for &source in sources {
        values.extend(values.get(source).copied());
    }
}
