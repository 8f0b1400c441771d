//! The layers of an overlay, and how each one maps to the pixels of the viewport.

use glam::{Mat4, Vec2, Vec3, Vec4};

use crate::error::fail;
use crate::{Blend, Compare, Context, RenderState, Result};

/// A position in an [`Overlay`](crate::Overlay): a `Vec3` in the scene, or a `Vec2` on the screen,
/// in logical pixels from the top left corner of the viewport.
pub trait OverlayPoint: Copy + sealed::Sealed {}

impl OverlayPoint for Vec2 {}
impl OverlayPoint for Vec3 {}

mod sealed {
    use glam::{Vec2, Vec3};

    pub trait Sealed {
        const ON_SCREEN: bool;
        fn to_3d(self) -> Vec3;
    }

    impl Sealed for Vec2 {
        const ON_SCREEN: bool = true;
        #[inline]
        fn to_3d(self) -> Vec3 {
            self.extend(0.0)
        }
    }

    impl Sealed for Vec3 {
        const ON_SCREEN: bool = false;
        #[inline]
        fn to_3d(self) -> Vec3 {
            self
        }
    }
}

/// Layers are drawn in this order.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layer {
    /// In the scene, and hidden by whatever is nearer.
    Scene,
    /// At points of the scene, but never hidden.
    OnTop,
    Screen,
}

impl Layer {
    pub const ALL: [Self; 3] = [Self::Scene, Self::OnTop, Self::Screen];

    #[inline]
    pub fn of<P: OverlayPoint>(depth_test: bool) -> Self {
        match (P::ON_SCREEN, depth_test) {
            (true, _) => Self::Screen,
            (false, true) => Self::Scene,
            (false, false) => Self::OnTop,
        }
    }
}

/// What drawing one layer needs to know.
pub(super) struct View {
    /// From the layer's positions to clip space.
    pub matrix: Mat4,
    /// The size of the viewport in physical pixels.
    pub size: Vec2,
    /// Physical pixels per logical pixel.
    pub scale: f32,
    /// The state that blends over the picture, and writes no depth.
    pub state: RenderState,
}

impl View {
    pub fn new(gl: &Context, layer: Layer, view_projection: Mat4, scale: f32) -> Self {
        let viewport = gl.viewport();
        let size = Vec2::new(viewport.width as f32, viewport.height as f32).max(Vec2::ONE);
        let matrix = match layer {
            Layer::Scene | Layer::OnTop => view_projection,
            Layer::Screen => {
                let stretch = Vec2::new(2.0, -2.0) * scale / size;
                Mat4::from_translation(Vec3::new(-1.0, 1.0, 0.0))
                    * Mat4::from_scale(stretch.extend(1.0))
            }
        };
        let state = RenderState {
            depth_test: (layer == Layer::Scene).then_some(Compare::LessEqual),
            depth_write: false,
            blend: Some(Blend::PREMULTIPLIED),
            scissor: gl.state().scissor,
            ..Default::default()
        };
        Self { matrix, size, scale, state }
    }

    /// How much to subtract from a clip-space Z to bring a point nearer by the size of one pixel at
    /// its distance. In clip space, that is the same amount at every distance.
    pub fn depth_per_pixel(&self) -> f32 {
        // The rows of the matrix give the y, z and w of clip space.
        let [y, z, w] = [1, 2, 3].map(|row| self.matrix.row(row).as_dvec4());
        let focal_length = y.truncate().length() * f64::from(self.size.y) / 2.0;
        let w_slope = w.truncate().length();
        let is_orthographic = w_slope == 0.0;
        let depth_slope = if is_orthographic {
            z.truncate().length()
        } else {
            // In perspective z = a × w + b, and only b makes the depth z / w change with distance.
            let a = z.truncate().dot(w.truncate()) / (w_slope * w_slope);
            let b = z.w - a * w.w;
            b.abs() * w_slope
        };
        let step = (depth_slope / focal_length) as f32;
        if step.is_finite() { step } else { 0.0 }
    }
}

/// Where a clip-space point lies in a viewport of `size`, from its top left corner. `None` if the
/// point is not between the near and far planes.
#[inline]
pub(super) fn clip_to_pixel(clip: Vec4, size: Vec2) -> Option<Vec2> {
    let in_depth_range = clip.w > 0.0 && clip.z.abs() <= clip.w;
    in_depth_range.then(|| (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) * 0.5 * size)
}

pub(super) fn check_scale(scale: f32) -> Result<()> {
    if !(scale.is_finite() && scale > 0.0) {
        fail!(Draw, "The scale is {scale}, and must be above 0; pass `frame.scale()`, or 1.0.");
    }
    Ok(())
}
