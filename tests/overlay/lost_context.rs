//! The overlay and egui come back by themselves after a lost WebGL context.

use mini3d::PointCloud;
use mini3d::prelude::*;

use crate::context_loss::{lose, restore, wait, watch_next_context};
use crate::stage::*;
use crate::support::test;

#[test]
async fn the_picture_is_the_same_after_a_loss() {
    watch_next_context();
    let (gl, mut overlay) = stage();
    let cloud = PointCloud::new(&gl, [(Vec3::ZERO, Vec3::X)]).unwrap();
    #[cfg(feature = "egui")]
    let mut canvas = mini3d::Canvas::new(&gl);
    let mut draw = |text: &str| {
        gl.clear(Vec4::W);
        cloud.render(&Camera::default()).unwrap();
        overlay.line(Vec3::NEG_ONE, Vec3::X, Stroke::new(Vec3::ONE, 3.0));
        overlay.text(vec2(0.0, 20.0), text, Vec3::ONE);
        overlay.render_2d(1.0).unwrap();
        #[cfg(feature = "egui")]
        canvas.paint(1.0, |ui| ui.label(text)).unwrap();
    };
    draw("abc");
    let before = take_picture(&gl);

    wait(lose()).await;
    // These glyphs are rasterised while there is no context.
    draw("XYZ");
    wait(restore()).await;

    draw("abc");
    assert_eq!(take_picture(&gl), before);
    draw("XYZ");
    let with_text = ink(&take_picture(&gl));
    draw("");
    assert!(with_text > ink(&take_picture(&gl)) + 40.0);
}
