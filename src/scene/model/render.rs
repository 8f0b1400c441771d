//! Drawing a model: what is solid first, and then what is see-through, from back to front.

use std::ops::Range;

use glam::{Mat4, Vec2, Vec3, Vec4};

use super::batch::{Batch, Look};
use super::maps::UNIFORMS;
use super::{Light, Model};
use crate::obj::Material;
use crate::scene::transform::{normal_matrix, unit_axes};
use crate::{Blend, Camera, Compare, Face, Primitive, RenderState, Result, Shader};
use crate::{UniformValue, VertexSemantic, Winding};

const VERTEX_SHADER: &str = include_str!("../../../shaders_glsl/model.vert");
const FRAGMENT_SHADER: &str = include_str!("../../../shaders_glsl/model.frag");

/// From this alpha on, a texel of a cut-out hides what is behind it.
const SOLID: f32 = 0.95;
const ANY_ALPHA: Vec2 = Vec2::new(-1.0, 2.0);
const SOLID_ALPHA: Vec2 = Vec2::new(SOLID, 2.0);
const SOFT_ALPHA: Vec2 = Vec2::new(0.5 / 255.0, SOLID);

/// How much of a batch lets what is behind it show.
#[derive(Clone, Copy, PartialEq)]
enum Cover {
    Solid,
    /// Some of its texels or vertices do, as around a leaf.
    CutOut,
    /// All of it does, as glass.
    Clear,
}

impl Model {
    /// Draws the model with the built-in lit shader.
    ///
    /// The context's state holds, and is left as it was, but the depth test is always on, and
    /// see-through parts are blended. So draw a model that has such parts after what is behind it.
    pub fn render(&self, camera: &Camera, transform: impl Into<Mat4>) -> Result<()> {
        self.with_built_in(|shader| self.render_with(shader, camera, transform))
    }

    /// Draws the model with a shader of your own, which gets those of these that it declares.
    ///
    /// | Uniforms | Type | Holds |
    /// |---|---|---|
    /// | `u_model`, `u_view`, `u_projection`, `u_modelView`, `u_mvp` | `mat4` | The matrices |
    /// | `u_normalMatrix` | `mat3` | Takes normals to the camera's coordinates |
    /// | `u_lightDirection`, `u_up` | `vec3` | The ways to the sun and the sky, in the same |
    /// | `u_lightColor`, `u_skyColor`, `u_groundColor` | `vec3` | The [`Light`] |
    /// | `u_ambient`, `u_diffuse`, `u_specular`, `u_emissive` | `vec3` | The [`Material`] |
    /// | `u_shininess`, `u_opacity`, `u_bumpScale`, `u_pointSize` | `float` | |
    /// | `u_diffuseMap`, `u_specularMap`, `u_emissiveMap` | `sampler2D` | White if there is none |
    /// | `u_normalMap` | `sampler2D` | Tangent-space normals, flat if there is none |
    /// | `u_alphaMap` | `sampler2D` | The opacity, in alpha |
    /// | `u_diffuseUv`, `u_normalUv` and so on | `vec4` | Sample at `uv * xy + zw` |
    /// | `u_hasNormals`, `u_isSurface` | `bool` | Lines and points are no surface |
    /// | `u_alphaRange` | `vec2` | Discard alpha outside `x..y`, for cut-outs in any order |
    ///
    /// An attribute that a part lacks is constant: white, a uv of zero, a normal along +Y.
    pub fn render_with(
        &self,
        shader: &mut Shader,
        camera: &Camera,
        transform: impl Into<Mat4>,
    ) -> Result<()> {
        let transform = transform.into();
        self.with_view(shader, camera, transform, |shader, state| {
            let splits_cut_outs = shader.has_uniform("u_alphaRange");
            for batch in &self.batches {
                let alpha_range = match self.cover(batch.look) {
                    Cover::Solid => ANY_ALPHA,
                    Cover::CutOut if splits_cut_outs => SOLID_ALPHA,
                    _ => continue,
                };
                self.set_material(shader, batch.look, alpha_range)?;
                self.visible_runs(batch).try_for_each(|run| batch.faces.render(shader, run))?;
            }
            self.render_see_through(shader, camera.view() * transform, state)
        })
    }

    /// Draws the edges of the triangles, and the lines and points, in one colour.
    ///
    /// To lay them over the model, draw that first with a `polygon_offset`.
    pub fn render_wireframe(
        &self,
        camera: &Camera,
        transform: impl Into<Mat4>,
        color: Vec4,
    ) -> Result<()> {
        let mut material = Material::default();
        (material.diffuse, material.opacity) = (color.truncate(), color.w);
        let draw = |shader: &mut Shader, state: RenderState| {
            // Chromium's software renderer would offset the lines too.
            let state = RenderState { polygon_offset: None, ..state };
            self.gl.set_state(RenderState { blend: Some(Blend::ALPHA), ..state });
            self.set_values(shader, &material, None, ANY_ALPHA)?;
            offer(shader, "u_bumpScale", 0.0)?;
            offer(shader, "u_hasNormals", false)?;
            offer(shader, "u_isSurface", false)?;
            for batch in &self.batches {
                let edges = batch.edges(&self.gl, &self.obj.parts)?;
                self.visible_runs(batch).try_for_each(|run| edges.render(shader, run))?;
            }
            Ok(())
        };
        self.with_built_in(|shader| self.with_view(shader, camera, transform.into(), draw))
    }

    fn with_built_in(&self, draw: impl FnOnce(&mut Shader) -> Result<()>) -> Result<()> {
        match &mut *self.shader.borrow_mut() {
            Some(shader) => draw(shader),
            none => draw(none.insert(Shader::new(&self.gl, VERTEX_SHADER, FRAGMENT_SHADER)?)),
        }
    }

    /// Sets what all parts share, runs `draw`, and gives the context its state back.
    fn with_view(
        &self,
        shader: &mut Shader,
        camera: &Camera,
        transform: Mat4,
        draw: impl FnOnce(&mut Shader, RenderState) -> Result<()>,
    ) -> Result<()> {
        self.set_view(shader, camera, transform)?;
        let before = self.gl.state();
        let is_mirrored = unit_axes(transform).determinant() < 0.0;
        let is_clockwise = (before.front_face == Winding::Clockwise) != is_mirrored;
        let state = RenderState {
            depth_test: before.depth_test.or(Some(Compare::Less)),
            front_face: if is_clockwise { Winding::Clockwise } else { Winding::CounterClockwise },
            ..before
        };
        self.gl.set_state(state);
        let outcome = draw(shader, state);
        self.gl.set_state(before);
        outcome
    }

    fn render_see_through(
        &self,
        shader: &mut Shader,
        model_view: Mat4,
        state: RenderState,
    ) -> Result<()> {
        let mut queue = Vec::new();
        for batch in self.batches.iter().filter(|batch| self.cover(batch.look) != Cover::Solid) {
            let depth = |member| model_view.transform_point3(batch.center_of(member)).z;
            let members = self.visible_runs(batch).flatten();
            queue.extend(members.map(|member| (depth(member), batch, member)));
        }
        queue.sort_by(|a, b| a.0.total_cmp(&b.0));

        let blended = RenderState { blend: state.blend.or(Some(Blend::ALPHA)), ..state };
        let splits_cut_outs = shader.has_uniform("u_alphaRange");
        let mut current = None;
        for (_, batch, member) in queue {
            let is_clear = self.cover(batch.look) == Cover::Clear;
            if current.replace(batch.look) != Some(batch.look) {
                let alpha_range = if is_clear { ANY_ALPHA } else { SOFT_ALPHA };
                self.set_material(shader, batch.look, alpha_range)?;
            }
            // The inside of a glass is behind its outside.
            let has_two_sides = is_clear && batch.look.primitive == Primitive::Triangles;
            let culls = match state.cull {
                None if has_two_sides => &[Some(Face::Front), Some(Face::Back)][..],
                _ => &[state.cull],
            };
            for &cull in culls {
                let depth_write = state.depth_write && !is_clear && !splits_cut_outs;
                self.gl.set_state(RenderState { cull, depth_write, ..blended });
                batch.faces.render(shader, member..member + 1)?;
            }
        }
        Ok(())
    }

    fn cover(&self, look: Look) -> Cover {
        if look.material.is_some_and(|index| self.obj.materials[index].opacity < SOLID) {
            Cover::Clear
        } else if look.has_alpha
            || self.maps.of(look.material).has_alpha()
            || look.material.is_some_and(|index| self.obj.materials[index].opacity < 1.0)
        {
            Cover::CutOut
        } else {
            Cover::Solid
        }
    }

    /// The visible members of a batch, as few ranges.
    fn visible_runs(&self, batch: &Batch) -> impl Iterator<Item = Range<usize>> {
        let runs = batch.members.split(|member| !self.is_visible[member.part]);
        let ranges = runs.scan(0, |start, run| {
            let range = *start..*start + run.len();
            *start = range.end + 1;
            Some(range)
        });
        ranges.filter(|range| !range.is_empty())
    }

    fn set_view(&self, shader: &mut Shader, camera: &Camera, transform: Mat4) -> Result<()> {
        let (view, projection) = (camera.view(), camera.projection());
        let model_view = view * transform;
        offer(shader, "u_model", transform)?;
        offer(shader, "u_view", view)?;
        offer(shader, "u_projection", projection)?;
        offer(shader, "u_modelView", model_view)?;
        offer(shader, "u_mvp", projection * model_view)?;
        offer(shader, "u_normalMatrix", normal_matrix(model_view))?;
        offer(shader, "u_pointSize", self.point_size)?;

        let Light { direction, follows_camera, color, sky, ground } = self.light;
        let direction = if follows_camera { direction } else { view.transform_vector3(direction) };
        offer(shader, "u_lightDirection", direction.normalize_or_zero())?;
        offer(shader, "u_up", view.transform_vector3(Vec3::Y))?;
        offer(shader, "u_lightColor", color)?;
        offer(shader, "u_skyColor", sky)?;
        offer(shader, "u_groundColor", ground)?;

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

    fn set_material(&self, shader: &mut Shader, look: Look, alpha_range: Vec2) -> Result<()> {
        let mut plain = Material::default();
        if look.has_colors {
            plain.diffuse = Vec3::ONE;
        }
        let material = look.material.map_or(&plain, |index| &self.obj.materials[index]);
        self.set_values(shader, material, look.material, alpha_range)?;
        let normal_map = material.normal_map.as_ref().filter(|_| look.has_tangents);
        offer(shader, "u_bumpScale", normal_map.map_or(0.0, |map| map.bump_scale))?;
        offer(shader, "u_hasNormals", look.has_normals)?;
        let is_surface = matches!(
            look.primitive,
            Primitive::Triangles | Primitive::TriangleStrip | Primitive::TriangleFan
        );
        offer(shader, "u_isSurface", is_surface)
    }

    fn set_values(
        &self,
        shader: &mut Shader,
        material: &Material,
        maps: Option<usize>,
        alpha_range: Vec2,
    ) -> Result<()> {
        offer(shader, "u_ambient", material.ambient)?;
        offer(shader, "u_diffuse", material.diffuse)?;
        offer(shader, "u_specular", material.specular)?;
        offer(shader, "u_emissive", material.emissive)?;
        offer(shader, "u_shininess", material.shininess)?;
        offer(shader, "u_opacity", material.opacity)?;
        offer(shader, "u_alphaRange", alpha_range)?;
        for (layer, [sampler, placement]) in self.maps.of(maps).0.iter().zip(UNIFORMS) {
            offer(shader, sampler, &layer.texture)?;
            offer(shader, placement, layer.placement)?;
        }
        Ok(())
    }
}

/// Sets a uniform if the shader declares it.
fn offer(shader: &mut Shader, name: &str, value: impl UniformValue) -> Result<()> {
    if shader.has_uniform(name) { shader.set_uniform(name, value) } else { Ok(()) }
}
