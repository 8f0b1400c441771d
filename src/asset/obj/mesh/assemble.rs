//! Finishing the parts, once the whole file is read.

use bytemuck::zeroed_vec;
use glam::{DVec3, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::mesher::Mesher;
use super::part_builder::{FLAT, PartBuilder, SMOOTH};
use super::pool::Pool;
use super::preindexed::Preindexed;
use super::weld::{Vertex, Welder};
use crate::asset::model::Part;
use crate::error::Result;
use crate::geometry::{Geometry, Primitive, normals, parallel};

/// How many vertices one thread fills in at a time.
const BATCH: usize = 1 << 15;
/// How many small parts one thread makes at a time.
const PARTS_PER_JOB: usize = 16;

impl Mesher {
    /// Settles what depends on the whole file, and returns the origin.
    pub fn settle(&mut self) -> Result<DVec3> {
        if self.corners == 0 {
            self.add_point_cloud()?;
        }
        if self.builders.list.iter().all(|builder| builder.indices.is_empty()) {
            return Err(self.report.error(self.lines, "nothing in this file has finite positions"));
        }
        if self.preindexed.is_some() && !Preindexed::covers(&self.builders.list[0], &self.pool) {
            self.leave_preindexed();
        }
        self.welder = Welder::default();
        if let Some(guess) = self.pool.normalize_colors() {
            self.report.warn(0, guess);
        }
        if self.preindexed.is_some() {
            let [count, ..] = self.pool.counts();
            return Ok(self.pool.positions.recenter(1..=count));
        }
        let vertices = self.builders.list.iter().flat_map(|builder| &builder.vertices);
        Ok(self.pool.positions.recenter(vertices.map(|vertex| vertex.key[0])))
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
        let (_, cloud) = self.builders.current(Primitive::Points);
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
        let Some(preindexed) = self.preindexed else {
            let smooth = self.smooth_normals(crease_angle, threads);
            return self.gather(&smooth, threads);
        };
        let geometry = preindexed.take_geometry(&mut self.pool);
        let builder = &mut self.builders.list[0];
        let mut groups = Vec::new();
        if geometry.normals.is_empty() {
            add_groups(builder, 0, &mut groups);
        }
        let mut part = part(builder, geometry);
        let Geometry { positions, indices, normals, .. } = &part.geometry;
        if normals.is_empty() {
            let normals = normals::generate(positions, indices, crease_angle, &groups, threads);
            part.geometry.set_normals(normals);
        }
        vec![part]
    }

    /// Makes the normals that triangles lack. Parts that share positions are smooth together.
    fn smooth_normals(&mut self, crease_angle: f32, threads: usize) -> Vec<Vec3> {
        let mut builders: Vec<_> = (self.builders.list.iter_mut())
            .filter(|builder| builder.primitive == Primitive::Triangles)
            .filter(|builder| builder.vertices.iter().any(|vertex| vertex.key[2] == 0))
            .collect();
        if builders.is_empty() {
            return Vec::new();
        }
        let mut corners =
            Vec::with_capacity(builders.iter().map(|builder| builder.indices.len()).sum());
        let mut groups = Vec::new();
        for builder in &builders {
            add_groups(builder, corners.len(), &mut groups);
            corners.extend(
                builder.indices.iter().map(|&index| builder.vertices[index as usize].key[0]),
            );
        }
        let smooth =
            normals::generate(&self.pool.positions, &corners, crease_angle, &groups, threads);
        smooth.replace_vertices(&mut corners);

        let mut corners = &corners[..];
        for builder in &mut builders {
            let own;
            (own, corners) = corners.split_at(builder.indices.len());
            assign_normals(builder, own);
        }
        smooth.normals
    }

    /// Makes a part of each builder. Threads share out the small ones, and then each large one.
    fn gather(&mut self, smooth: &[Vec3], threads: usize) -> Vec<Part> {
        let mut builders = std::mem::take(&mut self.builders.list);
        let mut parts = vec![None; builders.len()];
        let (pool, normals) = (&self.pool, [&self.pool.normals[..], &self.flat_normals, smooth]);
        let shares = builders.chunks_mut(PARTS_PER_JOB).zip(parts.chunks_mut(PARTS_PER_JOB));
        parallel::for_each(threads, shares, |(builders, parts)| {
            for (builder, part) in builders.iter_mut().zip(parts) {
                *part =
                    (builder.vertices.len() <= BATCH).then(|| finish(builder, pool, normals, 1));
            }
        });
        let rest = |(part, builder): (Option<Part>, _)| {
            part.unwrap_or_else(|| finish(builder, pool, normals, threads))
        };
        parts.into_iter().zip(&mut builders).map(rest).collect()
    }
}

/// Copies a builder's attributes out of the pool. `normals` are the file's, the flat and the smooth.
fn finish(builder: &mut PartBuilder, pool: &Pool, normals: [&[Vec3]; 3], threads: usize) -> Part {
    // Freed on return, so that the next part can have the memory.
    let vertices = std::mem::take(&mut builder.vertices);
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
    part(builder, geometry)
}

/// Joins a builder's names and indices with the attributes in `geometry`.
fn part(builder: &mut PartBuilder, geometry: Geometry) -> Part {
    let mut indices = std::mem::take(&mut builder.indices);
    indices.shrink_to_fit();
    let name = if builder.object.is_empty() { &builder.group } else { &builder.object };
    Part {
        name: name.to_string(),
        group: builder.group.to_string(),
        material: builder.material,
        geometry: Geometry { primitive: builder.primitive, indices, ..geometry },
        ..Part::default()
    }
}

/// Notes the smoothing group of each triangle of a builder whose corners are numbered from `first`.
fn add_groups(builder: &PartBuilder, first: usize, groups: &mut Vec<Option<u32>>) {
    let mut current = None;
    for &(start, group) in &builder.smoothing {
        groups.resize((first + start) / 3, current.replace(group));
    }
    if current.is_some() {
        groups.resize((first + builder.indices.len()) / 3, current);
    }
}

/// Gives vertices with no normal the one of their corners, splitting those that lie on a crease.
fn assign_normals(builder: &mut PartBuilder, normals: &[u32]) {
    let mut copies = FxHashMap::default();
    for (index, &normal) in builder.indices.iter_mut().zip(normals) {
        let key = &mut builder.vertices[*index as usize].key;
        if key[2] == 0 {
            key[2] = SMOOTH + normal;
        } else if key[2] >= SMOOTH && key[2] != SMOOTH + normal {
            let copy = Vertex::new([key[0], key[1], SMOOTH + normal]);
            *index = *copies.entry((*index, normal)).or_insert_with(|| {
                builder.vertices.push(copy);
                builder.vertices.len() as u32 - 1
            });
        }
    }
}

fn fill<T>(values: Option<&mut [T]>, vertices: &[Vertex], value: impl Fn([u32; 3]) -> T) {
    for (slot, vertex) in values.unwrap_or_default().iter_mut().zip(vertices) {
        *slot = value(vertex.key);
    }
}
