//! `Overlay`: collects a frame's lines, points and text, and draws them together.

use std::fmt::{self, Display, Write};

use glam::{Mat4, Vec2, Vec3, Vec4};

#[cfg(feature = "text")]
use super::labels::Labels;
use super::segments::Segments;
use super::style::Stroke;
#[cfg(feature = "text")]
use super::text_style::TextStyle;
use super::view::{Layer, OverlayPoint, View, check_scale, keeping_state};
use crate::{Context, Result};

/// Lines, points and text, collected during a frame and drawn together by [`render`](Self::render).
///
/// A `Vec3` position is in the scene. A `Vec2` is on the screen, in logical pixels from the top
/// left corner, like the pointer. Whatever has a position that is not finite is left out.
///
/// ```
/// use mini3d::prelude::*;
///
/// let gl = Context::headless(200, 200)?;
/// let mut overlay = Overlay::new(&gl);
/// let red = Vec3::new(1.0, 0.0, 0.0);
///
/// overlay.line(Vec3::NEG_X, Vec3::X, Stroke::new(red, 4.0));
/// overlay.text(Vec3::X, "x = 1", red);
/// overlay.text(Vec2::new(8.0, 8.0), "Top left", TextStyle::default());
/// overlay.render(Camera::default().view_projection(), 1.0)?; // in a window: `frame.scale()`
/// assert_eq!(gl.read_pixels()?[(100, 100)].0, [255, 0, 0, 255]);
/// # Ok::<(), Error>(())
/// ```
#[doc(alias("gizmos", "HUD", "Line2"))]
pub struct Overlay {
    gl: Context,
    segments: [Segments; Layer::ALL.len()],
    #[cfg(feature = "text")]
    labels: [Labels; Layer::ALL.len()],
    /// Set by the first text, so that a program with only lines links no font rasteriser.
    #[cfg(feature = "text")]
    draw_labels: fn(&Labels, &Context, &View) -> Result<()>,
    /// Reused for formatting.
    #[cfg(feature = "text")]
    text: String,
}

impl Overlay {
    /// An empty overlay. Its shaders are compiled when they are first needed, once for a context.
    pub fn new(gl: &Context) -> Self {
        Self {
            gl: gl.clone(),
            segments: Default::default(),
            #[cfg(feature = "text")]
            labels: Default::default(),
            #[cfg(feature = "text")]
            draw_labels: |_, _, _| Ok(()),
            #[cfg(feature = "text")]
            text: String::new(),
        }
    }

    /// A straight line with round ends.
    #[inline]
    pub fn line<P: OverlayPoint>(&mut self, from: P, to: P, stroke: impl Into<Stroke>) {
        let stroke = stroke.into();
        self.segments_for::<P>(stroke).line(from.to_3d(), to.to_3d(), stroke);
    }

    /// A line through the points, with round joins. A point that is not finite leaves a gap.
    #[doc(alias("LINE_STRIP", "path"))]
    pub fn polyline<P: OverlayPoint>(&mut self, points: &[P], stroke: impl Into<Stroke>) {
        let stroke = stroke.into();
        self.segments_for::<P>(stroke).polyline(points.iter().map(|point| point.to_3d()), stroke);
    }

    /// A line through the corners and back to the first one. It is not filled.
    #[doc(alias = "LINE_LOOP")]
    pub fn polygon<P: OverlayPoint>(&mut self, corners: &[P], stroke: impl Into<Stroke>) {
        let stroke = stroke.into();
        let corners: Vec<Vec3> = corners.iter().map(|corner| corner.to_3d()).collect();
        self.segments_for::<P>(stroke).polygon(&corners, stroke);
    }

    /// A line with a head at `to`. The head faces the viewer and has a fixed size on the screen.
    pub fn arrow<P: OverlayPoint>(&mut self, from: P, to: P, stroke: impl Into<Stroke>) {
        let stroke = stroke.into();
        self.segments_for::<P>(stroke).arrow(from.to_3d(), to.to_3d(), stroke);
    }

    /// A round dot, as wide as the stroke. For many that stay still, see
    /// [`PointCloud`](crate::PointCloud).
    #[inline]
    pub fn point<P: OverlayPoint>(&mut self, position: P, stroke: impl Into<Stroke>) {
        self.line(position, position, stroke);
    }

    /// Text on the screen, or at a point of the scene, where it faces the viewer and keeps its size.
    ///
    /// Returns its width and height in logical pixels.
    #[doc(alias("fillText", "label", "print"))]
    #[cfg(feature = "text")]
    pub fn text<'a, P: OverlayPoint>(
        &mut self,
        position: P,
        text: impl Display,
        style: impl Into<TextStyle<'a>>,
    ) -> Vec2 {
        let style = style.into();
        self.text.clear();
        // Only a faulty `Display` can fail, and then what it wrote is shown.
        write!(self.text, "{text}").ok();
        self.draw_labels = Labels::draw;
        let layer = Layer::of::<P>(style.depth_test);
        self.labels[layer as usize].text(position.to_3d(), &self.text, &style)
    }

    /// A filled rectangle on the screen, between two opposite corners.
    #[doc(alias = "fillRect")]
    #[cfg(feature = "text")]
    pub fn rect(&mut self, corner: Vec2, opposite: Vec2, color: Vec4) {
        self.draw_labels = Labels::draw;
        self.labels[Layer::Screen as usize].rect(corner, opposite, color);
    }

    /// Draws everything into the current target and viewport, and empties the overlay.
    ///
    /// `scale` is the number of physical pixels in a logical one: `frame.scale()` in a window. The
    /// scissor rectangle applies, and the context's state is left as it was.
    pub fn render(&mut self, view_projection: Mat4, scale: f32) -> Result<()> {
        let result = keeping_state(&self.gl, || self.draw(view_projection, scale));
        self.segments.iter_mut().for_each(Segments::clear);
        #[cfg(feature = "text")]
        self.labels.iter_mut().for_each(Labels::clear);
        result
    }

    /// [`render`](Self::render) with no camera, for an overlay that is all on the screen.
    pub fn render_2d(&mut self, scale: f32) -> Result<()> {
        self.render(Mat4::IDENTITY, scale)
    }

    fn draw(&self, view_projection: Mat4, scale: f32) -> Result<()> {
        check_scale(scale)?;
        for layer in Layer::ALL {
            let view = View::new(&self.gl, layer, view_projection, scale);
            self.segments[layer as usize].draw(&self.gl, &view)?;
            #[cfg(feature = "text")]
            (self.draw_labels)(&self.labels[layer as usize], &self.gl, &view)?;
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
