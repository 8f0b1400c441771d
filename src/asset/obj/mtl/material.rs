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

/// A Phong material from an MTL file. If no MTL file defines it, it has only its name and the
/// default values.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// The name after `usemtl`.
    pub name: String,
    /// The ambient colour, `Ka`. It is black by default.
    pub ambient: Vec3,
    /// The diffuse colour, `Kd`, which multiplies the diffuse map. It is light grey by default.
    ///
    /// If there is a map, a colour that is black, missing or written by Blender becomes white.
    /// The same holds for `specular` and `emissive`.
    pub diffuse: Vec3,
    /// The specular colour, `Ks`, which multiplies the specular map. It is black by default, and
    /// also with `illum 0` or `illum 1`.
    pub specular: Vec3,
    /// The emissive colour, `Ke`, which multiplies the emissive map. It is black by default.
    pub emissive: Vec3,
    /// The specular exponent, `Ns`, from 1 to 1000. It is 32 by default.
    pub shininess: f32,
    /// The opacity, from 0 for invisible to 1 for opaque. It is `d`, or else 1 − `Tr`.
    pub opacity: f32,
    /// The roughness, `Pr`, from 0 to 1. If it is given, it overrides `shininess`.
    pub roughness: Option<f32>,
    /// The metalness, `Pm`, from 0 to 1.
    pub metallic: f32,
    /// Whether Blender wrote the MTL file. Its colours are then linear instead of sRGB.
    pub from_blender: bool,
    /// The diffuse texture, `map_Kd`.
    pub diffuse_map: Option<Map>,
    /// The specular texture, `map_Ks`.
    pub specular_map: Option<Map>,
    /// The emissive texture, `map_Ke`.
    pub emissive_map: Option<Map>,
    /// The texture of `norm`, or else of `bump` or `map_Bump`. Exporters put two kinds of image
    /// there: a bluish one holds tangent-space normals, and a grey one holds heights.
    pub normal_map: Option<Map>,
    /// The texture of `map_d`. Its alpha multiplies the opacity, or its brightness if it is opaque.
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

/// A texture of a [`Material`]: an image file, and how to sample it.
///
/// The image is sampled at `uv * scale + offset`, where (0, 0) is its bottom left.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Map {
    /// The image file. On disk it is known to exist. In a browser, or for an OBJ file that was
    /// parsed from bytes, it is the likeliest of several paths.
    pub path: PathBuf,
    /// The scale of the texture coordinates, `-s`.
    pub scale: Vec2,
    /// The offset of the texture coordinates, `-o`.
    pub offset: Vec2,
    /// Whether the image does not repeat, as `-clamp on` asks.
    pub clamp: bool,
    /// The strength of a normal map, `-bm`.
    pub bump_scale: f32,
    /// The channel to read where only one value is needed, `-imfchan`.
    pub channel: Option<Channel>,
    /// Everywhere that the file may be, or its contents if they came from the caller.
    pub(super) location: Location,
    /// The MTL file and the line that name it.
    pub(super) named_at: (String, u64),
}

impl Map {
    /// Reads or fetches the image file. If it cannot be found, the error names
    /// [`path`](Self::path).
    pub async fn load(&self) -> Result<Vec<u8>> {
        let location = self.location();
        let read = async move |job: Job| location.read(Assets::MAX_FILE_BYTES, &job).await;
        Ok(Arc::unwrap_or_clone(Job::spawn(LoadOptions::default(), read).await?.bytes))
    }

    /// Where to read the image from. If the user has changed `path`, only that is tried.
    pub(in crate::asset::obj) fn location(&self) -> Location {
        if self.location.path() == self.path {
            self.location.clone()
        } else {
            Location::at(self.path.clone())
        }
    }

    /// Makes a warning at the line that names this map. Its message is "the texture `name`",
    /// followed by `fault`.
    pub fn warning(&self, fault: &str) -> Warning {
        let (file, line) = self.named_at.clone();
        let name = quote(&self.path.file_name().unwrap_or_default().to_string_lossy());
        Warning { file, line, message: format!("the texture {name} {fault}"), count: 1 }
    }
}

/// A channel of an image, as the option `-imfchan` chooses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Channel {
    /// Red, written `r`.
    Red,
    /// Green, written `g`.
    Green,
    /// Blue, written `b`.
    Blue,
    /// Alpha, written `m` for matte.
    Alpha,
    /// Brightness, written `l` for luminance.
    Luminance,
}
