//! Drawing with a user's shader, which gets those of the usual uniforms that it declares.

use std::collections::hash_map::Entry;
use std::ptr;

use glam::{Mat4, Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::batch::JoinedMesh;
use super::custom_textures::texture_for_custom_shader;
use super::instance::{ModelInstance, PlacedBatch};
use super::items::{Coverage, DrawItem, DrawItems, OPAQUE_ALPHA};
use super::model::Model;
use super::order::{self, Step};
use super::textures::Slot;
use super::uniform_names::{SAMPLERS, SCENE_UNIFORMS, SceneUniform, advice};
use crate::geometry::transform::normal_matrix;
use crate::scene::keeping_state;
use crate::scene::light::linear_to_srgb;
use crate::{
    AlphaMode, Camera, Error, Part, RenderState, Result, Shader, UniformValue, VertexSemantic,
};

/// The share of light that a non-metal reflects head on, as glTF has it.
const DIELECTRIC_REFLECTANCE: f32 = 0.04;

/// Meshes that were deformed for one draw, by the index of their node and of their batch.
type PosedMeshes = FxHashMap<(usize, usize), JoinedMesh>;

impl Model {
    /// Draws the model with a shader of your own, and sets each uniform below that it declares.
    ///
    /// | Value | Type | Names |
    /// |---|---|---|
    /// | The model matrix | `mat4` | `u_model`, `model`, `modelMatrix`, `uModel`, `uModelMatrix`, `u_modelMatrix`, `u_ModelMatrix`, `u_world` |
    /// | The view matrix | `mat4` | `u_view`, `view`, `viewMatrix`, `uView`, `uViewMatrix`, `u_viewMatrix`, `u_ViewMatrix` |
    /// | The projection | `mat4` | `u_projection`, `projection`, `projectionMatrix`, `uProjection`, `uProjectionMatrix`, `u_projectionMatrix`, `u_ProjMatrix`, `uPMatrix` |
    /// | View × model | `mat4` | `u_modelView`, `modelView`, `modelViewMatrix`, `uModelViewMatrix`, `uMVMatrix` |
    /// | Projection × view | `mat4` | `u_viewProjection`, `viewProjection`, `u_ViewProjMatrix` |
    /// | Projection × view × model | `mat4` | `u_mvp`, `mvp`, `MVP`, `u_mvpMatrix`, `u_MvpMatrix`, `u_worldViewProjection` |
    /// | The normal matrix to view space | `mat3`, `mat4` | `u_normalMatrix` |
    /// | The normal matrix to world space | `mat3`, `mat4` | `u_worldInverseTranspose` |
    /// | The normal matrix to view space if the shader has view × model, or else to world space | `mat3`, `mat4` | `normalMatrix`, `uNormalMatrix`, `u_NormalMatrix`, `uNMatrix` |
    /// | The camera's position | `vec3` | `u_eye`, `viewPos`, `camPos`, `cameraPosition`, `u_cameraPosition`, `u_viewWorldPosition` |
    /// | The base colour map | `sampler2D` | `u_diffuseMap`, `diffuseMap`, `texture_diffuse1`, `material.texture_diffuse1`, `material.diffuse`, `albedoMap`, `uSampler`, `u_Sampler`, `u_texture` |
    /// | The specular colour map | `sampler2D` | `u_specularMap`, `specularMap`, `texture_specular1`, `material.texture_specular1`, `material.specular` |
    /// | The emissive map | `sampler2D` | `u_emissiveMap`, `emissiveMap`, `texture_emissive1` |
    /// | The normal map, in tangent space | `sampler2D` | `u_normalMap`, `normalMap`, `texture_normal1`, `material.texture_normal1` |
    /// | The opacity map, in its alpha | `sampler2D` | `u_alphaMap` |
    /// | Each map's UV transform, to apply as `uv * xy + zw` | `vec4` | `u_diffuseUv`, `u_specularUv`, `u_emissiveUv`, `u_normalUv`, `u_alphaUv` |
    /// | The material's colours | `vec3` | `u_diffuse`, `u_ambient`, `u_specular`, `u_emissive` |
    /// | Its other values | `float` | `u_shininess`, `u_metallic`, `u_roughness`, `u_opacity`, `u_bumpScale`, `u_pointSize` |
    /// | The directions towards the sun and the sky, in view space | `vec3` | `u_lightDirection`, `u_up` |
    /// | The linear colours of the model's [`light`](Self::light) | `vec3` | `u_lightColor`, `u_skyColor`, `u_groundColor` |
    /// | Whether the part has normals, and whether it is made of triangles | `bool` | `u_hasNormals`, `u_isSurface` |
    /// | The alpha test: discard fragments outside `x..y`, and cut-outs need no sorting | `vec2` | `u_alphaRange` |
    ///
    /// A uniform of another type is left alone. The material's colours and maps are sRGB, as
    /// tutorials expect. A map or attribute that a part lacks gets a neutral value: white, a flat
    /// normal, or a UV of zero.
    ///
    /// Set any other uniform before the call, which fails if one is unset.
    pub fn render_with(
        &self,
        shader: &mut Shader,
        camera: &Camera,
        transform: impl Into<Mat4>,
    ) -> Result<()> {
        self.at(transform).render_with(shader, camera)
    }
}

impl ModelInstance<'_> {
    /// Draws the instance as [`Model::render_with`] does. Skins and morph targets are applied on
    /// the CPU.
    pub fn render_with(&self, shader: &mut Shader, camera: &Camera) -> Result<()> {
        let outcome = keeping_state(&self.model.gl, |user_state| {
            self.render_steps(shader, camera, &user_state)
        });
        outcome.map_err(|error| match error {
            Error::UnsetUniform(message) => Error::UnsetUniform(format!("{message} {}", advice())),
            other => other,
        })
    }

    fn render_steps(
        &self,
        shader: &mut Shader,
        camera: &Camera,
        user_state: &RenderState,
    ) -> Result<()> {
        // The user's shader gets true world positions, so nothing is relative to the eye.
        let mut items = DrawItems::new(&[*self], Vec3::ZERO)?;
        let posed_meshes = self.prepare_meshes()?;
        let scene_uniforms = declared_scene_uniforms(shader);
        set_shared(shader, self.model, camera)?;

        // A shader with no alpha test would fill a cut-out's holes, so the cut-out is blended.
        let has_alpha_test = shader.has_uniform("u_alphaRange");
        let is_blended_cut_out = |item: &DrawItem| !has_alpha_test && is_cut_out(item);
        for item in &mut items.list {
            if is_blended_cut_out(item) {
                item.coverage = Coverage::Transparent;
            }
        }
        for step in order::color_steps(&items.list, camera.forward(), |_| 0) {
            let item = step.item;
            let Some(mut state) = step.state(user_state) else { continue };
            state.depth_write |= is_blended_cut_out(item) && user_state.depth_write;
            self.model.gl.set_state(state);

            for &(uniform, name) in &scene_uniforms {
                set_scene_uniform(shader, uniform, name, item.matrix, camera);
            }
            set_material(shader, &step);
            set_maps(shader, item)?;
            let posed = posed_meshes.get(&(item.node_batch.node, item.node_batch.batch));
            let at_rest = item.node_batch.custom_shader_mesh.get().map(Box::as_ref);
            posed.or(at_rest).unwrap_or(&item.batch.mesh).render(shader, item.members.clone())?;
        }
        Ok(())
    }

    /// Does on the CPU what only the built-in shader does on the GPU: skinning, morphing, flat
    /// shading and converting vertex colours. The model keeps the meshes that do not depend on the
    /// pose, and the others are returned.
    fn prepare_meshes(&self) -> Result<PosedMeshes> {
        let mut posed_meshes = PosedMeshes::default();
        let mut outcome = Ok(());
        self.for_each_batch(|placed| {
            if outcome.is_ok() {
                outcome = self.prepare_mesh(&placed, &mut posed_meshes);
            }
        });
        outcome.map(|()| posed_meshes)
    }

    fn prepare_mesh(&self, placed: &PlacedBatch, posed_meshes: &mut PosedMeshes) -> Result<()> {
        let &PlacedBatch { node_batch, batch, deformation, .. } = placed;
        let is_deformed = !deformation.joints.is_empty() || batch.morphs.is_some();
        let lacks_normals = batch.key.is_surface && !batch.key.has_normals;
        if !(is_deformed || lacks_normals || batch.key.has_colors) {
            return Ok(());
        }
        let convert = |part: &Part| {
            let mut geometry = deformation.apply(part).into_owned();
            for color in &mut geometry.colors {
                *color = to_srgb(color.truncate()).extend(color.w);
            }
            if lacks_normals {
                // This splits vertices, so the second UVs would no longer match them.
                geometry.generate_normals(0.0)?;
                return Ok(geometry.into());
            }
            Ok(Part { second_uvs: part.second_uvs.clone(), ..geometry.into() })
        };
        let build = || batch.rebuilt_mesh(&self.model.gl, self.model.parts(), convert);

        let is_at_rest = ptr::eq(self.pose, &self.model.rest_pose);
        if is_deformed && !is_at_rest {
            if let Entry::Vacant(entry) = posed_meshes.entry((node_batch.node, node_batch.batch)) {
                entry.insert(build()?);
            }
        } else if node_batch.custom_shader_mesh.get().is_none() {
            _ = node_batch.custom_shader_mesh.set(Box::new(build()?));
        }
        Ok(())
    }
}

fn is_cut_out(DrawItem { material, tint, .. }: &DrawItem) -> bool {
    material.alpha_mode != AlphaMode::Opaque && material.base_color.w * tint.w >= OPAQUE_ALPHA
}

fn declared_scene_uniforms(shader: &Shader) -> Vec<(SceneUniform, &'static str)> {
    let mut declared = Vec::new();
    for (uniform, names) in SCENE_UNIFORMS {
        for &name in names {
            if shader.has_uniform(name) {
                declared.push((uniform, name));
            }
        }
    }
    // Tutorials that have a model-view matrix do their lighting in view space.
    let has_model_view = declared.iter().any(|&(uniform, _)| uniform == SceneUniform::ModelView);
    for (uniform, _) in &mut declared {
        if *uniform == SceneUniform::Normal && has_model_view {
            *uniform = SceneUniform::ViewNormal;
        }
    }
    declared
}

fn set_scene_uniform(
    shader: &mut Shader,
    uniform: SceneUniform,
    name: &str,
    model: Mat4,
    camera: &Camera,
) {
    match uniform {
        SceneUniform::Model => set_if_declared(shader, name, model),
        SceneUniform::View => set_if_declared(shader, name, camera.view()),
        SceneUniform::Projection => set_if_declared(shader, name, camera.projection()),
        SceneUniform::ModelView => set_if_declared(shader, name, camera.view() * model),
        SceneUniform::ViewProjection => set_if_declared(shader, name, camera.view_projection()),
        SceneUniform::ModelViewProjection => {
            set_if_declared(shader, name, camera.projection() * (camera.view() * model))
        }
        SceneUniform::ViewNormal => set_normal_matrix(shader, name, camera.view() * model),
        SceneUniform::WorldNormal | SceneUniform::Normal => set_normal_matrix(shader, name, model),
        SceneUniform::Eye => set_if_declared(shader, name, camera.position),
    };
}

/// Sets a `mat3` or a `mat4`, whichever the shader declares.
fn set_normal_matrix(shader: &mut Shader, name: &str, for_positions: Mat4) -> bool {
    let matrix = normal_matrix(for_positions);
    set_if_declared(shader, name, matrix) || set_if_declared(shader, name, Mat4::from_mat3(matrix))
}

/// Sets what all parts share.
fn set_shared(shader: &mut Shader, model: &Model, camera: &Camera) -> Result<()> {
    let light = &model.light;
    let to_view = camera.rotation.conjugate();
    set_if_declared(shader, "u_pointSize", model.point_size);
    set_if_declared(shader, "u_lightDirection", to_view * light.sun_direction(camera));
    set_if_declared(shader, "u_up", to_view * camera.unit_up());
    set_if_declared(shader, "u_lightColor", light.color);
    set_if_declared(shader, "u_skyColor", light.sky);
    set_if_declared(shader, "u_groundColor", light.ground);

    for (semantic, neutral_value) in [
        (VertexSemantic::Normal, Vec4::Y),
        (VertexSemantic::Tangent, Vec4::X + Vec4::W),
        (VertexSemantic::Color, Vec4::ONE),
        (VertexSemantic::Uv0, Vec4::W),
    ] {
        if let Some(name) = shader.attribute_name(semantic) {
            shader.set_attribute(&name, neutral_value)?;
        }
    }
    Ok(())
}

fn set_material(shader: &mut Shader, step: &Step) {
    let DrawItem { batch, material, textures, tint, .. } = step.item;
    let color = material.base_color * tint;
    let diffuse = to_srgb(color.truncate());
    let has_alpha = material.alpha_mode != AlphaMode::Opaque;
    let opacity = if has_alpha { color.w } else { tint.w };
    if !set_if_declared(shader, "u_diffuse", diffuse) {
        set_if_declared(shader, "u_diffuse", diffuse.extend(opacity));
    }
    set_if_declared(shader, "u_ambient", diffuse);
    set_if_declared(shader, "u_emissive", to_srgb(material.emissive));
    set_if_declared(shader, "u_opacity", opacity);
    set_if_declared(shader, "u_metallic", material.metallic);
    set_if_declared(shader, "u_roughness", material.roughness);

    // The Blinn-Phong highlight that has the same width and colour.
    let reflectance =
        (material.specular_color * DIELECTRIC_REFLECTANCE).min(Vec3::ONE) * material.specular;
    set_if_declared(
        shader,
        "u_specular",
        to_srgb(reflectance.lerp(color.truncate(), material.metallic)),
    );
    set_if_declared(
        shader,
        "u_shininess",
        (2.0 / material.roughness.powi(4) - 2.0).clamp(1.0, 1000.0),
    );

    let uses_normal_map = batch.key.has_tangents && textures.get(Slot::Normal).is_some();
    set_if_declared(
        shader,
        "u_bumpScale",
        if uses_normal_map { material.normal_scale } else { 0.0 },
    );
    set_if_declared(shader, "u_hasNormals", batch.key.has_normals || batch.key.is_surface);
    set_if_declared(shader, "u_isSurface", batch.key.is_surface);
    // The upper limit must fit a `mediump` float.
    set_if_declared(shader, "u_alphaRange", step.alpha_range.min(Vec2::splat(2.0)));
}

fn set_maps(shader: &mut Shader, item: &DrawItem) -> Result<()> {
    let DrawItem { model, material, textures, .. } = item;
    for (slot, uv_name, names) in SAMPLERS {
        let map = match slot {
            Slot::Opacity if material.alpha_mode == AlphaMode::Opaque => None,
            Slot::Opacity => textures.get(slot).or(textures.get(Slot::BaseColor)),
            _ => textures.get(slot),
        };
        let transform = map.map(|map| map.transform).unwrap_or_default();
        let scale = Vec2::new(transform.x_axis.x, transform.y_axis.y);
        set_if_declared(shader, uv_name, Vec4::from((scale, transform.translation)));
        for name in names {
            if shader.has_uniform(name) {
                set_if_declared(shader, name, texture_for_custom_shader(&model.gl, slot, map)?);
            }
        }
    }
    Ok(())
}

fn to_srgb(color: Vec3) -> Vec3 {
    color.map(linear_to_srgb)
}

/// Sets a uniform if the shader declares it with this type, and says whether it did.
fn set_if_declared(shader: &mut Shader, name: &str, value: impl UniformValue) -> bool {
    shader.has_uniform(name) && shader.set_uniform(name, value).is_ok()
}
