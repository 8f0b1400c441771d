//! Asking why something does not show.

use std::any::Any;

use super::context::Context;
use super::mesh::Mesh;
use super::render::DrawOptions;
use super::shader::Shader;
use crate::error::Result;
use crate::gpu::backend::Gl;
use crate::gpu::device::{Current, Device};
use crate::gpu::draw::{
    Circumstances, Diagnosis, Explainer, Explanation, LoggedDraw, Replay, diagnose,
};

impl Context {
    /// Switches the explaining of blank read-backs, for a headless context.
    ///
    /// It starts on in debug builds, unless `MINI3D_EXPLAIN` says otherwise. A program with a window
    /// uses `Config::explain`.
    pub fn set_explaining(&self, on: bool) {
        let mut device = self.device();
        if !on {
            // This lets go of the resources that the logged draws hold.
            device.enter().ok();
            device.observe(|observer, _| observer.start_frame());
            device.draws.observer = None;
        } else if device.draws.observer.is_none() {
            device.draws.observer = Some(Box::new(Explainer::new(false, true)));
        }
    }

    /// The explanations that have been shown since this was last called.
    pub fn take_explanations(&self) -> Vec<Explanation> {
        self.with_explainer(|explainer, _| std::mem::take(&mut explainer.reported))
            .unwrap_or_default()
    }

    pub(super) fn with_explainer<T>(
        &self,
        work: impl FnOnce(&mut Explainer, &mut Replay) -> T,
    ) -> Option<T> {
        let mut device = self.device();
        device.enter().ok()?;
        let result = device.observe(|observer, replay| {
            let observer: &mut dyn Any = observer;
            Some(work(observer.downcast_mut()?, replay))
        });
        result.flatten()
    }
}

impl Mesh {
    /// Why [`render`](Self::render) would change no pixel now, or `None` if it would change some.
    ///
    /// Call it just before the draw that is missing. It draws nothing, works in release builds too,
    /// and waits for the GPU.
    ///
    /// ```
    /// use mini3d::prelude::*;
    ///
    /// let gl = Context::headless(64, 64)?;
    /// let shader = Shader::new(
    ///     &gl,
    ///     "attribute vec3 a_position; void main() { gl_Position = vec4(a_position, 0.0); }",
    ///     "void main() { gl_FragColor = vec4(1.0); }",
    /// )?;
    /// let cube = Mesh::from_geometry(&gl, &Geometry::cube(1.0))?;
    /// let why = cube.explain(&shader)?.expect("w is 0");
    /// assert_eq!(why.code(), "no-area");
    /// println!("{why}");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn explain(&self, shader: &Shader) -> Result<Option<Explanation>> {
        self.explain_with(shader, DrawOptions::default())
    }

    /// Like [`explain`](Self::explain), for [`render_with`](Self::render_with).
    pub fn explain_with(
        &self,
        shader: &Shader,
        options: DrawOptions,
    ) -> Result<Option<Explanation>> {
        let draw = self.describe(shader, &DrawOptions { capture: None, ..options })?;
        let mut device = self.context().device();
        let Current { mut gl, resources, target, .. } = device.enter()?;
        if !gl.running_queries().is_empty() {
            return Err(crate::Error::Draw(
                "A draw cannot be explained while a query measures it.".into(),
            ));
        }
        resources.clear_if_needed(&mut gl, target)?;
        device.record(&draw)?;

        let Device { connection, resources, draws, .. } = &mut *device;
        // There is none while the context is lost.
        let Some(command) = draws.queue.commands.pop() else {
            return Ok(None);
        };
        // The next real draw must still send what has changed.
        resources.programs[command.program].uniforms.changed |= command.changed;
        let mut logged = LoggedDraw::default();
        logged.fill(&draws.queue, &command, resources, &draws.inputs);
        let mut replay =
            Replay { gl: &mut Gl::enter(connection)?, resources, inputs: &mut draws.inputs };
        let circumstances = Circumstances { alpha_shows: false, depth_cleared: true };
        let diagnosis = diagnose(&mut replay, &logged, circumstances);
        // This empties the queue, and deletes the scratch targets.
        device.enter()?;
        Ok(match diagnosis? {
            Diagnosis::Shows => None,
            Diagnosis::Lost(why) | Diagnosis::Fading(why) | Diagnosis::Hidden(why) => Some(why),
        })
    }
}
