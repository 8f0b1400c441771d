//! Finishing the parts, once the whole file is read.

use std::mem;

use bytemuck::zeroed_vec;
use glam::{DVec3, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::mesher::Mesher;
use super::part_builder::{FLAT, PartBuilder, SMOOTH};
use super::pool::Pool;
use super::preindexed::Preindexed;
use super::weld::{Key, Vertex, Welder};
use crate::asset::model::Part;
use crate::error::Result;
use crate::geometry::{Geometry, Primitive, normals, parallel};

/// How many vertices one thread fills in at a time.
const VERTICES_PER_TASK: usize = 1 << 15;
/// How many small parts one thread makes at a time.
const PARTS_PER_TASK: usize = 16;

impl Mesher {
    /// Makes the decisions that depend on the whole file, and returns the origin.
    pub fn finish_reading(&mut self) -> Result<DVec3> {
        if self.corner_count == 0 {
            self.add_point_cloud()?;
        }
        if self.builders.list.iter().all(|builder| builder.indices.is_empty()) {
            return Err(self.report.error(self.lines, "nothing in this file has finite positions"));
        }
        if self.preindexed.is_some() && !Preindexed::covers(&self.builders.list[0], &self.pool) {
            self.leave_preindexed();
        }
        // This frees its memory before the parts are allocated.
        self.welder = Welder::default();
        if let Some(warning) = self.pool.normalize_colors() {
            self.report.warn(0, warning);
        }
        if self.preindexed.is_some() {
            let [count, ..] = self.pool.counts();
            return Ok(self.pool.positions.recenter(1..=count));
        }
        let vertices = self.builders.list.iter().flat_map(|builder| &builder.vertices);
        Ok(self.pool.positions.recenter(vertices.map(|vertex| vertex.key.position)))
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
        // Uvs and normals belong to the points only if there is one for each.
        let paired = |index: u32, count: u32| if count == positions { index } else { 0 };
        cloud.vertices = (1..=positions)
            .filter(|&index| self.pool.positions[index as usize].is_finite())
            .map(|position| Key {
                position,
                uv: paired(position, uvs),
                normal: paired(position, normals),
            })
            .map(Vertex::new)
            .collect();
        cloud.indices = (0..cloud.vertices.len() as u32).collect();
        Ok(())
    }

    /// Makes the finished parts.
    pub fn assemble(&mut self, crease_angle: f32, threads: usize) -> Vec<Part> {
        if let Some(preindexed) = self.preindexed {
            return vec![self.assemble_preindexed(preindexed, crease_angle, threads)];
        }
        let smooth_normals = self.generate_smooth_normals(crease_angle, threads);
        let attributes =
            Attributes { pool: &self.pool, flat_normals: &self.flat_normals, smooth_normals };
        attributes.make_parts(mem::take(&mut self.builders.list), threads)
    }

    fn assemble_preindexed(&mut self, form: Preindexed, crease_angle: f32, threads: usize) -> Part {
        let geometry = form.take_geometry(&mut self.pool);
        let builder = &mut self.builders.list[0];
        if !geometry.normals.is_empty() {
            return make_part(builder, geometry);
        }
        let mut groups = Vec::new();
        add_smoothing_groups(builder, 0, &mut groups);
        let mut part = make_part(builder, geometry);
        let Geometry { positions, indices, .. } = &part.geometry;
        let generated = normals::generate(positions, indices, crease_angle, &groups, threads);
        part.geometry.set_normals(generated);
        part
    }

    /// Generates the normals that triangles lack, and points the vertices at them. All parts are
    /// handled as one mesh, so that there is no seam where they share positions.
    fn generate_smooth_normals(&mut self, crease_angle: f32, threads: usize) -> Vec<Vec3> {
        let lacks_normals = |builder: &&mut PartBuilder| {
            builder.primitive == Primitive::Triangles
                && builder.vertices.iter().any(|vertex| vertex.key.normal == 0)
        };
        let builders: Vec<_> = self.builders.list.iter_mut().filter(lacks_normals).collect();
        if builders.is_empty() {
            return Vec::new();
        }
        let corner_count = builders.iter().map(|builder| builder.indices.len()).sum();
        let mut corners = Vec::with_capacity(corner_count);
        let mut groups = Vec::new();
        for builder in &builders {
            add_smoothing_groups(builder, corners.len(), &mut groups);
            let position_of = |&index: &u32| builder.vertices[index as usize].key.position;
            corners.extend(builder.indices.iter().map(position_of));
        }
        let smooth =
            normals::generate(&self.pool.positions, &corners, crease_angle, &groups, threads);
        // Each corner now gets the index of its normal in place of that of its position.
        smooth.replace_vertices(&mut corners);

        let mut normal_indices = &corners[..];
        for builder in builders {
            let (own, rest) = normal_indices.split_at(builder.indices.len());
            assign_normals(builder, own);
            normal_indices = rest;
        }
        smooth.normals
    }
}

/// Everything that a vertex's key can refer to.
struct Attributes<'a> {
    pool: &'a Pool,
    flat_normals: &'a [Vec3],
    smooth_normals: Vec<Vec3>,
}

impl Attributes<'_> {
    /// Each small part is made by one thread. Then each large part is made by all threads together.
    fn make_parts(&self, mut builders: Vec<PartBuilder>, threads: usize) -> Vec<Part> {
        let mut small_parts = vec![None; builders.len()];
        let tasks = builders.chunks_mut(PARTS_PER_TASK).zip(small_parts.chunks_mut(PARTS_PER_TASK));
        parallel::for_each(threads, tasks, |(builders, parts)| {
            for (builder, part) in builders.iter_mut().zip(parts) {
                if builder.vertices.len() <= VERTICES_PER_TASK {
                    *part = Some(self.gather(builder, 1));
                }
            }
        });
        let mut parts = Vec::with_capacity(builders.len());
        for (small_part, builder) in small_parts.into_iter().zip(&mut builders) {
            parts.push(small_part.unwrap_or_else(|| self.gather(builder, threads)));
        }
        parts
    }

    /// Makes a part by copying the attributes of a builder's vertices.
    fn gather(&self, builder: &mut PartBuilder, threads: usize) -> Part {
        let pool = self.pool;
        // These are freed on return, so that the next part can have their memory.
        let vertices = mem::take(&mut builder.vertices);
        let keys = || vertices.iter().map(|vertex| vertex.key);
        let has_normals = keys().any(|key| key.normal != 0);
        let has_uvs = pool.uvs.len() > 1 && keys().any(|key| key.uv != 0);
        let has_colors =
            !pool.colors.is_empty() && keys().any(|key| pool.color(key.position).is_some());
        let length_if = |is_present: bool| if is_present { vertices.len() } else { 0 };
        let mut geometry = Geometry {
            positions: zeroed_vec(vertices.len()),
            normals: zeroed_vec(length_if(has_normals)),
            colors: zeroed_vec(length_if(has_colors)),
            uvs: zeroed_vec(length_if(has_uvs)),
            ..Geometry::default()
        };

        // The flags of a normal's index choose among these lists.
        let normal_lists = [&pool.normals[..], self.flat_normals, &self.smooth_normals];
        let normal_of = |Key { normal: index, .. }| {
            let normal = normal_lists[(index / FLAT) as usize][(index % FLAT) as usize];
            // Only points and lines can still lack a normal.
            if normal == Vec3::ZERO { Vec3::Y } else { normal }
        };
        let mut positions = geometry.positions.chunks_mut(VERTICES_PER_TASK);
        let mut uvs = geometry.uvs.chunks_mut(VERTICES_PER_TASK);
        let mut colors = geometry.colors.chunks_mut(VERTICES_PER_TASK);
        let mut normals = geometry.normals.chunks_mut(VERTICES_PER_TASK);
        let tasks = vertices.chunks(VERTICES_PER_TASK).map(|vertices| {
            (vertices, positions.next(), uvs.next(), colors.next(), normals.next())
        });
        parallel::for_each(threads, tasks, |(vertices, positions, uvs, colors, normals)| {
            fill(positions, vertices, |key| pool.positions[key.position as usize]);
            fill(uvs, vertices, |key| pool.uvs[key.uv as usize]);
            fill(colors, vertices, |key| pool.color(key.position).unwrap_or(Vec4::ONE));
            fill(normals, vertices, normal_of);
        });
        make_part(builder, geometry)
    }
}

/// Fills in one attribute of some vertices, unless the part lacks it.
fn fill<T>(values: Option<&mut [T]>, vertices: &[Vertex], value_of: impl Fn(Key) -> T) {
    for (value, vertex) in values.unwrap_or_default().iter_mut().zip(vertices) {
        *value = value_of(vertex.key);
    }
}

/// Joins a builder's names and indices with the attributes in `geometry`.
fn make_part(builder: &mut PartBuilder, geometry: Geometry) -> Part {
    let mut indices = mem::take(&mut builder.indices);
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

/// Extends `groups`, which has an entry for each triangle, with the smoothing groups of a builder
/// whose corners are numbered from `first_corner`. A triangle before any `s` statement has `None`.
fn add_smoothing_groups(builder: &PartBuilder, first_corner: usize, groups: &mut Vec<Option<u32>>) {
    let mut current = None;
    for run in &builder.smoothing_runs {
        groups.resize((first_corner + run.start) / 3, current);
        current = Some(run.group);
    }
    if current.is_some() {
        groups.resize((first_corner + builder.indices.len()) / 3, current);
    }
}

/// Gives each vertex that has no normal the one that was generated for its corners. A vertex on a
/// crease, whose corners have different normals, is split.
fn assign_normals(builder: &mut PartBuilder, corner_normals: &[u32]) {
    let mut copies = FxHashMap::default();
    for (index, &generated) in builder.indices.iter_mut().zip(corner_normals) {
        let normal = SMOOTH + generated;
        let key = &mut builder.vertices[*index as usize].key;
        if key.normal == 0 {
            key.normal = normal;
        } else if key.normal >= SMOOTH && key.normal != normal {
            let copy = Vertex::new(Key { normal, ..*key });
            *index = *copies.entry((*index, normal)).or_insert_with(|| {
                builder.vertices.push(copy);
                builder.vertices.len() as u32 - 1
            });
        }
    }
}
