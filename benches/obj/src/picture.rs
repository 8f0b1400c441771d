//! The time from an OBJ file to its first picture.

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
    let draw = || -> Result<_> {
        gl.clear(Vec4::W);
        model.render(&camera, Transform::IDENTITY)?;
        gl.finish()?;
        Ok(start.elapsed())
    };
    let first_picture = draw()?;
    let next_frame = draw()? - first_picture;
    let draws = gl.take_stats().draws_issued / 2;
    Ok(format!("| {name} | {loaded:.1?} | {first_picture:.1?} | {next_frame:.1?} | {draws} |"))
}
