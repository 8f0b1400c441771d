//! Drawing with a user's shader, which gets those of the usual uniforms that it declares.

use std::ptr;

use glam::{Mat4, Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::batch::Joined;
use super::instance::{ModelInstance, Placed};
use super::items::{Coverage, Item, Items, SOLID};
use super::maps::Slot;
use super::model::Model;
use super::order::{self, Step};
use super::plain_maps::plain_map;
use super::uniform_names::{PLACES, Place, SAMPLERS, advice};
use crate::VertexSemantic;
use crate::geometry::transform::normal_matrix;
use crate::scene::light::linear_to_srgb;
use crate::{AlphaMode, Camera, Error, Part, RenderState, Result, Shader, UniformValue};

/// The meshes of a pose that is drawn once, by node and batch.
type PosedMeshes = FxHashMap<(usize, usize), Joined>;

impl Model {
    /// Draws the model with a shader of your own, which gets those of these that it declares.
    ///
    /// | Holds | Type | Names |
    /// |---|---|---|
    /// | The model matrix | `mat4` | `u_model`, `model`, `modelMatrix`, `uModel`, `uModelMatrix`, `u_modelMatrix`, `u_ModelMatrix`, `u_world` |
    /// | The view matrix | `mat4` | `u_view`, `view`, `viewMatrix`, `uView`, `uViewMatrix`, `u_viewMatrix`, `u_ViewMatrix` |
    /// | The projection | `mat4` | `u_projection`, `projection`, `projectionMatrix`, `uProjection`, `uProjectionMatrix`, `u_projectionMatrix`, `u_ProjMatrix`, `uPMatrix` |
    /// | View × model | `mat4` | `u_modelView`, `modelView`, `modelViewMatrix`, `uModelViewMatrix`, `uMVMatrix` |
    /// | Projection × view | `mat4` | `u_viewProjection`, `viewProjection`, `u_ViewProjMatrix` |
    /// | All three | `mat4` | `u_mvp`, `mvp`, `MVP`, `u_mvpMatrix`, `u_MvpMatrix`, `u_worldViewProjection` |
    /// | Normals to the camera's coordinates | `mat3`, `mat4` | `u_normalMatrix` |
    /// | Normals to the world's | `mat3`, `mat4` | `u_worldInverseTranspose` |
    /// | The first of those if the shader has view × model, else the second | `mat3`, `mat4` | `normalMatrix`, `uNormalMatrix`, `u_NormalMatrix`, `uNMatrix` |
    /// | The camera's position | `vec3` | `u_eye`, `viewPos`, `camPos`, `cameraPosition`, `u_cameraPosition`, `u_viewWorldPosition` |
    /// | The base colour map | `sampler2D` | `u_diffuseMap`, `diffuseMap`, `texture_diffuse1`, `material.texture_diffuse1`, `material.diffuse`, `albedoMap`, `uSampler`, `u_Sampler`, `u_texture` |
    /// | The specular colour map | `sampler2D` | `u_specularMap`, `specularMap`, `texture_specular1`, `material.texture_specular1`, `material.specular` |
    /// | The emissive map | `sampler2D` | `u_emissiveMap`, `emissiveMap`, `texture_emissive1` |
    /// | Tangent-space normals | `sampler2D` | `u_normalMap`, `normalMap`, `texture_normal1`, `material.texture_normal1` |
    /// | Opacity, in alpha | `sampler2D` | `u_alphaMap` |
    /// | Sample each at `uv * xy + zw` | `vec4` | `u_diffuseUv`, `u_specularUv`, `u_emissiveUv`, `u_normalUv`, `u_alphaUv` |
    /// | The material's colours | `vec3` | `u_diffuse`, `u_ambient`, `u_specular`, `u_emissive` |
    /// | Its other values | `float` | `u_shininess`, `u_metallic`, `u_roughness`, `u_opacity`, `u_bumpScale`, `u_pointSize` |
    /// | Directions to the sun and the sky, in the camera's coordinates | `vec3` | `u_lightDirection`, `u_up` |
    /// | The [`Light`](crate::Light) | `vec3` | `u_lightColor`, `u_skyColor`, `u_groundColor` |
    /// | What the part is like | `bool` | `u_hasNormals`, `u_isSurface` |
    /// | Discard alpha outside `x..y`, for cut-outs in any order | `vec2` | `u_alphaRange` |
    ///
    /// A uniform of another type is left alone. Colours and maps are sRGB, as tutorials expect.
    /// A map or attribute that a part lacks is neutral: white, a flat normal, a uv of zero.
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
    /// Draws it as [`Model::render_with`] does. Skins and morph targets are applied on the CPU.
    pub fn render_with(&self, shader: &mut Shader, camera: &Camera) -> Result<()> {
        let before = self.model.gl.state();
        let outcome = self.render_steps(shader, camera, &before);
        self.model.gl.set_state(before);
        outcome.map_err(|error| match error {
            Error::UnsetUniform(message) => Error::UnsetUniform(format!("{message} {}", advice())),
            other => other,
        })
    }

    fn render_steps(&self, shader: &mut Shader, camera: &Camera, user: &RenderState) -> Result<()> {
        let mut items = Items::new(&[*self], Vec3::ZERO)?;
        let posed = self.bake()?;
        let places = declared_places(shader);
        set_shared(shader, self.model, camera)?;

        // A shader that does not discard draws a cut-out whole, so it must be blended.
        let can_discard = shader.has_uniform("u_alphaRange");
        let is_whole = |item: &Item| !can_discard && is_cut_out(item);
        for item in items.list.iter_mut().filter(|item| is_whole(item)) {
            item.coverage = Coverage::Transparent;
        }
        for step in order::color_steps(items.list.iter(), camera.forward(), |_| 0) {
            let item = step.item;
            let Some(mut state) = step.state(user) else { continue };
            state.depth_write |= is_whole(item) && user.depth_write;
            self.model.gl.set_state(state);

            for &(place, name) in &places {
                set_place(shader, place, name, item.matrix, camera);
            }
            set_material(shader, &step)?;
            let mesh = posed.get(&(item.placement.node, item.placement.batch));
            let mesh = mesh.or(item.placement.baked.get().map(Box::as_ref));
            mesh.unwrap_or(&item.batch.faces).render(shader, item.members.clone())?;
        }
        Ok(())
    }

    /// Makes the meshes that a plain shader cannot draw from the model's own.
    fn bake(&self) -> Result<PosedMeshes> {
        let is_at_rest = ptr::eq(self.pose, &self.model.rest_pose);
        let (mut posed, mut outcome) = (PosedMeshes::default(), Ok(()));
        self.for_each_batch(|Placed { placement, batch, deformation, .. }| {
            let is_deformed = !deformation.joints.is_empty() || batch.morphs.is_some();
            let lacks_normals = batch.key.is_surface && !batch.key.has_normals;
            let (key, is_kept) = ((placement.node, placement.batch), is_at_rest || !is_deformed);
            let is_done =
                if is_kept { placement.baked.get().is_some() } else { posed.contains_key(&key) };
            if is_done || !(is_deformed || lacks_normals || batch.key.has_colors) {
                return;
            }
            let baked = batch.remade(&self.model.gl, self.model.parts(), |part| {
                let mut geometry = deformation.apply(part).into_owned();
                geometry.colors.iter_mut().for_each(|it| *it = encoded(it.truncate()).extend(it.w));
                if lacks_normals {
                    geometry.generate_normals(0.0)?;
                    return Ok(geometry.into());
                }
                Ok(Part { second_uvs: part.second_uvs.clone(), ..geometry.into() })
            });
            match baked {
                Ok(mesh) if is_kept => _ = placement.baked.set(Box::new(mesh)),
                Ok(mesh) => _ = posed.insert(key, mesh),
                Err(error) => outcome = Err(error),
            }
        });
        outcome.map(|()| posed)
    }
}

fn is_cut_out(Item { material, tint, .. }: &Item) -> bool {
    material.alpha_mode != AlphaMode::Opaque && material.base_color.w * tint.w >= SOLID
}

fn declared_places(shader: &Shader) -> Vec<(Place, &'static str)> {
    let all = PLACES.iter().flat_map(|&(place, names)| names.iter().map(move |&it| (place, it)));
    let mut places: Vec<_> = all.filter(|(_, name)| shader.has_uniform(name)).collect();
    let lights_in_view = places.iter().any(|&(place, _)| place == Place::ModelView);
    for (place, _) in places.iter_mut().filter(|(place, _)| *place == Place::Normal) {
        *place = if lights_in_view { Place::ViewNormal } else { Place::WorldNormal };
    }
    places
}

fn set_place(shader: &mut Shader, place: Place, name: &str, model: Mat4, camera: &Camera) {
    let mut set_normal_matrix = |matrix: Mat4| {
        let normals = normal_matrix(matrix);
        _ = offer(shader, name, normals) || offer(shader, name, Mat4::from_mat3(normals));
    };
    let matrix = match place {
        Place::Model => model,
        Place::View => camera.view(),
        Place::Projection => camera.projection(),
        Place::ModelView => camera.view() * model,
        Place::ViewProjection => camera.view_projection(),
        Place::ModelViewProjection => camera.projection() * (camera.view() * model),
        Place::ViewNormal => return set_normal_matrix(camera.view() * model),
        Place::WorldNormal | Place::Normal => return set_normal_matrix(model),
        Place::Eye => {
            offer(shader, name, camera.position);
            return;
        }
    };
    offer(shader, name, matrix);
}

/// Sets what all parts share.
fn set_shared(shader: &mut Shader, model: &Model, camera: &Camera) -> Result<()> {
    let (light, to_view) = (&model.light, camera.rotation.conjugate());
    offer(shader, "u_pointSize", model.point_size);
    offer(shader, "u_lightDirection", to_view * light.sun_direction(camera));
    offer(shader, "u_up", to_view * camera.unit_up());
    offer(shader, "u_lightColor", light.color);
    offer(shader, "u_skyColor", light.sky);
    offer(shader, "u_groundColor", light.ground);

    for (semantic, stand_in) in [
        (VertexSemantic::Normal, Vec4::Y),
        (VertexSemantic::Tangent, Vec4::X + Vec4::W),
        (VertexSemantic::Color, Vec4::ONE),
        (VertexSemantic::Uv0, Vec4::W),
    ] {
        if let Some(name) = shader.attribute_name(semantic) {
            shader.set_attribute(&name, stand_in)?;
        }
    }
    Ok(())
}

fn set_material(shader: &mut Shader, step: &Step) -> Result<()> {
    let Item { model, batch, material, maps, tint, .. } = step.item;
    let color = material.base_color * tint;
    let diffuse = encoded(color.truncate());
    let has_alpha = material.alpha_mode != AlphaMode::Opaque;
    let opacity = if has_alpha { color.w } else { tint.w };
    _ = offer(shader, "u_diffuse", diffuse) || offer(shader, "u_diffuse", diffuse.extend(opacity));
    offer(shader, "u_ambient", diffuse);
    offer(shader, "u_emissive", encoded(material.emissive));
    offer(shader, "u_opacity", opacity);
    offer(shader, "u_metallic", material.metallic);
    offer(shader, "u_roughness", material.roughness);

    // Blinn-Phong's highlight of the same width and colour.
    let reflectance = (material.specular_color * 0.04).min(Vec3::ONE) * material.specular;
    offer(shader, "u_specular", encoded(reflectance.lerp(color.truncate(), material.metallic)));
    offer(shader, "u_shininess", (2.0 / material.roughness.powi(4) - 2.0).clamp(1.0, 1000.0));

    let is_bumpy = batch.key.has_tangents && maps.get(Slot::Normal).is_some();
    offer(shader, "u_bumpScale", if is_bumpy { material.normal_scale } else { 0.0 });
    offer(shader, "u_hasNormals", batch.key.has_normals || batch.key.is_surface);
    offer(shader, "u_isSurface", batch.key.is_surface);
    offer(shader, "u_alphaRange", step.alpha_range.min(Vec2::splat(2.0)));

    for (slot, placement, names) in SAMPLERS {
        let layer = match slot {
            Slot::Opacity => maps.get(slot).or(maps.get(Slot::BaseColor)).filter(|_| has_alpha),
            _ => maps.get(slot),
        };
        let transform = layer.map(|layer| layer.transform).unwrap_or_default();
        let scale = Vec2::new(transform.x_axis.x, transform.y_axis.y);
        offer(shader, placement, Vec4::from((scale, transform.translation)));
        for name in names {
            if shader.has_uniform(name) {
                offer(shader, name, plain_map(&model.gl, slot, layer)?);
            }
        }
    }
    Ok(())
}

fn encoded(color: Vec3) -> Vec3 {
    color.map(linear_to_srgb)
}

/// Sets a uniform if the shader declares it with this type, and says whether it did.
fn offer(shader: &mut Shader, name: &str, value: impl UniformValue) -> bool {
    shader.has_uniform(name) && shader.set_uniform(name, value).is_ok()
}
