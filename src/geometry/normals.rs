//! Vertex normals as the angle-weighted mean of the faces around each vertex.

use std::f32::consts::PI;

use glam::{Mat3A, Vec3, Vec3A, Vec3Swizzles};

use super::data::Geometry;
use super::fan::Fan;
use super::math::{acos, unit};
use super::parallel;
use super::topology::Welder;
use crate::error::{Result, fail};

impl Geometry {
    /// Replaces the normals with ones that are smooth across edges that bend by up to
    /// `crease_angle` radians, and sharp across the others: 0 gives facets, π no creases at all.
    ///
    /// Vertices on creases are split, and tangents are dropped.
    #[doc(alias = "computeVertexNormals")]
    pub fn generate_normals(&mut self, crease_angle: f32) -> Result<()> {
        if crease_angle.is_nan() {
            fail!(Mesh, "The crease angle is NaN; give radians from 0 to π");
        }
        self.make_triangle_list("generate normals")?;
        self.tangents.clear();
        self.set_normals(generate(&self.positions, &self.indices, crease_angle, &[], 1));
        Ok(())
    }

    /// Takes normals that were generated from this geometry's own indices.
    pub(crate) fn set_normals(&mut self, smoothed: Smoothed) {
        self.normals.clear();
        if !smoothed.welded.is_empty() {
            let mut corners = self.indices.clone();
            smoothed.replace_vertices(&mut corners);
            let normal =
                |index: Option<u32>| index.map_or(Vec3::Y, |it| smoothed.normals[it as usize]);
            self.normals = self.split_vertices(corners).into_iter().map(normal).collect();
            return;
        }
        // With no seams, each further normal belongs to one copy of one vertex.
        let count = self.positions.len();
        let mut sources = vec![0; smoothed.normals.len() - count];
        for (corner, normal) in smoothed.creased {
            let vertex = std::mem::replace(&mut self.indices[corner as usize], normal);
            sources[normal as usize - count] = vertex as usize;
        }
        self.copy_vertices(&sources);
        self.normals = smoothed.normals;
    }
}

/// The normals of a surface.
pub(crate) struct Smoothed {
    /// One for each position, and then those for the other sides of creases.
    pub normals: Vec<Vec3>,
    /// The corners that have one of the further normals, each with its index.
    creased: Vec<(u32, u32)>,
    /// For each vertex, the one whose normal it has. Empty if that is always itself.
    welded: Vec<u32>,
}

impl Smoothed {
    /// Turns the vertex of each corner into the index of its normal.
    pub fn replace_vertices(&self, corners: &mut [u32]) {
        if !self.welded.is_empty() {
            for vertex in &mut *corners {
                *vertex = self.welded[*vertex as usize];
            }
        }
        for &(corner, normal) in &self.creased {
            corners[corner as usize] = normal;
        }
    }
}

/// Makes normals for a triangle list. A triangle that has an entry in `groups` is smooth with the
/// others of that group, whatever the angle.
pub(crate) fn generate(
    positions: &[Vec3],
    corners: &[u32],
    crease_angle: f32,
    groups: &[Option<u32>],
    threads: usize,
) -> Smoothed {
    // Smoothing groups say all that there is to say, and reach only as far as vertices are shared.
    let welded = if groups.is_empty() { close_seams(positions, corners) } else { None };
    match welded {
        Some(welded) => {
            let corners: Vec<_> = corners.iter().map(|&vertex| welded[vertex as usize]).collect();
            Smoothed { welded, ..smooth(positions, &corners, crease_angle, groups, threads) }
        }
        None => smooth(positions, corners, crease_angle, groups, threads),
    }
}

/// For each vertex, the first at the same position, if any two meet on an open edge. Patches, tiles
/// and converted STL files repeat their positions there.
fn close_seams(positions: &[Vec3], corners: &[u32]) -> Option<Vec<u32>> {
    // Inside a surface, each neighbour of a vertex comes twice and cancels out.
    let mut is_open = vec![0; positions.len()];
    for &[a, b, c] in corners.as_chunks().0 {
        is_open[a as usize] ^= b ^ c;
        is_open[b as usize] ^= a ^ c;
        is_open[c as usize] ^= a ^ b;
    }
    let mut welder = Welder::default();
    let mut has_seam = false;
    // Each flag is overwritten by its vertex's result, which saves an allocation.
    let mut welded = is_open;
    for (vertex, entry) in (0..).zip(&mut welded) {
        let is_open = *entry != 0;
        *entry = if is_open { welder.weld(positions[vertex as usize], vertex) } else { vertex };
        has_seam |= *entry != vertex;
    }
    has_seam.then_some(welded)
}

fn smooth(
    positions: &[Vec3],
    corners: &[u32],
    crease_angle: f32,
    groups: &[Option<u32>],
    threads: usize,
) -> Smoothed {
    // The slack keeps coplanar triangles together at an angle of zero.
    let cosine = |share: f32| (share * crease_angle.clamp(0.0, PI)).cos() - 1e-6;
    let surface = Surface { positions, triangles: corners.as_chunks().0, groups };
    let mut normals = bytemuck::zeroed_vec(positions.len());
    let mut is_creased = vec![false; positions.len()];

    // Each thread owns a range of vertices, so the sums do not depend on how many threads there are.
    let share = positions.len().div_ceil(threads).max(1);
    let ranges =
        (0..).step_by(share).zip(normals.chunks_mut(share)).zip(is_creased.chunks_mut(share));
    parallel::for_each(threads, ranges, |((first, normals), is_creased)| {
        surface.average(first, normals);
        surface.find_creases(first, normals, cosine(0.5), is_creased);
    });

    let mut smoothed = Smoothed { normals, creased: Vec::new(), welded: Vec::new() };
    if !is_creased.contains(&true) {
        return smoothed;
    }
    // Each key is a vertex and one of its corners, so sorting gathers the corners of each vertex.
    let mut keys: Vec<u64> = (corners.iter().zip(0..))
        .filter(|&(&vertex, _)| is_creased[vertex as usize])
        .map(|(&vertex, corner)| u64::from(vertex) << 32 | corner)
        .collect();
    keys.sort_unstable();
    let mut fan = Fan::default();
    for around in keys.chunk_by(|a, b| a >> 32 == b >> 32) {
        fan.clear();
        for corner in around.iter().map(|&pair| pair as u32) {
            let (index, at) = (corner as usize / 3, corner as usize % 3);
            let triangle = &surface.triangles[index];
            if let Some((normal, angles)) = surface.measure(triangle) {
                let ends = [triangle[(at + 1) % 3], triangle[(at + 2) % 3]];
                fan.add(corner, normal, angles[at], surface.group(index), ends);
            }
        }
        fan.join(cosine(1.0));
        fan.write((around[0] >> 32) as u32, &mut smoothed.normals, &mut smoothed.creased);
    }
    smoothed
}

struct Surface<'a> {
    positions: &'a [Vec3],
    triangles: &'a [[u32; 3]],
    groups: &'a [Option<u32>],
}

impl Surface<'_> {
    fn group(&self, triangle: usize) -> Option<u32> {
        self.groups.get(triangle).copied().flatten()
    }

    /// Calls `visit` with the triangle, vertex, normal and angle of each corner at the `count`
    /// vertices from `first` on, which are numbered from 0.
    #[inline(always)]
    fn visit(&self, first: usize, count: usize, mut visit: impl FnMut(usize, usize, Vec3A, f32)) {
        for (index, triangle) in self.triangles.iter().enumerate() {
            let vertices = [0, 1, 2].map(|at| (triangle[at] as usize).wrapping_sub(first));
            if vertices.iter().any(|&vertex| vertex < count)
                && let Some((normal, angles)) = self.measure(triangle)
            {
                for at in 0..3 {
                    if vertices[at] < count {
                        visit(index, vertices[at], normal, angles[at]);
                    }
                }
            }
        }
    }

    /// Weighing by angle makes a normal independent of how the faces around it were cut up.
    fn average(&self, first: usize, normals: &mut [Vec3]) {
        // Fresh pages that are read before they are written fault twice.
        normals.fill(Vec3::ZERO);
        self.visit(first, normals.len(), |_, vertex, normal, angle| {
            normals[vertex] += Vec3::from(normal * angle)
        });
        for normal in normals {
            *normal = unit((*normal).into()).map_or(Vec3::Y, Vec3::from);
        }
    }

    /// Where all triangles are within half the crease angle of their mean, no two differ by more
    /// than the whole. That settles nearly every vertex of a scan; this marks the others.
    fn find_creases(&self, first: usize, means: &[Vec3], min_cosine: f32, is_creased: &mut [bool]) {
        let mut groups = vec![None; if self.groups.is_empty() { 0 } else { means.len() }];
        self.visit(
            first,
            means.len(),
            #[inline(always)]
            |triangle, vertex, normal, _| {
                let group = self.group(triangle);
                // Within a group, only a triangle that faces away can be the back of another.
                let min_cosine = if group.is_some() { 0.1 } else { min_cosine.max(0.1) };
                let first_group = groups.get_mut(vertex).map(|first| *first.get_or_insert(group));
                let groups_differ = first_group.is_some_and(|first| first != group);
                if groups_differ || means[vertex].dot(normal.into()) < min_cosine {
                    is_creased[vertex] = true;
                }
            },
        );
    }

    /// A triangle's unit normal and the angles at its corners, unless it has no area.
    #[inline(always)]
    fn measure(&self, triangle: &[u32; 3]) -> Option<(Vec3A, [f32; 3])> {
        let point = |at: usize| Vec3A::from(self.positions[triangle[at] as usize]);
        let (ab, bc, ca) = (point(1) - point(0), point(2) - point(1), point(0) - point(2));
        // A row per axis, so that one multiplication serves all three edges.
        let edges = Mat3A::from_cols(ab, bc, ca).transpose();
        let (x, y, z) = (edges.x_axis, edges.y_axis, edges.z_axis);
        let lengths = (x * x + y * y + z * z).sqrt();
        let cosines = -(x * x.zxy() + y * y.zxy() + z * z.zxy()) / (lengths * lengths.zxy());
        // Dividing first keeps the square of a very large or small area within range.
        let normal = unit(ab.cross(bc) / (lengths.x * lengths.y))?;
        Some((normal, acos(cosines).to_array()))
    }
}
