//! What is shown: a model or a terrain.

use std::path::PathBuf;

use mini3d::prelude::*;
use mini3d::{HeightMapOptions, LoadOptions, Progress, Warning};

use crate::files::is_height_map;
use crate::settings::Up;

pub enum Subject {
    Model(Box<Model>),
    Terrain(Box<Terrain>),
}

impl Subject {
    pub async fn load(gl: Context, path: PathBuf, progress: Progress) -> Result<Self> {
        let assets = Assets::default();
        if is_height_map(&path) {
            let map_options = HeightMapOptions { progress, ..Default::default() };
            let terrain =
                Terrain::load_with(&gl, &assets, path, map_options, Default::default()).await?;
            Ok(Self::Terrain(terrain.into()))
        } else {
            let options = LoadOptions { progress, ..Default::default() };
            Ok(Self::Model(Model::load_with(&gl, &assets, path, options).await?.into()))
        }
    }

    pub fn warnings(&self) -> &[Warning] {
        match self {
            Self::Model(model) => model.warnings(),
            Self::Terrain(terrain) => terrain.warnings(),
        }
    }

    pub fn set_light(&mut self, light: Light) {
        match self {
            Self::Model(model) => model.light = light,
            Self::Terrain(terrain) => terrain.light = light,
        }
    }

    /// How far above the horizon to look from, in radians. Ground shows better from higher up.
    pub fn pitch(&self) -> f32 {
        match self {
            Self::Model(_) => OrbitControls::default().pitch,
            Self::Terrain(_) => 0.6,
        }
    }

    /// The box around it as it is shown. A height map always has Y up.
    pub fn bounds(&self, up: Up) -> Bounds {
        match self {
            Self::Model(model) => model.bounds().transformed(up.matrix()),
            Self::Terrain(terrain) => terrain.bounds(),
        }
    }

    /// Points that enclose it, for the camera to frame.
    pub fn outline(&self, up: Up) -> Vec<Vec3> {
        match self {
            Self::Model(model) => model.at(up.matrix()).positions(),
            Self::Terrain(terrain) => terrain.bounds().corners().into(),
        }
    }
}
