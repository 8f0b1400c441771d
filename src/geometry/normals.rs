//! Normals from the shape of a surface.

use std::f32::consts::PI;

use glam::{Vec3, Vec3A};

use super::Geometry;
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
        let mut corners: Vec<u32> = self
            .indices
            .iter()
            .map(|&index| places[index as usize])
            .collect();
        let normals = generate(&self.positions, &mut corners, crease_angle, |_| None);
        self.normals.clear();
        self.tangents.clear();
        self.normals = (self.split_vertices(corners).iter())
            .map(|key| key.map_or(Vec3::Y, |key| normals[key as usize]))
            .collect();
        Ok(())
    }
}

/// Returns normals for a triangle list, and turns `corners` from indices of `positions` into
/// indices of those normals. A corner on no crease keeps its index.
///
/// Triangles with a `group` are smooth with the others of that group whatever the angle.
pub(crate) fn generate(
    positions: &[Vec3],
    corners: &mut [u32],
    crease_angle: f32,
    group: impl Fn(usize) -> Option<u32>,
) -> Vec<Vec3> {
    // The slack keeps coplanar triangles together at an angle of zero.
    let cosine = |angle: f32| angle.cos() - 1e-6;
    let crease_angle = crease_angle.clamp(0.0, PI);
    let triangles = corners.as_chunks::<3>().0;

    let mut normals = vec![Vec3::ZERO; positions.len()];
    for triangle in triangles {
        let Some((normal, angles)) = measure(positions, triangle) else {
            continue;
        };
        for (&vertex, angle) in triangle.iter().zip(angles) {
            normals[vertex as usize] += Vec3::from(normal * angle);
        }
    }
    normals
        .iter_mut()
        .for_each(|normal| *normal = normal.normalize_or(Vec3::Y));

    // Where all triangles are within half the crease angle of their mean, no two differ by more
    // than the whole. That settles nearly every vertex of a scan.
    let near = cosine(crease_angle / 2.0);
    let mut groups = vec![None; positions.len()];
    let mut creased = vec![false; positions.len()];
    for (index, triangle) in triangles.iter().enumerate() {
        let Some((normal, _)) = measure(positions, triangle) else {
            continue;
        };
        let group = group(index);
        for vertex in triangle.map(|vertex| vertex as usize) {
            creased[vertex] |= *groups[vertex].get_or_insert(group) != group
                || group.is_none() && normal.dot(normals[vertex].into()) < near;
        }
    }

    let mut around: Vec<(u32, u32)> = (corners.iter().copied().zip(0..))
        .filter(|&(vertex, _)| creased[vertex as usize])
        .collect();
    around.sort_unstable();
    let source = corners.to_vec();
    let mut fan = Fan::default();
    for around in around.chunk_by(|a, b| a.0 == b.0) {
        fan.clear();
        for &(_, corner) in around {
            let (index, at) = (corner as usize / 3, corner as usize % 3);
            let triangle = &source.as_chunks::<3>().0[index];
            let Some((normal, angles)) = measure(positions, triangle) else {
                continue;
            };
            let ends = [triangle[(at + 1) % 3], triangle[(at + 2) % 3]];
            fan.add(corner, normal, angles[at], group(index), ends);
        }
        fan.join(cosine(crease_angle));
        fan.write(around[0].0, &mut normals, corners);
    }
    normals
}

/// A triangle's unit normal and the angles at its corners, unless it has no area.
/// Weighing by angle makes a normal independent of how the faces around it were cut up.
#[inline(always)]
fn measure(positions: &[Vec3], triangle: &[u32; 3]) -> Option<(Vec3A, [f32; 3])> {
    let [a, b, c] = triangle.map(|vertex| Vec3A::from(positions[vertex as usize]));
    let [ab, bc, ca] = [b - a, c - b, a - c].map(Vec3A::normalize);
    let normal = ab.cross(bc).try_normalize()?;
    let cosines = -Vec3A::new(ca.dot(ab), ab.dot(bc), bc.dot(ca));
    Some((normal, acos(cosines).to_array()))
}

/// Three arc cosines to within 1e-4 (Abramowitz and Stegun, 4.4.45), far faster than `f32::acos`.
#[inline(always)]
fn acos(cosines: Vec3A) -> Vec3A {
    let x = cosines.abs().min(Vec3A::splat(1.0 - f32::EPSILON));
    let series = ((x * -0.018_729_3 + 0.074_261) * x - 0.212_114_4) * x + 1.570_728_8;
    let acute = series * (1.0 - x).map(f32::sqrt);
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
        self.blades.push(Blade {
            corner,
            normal,
            weighted: normal * angle,
            leader,
        });
        match group {
            Some(group) => self.links.push((Link::Group(group), leader)),
            None => self
                .links
                .extend(ends.map(|end| (Link::EdgeTo(end), leader))),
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

    /// Stores one normal per set, the first in the vertex's own place, and points corners at them.
    fn write(&mut self, vertex: u32, normals: &mut Vec<Vec3>, corners: &mut [u32]) {
        for blade in (0..self.blades.len()).rev() {
            let Blade {
                leader, weighted, ..
            } = self.blades[blade];
            if leader != blade {
                self.blades[leader].weighted += weighted;
            }
        }
        for (index, blade) in self.blades.iter().enumerate() {
            let normal = blade.weighted.normalize_or(blade.normal).into();
            corners[blade.corner as usize] = if blade.leader != index {
                corners[self.blades[blade.leader].corner as usize]
            } else if index == 0 {
                normals[vertex as usize] = normal;
                vertex
            } else {
                normals.push(normal);
                normals.len() as u32 - 1
            };
        }
    }
}
