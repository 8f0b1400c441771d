//! Joining small parts that look alike into one mesh, so that thousands of them are a few draws.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::error::fail;
use crate::obj::{Obj, Part, Progress};
use crate::{Bounds, Context, DrawOptions, Geometry, Mesh, Primitive, Result, Shader, background};

/// Parts are joined for as long as 16-bit indices reach all their vertices.
const MAX_JOINED_VERTICES: usize = u16::MAX as usize;

/// Frames get a turn each time that about this many vertices have been uploaded.
const VERTICES_PER_STEP: usize = 200_000;

/// What the parts of a batch have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Look {
    pub material: Option<usize>,
    pub primitive: Primitive,
    pub has_normals: bool,
    pub has_tangents: bool,
    pub has_colors: bool,
    /// Whether any vertex colour is see-through.
    pub has_alpha: bool,
    has_uvs: bool,
}

/// One part of a batch.
#[derive(Debug)]
pub(super) struct Member {
    pub part: usize,
    pub bounds: Bounds,
}

/// The parts that one mesh will hold.
pub(super) struct Plan {
    look: Look,
    members: Vec<Member>,
    vertices: usize,
}

#[derive(Debug)]
pub(super) struct Batch {
    pub look: Look,
    pub members: Vec<Member>,
    pub faces: Joined,
    edges: OnceCell<Joined>,
}

/// The members of a batch in one mesh.
#[derive(Debug)]
pub(super) struct Joined {
    mesh: Mesh,
    /// Where each member's indices start, and then where the last one's end.
    starts: Vec<u32>,
}

/// Sorts the parts into batches, by material. Those under a normal map get their tangents.
pub(super) fn plan(obj: &mut Obj) -> Result<Vec<Plan>> {
    let (mut plans, mut open) = (Vec::<Plan>::new(), FxHashMap::default());
    for (index, Part { name, material, geometry, .. }) in obj.parts.iter_mut().enumerate() {
        let count = obj.materials.len();
        if let Some(material) = material.filter(|&material| material >= count) {
            fail!(Mesh, "The part `{name}` has material {material}, but there are only {count}.");
        }
        let is_bumpy = material.is_some_and(|index| obj.materials[index].normal_map.is_some());
        let has_frame = !geometry.normals.is_empty() && !geometry.uvs.is_empty();
        let lacks_tangents =
            geometry.primitive == Primitive::Triangles && geometry.tangents.is_empty();
        if is_bumpy && has_frame && lacks_tangents {
            geometry.generate_tangents()?;
        }

        let look = Look::of(geometry, *material);
        let vertices = geometry.positions.len();
        let is_list =
            matches!(look.primitive, Primitive::Points | Primitive::Lines | Primitive::Triangles);
        let has_room = |&at: &usize| plans[at].vertices + vertices <= MAX_JOINED_VERTICES;
        let at =
            open.get(&look).copied().filter(has_room).filter(|_| is_list).unwrap_or_else(|| {
                plans.push(Plan { look, members: Vec::new(), vertices: 0 });
                open.insert(look, plans.len() - 1);
                plans.len() - 1
            });
        plans[at].vertices += vertices;
        plans[at].members.push(Member { part: index, bounds: geometry.bounds() });
    }
    plans.sort_by_key(|plan| plan.look.material);
    Ok(plans)
}

pub(super) async fn upload(
    gl: &Context,
    parts: &[Part],
    plans: Vec<Plan>,
    progress: &Progress,
) -> Result<Vec<Batch>> {
    let total: usize = plans.iter().map(|plan| plan.vertices).sum();
    let (mut batches, mut done) = (Vec::new(), 0);
    for Plan { look, members, vertices } in plans {
        let shapes = members.iter().map(|member| Ok(Cow::Borrowed(&parts[member.part].geometry)));
        let faces = Joined::new(gl, shapes)?;
        batches.push(Batch { look, members, faces, edges: OnceCell::new() });
        done += vertices;
        if done % VERTICES_PER_STEP < vertices {
            progress.set(done as f32 / total as f32);
            background(|| ()).await;
        }
    }
    Ok(batches)
}

impl Look {
    fn of(geometry: &Geometry, material: Option<usize>) -> Self {
        Self {
            material,
            primitive: geometry.primitive,
            has_normals: !geometry.normals.is_empty(),
            has_tangents: !geometry.tangents.is_empty(),
            has_colors: !geometry.colors.is_empty(),
            has_alpha: geometry.colors.iter().any(|color| color.w < 1.0),
            has_uvs: !geometry.uvs.is_empty(),
        }
    }
}

impl Batch {
    pub fn bounds(&self) -> Bounds {
        self.members.iter().map(|member| member.bounds).fold(Bounds::EMPTY, Bounds::union)
    }

    /// The edges of the triangles, which are uploaded when they are first asked for.
    pub fn edges(&self, gl: &Context, parts: &[Part]) -> Result<&Joined> {
        if let Some(edges) = self.edges.get() {
            return Ok(edges);
        }
        let edges_of = |member: &Member| {
            let Geometry { primitive, positions, indices, .. } =
                parts[member.part].geometry.wireframe()?;
            Ok(Cow::Owned(Geometry { primitive, positions, indices, ..Geometry::default() }))
        };
        let edges = Joined::new(gl, self.members.iter().map(edges_of))?;
        Ok(self.edges.get_or_init(|| edges))
    }

    pub fn center_of(&self, member: usize) -> Vec3 {
        self.members[member].bounds.center()
    }
}

impl Joined {
    fn new<'a>(
        gl: &Context,
        mut shapes: impl Iterator<Item = Result<Cow<'a, Geometry>>>,
    ) -> Result<Self> {
        let mut joined = shapes.next().transpose()?.unwrap_or_default();
        let mut starts = vec![0, joined.indices.len() as u32];
        for shape in shapes {
            let (joined, shape) = (joined.to_mut(), shape?);
            let first = joined.positions.len() as u32;
            joined.indices.extend(shape.indices.iter().map(|index| index.saturating_add(first)));
            joined.positions.extend_from_slice(&shape.positions);
            joined.normals.extend_from_slice(&shape.normals);
            joined.tangents.extend_from_slice(&shape.tangents);
            joined.colors.extend_from_slice(&shape.colors);
            joined.uvs.extend_from_slice(&shape.uvs);
            starts.push(joined.indices.len() as u32);
        }
        Ok(Self { mesh: Mesh::from_geometry(gl, &joined)?, starts })
    }

    /// Draws a run of members.
    pub fn render(&self, shader: &Shader, members: Range<usize>) -> Result<()> {
        let range = Some(self.starts[members.start]..self.starts[members.end]);
        self.mesh.render_with(shader, DrawOptions { range, ..Default::default() })
    }
}
