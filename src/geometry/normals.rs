//! Normals from the shape of a surface.

use std::f32::consts::PI;

use glam::{Mat3A, Vec3, Vec3A, Vec3Swizzles};

use super::{Geometry, parallel};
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
        let places = self.places();
        let mut corners: Vec<u32> =
            self.indices.iter().map(|&index| places[index as usize]).collect();
        let Smoothed { normals, creased } =
            generate(&self.positions, &corners, crease_angle, &[], 1);
        for (corner, normal) in creased {
            corners[corner as usize] = normal;
        }
        self.normals.clear();
        self.tangents.clear();
        self.normals = (self.split_vertices(corners).iter())
            .map(|key| key.map_or(Vec3::Y, |key| normals[key as usize]))
            .collect();
        Ok(())
    }

    /// Takes normals that were generated from this geometry's own indices.
    pub(crate) fn set_normals(&mut self, Smoothed { normals, creased }: Smoothed) {
        let count = self.positions.len();
        let mut sources = vec![0; normals.len() - count];
        for (corner, normal) in creased {
            sources[normal as usize - count] =
                std::mem::replace(&mut self.indices[corner as usize], normal) as usize;
        }
        self.copy_vertices(&sources);
        self.normals = normals;
    }
}

/// The normals of a surface.
pub(crate) struct Smoothed {
    /// One for each position, and then those for the other sides of creases.
    pub normals: Vec<Vec3>,
    /// The corners that have one of the further normals, each with its index.
    pub creased: Vec<(u32, u32)>,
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

    let mut smoothed = Smoothed { normals, creased: Vec::new() };
    if !is_creased.contains(&true) {
        return smoothed;
    }
    let mut around: Vec<u64> = (corners.iter().zip(0..))
        .filter(|&(&vertex, _)| is_creased[vertex as usize])
        .map(|(&vertex, corner)| u64::from(vertex) << 32 | corner)
        .collect();
    around.sort_unstable();
    let mut fan = Fan::default();
    for around in around.chunk_by(|a, b| a >> 32 == b >> 32) {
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
        fan.write((around[0] >> 32) as u32, &mut smoothed);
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
                if groups.get_mut(vertex).is_some_and(|first| *first.get_or_insert(group) != group)
                    || group.is_none() && means[vertex].dot(normal.into()) < min_cosine
                {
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

/// Unlike `normalize`, this gives exactly 1 along an axis.
#[inline(always)]
fn unit(vector: Vec3A) -> Option<Vec3A> {
    let length = vector.length();
    (1e-15..f32::INFINITY).contains(&length).then(|| vector / length)
}

/// Three arc cosines to within 1e-4 (Abramowitz and Stegun, 4.4.45), far faster than `f32::acos`.
#[inline(always)]
fn acos(cosines: Vec3A) -> Vec3A {
    let x = cosines.abs().min(Vec3A::splat(1.0 - f32::EPSILON));
    let series = ((x * -0.018_729_3 + 0.074_261) * x - 0.212_114_4) * x + 1.570_728_8;
    let acute = series * (1.0 - x).sqrt();
    Vec3A::select(cosines.cmplt(Vec3A::ZERO), PI - acute, acute)
}

/// The triangles around one vertex, sorted into sets that share a normal.
#[derive(Default)]
struct Fan {
    blades: Vec<Blade>,
    /// What each blade could share with another.
    links: Vec<(Link, usize)>,
}

struct Blade {
    corner: u32,
    normal: Vec3A,
    weighted: Vec3A,
    /// An earlier blade of the same set, or this one if it is the first.
    leader: usize,
    /// The index of the set's normal, once it has one.
    slot: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Link {
    EdgeTo(u32),
    Group(u32),
}

impl Fan {
    fn clear(&mut self) {
        self.blades.clear();
        self.links.clear();
    }

    fn add(&mut self, corner: u32, normal: Vec3A, angle: f32, group: Option<u32>, ends: [u32; 2]) {
        let leader = self.blades.len();
        self.blades.push(Blade { corner, normal, weighted: normal * angle, leader, slot: 0 });
        match group {
            Some(group) => self.links.push((Link::Group(group), leader)),
            None => self.links.extend(ends.map(|end| (Link::EdgeTo(end), leader))),
        }
    }

    fn join(&mut self, min_cosine: f32) {
        self.links.sort_unstable();
        for at in 1..self.links.len() {
            let (link, blade) = self.links[at];
            // A two-sided surface has four triangles on an edge; a bound keeps the cost linear.
            for before in at.saturating_sub(3)..at {
                let (other_link, other) = self.links[before];
                if link == other_link
                    && (matches!(link, Link::Group(_))
                        || self.blades[blade].normal.dot(self.blades[other].normal) >= min_cosine)
                {
                    let (a, b) = (self.first_of_set(blade), self.first_of_set(other));
                    self.blades[a.max(b)].leader = a.min(b);
                }
            }
        }
    }

    fn first_of_set(&mut self, mut blade: usize) -> usize {
        while self.blades[blade].leader != blade {
            self.blades[blade].leader = self.blades[self.blades[blade].leader].leader;
            blade = self.blades[blade].leader;
        }
        blade
    }

    /// Stores one normal per set, the first in the vertex's own place.
    fn write(&mut self, vertex: u32, Smoothed { normals, creased }: &mut Smoothed) {
        for blade in (0..self.blades.len()).rev() {
            let Blade { leader, weighted, .. } = self.blades[blade];
            if leader != blade {
                self.blades[leader].weighted += weighted;
            }
        }
        for index in 0..self.blades.len() {
            let Blade { corner, normal, weighted, leader, .. } = self.blades[index];
            let normal = || unit(weighted).unwrap_or(normal).into();
            let slot = if leader != index {
                self.blades[leader].slot
            } else if index == 0 {
                normals[vertex as usize] = normal();
                vertex
            } else {
                normals.push(normal());
                normals.len() as u32 - 1
            };
            self.blades[index].slot = slot;
            if slot != vertex {
                creased.push((corner, slot));
            }
        }
    }
}
