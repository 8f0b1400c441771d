//! Loading the textures of all materials, each image once.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use futures_util::{StreamExt, stream};
use glam::{Affine2, Mat2, Mat3, Vec2};

use super::bleed::bleed;
use crate::{AlphaMode, Context, Image, Material, ModelData, Progress, Result, Texture};
use crate::{TextureFormat, TextureMap, TextureOptions, Wrap, background};

/// How many images are fetched and decoded at a time, which bounds the memory that they take.
const AT_ONCE: usize = 6;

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

/// A texture, which maps may share.
#[derive(Debug)]
pub(super) struct Source {
    pub texture: Texture,
    /// How it was uploaded, with its top row first. A user's own texture has `None`.
    pub options: Option<TextureOptions>,
    /// A copy for users' shaders, made when one first needs it.
    pub plain: OnceCell<Texture>,
}

/// A map on the GPU.
#[derive(Debug)]
pub(super) struct Layer {
    pub slot: Slot,
    pub source: Rc<Source>,
    /// Takes texture coordinates to the image's, where (0, 0) is the bottom left.
    pub transform: Affine2,
    uv_set: u8,
}

/// The maps that one material has.
#[derive(Debug, Default)]
pub(super) struct Maps(pub Vec<Layer>);

/// One way in which an image is uploaded.
#[derive(Clone, Copy, PartialEq)]
struct Upload {
    options: TextureOptions,
    /// Whether its transparent texels are never seen, so that their colours may change.
    bleeds: bool,
}

/// The textures that were made of one image.
type Sources = Vec<(Upload, Rc<Source>)>;

/// For each image, its textures or the reason why it has none.
pub(super) struct Loaded(Vec<Result<Sources>>);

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

impl Maps {
    pub fn get(&self, slot: Slot) -> Option<&Layer> {
        self.0.iter().find(|layer| layer.slot == slot)
    }

    pub fn set_base_color(&mut self, texture: &Texture) {
        let source = Source { texture: texture.clone(), options: None, plain: OnceCell::new() };
        let slot = Slot::BaseColor;
        self.0.retain(|layer| layer.slot != slot);
        self.0.push(Layer {
            slot,
            source: Rc::new(source),
            transform: Affine2::IDENTITY,
            uv_set: 0,
        });
    }
}

impl Layer {
    /// The matrix that `model.frag` takes.
    pub fn placement(&self) -> Mat3 {
        let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
        let is_flipped = self.source.options.is_some();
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

    /// Whether a rectangle of the first uvs is the same rectangle of the image.
    pub fn keeps_tiles(&self) -> bool {
        self.uv_set == 0 && self.transform == Affine2::IDENTITY
    }

    /// Whether the shader gets sRGB values, because GL does not decode this format.
    pub fn is_encoded(&self) -> bool {
        use TextureFormat::{Luminance, LuminanceAlpha, R8, Rg8, Rgb8, Rgba8};
        matches!(self.source.texture.format(), Luminance | LuminanceAlpha | R8 | Rg8 | Rgb8 | Rgba8)
    }
}

impl Upload {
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
        Self { options, bleeds: slot == Slot::BaseColor && alpha_mode != AlphaMode::Opaque }
    }
}

pub(super) async fn load(
    gl: &Context,
    images: &[Image],
    materials: &[Material],
    progress: &Progress,
) -> Loaded {
    let mut wanted = vec![Vec::new(); images.len()];
    for material in materials {
        for slot in Slot::ALL {
            let Some(map) = slot.of(material) else { continue };
            let upload = Upload::of(map, slot, material.alpha_mode);
            // An index that is out of range is reported when the data is checked.
            if let Some(uploads) = wanted.get_mut(map.image).filter(|it| !it.contains(&upload)) {
                uploads.push(upload);
            }
        }
    }

    let jobs = stream::iter(images.iter().zip(wanted));
    let mut loads = jobs.map(|(image, uploads)| load_image(gl, image, uploads)).buffered(AT_ONCE);
    let mut loaded = Vec::new();
    while let Some(outcome) = loads.next().await {
        progress.set(loaded.len() as f32 / images.len() as f32);
        loaded.push(outcome);
    }
    Loaded(loaded)
}

async fn load_image(gl: &Context, image: &Image, mut uploads: Vec<Upload>) -> Result<Sources> {
    let mut sources = Vec::new();
    if uploads.is_empty() {
        return Ok(sources);
    }
    let mut pixels = image.decode(gl.capabilities().max_texture_size).await?;
    // Bleeding changes the pixels in place, so it comes last.
    uploads.sort_by_key(|upload| upload.bleeds);
    for upload in uploads {
        if upload.bleeds {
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
        let source = Source { texture, options: Some(options), plain: OnceCell::new() };
        sources.push((upload, Rc::new(source)));
    }
    Ok(sources)
}

impl Loaded {
    /// The maps of each material. One that could not be loaded is taken out, with a warning.
    pub fn assign(self, data: &mut ModelData) -> Vec<Maps> {
        for (image, outcome) in data.images.iter().zip(&self.0) {
            data.warnings.extend(outcome.as_ref().err().map(|error| image.left_out(error)));
        }
        let of_material = |material: &mut Material| {
            material.remove_maps(|map| self.0[map.image].is_err());
            Maps(Slot::ALL.into_iter().filter_map(|slot| self.layer(material, slot)).collect())
        };
        data.materials.iter_mut().map(of_material).collect()
    }

    fn layer(&self, material: &Material, slot: Slot) -> Option<Layer> {
        let map = slot.of(material)?;
        let sources = self.0[map.image].as_ref().ok()?;
        let upload = Upload::of(map, slot, material.alpha_mode);
        let (_, source) = sources.iter().find(|(done, _)| *done == upload)?;
        Some(Layer { slot, source: source.clone(), transform: map.transform, uv_set: map.uv_set })
    }
}
