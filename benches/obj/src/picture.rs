//! The way to a model's first picture.

use mini3d::prelude::*;
use web_time::Instant;

pub const HEADER: &str = "| Case | Loaded and uploaded | First picture | Next frame | Draws |\n\
                          |---|---|---|---|---|";

/// One row of the table, for a picture of 800 × 600.
pub async fn row(name: &str, load: impl AsyncFnOnce(&Context) -> Result<Model>) -> Result<String> {
    let gl = Context::headless(800, 600)?;
    let start = Instant::now();
    let model = load(&gl).await?;
    let loaded = start.elapsed();

    let mut camera = Camera::default();
    camera.set_size(gl.size());
    OrbitControls::new(model.bounds()).place(&mut camera);
    let draw = || {
        gl.clear(Vec4::W);
        model.render(&camera, Transform::IDENTITY)?;
        gl.finish().map(|()| start.elapsed())
    };
    let (first, second) = (draw()?, draw()?);
    let (frame, draws) = (second - first, gl.take_stats().draws_issued / 2);
    Ok(format!("| {name} | {loaded:.1?} | {first:.1?} | {frame:.1?} | {draws} |"))
}
