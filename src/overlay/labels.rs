//! Text and filled rectangles: laid out when they are recorded, and drawn as quads on whole pixels.

use std::fmt::{Display, Write};
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

use super::atlas::{self, Atlas, GlyphKey, SUBPIXELS};
use super::font::Font;
use super::layout::{PlacedGlyph, lay_out};
use super::quads::{Quads, quad_shader};
use super::stroke::pack_color;
use super::text_style::TextStyle;
use super::view::{Layer, View, clip_to_pixel};
use crate::{Context, Result, Shader};

/// The room between text and the edge of its background, in ems.
const PADDING: Vec2 = Vec2::new(0.35, 0.15);

/// The text and rectangles of all layers.
pub(super) struct LabelLayers {
    layers: [Labels; Layer::ALL.len()],
    /// Does nothing until the first label is added. The linker then drops the font rasteriser from
    /// a program that draws only lines.
    draw: fn(&Labels, &Context, &View) -> Result<()>,
    /// A buffer that is reused for formatting.
    formatted: String,
}

impl LabelLayers {
    pub fn new() -> Self {
        Self { layers: Default::default(), draw: |_, _, _| Ok(()), formatted: String::new() }
    }

    /// Adds a text, and returns its size.
    pub fn text(
        &mut self,
        layer: Layer,
        position: Vec3,
        text: &dyn Display,
        style: &TextStyle,
    ) -> Vec2 {
        self.draw = Labels::draw;
        self.formatted.clear();
        // Only a faulty `Display` can fail, and then what it wrote is shown.
        write!(self.formatted, "{text}").ok();
        self.layers[layer as usize].text(position, &self.formatted, style)
    }

    pub fn rect(&mut self, corner: Vec2, opposite: Vec2, color: Vec4) {
        self.draw = Labels::draw;
        self.layers[Layer::Screen as usize].rect(corner, opposite, color);
    }

    pub fn draw(&self, gl: &Context, layer: Layer, view: &View) -> Result<()> {
        (self.draw)(&self.layers[layer as usize], gl, view)
    }

    pub fn clear(&mut self) {
        self.layers.iter_mut().for_each(Labels::clear);
    }
}

/// One text with its background. Distances are in logical pixels.
struct Label {
    position: Vec3,
    /// From the position to the origin of the glyphs.
    offset: Vec2,
    /// The corners of the background, from that origin.
    min: Vec2,
    max: Vec2,
    background: u32,
    color: u32,
    font_size: f32,
    /// An index into `Labels::fonts`.
    font: usize,
    /// Indices into `Labels::glyphs`.
    glyphs: Range<usize>,
}

/// The labels of one layer.
#[derive(Default)]
struct Labels {
    list: Vec<Label>,
    glyphs: Vec<PlacedGlyph>,
    fonts: Vec<Font>,
}

impl Labels {
    fn clear(&mut self) {
        self.list.clear();
        self.glyphs.clear();
        self.fonts.clear();
    }

    /// Returns the size of the text.
    fn text(&mut self, position: Vec3, text: &str, style: &TextStyle) -> Vec2 {
        let has_size = style.size.is_finite() && style.size > 0.0;
        if text.is_empty() || !has_size {
            return Vec2::ZERO;
        }
        let font = style.font.unwrap_or_else(|| Font::built_in());
        if self.fonts.last().is_none_or(|last| last.id() != font.id()) {
            self.fonts.push(font.clone());
        }
        let first = self.glyphs.len();
        let size = lay_out(text, font, style, &mut self.glyphs);
        let corner = Vec2::new(-size.x * style.anchor.x, 0.0);
        let height_above_position =
            if style.on_baseline { font.ascent() * style.size } else { size.y * style.anchor.y };
        self.list.push(Label {
            position,
            offset: style.offset - Vec2::new(0.0, height_above_position),
            min: corner - PADDING * style.size,
            max: corner + size + PADDING * style.size,
            background: style.background.map_or(0, pack_color),
            color: pack_color(style.color),
            font_size: style.size,
            font: self.fonts.len() - 1,
            glyphs: first..self.glyphs.len(),
        });
        size
    }

    /// A rectangle is a label that has only a background.
    fn rect(&mut self, corner: Vec2, opposite: Vec2, color: Vec4) {
        self.list.push(Label {
            position: Vec3::ZERO,
            offset: Vec2::ZERO,
            min: corner.min(opposite),
            max: corner.max(opposite),
            background: pack_color(color),
            color: 0,
            font_size: 0.0,
            font: 0,
            glyphs: 0..0,
        });
    }

    fn draw(&self, gl: &Context, view: &View) -> Result<()> {
        if self.list.is_empty() {
            return Ok(());
        }
        let painter = gl.shared(TextPainter::new)?;
        let painter = &mut *painter.borrow_mut();
        painter.batch.pending.clear();
        painter.batch.shader.set_uniform("u_half_size", view.size / 2.0)?;
        gl.set_state(view.state);

        let depth_per_pixel = view.depth_per_pixel();
        for label in &self.list {
            let Some(on_screen) = label.project(view, depth_per_pixel) else { continue };
            if label.background != 0 {
                painter.batch.pending.push(on_screen.background(label.background, view));
            }
            self.queue_glyphs(gl, painter, label, &on_screen, view)?;
        }
        painter.batch.flush(gl)
    }

    #[inline]
    fn queue_glyphs(
        &self,
        gl: &Context,
        TextPainter { atlas, batch }: &mut TextPainter,
        label: &Label,
        on_screen: &ScreenLabel,
        view: &View,
    ) -> Result<()> {
        let font_size = on_screen.font_size.to_bits();
        for glyph in &self.glyphs[label.glyphs.clone()] {
            let font = &self.fonts[label.font];
            let (start, subpixel) = snap(on_screen.origin + glyph.position * view.scale);
            let key = GlyphKey { font: font.id(), size: font_size, id: glyph.id, subpixel };
            let sprite = match atlas.get(key) {
                Some(sprite) => sprite,
                None => atlas.insert(font, key, || batch.flush(gl))?,
            };
            let corner = start + sprite.offset;
            // A long text may lie mostly outside the view.
            if corner.cmplt(view.size).all() && (corner + sprite.size).cmpgt(Vec2::ZERO).all() {
                batch.pending.push(Quad {
                    corner,
                    size: sprite.size,
                    color: label.color,
                    depth: on_screen.depth,
                    texel: sprite.texel,
                    is_filled: 0,
                });
            }
        }
        Ok(())
    }
}

/// Where a label lies in the viewport, in physical pixels.
struct ScreenLabel {
    /// The point from which the glyphs are measured.
    origin: Vec2,
    /// The corners of the background.
    min: Vec2,
    max: Vec2,
    font_size: f32,
    /// In normalised device coordinates.
    depth: f32,
}

impl Label {
    /// `None` if the label is out of view.
    #[inline]
    fn project(&self, view: &View, depth_per_pixel: f32) -> Option<ScreenLabel> {
        let clip = view.matrix * self.position.extend(1.0);
        let origin = clip_to_pixel(clip, view.size)? + self.offset * view.scale;
        // Y is rounded later for each baseline, and rounding twice could miss by a pixel.
        let origin = origin.with_x(round(origin).x);
        let min = round(origin + self.min * view.scale);
        let max = round(origin + self.max * view.scale);
        let font_size = self.font_size * view.scale;
        // Accents and italics may reach out of the box, so it is tested with a margin of one em.
        let in_view = (max + font_size).cmpgt(Vec2::ZERO) & (min - font_size).cmplt(view.size);
        // The label moves nearer by its font size, so that a surface that it lies on does not cut
        // it.
        let depth = ((clip.z - font_size * depth_per_pixel) / clip.w).max(-1.0);
        in_view.all().then_some(ScreenLabel { origin, min, max, font_size, depth })
    }
}

impl ScreenLabel {
    fn background(&self, color: u32, view: &View) -> Quad {
        let corner = self.min.clamp(Vec2::ZERO, view.size);
        let size = self.max.clamp(Vec2::ZERO, view.size) - corner;
        Quad { corner, size, color, depth: self.depth, texel: [0; 2], is_filled: 1 }
    }
}

/// To the nearest whole pixel.
#[inline]
fn round(point: Vec2) -> Vec2 {
    (point + 0.5).floor()
}

/// The pixel in which a glyph starts, and how many subpixels to the right it starts there.
#[inline]
fn snap(start: Vec2) -> (Vec2, u8) {
    let subpixels = f32::from(SUBPIXELS);
    let rounded = start + Vec2::new(0.5 / subpixels, 0.5);
    let pixel = rounded.floor();
    (pixel, ((rounded.x - pixel.x) * subpixels) as u8)
}

/// The record that `overlay_glyph.vert` reads. Distances are in physical pixels.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Quad {
    corner: Vec2,
    size: Vec2,
    color: u32,
    depth: f32,
    texel: [u16; 2],
    /// 1 for a filled rectangle, and 0 for a glyph.
    is_filled: u32,
}

/// What a context needs to draw text.
struct TextPainter {
    atlas: Atlas,
    batch: Batch,
}

impl TextPainter {
    fn new(gl: &Context) -> Result<Self> {
        let atlas = Atlas::new(gl)?;
        let mut shader = quad_shader(
            gl,
            &format!("#define ATLAS_SIDE {}.0", atlas::SIDE),
            include_str!("../../shaders_glsl/overlay_glyph.vert"),
            include_str!("../../shaders_glsl/overlay_glyph.frag"),
        )?;
        shader.set_uniform("u_atlas", &atlas.texture)?;
        Ok(Self { atlas, batch: Batch { shader, quads: Quads::new(gl)?, pending: Vec::new() } })
    }
}

/// Quads that wait to be drawn together.
struct Batch {
    shader: Shader,
    quads: Quads,
    pending: Vec<Quad>,
}

impl Batch {
    fn flush(&mut self, gl: &Context) -> Result<()> {
        self.quads.upload(gl, &self.pending)?;
        self.pending.clear();
        self.quads.draw(&mut self.shader)
    }
}
