//! Turning drafts into parts, once the whole file is read.

use bytemuck::zeroed_vec;
use glam::{DVec3, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::Part;
use super::drafts::{Draft, FLAT, SMOOTH};
use super::mesher::Mesher;
use super::pool::Pool;
use super::weld::{Vertex, Welder};
use crate::error::Result;
use crate::geometry::{Geometry, Primitive, normals, parallel};

/// How many vertices one thread fills in at a time.
const BATCH: usize = 1 << 15;
/// How many small parts one thread makes at a time.
const PARTS_PER_JOB: usize = 16;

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

    /// Makes a part of each draft. Threads share out the small ones, and then each large one.
    fn gather(&mut self, smooth: &[Vec3], threads: usize) -> Vec<Part> {
        let mut drafts = std::mem::take(&mut self.drafts.list);
        let mut parts = vec![None; drafts.len()];
        let (pool, normals) = (&self.pool, [&self.pool.normals[..], &self.flat_normals, smooth]);
        let shares = drafts.chunks_mut(PARTS_PER_JOB).zip(parts.chunks_mut(PARTS_PER_JOB));
        parallel::for_each(threads, shares, |(drafts, parts)| {
            for (draft, part) in drafts.iter_mut().zip(parts) {
                *part = (draft.vertices.len() <= BATCH).then(|| finish(draft, pool, normals, 1));
            }
        });
        let rest = |(part, draft): (Option<Part>, _)| {
            part.unwrap_or_else(|| finish(draft, pool, normals, threads))
        };
        parts.into_iter().zip(&mut drafts).map(rest).collect()
    }
}

/// Copies a draft's attributes out of the pool. `normals` are the file's, the flat and the smooth.
fn finish(draft: &mut Draft, pool: &Pool, normals: [&[Vec3]; 3], threads: usize) -> Part {
    // Freed on return, so that the next part can have the memory.
    let vertices = std::mem::take(&mut draft.vertices);
    let keys = || vertices.iter().map(|vertex| vertex.key);
    let room = |is_used: bool| if is_used { vertices.len() } else { 0 };
    let has_colors = !pool.colors.is_empty() && keys().any(|key| pool.color(key[0]).is_some());
    let mut geometry = Geometry {
        positions: zeroed_vec(room(true)),
        normals: zeroed_vec(room(keys().any(|key| key[2] != 0))),
        colors: zeroed_vec(room(has_colors)),
        uvs: zeroed_vec(room(pool.uvs.len() > 1 && keys().any(|key| key[1] != 0))),
        ..Geometry::default()
    };

    let mut positions = geometry.positions.chunks_mut(BATCH);
    let mut uvs = geometry.uvs.chunks_mut(BATCH);
    let mut colors = geometry.colors.chunks_mut(BATCH);
    let mut own_normals = geometry.normals.chunks_mut(BATCH);
    let batches = (vertices.chunks(BATCH))
        .map(|batch| (batch, positions.next(), uvs.next(), colors.next(), own_normals.next()));
    parallel::for_each(threads, batches, |(batch, positions, uvs, colors, own_normals)| {
        fill(positions, batch, |[position, ..]| pool.positions[position as usize]);
        fill(uvs, batch, |[_, uv, _]| pool.uvs[uv as usize]);
        fill(colors, batch, |[position, ..]| pool.color(position).unwrap_or(Vec4::ONE));
        fill(own_normals, batch, |[.., normal]| {
            let normal = normals[(normal / FLAT) as usize][(normal % FLAT) as usize];
            // Only points and lines can still lack one.
            if normal == Vec3::ZERO { Vec3::Y } else { normal }
        });
    });
    part(draft, geometry)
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
        ..Part::default()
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
