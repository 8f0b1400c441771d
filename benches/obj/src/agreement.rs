//! Checking that tobj and mini3d load the same mesh.

use mini3d::bytemuck::cast_slice;
use mini3d::obj::Obj;
use mini3d::prelude::*;

/// Fails unless both give the same values for every corner. The triangles may be in any order, and
/// normals that mini3d generated are ignored.
pub fn check(tobj_models: &[tobj::Model], obj: &Obj) -> Result<()> {
    let mut theirs = Checksum::default();
    for tobj::Model { mesh, .. } in tobj_models {
        let positions = cast_slice(&mesh.positions);
        theirs.add(
            &mesh.indices,
            positions,
            cast_slice(&mesh.texcoords),
            cast_slice(&mesh.normals),
        );
    }
    let mut ours = Checksum::default();
    for part in &obj.parts {
        let Geometry { indices, positions, uvs, normals, .. } = &part.geometry;
        let normals = if theirs.normals == 0 { &[] } else { normals.as_slice() };
        ours.add(indices, positions, uvs, normals);
    }
    if ours != theirs {
        return Err(format!("tobj gives {theirs:?}, but mini3d {ours:?}").into());
    }
    Ok(())
}

#[derive(Debug, Default, PartialEq)]
struct Checksum {
    triangles: usize,
    normals: usize,
    /// The sum of a hash of each triangle, which does not depend on their order.
    hash: u64,
}

impl Checksum {
    fn add(&mut self, indices: &[u32], positions: &[Vec3], uvs: &[Vec2], normals: &[Vec3]) {
        self.triangles += indices.len() / 3;
        self.normals += normals.len();
        for triangle in indices.chunks(3) {
            let mut hash = 0;
            for &index in triangle {
                let index = index as usize;
                mix(&mut hash, positions[index].as_ref());
                if let Some(uv) = uvs.get(index) {
                    mix(&mut hash, uv.as_ref());
                }
                if let Some(normal) = normals.get(index) {
                    mix(&mut hash, normal.as_ref());
                }
            }
            self.hash = self.hash.wrapping_add(hash);
        }
    }
}

/// Adds numbers to a multiplicative hash.
fn mix(hash: &mut u64, numbers: &[f32]) {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    for number in numbers {
        *hash = (hash.rotate_left(23) ^ u64::from(number.to_bits())).wrapping_mul(GOLDEN_RATIO);
    }
}
