//! Converting a primitive of a mesh to a part.

use bytemuck::cast_vec;
use glam::{Vec2, Vec3, Vec4};

use super::accessor::{Accessor, Rows};
use super::buffers::Document;
use super::fault::{Within, invalid};
use super::material::UvSets;
use super::schema;
use crate::asset::model::{MorphTarget, Part};
use crate::error::Result;
use crate::geometry::{Geometry, Primitive};

/// The most sets of four joints that are read.
const MAX_JOINT_SETS: usize = 8;

/// The mode of a primitive that states none.
const TRIANGLES: u32 = 4;

pub struct Decoded {
    /// `None` if the primitive has nothing to draw.
    pub part: Option<Part>,
    pub warnings: Vec<&'static str>,
}

impl Decoded {
    fn left_out(warning: &'static str) -> Self {
        Self { part: None, warnings: vec![warning] }
    }
}

struct Reader<'a> {
    document: &'a Document<'a>,
    json: &'a schema::Primitive,
    #[cfg(feature = "draco")]
    draco: Option<super::draco::Decoded<'a>>,
    vertex_count: usize,
    /// The vertices that the indices use.
    rows: Rows,
    warnings: Vec<&'static str>,
}

pub fn decode(
    document: &Document,
    mesh: &schema::Mesh,
    json: &schema::Primitive,
    uv_sets: UvSets,
) -> Result<Decoded> {
    let mut reader = Reader::new(document, json)?;
    let Some((index, positions)) = reader.attribute("POSITION")? else {
        return Ok(Decoded::left_out("a primitive has no positions; it is left out"));
    };
    reader.vertex_count = positions.count;
    let (primitive, mut indices) = reader.topology()?;
    if reader.vertex_count == 0 || indices.as_ref().is_some_and(Vec::is_empty) {
        return Ok(Decoded::left_out("a primitive is empty; it is left out"));
    }
    reader.rows = match &mut indices {
        Some(indices) => keep_used(indices, reader.vertex_count)?,
        None => positions.all_rows(),
    };
    let positions: Vec<Vec3> =
        cast_vec(positions.floats::<3>(&reader.rows, &document.budget).within("accessor", index)?);
    if !is_finite(bytemuck::cast_slice(&positions)) {
        invalid!("accessor {index}: a position is not finite");
    }

    let geometry = Geometry {
        primitive,
        positions,
        normals: reader.normals()?,
        tangents: reader.floats::<4>("TANGENT")?.into_iter().map(tangent).collect(),
        colors: reader.colors()?,
        uvs: reader.uvs(uv_sets[0])?,
        indices: indices.unwrap_or_default(),
    };
    let mut part = Part {
        name: mesh.name.clone().unwrap_or_default(),
        second_uvs: reader.uvs(uv_sets[1])?,
        morph_targets: reader.morph_targets(mesh)?,
        ..geometry.into()
    };
    (part.joints, part.weights) = reader.skinning()?;
    // The specification says to ignore tangents without normals, and some exporters write zeros.
    let tangents = &mut part.geometry.tangents;
    let are_zero = tangents.iter().all(|tangent| tangent.truncate() == Vec3::ZERO);
    if part.geometry.normals.is_empty() || are_zero {
        *tangents = Vec::new();
    }
    Ok(Decoded { part: Some(part), warnings: reader.warnings })
}

/// Chooses the vertices to read, and renumbers `indices` to match. Primitives often share one list
/// of vertices, of which each uses a little.
fn keep_used(indices: &mut [u32], vertex_count: usize) -> Result<Rows> {
    let lowest = indices.iter().copied().min().unwrap_or(0);
    let highest = indices.iter().copied().max().unwrap_or(0);
    if highest as usize >= vertex_count {
        invalid!("there is no vertex {highest}: it has only {vertex_count}");
    }
    // Reading a few unused vertices is cheaper than sorting.
    let is_dense = ((highest - lowest) as usize) < indices.len();
    if is_dense {
        for index in indices {
            *index -= lowest;
        }
        return Ok(Rows::Range(lowest as usize..highest as usize + 1));
    }
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    let rows = Rows::List(used);
    for index in indices {
        *index = rows.position(*index).unwrap_or(0) as u32;
    }
    Ok(rows)
}

/// With no early exit, this compiles to SIMD.
fn is_finite(numbers: &[f32]) -> bool {
    numbers.iter().fold(true, |all, number| all & number.is_finite())
}

fn tangent([x, y, z, w]: [f32; 4]) -> Vec4 {
    Vec3::new(x, y, z).normalize_or_zero().extend(1_f32.copysign(w))
}

/// Makes the weights of a vertex add up to 1.
fn normalize_influences((joints, weights): ([f32; 4], [f32; 4])) -> ([u16; 4], Vec4) {
    let weights = Vec4::from(weights).max(Vec4::ZERO);
    let scaled = weights / weights.element_sum();
    let weights = if scaled.is_finite() { scaled } else { Vec4::X };
    // A joint with no weight may be any number at all.
    let joint = |slot: usize| if weights[slot] > 0.0 { joints[slot] as u16 } else { 0 };
    ([0, 1, 2, 3].map(joint), weights)
}

impl<'a> Reader<'a> {
    fn new(document: &'a Document, json: &'a schema::Primitive) -> Result<Self> {
        let compressed = json.extensions.draco.as_ref();
        // The accessors of a compressed primitive have no data of their own, unless it is optional.
        if let Some(&positions) = json.attributes.get("POSITION")
            && compressed.is_some()
            && !cfg!(feature = "draco")
            && document.root.accessors.get(positions).is_some_and(|json| json.buffer_view.is_none())
        {
            invalid!("it is compressed with Draco; turn on mini3d's Cargo feature `draco`");
        }
        Ok(Self {
            document,
            json,
            #[cfg(feature = "draco")]
            draco: compressed.map(|json| super::draco::Decoded::new(document, json)).transpose()?,
            vertex_count: 0,
            rows: Rows::Range(0..0),
            warnings: Vec::new(),
        })
    }

    /// The kind of primitive, and its indices if it needs any.
    fn topology(&self) -> Result<(Primitive, Option<Vec<u32>>)> {
        #[cfg(feature = "draco")]
        if let Some(draco) = &self.draco {
            return Ok((Primitive::Triangles, Some(draco.indices())));
        }
        let (primitive, corners) = match self.json.mode.unwrap_or(TRIANGLES) {
            0 => (Primitive::Points, 1),
            1 => (Primitive::Lines, 2),
            2 => (Primitive::LineLoop, 1),
            3 => (Primitive::LineStrip, 1),
            4 => (Primitive::Triangles, 3),
            5 => (Primitive::TriangleStrip, 1),
            6 => (Primitive::TriangleFan, 1),
            other => invalid!("{other} is not a primitive mode"),
        };
        let budget = &self.document.budget;
        let mut indices = match self.json.indices {
            Some(index) => {
                Accessor::new(self.document, index)?.indices(budget).within("accessor", index)?
            }
            None if self.vertex_count.is_multiple_of(corners) => return Ok((primitive, None)),
            None => {
                budget.spend(self.vertex_count, size_of::<u32>())?;
                (0..self.vertex_count as u32).collect()
            }
        };
        // What is left over draws nothing, but would shift the corners of a part joined after it.
        indices.truncate(indices.len() / corners * corners);
        Ok((primitive, Some(indices)))
    }

    /// The index of an attribute's accessor, and that accessor.
    fn attribute(&self, name: &str) -> Result<Option<(usize, Accessor<'a>)>> {
        let Some(&index) = self.json.attributes.get(name) else {
            return Ok(None);
        };
        #[cfg(feature = "draco")]
        if let Some(draco) = &self.draco
            && let Some(accessor) = draco.attribute(self.document, name, index)?
        {
            return Ok(Some((index, accessor)));
        }
        Ok(Some((index, Accessor::new(self.document, index)?)))
    }

    /// The values of an attribute, or none if there is no such attribute.
    fn floats<const N: usize>(&mut self, name: &str) -> Result<Vec<[f32; N]>> {
        match self.attribute(name)? {
            Some((index, accessor)) => self.read(index, &accessor),
            None => Ok(Vec::new()),
        }
    }

    fn read<const N: usize>(&mut self, index: usize, accessor: &Accessor) -> Result<Vec<[f32; N]>> {
        if accessor.count < self.vertex_count {
            let (count, vertices) = (accessor.count, self.vertex_count);
            invalid!("accessor {index} has {count} elements, for {vertices} vertices");
        }
        let mut values =
            accessor.floats(&self.rows, &self.document.budget).within("accessor", index)?;
        if !is_finite(values.as_flattened()) {
            self.warnings.push("a vertex attribute is not finite; 0 is used");
            for number in values.as_flattened_mut().iter_mut().filter(|number| !number.is_finite())
            {
                *number = 0.0;
            }
        }
        Ok(values)
    }

    fn normals(&mut self) -> Result<Vec<Vec3>> {
        let mut normals: Vec<Vec3> = cast_vec(self.floats::<3>("NORMAL")?);
        if !normals.is_empty() && normals.iter().all(|&normal| normal == Vec3::ZERO) {
            self.warnings.push("a primitive's normals are all zero; it is shaded flat");
            return Ok(Vec::new());
        }
        for normal in normals.iter_mut().filter(|normal| !normal.is_normalized()) {
            *normal = normal.normalize_or(Vec3::Y);
        }
        Ok(normals)
    }

    /// glTF's v runs down the image, and ours runs up.
    fn uvs(&mut self, set: usize) -> Result<Vec<Vec2>> {
        let uvs = self.floats::<2>(&format!("TEXCOORD_{set}"))?;
        Ok(uvs.into_iter().map(|[u, v]| Vec2::new(u, 1.0 - v)).collect())
    }

    fn colors(&mut self) -> Result<Vec<Vec4>> {
        let Some((index, accessor)) = self.attribute("COLOR_0")? else {
            return Ok(Vec::new());
        };
        if accessor.width == 3 {
            let colors = self.read::<3>(index, &accessor)?;
            return Ok(colors.into_iter().map(|rgb| Vec3::from(rgb).extend(1.0)).collect());
        }
        Ok(self.read::<4>(index, &accessor)?.into_iter().map(Vec4::from).collect())
    }

    /// The four strongest joints of each vertex, and their weights.
    fn skinning(&mut self) -> Result<(Vec<[u16; 4]>, Vec<Vec4>)> {
        let mut joints = self.floats::<4>("JOINTS_0")?;
        let mut weights = self.floats::<4>("WEIGHTS_0")?;
        if joints.is_empty() || weights.is_empty() {
            return Ok(Default::default());
        }
        let mut has_lost_joints = false;
        for set in 1..MAX_JOINT_SETS {
            let more_joints = self.floats::<4>(&format!("JOINTS_{set}"))?;
            if more_joints.is_empty() {
                break;
            }
            let more_weights = self.floats::<4>(&format!("WEIGHTS_{set}"))?;
            let more = more_joints.as_flattened().iter().zip(more_weights.as_flattened());
            for (number, (&joint, &weight)) in more.enumerate() {
                let vertex = number / 4;
                let weakest = Vec4::from(weights[vertex]).min_position();
                has_lost_joints |= weight.min(weights[vertex][weakest]) > 0.0;
                if weight > weights[vertex][weakest] {
                    joints[vertex][weakest] = joint;
                    weights[vertex][weakest] = weight;
                }
            }
        }
        if has_lost_joints {
            self.warnings.push("a vertex has more than four joints; the strongest four are used");
        }
        Ok(joints.into_iter().zip(weights).map(normalize_influences).unzip())
    }

    fn morph_targets(&mut self, mesh: &schema::Mesh) -> Result<Vec<MorphTarget>> {
        let mut targets = Vec::new();
        for (number, attributes) in self.json.targets.iter().enumerate() {
            let mut offsets = |name: &str| -> Result<Vec<Vec3>> {
                let Some(&index) = attributes.get(name) else {
                    return Ok(Vec::new());
                };
                Ok(cast_vec(self.read::<3>(index, &Accessor::new(self.document, index)?)?))
            };
            targets.push(MorphTarget {
                name: mesh.extras["targetNames"][number].as_str().unwrap_or_default().into(),
                positions: offsets("POSITION").within("target", number)?,
                normals: offsets("NORMAL").within("target", number)?,
                tangents: offsets("TANGENT").within("target", number)?,
            });
            let is_unread =
                |name: &String| name.starts_with("TEXCOORD") || name.starts_with("COLOR");
            if attributes.keys().any(is_unread) {
                self.warnings
                    .push("a morph target changes uvs or colours; those changes are left out");
            }
        }
        Ok(targets)
    }
}
