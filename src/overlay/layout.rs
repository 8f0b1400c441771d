//! Breaks text into lines and places its glyphs, in logical pixels.

use ab_glyph::GlyphId;
use glam::Vec2;

use super::font::Font;
use super::text_style::TextStyle;

/// The distance between tab stops.
const SPACES_PER_TAB: f32 = 4.0;

#[derive(Clone, Copy)]
pub(super) struct PlacedGlyph {
    pub id: GlyphId,
    /// Its start on the baseline. X is measured from the anchor, and Y from the top of the text.
    pub position: Vec2,
}

/// Appends the glyphs of `text`, and returns the size of its box.
pub(super) fn lay_out(
    text: &str,
    font: &Font,
    style: &TextStyle,
    glyphs: &mut Vec<PlacedGlyph>,
) -> Vec2 {
    let (ascent, line_height) = (font.ascent() * style.size, font.line_height() * style.size);
    let mut size = Vec2::ZERO;
    let mut rest = text;
    while !rest.is_empty() {
        let first = glyphs.len();
        let line = lay_out_line(rest, font, style, size.y + ascent, glyphs);
        for glyph in &mut glyphs[first..] {
            glyph.position.x -= line.width * style.anchor.x;
        }
        size = Vec2::new(size.x.max(line.width), size.y + line_height);
        rest = &rest[line.bytes..];
    }
    size
}

#[derive(Clone, Copy)]
struct Line {
    width: f32,
    /// How many bytes of the text it takes. It takes at least one character.
    bytes: usize,
}

/// Appends the glyphs of the first line of `text`.
fn lay_out_line(
    text: &str,
    font: &Font,
    style: &TextStyle,
    baseline: f32,
    glyphs: &mut Vec<PlacedGlyph>,
) -> Line {
    let wrap_width = style.wrap_width.unwrap_or(f32::INFINITY);
    let space = font.glyph(' ').advance * style.size;
    let mut x = 0.0;
    let mut previous = None;
    // The line as it would be if it ended at the last space, and the length of `glyphs` there.
    let mut last_break: Option<(Line, usize)> = None;
    for (index, character) in text.char_indices() {
        match character {
            '\r' if text[index + 1..].starts_with('\n') => {}
            '\n' | '\r' => return Line { width: x, bytes: index + 1 },
            ' ' | '\t' => {
                last_break = Some((Line { width: x, bytes: index + 1 }, glyphs.len()));
                previous = None;
                x = if character == ' ' { x + space } else { next_tab_stop(x, space) };
            }
            _ if is_invisible(character) => {}
            _ => {
                let glyph = font.glyph(character);
                let kerning = previous.map_or(0.0, |left| font.kerning(left, glyph.id));
                let start = x + kerning * style.size;
                let end = start + glyph.advance * style.size;
                if end > wrap_width && x > 0.0 {
                    let here = (Line { width: x, bytes: index }, glyphs.len());
                    let (line, glyph_count) = last_break.unwrap_or(here);
                    glyphs.truncate(glyph_count);
                    return line;
                }
                glyphs.push(PlacedGlyph { id: glyph.id, position: Vec2::new(start, baseline) });
                previous = Some(glyph.id);
                x = end;
            }
        }
    }
    Line { width: x, bytes: text.len() }
}

fn next_tab_stop(x: f32, space_width: f32) -> f32 {
    let tab_width = space_width * SPACES_PER_TAB;
    // Text that ends on a stop may fall just short of it by rounding, and must still go to the
    // next.
    let stops_passed = (x / tab_width + 0.01).floor();
    (stops_passed + 1.0) * tab_width
}

/// Control characters, the soft hyphen, zero-width spaces and direction marks, variation selectors
/// and the byte order mark. A font would show most of them as empty boxes.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}
