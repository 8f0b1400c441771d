//! Image-based lighting: a panorama that lights a scene.

use std::path::Path;
use std::rc::Rc;

use futures_util::future::LocalBoxFuture;
use image::DynamicImage;

use super::prefilter::{CUBE_SIZE, prefilter};
use crate::error::fail;
use crate::{Assets, Context, Mipmaps, Result, Texture, TextureFormat, TextureKind};
use crate::{TextureOptions, Wrap, background, decode_image};

/// A panorama that lights a scene and shows in its reflections. Clones share the image.
///
/// The image is equirectangular: its top row is straight up, and its centre lies along +X.
///
/// ```
/// use mini3d::image::{Rgb, Rgb32FImage};
/// use mini3d::Environment;
/// use mini3d::prelude::*;
///
/// let gl = Context::headless(16, 16)?;
/// // From a file: `Environment::load(&gl, &app.assets(), "studio.hdr").await?`
/// let red = Rgb32FImage::from_pixel(2, 1, Rgb([0.5, 0.0, 0.0]));
/// let red_sky = Environment::from_image(&gl, red)?;
///
/// let light = Light { environment: Some(red_sky), color: Vec3::ZERO, ..Default::default() };
/// gl.clear(Vec4::ZERO);
/// light.render_sky(&gl, &Camera::default())?;
/// assert_eq!(gl.read_pixels()?[(8, 8)].0, [188, 0, 0, 255]); // 0.5 in sRGB
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("IBL", "HDRI", "PMREM", "envMap"))]
pub struct Environment {
    /// Multiplies its light. The default is 1.
    pub intensity: f32,
    /// Rotates it around the camera's `up`, in radians.
    pub rotation: f32,
    pub(super) cube: Rc<Texture>,
}

impl Environment {
    /// Loads an image file while frames go on. A Radiance `.hdr` file needs the feature `hdr`.
    ///
    /// It fails if the file cannot be read or decoded, or where [`from_image`](Self::from_image)
    /// does.
    pub fn load(
        gl: &Context,
        assets: &Assets,
        path: impl AsRef<Path>,
    ) -> LocalBoxFuture<'static, Result<Self>> {
        let (gl, bytes) = (gl.clone(), assets.load(path));
        Box::pin(async move {
            let bytes = bytes.await?;
            let levels = background(move || cube_levels(decode_image(&bytes)?)).await?;
            Self::upload(&gl, &levels)
        })
    }

    /// Makes an environment from an image. Float pixels are linear light, and integer ones are
    /// sRGB.
    ///
    /// It fails if the image is empty, or if the device lacks
    /// [`float_targets`](crate::Capabilities::float_targets).
    pub fn from_image(gl: &Context, image: impl Into<DynamicImage>) -> Result<Self> {
        Self::upload(gl, &cube_levels(image.into())?)
    }

    fn upload(gl: &Context, levels: &[Vec<f32>]) -> Result<Self> {
        let kind = TextureKind::Cube { size: CUBE_SIZE };
        let wrap = [Wrap::Clamp; 3];
        let options = TextureOptions { mipmaps: Mipmaps::Linear, wrap, ..Default::default() };
        let cube = Texture::from_pixels(gl, kind, TextureFormat::Rgba16F, &levels[0], options)?;
        for (level, texels) in (0..).zip(levels).skip(1) {
            cube.write_level(level, texels)?;
        }
        Ok(Self { intensity: 1.0, rotation: 0.0, cube: Rc::new(cube) })
    }
}

impl PartialEq for Environment {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.cube, &other.cube)
            && self.intensity == other.intensity
            && self.rotation == other.rotation
    }
}

fn cube_levels(image: DynamicImage) -> Result<Vec<Vec<f32>>> {
    if image.width() == 0 || image.height() == 0 {
        fail!(Texture, "The environment's image has no pixels.");
    }
    Ok(prefilter(image))
}
