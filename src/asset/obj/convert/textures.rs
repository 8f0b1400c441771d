//! Reading the images of all materials, each once, and making of each what its map needs.

use std::path::PathBuf;
use std::sync::Arc;

use glam::Affine2;
use image::RgbaImage;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bump::{channel_value, holds_normals, normals_from_heights};
use crate::asset::files;
use crate::asset::image::{self as decoding, Image, ImageSource, make_opaque};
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

/// All that decides an image's texels.
type Key = (PathBuf, Role, Option<Channel>, bool);

fn key(map: &Map, role: Role) -> Key {
    let channel = map.channel.filter(|_| role != Role::Color);
    (map.path.clone(), role, channel, map.clamp && role == Role::Normal)
}

#[derive(Default)]
pub struct Textures {
    pub images: Vec<Image>,
    /// Of those that could be loaded.
    indices: FxHashMap<Key, usize>,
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
        uses.retain(|&(map, role)| seen.insert(key(map, role)));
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
                    textures.indices.insert(key(map, role), textures.images.len());
                    textures.images.push(Image { name: map.path.display().to_string(), source });
                }
                Err(cause) => {
                    warnings
                        .push(map.warning(&format!("cannot be loaded ({cause}); it is left out")));
                }
            }
        }
        Ok(textures)
    }

    /// `map` in the terms of `ModelData`, if its image could be loaded.
    pub fn get(&self, map: Option<&Map>, role: Role) -> Option<TextureMap> {
        let map = map?;
        Some(TextureMap {
            image: *self.indices.get(&key(map, role))?,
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
    // Such an image needs no judging. Left as a file, it takes little memory until it is uploaded.
    if role == Role::Color && !decoding::may_have_alpha(bytes) {
        return Ok(ImageSource::Bytes(bytes.into()));
    }
    let mut image = decoding::into_rgba8(decoding::decode_named(bytes)?)?;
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
            image.pixels_mut().for_each(|texel| texel[3] = channel_value(texel.0, channel));
        }
    }
    Ok(ImageSource::Pixels(Arc::new(image)))
}

fn has_alpha(image: &RgbaImage) -> bool {
    image.pixels().any(|texel| texel[3] < u8::MAX)
}
