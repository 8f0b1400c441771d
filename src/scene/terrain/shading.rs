//! The shader for a [`TerrainStyle`].
//!
//! A software rasteriser reads every uniform again for each few pixels, which doubles the cost of
//! this shader. So each value is compiled in as a constant until it first changes, and is a uniform
//! from then on.

use std::fmt::Write;

use glam::Mat3;

use super::{Terrain, TerrainStyle};
use crate::error::{Result, fail};
use crate::{Context, Shader};

const FRAGMENT_SHADER: &str = include_str!("../../../shaders_glsl/terrain.frag");

/// A value that the fragment shader reads.
#[derive(PartialEq)]
struct Input {
    name: &'static str,
    numbers: Vec<f32>,
}

/// The inputs that have changed, as one bit for each.
type Changed = u32;

/// All that decides the fragment shader's text.
pub(super) struct Shading {
    draped: bool,
    inputs: Vec<Input>,
}

impl Shading {
    pub fn new(style: &TerrainStyle, normal_matrix: Mat3) -> Result<Self> {
        let ramp = |start: f32, end: f32| {
            let rate = 1.0 / (end - start).max(1e-4);
            vec![rate, -start * rate]
        };
        let [(h0, c0), (h1, c1), (h2, c2), (h3, c3)] = style.bands;
        let [gentle, steep] = style.cliff_slopes.map(|slope| -slope.cos());
        let (width, height) = style.texture.as_ref().map_or((1, 1), |texture| texture.size());
        if style.haze_distance.is_nan() || style.haze_distance <= 0.0 {
            fail!(Terrain, "`haze_distance` is {}; it must be above 0.", style.haze_distance);
        }
        let inputs = [
            ("s_Color0", c0.to_array().into()),
            ("s_Color1", c1.to_array().into()),
            ("s_Color2", c2.to_array().into()),
            ("s_Color3", c3.to_array().into()),
            ("s_Ramp1", ramp(h0, h1)),
            ("s_Ramp2", ramp(h1, h2)),
            ("s_Ramp3", ramp(h2, h3)),
            ("s_CliffColor", style.cliff_color.to_array().into()),
            ("s_CliffRamp", ramp(gentle, steep)),
            ("s_HalfTexel", vec![0.5 / width as f32, 0.5 / height as f32]),
            ("s_NormalMatrix", normal_matrix.to_cols_array().into()),
            ("s_SunDirection", style.sun_direction.normalize_or_zero().to_array().into()),
            ("s_SunColor", style.sun_color.to_array().into()),
            ("s_Ambient", style.ambient.to_array().into()),
            ("s_HazeColor", style.haze_color.to_array().into()),
            ("s_HazeDensity", vec![1.0 / style.haze_distance]),
        ];
        let inputs = Vec::from(inputs.map(|(name, numbers)| Input { name, numbers }));
        if !inputs.iter().flat_map(|input| &input.numbers).all(|number| number.is_finite()) {
            fail!(Terrain, "A number in the terrain's style or transform is not finite: {style:?}");
        }
        Ok(Self { draped: style.texture.is_some(), inputs })
    }

    pub fn source(&self, changed: Changed) -> String {
        let mut source = String::from("precision highp float;\n");
        if self.draped {
            source += "#define DRAPED\n";
        }
        for (index, Input { name, numbers }) in self.inputs.iter().enumerate() {
            let ty = match numbers.len() {
                1 => "float",
                2 => "vec2",
                3 => "vec3",
                _ => "mat3",
            };
            _ = if changed >> index & 1 != 0 {
                writeln!(source, "uniform {ty} {name};")
            } else {
                let numbers: Vec<_> = numbers.iter().map(|number| format!("{number:?}")).collect();
                writeln!(source, "const {ty} {name} = {ty}({});", numbers.join(", "))
            };
        }
        source + FRAGMENT_SHADER
    }
}

/// A shader, and the values that it has.
struct Compiled {
    shader: Shader,
    shading: Shading,
    changed: Changed,
}

/// The shaders for ground with and without a draped texture, each made when it is first needed.
#[derive(Default)]
pub(super) struct Shaders([Option<Compiled>; 2]);

impl Shaders {
    /// A shader that has the values of `shading`.
    pub fn get(&mut self, gl: &Context, shading: Shading) -> Result<&mut Shader> {
        let slot = &mut self.0[usize::from(shading.draped)];
        let changed = slot.as_ref().map_or(0, |old| {
            let pairs = old.shading.inputs.iter().zip(&shading.inputs).enumerate();
            pairs.fold(old.changed, |all, (index, (old, new))| all | u32::from(old != new) << index)
        });
        let mut shader = match slot.take().filter(|old| old.changed == changed) {
            Some(old) => old.shader,
            None => Shader::new(gl, Terrain::VERTEX_SHADER, &shading.source(changed))?,
        };
        for (index, Input { name, numbers }) in shading.inputs.iter().enumerate() {
            if changed >> index & 1 != 0 {
                shader.set_uniform(name, numbers)?;
            }
        }
        Ok(&mut slot.insert(Compiled { shader, shading, changed }).shader)
    }
}
