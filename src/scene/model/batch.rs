//! Static batching: small parts with the same material and attributes are joined into one mesh, so
//! that thousands of them take a few draws.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use glam::Vec4;
use rustc_hash::FxHashMap;

use super::atlas_tiles::atlas_tiles;
use super::deform::{DeformBounds, Morphs};
use crate::{AttribType, Bounds, Context, DrawOptions, Element, Mesh, Part, Primitive, Result};
use crate::{Shader, VertexFormat, VertexSemantic};

/// Parts are joined only up to this many vertices, so that 16-bit indices are enough.
const MAX_JOINED_VERTICES: usize = u16::MAX as usize;

const JOINTS: VertexSemantic = VertexSemantic::Custom("a_joints");
const TILE: VertexSemantic = VertexSemantic::Custom("a_tile");
const WEIGHTS: VertexSemantic = VertexSemantic::Custom("a_weights");

/// What the parts of a batch have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct BatchKey {
    pub material: Option<usize>,
    pub primitive: Primitive,
    /// Whether it is made of triangles, and not of lines or points.
    pub is_surface: bool,
    pub has_normals: bool,
    pub has_tangents: bool,
    pub has_colors: bool,
    /// Whether any vertex colour is transparent.
    pub has_alpha: bool,
    pub has_joints: bool,
    has_uvs: bool,
    has_second_uvs: bool,
}

/// One part of a batch.
#[derive(Debug)]
pub(super) struct Member {
    pub part: usize,
    pub bounds: Bounds,
}

/// A batch that is not uploaded yet. Planning needs no context, so it can run on another thread.
pub(super) struct BatchPlan {
    key: BatchKey,
    members: Vec<Member>,
    deform_bounds: DeformBounds,
    pub vertices: usize,
}

/// Parts of one node that are drawn from one mesh.
#[derive(Debug)]
pub(super) struct Batch {
    pub key: BatchKey,
    pub members: Vec<Member>,
    /// The runs of members that are not hidden.
    pub shown: Vec<Range<usize>>,
    pub bounds: Bounds,
    pub deform_bounds: DeformBounds,
    pub morphs: Option<Morphs>,
    /// Whether its triangles are made of the tiles of an atlas.
    pub uses_atlas_tiles: bool,
    pub mesh: JoinedMesh,
    edges: OnceCell<Box<JoinedMesh>>,
}

/// The members of a batch in one mesh.
#[derive(Debug)]
pub(super) struct JoinedMesh {
    mesh: Mesh,
    /// Where each member's indices start, and then where the last one's end.
    starts: Vec<u32>,
}

/// Groups the parts that one node lists into batches.
pub(super) fn plan(parts: &[Part], listed: &[usize]) -> Vec<BatchPlan> {
    let mut plans: Vec<BatchPlan> = Vec::new();
    // For each key, the index of the plan that further parts may join.
    let mut open_plans: FxHashMap<BatchKey, usize> = FxHashMap::default();
    for &index in listed {
        let part = &parts[index];
        let vertices = part.geometry.positions.len();
        if vertices == 0 {
            continue;
        }
        let key = BatchKey::of(part);
        // Strips and fans cannot be concatenated, and morph targets are stored for one part.
        let can_join = part.morph_targets.is_empty()
            && matches!(key.primitive, Primitive::Points | Primitive::Lines | Primitive::Triangles);
        match open_plans.get(&key) {
            Some(&open) if can_join && plans[open].vertices + vertices <= MAX_JOINED_VERTICES => {
                plans[open].add(index, part);
            }
            _ => {
                if can_join {
                    open_plans.insert(key, plans.len());
                }
                let mut plan = BatchPlan::new(key);
                plan.add(index, part);
                plans.push(plan);
            }
        }
    }
    plans
}

impl BatchPlan {
    fn new(key: BatchKey) -> Self {
        Self { key, members: Vec::new(), deform_bounds: DeformBounds::default(), vertices: 0 }
    }

    fn add(&mut self, index: usize, part: &Part) {
        self.vertices += part.geometry.positions.len();
        self.deform_bounds.add(part);
        self.members.push(Member { part: index, bounds: part.geometry.bounds() });
    }

    pub fn upload(self, gl: &Context, parts: &[Part]) -> Result<Batch> {
        let Self { key, members, deform_bounds, .. } = self;
        let joined: Vec<&Part> = members.iter().map(|member| &parts[member.part]).collect();
        let tiles = atlas_tiles(&joined).unwrap_or_default();
        Ok(Batch {
            key,
            shown: std::iter::once(0..members.len()).collect(),
            bounds: members.iter().map(|member| member.bounds).fold(Bounds::EMPTY, Bounds::union),
            deform_bounds,
            morphs: Morphs::upload(gl, joined[0])?,
            uses_atlas_tiles: !tiles.is_empty(),
            mesh: JoinedMesh::new(gl, &joined, &tiles)?,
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
            has_uvs: !geometry.uvs.is_empty(),
            has_second_uvs: !part.second_uvs.is_empty(),
        }
    }
}

impl Batch {
    /// The members that are not hidden.
    pub fn shown_members(&self) -> impl Iterator<Item = &Member> {
        self.shown.iter().flat_map(|run| &self.members[run.clone()])
    }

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
    pub fn edges(&self, gl: &Context, parts: &[Part]) -> Result<&JoinedMesh> {
        if let Some(edges) = self.edges.get() {
            return Ok(edges);
        }
        let edges = self.rebuilt_mesh(gl, parts, |part| {
            let mut edges = Part::from(part.geometry.wireframe()?);
            edges.geometry.colors.clear();
            // A part whose triangles are all single points has lost its vertices.
            if !edges.geometry.positions.is_empty() {
                edges.joints = part.joints.clone();
                edges.weights = part.weights.clone();
            }
            Ok(edges)
        })?;
        Ok(self.edges.get_or_init(|| Box::new(edges)))
    }

    /// A mesh of the same members, each changed by `change`.
    pub fn rebuilt_mesh(
        &self,
        gl: &Context,
        parts: &[Part],
        change: impl Fn(&Part) -> Result<Part>,
    ) -> Result<JoinedMesh> {
        let changed = self.members.iter().map(|member| change(&parts[member.part]));
        let changed = changed.collect::<Result<Vec<_>>>()?;
        JoinedMesh::new(gl, &changed.iter().collect::<Vec<_>>(), &[])
    }
}

impl JoinedMesh {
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

/// The indices of all parts, and where those of each part start. A single part that has no indices
/// gets none.
fn joined_indices<'a>(parts: &[&'a Part]) -> (Cow<'a, [u32]>, Vec<u32>) {
    if let [Part { geometry, .. }] = parts {
        let count = match geometry.indices.len() {
            0 => geometry.positions.len(),
            count => count,
        };
        return (Cow::Borrowed(&geometry.indices), vec![0, count as u32]);
    }
    let mut indices = Vec::new();
    let mut starts = vec![0];
    let mut first_vertex = 0;
    for Part { geometry, .. } in parts {
        let start = indices.len();
        let end_vertex = first_vertex + geometry.positions.len() as u32;
        match &geometry.indices[..] {
            [] => indices.extend(first_vertex..end_vertex),
            own => indices.extend(own.iter().map(|index| index + first_vertex)),
        }
        // The indices of an incomplete primitive would shift every primitive after them.
        let per_primitive = match geometry.primitive {
            Primitive::Triangles => 3,
            Primitive::Lines => 2,
            _ => 1,
        };
        let left_over = (indices.len() - start) % per_primitive;
        indices.truncate(indices.len() - left_over);
        starts.push(indices.len() as u32);
        first_vertex = end_vertex;
    }
    (indices.into(), starts)
}
