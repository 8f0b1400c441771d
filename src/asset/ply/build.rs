//! Making parts from a file's tables.

use std::mem;

use glam::{Vec2, Vec3};

use super::tables::{NOT_AN_INDEX, Tables};
use crate::asset::job::Job;
use crate::asset::model::Part;
use crate::asset::polygon::Triangulator;
use crate::asset::warning::Report;
use crate::asset::{colors, normals};
use crate::error::Result;
use crate::geometry::{self, Geometry, Primitive};

/// Below this many corners, one thread makes the normals faster than several.
const MANY_CORNERS: usize = 100_000;

/// Where each corner of each triangle came from, for the attributes that faces have.
#[derive(Default)]
struct Sources {
    /// For each triangle, the index of its face.
    faces: Vec<u32>,
    /// For each corner of a triangle, its index among the corners of the faces.
    corners: Vec<u32>,
}

/// Makes a mesh, or else lines, or else points. A mesh has a part for each of the `texture_count`
/// textures that it uses, whose `material` is that texture's number.
pub fn parts(
    mut tables: Tables,
    texture_count: usize,
    report: &mut Report,
    job: &Job,
) -> Result<Vec<Part>> {
    check_indices(&tables, report)?;
    repair_attributes(&mut tables, report);
    colors::make_linear(&mut tables.colors);
    colors::make_linear(&mut tables.face_colors);
    let has_broken_positions = !tables.positions.iter().all(|position| position.is_finite());
    if has_broken_positions {
        report.warn(0, "a position is not finite; whatever uses it is left out");
    }

    let has_face_attributes = !tables.face_colors.is_empty()
        || !tables.corner_uvs.is_empty()
        || !tables.face_textures.is_empty();
    let is_triangle_list = tables.face_sizes.iter().all(|&size| size == 3);
    let mut primitive = Primitive::Triangles;
    let (mut indices, sources) =
        if is_triangle_list && !has_face_attributes && !has_broken_positions {
            (mem::take(&mut tables.corners), Sources::default())
        } else {
            triangulate(&tables, report)
        };
    if indices.is_empty() {
        (primitive, indices) = lines_or_points(&tables, has_broken_positions, report)?;
    }

    let mut geometry = Geometry {
        primitive,
        positions: tables.positions.take(),
        normals: mem::take(&mut tables.normals),
        colors: mem::take(&mut tables.colors),
        uvs: mem::take(&mut tables.uvs),
        indices,
        ..Default::default()
    };
    if has_broken_positions {
        remove_broken_vertices(&mut geometry);
    }
    let material = (texture_count > 0).then_some(0);
    if primitive != Primitive::Triangles {
        for normal in geometry.normals.iter_mut().filter(|normal| **normal == Vec3::ZERO) {
            *normal = Vec3::Y;
        }
        return Ok(vec![Part { material, ..geometry.into() }]);
    }
    complete_normals(&mut geometry, report, job)?;
    if has_face_attributes {
        return Ok(split_by_face(&geometry, &tables, &sources, texture_count));
    }
    normals::match_winding(&mut geometry);
    Ok(vec![Part { material, ..geometry.into() }])
}

/// What to draw of a file that has no triangles.
fn lines_or_points(
    tables: &Tables,
    has_broken_positions: bool,
    report: &Report,
) -> Result<(Primitive, Vec<u32>)> {
    let is_finite = |vertex: &u32| tables.positions[*vertex as usize].is_finite();
    let edges = tables.edges.chunks(2).filter(|edge| edge.iter().all(is_finite));
    let mut indices: Vec<u32> = edges.flatten().copied().collect();
    if !indices.is_empty() {
        return Ok((Primitive::Lines, indices));
    }
    // Scanners write NaN for each direction in which they saw nothing.
    if has_broken_positions {
        indices = (0..tables.positions.len() as u32).filter(is_finite).collect();
    }
    if tables.positions.is_empty() || (has_broken_positions && indices.is_empty()) {
        return Err(report.error(0, "this PLY file has no vertices with finite positions"));
    }
    Ok((Primitive::Points, indices))
}

fn check_indices(tables: &Tables, report: &Report) -> Result<()> {
    let count = tables.positions.len();
    let is_outside = |&vertex: &u32| vertex as usize >= count;
    let (place, vertex) = if let Some(corner) = tables.corners.iter().position(is_outside) {
        (format!("`face` {}", face_of_corner(tables, corner)), tables.corners[corner])
    } else if let Some(end) = tables.edges.iter().position(is_outside) {
        (format!("`edge` {}", end / 2), tables.edges[end])
    } else {
        return Ok(());
    };
    let cause = match vertex {
        NOT_AN_INDEX => "an index is negative or not a whole number".into(),
        _ => format!("there is no vertex {vertex}: the file has only {count}, counted from 0"),
    };
    Err(report.error(0, format!("{place}: {cause}")))
}

fn face_of_corner(tables: &Tables, corner: usize) -> usize {
    let mut end = 0;
    for (face, &size) in tables.face_sizes.iter().enumerate() {
        end += size as usize;
        if corner < end {
            return face;
        }
    }
    tables.face_sizes.len()
}

fn repair_attributes(tables: &mut Tables, report: &mut Report) {
    let corner_uvs = tables.corner_uvs.len();
    let faces = tables.face_sizes.len();
    if corner_uvs > 0 && corner_uvs != 2 * tables.corners.len() {
        report.warn(0, "`texcoord` does not have two numbers for each corner; it is left out");
        tables.corner_uvs.clear();
    }
    // Strips have no attributes, so in a file that also has strips these cannot be matched to
    // faces.
    if tables.face_colors.len() != faces {
        tables.face_colors.clear();
    }
    if tables.face_textures.len() != faces {
        tables.face_textures.clear();
    }
    let numbers = bytemuck::cast_slice_mut::<Vec2, f32>(&mut tables.uvs).iter_mut();
    for number in numbers.chain(&mut tables.corner_uvs).filter(|number| !number.is_finite()) {
        report.warn(0, "a texture coordinate is not a finite number; 0 is used");
        *number = 0.0;
    }
    // Programs that always write normals write zeros when they have none.
    if tables.normals.iter().all(|&normal| normal == Vec3::ZERO) {
        tables.normals = Vec::new();
    }
}

fn triangulate(tables: &Tables, report: &mut Report) -> (Vec<u32>, Sources) {
    let mut triangulator = Triangulator::default();
    let mut sources = Sources::default();
    let mut end = 0;
    for (face, &size) in (0..).zip(&tables.face_sizes) {
        let start = end;
        end += size;
        let vertices = &tables.corners[start as usize..end as usize];
        let is_finite = |&vertex: &u32| tables.positions[vertex as usize].is_finite();
        let position = |&vertex: &u32| tables.positions.exact(vertex);
        let triangles = match size {
            0..3 => {
                report.warn(0, "a face has fewer than three corners; it is left out");
                continue;
            }
            _ if !vertices.iter().all(is_finite) => continue,
            3 => &[0, 1, 2],
            _ => triangulator.triangulate(vertices.iter().map(position)),
        };
        sources.corners.extend(triangles.iter().map(|corner| start + corner));
        sources.faces.resize(sources.corners.len() / 3, face);
    }
    let indices = sources.corners.iter().map(|&corner| tables.corners[corner as usize]);
    (indices.collect(), sources)
}

/// Takes out the vertices whose positions are not finite, and that no index uses.
fn remove_broken_vertices(geometry: &mut Geometry) {
    let is_finite = |&vertex: &u32| geometry.positions[vertex as usize].is_finite();
    let kept: Vec<u32> = (0..geometry.positions.len() as u32).filter(is_finite).collect();
    let renumber = |index: &u32| kept.partition_point(|vertex| vertex < index) as u32;
    let indices = geometry.indices.iter().map(renumber).collect();
    *geometry = Geometry { indices, ..gather(geometry, &kept) };
}

/// A geometry with no indices, of copies of `vertices`.
fn gather(geometry: &Geometry, vertices: &[u32]) -> Geometry {
    fn pick<T: Copy>(values: &[T], indices: &[u32]) -> Vec<T> {
        indices.iter().filter_map(|&index| values.get(index as usize).copied()).collect()
    }
    Geometry {
        primitive: geometry.primitive,
        positions: pick(&geometry.positions, vertices),
        normals: pick(&geometry.normals, vertices),
        colors: pick(&geometry.colors, vertices),
        uvs: pick(&geometry.uvs, vertices),
        ..Default::default()
    }
}

/// Generates normals if they are missing or broken. This keeps the order of the triangles and of
/// their corners.
fn complete_normals(geometry: &mut Geometry, report: &mut Report, job: &Job) -> Result<()> {
    let crease_angle = job.options.crease_angle;
    let is_zero = |&index: &u32| geometry.normals[index as usize] == Vec3::ZERO;
    if geometry.normals.contains(&Vec3::ZERO) && geometry.indices.iter().any(is_zero) {
        report.warn(0, "a normal is zero or not finite; all are rebuilt from the faces");
        geometry.normals.clear();
    }
    if geometry.normals.is_empty() {
        let threads = job.threads(geometry.indices.len() > MANY_CORNERS);
        let Geometry { positions, indices, .. } = &*geometry;
        let smoothed = geometry::normals::generate(positions, indices, crease_angle, &[], threads);
        geometry.set_normals(smoothed);
    } else if normals::rebuild_if_in_faces(geometry, crease_angle)? {
        report.warn(0, normals::REBUILT);
    }
    Ok(())
}

/// Gives each corner a vertex of its own, which can have its face's colour and its own uv.
fn split_by_face(
    geometry: &Geometry,
    tables: &Tables,
    sources: &Sources,
    texture_count: usize,
) -> Vec<Part> {
    // The last group is for the faces that have no texture.
    let mut groups = vec![Vec::new(); texture_count + 1];
    for (triangle, &face) in sources.faces.iter().enumerate() {
        let texture =
            tables.face_textures.get(face as usize).map_or(0, |&texture| texture as usize);
        groups[texture.min(texture_count)].extend(3 * triangle..3 * triangle + 3);
    }
    let corner_uvs: &[Vec2] = bytemuck::cast_slice(&tables.corner_uvs);
    let mut parts = Vec::new();
    for (texture, corners) in groups.iter().enumerate() {
        if corners.is_empty() {
            continue;
        }
        let vertices: Vec<u32> = corners.iter().map(|&corner| geometry.indices[corner]).collect();
        let mut own = gather(geometry, &vertices);
        if own.colors.is_empty() && !tables.face_colors.is_empty() {
            let color = |corner: &usize| tables.face_colors[sources.faces[corner / 3] as usize];
            own.colors = corners.iter().map(color).collect();
        }
        if !corner_uvs.is_empty() {
            let uv = |&corner: &usize| corner_uvs[sources.corners[corner] as usize];
            own.uvs = corners.iter().map(uv).collect();
        }
        parts.push(Part { material: (texture < texture_count).then_some(texture), ..own.into() });
    }
    parts
}
