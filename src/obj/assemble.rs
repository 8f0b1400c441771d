//! Turning drafts into parts, once the whole file is read.

use bytemuck::zeroed_vec;
use glam::{DVec3, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::Part;
use super::drafts::{Draft, FLAT, SMOOTH};
use super::mesher::Mesher;
use super::weld::{Vertex, Welder};
use crate::error::Result;
use crate::geometry::{Geometry, Primitive, normals, parallel};

/// How many vertices one thread fills in at a time.
const BATCH: usize = 1 << 15;

impl Mesher {
    /// Settles what depends on the whole file, and gives the origin.
    pub fn settle(&mut self) -> Result<DVec3> {
        if self.corners == 0 {
            self.add_point_cloud()?;
        }
        if self.drafts.list.iter().all(|draft| draft.indices.is_empty()) {
            return Err(self.report.error(self.lines, "nothing in this file has finite positions"));
        }
        self.settle_direct();
        self.welder = Welder::default();
        self.pool.settle_colors();
        if self.direct.is_some() {
            return Ok(self.pool.settle_origin(1..=self.pool.counts()[0]));
        }
        let vertices = self.drafts.list.iter().flat_map(|draft| &draft.vertices);
        Ok(self.pool.settle_origin(vertices.map(|vertex| vertex.key[0])))
    }

    /// A file with no elements is a point cloud, if it is an OBJ file at all.
    fn add_point_cloud(&mut self) -> Result<()> {
        let [positions, uvs, normals] = self.pool.counts();
        if let Some(line) = self.unknown.first_free_form {
            let cause = "this file has only free-form curves or surfaces; export it as polygons";
            return Err(self.report.error(line, cause));
        }
        if self.unknown.count >= u64::from(positions) {
            return Err(self.not_obj());
        }
        let (_, cloud) = self.drafts.current(Primitive::Points);
        let paired = |index: u32, count: u32| if count == positions { index } else { 0 };
        cloud.vertices = (1..=positions)
            .filter(|&index| self.pool.positions[index as usize].is_finite())
            .map(|index| Vertex::new([index, paired(index, uvs), paired(index, normals)]))
            .collect();
        cloud.indices = (0..cloud.vertices.len() as u32).collect();
        Ok(())
    }

    /// The finished parts.
    pub fn assemble(&mut self, crease_angle: f32, threads: usize) -> Vec<Part> {
        let Some(geometry) = self.take_direct() else {
            let smooth = self.smooth_normals(crease_angle, threads);
            return self.gather(&smooth, threads);
        };
        let (draft, mut groups) = (&mut self.drafts.list[0], Vec::new());
        if geometry.normals.is_empty() {
            add_groups(draft, 0, &mut groups);
        }
        let mut part = part(draft, geometry);
        let Geometry { positions, indices, normals, .. } = &part.geometry;
        if normals.is_empty() {
            let normals = normals::generate(positions, indices, crease_angle, &groups, threads);
            part.geometry.set_normals(normals);
        }
        vec![part]
    }

    /// Makes the normals that triangles lack. Parts that share positions are smooth together.
    fn smooth_normals(&mut self, crease_angle: f32, threads: usize) -> Vec<Vec3> {
        let mut drafts: Vec<_> = (self.drafts.list.iter_mut())
            .filter(|draft| draft.primitive == Primitive::Triangles)
            .filter(|draft| draft.vertices.iter().any(|vertex| vertex.key[2] == 0))
            .collect();
        if drafts.is_empty() {
            return Vec::new();
        }
        let mut corners = Vec::with_capacity(drafts.iter().map(|draft| draft.indices.len()).sum());
        let mut groups = Vec::new();
        for draft in &drafts {
            add_groups(draft, corners.len(), &mut groups);
            corners
                .extend(draft.indices.iter().map(|&index| draft.vertices[index as usize].key[0]));
        }
        let smooth =
            normals::generate(&self.pool.positions, &corners, crease_angle, &groups, threads);
        smooth.replace_vertices(&mut corners);

        let mut corners = &corners[..];
        for draft in &mut drafts {
            let own;
            (own, corners) = corners.split_at(draft.indices.len());
            assign_normals(draft, own);
        }
        smooth.normals
    }

    /// Copies each part's attributes out of the pool.
    fn gather(&mut self, smooth: &[Vec3], threads: usize) -> Vec<Part> {
        let mut drafts = std::mem::take(&mut self.drafts.list);
        let mut parts: Vec<Part> = drafts.iter_mut().map(|draft| self.blank_part(draft)).collect();
        let batches = drafts.iter().zip(&mut parts).flat_map(|(draft, part)| {
            let Geometry { positions, uvs, normals, colors, .. } = &mut part.geometry;
            let (mut uvs, mut normals, mut colors) =
                (uvs.chunks_mut(BATCH), normals.chunks_mut(BATCH), colors.chunks_mut(BATCH));
            (draft.vertices.chunks(BATCH).zip(positions.chunks_mut(BATCH))).map(
                move |(vertices, positions)| {
                    (vertices, positions, uvs.next(), normals.next(), colors.next())
                },
            )
        });
        let pool = &self.pool;
        let sources = [&pool.normals[..], &self.flat_normals, smooth];
        parallel::for_each(threads, batches, |(vertices, positions, uvs, normals, colors)| {
            fill(Some(positions), vertices, |[position, ..]| pool.positions[position as usize]);
            fill(uvs, vertices, |[_, uv, _]| pool.uvs[uv as usize]);
            fill(colors, vertices, |[position, ..]| pool.color(position).unwrap_or(Vec4::ONE));
            fill(normals, vertices, |[.., normal]| {
                let normal = sources[(normal / FLAT) as usize][(normal % FLAT) as usize];
                // Only points and lines can still lack one.
                if normal == Vec3::ZERO { Vec3::Y } else { normal }
            });
        });
        parts
    }

    /// A part with room for the attributes that any of its vertices has.
    fn blank_part(&self, draft: &mut Draft) -> Part {
        let keys = || draft.vertices.iter().map(|vertex| vertex.key);
        let room = |is_used: bool| if is_used { draft.vertices.len() } else { 0 };
        let has_uvs = self.pool.uvs.len() > 1 && keys().any(|key| key[1] != 0);
        let has_colors =
            !self.pool.colors.is_empty() && keys().any(|key| self.pool.color(key[0]).is_some());
        let geometry = Geometry {
            positions: zeroed_vec(room(true)),
            normals: zeroed_vec(room(keys().any(|key| key[2] != 0))),
            colors: zeroed_vec(room(has_colors)),
            uvs: zeroed_vec(room(has_uvs)),
            ..Geometry::default()
        };
        part(draft, geometry)
    }
}

/// Joins a draft's names and indices with the attributes in `geometry`.
fn part(draft: &mut Draft, geometry: Geometry) -> Part {
    let mut indices = std::mem::take(&mut draft.indices);
    indices.shrink_to_fit();
    let name = if draft.object.is_empty() { &draft.group } else { &draft.object };
    Part {
        name: name.to_string(),
        group: draft.group.to_string(),
        material: draft.material,
        geometry: Geometry { primitive: draft.primitive, indices, ..geometry },
    }
}

/// Notes the smoothing group of each triangle of a draft whose corners are numbered from `first`.
fn add_groups(draft: &Draft, first: usize, groups: &mut Vec<Option<u32>>) {
    let mut current = None;
    for &(start, group) in &draft.smoothing {
        groups.resize((first + start) / 3, current.replace(group));
    }
    if current.is_some() {
        groups.resize((first + draft.indices.len()) / 3, current);
    }
}

/// Gives vertices with no normal the one of their corners, splitting those that lie on a crease.
fn assign_normals(draft: &mut Draft, normals: &[u32]) {
    let mut copies = FxHashMap::default();
    for (index, &normal) in draft.indices.iter_mut().zip(normals) {
        let key = &mut draft.vertices[*index as usize].key;
        if key[2] == 0 {
            key[2] = SMOOTH + normal;
        } else if key[2] >= SMOOTH && key[2] != SMOOTH + normal {
            let copy = Vertex::new([key[0], key[1], SMOOTH + normal]);
            *index = *copies.entry((*index, normal)).or_insert_with(|| {
                draft.vertices.push(copy);
                draft.vertices.len() as u32 - 1
            });
        }
    }
}

fn fill<T>(values: Option<&mut [T]>, vertices: &[Vertex], value: impl Fn([u32; 3]) -> T) {
    for (slot, vertex) in values.unwrap_or_default().iter_mut().zip(vertices) {
        *slot = value(vertex.key);
    }
}
