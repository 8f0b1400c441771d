//! A [`Light`] as shaders get it: the functions of `lighting.glsl`, with their uniform block and
//! their textures.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Quat, Vec3, Vec4};

use super::cascades::{Cascades, MAX_CASCADES};
use super::settings::{Lamp, LampKind, Light, ToneMapping};
use super::shadow_map::ShadowMap;
use super::srgb::srgb_to_linear;
use crate::{Buffer, Camera, Context, Projection, Result, Shader, Texture, TextureFormat};

const LIGHTING_GLSL: &str = include_str!("../../../shaders_glsl/lighting.glsl");

/// `lighting.glsl` has room for this many.
const MAX_LAMPS: usize = 16;

/// Stands for an infinite distance, which GLSL ES need not support.
const LARGEST_DISTANCE: f32 = 1e37;

/// The light of one pass. A context has one uniform buffer for light, so making a `Lighting`
/// overwrites the one before.
pub(crate) struct Lighting {
    features: LightFeatures,
    buffer: Buffer,
    environment: Option<Texture>,
    shadow_map: Option<Texture>,
}

/// The parts of `lighting.glsl` that a pass needs. Each combination has shaders of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct LightFeatures {
    environment: bool,
    shadows: bool,
    lamps: bool,
    fog: bool,
    neutral_tone_mapping: bool,
    linear_output: bool,
}

/// The uniform block `Lighting`, in std140 layout. `lighting.glsl` describes the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct UniformBlock {
    to_sky: Mat4,
    to_sun: Mat4,
    to_eye: Vec4,
    sun_direction: Vec4,
    sun_color: Vec4,
    sky: Vec4,
    ground: Vec4,
    fog: Vec4,
    exposure: f32,
    environment_intensity: f32,
    lamp_count: i32,
    padding: f32,
    shadow_resolution: f32,
    shadow_distance: f32,
    shadow_start: f32,
    shadow_depth: f32,
    cascades: [Vec4; MAX_CASCADES],
    lamps: [LampUniform; MAX_LAMPS],
}

/// The struct `Lamp` of `lighting.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct LampUniform {
    position: Vec4,
    color: Vec4,
    cone: Vec4,
}

/// A context's uniform buffer for light, and what it holds now.
struct SharedBuffer {
    buffer: Buffer,
    contents: UniformBlock,
}

impl Lighting {
    /// The light with no shadows.
    pub fn new(gl: &Context, light: &Light, camera: &Camera) -> Result<Self> {
        Self::for_scene(gl, light, camera, light.lamps.clone(), None)
    }

    /// The light with `lamps` in place of its own, and with shadows that have been drawn.
    pub fn for_scene(
        gl: &Context,
        light: &Light,
        camera: &Camera,
        lamps: Vec<Lamp>,
        shadows: Option<ShadowMap>,
    ) -> Result<Self> {
        // GL itself converts to sRGB when it writes to such a target.
        let target_is_srgb =
            gl.target().is_some_and(|target| target.texture().format() == TextureFormat::Srgba8);
        let features = LightFeatures {
            environment: light.environment.is_some(),
            shadows: shadows.is_some(),
            lamps: !lamps.is_empty(),
            fog: light.fog_distance < f32::INFINITY,
            neutral_tone_mapping: light.tone_mapping == ToneMapping::Neutral,
            linear_output: target_is_srgb || light.tone_mapping == ToneMapping::Linear,
        };

        let mut block = UniformBlock::new(light, camera);
        block.set_lamps(lamps, camera.position);
        if let Some(shadows) = &shadows {
            block.set_cascades(&shadows.cascades);
        }
        if target_is_srgb {
            block.fog = block.fog.truncate().map(srgb_to_linear).extend(block.fog.w);
        }
        Ok(Self {
            features,
            buffer: block.upload(gl)?,
            environment: light.environment.as_ref().map(|panorama| Texture::clone(&panorama.cube)),
            shadow_map: shadows.map(|shadows| shadows.texture),
        })
    }

    pub fn features(&self) -> LightFeatures {
        self.features
    }

    /// Sets the uniforms of a shader that includes the GLSL for these features.
    pub fn apply(&self, shader: &mut Shader) -> Result<()> {
        if let Some(environment) = &self.environment {
            shader.set_uniform("u_environment", environment)?;
        }
        if let Some(shadow_map) = &self.shadow_map {
            shader.set_uniform("u_shadowMap", shadow_map)?;
        }
        shader.set_uniform("Lighting", &self.buffer)
    }
}

impl LightFeatures {
    /// `lighting.glsl` with these features, for the top of a fragment shader in GLSL ES 3.00.
    pub fn glsl(self) -> String {
        let defines = [
            (self.environment, "#define ENVIRONMENT\n"),
            (self.shadows, "#define SHADOWS\n"),
            (self.lamps, "#define LAMPS\n"),
            (self.fog, "#define FOG\n"),
            (self.neutral_tone_mapping, "#define NEUTRAL_TONE_MAPPING\n"),
            (self.linear_output, "#define LINEAR_OUTPUT\n"),
        ];
        let mut source = String::new();
        for (is_on, define) in defines {
            if is_on {
                source.push_str(define);
            }
        }
        source + LIGHTING_GLSL
    }
}

impl UniformBlock {
    fn new(light: &Light, camera: &Camera) -> Self {
        let mut to_sky = camera.up_rotation().conjugate();
        if let Some(environment) = &light.environment {
            to_sky = Quat::from_rotation_y(-environment.rotation) * to_sky;
        }
        Self {
            to_sky: Mat4::from_quat(to_sky),
            to_eye: match camera.lens {
                Projection::Perspective { .. } => Vec4::W,
                _ => (-camera.forward()).extend(0.0),
            },
            sun_direction: light.sun_direction(camera).extend(0.0),
            sun_color: light.color.extend(0.0),
            sky: light.sky.extend(0.0),
            ground: light.ground.extend(0.0),
            fog: light.fog_color.extend(light.fog_distance.recip()),
            exposure: light.exposure,
            environment_intensity: light
                .environment
                .as_ref()
                .map_or(0.0, |panorama| panorama.intensity),
            shadow_distance: light.shadow_distance.min(LARGEST_DISTANCE),
            ..Self::zeroed()
        }
    }

    fn set_lamps(&mut self, mut lamps: Vec<Lamp>, eye: Vec3) {
        if lamps.len() > MAX_LAMPS {
            let distance = |lamp: &Lamp| match lamp.kind {
                LampKind::Directional => 0.0,
                _ => lamp.position.distance(eye),
            };
            lamps.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        }
        self.lamp_count = lamps.len().min(MAX_LAMPS) as i32;
        for (uniform, lamp) in self.lamps.iter_mut().zip(lamps) {
            *uniform = LampUniform::new(lamp, eye);
        }
    }

    fn set_cascades(&mut self, cascades: &Cascades) {
        self.to_sun = Mat4::from_quat(cascades.rotation.conjugate());
        self.shadow_resolution = cascades.resolution as f32;
        self.shadow_start = cascades.start;
        self.shadow_depth = cascades.depth;
        for (uniform, cascade) in self.cascades.iter_mut().zip(&cascades.list) {
            *uniform = cascade.center.extend(cascade.texel_size).extend(0.0);
        }
    }

    /// Writes the buffer only if it changes, because a write would keep the draws of two models
    /// under one light from merging.
    fn upload(&self, gl: &Context) -> Result<Buffer> {
        let bytes = bytemuck::bytes_of(self);
        let shared =
            gl.shared(|gl| Ok(SharedBuffer { buffer: Buffer::new(gl, bytes)?, contents: *self }))?;
        let mut shared = shared.borrow_mut();
        if bytemuck::bytes_of(&shared.contents) != bytes {
            shared.buffer.write(0, bytes)?;
            shared.contents = *self;
        }
        Ok(shared.buffer.clone())
    }
}

impl LampUniform {
    fn new(lamp: Lamp, eye: Vec3) -> Self {
        /// A cone that lets light through in every direction.
        const NO_CONE: Vec4 = Vec4::W;

        let direction = lamp.direction.normalize_or_zero();
        let position = (lamp.position - eye).extend(1.0);
        let color = lamp.color.extend(lamp.range.recip());
        match lamp.kind {
            LampKind::Point => Self { position, color, cone: NO_CONE },
            LampKind::Spot { inner_angle, outer_angle } => {
                let fade_width = (inner_angle.cos() - outer_angle.cos()).max(1e-4);
                Self { position, color, cone: direction.extend(-outer_angle.cos()) / fade_width }
            }
            LampKind::Directional => {
                Self { position: -direction.extend(0.0), color: color.with_w(0.0), cone: NO_CONE }
            }
        }
    }
}
