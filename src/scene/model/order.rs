//! The order of draws: solid ones sorted so that they merge, then the rest from back to front.

use glam::{Vec2, Vec3};

use super::items::{Coverage, Item, SOLID};
use crate::{AlphaMode, Blend, Compare, Face, RenderState, Winding};

/// The range of alpha that lets every fragment through.
pub(super) const ANY_ALPHA: Vec2 = Vec2::new(-1.0, f32::MAX);

/// What lets less than this through casts a shadow.
const SHADOW_ALPHA: f32 = 0.5;

/// One draw of an item.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub item: &'a Item<'a>,
    /// Only fragments with an alpha from x up to y are drawn.
    pub alpha_range: Vec2,
    pub is_blended: bool,
    pub cull: Option<Face>,
}

/// The steps that draw `items` for an eye that looks along `forward`. `shader_of` gives equal
/// numbers for solid steps that share a shader.
pub(super) fn color_steps<'a>(
    items: impl Iterator<Item = &'a Item<'a>>,
    forward: Vec3,
    shader_of: impl Fn(&Step) -> u32,
) -> Vec<Step<'a>> {
    let (mut steps, mut blended) = (Vec::new(), Vec::new());
    for item in items {
        let whole = Step::whole(item);
        match item.coverage {
            Coverage::Solid => steps.push(whole),
            Coverage::Mixed => {
                steps.push(Step { alpha_range: ANY_ALPHA.with_x(SOLID), ..whole });
                blended.push(Step { alpha_range: Vec2::new(0.5 / 255.0, SOLID), ..whole });
            }
            Coverage::Transparent => blended.push(whole),
        }
    }
    sort_solid(&mut steps, forward, shader_of);

    blended.sort_by(|a, b| b.depth(forward).total_cmp(&a.depth(forward)));
    for step in blended {
        let step = Step { is_blended: true, ..step };
        let is_glass =
            step.item.coverage == Coverage::Transparent && step.item.batch.key.is_surface;
        if is_glass && step.cull.is_none() {
            // The inside of a glass is behind its outside.
            steps.extend([Face::Front, Face::Back].map(|face| Step { cull: Some(face), ..step }));
        } else {
            steps.push(step);
        }
    }
    steps
}

/// The step that draws an item's shadow, if it has one. Both sides of a face cast it.
pub(super) fn shadow_step<'a>(item: &'a Item<'a>) -> Option<Step<'a>> {
    let mut step = Step { cull: None, ..Step::whole(item) };
    let mut opacity = item.tint.w;
    if item.material.alpha_mode == AlphaMode::Blend {
        opacity *= item.material.base_color.w;
        step.alpha_range.x = SHADOW_ALPHA;
    }
    (item.casts_shadow && opacity >= SHADOW_ALPHA).then_some(step)
}

/// Brings like draws together, and within those the nearest first, so that it hides the others.
pub(super) fn sort_solid(steps: &mut [Step], forward: Vec3, shader_of: impl Fn(&Step) -> u32) {
    steps.sort_by_cached_key(|step| {
        let Item { model, placement, batch, is_mirrored, .. } = step.item;
        let material = batch.key.material.unwrap_or(usize::MAX);
        // Each field takes the bits that it needs, and one number compares faster than a tuple.
        let fields = [
            (shader_of(step) as usize, 24),
            (usize::from(step.cull.is_some()), 1),
            (usize::from(*is_mirrored), 1),
            (model.serial as usize, 26),
            (material, 22),
            (placement.batch, 22),
            (step.depth(forward).max(0.0).to_bits() as usize, 32),
        ];
        let append =
            |key: u128, (value, bits): (usize, u32)| (key << bits) | (value as u128 % (1 << bits));
        fields.into_iter().fold(0, append)
    });
}

impl<'a> Step<'a> {
    pub fn whole(item: &'a Item<'a>) -> Self {
        let alpha_range = match item.material.alpha_mode {
            AlphaMode::Mask(cutoff) => ANY_ALPHA.with_x(cutoff),
            _ => ANY_ALPHA,
        };
        let cull = (!item.material.double_sided).then_some(Face::Back);
        Self { item, alpha_range, is_blended: false, cull }
    }

    /// The state for this step, on top of the user's. There is none if theirs culls all of it.
    pub fn state(&self, user: &RenderState) -> Option<RenderState> {
        let is_one_of_two = self.is_blended && self.item.material.double_sided;
        if is_one_of_two && user.cull.zip(self.cull).is_some_and(|(theirs, ours)| theirs != ours) {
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
