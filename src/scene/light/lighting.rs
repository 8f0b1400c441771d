//! A [`Light`] as shaders get it: the chunk `lighting.glsl`, its uniform block and its textures.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Quat, Vec3, Vec4};

use super::cascades::{Cascades, MAX_CASCADES};
use super::settings::{Lamp, LampKind, Light, ToneMapping};
use super::srgb::srgb_to_linear;
use crate::{
    Bounds, Buffer, Camera, Context, Projection, Rect, Result, Shader, Texture, TextureFormat,
};

const CHUNK: &str = include_str!("../../../shaders_glsl/lighting.glsl");

/// The chunk has room for this many.
const MAX_LAMPS: usize = 16;

/// Something other than a model that a [`DrawList`](crate::DrawList) lights and shadows.
pub(crate) trait Scenery {
    /// The context that it draws to.
    fn context(&self) -> &Context;
    fn bounds(&self) -> Bounds;
    /// Draws its depths as `sun` sees them, with the detail that `eye` calls for.
    fn render_depth(&self, sun: &Camera, eye: &Camera, eye_viewport: Rect) -> Result<()>;
    /// Draws it.
    fn render_lit(&self, camera: &Camera, lighting: &Lighting) -> Result<()>;
}

/// The light of one pass. A context has one block, so only its newest `Lighting` holds.
pub(crate) struct Lighting {
    features: LightFeatures,
    buffer: Buffer,
    environment: Option<Texture>,
    shadow_map: Option<Texture>,
}

/// The parts of the chunk that a pass needs. Shaders differ by these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct LightFeatures {
    environment: bool,
    shadows: bool,
    lamps: bool,
    fog: bool,
    neutral_tone_mapping: bool,
    linear_output: bool,
}

/// The chunk's uniform block, which describes the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Block {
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
    unused: f32,
    shadow_resolution: f32,
    shadow_distance: f32,
    shadow_start: f32,
    shadow_depth: f32,
    cascades: [Vec4; MAX_CASCADES],
    lamps: [[Vec4; 3]; MAX_LAMPS],
}

/// A context's block, and what it holds now.
struct SharedBlock {
    buffer: Buffer,
    contents: Block,
}

impl Lighting {
    /// The light with no shadows.
    pub fn new(gl: &Context, light: &Light, camera: &Camera) -> Result<Self> {
        Self::with(gl, light, camera, light.lamps.clone(), None)
    }

    /// The light with `lamps` in place of its own, and with shadows that have been drawn.
    pub fn with(
        gl: &Context,
        light: &Light,
        camera: &Camera,
        lamps: Vec<Lamp>,
        shadows: Option<(&Cascades, Texture)>,
    ) -> Result<Self> {
        let target_encodes =
            gl.target().is_some_and(|target| target.texture().format() == TextureFormat::Srgba8);
        let features = LightFeatures {
            environment: light.environment.is_some(),
            shadows: shadows.is_some(),
            lamps: !lamps.is_empty(),
            fog: light.fog_distance < f32::INFINITY,
            neutral_tone_mapping: light.tone_mapping == ToneMapping::Neutral,
            linear_output: target_encodes || light.tone_mapping == ToneMapping::Linear,
        };

        let mut block = Block::new(light, camera);
        block.set_lamps(lamps, camera.position);
        if let Some((cascades, _)) = shadows {
            block.set_cascades(cascades);
        }
        if target_encodes {
            block.fog = block.fog.truncate().map(srgb_to_linear).extend(block.fog.w);
        }
        Ok(Self {
            features,
            buffer: block.upload(gl)?,
            environment: light.environment.as_ref().map(|it| Texture::clone(&it.cube)),
            shadow_map: shadows.map(|(_, texture)| texture),
        })
    }

    pub fn features(&self) -> LightFeatures {
        self.features
    }

    /// Gives the light to a shader that was made with the chunk of these features.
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
    /// The chunk, to go into a fragment shader in GLSL ES 3.00.
    pub fn glsl(self) -> String {
        let switches = [
            (self.environment, "#define ENVIRONMENT\n"),
            (self.shadows, "#define SHADOWS\n"),
            (self.lamps, "#define LAMPS\n"),
            (self.fog, "#define FOG\n"),
            (self.neutral_tone_mapping, "#define NEUTRAL_TONE_MAPPING\n"),
            (self.linear_output, "#define LINEAR_OUTPUT\n"),
            (true, CHUNK),
        ];
        switches.into_iter().filter_map(|(is_on, text)| is_on.then_some(text)).collect()
    }
}

impl Block {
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
            environment_intensity: light.environment.as_ref().map_or(0.0, |it| it.intensity),
            shadow_distance: light.shadow_distance.min(1e37),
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
        for (packed, lamp) in self.lamps.iter_mut().zip(lamps) {
            let direction = lamp.direction.normalize_or_zero();
            let position = (lamp.position - eye).extend(1.0);
            let color = lamp.color.extend(lamp.range.recip());
            *packed = match lamp.kind {
                LampKind::Point => [position, color, Vec4::W],
                LampKind::Spot { inner_angle, outer_angle } => {
                    let edge = (inner_angle.cos() - outer_angle.cos()).max(1e-4);
                    [position, color, direction.extend(-outer_angle.cos()) / edge]
                }
                LampKind::Directional => [-direction.extend(0.0), color.with_w(0.0), Vec4::W],
            };
        }
    }

    fn set_cascades(&mut self, cascades: &Cascades) {
        self.to_sun = Mat4::from_quat(cascades.rotation.conjugate());
        self.shadow_resolution = cascades.resolution as f32;
        self.shadow_start = cascades.start;
        self.shadow_depth = cascades.depth;
        for (packed, square) in self.cascades.iter_mut().zip(&cascades.squares) {
            *packed = square.center.extend(square.texel).extend(0.0);
        }
    }

    /// Writes only a change, so that models under one light can share a draw call.
    fn upload(&self, gl: &Context) -> Result<Buffer> {
        let bytes = bytemuck::bytes_of(self);
        let shared =
            gl.shared(|gl| Ok(SharedBlock { buffer: Buffer::new(gl, bytes)?, contents: *self }))?;
        let mut shared = shared.borrow_mut();
        if bytemuck::bytes_of(&shared.contents) != bytes {
            shared.buffer.write(0, bytes)?;
            shared.contents = *self;
        }
        Ok(shared.buffer.clone())
    }
}
