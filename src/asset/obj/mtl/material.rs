//! Materials and their texture maps.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::asset::files::Location;
use crate::asset::job::Job;
use crate::asset::options::LoadOptions;
use crate::asset::text::quote;
use crate::asset::warning::Warning;
use crate::error::Result;
use crate::platform::Assets;

/// How a part looks. One that no MTL file defines has its name and the default values.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// The name after `usemtl`.
    pub name: String,
    /// `Ka`. Black by default.
    pub ambient: Vec3,
    /// `Kd`, which multiplies the diffuse map. Light grey by default, and white where a map would
    /// otherwise be dimmed by that default or blacked out, and beside any map of Blender's.
    pub diffuse: Vec3,
    /// `Ks`, which multiplies the specular map. Black by default, and under `illum` 0 and 1.
    pub specular: Vec3,
    /// `Ke`, which multiplies the emissive map. Black by default.
    pub emissive: Vec3,
    /// `Ns`, the specular exponent, from 1 to 1000.
    pub shininess: f32,
    /// `d`, or else 1 - `Tr`: from 0 for invisible to 1 for opaque.
    pub opacity: f32,
    /// `Pr`, from 0 to 1. It takes the place of `shininess`.
    pub roughness: Option<f32>,
    /// `Pm`, from 0 to 1.
    pub metallic: f32,
    /// Whether Blender wrote it. Its colours are then linear, where those of others are sRGB.
    pub from_blender: bool,
    /// `map_Kd`.
    pub diffuse_map: Option<Map>,
    /// `map_Ks`.
    pub specular_map: Option<Map>,
    /// `map_Ke`.
    pub emissive_map: Option<Map>,
    /// `norm`, or else `bump` or `map_Bump`. Exporters put both kinds of image there: a coloured
    /// one holds tangent-space normals, and a grey one heights.
    pub normal_map: Option<Map>,
    /// `map_d`, which multiplies the opacity: by its alpha if it has any, else by its grey.
    pub alpha_map: Option<Map>,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            ambient: Vec3::ZERO,
            diffuse: Vec3::splat(0.8),
            specular: Vec3::ZERO,
            emissive: Vec3::ZERO,
            shininess: 32.0,
            opacity: 1.0,
            roughness: None,
            metallic: 0.0,
            from_blender: false,
            diffuse_map: None,
            specular_map: None,
            emissive_map: None,
            normal_map: None,
            alpha_map: None,
        }
    }
}

/// An image file and how to sample it: at `uv * scale + offset`, with (0, 0) at its bottom left.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Map {
    /// The file that was found on disk. In a browser, or from bytes, it is the likeliest place.
    pub path: PathBuf,
    /// `-s`.
    pub scale: Vec2,
    /// `-o`.
    pub offset: Vec2,
    /// `-clamp on`: the image does not repeat.
    pub clamp: bool,
    /// `-bm`, the strength of a normal map.
    pub bump_scale: f32,
    /// `-imfchan`, the channel to read for a single value.
    pub channel: Option<Channel>,
    /// Everywhere that the file may be, or its contents if they came from the caller.
    pub(super) location: Location,
    /// The MTL file and the line that name it.
    pub(super) named_at: (String, u64),
}

impl Map {
    /// Reads or fetches the image file. If it is nowhere, the error is that of [`path`](Self::path).
    pub async fn load(&self) -> Result<Vec<u8>> {
        let location = self.location();
        let read = async move |job: Job| location.read(Assets::MAX_FILE_BYTES, &job).await;
        Ok(Arc::unwrap_or_clone(Job::spawn(LoadOptions::default(), read).await?.bytes))
    }

    /// Where to read it, which is only `path` if that has been changed.
    pub(in crate::asset::obj) fn location(&self) -> Location {
        if self.location.path() == self.path {
            self.location.clone()
        } else {
            Location::at(self.path.clone())
        }
    }

    /// A warning at the line that names this map. `fault` goes on from "the texture `name`".
    pub fn warning(&self, fault: &str) -> Warning {
        let (file, line) = self.named_at.clone();
        let name = quote(&self.path.file_name().unwrap_or_default().to_string_lossy());
        Warning { file, line, message: format!("the texture {name} {fault}"), count: 1 }
    }
}

/// A channel of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Channel {
    /// `r`.
    Red,
    /// `g`.
    Green,
    /// `b`.
    Blue,
    /// `m`, for matte.
    Alpha,
    /// `l`.
    Luminance,
}
