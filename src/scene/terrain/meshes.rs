//! What is drawn: two small meshes that all terrains share, and each terrain's lists of instances.

use glam::Vec2;

use super::select::{Instance, SEAM_CELLS, Selection};
use super::tree::{SEGMENTS, Tree, has_main_diagonal};
use super::view::View;
use crate::{AttribType, Context, DrawOptions, Mesh, Primitive, Result, Shader};
use crate::{VertexFormat, VertexSemantic};

/// Enough for a camera, its reflection and four shadow cascades to stand still at no cost.
const KEPT_VIEWS: usize = 6;

/// The instances of one view, on the GPU. A list that is empty is not uploaded.
pub(super) struct Instances {
    view: Option<View>,
    patches: List,
    seams: List,
}

/// The instances of a terrain's latest views, from the oldest to the newest.
#[derive(Default)]
pub(super) struct ViewCache {
    views: Vec<Instances>,
    selection: Selection,
}

impl ViewCache {
    pub fn get(&mut self, gl: &Context, tree: &Tree, view: &View) -> Result<&Instances> {
        let known = self.views.iter().position(|it| it.view == Some(*view));
        if known.is_none() && self.views.len() < KEPT_VIEWS {
            let new = Instances { view: None, patches: List::new(gl), seams: List::new(gl) };
            self.views.insert(0, new);
        }
        // A new view takes the oldest buffers, with which the GPU has most likely finished.
        self.views[known.unwrap_or(0)..].rotate_left(1);
        let newest = self.views.len() - 1;
        let instances = &mut self.views[newest];
        if known.is_none() {
            instances.view = None;
            self.selection.choose(tree, view);
            instances.patches.set(&self.selection.patches)?;
            instances.seams.set(&self.selection.seams)?;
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

struct List {
    mesh: Mesh,
    is_empty: bool,
}

impl List {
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

/// One set serves a context.
pub(super) struct Shapes {
    patch: Mesh,
    patch_edges: Mesh,
    seam: Mesh,
}

impl Shapes {
    pub fn new(gl: &Context) -> Result<Self> {
        let mesh = |points: &[Vec2], indices: &[u32]| {
            let positions = (VertexSemantic::Position, 2, bytemuck::cast_slice(points));
            Mesh::from_attributes(gl, &[positions], Some(indices))
        };
        let (points, triangles) = patch();
        let edges = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let mut edges = Vec::from_iter(edges.map(|[a, b]| [a.min(b), a.max(b)]));
        edges.sort_unstable();
        edges.dedup();
        let mut patch_edges = mesh(&points, edges.as_flattened())?;
        patch_edges.set_primitive(Primitive::Lines);

        let posts = (0..=SEAM_CELLS).flat_map(|x| [-1.0, 1.0].map(|y| Vec2::new(x as f32, y)));
        let panels = (0..SEAM_CELLS as u32).flat_map(|x| [0, 2, 1, 1, 2, 3].map(|it| 2 * x + it));
        Ok(Self {
            patch: mesh(&points, triangles.as_flattened())?,
            patch_edges,
            seam: mesh(&Vec::from_iter(posts), &Vec::from_iter(panels))?,
        })
    }

    pub fn draw_patches(&self, instances: &Instances, shader: &Shader) -> Result<()> {
        instances.patches.draw(&self.patch, shader)
    }

    pub fn draw_edges(&self, instances: &Instances, shader: &Shader) -> Result<()> {
        instances.patches.draw(&self.patch_edges, shader)
    }

    pub fn draw_seams(&self, instances: &Instances, shader: &Shader) -> Result<()> {
        instances.seams.draw(&self.seam, shader)
    }
}

/// The points of a patch, in steps along its two legs, and its triangles.
fn patch() -> (Vec<Vec2>, Vec<[u32; 3]>) {
    let rows = (0..=SEGMENTS).flat_map(|v| (0..=SEGMENTS - v).map(move |u| (u, v)));
    let points = Vec::from_iter(rows);
    let index = |point| points.iter().position(|&it| it == point).map(|index| index as u32);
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
