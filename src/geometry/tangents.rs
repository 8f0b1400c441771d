//! MikkTSpace tangents, which glTF prescribes and most tools bake their normal maps for.

use bevy_mikktspace::TangentSpace;
use glam::{DVec3, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::data::Geometry;
use crate::error::{Result, fail};

/// The most corners that share a tangent. MikkTSpace recurses through the corners at a vertex and
/// compares each with every other, so the middle of a huge fan is given to it in parts.
const MAX_VALENCE: u32 = 64;

impl Geometry {
    /// Computes MikkTSpace [`tangents`](Self::tangents) from the normals and texture coordinates.
    /// A vertex on the fold of a mirrored texture is split in two.
    #[doc(alias("computeTangents", "mikktspace"))]
    pub fn generate_tangents(&mut self) -> Result<()> {
        self.generate_tangents_mapped().map(drop)
    }

    /// Also returns, for each vertex that splitting appended, the one that it is a copy of.
    pub(crate) fn generate_tangents_mapped(&mut self) -> Result<Vec<usize>> {
        if !self.positions.is_empty() && (self.normals.is_empty() || self.uvs.is_empty()) {
            let missing = if self.uvs.is_empty() {
                "`uvs`"
            } else {
                "`normals`; call `generate_normals` first"
            };
            fail!(Mesh, "Cannot generate tangents for a geometry with no {missing}");
        }
        self.make_triangle_list("generate tangents")?;

        let tangents = vec![None; self.indices.len()];
        let mut surface = Surface { faces: self.faces(), geometry: self, tangents };
        bevy_mikktspace::generate_tangents(&mut surface).map_err(crate::Error::other)?;
        let corner_tangents = surface.tangents;
        Ok(self.set_corner_tangents(&corner_tangents))
    }

    /// The triangles to give to MikkTSpace.
    fn faces(&self) -> Vec<[Corner; 3]> {
        let welded = self.weld_by_position();
        let mut valences = vec![0; self.positions.len()];
        let mut faces = Vec::with_capacity(self.indices.len() / 3);
        for (triangle, vertices) in self.triangle_indices().enumerate() {
            let [a, b, c] = vertices.map(|vertex| self.positions[vertex as usize].as_dvec3());
            // MikkTSpace would search the whole mesh for each of these.
            if a == b || b == c || c == a {
                continue;
            }
            let mut face = [0, 1, 2].map(|at| {
                let valence = &mut valences[welded[vertices[at] as usize] as usize];
                let part = *valence / MAX_VALENCE;
                *valence += 1;
                Corner { index: (3 * triangle + at) as u32, part }
            });
            // It takes the front from the winding, but lighting takes it from the normals.
            let normals = vertices.map(|vertex| self.normals[vertex as usize].as_dvec3());
            if (b - a).cross(c - a).dot(normals.iter().sum()) < 0.0 {
                face.reverse();
            }
            faces.push(face);
        }
        faces
    }

    /// Stores a tangent for each corner, and copies vertices whose corners disagree. Returns the
    /// source of each copy.
    fn set_corner_tangents(&mut self, corner_tangents: &[Option<Vec4>]) -> Vec<usize> {
        // A corner with no tangent of its own takes that of another at its vertex.
        let mut vertex_tangents = vec![None; self.positions.len()];
        for (&vertex, &tangent) in self.indices.iter().zip(corner_tangents) {
            vertex_tangents[vertex as usize] = vertex_tangents[vertex as usize].or(tangent);
        }
        self.tangents = vertex_tangents
            .iter()
            .zip(&self.normals)
            .map(|(tangent, &normal)| tangent.unwrap_or_else(|| any_tangent(normal)))
            .collect();

        let mut copies = FxHashMap::default();
        let mut sources = Vec::new();
        let mut copied_tangents = Vec::new();
        for (vertex, &tangent) in self.indices.iter_mut().zip(corner_tangents) {
            let Some(tangent) = tangent.filter(|&it| it != self.tangents[*vertex as usize]) else {
                continue;
            };
            let key = (*vertex, tangent.to_array().map(f32::to_bits));
            *vertex = *copies.entry(key).or_insert_with(|| {
                sources.push(*vertex as usize);
                copied_tangents.push(tangent);
                (self.positions.len() + sources.len() - 1) as u32
            });
        }
        let first_copy = self.positions.len();
        self.copy_vertices(&sources);
        self.tangents[first_copy..].copy_from_slice(&copied_tangents);
        sources
    }
}

/// For a vertex where the texture coordinates give no direction.
fn any_tangent(normal: Vec3) -> Vec4 {
    normal.as_dvec3().normalize_or(DVec3::Y).any_orthonormal_vector().as_vec3().extend(1.0)
}

#[derive(Clone, Copy)]
struct Corner {
    /// Its place in the geometry's indices.
    index: u32,
    /// Which group of up to `MAX_VALENCE` corners at its position it belongs to.
    part: u32,
}

/// A geometry as MikkTSpace reads it, and the tangent that it found for each corner.
struct Surface<'a> {
    geometry: &'a Geometry,
    faces: Vec<[Corner; 3]>,
    tangents: Vec<Option<Vec4>>,
}

impl Surface<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.geometry.indices[self.faces[face][corner].index as usize] as usize
    }
}

impl bevy_mikktspace::Geometry for Surface<'_> {
    fn num_faces(&self) -> usize {
        self.faces.len()
    }

    fn num_vertices_of_face(&self, _face: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        // Corners are joined if their bits are equal, and adding zero turns -0 into 0.
        (self.geometry.positions[self.vertex(face, corner)] + 0.0).to_array()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        let normal = self.geometry.normals[self.vertex(face, corner)].normalize_or(Vec3::Y) + 0.0;
        // A change in the last bits keeps the parts of a huge fan from being joined.
        let x = f32::from_bits(normal.x.to_bits() ^ self.faces[face][corner].part);
        [x, normal.y, normal.z]
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        (self.geometry.uvs[self.vertex(face, corner)] + 0.0).to_array()
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let tangent = space.map(|space| Vec4::from(space.tangent_encoded()));
        self.tangents[self.faces[face][corner].index as usize] =
            tangent.filter(|tangent| tangent.truncate().is_normalized());
    }
}
