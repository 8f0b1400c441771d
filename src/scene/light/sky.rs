//! Drawing the sky or the environment as a background.

use std::collections::hash_map::Entry;

use glam::{Mat3, Vec2};
use rustc_hash::FxHashMap;

use super::lighting::{LightFeatures, Lighting};
use super::settings::Light;
use crate::scene::keeping_state;
use crate::{Camera, Compare, Context, Mesh, Projection, RenderState, Result, Shader};

const VERTEX_SHADER: &str = include_str!("../../../shaders_glsl/sky.vert");
const FRAGMENT_SHADER: &str = include_str!("../../../shaders_glsl/sky.frag");

/// Half the height of the sky that an orthographic camera shows, at a distance of 1. Its own rays
/// are parallel, and would show a single colour.
const ORTHOGRAPHIC_HALF_VIEW: f32 = 0.4;

/// What a context draws skies with.
struct Sky {
    triangle: Mesh,
    shaders: FxHashMap<LightFeatures, Shader>,
}

impl Light {
    /// Draws the sky and the sun, or the environment, as the background.
    ///
    /// It fills the pixels whose depth is still as `clear` left it. Call it before drawing anything
    /// transparent, which writes no depth.
    #[doc(alias("skybox", "background"))]
    pub fn render_sky(&self, gl: &Context, camera: &Camera) -> Result<()> {
        let lighting = Lighting::new(gl, self, camera)?;
        let sky = gl.shared(|gl| {
            Ok(Sky { triangle: Mesh::without_attributes(gl, 3), shaders: FxHashMap::default() })
        })?;
        let Sky { triangle, shaders } = &mut *sky.borrow_mut();
        let shader = match shaders.entry(lighting.features()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let fragment = format!("#version 300 es\n{}{FRAGMENT_SHADER}", entry.key().glsl());
                entry.insert(Shader::new(gl, VERTEX_SHADER, &fragment)?)
            }
        };

        let half_view = match camera.lens {
            Projection::Perspective { .. } => camera.half_view(),
            _ => Vec2::new(camera.aspect, 1.0) * ORTHOGRAPHIC_HALF_VIEW,
        };
        let to_world = Mat3::from_quat(camera.rotation) * Mat3::from_scale(half_view);
        shader.set_uniform("u_toWorld", to_world)?;
        lighting.apply(shader)?;

        keeping_state(gl, |user_state| {
            let depth_test = Some(Compare::LessEqual);
            gl.set_state(RenderState { depth_test, depth_write: false, cull: None, ..user_state });
            triangle.render(shader)
        })
    }
}
