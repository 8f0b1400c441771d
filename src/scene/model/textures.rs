//! Loading the textures of all materials, each image once.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use futures_util::{StreamExt, stream};
use glam::{Affine2, Mat2, Mat3, Vec2};

use super::alpha_bleed::bleed;
use crate::{AlphaMode, Context, Image, Material, ModelData, Progress, Result, Texture};
use crate::{TextureFormat, TextureMap, TextureOptions, Wrap, background};

/// How many images are fetched and decoded at a time, which bounds the memory that they take.
const MAX_CONCURRENT_IMAGES: usize = 6;

/// The maps that a material can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    BaseColor,
    Opacity,
    MetallicRoughness,
    Normal,
    Occlusion,
    Emissive,
    Specular,
    SpecularColor,
}

/// A texture that several maps may share.
#[derive(Debug)]
pub(super) struct SharedTexture {
    pub texture: Texture,
    /// The options with which the model's image was uploaded, top row first. It is `None` for a
    /// texture that the user gave.
    pub options: Option<TextureOptions>,
    /// A copy for users' shaders, made when one first needs it.
    pub custom_shader_copy: OnceCell<Texture>,
}

/// One of a material's maps, on the GPU.
#[derive(Debug)]
pub(super) struct MapTexture {
    pub slot: Slot,
    pub shared: Rc<SharedTexture>,
    /// Takes texture coordinates to the image's, where (0, 0) is the bottom left.
    pub transform: Affine2,
    uv_set: u8,
}

/// The maps that one material has.
#[derive(Debug, Default)]
pub(super) struct MaterialTextures(Vec<MapTexture>);

/// How an image is uploaded. Maps with the same image and the same key share a texture.
#[derive(Clone, Copy, PartialEq)]
struct UploadKey {
    options: TextureOptions,
    /// Whether its transparent texels are never seen, so that their colours may change.
    bleeds_alpha: bool,
}

/// The textures that were made of one image.
type ImageTextures = Vec<(UploadKey, Rc<SharedTexture>)>;

/// For each image, its textures or the reason why it has none.
pub(super) struct LoadedImages(Vec<Result<ImageTextures>>);

impl Slot {
    pub const ALL: [Self; 8] = [
        Self::BaseColor,
        Self::Opacity,
        Self::MetallicRoughness,
        Self::Normal,
        Self::Occlusion,
        Self::Emissive,
        Self::Specular,
        Self::SpecularColor,
    ];

    fn of(self, material: &Material) -> Option<TextureMap> {
        match self {
            Self::BaseColor => material.base_color_map,
            Self::Opacity => material.opacity_map,
            Self::MetallicRoughness => material.metallic_roughness_map,
            Self::Normal => material.normal_map,
            Self::Occlusion => material.occlusion_map,
            Self::Emissive => material.emissive_map,
            Self::Specular => material.specular_map,
            Self::SpecularColor => material.specular_color_map,
        }
    }
}

impl MaterialTextures {
    pub fn iter(&self) -> impl Iterator<Item = &MapTexture> {
        self.0.iter()
    }

    pub fn get(&self, slot: Slot) -> Option<&MapTexture> {
        self.0.iter().find(|map| map.slot == slot)
    }

    pub fn set_base_color(&mut self, texture: &Texture) {
        let shared = SharedTexture {
            texture: texture.clone(),
            options: None,
            custom_shader_copy: OnceCell::new(),
        };
        let slot = Slot::BaseColor;
        self.0.retain(|map| map.slot != slot);
        self.0.push(MapTexture {
            slot,
            shared: Rc::new(shared),
            transform: Affine2::IDENTITY,
            uv_set: 0,
        });
    }
}

impl MapTexture {
    /// The matrix from texture coordinates to the texture's, with the UV set in its last element.
    pub fn uv_matrix(&self) -> Mat3 {
        let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
        let is_flipped = self.shared.options.is_some();
        let mut matrix =
            Mat3::from(if is_flipped { flip * self.transform } else { self.transform });
        matrix.z_axis.z = self.uv_set.into();
        matrix
    }

    /// The directions in which the image's x and y grow, in texture coordinates.
    pub fn axes(&self) -> Mat2 {
        let rows = self.transform.matrix2.transpose();
        Mat2::from_cols(rows.x_axis.normalize_or_zero(), rows.y_axis.normalize_or_zero())
    }

    /// Whether it uses the first UVs untransformed, so that an atlas tile is where they say.
    pub fn keeps_tiles(&self) -> bool {
        self.uv_set == 0 && self.transform == Affine2::IDENTITY
    }

    /// Whether the shader gets sRGB values, because GL does not decode this format.
    pub fn needs_srgb_decoding(&self) -> bool {
        use TextureFormat::{Luminance, LuminanceAlpha, R8, Rg8, Rgb8, Rgba8};
        matches!(self.shared.texture.format(), Luminance | LuminanceAlpha | R8 | Rg8 | Rgb8 | Rgba8)
    }
}

impl UploadKey {
    fn of(map: TextureMap, slot: Slot, alpha_mode: AlphaMode) -> Self {
        let options = TextureOptions {
            // GL then filters colours, and makes their mipmaps, in linear light.
            srgb: matches!(slot, Slot::BaseColor | Slot::Emissive | Slot::SpecularColor),
            min_filter: map.min_filter,
            mag_filter: map.mag_filter,
            mipmaps: map.mipmaps,
            wrap: [map.wrap[0], map.wrap[1], Wrap::Clamp],
            ..Default::default()
        };
        Self { options, bleeds_alpha: slot == Slot::BaseColor && alpha_mode != AlphaMode::Opaque }
    }
}

/// Decodes and uploads each image that a material uses.
pub(super) async fn load(
    gl: &Context,
    images: &[Image],
    materials: &[Material],
    progress: &Progress,
) -> LoadedImages {
    let mut wanted = vec![Vec::new(); images.len()];
    for material in materials {
        for slot in Slot::ALL {
            let Some(map) = slot.of(material) else { continue };
            let upload = UploadKey::of(map, slot, material.alpha_mode);
            // An index that is out of range is reported when the data is checked.
            if let Some(uploads) = wanted.get_mut(map.image)
                && !uploads.contains(&upload)
            {
                uploads.push(upload);
            }
        }
    }

    let jobs = stream::iter(images.iter().zip(wanted));
    let mut loads =
        jobs.map(|(image, uploads)| load_image(gl, image, uploads)).buffered(MAX_CONCURRENT_IMAGES);
    let mut loaded = Vec::new();
    while let Some(outcome) = loads.next().await {
        progress.set(loaded.len() as f32 / images.len() as f32);
        loaded.push(outcome);
    }
    LoadedImages(loaded)
}

async fn load_image(
    gl: &Context,
    image: &Image,
    mut uploads: Vec<UploadKey>,
) -> Result<ImageTextures> {
    let mut textures = Vec::new();
    if uploads.is_empty() {
        return Ok(textures);
    }
    let mut pixels = image.decode(gl.capabilities().max_texture_size).await?;
    // Bleeding changes the pixels in place, so it comes last.
    uploads.sort_by_key(|upload| upload.bleeds_alpha);
    for upload in uploads {
        if upload.bleeds_alpha {
            pixels = background(move || {
                bleed(Arc::make_mut(&mut pixels));
                pixels
            })
            .await;
        }
        let options = upload.options;
        let format = if options.srgb { TextureFormat::Srgba8 } else { TextureFormat::Rgba8 };
        let texture =
            Texture::from_pixels(gl, pixels.dimensions(), format, pixels.as_raw(), options)?;
        let shared =
            SharedTexture { texture, options: Some(options), custom_shader_copy: OnceCell::new() };
        textures.push((upload, Rc::new(shared)));
    }
    Ok(textures)
}

impl LoadedImages {
    /// The textures of each material. A map whose image failed to load is removed, with a warning.
    pub fn assign(self, data: &mut ModelData) -> Vec<MaterialTextures> {
        for (image, outcome) in data.images.iter().zip(&self.0) {
            if let Err(error) = outcome {
                data.warnings.push(image.left_out(error));
            }
        }
        let mut textures = Vec::new();
        for material in &mut data.materials {
            material.remove_maps(|map| self.0[map.image].is_err());
            let maps = Slot::ALL.into_iter().filter_map(|slot| self.map_texture(material, slot));
            textures.push(MaterialTextures(maps.collect()));
        }
        textures
    }

    fn map_texture(&self, material: &Material, slot: Slot) -> Option<MapTexture> {
        let map = slot.of(material)?;
        let textures = self.0[map.image].as_ref().ok()?;
        let upload = UploadKey::of(map, slot, material.alpha_mode);
        let (_, shared) = textures.iter().find(|(key, _)| *key == upload)?;
        Some(MapTexture {
            slot,
            shared: shared.clone(),
            transform: map.transform,
            uv_set: map.uv_set,
        })
    }
}
