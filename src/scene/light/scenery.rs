//! What a `DrawList` needs from a terrain, so that models do not depend on terrain's code.

use super::lighting::Lighting;
use crate::{Bounds, Camera, Context, Ray, Rect, Result};

/// Something other than a model that a [`DrawList`](crate::DrawList) lights and shadows.
pub(crate) trait Scenery {
    /// The context that it draws to.
    fn context(&self) -> &Context;

    /// The box around it, in the world.
    fn bounds(&self) -> Bounds;

    /// How far along `ray` it is first hit.
    fn hit_distance(&self, ray: Ray) -> Option<f32>;

    /// Draws it into the shadow map of `sun`, at the level of detail that `eye` sees.
    fn render_depth(&self, sun: &Camera, eye: &Camera, eye_viewport: Rect) -> Result<()>;

    /// Draws it into the picture.
    fn render_lit(&self, camera: &Camera, lighting: &Lighting) -> Result<()>;
}
