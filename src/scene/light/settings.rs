//! What lights a scene, as plain data.

use glam::{Quat, Vec3};

use super::environment::Environment;
use crate::Camera;

/// All the lighting of a scene: the sun, the sky, lamps, shadows, fog and tone mapping.
///
/// The colours of light are linear, and may be above 1. Under a light of 1, a matte surface shows
/// its own colour.
///
/// ```
/// use mini3d::Lamp;
/// use mini3d::prelude::*;
///
/// let mut light = Light::sun(vec3(1.0, 2.0, 1.0)); // with shadows
/// light.lamps.push(Lamp::point(vec3(0.0, 3.0, 0.0), vec3(9.0, 6.0, 3.0)));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias("DirectionalLight", "HemisphereLight", "AmbientLight"))]
pub struct Light {
    /// The direction towards the sun.
    pub direction: Vec3,
    /// Whether `direction` is in the camera's coordinates, so that the side in view is always
    /// lit. It is by default, and the sun then shines from above the viewer's left shoulder.
    pub follows_camera: bool,
    /// The colour and strength of the sun's light.
    pub color: Vec3,
    /// The ambient light on surfaces that face the camera's `up`. Shiny surfaces reflect it.
    pub sky: Vec3,
    /// The ambient light on surfaces that face down.
    pub ground: Vec3,
    /// A panorama that takes the place of `sky` and `ground`.
    pub environment: Option<Environment>,
    /// More lights, which cast no shadows. Only the 16 nearest to the camera are used.
    pub lamps: Vec<Lamp>,
    /// Whether the sun casts shadows. The shadow maps are fitted to what is in view.
    #[doc(alias = "castShadow")]
    pub shadows: bool,
    /// How far from the camera shadows reach. It is infinite by default, and a shorter distance
    /// makes them sharper.
    pub shadow_distance: f32,
    /// The side of each shadow map, in texels. By default it follows the size of the viewport, from
    /// 512 to 2,048. Fewer texels make softer shadows.
    pub shadow_resolution: Option<u32>,
    /// The colour that distant things fade to. It is sRGB, so it matches the same one in `clear`.
    pub fog_color: Vec3,
    /// The distance at which things are half hidden by fog. It is infinite by default.
    #[doc(alias = "haze")]
    pub fog_distance: f32,
    /// Multiplies all light before tone mapping. The default is 1.
    pub exposure: f32,
    /// How amounts of light become colours on the screen.
    pub tone_mapping: ToneMapping,
}

impl Default for Light {
    fn default() -> Self {
        Self {
            direction: Vec3::new(-0.5, 0.55, 0.67),
            follows_camera: true,
            color: Vec3::new(0.76, 0.73, 0.68),
            sky: Vec3::new(0.48, 0.52, 0.58),
            ground: Vec3::new(0.15, 0.135, 0.12),
            environment: None,
            lamps: Vec::new(),
            shadows: false,
            shadow_distance: f32::INFINITY,
            shadow_resolution: None,
            fog_color: Vec3::new(0.76, 0.83, 0.9),
            fog_distance: f32::INFINITY,
            exposure: 1.0,
            tone_mapping: ToneMapping::Neutral,
        }
    }
}

impl Light {
    /// Daylight: a blue sky, and a sun that casts shadows. `direction` points towards the sun, and
    /// does not follow the camera.
    pub fn sun(direction: Vec3) -> Self {
        Self {
            direction,
            follows_camera: false,
            color: Vec3::new(0.95, 0.87, 0.72),
            sky: Vec3::new(0.27, 0.42, 0.62),
            shadows: true,
            ..Self::default()
        }
    }

    /// The unit direction towards the sun, in the world.
    pub(crate) fn sun_direction(&self, camera: &Camera) -> Vec3 {
        let rotation = if self.follows_camera { camera.rotation } else { Quat::IDENTITY };
        (rotation * self.direction).normalize_or_zero()
    }
}

/// How amounts of light become colours on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ToneMapping {
    /// Khronos PBR Neutral: colours stay true, and highlights roll off towards white.
    #[default]
    Neutral,
    /// Amounts above 1 are clamped to 1.
    Clamp,
    /// Linear light is written as it is, for a float target and a tone mapper of your own.
    Linear,
}

/// A point light, a spot light or a directional light, for [`Light::lamps`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias("PointLight", "SpotLight"))]
pub struct Lamp {
    /// How its light spreads.
    pub kind: LampKind,
    /// Its position in the world. A directional lamp ignores it.
    pub position: Vec3,
    /// The direction in which it shines. A point lamp ignores it.
    pub direction: Vec3,
    /// The linear light that arrives at a distance of 1. Except for a directional lamp, it falls
    /// with the square of the distance.
    pub color: Vec3,
    /// The distance at which its light ends. It is infinite by default.
    pub range: f32,
}

/// How the light of a [`Lamp`] spreads.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LampKind {
    /// In all directions.
    Point,
    /// In a cone.
    Spot {
        /// The angle from the axis at which it starts to fade, in radians.
        inner_angle: f32,
        /// The angle from the axis at which it ends, in radians.
        outer_angle: f32,
    },
    /// In one direction, with the same strength everywhere.
    Directional,
}

impl Default for Lamp {
    fn default() -> Self {
        Self::point(Vec3::ZERO, Vec3::ONE)
    }
}

impl Lamp {
    /// A lamp that shines in all directions.
    pub fn point(position: Vec3, color: Vec3) -> Self {
        let direction = Vec3::NEG_Y;
        Self { kind: LampKind::Point, position, direction, color, range: f32::INFINITY }
    }

    /// A lamp that shines up to `angle` radians from `direction`, with a soft edge.
    pub fn spot(position: Vec3, direction: Vec3, angle: f32, color: Vec3) -> Self {
        let kind = LampKind::Spot { inner_angle: angle * 0.75, outer_angle: angle };
        Self { kind, direction, ..Self::point(position, color) }
    }

    /// A directional lamp. As in [`Light::sun`], `direction` points towards the light.
    #[doc(alias = "directional")]
    pub fn sun(direction: Vec3, color: Vec3) -> Self {
        Self {
            kind: LampKind::Directional,
            direction: -direction,
            ..Self::point(Vec3::ZERO, color)
        }
    }
}
