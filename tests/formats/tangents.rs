//! Generated tangents beside those of a port of MikkTSpace's reference code.

use bevy_mikktspace::TangentSpace;
use mini3d::prelude::*;

struct Reference<'a> {
    geometry: &'a Geometry,
    /// For each corner.
    tangents: Vec<Option<Vec4>>,
}

impl Reference<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.geometry.indices[3 * face + corner] as usize
    }
}

impl bevy_mikktspace::Geometry for Reference<'_> {
    fn num_faces(&self) -> usize {
        self.geometry.indices.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.geometry.positions[self.vertex(face, corner)].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.geometry.normals[self.vertex(face, corner)].into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        self.geometry.uvs[self.vertex(face, corner)].into()
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        self.tangents[3 * face + corner] = space.map(|space| space.tangent_encoded().into());
    }
}

/// How many corners of an indexed triangle list have another tangent than the reference's.
pub fn differing_corners(geometry: &Geometry) -> usize {
    let mut reference = Reference { geometry, tangents: vec![None; geometry.indices.len()] };
    bevy_mikktspace::generate_tangents(&mut reference).unwrap();
    let mut ours = geometry.clone();
    ours.generate_tangents().unwrap();
    let differs = |&(&vertex, wanted): &(&u32, Option<Vec4>)| {
        wanted.is_some_and(|wanted| !wanted.abs_diff_eq(ours.tangents[vertex as usize], 2e-3))
    };
    ours.indices.iter().zip(reference.tangents).filter(differs).count()
}

#[test]
fn a_bent_and_mirrored_surface_has_the_references_tangents() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut ring = Geometry::torus(1.0, 0.4, [24, 12]).unwrap();
    for (position, uv) in ring.positions.iter_mut().zip(&mut ring.uvs) {
        *position += vec3(random.f32(), random.f32(), random.f32()) * 0.03;
        *uv = vec2((uv.x - 0.5).abs(), uv.y) + vec2(random.f32(), random.f32()) * 0.01;
    }
    assert_eq!(differing_corners(&ring), 0);

    // The same, with a vertex of its own for each corner.
    let corners = || ring.indices.iter().map(|&index| index as usize);
    let unwelded = Geometry {
        positions: corners().map(|vertex| ring.positions[vertex]).collect(),
        normals: corners().map(|vertex| ring.normals[vertex]).collect(),
        uvs: corners().map(|vertex| ring.uvs[vertex]).collect(),
        indices: (0..ring.indices.len() as u32).collect(),
        ..Default::default()
    };
    assert_eq!(differing_corners(&unwelded), 0);
}
