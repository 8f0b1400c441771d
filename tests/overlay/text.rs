//! Text: its size, place, line breaks and fonts.

use mini3d::Font;
use mini3d::prelude::*;

use crate::stage::*;
use crate::support::{test, *};

// From the tables of the font Hack, in ems.
const ADVANCE: f32 = 1233.0 / 2048.0;
const ASCENT: f32 = 1901.0 / 2048.0;
const LINE: f32 = 2384.0 / 2048.0;
const CAPITAL_HEIGHT: f32 = 1493.0 / 2048.0;

fn sized(size: f32) -> TextStyle<'static> {
    TextStyle { size, ..Default::default() }
}

#[test]
fn a_capital_stands_upright_on_the_baseline_at_any_scale() {
    let (gl, mut overlay) = stage();
    for scale in [1.0, 2.0] {
        overlay.text(vec2(4.0, 2.0), "T", sized(20.0));
        overlay.render_2d(scale).unwrap();
        let picture = take_picture(&gl);
        let (min, max) = ink_box(&picture);
        let baseline = ((2.0 + 20.0 * ASCENT) * scale).round();
        assert_eq!(max.y, baseline);
        assert_eq!(min.y, (baseline - 20.0 * CAPITAL_HEIGHT * scale).floor());
        assert!((min.midpoint(max).x - (4.0 + 10.0 * ADVANCE) * scale).abs() <= 0.5);
        // The bar is at the top, and only the stem at the bottom.
        let x = min.x as u32 + 2;
        assert_eq!(picture[(x, min.y as u32 + 1)][0] / 128, 1);
        assert_eq!(picture[(x, max.y as u32 - 2)].0, BLACK);
    }
}

#[test]
fn text_can_be_placed_by_its_baseline() {
    let (gl, mut overlay) = stage();
    for size in [13.0, 21.0, 34.5] {
        overlay.text(vec2(4.0, 40.0), "T", TextStyle { on_baseline: true, ..sized(size) });
        overlay.render_2d(1.0).unwrap();
        assert_eq!(ink_box(&take_picture(&gl)).1.y, 40.0);
    }
}

#[test]
fn lines_break_at_line_ends_and_at_the_wrap_width() {
    let (_gl, mut overlay) = stage();
    let mut cells = |text: &str, wrap_cells: Option<f32>| {
        let wrap_width = wrap_cells.map(|cells| cells * 10.0 * ADVANCE);
        let size = overlay.text(Vec2::ZERO, text, TextStyle { wrap_width, ..sized(10.0) });
        let cells = size / vec2(ADVANCE, LINE) / 10.0;
        assert!(cells.abs_diff_eq(cells.round(), 1e-3), "{cells}");
        (cells.x.round(), cells.y.round())
    };
    assert_eq!(cells("", None), (0.0, 0.0));
    for text in ["ab\ncde", "ab\r\ncde", "ab\rcde", "\u{feff}äß\nπ→Ж\n"] {
        assert_eq!(cells(text, None), (3.0, 2.0), "{text:?}");
    }
    assert_eq!(cells("a\tb\t\tc", None), (13.0, 1.0));
    assert_eq!(cells("one two three", Some(8.5)), (7.0, 2.0));
    assert_eq!(cells("unbreakable", Some(4.5)), (4.0, 3.0));
    assert_eq!(cells("abc", Some(0.0)), (1.0, 3.0));
}

#[test]
fn the_anchor_and_offset_place_the_background() {
    let (gl, mut overlay) = stage();
    let (anchor, offset) = (vec2(1.0, 0.5), vec2(-3.0, 2.0));
    let style = TextStyle { anchor, offset, background: Some(color(RED)), ..sized(20.0) };
    let size = overlay.text(vec2(50.0, 30.0), "ab", style);
    overlay.render_2d(1.0).unwrap();
    let corner = vec2(50.0, 30.0) + offset - size * anchor;
    let (min, max) = ink_box(&take_picture(&gl));
    let padding = vec2(7.0, 3.0);
    assert!(
        min.abs_diff_eq(corner - padding, 1.0) && max.abs_diff_eq(corner + size + padding, 1.0)
    );
}

#[test]
fn a_label_follows_its_point_and_none_shows_from_behind_the_eye() {
    let (gl, mut overlay) = stage();
    let (camera, point) = (Camera::default(), vec3(-1.0, 0.5, 0.3));
    overlay.text(camera.world_to_screen(point, SIZE).unwrap(), 42, Vec3::ONE);
    overlay.render_2d(1.0).unwrap();
    let on_screen = take_picture(&gl);
    assert!(ink(&on_screen) > 20.0);

    overlay.text(point, 42, Vec3::ONE);
    overlay.text(Vec3::Z * 9.0, "behind", Vec3::ONE);
    overlay.text(Vec3::NAN, "nowhere", Vec3::ONE);
    overlay.text(point, "no size", sized(f32::NAN));
    overlay.render(&camera, 1.0).unwrap();
    assert_eq!(take_picture(&gl), on_screen);
}

#[test]
fn the_scene_hides_a_label_only_if_asked_to() {
    let (gl, mut overlay) = stage();
    gl.set_state(RenderState { depth_test: Some(Compare::Less), ..Default::default() });
    for depth_test in [false, true] {
        fill_at(&gl, BLUE, 0.0);
        overlay.text(Vec3::ZERO, "A", TextStyle { depth_test, ..Default::default() });
        overlay.render(&Camera::default(), 1.0).unwrap();
        assert_eq!(ink(&take_picture(&gl)) == 0.0, depth_test);
    }
}

#[test]
fn a_rectangle_fills_whole_pixels() {
    let (gl, mut overlay) = stage();
    overlay.rect(vec2(20.0, 15.0), vec2(-1e9, 5.0), vec4(1.0, 0.0, 0.0, 0.5));
    overlay.render_2d(2.0).unwrap();
    let inside = |point: Vec2| point.x < 40.0 && (10.0..30.0).contains(&point.y);
    assert_red(&take_picture(&gl), 0.01, |point| if inside(point) { 0.5 } else { 0.0 });
}

#[test]
fn two_fonts_keep_their_own_glyphs() {
    let (gl, mut overlay) = stage();
    let light = Font::decode(epaint_default_fonts::UBUNTU_LIGHT).unwrap();
    let inks = [None, Some(&light)].map(|font| {
        let style = TextStyle { font, ..sized(30.0) };
        let widths = ["i", "W"].map(|text| overlay.text(Vec2::ZERO, text, style).x);
        assert_eq!(widths[0] == widths[1], font.is_none());
        overlay.render_2d(1.0).unwrap();
        ink(&take_picture(&gl))
    });
    assert!(inks[0] > inks[1] && inks[1] > 50.0, "{inks:?}");

    assert_error(Font::decode(b"<!doctype html>"), "not a .ttf");
    assert_error(Font::decode(b"wOF2...."), "WOFF");
}

#[test]
fn text_is_right_when_the_atlas_fills_within_a_frame() {
    let (gl, mut overlay) = stage();
    let mut picture_with = |large_glyphs: u32| {
        overlay.text(Vec2::ZERO, "first", Vec3::ONE);
        for step in 0..large_glyphs {
            let unseen = TextStyle { color: Vec4::ZERO, ..sized(1200.0 + step as f32) };
            overlay.text(Vec2::ZERO, "H", unseen);
        }
        overlay.text(vec2(0.0, 30.0), "last", Vec3::ONE);
        overlay.render_2d(1.0).unwrap();
        (gl.take_stats().draws_issued, take_picture(&gl))
    };
    let (plain, crowded) = (picture_with(0), picture_with(8));
    assert_eq!((plain.0, crowded.0), (1, 2));
    assert_eq!(plain.1, crowded.1);

    overlay.text(Vec2::ZERO, "H", sized(1e6));
    assert_error(overlay.render_2d(1.0), "too large");
}

#[test]
fn ten_thousand_labels_take_one_draw() {
    let (gl, mut overlay) = stage();
    for index in 0..10_000 {
        overlay.text(vec2((index % 60) as f32, 20.0), index % 10, sized(4.0 + (index % 3) as f32));
    }
    overlay.render_2d(1.0).unwrap();
    assert_eq!(gl.take_stats().draws_issued, 1);
}
