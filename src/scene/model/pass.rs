//! Drawing a list of steps with the built-in shader.

use std::ptr;

use glam::{Mat4, Vec3, Vec4};

use super::items::DrawItem;
use super::order::{ANY_ALPHA, Step};
use super::textures::{MapTexture, Slot};
use super::variants::{Defines, Variants, define, has_empty_fragment_shader};
use crate::scene::keeping_state;
use crate::scene::light::Lighting;
use crate::{
    AlphaMode, Camera, Context, Primitive, Projection, RenderState, Result, Shader, Texture,
};

/// How far a face that points away from the eye is pushed back, as a share of its distance. Of two
/// faces that lie back to back, the one that faces the eye then wins the depth test.
const BACK_OFFSET: f32 = 2e-4;

/// The least that such a face is pushed back, in pixels. GL may round a vertex to a sixteenth of a
/// pixel, which tilts two faces in one plane against each other.
const BACK_OFFSET_PIXELS: f32 = 0.25;

/// How far a wireframe is moved towards the eye, in pixels, so that its own faces do not hide it.
/// A line's pixels lie up to half a pixel beside it, so this serves faces tilted by up to 75°.
const WIREFRAME_OFFSET_PIXELS: f32 = 2.0;

/// The variants that read the texture of joints and morph weights.
const DEFORMED: Defines = define::SKIN | define::MORPH;

/// What a pass draws.
#[derive(Clone, Copy)]
pub(super) enum Output<'a> {
    Lit(&'a Lighting),
    /// Only depth, for a shadow map.
    Depth,
    /// The edges, in this linear colour. The lighting only says how to write it to the target.
    Wireframe(&'a Lighting, Vec4),
}

/// What all steps of a pass share.
pub(super) struct Pass<'a> {
    pub gl: &'a Context,
    /// Its position is relative to the eye, as those of the items are.
    pub camera: Camera,
    pub output: Output<'a>,
    /// The joint matrices and morph weights, if any item has some.
    pub deformations: Option<&'a Texture>,
}

/// The uniforms that depend only on the camera.
struct ViewUniforms {
    view_projection: Mat4,
    /// What is added to the clip-space z of a face that points away from the eye.
    back_offset: f32,
}

impl Pass<'_> {
    /// Draws on top of the context's state, and leaves that as it was.
    pub fn render(&self, steps: &[Step]) -> Result<()> {
        keeping_state(self.gl, |user_state| self.render_runs(steps, &user_state))
    }

    /// The variant of the shader that draws a step.
    pub fn defines(&self, step: &Step) -> Defines {
        let DrawItem { batch, material, textures, is_skinned, .. } = step.item;
        let key = &batch.key;
        let when = |is_on: bool, defines: Defines| if is_on { defines } else { 0 };

        let for_vertices = when(*is_skinned, define::SKIN)
            | when(batch.morphs.is_some(), define::MORPH)
            | when(key.primitive == Primitive::Points, define::POINTS);
        let all_maps = textures.iter().fold(0, |defines, map| defines | map.slot.define());
        let alpha_maps = all_maps & (Slot::BaseColor.define() | Slot::Opacity.define());
        let alpha_test = when(step.alpha_range != ANY_ALPHA, define::ALPHA_TEST | alpha_maps);
        let base_map = textures.get(Slot::BaseColor);
        let for_color = for_vertices
            | alpha_test
            | when(
                batch.uses_atlas_tiles && base_map.is_some_and(MapTexture::keeps_tiles),
                define::TILES,
            )
            | when(
                base_map.is_some_and(MapTexture::needs_srgb_decoding),
                define::DECODE_BASE_COLOR,
            );
        // Lines and points have no face to take a normal from.
        let is_unlit = material.unlit || (!key.is_surface && !key.has_normals);

        match self.output {
            Output::Depth => define::DEPTH_ONLY | for_vertices | alpha_test,
            Output::Wireframe(..) => define::UNLIT | for_vertices,
            Output::Lit(_) if is_unlit => {
                define::UNLIT | for_color | alpha_maps | (all_maps & Slot::Emissive.define())
            }
            Output::Lit(_) => {
                let has_normal_map = all_maps & Slot::Normal.define() != 0;
                for_color
                    | all_maps
                    | when(key.has_tangents && has_normal_map, define::TANGENTS)
                    | when(!key.is_surface, define::NO_FACES)
            }
        }
    }

    /// Sets each uniform only as often as it can change: for a run of steps that share a shader,
    /// for those among them that share a material, and for each step.
    fn render_runs(&self, steps: &[Step], user_state: &RenderState) -> Result<()> {
        let variants = self.gl.shared(|_| Ok(Variants::default()))?;
        let mut variants = variants.borrow_mut();
        let lighting = match self.output {
            Output::Lit(lighting) | Output::Wireframe(lighting, _) => Some(lighting),
            Output::Depth => None,
        };
        let features = lighting.map(Lighting::features).unwrap_or_default();
        let view = self.view_uniforms();

        let mut rest = steps;
        while let Some(first) = rest.first() {
            let defines = self.defines(first);
            // The first test is only a quicker way to the answer of the second.
            let shares_shader =
                |step: &&Step| shares_material(step, first) || self.defines(step) == defines;
            let (run, after) = rest.split_at(rest.iter().take_while(shares_shader).count());
            rest = after;

            let shader = variants.get(self.gl, defines, features)?;
            self.set_view(shader, &view, defines)?;
            if let Some(lighting) = lighting {
                lighting.apply(shader)?;
            }
            for group in run.chunk_by(shares_material) {
                let Some(state) = group[0].state(user_state) else { continue };
                self.gl.set_state(state);
                self.set_material(shader, &group[0], defines)?;
                for step in group {
                    self.draw(shader, step.item, defines)?;
                }
            }
        }
        Ok(())
    }

    fn view_uniforms(&self) -> ViewUniforms {
        // Offsets in depth are measured in a vertex's own distance from the eye or, without
        // perspective, in the height of the view. One such unit is a fixed step in clip space.
        let projection = self.camera.projection();
        let clip_z_per_unit;
        let view_height;
        if let Projection::Orthographic { height } = self.camera.lens {
            clip_z_per_unit = (projection.z_axis.z * height).abs();
            view_height = 1.0;
        } else {
            clip_z_per_unit = projection.w_axis.z.abs();
            view_height = 2.0 * (projection.z_axis.w / projection.y_axis.y).abs();
        }
        let pixel = view_height / self.gl.viewport().height.max(1) as f32;

        let mut view_projection = self.camera.view_projection();
        if let Output::Wireframe(..) = self.output {
            view_projection.w_axis.z -= clip_z_per_unit * pixel * WIREFRAME_OFFSET_PIXELS;
        }
        let back_offset = clip_z_per_unit * BACK_OFFSET.max(pixel * BACK_OFFSET_PIXELS);
        ViewUniforms { view_projection, back_offset }
    }

    fn set_view(&self, shader: &mut Shader, view: &ViewUniforms, defines: Defines) -> Result<()> {
        shader.set_uniform("u_viewProjection", view.view_projection)?;
        shader.set_uniform("u_backOffset", view.back_offset)?;
        if let Some(deformations) = self.deformations
            && defines & DEFORMED != 0
        {
            shader.set_uniform("u_deformations", deformations)?;
        }
        Ok(())
    }

    /// Sets the uniforms that are equal for steps that [`shares_material`] groups.
    fn set_material(&self, shader: &mut Shader, step: &Step, defines: Defines) -> Result<()> {
        let DrawItem { model, batch, material, textures, tint, .. } = step.item;
        if defines & define::POINTS != 0 {
            shader.set_uniform("u_pointSize", model.point_size)?;
        }
        if let Some(morphs) = &batch.morphs {
            shader.set_uniform("u_morphs", &morphs.texture)?;
            shader.set_uniform("u_morphLayout", morphs.layout)?;
        }
        if let Output::Wireframe(_, color) = self.output {
            shader.set_uniform("u_emissive", Vec3::ZERO)?;
            return shader.set_uniform("u_alpha", Vec4::ZERO.with_w(color.w));
        }
        if has_empty_fragment_shader(defines) {
            return Ok(());
        }

        for map in textures.iter().filter(|map| defines & map.slot.define() != 0) {
            let names = map.slot.glsl_names();
            shader.set_uniform(names.sampler, &map.shared.texture)?;
            shader.set_uniform(names.uv_matrix, map.uv_matrix())?;
            if map.slot == Slot::Normal {
                shader.set_uniform("u_normalAxes", map.axes() * material.normal_scale)?;
            }
        }
        let blends = step.is_blended && material.alpha_mode == AlphaMode::Blend;
        shader.set_uniform("u_alpha", step.alpha_range.extend(blends.into()).extend(tint.w))?;
        let surface = Vec4::new(
            material.metallic,
            material.roughness,
            material.occlusion_strength,
            material.specular,
        );
        shader.set_uniform("u_surface", surface.clamp(Vec4::ZERO, Vec4::ONE))?;
        shader.set_uniform("u_specularColor", material.specular_color)?;
        shader.set_uniform("u_emissive", material.emissive)
    }

    fn draw(&self, shader: &mut Shader, item: &DrawItem, defines: Defines) -> Result<()> {
        shader.set_uniform("u_model", item.matrix)?;
        if defines & DEFORMED != 0 {
            shader.set_uniform("u_deform", item.deform)?;
        }
        if let Output::Wireframe(_, color) = self.output {
            shader.set_uniform("u_color", color)?;
            let edges = item.batch.edges(self.gl, item.model.parts())?;
            return edges.render(shader, item.members.clone());
        }
        if !has_empty_fragment_shader(defines) {
            // The tint's alpha is in `u_alpha`, where the alpha test does not see it.
            shader.set_uniform("u_color", item.material.base_color * item.tint.with_w(1.0))?;
        }
        item.batch.mesh.render(shader, item.members.clone())
    }
}

/// Whether two steps differ only in what [`Pass::draw`] sets.
fn shares_material(a: &Step, b: &Step) -> bool {
    ptr::eq(a.item.batch, b.item.batch)
        && a.alpha_range == b.alpha_range
        && a.is_blended == b.is_blended
        && a.cull == b.cull
        && a.item.is_skinned == b.item.is_skinned
        && a.item.is_mirrored == b.item.is_mirrored
        && a.item.tint.w == b.item.tint.w
}
