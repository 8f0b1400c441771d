//! The order of draws. Opaque ones come first, sorted so that they merge. Blended ones follow, from
//! back to front (the painter's algorithm).

use glam::{Vec2, Vec3};

use super::items::{Coverage, DrawItem, OPAQUE_ALPHA};
use super::variants::Defines;
use crate::{AlphaMode, Blend, Compare, Face, RenderState, Winding};

/// The range of alpha that lets every fragment through.
pub(super) const ANY_ALPHA: Vec2 = Vec2::new(-1.0, f32::MAX);

/// A fragment with less alpha than this would not change an 8-bit target.
const FAINTEST_ALPHA: f32 = 0.5 / 255.0;

/// A blended surface casts a shadow where it has at least this alpha.
const SHADOW_ALPHA: f32 = 0.5;

/// One draw of an item. An item that is partly transparent takes more than one.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub item: &'a DrawItem<'a>,
    /// The alpha test: a fragment is drawn if its alpha is at least x and less than y.
    pub alpha_range: Vec2,
    pub is_blended: bool,
    pub cull: Option<Face>,
}

/// The steps that draw `items` for an eye that looks along `forward`. `shader_of` tells which
/// variant of the shader draws a step.
pub(super) fn color_steps<'a>(
    items: impl IntoIterator<Item = &'a DrawItem<'a>>,
    forward: Vec3,
    shader_of: impl Fn(&Step) -> Defines,
) -> Vec<Step<'a>> {
    let mut steps = Vec::new();
    let mut blended = Vec::new();
    for item in items {
        let whole = Step::whole(item);
        match item.coverage {
            Coverage::Opaque => steps.push(whole),
            Coverage::Mixed => {
                steps.push(Step { alpha_range: ANY_ALPHA.with_x(OPAQUE_ALPHA), ..whole });
                blended
                    .push(Step { alpha_range: Vec2::new(FAINTEST_ALPHA, OPAQUE_ALPHA), ..whole });
            }
            Coverage::Transparent => blended.push(whole),
        }
    }
    sort_opaque(&mut steps, forward, shader_of);

    blended.sort_by(|a, b| b.depth(forward).total_cmp(&a.depth(forward)));
    for step in blended {
        let step = Step { is_blended: true, ..step };
        let is_glass =
            step.item.coverage == Coverage::Transparent && step.item.batch.key.is_surface;
        if is_glass && step.cull.is_none() {
            // The back faces of a glass lie behind its front faces, so they are drawn first.
            steps.extend([Face::Front, Face::Back].map(|face| Step { cull: Some(face), ..step }));
        } else {
            steps.push(step);
        }
    }
    steps
}

/// The step that draws an item's shadow, if it has one. Both sides of a face cast shadows.
pub(super) fn shadow_step<'a>(item: &'a DrawItem<'a>) -> Option<Step<'a>> {
    let mut step = Step { cull: None, ..Step::whole(item) };
    let mut opacity = item.tint.w;
    if item.material.alpha_mode == AlphaMode::Blend {
        opacity *= item.material.base_color.w;
        step.alpha_range.x = SHADOW_ALPHA;
    }
    (item.casts_shadow && opacity >= SHADOW_ALPHA).then_some(step)
}

/// Sorts by shader, state, material and mesh, so that draws merge. Among equal draws the nearest
/// comes first, so that the depth test saves shading those behind it.
pub(super) fn sort_opaque(steps: &mut [Step], forward: Vec3, shader_of: impl Fn(&Step) -> Defines) {
    steps.sort_by_cached_key(|step| {
        let DrawItem { model, node_batch, batch, is_mirrored, .. } = step.item;
        let material = batch.key.material.unwrap_or(usize::MAX);
        // One number compares faster than a tuple, so each field is packed into this many bits.
        let fields = [
            (shader_of(step) as usize, 24),
            (usize::from(step.cull.is_some()), 1),
            (usize::from(*is_mirrored), 1),
            (model.serial as usize, 26),
            (material, 22),
            (node_batch.batch, 22),
            (step.depth(forward).max(0.0).to_bits() as usize, 32),
        ];
        let mut key = 0_u128;
        for (value, bits) in fields {
            key = (key << bits) | (value as u128 % (1 << bits));
        }
        key
    });
}

impl<'a> Step<'a> {
    /// The step that draws all of an item without blending.
    fn whole(item: &'a DrawItem<'a>) -> Self {
        let alpha_range = match item.material.alpha_mode {
            AlphaMode::Mask(cutoff) => ANY_ALPHA.with_x(cutoff),
            _ => ANY_ALPHA,
        };
        let cull = (!item.material.double_sided).then_some(Face::Back);
        Self { item, alpha_range, is_blended: false, cull }
    }

    /// The state for this step, on top of the user's. `None` if the user culls the very faces that
    /// this step draws.
    pub fn state(&self, user: &RenderState) -> Option<RenderState> {
        let is_half_of_glass = self.is_blended && self.item.material.double_sided;
        if is_half_of_glass && user.cull.is_some() && self.cull.is_some() && user.cull != self.cull
        {
            return None;
        }
        let is_clockwise = (user.front_face == Winding::Clockwise) != self.item.is_mirrored;
        Some(RenderState {
            depth_test: user.depth_test.or(Some(Compare::Less)),
            depth_write: user.depth_write && !self.is_blended,
            cull: user.cull.or(self.cull),
            front_face: if is_clockwise { Winding::Clockwise } else { Winding::CounterClockwise },
            blend: user.blend.or(self.is_blended.then_some(Blend::ALPHA)),
            ..*user
        })
    }

    fn depth(&self, forward: Vec3) -> f32 {
        self.item.bounds.center().dot(forward)
    }
}
