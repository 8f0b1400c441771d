//! mini3d, used as the manual shows.

use mini3d::prelude::*;
use web_time::Instant;

use crate::scene::{SUN, Scene};
use crate::timing::Times;

/// Times loading a file and drawing it once, in a new context.
pub async fn first_frame(
    path: &str,
    camera: &Camera,
    (width, height): (u32, u32),
) -> Result<Times> {
    let gl = Context::headless(width, height)?;
    gl.finish()?;
    let start = Instant::now();
    let model = Model::load(&gl, &Assets::default(), path).await?;
    gl.clear(Vec4::W);
    model.render(camera, Transform::IDENTITY)?;
    finish(&gl, start)
}

pub struct Renderer {
    gl: Context,
    models: Vec<Model>,
    floor: Model,
    poses: Vec<Pose>,
}

impl Renderer {
    pub async fn new(scene: &Scene) -> Result<Self> {
        let gl = Context::headless(scene.size.0, scene.size.1)?;
        // Otherwise merging starts after a second or so, when it has proved to be worth a compile.
        gl.set_eager_merging(true);
        let load = async |file: &[u8]| Model::from_data(&gl, ModelData::decode(file)?).await;
        let floor = load(&scene.floor).await?;
        let mut models = Vec::new();
        for file in &scene.files {
            models.push(load(file).await?);
        }
        let mut poses = Vec::new();
        if scene.is_animated {
            for index in 0..scene.positions.len() {
                let mut pose = models[0].pose();
                pose.play(0, 0.0)?;
                pose.advance(index as f32 * 0.1);
                poses.push(pose);
            }
        }
        Ok(Self { gl, models, floor, poses })
    }

    pub fn frame(&mut self, scene: &Scene, time: f32) -> Result<Times> {
        let start = Instant::now();
        for pose in &mut self.poses {
            pose.advance(1.0 / 60.0);
        }
        let mut list = DrawList::new();
        list.add(self.floor.at(Transform::IDENTITY));
        for (index, &position) in scene.positions.iter().enumerate() {
            let rotation = Quat::from_rotation_y(time + index as f32);
            let model = &self.models[index % self.models.len()];
            let mut instance = model.at(Transform { rotation, ..Transform::at(position) });
            if let Some(pose) = self.poses.get(index) {
                instance = instance.pose(pose);
            }
            list.add(instance);
        }
        self.gl.clear(Vec4::W);
        list.render(&scene.camera, &Light::sun(SUN))?;
        finish(&self.gl, start)
    }
}

fn finish(gl: &Context, start: Instant) -> Result<Times> {
    // This sends the draws that are still queued.
    gl.take_stats();
    Times::finish(start, || gl.finish())
}
