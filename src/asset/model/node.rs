//! The tree that positions a model's parts, joints, cameras and lights.

use glam::{Mat4, Vec3};

use crate::geometry::Transform;

/// A node of a model's tree: a transform, and the parts that are drawn with it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// The node's name, which may be empty.
    pub name: String,
    /// The index of its parent, which must come before it in the list.
    pub parent: Option<usize>,
    /// Its transform relative to its parent, when no clip plays.
    pub transform: Transform,
    /// The indices of the parts that are drawn here. Several nodes may draw one part.
    pub parts: Vec<usize>,
    /// The index of a skin. Parts that have joints then follow the skin's joints, and not this
    /// node.
    pub skin: Option<usize>,
    /// The weight of each morph target of its parts, when no clip plays. A missing one is 0.
    pub morph_weights: Vec<f32>,
    /// If this is not empty, the parts are drawn once for each matrix, relative to the node.
    pub instances: Vec<Mat4>,
}

/// The joints that deform a skinned part.
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(alias("skeleton", "armature", "bones"))]
pub struct Skin {
    /// The index of each joint's node.
    pub joints: Vec<usize>,
    /// For each joint, the matrix from the part's coordinates to the joint's own.
    pub inverse_bind_matrices: Vec<Mat4>,
}

/// A camera in a model. It looks along its node's −Z, with +Y up.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeCamera {
    /// Its own name, or else its node's. It may be empty.
    pub name: String,
    /// The index of its node.
    pub node: usize,
    /// Its projection.
    pub lens: NodeLens,
    /// The distance to the near clipping plane.
    pub near: f32,
    /// The distance to the far clipping plane. It may be infinite.
    pub far: f32,
}

/// The projection of a [`NodeCamera`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NodeLens {
    /// Distant things look smaller.
    Perspective {
        /// The angle from the bottom of the view to its top, in radians.
        fov_y: f32,
        /// The width divided by the height, if the file gives it.
        aspect: Option<f32>,
    },
    /// Distance does not change sizes.
    Orthographic {
        /// The whole width of the view.
        width: f32,
        /// The whole height of the view.
        height: f32,
    },
}

/// A light in a model. It shines along its node's −Z.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeLight {
    /// Its own name, or else its node's. It may be empty.
    pub name: String,
    /// The index of its node.
    pub node: usize,
    /// The kind of light.
    pub kind: NodeLightKind,
    /// Its colour, in linear light.
    pub color: Vec3,
    /// Its intensity: in lux for a directional light, and in candela for the others.
    pub intensity: f32,
    /// The distance at which its light ends. It may be infinite.
    pub range: f32,
}

/// The kind of a [`NodeLight`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NodeLightKind {
    /// It shines in one direction from far away, like the sun.
    Directional,
    /// It shines in all directions.
    Point,
    /// It shines in a cone.
    Spot {
        /// The angle from the axis at which it starts to fade, in radians.
        inner_angle: f32,
        /// The angle from the axis at which it ends, in radians.
        outer_angle: f32,
    },
}
