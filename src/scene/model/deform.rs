//! Skinning and morph targets: their textures, their bounds, and the same deformation on the CPU.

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

/// What is needed to bound a batch in any pose, without moving each vertex.
#[derive(Debug, Default)]
pub(super) struct DeformBounds {
    /// For each joint, the box around the vertices that it moves.
    joints: FxHashMap<u16, Bounds>,
    /// For each morph target, the box around its offsets.
    target_offsets: Vec<Bounds>,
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
    /// Whether it moves any vertex of `part`.
    pub fn changes(&self, part: &Part) -> bool {
        let has_weights = self.morph_weights.iter().any(|&weight| weight != 0.0);
        let is_morphed = has_weights && !part.morph_targets.is_empty();
        is_morphed || !self.joints.is_empty()
    }

    /// The part's geometry, deformed as `model.vert` deforms it.
    pub fn apply<'p>(&self, part: &'p Part) -> Cow<'p, Geometry> {
        if !self.changes(part) {
            return Cow::Borrowed(&part.geometry);
        }
        let mut geometry = part.geometry.clone();
        self.morph(part, &mut geometry);
        if !self.joints.is_empty() {
            self.skin(part, &mut geometry);
        }
        Cow::Owned(geometry)
    }

    fn morph(&self, part: &Part, geometry: &mut Geometry) {
        for (target, &weight) in part.morph_targets.iter().zip(self.morph_weights) {
            for (position, offset) in geometry.positions.iter_mut().zip(&target.positions) {
                *position += offset * weight;
            }
            for (normal, offset) in geometry.normals.iter_mut().zip(&target.normals) {
                *normal += offset * weight;
            }
            for (tangent, offset) in geometry.tangents.iter_mut().zip(&target.tangents) {
                *tangent += offset.extend(0.0) * weight;
            }
        }
    }

    /// Linear blend skinning.
    fn skin(&self, part: &Part, geometry: &mut Geometry) {
        for (vertex, (joints, weights)) in part.joints.iter().zip(&part.weights).enumerate() {
            let weighted = |index: usize| self.joints[usize::from(joints[index])] * weights[index];
            let matrix = weighted(0) + weighted(1) + weighted(2) + weighted(3);
            let position = &mut geometry.positions[vertex];
            *position = (matrix * position.extend(1.0)).truncate();
            if let Some(normal) = geometry.normals.get_mut(vertex) {
                *normal = (normal_matrix(matrix) * *normal).normalize_or_zero();
            }
            if let Some(tangent) = geometry.tangents.get_mut(vertex) {
                let moved = Mat3::from_mat4(matrix) * tangent.truncate();
                *tangent = moved.normalize_or_zero().extend(tangent.w);
            }
        }
    }
}

impl DeformBounds {
    pub fn add(&mut self, part: &Part) {
        let vertices = part.geometry.positions.iter().zip(part.joints.iter().zip(&part.weights));
        for (&position, (joints, weights)) in vertices {
            for (&joint, weight) in joints.iter().zip(weights.to_array()) {
                if weight != 0.0 {
                    let bounds = self.joints.entry(joint).or_default();
                    *bounds = bounds.union(Bounds::from_points([position]));
                }
            }
        }
        for target in &part.morph_targets {
            // A target may have no positions, and its box must still not be empty.
            let offsets = target.positions.iter().copied().chain([Vec3::ZERO]);
            self.target_offsets.push(Bounds::from_points(offsets));
        }
    }

    /// A box that holds the vertices within `bounds` once they are moved.
    pub fn bounds(&self, bounds: Bounds, deformation: Deformation) -> Bounds {
        let (mut lowest, mut highest) = (Vec3::ZERO, Vec3::ZERO);
        for (offsets, &weight) in self.target_offsets.iter().zip(deformation.morph_weights) {
            lowest += (offsets.min * weight).min(offsets.max * weight);
            highest += (offsets.min * weight).max(offsets.max * weight);
        }
        let morphed =
            |bounds: Bounds| Bounds { min: bounds.min + lowest, max: bounds.max + highest };
        if deformation.joints.is_empty() {
            return morphed(bounds);
        }
        // A blend of several joints lies between the places that each would give alone.
        let moved = self.joints.iter().map(|(&joint, &bounds)| {
            morphed(bounds).transformed(deformation.joints[usize::from(joint)])
        });
        moved.fold(Bounds::EMPTY, Bounds::union)
    }
}

impl Morphs {
    /// `None` if the part has no morph targets.
    pub fn upload(gl: &Context, part: &Part) -> Result<Option<Self>> {
        let targets = &part.morph_targets;
        let vertices = part.geometry.positions.len();
        if targets.is_empty() {
            return Ok(None);
        }
        let has_tangents = targets.iter().any(|target| !target.tangents.is_empty());
        let has_normals = targets.iter().any(|target| !target.normals.is_empty());
        // Each vertex has the offset of its position, then of its normal, and then of its tangent.
        let stride = if has_tangents { 3 } else { 1 + usize::from(has_normals) };

        let count = (targets.len() * stride).saturating_mul(vertices);
        let rows = rows_for(gl, count, "morph target offsets")?;
        let mut texels = vec![Vec3::ZERO; rows as usize * LIST_WIDTH];
        for (target, texels) in targets.iter().zip(texels.chunks_mut(vertices * stride)) {
            let lists = [&target.positions, &target.normals, &target.tangents];
            for (slot, offsets) in lists.into_iter().enumerate().take(stride) {
                let places = texels[slot..].iter_mut().step_by(stride);
                for (texel, &offset) in places.zip(offsets) {
                    *texel = offset;
                }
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
            // Twice the room that is needed, so that a growing crowd seldom needs a new texture.
            let rows = rows_for(gl, texels.len() * 2, "joints and morph weights")?;
            let size = (LIST_WIDTH as u32, rows);
            kept.insert(Texture::empty(gl, size, TextureFormat::Rgba32F, Default::default())?)
        }
    };
    let (rows, rest) = texels.as_chunks::<LIST_WIDTH>();
    if !rows.is_empty() {
        let rect = Rect::new(0, 0, LIST_WIDTH as u32, rows.len() as u32);
        texture.write(rect, 0, rows.as_flattened())?;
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
