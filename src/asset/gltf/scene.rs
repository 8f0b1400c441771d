//! The tree of nodes, with their skins, cameras, lights and instances.

use std::f32::consts::FRAC_PI_4;
use std::ops::Range;

use glam::{Mat3, Mat4, Quat, Vec3};

use super::accessor::Accessor;
use super::buffers::Document;
use super::fault::{Within, invalid, item};
use super::schema::{self, Root};
use crate::asset::model::{ModelData, Node, NodeCamera, NodeLens, NodeLight, NodeLightKind, Skin};
use crate::asset::text::quote;
use crate::asset::warning::Report;
use crate::error::Result;
use crate::geometry::Transform;

/// The file's nodes, by its own indices.
pub struct Tree {
    /// Parents before children.
    pub order: Vec<usize>,
    /// Each node's place in that order.
    pub new_indices: Vec<usize>,
    parents: Vec<Option<usize>>,
    /// Whether a node is in the default scene. The others may still be joints.
    pub is_shown: Vec<bool>,
}

impl Tree {
    pub fn new(root: &Root) -> Result<Self> {
        let count = root.nodes.len();
        let mut parents = vec![None; count];
        for (index, node) in root.nodes.iter().enumerate() {
            for &child in &node.children {
                item(&root.nodes, "node", child).within("node", index)?;
                if let Some(other) = parents[child].replace(index) {
                    invalid!("node {child} is a child of both node {other} and node {index}");
                }
            }
        }
        let mut order = Vec::with_capacity(count);
        let mut new_indices = vec![usize::MAX; count];
        let mut waiting: Vec<usize> =
            (0..count).rev().filter(|&it| parents[it].is_none()).collect();
        while let Some(node) = waiting.pop() {
            new_indices[node] = order.len();
            order.push(node);
            waiting.extend(root.nodes[node].children.iter().rev());
        }
        if let Some(unreached) = new_indices.iter().position(|&index| index == usize::MAX) {
            // No root is above it, so going up for long enough ends in the cycle.
            let node = (0..count).fold(unreached, |node, _| parents[node].unwrap_or(node));
            invalid!("node {node} is its own ancestor: the nodes form a cycle");
        }

        let mut is_shown = vec![root.scenes.is_empty(); count];
        if !root.scenes.is_empty() {
            let scene = root.scene.unwrap_or(0);
            for &node in &item(&root.scenes, "scene", scene)?.nodes {
                item(&root.nodes, "node", node).within("scene", scene)?;
                is_shown[node] = true;
            }
        }
        for &node in &order {
            is_shown[node] |= parents[node].is_some_and(|parent| is_shown[parent]);
        }
        Ok(Self { order, new_indices, parents, is_shown })
    }
}

/// Adds the skins, nodes, cameras and lights to `data`, whose parts `mesh_parts` lists by mesh.
pub fn add(
    data: &mut ModelData,
    document: &Document,
    tree: &Tree,
    mesh_parts: &[Range<usize>],
    report: &mut Report,
) -> Result<()> {
    for (index, json) in document.root.skins.iter().enumerate() {
        data.skins.push(skin(document, tree, json).within("skin", index)?);
    }
    let highest_joints = data.parts.iter().map(|it| it.joints.as_flattened().iter().copied().max());
    let highest_joints: Vec<Option<u16>> = highest_joints.collect();
    for &index in &tree.order {
        let json = &document.root.nodes[index];
        let mut node = Node {
            name: json.name.clone().unwrap_or_default(),
            parent: tree.parents[index].map(|parent| tree.new_indices[parent]),
            transform: transform(json, report).within("node", index)?,
            ..Default::default()
        };
        if tree.is_shown[index] {
            if let Some(mesh) = json.mesh {
                add_mesh(&mut node, document, json, mesh, mesh_parts[mesh].clone())
                    .within("node", index)?;
                check_joints(&node, &data.skins, &highest_joints).within("node", index)?;
            }
            add_camera_and_light(data, document.root, json).within("node", index)?;
        }
        data.nodes.push(node);
    }
    Ok(())
}

fn skin(document: &Document, tree: &Tree, json: &schema::Skin) -> Result<Skin> {
    let joints = json.joints.iter().map(|&joint| item(&tree.new_indices, "node", joint).copied());
    let joints: Vec<usize> = joints.collect::<Result<_>>()?;
    let mut inverse_bind_matrices = vec![Mat4::IDENTITY; joints.len()];
    if let Some(index) = json.inverse_bind_matrices {
        let matrices = finite_floats::<16>(document, index)?;
        if matrices.len() < joints.len() {
            invalid!("it has {} joints, but only {} matrices", joints.len(), matrices.len());
        }
        inverse_bind_matrices =
            matrices[..joints.len()].iter().map(Mat4::from_cols_array).collect();
    }
    Ok(Skin { joints, inverse_bind_matrices })
}

/// All the elements of an accessor.
fn finite_floats<const N: usize>(document: &Document, index: usize) -> Result<Vec<[f32; N]>> {
    let accessor = Accessor::new(document, index)?;
    let values =
        accessor.floats(&accessor.all_rows(), &document.budget).within("accessor", index)?;
    if !values.as_flattened().iter().all(|value| value.is_finite()) {
        invalid!("accessor {index}: a number is not finite");
    }
    Ok(values)
}

fn transform(json: &schema::Node, report: &mut Report) -> Result<Transform> {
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

fn unit_rotation(numbers: [f32; 4]) -> Quat {
    glam::Vec4::from(numbers).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

/// Unlike glam's, this copes with a scale of zero, which hides or flattens a node.
fn decompose(matrix: Mat4) -> Transform {
    let columns =
        [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.truncate().as_dvec3());
    let mut scale = Vec3::from(columns.map(|axis| axis.length() as f32));
    let [mut x, y, z] = columns.map(|axis| axis.normalize_or_zero().as_vec3());
    if x.dot(y.cross(z)) < 0.0 {
        scale.x = -scale.x;
        x = -x;
    }
    let or_cross =
        |axis: Vec3, a: Vec3, b: Vec3| if axis == Vec3::ZERO { a.cross(b) } else { axis };
    let axes = Mat3::from_cols(or_cross(x, y, z), or_cross(y, z, x), or_cross(z, x, y));
    let rotation = unit_rotation(Quat::from_mat3(&axes).to_array());
    Transform { position: matrix.w_axis.truncate(), rotation, scale }
}

fn add_mesh(
    node: &mut Node,
    document: &Document,
    json: &schema::Node,
    mesh: usize,
    parts: Range<usize>,
) -> Result<()> {
    let mesh = &document.root.meshes[mesh];
    let targets = mesh.primitives.iter().map(|it| it.targets.len()).max().unwrap_or(0);
    // Each part of each node is a draw, with a matrix of its own.
    document.budget.spend(mesh.primitives.len() + targets, size_of::<Mat4>())?;
    node.parts = parts.collect();
    let weights = json.weights.as_ref().unwrap_or(&mesh.weights);
    let weight = |target| weights.get(target).copied().filter(|it: &f32| it.is_finite());
    node.morph_weights = (0..targets).map(|target| weight(target).unwrap_or(0.0)).collect();
    node.skin = json.skin;
    if let Some(instancing) = &json.extensions.instancing {
        node.instances = instances(document, &instancing.attributes)?;
        if node.instances.is_empty() && !instancing.attributes.is_empty() {
            node.parts.clear();
        }
    }
    Ok(())
}

fn check_joints(node: &Node, skins: &[Skin], highest_joints: &[Option<u16>]) -> Result<()> {
    let Some(skin) = node.skin else {
        return Ok(());
    };
    let count = item(skins, "skin", skin)?.joints.len();
    match node.parts.iter().filter_map(|&part| highest_joints[part]).max() {
        Some(joint) if usize::from(joint) >= count => {
            invalid!("its mesh uses joint {joint}, but skin {skin} has only {count}")
        }
        _ => Ok(()),
    }
}

fn instances(document: &Document, attributes: &schema::Attributes) -> Result<Vec<Mat4>> {
    let read = |name| attributes.get(name).map(|&index| finite_floats::<3>(document, index));
    let positions = read("TRANSLATION").transpose()?.unwrap_or_default();
    let scales = read("SCALE").transpose()?.unwrap_or_default();
    let rotations = attributes.get("ROTATION").map(|&index| finite_floats::<4>(document, index));
    let rotations = rotations.transpose()?.unwrap_or_default();
    let counts = [positions.len(), rotations.len(), scales.len()];
    let count = counts.into_iter().max().unwrap_or(0);
    if counts.iter().any(|&it| it != 0 && it != count) {
        invalid!("the attributes of its instances differ in length");
    }
    let mut instances = document.budget.allocate(count)?;
    instances.extend((0..count).map(|index| {
        Mat4::from_scale_rotation_translation(
            scales.get(index).map_or(Vec3::ONE, |&it| it.into()),
            rotations.get(index).map_or(Quat::IDENTITY, |&it| unit_rotation(it)),
            positions.get(index).map_or(Vec3::ZERO, |&it| it.into()),
        )
    }));
    Ok(instances)
}

/// For the node that is added next.
fn add_camera_and_light(data: &mut ModelData, root: &Root, json: &schema::Node) -> Result<()> {
    let node = data.nodes.len();
    let name =
        |own: &Option<String>| own.as_ref().or(json.name.as_ref()).cloned().unwrap_or_default();
    if let Some(index) = json.camera {
        let camera = item(&root.cameras, "camera", index)?;
        let (json, lens) = match (&camera.perspective, &camera.orthographic) {
            (Some(it), _) => {
                (it, NodeLens::Perspective { fov_y: it.yfov, aspect: it.aspect_ratio })
            }
            (_, Some(it)) => {
                (it, NodeLens::Orthographic { width: 2.0 * it.xmag, height: 2.0 * it.ymag })
            }
            _ => invalid!("camera {index} is neither perspective nor orthographic"),
        };
        let (near, far) = (json.znear, json.zfar.unwrap_or(f32::INFINITY));
        data.cameras.push(NodeCamera { name: name(&camera.name), node, lens, near, far });
    }
    if let Some(reference) = &json.extensions.punctual {
        let light = item(&root.extensions.punctual.lights, "light", reference.light)?;
        let kind = match &*light.kind {
            "directional" => NodeLightKind::Directional,
            "point" => NodeLightKind::Point,
            "spot" => NodeLightKind::Spot {
                inner_angle: light.spot.inner_cone_angle,
                outer_angle: light.spot.outer_cone_angle.unwrap_or(FRAC_PI_4),
            },
            other => invalid!("{} is no type of light", quote(other)),
        };
        data.lights.push(NodeLight {
            name: name(&light.name),
            node,
            kind,
            color: light.color.map_or(Vec3::ONE, Vec3::from),
            intensity: light.intensity.unwrap_or(1.0),
            range: light.range.filter(|&range| range > 0.0).unwrap_or(f32::INFINITY),
        });
    }
    Ok(())
}
