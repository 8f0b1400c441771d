//! The choices that the user makes, which outlast a change of model.

use mini3d::Environment;
use mini3d::prelude::*;

/// The axis that points up in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
pub enum Up {
    X,
    #[default]
    Y,
    Z,
}

impl Up {
    /// Rotates this axis to +Y.
    pub fn matrix(self) -> Mat4 {
        let axis = Vec3::AXES[self as usize];
        Mat4::from_quat(Quat::from_rotation_arc(axis, Vec3::Y))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Lighting {
    /// The library's default: an even sky, and a sun that follows the camera.
    #[default]
    Studio,
    Daylight,
    Panorama,
}

pub struct Settings {
    pub up: Up,
    pub wireframe: bool,
    pub normals: bool,
    pub grid: bool,
    pub lighting: Lighting,
    pub panorama: Option<Environment>,
    pub shows_sky: bool,
    pub exposure: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            up: Up::default(),
            wireframe: false,
            normals: false,
            grid: false,
            lighting: Lighting::default(),
            panorama: None,
            shows_sky: false,
            exposure: 1.0,
        }
    }
}

impl Settings {
    pub fn set_panorama(&mut self, panorama: Environment) {
        self.panorama = Some(panorama);
        self.lighting = Lighting::Panorama;
    }

    pub fn light(&self) -> Light {
        let light = match self.lighting {
            Lighting::Studio => Light::default(),
            Lighting::Daylight => Light::sun(vec3(-1.0, 1.4, 0.9)),
            // A panorama has its own sun.
            Lighting::Panorama => {
                Light { environment: self.panorama.clone(), color: Vec3::ZERO, ..Light::default() }
            }
        };
        Light { exposure: self.exposure, ..light }
    }
}
