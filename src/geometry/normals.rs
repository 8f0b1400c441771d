//! Angle-weighted vertex normals, with creases.
//!
//! A vertex's normal is the mean of its triangles' normals, each weighted by its angle at the
//! vertex. That makes the result independent of how the faces were triangulated.
//!
//! Most vertices of a large model are smooth, so this works in three passes. The first averages
//! all the triangles at each vertex. The second marks the vertices that may lie on a crease. The
//! third, which is slower, gives each of those one normal for each side of its creases.

use std::f32::consts::PI;

use glam::{Mat3A, Vec3, Vec3A, Vec3Swizzles};

use super::data::Geometry;
use super::math::{acos, try_normalize};
use super::parallel;
use super::vertex_fan::{CornerNormal, IncidentFace, VertexFan};
use super::weld::Welder;
use crate::error::{Result, fail};

/// Subtracted from cosines, so that coplanar triangles stay smooth at a crease angle of zero.
const COSINE_TOLERANCE: f32 = 1e-6;

/// A triangle whose cosine with the mean normal is lower than this may be the back of a two-sided
/// surface, so its vertex is examined whatever the crease angle or the smoothing group.
const MIN_FRONT_COSINE: f32 = 0.1;

impl Geometry {
    /// Replaces the normals with generated ones. They are smooth across edges that bend by up to
    /// `crease_angle` radians and sharp across the others, so 0 gives flat shading and π gives no
    /// creases at all.
    ///
    /// Vertices on creases are split, the tangents are dropped, and the geometry becomes an indexed
    /// list of triangles. Fails for points, lines or an [invalid](Geometry#validity) geometry, or
    /// if the angle is NaN.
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

    /// Takes normals that were generated from this geometry's own indices, and splits the vertices
    /// that have more than one.
    pub(crate) fn set_normals(&mut self, generated: GeneratedNormals) {
        self.normals.clear();
        if generated.welded.is_empty() {
            self.set_unwelded_normals(generated);
            return;
        }
        let mut normal_indices = self.indices.clone();
        generated.replace_vertices(&mut normal_indices);
        let split = self.split_vertices(|corner| Some(normal_indices[corner]));
        // A vertex that no triangle uses still needs a unit normal.
        let normal = |key: Option<u32>| key.map_or(Vec3::Y, |it| generated.normals[it as usize]);
        self.normals = split.keys.into_iter().map(normal).collect();
    }

    /// With no seams, each extra normal belongs to exactly one copy of one vertex. So the copy can
    /// take the normal's index, and no hash map is needed.
    fn set_unwelded_normals(&mut self, generated: GeneratedNormals) {
        let vertex_count = self.positions.len();
        let mut originals = vec![0; generated.normals.len() - vertex_count];
        for CornerNormal { corner, normal } in generated.creased_corners {
            let vertex = &mut self.indices[corner as usize];
            originals[normal as usize - vertex_count] = *vertex as usize;
            *vertex = normal;
        }
        self.copy_vertices(&originals);
        self.normals = generated.normals;
    }
}

/// The normals of a surface, before its vertices are split.
pub(crate) struct GeneratedNormals {
    /// One for each position, and then extra ones for the other sides of creases.
    pub normals: Vec<Vec3>,
    /// The corners that have one of the extra normals.
    creased_corners: Vec<CornerNormal>,
    /// For each vertex, the one that it was welded to. It is empty if there were no seams.
    welded: Vec<u32>,
}

impl GeneratedNormals {
    /// Replaces the vertex of each corner with the index of its normal.
    pub fn replace_vertices(&self, corners: &mut [u32]) {
        if !self.welded.is_empty() {
            for vertex in &mut *corners {
                *vertex = self.welded[*vertex as usize];
            }
        }
        for &CornerNormal { corner, normal } in &self.creased_corners {
            corners[corner as usize] = normal;
        }
    }
}

/// Generates normals for a triangle list. `groups` is empty, or holds each triangle's smoothing
/// group. A triangle that has a group is smooth with the others of that group, whatever the angle.
pub(crate) fn generate(
    positions: &[Vec3],
    indices: &[u32],
    crease_angle: f32,
    groups: &[Option<u32>],
    threads: usize,
) -> GeneratedNormals {
    // A smoothing group reaches only as far as vertices are shared, so then seams stay open.
    let welded = if groups.is_empty() { weld_seams(positions, indices) } else { None };
    let Some(welded) = welded else {
        return Surface::new(positions, indices, groups).normals(crease_angle, threads);
    };
    let indices: Vec<_> = indices.iter().map(|&vertex| welded[vertex as usize]).collect();
    let generated = Surface::new(positions, &indices, groups).normals(crease_angle, threads);
    GeneratedNormals { welded, ..generated }
}

/// Welds the vertices on boundary edges, which is where patches, tiles and converted STL files
/// repeat their positions. Returns what each vertex is welded to, or `None` if no two meet.
fn weld_seams(positions: &[Vec3], indices: &[u32]) -> Option<Vec<u32>> {
    // Inside a surface, each neighbour of a vertex is in two of its triangles. So the XOR of all
    // its neighbours is zero, unless the vertex is on a boundary.
    let mut neighbours_xor = vec![0; positions.len()];
    for &[a, b, c] in indices.as_chunks().0 {
        neighbours_xor[a as usize] ^= b ^ c;
        neighbours_xor[b as usize] ^= a ^ c;
        neighbours_xor[c as usize] ^= a ^ b;
    }
    let mut welder = Welder::default();
    let mut has_seam = false;
    // Each entry is overwritten by its vertex's result, which saves an allocation.
    let mut welded = neighbours_xor;
    for (vertex, entry) in (0..).zip(&mut welded) {
        let is_boundary = *entry != 0;
        *entry = if is_boundary { welder.weld(positions[vertex as usize], vertex) } else { vertex };
        has_seam |= *entry != vertex;
    }
    has_seam.then_some(welded)
}

struct Surface<'a> {
    positions: &'a [Vec3],
    triangles: &'a [[u32; 3]],
    groups: &'a [Option<u32>],
}

/// One corner of a triangle that has an area.
struct Corner {
    triangle: usize,
    /// Its vertex, counted from the start of the range that is being visited.
    vertex: usize,
    face_normal: Vec3A,
    angle: f32,
}

impl<'a> Surface<'a> {
    fn new(positions: &'a [Vec3], indices: &'a [u32], groups: &'a [Option<u32>]) -> Self {
        Self { positions, triangles: indices.as_chunks().0, groups }
    }

    fn normals(&self, crease_angle: f32, threads: usize) -> GeneratedNormals {
        let crease_angle = crease_angle.clamp(0.0, PI);
        let min_cosine = crease_angle.cos() - COSINE_TOLERANCE;
        let half_angle_cosine = (crease_angle / 2.0).cos() - COSINE_TOLERANCE;
        let vertex_count = self.positions.len();
        let mut normals = bytemuck::zeroed_vec(vertex_count);
        let mut may_crease = vec![false; vertex_count];

        // Each thread owns a range of vertices, so the sums do not depend on the number of threads.
        let range_len = vertex_count.div_ceil(threads).max(1);
        let ranges = normals.chunks_mut(range_len).zip(may_crease.chunks_mut(range_len));
        parallel::for_each(threads, ranges.enumerate(), |(range, (normals, may_crease))| {
            let first = range * range_len;
            self.average(first, normals);
            self.mark_possible_creases(first, normals, half_angle_cosine, may_crease);
        });

        let mut creased_corners = Vec::new();
        if may_crease.contains(&true) {
            self.split_at_creases(&may_crease, min_cosine, &mut normals, &mut creased_corners);
        }
        GeneratedNormals { normals, creased_corners, welded: Vec::new() }
    }

    /// The first pass: the mean normals of the vertices from `first` on.
    fn average(&self, first: usize, normals: &mut [Vec3]) {
        // They are zero already, but a fresh page that is read before it is written faults twice.
        normals.fill(Vec3::ZERO);
        self.for_each_corner(first, normals.len(), |corner| {
            normals[corner.vertex] += Vec3::from(corner.face_normal * corner.angle);
        });
        for normal in normals {
            *normal = try_normalize((*normal).into()).map_or(Vec3::Y, Vec3::from);
        }
    }

    /// The second pass. If all the triangles at a vertex are within half the crease angle of their
    /// mean, no two differ by more than the whole angle. This marks the other vertices, and those
    /// where smoothing groups meet.
    fn mark_possible_creases(
        &self,
        first: usize,
        means: &[Vec3],
        half_angle_cosine: f32,
        may_crease: &mut [bool],
    ) {
        let ungrouped_cosine = half_angle_cosine.max(MIN_FRONT_COSINE);
        // The group of each vertex's first triangle.
        let mut first_groups = vec![None; if self.groups.is_empty() { 0 } else { means.len() }];
        self.for_each_corner(
            first,
            means.len(),
            #[inline(always)]
            |Corner { triangle, vertex, face_normal, .. }| {
                let group = self.group(triangle);
                let groups_differ = match first_groups.get_mut(vertex) {
                    Some(first_group) => *first_group.get_or_insert(group) != group,
                    None => false,
                };
                let min_cosine = if group.is_some() { MIN_FRONT_COSINE } else { ungrouped_cosine };
                if groups_differ || means[vertex].dot(face_normal.into()) < min_cosine {
                    may_crease[vertex] = true;
                }
            },
        );
    }

    /// The third pass: replaces the normal of each marked vertex, and appends its extra ones.
    fn split_at_creases(
        &self,
        may_crease: &[bool],
        min_cosine: f32,
        normals: &mut Vec<Vec3>,
        creased_corners: &mut Vec<CornerNormal>,
    ) {
        // A key has a vertex in its high half and one of its corners in its low half, so sorting
        // gathers the corners of each vertex.
        let vertex_of = |key: u64| (key >> 32) as u32;
        let mut keys = Vec::new();
        for (corner, &vertex) in self.triangles.as_flattened().iter().enumerate() {
            if may_crease[vertex as usize] {
                keys.push(u64::from(vertex) << 32 | corner as u64);
            }
        }
        keys.sort_unstable();

        let mut fan = VertexFan::default();
        for keys in keys.chunk_by(|&a, &b| vertex_of(a) == vertex_of(b)) {
            fan.clear();
            for &key in keys {
                if let Some(face) = self.incident_face(key as u32) {
                    fan.add(face);
                }
            }
            fan.join_smooth_faces(min_cosine);
            fan.write_normals(vertex_of(keys[0]), normals, creased_corners);
        }
    }

    /// The triangle that `corner` belongs to, unless it has no area.
    fn incident_face(&self, corner: u32) -> Option<IncidentFace> {
        let (triangle, i) = (corner as usize / 3, corner as usize % 3);
        let vertices = &self.triangles[triangle];
        let (normal, angles) = self.normal_and_angles(vertices)?;
        Some(IncidentFace {
            corner,
            normal,
            angle: angles[i],
            group: self.group(triangle),
            next_vertex: vertices[(i + 1) % 3],
            previous_vertex: vertices[(i + 2) % 3],
        })
    }

    fn group(&self, triangle: usize) -> Option<u32> {
        self.groups.get(triangle).copied().flatten()
    }

    /// Calls `visit` with each corner at the `count` vertices from `first` on.
    #[inline(always)]
    fn for_each_corner(&self, first: usize, count: usize, mut visit: impl FnMut(Corner)) {
        for (triangle, vertices) in self.triangles.iter().enumerate() {
            // A vertex before the range wraps around, so one comparison tests both ends.
            let in_range = [0, 1, 2].map(|i| (vertices[i] as usize).wrapping_sub(first));
            if in_range.iter().any(|&vertex| vertex < count)
                && let Some((face_normal, angles)) = self.normal_and_angles(vertices)
            {
                for i in 0..3 {
                    if in_range[i] < count {
                        visit(Corner {
                            triangle,
                            vertex: in_range[i],
                            face_normal,
                            angle: angles[i],
                        });
                    }
                }
            }
        }
    }

    /// A triangle's unit normal and the angles at its corners, unless it has no area.
    #[inline(always)]
    fn normal_and_angles(&self, vertices: &[u32; 3]) -> Option<(Vec3A, [f32; 3])> {
        let point = |i: usize| Vec3A::from(self.positions[vertices[i] as usize]);
        let (ab, bc, ca) = (point(1) - point(0), point(2) - point(1), point(0) - point(2));
        // Transposed, each vector holds one axis of all three edges, so SIMD handles them at once.
        let edges = Mat3A::from_cols(ab, bc, ca).transpose();
        let (x, y, z) = (edges.x_axis, edges.y_axis, edges.z_axis);
        let lengths = (x * x + y * y + z * z).sqrt();
        // `zxy` pairs each edge with the one before it.
        let cosines = -(x * x.zxy() + y * y.zxy() + z * z.zxy()) / (lengths * lengths.zxy());
        // Dividing first keeps the square of a very large or small area within range.
        let normal = try_normalize(ab.cross(bc) / (lengths.x * lengths.y))?;
        Some((normal, acos(cosines).to_array()))
    }
}
