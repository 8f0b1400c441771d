//! egui, painted with no window.

use mini3d::Canvas;
use mini3d::egui::{Color32, ColorImage, Pos2, pos2};
use mini3d::prelude::*;

use crate::stage::*;
use crate::support::{test, *};

fn square(min: f32, max: f32) -> egui::Rect {
    egui::Rect::from_min_max(pos2(min, min), pos2(max, max))
}

#[test]
fn shapes_are_scaled_clipped_and_blended() {
    let (gl, _) = stage();
    let state = RenderState { depth_test: Some(Compare::Never), ..Default::default() };
    gl.set_state(state);
    let mut canvas = Canvas::new(&gl);
    for scale in [1.0, 2.0] {
        let painted = canvas.paint(scale, |ui| {
            let painter = ui.painter().with_clip_rect(square(0.0, 20.0));
            painter.rect_filled(square(5.0, 30.0), 0.0, Color32::from_white_alpha(128));
        });
        painted.unwrap();
        let inside = |point: Vec2| square(5.0, 20.0).contains(pos2(point.x, point.y) / scale);
        assert_red(&take_picture(&gl), 0.01, |point| if inside(point) { 0.5 } else { 0.0 });
    }
    assert_eq!(gl.state(), state);
}

#[test]
fn a_target_is_upright_for_a_shader_and_clear_where_nothing_is_painted() {
    let (gl, _) = stage();
    let target = rgba_target(&gl, 16, 16);
    gl.set_target(Some(&target)).unwrap();
    Canvas::new(&gl)
        .paint(1.0, |ui| ui.painter().rect_filled(square(0.0, 8.0), 0.0, Color32::RED))
        .unwrap();
    gl.set_target(None).unwrap();
    show(&gl, target.texture());
    let picture = take_picture(&gl);
    assert_eq!([(8, 8), (8, 56), (56, 8)].map(|at| picture[at].0), [RED, CLEAR, CLEAR]);
}

#[test]
fn a_window_and_its_text_are_complete_in_the_first_picture() {
    let gl = context(200, 120);
    let mut canvas = Canvas::new(&gl);
    let mut picture_of = |text: &str| {
        gl.clear(Vec4::W);
        canvas.paint(1.0, |ui| egui::Window::new("Title").show(ui, |ui| ui.label(text))).unwrap();
        take_picture(&gl)
    };
    let first = picture_of("123");
    assert!(first.pixels().filter(|pixel| pixel[0] > 100).count() > 50);
    // New glyphs reach the font texture as a partial update.
    assert_ne!(picture_of("456"), first);
    assert_eq!(picture_of("123"), first);
}

#[test]
fn images_of_egui_and_of_the_program_show_until_they_are_let_go() {
    let (gl, _) = stage();
    let mut canvas = Canvas::new(&gl);
    let image = ColorImage::new([1, 2], vec![Color32::RED, Color32::BLUE]);
    let theirs = canvas.context().load_texture("image", image, egui::TextureOptions::NEAREST);
    let ours = canvas.add_texture(&texture_of(&gl, (1, 2), &[RED, BLUE]));
    let paint = |canvas: &mut Canvas, id| {
        let uv = egui::Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
        canvas.paint(1.0, |ui| ui.painter().image(id, square(0.0, 64.0), uv, Color32::WHITE))
    };
    for id in [theirs.id(), ours.id] {
        paint(&mut canvas, id).unwrap();
        let picture = take_picture(&gl);
        assert_eq!([8, 56].map(|y| picture[(32, y)].0), [RED, BLUE]);
    }

    let freed = theirs.id();
    drop(theirs);
    canvas.remove_texture(ours);
    canvas.paint(1.0, |_| ()).unwrap();
    for id in [freed, ours.id] {
        assert_error(paint(&mut canvas, id), "freed or never added");
    }
}
