//! Loading a model of any format.

use std::path::Path;

use futures_util::future::LocalBoxFuture;
use glam::{Affine2, Vec3};

use super::{AlphaMode, Image, ImageSource, LoadOptions, Material, ModelData, TextureMap};
use crate::error::Result;
use crate::obj::{Map, Obj};
use crate::platform::Assets;

impl ModelData {
    /// Loads a model with the files that it names, while frames go on. The future borrows nothing.
    pub fn load_async(
        assets: &Assets,
        path: impl AsRef<Path>,
        options: LoadOptions,
    ) -> LocalBoxFuture<'static, Result<Self>> {
        let obj = Obj::load_async(assets, path, options);
        Box::pin(async move { Ok(Self::from_obj(obj.await?).await) })
    }

    /// Converts an OBJ file that is already loaded, and perhaps changed, and loads its textures.
    pub async fn from_obj(obj: Obj) -> Self {
        let origin = obj.origin();
        let mut images = Vec::new();
        let mut convert = |map: &Map| {
            let source = ImageSource::Path(map.path.clone());
            images.push(Image { name: map.path.display().to_string(), source });
            let transform = Affine2::from_scale_angle_translation(map.scale, 0.0, map.offset);
            TextureMap { image: images.len() - 1, transform, ..Default::default() }
        };
        let linear = |color: Vec3| color.powf(2.2);
        let materials = obj.materials.iter().map(|material| Material {
            name: material.name.clone(),
            base_color: linear(material.diffuse).extend(material.opacity),
            base_color_map: material.diffuse_map.as_ref().map(&mut convert),
            alpha_mode: if material.opacity < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque },
            emissive: linear(material.emissive),
            emissive_map: material.emissive_map.as_ref().map(&mut convert),
            ..Default::default()
        });
        let data = Self::from_parts(obj.parts, materials.collect());
        Self { images, origin, warnings: obj.warnings, ..data }
    }
}
