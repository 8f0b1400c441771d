//! The subject in the window, with its hidden parts and its animation.

use std::path::PathBuf;

use mini3d::prelude::*;

use crate::settings::Settings;
use crate::subject::Subject;

const WIREFRAME_COLOR: Vec4 = Vec4::new(0.0, 0.05, 0.1, 0.7);

const NORMALS_VERTEX: &str = "#version 300 es
    uniform mat4 u_mvp, u_model;
    uniform mat3 u_worldInverseTranspose;
    uniform float u_pointSize;
    in vec4 a_position;
    in vec3 a_normal;
    out vec3 v_position, v_normal;
    void main() {
        v_position = (u_model * a_position).xyz;
        v_normal = u_worldInverseTranspose * a_normal;
        gl_Position = u_mvp * a_position;
        gl_PointSize = u_pointSize;
    }";
/// A normal along +X is red, one along +Y is green, and one along +Z is blue.
const NORMALS_FRAGMENT: &str = "#version 300 es
    precision highp float;
    uniform bool u_hasNormals;
    in vec3 v_position, v_normal;
    out vec4 color;
    void main() {
        vec3 normal = u_hasNormals ? v_normal : cross(dFdx(v_position), dFdy(v_position));
        color = vec4(0.5 + 0.5 * normal / max(length(normal), 1e-30), 1.0);
    }";

struct NormalsShader(Shader);

pub struct Stage {
    pub path: PathBuf,
    pub subject: Subject,
    /// For each part of a model.
    pub shown_parts: Vec<bool>,
    pub player: Player,
}

/// Which clip plays, and where in it.
#[derive(Default)]
pub struct Player {
    pub clip: Option<usize>,
    pub time: f32,
    pub playing: bool,
}

impl Stage {
    pub fn new(path: PathBuf, subject: Subject) -> Self {
        let (parts, clips) = match &subject {
            Subject::Model(model) => (model.parts().len(), model.clips().len()),
            Subject::Terrain(_) => (0, 0),
        };
        let player = Player { clip: (clips > 0).then_some(0), time: 0.0, playing: true };
        Self { path, subject, shown_parts: vec![true; parts], player }
    }

    /// Advances the animation, and returns whether it is playing.
    pub fn advance(&mut self, seconds: f32) -> bool {
        let (Subject::Model(model), Some(clip)) = (&self.subject, self.player.clip) else {
            return false;
        };
        let duration = model.clips()[clip].duration();
        let playing = self.player.playing && duration > 0.0;
        if playing {
            self.player.time = (self.player.time + seconds) % duration;
        }
        playing
    }

    pub fn render(&mut self, gl: &Context, camera: &Camera, settings: &Settings) -> Result<()> {
        self.subject.set_light(settings.light());
        match &self.subject {
            Subject::Model(model) => render_model(gl, model, &self.player, camera, settings),
            Subject::Terrain(terrain) => {
                terrain.render(camera)?;
                if settings.wireframe {
                    terrain.render_wireframe(camera, WIREFRAME_COLOR)?;
                }
                Ok(())
            }
        }
    }
}

fn render_model(
    gl: &Context,
    model: &Model,
    player: &Player,
    camera: &Camera,
    settings: &Settings,
) -> Result<()> {
    let mut pose = model.pose();
    if let Some(clip) = player.clip {
        pose.apply(clip, player.time, 1.0)?;
    }
    let instance = model.at(settings.up.matrix()).pose(&pose);
    if settings.normals {
        let shader =
            gl.shared(|gl| Shader::new(gl, NORMALS_VERTEX, NORMALS_FRAGMENT).map(NormalsShader))?;
        instance.render_with(&mut shader.borrow_mut().0, camera)?;
    } else {
        instance.render(camera)?;
    }
    if settings.wireframe {
        instance.render_wireframe(camera, WIREFRAME_COLOR)?;
    }
    Ok(())
}
