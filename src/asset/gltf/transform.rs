//! A node's transform, from its matrix or from its translation, rotation and scale.

use glam::{Mat3, Mat4, Quat, Vec3, Vec4};

use super::fault::invalid;
use super::schema;
use crate::asset::warning::Report;
use crate::error::Result;
use crate::geometry::Transform;

pub fn node_transform(json: &schema::Node, report: &mut Report) -> Result<Transform> {
    let transform = match json.matrix.as_ref().map(Mat4::from_cols_array) {
        Some(matrix) if matrix != Mat4::IDENTITY => {
            let transform = decompose(matrix);
            let tolerance = 1e-3 * transform.scale.abs().max_element();
            if !transform.matrix().abs_diff_eq(matrix, tolerance) {
                report.warn(
                    0,
                    "a node's matrix shears, which glTF does not allow; the shear is lost",
                );
            }
            transform
        }
        _ => Transform {
            position: json.translation.into(),
            rotation: json.rotation.map_or(Quat::IDENTITY, unit_rotation),
            scale: json.scale.map_or(Vec3::ONE, Vec3::from),
        },
    };
    if !transform.matrix().is_finite() {
        invalid!("its transform is not finite");
    }
    Ok(transform)
}

/// Normalises a quaternion. One of zeros means no rotation.
pub fn unit_rotation(numbers: [f32; 4]) -> Quat {
    Vec4::from(numbers).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

/// Splits a matrix into translation, rotation and scale. Unlike glam's function, this copes with a
/// scale of zero, which hides or flattens a node.
fn decompose(matrix: Mat4) -> Transform {
    let columns =
        [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.truncate().as_dvec3());
    let mut scale = Vec3::from(columns.map(|axis| axis.length() as f32));
    let [mut x, y, z] = columns.map(|axis| axis.normalize_or_zero().as_vec3());
    if x.dot(y.cross(z)) < 0.0 {
        scale.x = -scale.x;
        x = -x;
    }
    // An axis that is scaled to zero is recovered from the other two.
    let or_cross =
        |axis: Vec3, a: Vec3, b: Vec3| if axis == Vec3::ZERO { a.cross(b) } else { axis };
    let axes = Mat3::from_cols(or_cross(x, y, z), or_cross(y, z, x), or_cross(z, x, y));
    let rotation = unit_rotation(Quat::from_mat3(&axes).to_array());
    Transform { position: matrix.w_axis.truncate(), rotation, scale }
}
