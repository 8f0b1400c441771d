//! The tree that places a model's parts, joints, cameras and lights.

use glam::{Mat4, Vec3};

use crate::geometry::Transform;

/// A place in a model, and what is drawn there.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// Its name. It may be empty.
    pub name: String,
    /// The index of its parent, which must come before it in the list.
    pub parent: Option<usize>,
    /// Where it is within its parent, when no clip plays.
    pub transform: Transform,
    /// The indices of the parts that are drawn here. Several nodes may draw one part.
    pub parts: Vec<usize>,
    /// The index of a skin. Parts that have joints then follow those, and not this node.
    pub skin: Option<usize>,
    /// The weight of each morph target of its parts, when no clip plays. A missing one is 0.
    pub morph_weights: Vec<f32>,
    /// If there are any, the parts are drawn once at each of these places within the node.
    pub instances: Vec<Mat4>,
}

/// The joints that bend a part.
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
    /// Its name, or else its node's. It may be empty.
    pub name: String,
    /// The index of its node.
    pub node: usize,
    /// How much it sees.
    pub lens: NodeLens,
    /// The distance to the nearest thing in view.
    pub near: f32,
    /// The distance to the farthest thing in view. It may be infinite.
    pub far: f32,
}

/// How much a [`NodeCamera`] sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NodeLens {
    /// Distant things look smaller.
    Perspective {
        /// The angle from the bottom of the view to its top, in radians.
        fov_y: f32,
        /// Width over height, if the file fixes it.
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
    /// Its name, or else its node's. It may be empty.
    pub name: String,
    /// The index of its node.
    pub node: usize,
    /// How its light spreads.
    pub kind: NodeLightKind,
    /// A linear colour.
    pub color: Vec3,
    /// In lux for a sun, and in candela for the others.
    pub intensity: f32,
    /// The distance at which its light ends. It may be infinite.
    pub range: f32,
}

/// How the light of a [`NodeLight`] spreads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NodeLightKind {
    /// In one direction, from far away.
    Sun,
    /// In all directions.
    Point,
    /// In a cone.
    Spot {
        /// The angle from the axis at which it starts to fade, in radians.
        inner_angle: f32,
        /// The angle from the axis at which it ends, in radians.
        outer_angle: f32,
    },
}
