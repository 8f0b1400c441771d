//! The built-in look of the ground.

use glam::{Vec3, Vec4};

use crate::{Context, Result, Shader, Texture};

const FRAGMENT_SHADER: &str = include_str!("../../../shaders_glsl/terrain.frag");

/// How [`Terrain::render`](super::Terrain::render) colours and lights the ground.
///
/// A pixel is `colour × (ambient + sun_color × cos)`, faded into the haze.
#[derive(Clone, Debug)]
pub struct TerrainStyle {
    /// Colours at rising heights, from 0 at the map's lowest sample to 1 at its highest.
    /// Heights in between get a blend. By default: grass, heath, scree and snow.
    pub bands: [(f32, Vec3); 4],
    /// The colour of steep ground.
    pub cliff_color: Vec3,
    /// The slopes at which that colour begins and is complete, in radians: 25° and 50°.
    pub cliff_slopes: [f32; 2],
    /// A picture to drape over the ground in place of those colours. It lies as the map does.
    pub texture: Option<Texture>,
    /// The way to the sun, in the world.
    pub sun_direction: Vec3,
    /// The light on ground that faces the sun.
    pub sun_color: Vec3,
    /// The light on all ground.
    pub ambient: Vec3,
    /// The colour that far ground fades to.
    #[doc(alias = "fog")]
    pub haze_color: Vec3,
    /// The distance at which the haze hides half of the ground's colour. Infinite by default.
    pub haze_distance: f32,
}

impl Default for TerrainStyle {
    fn default() -> Self {
        Self {
            bands: [
                (0.0, Vec3::new(0.24, 0.40, 0.18)),
                (0.4, Vec3::new(0.45, 0.51, 0.27)),
                (0.75, Vec3::new(0.58, 0.53, 0.43)),
                (1.0, Vec3::new(0.93, 0.93, 0.95)),
            ],
            cliff_color: Vec3::new(0.46, 0.42, 0.38),
            cliff_slopes: [25_f32.to_radians(), 50_f32.to_radians()],
            texture: None,
            sun_direction: Vec3::new(-0.6, 0.65, 0.45),
            sun_color: Vec3::new(0.85, 0.8, 0.7),
            ambient: Vec3::new(0.3, 0.33, 0.4),
            haze_color: Vec3::new(0.72, 0.8, 0.9),
            haze_distance: f32::INFINITY,
        }
    }
}

impl TerrainStyle {
    /// Compiles the built-in fragment shader, with or without a draped texture.
    pub(super) fn shader(gl: &Context, draped: bool) -> Result<Shader> {
        let define = if draped { "#define DRAPED\n" } else { "" };
        Shader::new(gl, super::Terrain::VERTEX_SHADER, &format!("{define}{FRAGMENT_SHADER}"))
    }

    /// Gives these values to a shader whose fragment stage is `shaders_glsl/terrain.frag`.
    pub fn set_uniforms(&self, shader: &mut Shader) -> Result<()> {
        // A blend from `start` to `end` is `clamp(value * x + y, 0, 1)`.
        let ramp = |start: f32, end: f32| {
            let rate = 1.0 / (end - start).max(1e-4);
            [rate, -start * rate]
        };
        if let Some(texture) = &self.texture {
            let (width, height) = texture.size();
            shader.set_uniform("u_Texture", texture)?;
            shader.set_uniform("u_HalfTexel", [0.5 / width as f32, 0.5 / height as f32])?;
        } else {
            let [a, b, c, d] = self.bands.map(|band| band.0);
            let [gentle, steep] = self.cliff_slopes.map(|slope| -slope.cos());
            let ramps = [ramp(a, b), ramp(b, c), ramp(c, d), ramp(gentle, steep)];
            shader.set_uniform("u_Bands", self.bands.map(|band| band.1))?;
            shader.set_uniform("u_CliffColor", self.cliff_color)?;
            shader.set_uniform("u_RampRates", Vec4::from(ramps.map(|ramp| ramp[0])))?;
            shader.set_uniform("u_RampStarts", Vec4::from(ramps.map(|ramp| ramp[1])))?;
        }
        shader.set_uniform("u_SunDirection", self.sun_direction.normalize_or_zero())?;
        shader.set_uniform("u_SunColor", self.sun_color)?;
        shader.set_uniform("u_Ambient", self.ambient)?;
        shader.set_uniform("u_Haze", self.haze_color.extend(1.0 / self.haze_distance.max(1e-30)))
    }
}
