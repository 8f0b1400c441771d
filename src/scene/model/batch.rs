//! Joining small parts that look alike into one mesh, so that thousands of them are a few draws.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use glam::Vec4;
use rustc_hash::FxHashMap;

use super::atlas::atlas_tiles;
use super::deform::{Morphs, Reach};
use crate::{AttribType, Bounds, Context, DrawOptions, Element, Mesh, Part, Primitive, Result};
use crate::{Shader, VertexFormat, VertexSemantic};

/// Parts are joined for as long as 16-bit indices reach all their vertices.
const MAX_JOINED_VERTICES: usize = u16::MAX as usize;

const JOINTS: VertexSemantic = VertexSemantic::Custom("a_joints");
const TILE: VertexSemantic = VertexSemantic::Custom("a_tile");
const WEIGHTS: VertexSemantic = VertexSemantic::Custom("a_weights");

/// What the parts of a batch have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct BatchKey {
    pub material: Option<usize>,
    pub primitive: Primitive,
    pub is_surface: bool,
    pub has_normals: bool,
    pub has_tangents: bool,
    pub has_colors: bool,
    /// Whether any vertex colour is transparent.
    pub has_alpha: bool,
    pub has_joints: bool,
    has_uvs: [bool; 2],
}

/// One part of a batch.
#[derive(Debug)]
pub(super) struct Member {
    pub part: usize,
    pub bounds: Bounds,
}

/// The parts that one mesh will hold.
pub(super) struct Plan {
    key: BatchKey,
    members: Vec<Member>,
    reach: Reach,
    pub vertices: usize,
}

#[derive(Debug)]
pub(super) struct Batch {
    pub key: BatchKey,
    pub members: Vec<Member>,
    /// The members that are not hidden, as few ranges.
    pub shown: Vec<Range<usize>>,
    pub bounds: Bounds,
    pub reach: Reach,
    pub morphs: Option<Morphs>,
    /// Whether its triangles are made of the tiles of an atlas.
    pub is_tiled: bool,
    pub faces: Joined,
    edges: OnceCell<Box<Joined>>,
}

/// The members of a batch in one mesh.
#[derive(Debug)]
pub(super) struct Joined {
    mesh: Mesh,
    /// Where each member's corners start, and then where the last one's end.
    starts: Vec<u32>,
}

/// Sorts the parts that one node lists into batches.
pub(super) fn plan(parts: &[Part], listed: &[usize]) -> Vec<Plan> {
    let (mut plans, mut open) = (Vec::<Plan>::new(), FxHashMap::default());
    for &index in listed {
        let part = &parts[index];
        let (key, vertices) = (BatchKey::of(part), part.geometry.positions.len());
        if vertices == 0 {
            continue;
        }
        let can_join = part.morph_targets.is_empty()
            && matches!(key.primitive, Primitive::Points | Primitive::Lines | Primitive::Triangles);
        let has_room =
            |&at: &usize| can_join && plans[at].vertices + vertices <= MAX_JOINED_VERTICES;
        let at = open.get(&key).copied().filter(has_room).unwrap_or_else(|| {
            if can_join {
                open.insert(key, plans.len());
            }
            plans.push(Plan { key, members: Vec::new(), reach: Reach::default(), vertices: 0 });
            plans.len() - 1
        });
        plans[at].vertices += vertices;
        plans[at].reach.add(part);
        plans[at].members.push(Member { part: index, bounds: part.geometry.bounds() });
    }
    plans
}

impl Plan {
    pub fn upload(self, gl: &Context, parts: &[Part]) -> Result<Batch> {
        let Self { key, members, reach, .. } = self;
        let joined: Vec<&Part> = members.iter().map(|member| &parts[member.part]).collect();
        let tiles = atlas_tiles(&joined);
        Ok(Batch {
            key,
            shown: std::iter::once(0..members.len()).collect(),
            bounds: members.iter().map(|member| member.bounds).fold(Bounds::EMPTY, Bounds::union),
            reach,
            morphs: Morphs::upload(gl, joined[0])?,
            is_tiled: !tiles.is_empty(),
            faces: Joined::new(gl, &joined, &tiles)?,
            edges: OnceCell::new(),
            members,
        })
    }
}

impl BatchKey {
    fn of(part: &Part) -> Self {
        let geometry = &part.geometry;
        Self {
            material: part.material,
            primitive: geometry.primitive,
            is_surface: geometry.is_surface(),
            has_normals: !geometry.normals.is_empty(),
            has_tangents: !geometry.tangents.is_empty(),
            has_colors: !geometry.colors.is_empty(),
            has_alpha: geometry.colors.iter().any(|color| color.w < 1.0),
            has_joints: !part.joints.is_empty(),
            has_uvs: [!geometry.uvs.is_empty(), !part.second_uvs.is_empty()],
        }
    }
}

impl Batch {
    /// `is_shown` has a value for each part of the model.
    pub fn show(&mut self, is_shown: &[bool]) {
        self.shown.clear();
        for index in (0..self.members.len()).filter(|&index| is_shown[self.members[index].part]) {
            match self.shown.last_mut() {
                Some(last) if last.end == index => last.end += 1,
                _ => self.shown.push(index..index + 1),
            }
        }
    }

    /// The edges of the triangles, which are uploaded when they are first asked for.
    pub fn edges(&self, gl: &Context, parts: &[Part]) -> Result<&Joined> {
        if let Some(edges) = self.edges.get() {
            return Ok(edges);
        }
        let edges = self.remade(gl, parts, |part| {
            let (joints, weights) = (part.joints.clone(), part.weights.clone());
            let mut edges = Part::from(part.geometry.wireframe()?);
            edges.geometry.colors.clear();
            // A part whose triangles are all single points has lost its vertices.
            let has_vertices = !edges.geometry.positions.is_empty();
            Ok(if has_vertices { Part { joints, weights, ..edges } } else { edges })
        })?;
        Ok(self.edges.get_or_init(|| Box::new(edges)))
    }

    /// A mesh of the same members, each changed by `change`.
    pub fn remade(
        &self,
        gl: &Context,
        parts: &[Part],
        change: impl Fn(&Part) -> Result<Part>,
    ) -> Result<Joined> {
        let changed = self.members.iter().map(|member| change(&parts[member.part]));
        let changed = changed.collect::<Result<Vec<_>>>()?;
        Joined::new(gl, &changed.iter().collect::<Vec<_>>(), &[])
    }
}

impl Joined {
    fn new(gl: &Context, parts: &[&Part], tiles: &[Vec4]) -> Result<Self> {
        use VertexSemantic::{Color, Normal, Position, Tangent, Uv0, Uv1};
        let floats = |attribute: fn(&Part) -> &[f32]| concatenated(parts, attribute);
        let mut attributes = vec![
            (Position, 3, floats(|part| bytemuck::cast_slice(&part.geometry.positions))),
            (Normal, 3, floats(|part| bytemuck::cast_slice(&part.geometry.normals))),
            (Tangent, 4, floats(|part| bytemuck::cast_slice(&part.geometry.tangents))),
            (Color, 4, floats(|part| bytemuck::cast_slice(&part.geometry.colors))),
            (Uv0, 2, floats(|part| bytemuck::cast_slice(&part.geometry.uvs))),
            (Uv1, 2, floats(|part| bytemuck::cast_slice(&part.second_uvs))),
            (WEIGHTS, 4, floats(|part| bytemuck::cast_slice(&part.weights))),
            (TILE, 4, Cow::Borrowed(bytemuck::cast_slice(tiles))),
        ];
        attributes.retain(|(semantic, _, data)| *semantic == Position || !data.is_empty());
        let joints = concatenated(parts, |part| part.joints.as_flattened());

        let mut format = VertexFormat::new();
        for &(semantic, components, _) in &attributes {
            format = format.with_attrib(semantic, components);
        }
        if !joints.is_empty() {
            format = format.with_typed_attrib(JOINTS, 4, AttribType::U16);
        }
        let mut mesh = Mesh::new(gl, format);
        for (semantic, _, data) in attributes {
            mesh.set_vertex_data(semantic, &data)?;
        }
        if !joints.is_empty() {
            mesh.set_vertex_data(JOINTS, &joints)?;
        }

        let (indices, starts) = joined_indices(parts);
        if !indices.is_empty() {
            mesh.set_indices(&indices)?;
        }
        mesh.set_primitive(parts[0].geometry.primitive);
        mesh.upload()?;
        Ok(Self { mesh, starts })
    }

    /// Draws a run of members.
    pub fn render(&self, shader: &Shader, members: Range<usize>) -> Result<()> {
        let range = Some(self.starts[members.start]..self.starts[members.end]);
        self.mesh.render_with(shader, DrawOptions { range, ..Default::default() })
    }
}

fn concatenated<'a, T: Element + Clone>(
    parts: &[&'a Part],
    attribute: fn(&Part) -> &[T],
) -> Cow<'a, [T]> {
    match parts {
        [only] => attribute(only).into(),
        _ => parts.iter().map(|part| attribute(part)).collect::<Vec<_>>().concat().into(),
    }
}

/// The indices of all parts, which one part may do without, and where each part's corners start.
fn joined_indices<'a>(parts: &[&'a Part]) -> (Cow<'a, [u32]>, Vec<u32>) {
    if let [Part { geometry, .. }] = parts {
        let corners = match geometry.indices.len() {
            0 => geometry.positions.len(),
            count => count,
        };
        return (Cow::Borrowed(&geometry.indices), vec![0, corners as u32]);
    }
    let (mut indices, mut starts, mut first) = (Vec::new(), vec![0], 0);
    for Part { geometry, .. } in parts {
        let (start, end) = (indices.len(), first + geometry.positions.len() as u32);
        match &geometry.indices[..] {
            [] => indices.extend(first..end),
            own => indices.extend(own.iter().map(|index| index + first)),
        }
        // Corners that are left over would shift every primitive after them.
        let corners = match geometry.primitive {
            Primitive::Triangles => 3,
            Primitive::Lines => 2,
            _ => 1,
        };
        indices.truncate(indices.len() - (indices.len() - start) % corners);
        starts.push(indices.len() as u32);
        first = end;
    }
    (indices.into(), starts)
}
