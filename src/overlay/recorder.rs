//! `Overlay`: collects a frame's lines, points and text, and draws them together.

use std::fmt::{self, Display};

use glam::{Mat4, Vec2, Vec3, Vec4};

#[cfg(feature = "text")]
use super::labels::LabelLayers;
use super::segments::Segments;
use super::stroke::Stroke;
#[cfg(feature = "text")]
use super::text_style::TextStyle;
use super::view::{Layer, OverlayPoint, View, check_scale};
use crate::scene::keeping_state;
use crate::{Camera, Context, Result};

/// Lines, points and text, collected during a frame and drawn together by [`render`](Self::render).
///
/// A `Vec3` position is in the scene. A `Vec2` is on the screen, in logical pixels from the top
/// left corner, like the pointer. Anything at a position that is not finite is left out.
/// Colours are sRGB, like the one given to `clear`.
///
/// ```
/// use mini3d::prelude::*;
///
/// let gl = Context::headless(200, 200)?;
/// let mut overlay = Overlay::new(&gl);
/// let red = vec3(1.0, 0.0, 0.0);
///
/// overlay.line(Vec3::NEG_X, Vec3::X, Stroke::new(red, 4.0));
/// overlay.text(Vec3::X, "x = 1", red);
/// overlay.text(vec2(8.0, 8.0), "Top left", TextStyle::default());
/// overlay.render(&Camera::default(), 1.0)?; // in a window: `frame.scale()`
/// assert_eq!(gl.read_pixels()?[(100, 100)].0, [255, 0, 0, 255]);
/// # Ok::<(), Error>(())
/// ```
#[doc(alias("gizmos", "HUD", "Line2"))]
pub struct Overlay {
    gl: Context,
    segments: [Segments; Layer::ALL.len()],
    #[cfg(feature = "text")]
    labels: LabelLayers,
}

impl Overlay {
    /// An empty overlay. All overlays of a context share their shaders, so this is cheap.
    pub fn new(gl: &Context) -> Self {
        Self {
            gl: gl.clone(),
            segments: Default::default(),
            #[cfg(feature = "text")]
            labels: LabelLayers::new(),
        }
    }

    /// Adds a straight line with round ends.
    #[inline]
    pub fn line<P: OverlayPoint>(&mut self, from: P, to: P, stroke: impl Into<Stroke>) {
        let stroke = stroke.into();
        self.segments_for::<P>(stroke).line(from.to_3d(), to.to_3d(), stroke);
    }

    /// Adds a line through the points, with round joins. A point that is not finite leaves a gap.
    #[doc(alias("LINE_STRIP", "path"))]
    pub fn polyline<P: OverlayPoint>(&mut self, points: &[P], stroke: impl Into<Stroke>) {
        let stroke = stroke.into();
        self.segments_for::<P>(stroke).polyline(points.iter().map(|point| point.to_3d()), stroke);
    }

    /// Adds a line through the corners and back to the first one. It is not filled.
    #[doc(alias = "LINE_LOOP")]
    pub fn polygon<P: OverlayPoint>(&mut self, corners: &[P], stroke: impl Into<Stroke>) {
        let stroke = stroke.into();
        let corners: Vec<Vec3> = corners.iter().map(|corner| corner.to_3d()).collect();
        self.segments_for::<P>(stroke).polygon(&corners, stroke);
    }

    /// Adds a line with a head at `to`. The head faces the viewer and has a fixed size on the
    /// screen.
    pub fn arrow<P: OverlayPoint>(&mut self, from: P, to: P, stroke: impl Into<Stroke>) {
        let stroke = stroke.into();
        self.segments_for::<P>(stroke).arrow(from.to_3d(), to.to_3d(), stroke);
    }

    /// Adds a round dot, as wide as the stroke. For many points that do not change, use a
    /// [`PointCloud`](crate::PointCloud).
    #[inline]
    pub fn point<P: OverlayPoint>(&mut self, position: P, stroke: impl Into<Stroke>) {
        self.line(position, position, stroke);
    }

    /// Adds text, and returns its width and height in logical pixels.
    ///
    /// Text at a point in the scene faces the viewer, and has the same size at any distance.
    #[doc(alias("fillText", "label", "print"))]
    #[cfg(feature = "text")]
    pub fn text<'a, P: OverlayPoint>(
        &mut self,
        position: P,
        text: impl Display,
        style: impl Into<TextStyle<'a>>,
    ) -> Vec2 {
        let style = style.into();
        let layer = Layer::of::<P>(style.depth_test);
        self.labels.text(layer, position.to_3d(), &text, &style)
    }

    /// Adds a filled rectangle on the screen, between two opposite corners.
    #[doc(alias = "fillRect")]
    #[cfg(feature = "text")]
    pub fn rect(&mut self, corner: Vec2, opposite: Vec2, color: Vec4) {
        self.labels.rect(corner, opposite, color);
    }

    /// Draws everything into the current target and viewport, and empties the overlay.
    ///
    /// `scale` is the number of physical pixels in a logical one: `frame.scale()` in a window. The
    /// scissor rectangle applies, and the context's state is left as it was. It fails if `scale` is
    /// not above 0, or if a glyph or the number of lines is past the device's limits.
    pub fn render(&mut self, camera: &Camera, scale: f32) -> Result<()> {
        self.render_matrix(camera.view_projection(), scale)
    }

    /// Like [`render`](Self::render), for a program that has its own matrices and no `Camera`.
    pub fn render_matrix(&mut self, view_projection: Mat4, scale: f32) -> Result<()> {
        let result = keeping_state(&self.gl, |_| self.draw(view_projection, scale));
        self.segments.iter_mut().for_each(Segments::clear);
        #[cfg(feature = "text")]
        self.labels.clear();
        result
    }

    /// Like [`render`](Self::render), for an overlay whose positions are all on the screen.
    pub fn render_2d(&mut self, scale: f32) -> Result<()> {
        self.render_matrix(Mat4::IDENTITY, scale)
    }

    fn draw(&self, view_projection: Mat4, scale: f32) -> Result<()> {
        check_scale(scale)?;
        for layer in Layer::ALL {
            let view = View::new(&self.gl, layer, view_projection, scale);
            self.segments[layer as usize].draw(&self.gl, &view)?;
            #[cfg(feature = "text")]
            self.labels.draw(&self.gl, layer, &view)?;
        }
        Ok(())
    }

    #[inline]
    fn segments_for<P: OverlayPoint>(&mut self, stroke: Stroke) -> &mut Segments {
        &mut self.segments[Layer::of::<P>(stroke.depth_test) as usize]
    }
}

impl fmt::Debug for Overlay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Overlay").finish_non_exhaustive()
    }
}
