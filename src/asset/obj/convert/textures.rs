//! Reading the images of all materials, each once, and preparing each for its use.

use std::path::PathBuf;
use std::sync::Arc;

use glam::Affine2;
use image::RgbaImage;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bump::{channel_value, holds_normals, normals_from_heights};
use crate::asset::files;
use crate::asset::image::{
    Image, ImageSource, decode_named, into_rgba8, make_opaque, may_have_alpha,
};
use crate::asset::job::Job;
use crate::asset::model::TextureMap;
use crate::asset::obj::mtl::{Channel, Map};
use crate::asset::sampling::Wrap;
use crate::asset::warning::{Warning, cause};
use crate::error::Result;

/// What an image is used for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Color,
    /// Normals, or heights that become normals.
    Normal,
    /// Opacity, which goes into alpha.
    Opacity,
}

/// Everything that affects a prepared image's texels. Maps with equal keys share an image.
#[derive(PartialEq, Eq, Hash)]
struct ImageKey {
    path: PathBuf,
    role: Role,
    channel: Option<Channel>,
    clamp: bool,
}

impl ImageKey {
    fn new(map: &Map, role: Role) -> Self {
        Self {
            path: map.path.clone(),
            role,
            channel: if role == Role::Color { None } else { map.channel },
            // Only the slopes at the edges of a height map depend on this.
            clamp: map.clamp && role == Role::Normal,
        }
    }
}

#[derive(Default)]
pub struct Textures {
    pub images: Vec<Image>,
    /// The index of each image that could be loaded.
    indices: FxHashMap<ImageKey, usize>,
    /// For an image, the index of its copy without alpha.
    opaque_copies: FxHashMap<usize, usize>,
}

impl Textures {
    /// An image that cannot be loaded is left out, with a warning.
    pub async fn load(
        mut uses: Vec<(&Map, Role)>,
        warnings: &mut Vec<Warning>,
        job: &Job,
    ) -> Result<Self> {
        let mut seen = FxHashSet::default();
        uses.retain(|&(map, role)| seen.insert(ImageKey::new(map, role)));
        let [reading, decoding] = job.split(0.5);
        let locations: Vec<_> = uses.iter().map(|(map, _)| map.location()).collect();
        let (files, file_indices) = files::read_all(&locations, &reading).await;
        let prepared = decoding.map(uses.iter().zip(file_indices), true, |(&(map, role), file)| {
            let file = files[file].as_ref().map_err(cause)?;
            prepare(&file.bytes, map, role).map_err(|error| cause(&error))
        });

        let mut textures = Self::default();
        for (&(map, role), outcome) in uses.iter().zip(prepared.await?) {
            match outcome {
                Ok(source) => {
                    textures.indices.insert(ImageKey::new(map, role), textures.images.len());
                    textures.images.push(Image { name: map.path.display().to_string(), source });
                }
                Err(cause) => {
                    let fault = format!("cannot be loaded ({cause}); it is left out");
                    warnings.push(map.warning(&fault));
                }
            }
        }
        Ok(textures)
    }

    /// Converts `map` for a `ModelData`, if its image could be loaded.
    pub fn get(&self, map: &Map, role: Role) -> Option<TextureMap> {
        Some(TextureMap {
            image: *self.indices.get(&ImageKey::new(map, role))?,
            transform: Affine2::from_scale_angle_translation(map.scale, 0.0, map.offset),
            wrap: [if map.clamp { Wrap::Clamp } else { Wrap::Repeat }; 2],
            ..Default::default()
        })
    }

    /// The texels of a map, unless it is known to be opaque and so was not decoded.
    pub fn texels(&self, map: &TextureMap) -> Option<&RgbaImage> {
        match &self.images[map.image].source {
            ImageSource::Pixels(texels) => Some(texels),
            _ => None,
        }
    }

    /// Points `map` at a copy of its image that is opaque.
    pub fn remove_alpha(&mut self, map: &mut TextureMap) {
        if let Some(&copy) = self.opaque_copies.get(&map.image) {
            map.image = copy;
        } else if let Some(texels) = self.texels(map).filter(|texels| has_alpha(texels)) {
            let mut texels = texels.clone();
            make_opaque(&mut texels);
            self.opaque_copies.insert(map.image, self.images.len());
            self.images.push(Image { name: self.images[map.image].name.clone(), ..texels.into() });
            map.image = self.images.len() - 1;
        }
    }
}

fn prepare(bytes: &[u8], map: &Map, role: Role) -> Result<ImageSource> {
    // An opaque colour image needs no inspection.
    // Left as a file, it takes little memory until it is uploaded.
    if role == Role::Color && !may_have_alpha(bytes) {
        return Ok(ImageSource::Bytes(bytes.into()));
    }
    let mut image = into_rgba8(decode_named(bytes)?)?;
    // BMP and TGA files often have a fourth byte that is 0 throughout, and means nothing.
    if image.pixels().all(|texel| texel[3] == 0) {
        make_opaque(&mut image);
    }
    match role {
        Role::Color => {}
        Role::Normal if holds_normals(&image) => {}
        Role::Normal => {
            let channel = map.channel.unwrap_or(Channel::Luminance);
            image = normals_from_heights(&image, channel, !map.clamp);
        }
        Role::Opacity => {
            let usual = if has_alpha(&image) { Channel::Alpha } else { Channel::Luminance };
            let channel = map.channel.unwrap_or(usual);
            for texel in image.pixels_mut() {
                texel[3] = channel_value(texel.0, channel);
            }
        }
    }
    Ok(ImageSource::Pixels(Arc::new(image)))
}

fn has_alpha(image: &RgbaImage) -> bool {
    image.pixels().any(|texel| texel[3] < u8::MAX)
}
