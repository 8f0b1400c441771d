//! Drawing steps with the built-in shader.

use std::ptr;

use glam::{Mat4, Vec3, Vec4};

use super::items::Item;
use super::maps::Slot;
use super::order::{ANY_ALPHA, Step};
use super::variants::switch::*;
use super::variants::{MAPS, Variants, is_bare};
use crate::scene::light::Lighting;
use crate::{
    AlphaMode, Camera, Context, Primitive, Projection, RenderState, Result, Shader, Texture,
};

/// How far a face that points away from the eye is pushed back, as a share of its distance.
const BACK_OFFSET: f32 = 2e-4;

/// The least that it is pushed back, in pixels. GL may round a vertex to a sixteenth of a pixel,
/// which tilts two faces in one plane against each other.
const BACK_OFFSET_PIXELS: f32 = 0.25;

/// What a pass draws.
#[derive(Clone, Copy)]
pub(super) enum Output<'a> {
    Lit(&'a Lighting),
    Depth,
    /// The edges, in this linear colour.
    Edges(&'a Lighting, Vec4),
}

/// What the steps of a pass share.
pub(super) struct Pass<'a> {
    pub gl: &'a Context,
    /// With its position relative to the eye.
    pub camera: Camera,
    pub output: Output<'a>,
    pub deformations: Option<&'a Texture>,
}

impl Pass<'_> {
    /// Draws on top of the context's state, and leaves that as it was.
    pub fn render(&self, steps: &[Step]) -> Result<()> {
        let before = self.gl.state();
        let outcome = self.render_runs(steps, &before);
        self.gl.set_state(before);
        outcome
    }

    /// The switches of the variant that draws a step.
    pub fn switches(&self, step: &Step) -> u32 {
        let Item { batch, material, maps, is_skinned, .. } = step.item;
        let key = &batch.key;
        let when = |is_on: bool, switch: u32| if is_on { switch } else { 0 };
        let bit = |slot: Slot| 1 << slot as u32;
        let has_maps = maps.0.iter().fold(0, |bits, layer| bits | bit(layer.slot));

        let shape = when(*is_skinned, SKIN)
            | when(batch.morphs.is_some(), MORPH)
            | when(key.primitive == Primitive::Points, POINTS);
        let is_tested = step.alpha_range != ANY_ALPHA;
        let alpha_maps = has_maps & (bit(Slot::BaseColor) | bit(Slot::Opacity));
        let base_map = maps.get(Slot::BaseColor);
        let colored = shape
            | when(is_tested, ALPHA_TEST)
            | when(base_map.is_some_and(|it| batch.is_tiled && it.keeps_tiles()), TILES)
            | when(base_map.is_some_and(|it| it.is_encoded()), DECODE_BASE_COLOR);
        match self.output {
            Output::Depth => DEPTH_ONLY | shape | when(is_tested, ALPHA_TEST | alpha_maps),
            Output::Edges(..) => UNLIT | shape,
            // Lines and points have no face to take a normal from.
            Output::Lit(_) if material.unlit || !key.is_surface && !key.has_normals => {
                UNLIT | colored | alpha_maps | has_maps & bit(Slot::Emissive)
            }
            Output::Lit(_) => {
                let has_tangents = key.has_tangents && has_maps & bit(Slot::Normal) != 0;
                colored | has_maps | when(has_tangents, TANGENTS) | when(!key.is_surface, NO_FACES)
            }
        }
    }

    fn render_runs(&self, steps: &[Step], user_state: &RenderState) -> Result<()> {
        let variants = self.gl.shared(|_| Ok(Variants::default()))?;
        let mut variants = variants.borrow_mut();
        let lighting = match self.output {
            Output::Lit(lighting) | Output::Edges(lighting, _) => Some(lighting),
            Output::Depth => None,
        };
        let features = lighting.map(Lighting::features).unwrap_or_default();
        let view_projection = self.camera.view_projection();

        let mut rest = steps;
        while let Some(first) = rest.first() {
            let switches = self.switches(first);
            let shader = variants.get(self.gl, switches, features)?;
            self.set_view(shader, view_projection, switches)?;
            lighting.map_or(Ok(()), |lighting| lighting.apply(shader))?;

            let shares_shader =
                |step: &&Step| is_alike(step, first) || self.switches(step) == switches;
            let run;
            (run, rest) = rest.split_at(rest.iter().take_while(shares_shader).count());
            for alike in run.chunk_by(is_alike) {
                if let Some(state) = alike[0].state(user_state) {
                    self.gl.set_state(state);
                    self.set_material(shader, &alike[0], switches)?;
                    alike.iter().try_for_each(|step| self.draw(shader, step.item, switches))?;
                }
            }
        }
        Ok(())
    }

    fn set_view(&self, shader: &mut Shader, view_projection: Mat4, switches: u32) -> Result<()> {
        shader.set_uniform("u_viewProjection", view_projection)?;
        // How much the z of clip space grows when a vertex moves away by its own distance, or in a
        // flat view by the view's height.
        let projection = self.camera.projection();
        let (growth, view_height) = match self.camera.lens {
            Projection::Orthographic { height } => (projection.z_axis.z * height, 1.0),
            _ => (projection.w_axis.z, 2.0 * (projection.z_axis.w / projection.y_axis.y).abs()),
        };
        let pixel = view_height / self.gl.viewport().height.max(1) as f32;
        let offset = BACK_OFFSET.max(pixel * BACK_OFFSET_PIXELS);
        shader.set_uniform("u_backOffset", growth.abs() * offset)?;
        match self.deformations.filter(|_| switches & (SKIN | MORPH) != 0) {
            Some(texture) => shader.set_uniform("u_deformations", texture),
            None => Ok(()),
        }
    }

    /// Sets what alike steps share.
    fn set_material(&self, shader: &mut Shader, step: &Step, switches: u32) -> Result<()> {
        let Item { model, batch, material, maps, tint, .. } = step.item;
        if switches & POINTS != 0 {
            shader.set_uniform("u_pointSize", model.point_size)?;
        }
        if let Some(morphs) = &batch.morphs {
            shader.set_uniform("u_morphs", &morphs.texture)?;
            shader.set_uniform("u_morphLayout", morphs.layout)?;
        }
        if let Output::Edges(_, color) = self.output {
            shader.set_uniform("u_emissive", Vec3::ZERO)?;
            return shader.set_uniform("u_alpha", Vec4::ZERO.with_w(color.w));
        }
        if is_bare(switches) {
            return Ok(());
        }

        for layer in maps.0.iter().filter(|layer| switches & 1 << layer.slot as u32 != 0) {
            let [_, sampler, placement] = MAPS[layer.slot as usize];
            shader.set_uniform(sampler, &layer.source.texture)?;
            shader.set_uniform(placement, layer.placement())?;
            if layer.slot == Slot::Normal {
                shader.set_uniform("u_normalAxes", layer.axes() * material.normal_scale)?;
            }
        }
        let blends = step.is_blended && material.alpha_mode == AlphaMode::Blend;
        shader.set_uniform("u_alpha", step.alpha_range.extend(blends.into()).extend(tint.w))?;
        let (occlusion, specular) = (material.occlusion_strength, material.specular);
        let surface = Vec4::new(material.metallic, material.roughness, occlusion, specular);
        shader.set_uniform("u_surface", surface.clamp(Vec4::ZERO, Vec4::ONE))?;
        shader.set_uniform("u_specularColor", material.specular_color)?;
        shader.set_uniform("u_emissive", material.emissive)
    }

    fn draw(&self, shader: &mut Shader, item: &Item, switches: u32) -> Result<()> {
        shader.set_uniform("u_model", item.matrix)?;
        if switches & (SKIN | MORPH) != 0 {
            shader.set_uniform("u_deform", item.deform)?;
        }
        let (mesh, color) = match self.output {
            Output::Edges(_, color) => (item.batch.edges(self.gl, item.model.parts())?, color),
            _ => (&item.batch.faces, item.material.base_color * item.tint.with_w(1.0)),
        };
        if !is_bare(switches) {
            shader.set_uniform("u_color", color)?;
        }
        mesh.render(shader, item.members.clone())
    }
}

/// Whether two steps differ only in what [`Pass::draw`] sets.
fn is_alike(a: &Step, b: &Step) -> bool {
    let traits = |step: &Step| {
        let Item { is_skinned, is_mirrored, tint, .. } = *step.item;
        (step.alpha_range, step.is_blended, step.cull, is_skinned, is_mirrored, tint.w)
    };
    ptr::eq(a.item.batch, b.item.batch) && traits(a) == traits(b)
}
