//! Answers that come back from the GPU later.

use mini3d::prelude::*;
use mini3d::{Query, QueryKind, QueryResult};

use crate::support::{test, *};

/// Asks until there is an answer. A browser gives none until the program has yielded.
async fn soon<T>(gl: &Context, mut ask: impl FnMut() -> Option<T>) -> T {
    for _ in 0..2000 {
        gl.finish().unwrap();
        if let Some(answer) = ask() {
            return answer;
        }
        #[cfg(target_arch = "wasm32")]
        crate::context_loss::wait(
            js_sys::eval("new Promise(done => setTimeout(done, 2))").unwrap().into(),
        )
        .await;
    }
    panic!("no answer came");
}

async fn queries_measure_their_draws() {
    let gl = context(2, 2);
    gl.set_state(RenderState { depth_test: Some(Compare::Less), ..Default::default() });
    fill_at(&gl, RED, 0.0);
    let measured = |kind, z| {
        let mut query = Query::new(&gl, kind).unwrap();
        assert_eq!(query.result(), None);
        let draw = || {
            fill_at(&gl, GREEN, z);
            Ok(())
        };
        query.measure(draw).unwrap();
        query
    };
    for (z, visible) in [(0.5, false), (-0.5, true)] {
        let mut query = measured(QueryKind::Occlusion, z);
        // This comes after the query has ended.
        fill_at(&gl, BLUE, -0.1);
        assert_eq!(soon(&gl, || query.result()).await, QueryResult::Visible(visible));
    }
    if gl.capabilities().timer_queries {
        let mut query = measured(QueryKind::Timer, -0.9);
        assert!(matches!(soon(&gl, || query.result()).await, QueryResult::Elapsed(_)));
    }
    let [mut outer, mut inner] = [(); 2].map(|()| Query::new(&gl, QueryKind::Occlusion).unwrap());
    assert_error(outer.measure(|| inner.measure(|| Ok(()))), "cannot be nested");
}

async fn a_later_read_gives_the_pixels_as_they_were() {
    let gl = context(2, 1);
    fill_at(&gl, RED, 0.0);
    let readback = gl.read_region_later::<Rgba>(Rect::new(0, 0, 2, 1), 0).unwrap();
    fill_at(&gl, GREEN, 0.0);
    assert_eq!(soon(&gl, || readback.pixels().unwrap()).await, [RED; 2]);
    assert_eq!(pixels(&gl), [GREEN; 2]);
    assert_error(gl.read_region_later::<f32>(Rect::new(0, 0, 1, 1), 0), "reads back as four u8");
}

#[cfg(target_arch = "wasm32")]
#[test]
async fn answers_come_later() {
    queries_measure_their_draws().await;
    a_later_read_gives_the_pixels_as_they_were().await;
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn answers_come_later() {
    block_on(queries_measure_their_draws());
    block_on(a_later_read_gives_the_pixels_as_they_were());
}
