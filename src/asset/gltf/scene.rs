//! The tree of nodes, with their skins and instances.

use std::ops::Range;

use glam::{Mat4, Quat, Vec3};

use super::accessor::Accessor;
use super::buffers::Document;
use super::camera_and_light::{camera, light};
use super::fault::{Within, invalid, item};
use super::schema::{self, Root};
use super::transform::{node_transform, unit_rotation};
use crate::asset::model::{ModelData, Node, Part, Skin};
use crate::asset::warning::Report;
use crate::error::Result;

/// How the file's nodes are related. Nodes are given by the file's own indices.
pub struct Tree {
    /// All nodes in depth-first order, so that parents come before their children.
    order: Vec<usize>,
    /// Each node's place in that order, which is its index in the model.
    pub new_indices: Vec<usize>,
    parents: Vec<Option<usize>>,
    /// Whether a node is in the default scene. The others may still be joints.
    pub is_shown: Vec<bool>,
}

impl Tree {
    pub fn new(root: &Root) -> Result<Self> {
        const UNREACHED: usize = usize::MAX;
        let count = root.nodes.len();
        let parents = find_parents(root)?;
        let mut order = Vec::with_capacity(count);
        let mut new_indices = vec![UNREACHED; count];
        let roots = (0..count).filter(|&node| parents[node].is_none());
        let mut stack: Vec<usize> = roots.rev().collect();
        while let Some(node) = stack.pop() {
            new_indices[node] = order.len();
            order.push(node);
            stack.extend(root.nodes[node].children.iter().rev());
        }
        if let Some(unreached) = new_indices.iter().position(|&index| index == UNREACHED) {
            // No root is above it, so going up for long enough ends in the cycle.
            let node = (0..count).fold(unreached, |node, _| parents[node].unwrap_or(node));
            invalid!("node {node} is its own ancestor: the nodes form a cycle");
        }

        let mut is_shown = listed_in_default_scene(root)?;
        for &node in &order {
            is_shown[node] |= parents[node].is_some_and(|parent| is_shown[parent]);
        }
        Ok(Self { order, new_indices, parents, is_shown })
    }
}

fn find_parents(root: &Root) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; root.nodes.len()];
    for (index, node) in root.nodes.iter().enumerate() {
        for &child in &node.children {
            item(&root.nodes, "node", child).within("node", index)?;
            if let Some(other) = parents[child] {
                invalid!("node {child} is a child of both node {other} and node {index}");
            }
            parents[child] = Some(index);
        }
    }
    Ok(parents)
}

/// Whether the default scene lists each node. In a file with no scenes, all nodes count.
fn listed_in_default_scene(root: &Root) -> Result<Vec<bool>> {
    if root.scenes.is_empty() {
        return Ok(vec![true; root.nodes.len()]);
    }
    let mut is_listed = vec![false; root.nodes.len()];
    let scene = root.scene.unwrap_or(0);
    for &node in &item(&root.scenes, "scene", scene)?.nodes {
        item(&root.nodes, "node", node).within("scene", scene)?;
        is_listed[node] = true;
    }
    Ok(is_listed)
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
    let highest_joints: Vec<_> = data.parts.iter().map(Part::highest_joint).collect();
    for &index in &tree.order {
        let json = &document.root.nodes[index];
        let mut node = Node {
            name: json.name.clone().unwrap_or_default(),
            parent: tree.parents[index].map(|parent| tree.new_indices[parent]),
            transform: node_transform(json, report).within("node", index)?,
            ..Default::default()
        };
        if tree.is_shown[index] {
            if let Some(mesh) = json.mesh {
                add_mesh(&mut node, document, json, mesh, mesh_parts[mesh].clone())
                    .within("node", index)?;
                check_joints(&node, &data.skins, &highest_joints).within("node", index)?;
            }
            let new_index = tree.new_indices[index];
            data.cameras.extend(camera(document.root, json, new_index).within("node", index)?);
            data.lights.extend(light(document.root, json, new_index).within("node", index)?);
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

fn add_mesh(
    node: &mut Node,
    document: &Document,
    json: &schema::Node,
    mesh: usize,
    parts: Range<usize>,
) -> Result<()> {
    let mesh = &document.root.meshes[mesh];
    let targets =
        mesh.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0);
    // Each part of each node is a draw, with a matrix of its own.
    document.budget.spend(mesh.primitives.len() + targets, size_of::<Mat4>())?;
    node.parts = parts.collect();
    let weights = json.weights.as_ref().unwrap_or(&mesh.weights);
    let weight = |target| weights.get(target).copied().filter(|weight: &f32| weight.is_finite());
    node.morph_weights = (0..targets).map(|target| weight(target).unwrap_or(0.0)).collect();
    node.skin = json.skin;
    if let Some(instancing) = &json.extensions.instancing {
        node.instances = instances(document, &instancing.attributes)?;
        // Zero instances draw nothing, but a node with no `instances` is drawn once.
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
    if counts.iter().any(|&length| length != 0 && length != count) {
        invalid!("the attributes of its instances differ in length");
    }
    let mut instances = document.budget.allocate(count)?;
    instances.extend((0..count).map(|index| {
        Mat4::from_scale_rotation_translation(
            scales.get(index).map_or(Vec3::ONE, |&scale| scale.into()),
            rotations.get(index).map_or(Quat::IDENTITY, |&rotation| unit_rotation(rotation)),
            positions.get(index).map_or(Vec3::ZERO, |&position| position.into()),
        )
    }));
    Ok(instances)
}
