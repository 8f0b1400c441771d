//! What is drawn: the small meshes that all terrains share, and each terrain's instances of them.

use glam::Vec2;

use super::select::{Instance, SKIRT_CELLS, Selection};
use super::tree::{SEGMENTS, Tree, has_main_diagonal};
use super::view::View;
use crate::{AttribType, Context, DrawOptions, Mesh, Primitive, Result, Shader};
use crate::{VertexFormat, VertexSemantic};

/// How many views keep their instances. That is enough for a camera, its reflection and four shadow
/// cascades, so nothing is selected or uploaded while they stand still.
const KEPT_VIEWS: usize = 6;

/// The instances of one view, on the GPU.
pub(super) struct Instances {
    /// `None` until both buffers are uploaded.
    view: Option<View>,
    patches: InstanceBuffer,
    skirts: InstanceBuffer,
}

/// The instances of a terrain's latest views, from the oldest to the newest.
#[derive(Default)]
pub(super) struct ViewCache {
    views: Vec<Instances>,
    selection: Selection,
}

impl ViewCache {
    /// The instances for `view`, which are selected and uploaded unless they are still kept.
    pub fn get(&mut self, gl: &Context, tree: &Tree, view: &View) -> Result<&Instances> {
        let kept = self.views.iter().position(|instances| instances.view == Some(*view));
        if kept.is_none() && self.views.len() < KEPT_VIEWS {
            let (patches, skirts) = (InstanceBuffer::new(gl), InstanceBuffer::new(gl));
            self.views.insert(0, Instances { view: None, patches, skirts });
        }
        // The view moves to the end. A new one takes the oldest buffers, with which the GPU has
        // most likely finished.
        self.views[kept.unwrap_or(0)..].rotate_left(1);
        let newest = self.views.len() - 1;
        let instances = &mut self.views[newest];
        if kept.is_none() {
            instances.view = None;
            self.selection.choose(tree, view);
            instances.patches.set(&self.selection.patches)?;
            instances.skirts.set(&self.selection.skirts)?;
            instances.view = Some(*view);
        }
        Ok(instances)
    }
}

impl Instances {
    pub fn is_empty(&self) -> bool {
        self.patches.is_empty
    }
}

/// An empty list is not uploaded, so the mesh may still hold an older one.
struct InstanceBuffer {
    mesh: Mesh,
    is_empty: bool,
}

impl InstanceBuffer {
    fn new(gl: &Context) -> Self {
        let format = VertexFormat::new()
            .with_typed_attrib(VertexSemantic::Custom("a_Placement"), 4, AttribType::I16)
            .with_attrib(VertexSemantic::Custom("a_Morph"), 1);
        Self { mesh: Mesh::new(gl, format), is_empty: true }
    }

    fn set(&mut self, instances: &[Instance]) -> Result<()> {
        self.is_empty = instances.is_empty();
        if self.is_empty {
            return Ok(());
        }
        self.mesh.set_vertices(instances)?;
        self.mesh.upload()
    }

    fn draw(&self, mesh: &Mesh, shader: &Shader) -> Result<()> {
        if self.is_empty {
            return Ok(());
        }
        mesh.render_with(shader, DrawOptions { instances: Some(&self.mesh), ..Default::default() })
    }
}

/// The meshes that are instanced. All terrains of a context share them.
pub(super) struct SharedMeshes {
    patch: Mesh,
    patch_edges: Mesh,
    skirt: Mesh,
}

impl SharedMeshes {
    pub fn new(gl: &Context) -> Result<Self> {
        let mesh = |points: &[Vec2], indices: &[u32]| {
            let positions = (VertexSemantic::Position, 2, bytemuck::cast_slice(points));
            Mesh::from_attributes(gl, &[positions], Some(indices))
        };
        let (points, triangles) = patch_geometry();
        let edges = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let mut edges = Vec::from_iter(edges.map(|[a, b]| [a.min(b), a.max(b)]));
        edges.sort_unstable();
        edges.dedup();
        let mut patch_edges = mesh(&points, edges.as_flattened())?;
        patch_edges.set_primitive(Primitive::Lines);

        // A skirt is a strip of quads, with a lower and an upper vertex at each sample.
        let skirt_points: Vec<Vec2> =
            (0..=SKIRT_CELLS).flat_map(|x| [-1.0, 1.0].map(|y| Vec2::new(x as f32, y))).collect();
        let quad = |cell: u32| [0, 2, 1, 1, 2, 3].map(|corner| 2 * cell + corner);
        let skirt_indices: Vec<u32> = (0..SKIRT_CELLS as u32).flat_map(quad).collect();
        Ok(Self {
            patch: mesh(&points, triangles.as_flattened())?,
            patch_edges,
            skirt: mesh(&skirt_points, &skirt_indices)?,
        })
    }

    pub fn draw_patches(&self, instances: &Instances, shader: &Shader) -> Result<()> {
        instances.patches.draw(&self.patch, shader)
    }

    pub fn draw_edges(&self, instances: &Instances, shader: &Shader) -> Result<()> {
        instances.patches.draw(&self.patch_edges, shader)
    }

    pub fn draw_skirts(&self, instances: &Instances, shader: &Shader) -> Result<()> {
        instances.skirts.draw(&self.skirt, shader)
    }
}

/// The points of a patch, in steps along its two legs, and its triangles.
fn patch_geometry() -> (Vec<Vec2>, Vec<[u32; 3]>) {
    let rows = (0..=SEGMENTS).flat_map(|v| (0..=SEGMENTS - v).map(move |u| (u, v)));
    let points = Vec::from_iter(rows);
    let index = |point| points.iter().position(|&other| other == point).map(|index| index as u32);
    let mut triangles = Vec::new();
    for &(u, v) in &points {
        let [a, b, c, d] = [(u, v), (u + 1, v), (u + 1, v + 1), (u, v + 1)].map(index);
        let halves = match has_main_diagonal(u, v) {
            true => [[a, c, d], [a, b, c]],
            false => [[a, b, d], [b, c, d]],
        };
        // Along the long side, half of a cell is outside.
        triangles.extend(halves.into_iter().filter_map(|[a, b, c]| Some([a?, b?, c?])));
    }
    (points.iter().map(|&(u, v)| Vec2::new(u as f32, v as f32)).collect(), triangles)
}
