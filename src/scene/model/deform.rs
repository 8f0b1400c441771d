//! Skins and morph targets: their textures, their bounds, and the same result on the CPU.

use std::borrow::Cow;

use glam::{IVec2, Mat3, Mat4, Vec3, Vec4};
use rustc_hash::FxHashMap;

use crate::error::fail;
use crate::geometry::transform::normal_matrix;
use crate::{Bounds, Context, Geometry, Part, Rect, Result, Texture, TextureFormat};

/// The width of the textures that `model.vert` reads as lists.
const LIST_WIDTH: usize = 2048;

/// What moves the vertices of a part.
#[derive(Clone, Copy, Default)]
pub(super) struct Deformation<'a> {
    pub morph_weights: &'a [f32],
    /// Empty unless the part follows a skin.
    pub joints: &'a [Mat4],
}

/// How far the vertices of a batch can be moved.
#[derive(Debug, Default)]
pub(super) struct Reach {
    /// For each joint, the box around the vertices that it moves.
    of_joints: FxHashMap<u16, Bounds>,
    /// For each morph target, the box around its offsets.
    of_targets: Vec<Bounds>,
}

/// A part's morph targets on the GPU.
#[derive(Debug)]
pub(super) struct Morphs {
    pub texture: Texture,
    /// The number of vertices, and of offsets for each.
    pub layout: IVec2,
    pub targets: usize,
}

/// A context's texture for the joint matrices and morph weights of what is being drawn.
#[derive(Default)]
struct DeformationTexture(Option<Texture>);

impl Deformation<'_> {
    pub fn changes(&self, part: &Part) -> bool {
        let is_morphed = self.morph_weights.iter().any(|&weight| weight != 0.0);
        !self.joints.is_empty() || is_morphed && !part.morph_targets.is_empty()
    }

    /// The geometry as the vertex shader shapes it.
    pub fn apply<'p>(&self, part: &'p Part) -> Cow<'p, Geometry> {
        if !self.changes(part) {
            return Cow::Borrowed(&part.geometry);
        }
        let mut geometry = part.geometry.clone();
        let Geometry { positions, normals, tangents, .. } = &mut geometry;
        for (target, &weight) in part.morph_targets.iter().zip(self.morph_weights) {
            let add = |(value, &offset): (&mut Vec3, &Vec3)| *value += offset * weight;
            positions.iter_mut().zip(&target.positions).for_each(add);
            normals.iter_mut().zip(&target.normals).for_each(add);
            for (tangent, offset) in tangents.iter_mut().zip(&target.tangents) {
                *tangent += offset.extend(0.0) * weight;
            }
        }
        if self.joints.is_empty() {
            return Cow::Owned(geometry);
        }
        for (vertex, (joints, weights)) in part.joints.iter().zip(&part.weights).enumerate() {
            let pull = |index: usize| self.joints[usize::from(joints[index])] * weights[index];
            let matrix = pull(0) + pull(1) + pull(2) + pull(3);
            let position = &mut positions[vertex];
            *position = (matrix * position.extend(1.0)).truncate();
            if let Some(normal) = normals.get_mut(vertex) {
                *normal = (normal_matrix(matrix) * *normal).normalize_or_zero();
            }
            if let Some(tangent) = tangents.get_mut(vertex) {
                let moved = Mat3::from_mat4(matrix) * tangent.truncate();
                *tangent = moved.normalize_or_zero().extend(tangent.w);
            }
        }
        Cow::Owned(geometry)
    }
}

impl Reach {
    pub fn add(&mut self, part: &Part) {
        let vertices = part.geometry.positions.iter().zip(part.joints.iter().zip(&part.weights));
        for (&position, (joints, weights)) in vertices {
            for (&joint, _) in joints.iter().zip(weights.to_array()).filter(|it| it.1 != 0.0) {
                let bounds = self.of_joints.entry(joint).or_default();
                *bounds = bounds.union(Bounds::from_points([position]));
            }
        }
        let offsets = part.morph_targets.iter().map(|target| target.positions.iter().copied());
        self.of_targets.extend(offsets.map(|it| Bounds::from_points(it.chain([Vec3::ZERO]))));
    }

    /// A box that holds the vertices within `bounds` once they are moved.
    pub fn bounds(&self, bounds: Bounds, deformation: Deformation) -> Bounds {
        let (mut lowest, mut highest) = (Vec3::ZERO, Vec3::ZERO);
        for (offsets, &weight) in self.of_targets.iter().zip(deformation.morph_weights) {
            lowest += (offsets.min * weight).min(offsets.max * weight);
            highest += (offsets.min * weight).max(offsets.max * weight);
        }
        let morphed =
            |bounds: Bounds| Bounds { min: bounds.min + lowest, max: bounds.max + highest };
        if deformation.joints.is_empty() {
            return morphed(bounds);
        }
        // A blend of several joints lies between the places that each would give alone.
        let moved = self.of_joints.iter().map(|(&joint, &bounds)| {
            morphed(bounds).transformed(deformation.joints[usize::from(joint)])
        });
        moved.fold(Bounds::EMPTY, Bounds::union)
    }
}

impl Morphs {
    pub fn upload(gl: &Context, part: &Part) -> Result<Option<Self>> {
        let (targets, vertices) = (&part.morph_targets, part.geometry.positions.len());
        if targets.is_empty() {
            return Ok(None);
        }
        let has_tangents = targets.iter().any(|target| !target.tangents.is_empty());
        let has_normals = targets.iter().any(|target| !target.normals.is_empty());
        let stride = if has_tangents { 3 } else { 1 + usize::from(has_normals) };

        let count = (targets.len() * stride).saturating_mul(vertices);
        let rows = rows_for(gl, count, "morph target offsets")?;
        let mut texels = vec![Vec3::ZERO; rows as usize * LIST_WIDTH];
        for (target, texels) in targets.iter().zip(texels.chunks_mut(vertices * stride)) {
            let lists = [&target.positions, &target.normals, &target.tangents];
            for (slot, offsets) in lists.into_iter().enumerate().take(stride) {
                let places = texels[slot..].iter_mut().step_by(stride);
                places.zip(offsets).for_each(|(texel, &offset)| *texel = offset);
            }
        }
        let size = (LIST_WIDTH as u32, rows);
        let texture =
            Texture::from_pixels(gl, size, TextureFormat::Rgb32F, &texels, Default::default())?;
        let layout = IVec2::new(vertices as i32, stride as i32);
        Ok(Some(Self { texture, layout, targets: targets.len() }))
    }
}

/// Puts a list into the context's texture, which grows as needed.
pub(super) fn upload_deformations(gl: &Context, texels: &[Vec4]) -> Result<Texture> {
    let shared = gl.shared(|_| Ok(DeformationTexture::default()))?;
    let DeformationTexture(kept) = &mut *shared.borrow_mut();
    let fits = |texture: &&Texture| texture.size().1 as usize * LIST_WIDTH >= texels.len();
    let texture = match kept.as_ref().filter(fits) {
        Some(texture) => texture,
        None => {
            let rows = rows_for(gl, texels.len() * 2, "joints and morph weights")?;
            let size = (LIST_WIDTH as u32, rows);
            kept.insert(Texture::empty(gl, size, TextureFormat::Rgba32F, Default::default())?)
        }
    };
    let (rows, rest) = texels.as_chunks::<LIST_WIDTH>();
    if !rows.is_empty() {
        texture.write(
            Rect::new(0, 0, LIST_WIDTH as u32, rows.len() as u32),
            0,
            rows.as_flattened(),
        )?;
    }
    if !rest.is_empty() {
        texture.write(Rect::new(0, rows.len() as i32, rest.len() as u32, 1), 0, rest)?;
    }
    Ok(texture.clone())
}

fn rows_for(gl: &Context, count: usize, what: &str) -> Result<u32> {
    let limit = gl.capabilities().max_texture_size as usize * LIST_WIDTH;
    if count > limit {
        fail!(Limit, "There are {count} {what}, and this device has room for {limit}.");
    }
    Ok(count.div_ceil(LIST_WIDTH).max(1) as u32)
}
